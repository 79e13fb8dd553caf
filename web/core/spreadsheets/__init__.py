"""Tables as people save them, in and out: CSV and xlsx. No Flask and no SQL."""
