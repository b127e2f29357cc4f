"""Battle: two armies fight over one province."""
