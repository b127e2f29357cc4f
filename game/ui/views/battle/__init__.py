"""How Battle looks."""
