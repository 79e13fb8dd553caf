"""The data/ folder: tests, and a testdata.yaml wherever a group differs from its parent."""

import posixpath
from collections import Counter
from decimal import Decimal
from typing import NamedTuple

from checkers.default import OWN_FLAGS
from problems.export.archive import Archive, valid_name
from problems.export.groups import legacy_root
from problems.export.samples import write_samples
from problems.model import BuiltinChecker, Group, Problem, Test

Settings = dict[str, str | float]
_DEFAULTS: Settings = {
    "output_validator_flags": "",
    "input_validator_flags": "",
    "on_reject": "break",
    "grading": "default",
    "range": "-inf +inf",
}
_SCORE_STEP = Decimal("1e-12")


class _TestSettings(NamedTuple):
    """Legacy gives these to a whole group."""

    output_validator_flags: str
    input_validator_flags: str
    accept_score: float
    reject_score: float


def write_data(archive: Archive, problem: Problem, *, tells_worth: bool) -> None:
    """With `tells_worth`, the checker's first flag is what the test is worth."""
    root = legacy_root(problem)
    writer = _DataWriter(archive, problem, tells_worth)
    writer.write_group(root, "data", _DEFAULTS)
    write_samples(archive, problem, writer.sample_stems)
    secret = root.members[-1]
    assert isinstance(secret, Group)
    forgives = secret.accept_if_any_accepted or secret.verdict_rule == "always_accept"
    if problem.scored and not (forgives or secret.stop_on_reject or secret.grader_args):
        archive.warn(
            "Kattis gives no points to a submission that is rejected as a whole. For partial "
            "scores there, add accept_if_any_accepted to grader_flags in data/secret/testdata.yaml."
        )


class _DataWriter:
    def __init__(self, archive: Archive, problem: Problem, tells_worth: bool) -> None:
        self._archive, self._problem, self._tells_worth = archive, problem, tells_worth
        self._shown_outputs = {
            sample.download("input"): sample.download("output") for sample in problem.samples
        }
        self.sample_stems: dict[str, Test] = {}

    def write_group(self, group: Group, folder: str, inherited: Settings) -> None:
        counted = Counter(self._settings_of(m) for m in group.members if isinstance(m, Test))
        usual = counted.most_common(1)[0][0] if counted else None
        settings = inherited | (usual._asdict() if usual else {})
        if self._problem.scored:
            settings |= self._rules_of(group, is_root=folder == "data")
        else:
            settings = {key: value for key, value in settings.items() if "score" not in key}
        # A range that is only inherited does not say what a group is worth.
        own = {
            key: value
            for key, value in settings.items()
            if value != inherited.get(key) or (key == "range" and group.max_score is not None)
        }
        if own:
            self._archive.add_yaml(f"{folder}/testdata.yaml", own)
        for member, name in zip(group.members, _names_in_order(group), strict=True):
            if isinstance(member, Group):
                self.write_group(member, f"{folder}/{name}", settings)
            elif self._settings_of(member) == usual:
                self._write_test(member, f"{folder}/{name}")
            else:
                self.write_group(Group(members=(member,)), f"{folder}/{name}", settings)

    def _write_test(self, test: Test, stem: str) -> None:
        self._archive.add_stored(f"{stem}.in", test.input or "")
        answer = test.answer or self._shown_outputs.get(test.input)
        if stem.startswith("data/sample/"):
            self.sample_stems[stem] = test.model_copy(update={"answer": answer})
        if answer:
            self._archive.add_stored(f"{stem}.ans", answer)
        else:
            self._archive.add(f"{stem}.ans", "")
            if not self._problem.interactor:
                self._archive.warn("Some answer files are empty, as the checker needs none.")
        if test.args or test.files:
            self._archive.warn("The tests' arguments and extra files for solutions were left out.")

    def _settings_of(self, test: Test) -> _TestSettings:
        worth, consolation = (
            float((score or Decimal(0)).quantize(_SCORE_STEP)) if self._problem.scored else 0.0
            for score in (test.accept_score, test.reject_score)
        )
        unbounded = test.accept_score is None
        told = (f"worth={'any' if unbounded else worth}",) if self._tells_worth else ()
        by_validator = {
            test.validator_args.get("", ()) + test.validator_args.get(each.program.name, ())
            for each in self._problem.input_validators
        }
        if len(by_validator) > 1:
            self._archive.warn("All input validators get the same flags, so some were dropped.")
        shared = by_validator.pop() if len(by_validator) == 1 else test.validator_args.get("", ())
        if any(len(flag.split()) != 1 for flag in (*test.checker_args, *shared)):
            self._archive.warn("A validator's flag that holds a space becomes several flags.")
        return _TestSettings(
            " ".join(told + self._checker_args(test)), " ".join(shared), worth, consolation
        )

    def _checker_args(self, test: Test) -> tuple[str, ...]:
        if self._problem.checker != BuiltinChecker():
            return test.checker_args
        for flag in test.checker_args:
            if flag in OWN_FLAGS and not self._problem.interactor:
                effect = "outputs are compared token by token, in order"
                self._archive.warn(f"Kattis has no flag {flag}, so it was left out: {effect}.")
        return tuple(flag for flag in test.checker_args if flag not in OWN_FLAGS)

    def _rules_of(self, group: Group, *, is_root: bool) -> Settings:
        uncounted = [m.name for m in group.members if isinstance(m, Group) and not m.counts]
        ignores_sample = is_root and uncounted == ["sample"]
        if uncounted and not ignores_sample:
            self._archive.warn(f"{', '.join(uncounted)} will count: only samples can be ignored.")
        flags = [group.verdict_rule, group.score_rule]
        switches = {
            "accept_if_any_accepted": group.accept_if_any_accepted,
            "ignore_sample": ignores_sample,
        }
        words = [*flags, *(switch for switch, is_on in switches.items() if is_on)]
        scores = [
            score or 0
            for test in group.walk()
            if isinstance(test, Test)
            for score in (test.accept_score, test.reject_score)
        ]
        low = "-inf" if min(scores, default=0) < 0 else "0"
        return {
            "on_reject": "break" if group.stop_on_reject and not ignores_sample else "continue",
            "grading": "default" if group.grader_args is None else "custom",
            "grader_flags": " ".join(words if group.grader_args is None else group.grader_args),
            "range": "-inf +inf" if group.max_score is None else f"{low} {group.max_score:f}",
        }


def _names_in_order(group: Group) -> list[str]:
    """Judges go by the alphabet, so names that would not keep their order are numbered."""
    names = [valid_name(posixpath.basename(member.name)) for member in group.members]
    spellings = (names, [f"{name}.in" for name in names], [name.lower() for name in names])
    if all(each == sorted(set(each)) for each in spellings) and "testdata" not in names:
        return names
    width = len(str(len(names)))
    return [f"{number:0{width}}-{name}" for number, name in enumerate(names, 1)]
