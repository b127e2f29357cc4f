"""One module, or one package, for each screen."""
