"""Legion Lab: watch and train evolved agents."""

__version__ = "0.1.0"
