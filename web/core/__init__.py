"""What every layer uses: the database, settings, errors, and pure calculations."""
