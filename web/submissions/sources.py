"""A stored source, for people to read."""

from problems.store import FileStore
from web.submissions.tables import Submission


def source_text(store: FileStore, submission: Submission) -> str:
    text = store.read(submission.source).decode("utf-8-sig", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")
