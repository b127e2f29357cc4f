"""How Legion II looks."""
