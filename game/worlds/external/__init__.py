"""Outside tasks: any Gymnasium environment, and plain fitness functions."""
