"""How people get into a contest: by joining it, or from the staff's list."""
