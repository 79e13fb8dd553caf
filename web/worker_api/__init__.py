"""The server's side of `judge.protocol`."""
