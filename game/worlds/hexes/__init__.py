"""What games on hexagonal cells share."""
