"""The `adjudge` command: parses arguments, starts processes, prints."""
