"""A stored source, for people to read."""

from problems.store import FileStore
from web.submissions.tables import Submission


def source_text(store: FileStore, submission: Submission) -> str:
    return stored_text(store, submission.source)


def stored_text(store: FileStore, digest: str) -> str:
    text = store.read(digest).decode("utf-8-sig", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")
