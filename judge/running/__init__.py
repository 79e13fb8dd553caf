"""Runs a solution and the jury's programs on tests, and gives verdicts and scores."""
