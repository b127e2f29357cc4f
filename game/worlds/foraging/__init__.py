"""Dangerous foraging: the fruit task and the robots' field."""
