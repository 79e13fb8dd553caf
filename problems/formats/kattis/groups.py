"""Turns the folders of data/ into groups, by the scoring rules of the package's version."""

from decimal import Decimal
from typing import Any

from problems.faults import Faults
from problems.formats.kattis.data import Folder
from problems.formats.kattis.group_settings import LEGACY_SCORING_KEYS
from problems.formats.kattis.metadata import Metadata
from problems.model import Group, Test
from problems.reading.scores import share_evenly

_GRADER_FLAGS: dict[str, dict[str, Any]] = {
    **{rule: {"verdict_rule": rule} for rule in ("worst_error", "first_error", "always_accept")},
    **{rule: {"score_rule": rule} for rule in ("sum", "avg", "min", "max")},
    "no_errors": {"verdict_rule": "worst_error"},  # Its older name, which Kattis still takes.
    "accept_if_any_accepted": {"accept_if_any_accepted": True},
    "ignore_sample": {},
}


def make_groups(root: Folder, metadata: Metadata, faults: Faults) -> Group:
    def folders_using(keys: set[str]) -> list[str]:
        return [folder.path for folder in root.folders() if folder.own.model_fields_set & keys]

    modern = folders_using({"max_score", "score_aggregation", "require_pass"})
    legacy = folders_using(LEGACY_SCORING_KEYS)
    if not metadata.is_scored:
        scoring = modern + folders_using(LEGACY_SCORING_KEYS - {"on_reject"})
        faults.warn_of_all(scoring, "scoring settings were ignored, as `type` is not scoring")
        return _pass_fail(root)
    if modern and legacy:
        faults.error(modern[0], f"scores by the 2025-09 keys, but {legacy[0]} by the legacy ones")
    if legacy or (metadata.is_legacy and not modern):
        return _graded(root, faults)
    return _Aggregation(metadata, faults).root(root)


def _pass_fail(folder: Folder) -> Group:
    members = (_pass_fail(item) if isinstance(item, Folder) else item for item in folder.members)
    return Group(name=folder.name, members=tuple(members))


def _graded(folder: Folder, faults: Faults) -> Group:
    settings = folder.settings
    rules: dict[str, Any] = {"verdict_rule": "worst_error"}
    if settings.grading == "custom":
        rules["grader_args"] = settings.grader_flags
    else:
        for flag in settings.grader_flags:
            if flag in _GRADER_FLAGS:
                rules |= _GRADER_FLAGS[flag]
            elif "grader_flags" in folder.own.model_fields_set:
                faults.error(folder.path, f"`grader_flags` has the unknown flag `{flag}`")
    ignores_sample = settings.grading == "default" and "ignore_sample" in settings.grader_flags
    members: list[Group | Test] = []
    for member in folder.members:
        if isinstance(member, Folder):
            counts = not (ignores_sample and member.name == "sample")
            members.append(_graded(member, faults).model_copy(update={"counts": counts}))
        else:
            scores = {"accept_score": settings.accept_score, "reject_score": settings.reject_score}
            members.append(member.model_copy(update=scores))
    # An inherited range bounds the score, but does not say what this group is worth.
    bounds = folder.own.range if folder.name else settings.range
    return Group(
        name=folder.name,
        members=tuple(members),
        stop_on_reject=settings.on_reject == "break",
        max_score=bounds[1] if bounds and bounds[1].is_finite() else None,
        **rules,
    )


class _Aggregation:
    """The rules of 2025-09 and its drafts. A maximum of None is unbounded."""

    def __init__(self, metadata: Metadata, faults: Faults) -> None:
        self._metadata = metadata
        self._faults = faults
        self._earlier: set[str] = set()

    def root(self, root: Folder) -> Group:
        members, maximum = [], None
        for folder in root.members:
            assert isinstance(folder, Folder)
            if folder.name == "sample":
                unscored = {"accept_score": Decimal(0)}
                tests = tuple(test.model_copy(update=unscored) for test in folder.tests())
                members.append(Group(name="sample", members=tests, counts=False))
                self._earlier.add("sample")
            else:
                maximum = _maximum(folder, Decimal(100))
                members.append(self._group(folder, maximum, "sum"))
        return Group(members=tuple(members), stop_on_reject=False, max_score=maximum)

    def _group(self, folder: Folder, maximum: Decimal | None, default_rule: str) -> Group:
        rule = folder.own.score_aggregation or default_rule
        requires = tuple(filter(None, (self._required(folder, n) for n in folder.own.require_pass)))
        if rule == "pass-fail" and maximum is None:
            self._faults.error(folder.path, "a pass-fail group needs a `max_score`")
        subfolders = [member for member in folder.members if isinstance(member, Folder)]
        members: list[Group] | list[Test]
        if any(subfolder.settings_path for subfolder in subfolders):
            if len(subfolders) < len(folder.members):
                self._faults.error(folder.path, "holds both tests and groups; keep to one kind")
            members = self._subgroups(folder, subfolders, maximum, rule)
        else:
            members = _scored_tests(list(folder.tests()), maximum, rule)
        self._earlier.add(folder.name)
        return Group(
            name=folder.name,
            members=tuple(members),
            stop_on_reject=rule == "pass-fail" or (rule == "min" and not subfolders),
            score_rule="sum" if rule == "sum" else "min",
            max_score=maximum,
            requires=requires,
        )

    def _required(self, folder: Folder, name: str) -> str | None:
        for candidate in (name, f"secret/{name}"):
            if candidate in self._earlier:
                return candidate
        if name != "sample":
            self._faults.error(folder.path, f"`require_pass` names `{name}`, not an earlier group")
        return None

    def _subgroups(
        self, parent: Folder, folders: list[Folder], maximum: Decimal | None, rule: str
    ) -> list[Group]:
        maxima = [maximum if rule == "pass-fail" else _maximum(f, None) for f in folders]
        unset = [index for index, folder in enumerate(folders) if folder.own.max_score is None]
        if self._metadata.is_draft and maximum is not None and rule != "pass-fail":
            # The drafts share what is left between the groups that name no score.
            left = max(maximum - sum(filter(None, maxima)), Decimal(0))
            shares = share_evenly(left, len(unset)) if rule == "sum" else [maximum] * len(unset)
            for index, share in zip(unset, shares, strict=True):
                maxima[index] = share
        groups = []
        for folder, own_maximum in zip(folders, maxima, strict=True):
            if maximum is not None and own_maximum is None:
                self._faults.error(folder.path, f"needs a `max_score`, as {parent.name} has one")
                own_maximum = Decimal(0)
            groups.append(self._group(folder, own_maximum, "pass-fail"))
        total = sum(filter(None, maxima))
        if rule == "sum" and maximum is not None and None not in maxima and total != maximum:
            report = self._faults.error if total > maximum else self._faults.warn
            report(parent.path, f"the groups add up to {total}, but `max_score` is {maximum}")
        return groups


def _maximum(folder: Folder, default: Decimal | None) -> Decimal | None:
    given = folder.own.max_score
    return default if given is None else given if isinstance(given, Decimal) else None


def _scored_tests(tests: list[Test], maximum: Decimal | None, rule: str) -> list[Test]:
    scores: list[Decimal | None] = [maximum] * len(tests)
    if rule == "sum" and maximum is not None:
        scores = list(share_evenly(maximum, len(tests)))
    policy = "forbidden" if rule == "pass-fail" else "free" if maximum is None else "capped"
    return [
        test.model_copy(update={"accept_score": score, "checker_score": policy})
        for test, score in zip(tests, scores, strict=True)
    ]
