"""Many runs of several methods, compared and reported."""
