"""One reader for each format, all giving a `Problem`."""
