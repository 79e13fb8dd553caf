"""The machines that judge, as the server sees them."""
