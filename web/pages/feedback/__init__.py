"""Custom runs, the failing test, and a problem's feedback level."""
