"""Runs programs: the sandbox, the languages, the engine and the worker."""
