"""Asking before a request overwrites, reveals or deletes something."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy.orm import Session

_ANSWERED = "answered questions"
_IS_BY_HAND = "the form was filled in by hand"


@dataclass
class UnconfirmedError(Exception):
    """Not a `UserError`, so that no code that handles bad input takes it for that."""

    question: str
    changes: Sequence[str]
    button: str
    fingerprint: str


def allow_questions(db: Session, answered: Iterable[str], *, is_by_hand: bool = False) -> None:
    """Only a page can ask. For the API and the commands, `confirm` does nothing."""
    db.info[_ANSWERED] = set(answered)
    db.info[_IS_BY_HAND] = is_by_hand


def confirm(
    db: Session, question: str, *changes: str, button: str = "Go on", facts: object = None
) -> None:
    """Returns if the user has said yes to these very words. If not, the request ends by asking.

    Each of `changes` is a sentence on what will happen. Put in `facts` whatever else, if it changed
    before the answer came, should make it ask again. Neither may vary with the clock alone.
    """
    mark = fingerprint([question, changes, facts])
    if _ANSWERED in db.info and mark not in db.info[_ANSWERED]:
        raise UnconfirmedError(question, changes, button, mark)


def double_check(db: Session, question: str, *changes: str, button: str) -> None:
    """As `confirm`, against a slip that overwrites nothing. A script that posts is not asked."""
    if db.info.get(_IS_BY_HAND):
        confirm(db, question, *changes, button=button)


def fingerprint(value: object) -> str:
    text = json.dumps(value, default=str, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:20]
