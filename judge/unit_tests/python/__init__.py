"""pytest, which also runs the tests of unittest."""
