"""The Learn screen and its five lessons."""
