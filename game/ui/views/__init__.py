"""How each world looks."""
