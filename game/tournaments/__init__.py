"""Tournaments, which rank any agents on the same games."""
