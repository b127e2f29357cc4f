"""How the foraging worlds look, and how a user edits them."""
