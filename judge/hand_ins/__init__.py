"""What a solver hands in: one file, several, a folder or a zip. `reading.py` is the way in."""
