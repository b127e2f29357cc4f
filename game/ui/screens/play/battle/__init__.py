"""A battle that a person fights."""
