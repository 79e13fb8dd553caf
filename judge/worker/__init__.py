"""Takes judgings from a server, runs them through the engine and reports."""
