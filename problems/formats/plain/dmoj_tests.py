"""The tests of a DMOJ problem whose init.yml does not list them, as told by their names."""

import json
import posixpath
import re
import subprocess
import sys
from collections import defaultdict
from decimal import Decimal

from problems.formats.plain.dmoj_config import Entry, Inherited, Patterns
from problems.formats.plain.names import may_be_test
from problems.formats.plain.pairing import pair_tests
from problems.formats.plain.plan import Plan
from problems.reading.names import natural_key
from problems.reading.reader import Reader

_MATCHING_SECONDS = 10
# A pattern may take for ever to match, and only a process of its own can then be stopped.
_MATCHER = """
import json, re, sys
pattern, names = json.load(sys.stdin)
matches = map(re.compile(pattern, re.IGNORECASE).match, names)
json.dump([match and match.groupdict() for match in matches], sys.stdout)
"""
_BATCH_AND_CASE = re.compile(r"(?<!\w)([0-9]+)[^0-9\s]+([0-9]+)[^0-9]*$")
_CASE = re.compile(r"(?<![0-9])([0-9]+)[^0-9]*$")

_Position = tuple[str, str]  # The batch, or "", and the case.
_Found = list[tuple[_Position, str, str]]  # With the names of the input and the answer.


def match_entries(reader: Reader, plan: Plan, patterns: Patterns, paths: list[str]) -> list[Entry]:
    folder = posixpath.dirname(plan.path)
    names = {path: path.removeprefix(f"{folder}/") for path in paths}
    if patterns.input_format or patterns.output_format:
        found = _by_patterns(reader, plan.path, patterns, [*names.values()])
    else:
        found = _by_numbers(reader, names)
    # A test in no batch takes its place among the batches by its own number.
    found.sort(key=lambda each: (natural_key(each[0][0] or each[0][1]), natural_key(each[0][1])))
    grouped: dict[tuple[str, str], list[Inherited]] = defaultdict(list)
    for (batch, _), given, answer in found:
        test = Inherited.model_validate({"in": given} | ({"out": answer} if answer else {}))
        grouped[batch, "" if batch else given + answer].append(test)
    points: list[Decimal | None] = [*patterns.case_points] or [None] * len(grouped)
    if len(points) != len(grouped):
        report = reader.faults.error if len(points) < len(grouped) else reader.faults.warn
        counts = f"{len(points)} numbers for {len(grouped)} tests and batches"
        report(plan.path, f"`case_points` has {counts}")
    entries = []
    for ((batch, _), tests), worth in zip(grouped.items(), points, strict=False):
        said = (
            {"batched": tests} if batch else tests[0].model_dump(by_alias=True, exclude_unset=True)
        )
        entries.append(Entry.model_validate(said | ({} if worth is None else {"points": worth})))
    return entries


def _by_numbers(reader: Reader, names: dict[str, str]) -> _Found:
    """2.3.in is case 3 of batch 2. Files with no number count only if all are so."""
    numbered: _Found = []
    others: _Found = []
    for case in pair_tests(reader, filter(may_be_test, names))[0]:
        given, answer = names[case.input], names.get(case.answer or "", "")
        if match := _BATCH_AND_CASE.search(given):
            numbered.append(((_without_leading_zeros(match[1]), match[2]), given, answer))
        elif match := _CASE.search(given):
            numbered.append((("", match[1]), given, answer))
        else:
            others.append((("", given), given, answer))
    return numbered or others


def _by_patterns(reader: Reader, path: str, patterns: Patterns, names: list[str]) -> _Found:
    inputs = _positions(reader, path, "input_format", patterns.input_format, names)
    answers = _positions(reader, path, "output_format", patterns.output_format, names)
    return [(at, inputs.get(at, ""), answers.get(at, "")) for at in inputs | answers]


def _positions(
    reader: Reader, path: str, key: str, pattern: str, names: list[str]
) -> dict[_Position, str]:
    if not pattern:
        reader.faults.refuse(path, f"`test_cases` has one pattern; give `{key}` too")
    try:
        run = subprocess.run(
            [sys.executable, "-I", "-S", "-c", _MATCHER],
            input=json.dumps([pattern, names]).encode(),
            capture_output=True,
            timeout=_MATCHING_SECONDS,
            check=True,
        )
    except subprocess.TimeoutExpired:
        reader.faults.refuse(path, f"`{key}` takes over {_MATCHING_SECONDS} s to match the names")
    except subprocess.CalledProcessError:
        reader.faults.refuse(path, f"`{key}` is not a regular expression that Python takes")
    positions: dict[_Position, str] = {}
    for name, groups in zip(names, json.loads(run.stdout), strict=True):
        if groups is None:
            continue
        if not groups.get("case"):
            reader.faults.refuse(path, f"`{key}` matches {name} with no group named `case`")
        position = (
            _without_leading_zeros(groups.get("batch") or ""),
            _without_leading_zeros(groups["case"]),
        )
        if positions.setdefault(position, name) != name:
            reader.faults.error(path, f"`{key}` gives {positions[position]} and {name} one number")
    if not positions and key == "input_format":
        reader.faults.refuse(path, f"`{key}` matches no file")
    return positions


def _without_leading_zeros(number: str) -> str:
    """01 and 1 are the same batch."""
    return re.sub(r"^0+(?=[0-9]+$)", "", number)
