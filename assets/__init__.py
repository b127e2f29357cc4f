"""Fonts, the theme and the agents that ship with the program."""
