"""Setting assignments, and submitting to them."""
