"""One module for each subcommand, with its Click command as `command`."""
