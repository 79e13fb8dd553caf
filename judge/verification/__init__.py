"""The checker bench: proves a problem sound before contestants meet it."""
