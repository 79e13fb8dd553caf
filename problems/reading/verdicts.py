"""The verdicts that a format's word covers, where the format has fewer words than we do."""

from collections.abc import Iterable

from checkers.outcome import Verdict

_ALSO = {Verdict.RTE: (Verdict.MLE, Verdict.OLE), Verdict.WA: (Verdict.OLE,)}


def covering(words: Iterable[str]) -> tuple[Verdict, ...]:
    named = {Verdict(word) for word in words}
    named.update(other for verdict in list(named) for other in _ALSO.get(verdict, ()))
    return tuple(verdict for verdict in Verdict if verdict in named)
