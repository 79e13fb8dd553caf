"""Who among the staff did what, and when."""
