"""What the JSON routes of all features share."""
