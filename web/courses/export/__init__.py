"""The gradebook as files for other systems."""
