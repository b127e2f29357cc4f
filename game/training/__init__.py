"""Runs: a method stepping through a world, with its settings, champion and files."""
