"""Pure functions from input, output and answer to an outcome."""
