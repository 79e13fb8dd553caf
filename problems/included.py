"""The files that a problem lays over a submission, and which of them solvers may not read."""

import hashlib

from problems.model import Files, Problem

_EMPTY = hashlib.sha256().hexdigest()


def included_for(problem: Problem, language: str | None) -> Files:
    return problem.included_files.get(language or "", problem.included_files.get("default", {}))


def secret_included_names(problem: Problem, language: str | None) -> set[str]:
    """One that the problem also offers as an attachment is no secret."""
    if problem.public_included_files:
        return set()
    public = {*problem.attachments.values(), _EMPTY}
    included = included_for(problem, language)
    return {name for name, digest in included.items() if digest not in public}
