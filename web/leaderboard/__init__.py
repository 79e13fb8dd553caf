"""Who has solved the most problems."""
