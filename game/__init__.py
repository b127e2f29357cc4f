"""Legion Lab: watch, train and play against evolved agents."""

__version__ = "0.2.0"
