"""Reads the two formats in which test frameworks report: JUnit XML and TAP."""

import re
from collections import Counter
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from defusedxml import ElementTree

from checkers.outcome import Verdict
from judge.unit_tests.framework import CaseResult
from judge.unit_tests.runner import SKIPPED

_TAP_RESULT = re.compile(r"( *)(not )?ok(?: +(\d{1,9}))?(?: +(?:- *)?(.*))?")
_TAP_DIRECTIVE = re.compile(r"(?:^|(?<=\s))#\s*(?:(skip|todo)|time=)", re.IGNORECASE)
_XML_VERDICTS = {"failure": Verdict.WA, "error": Verdict.RTE, "skipped": Verdict.WA}


class ReportError(Exception):
    """The text says why a report cannot be read."""


def read_junit_xml(content: bytes) -> list[CaseResult]:
    try:
        root = ElementTree.fromstring(content.lstrip())
    except (SyntaxError, ValueError, LookupError) as error:
        raise ReportError(f"it is not XML that can be read: {error}") from error
    return numbered([_xml_result(case) for case in root.iter("testcase")])


def _xml_result(case: Element) -> CaseResult:
    owner, name = (" ".join(case.get(key, "").split()) for key in ("classname", "name"))
    name = name if name.startswith(f"{owner}.") or owner in ("", name) else f"{owner}.{name}"
    faults = [part for part in case if part.tag in _XML_VERDICTS]
    # GoogleTest and CTest say in an attribute that a test was switched off.
    was_not_run = case.get("status") in ("notrun", "disabled", "skipped")
    if not faults:
        return CaseResult(
            name, Verdict.WA if was_not_run else Verdict.AC, "", SKIPPED * was_not_run
        )
    texts = []
    for fault in faults:
        message, text = fault.get("message", ""), (fault.text or "").strip()
        texts += [message] * (message not in text) + [text]
    details = "\n".join(filter(None, texts))
    tag = faults[0].tag
    return CaseResult(name, _XML_VERDICTS[tag], details, SKIPPED * (tag == "skipped"))


def read_tap(lines: Iterable[str]) -> list[CaseResult]:
    """A subtest is a test of its own, and so is the test that holds it."""
    found: list[tuple[CaseResult, list[str]]] = []
    by_number: dict[str, int] = {}
    yaml_indent = None
    for line in map(str.rstrip, lines):
        indent = len(line) - len(line.lstrip())
        if yaml_indent is not None and (indent >= yaml_indent or not line):
            is_end = line.strip() == "..."
            found[-1][1].extend([line[yaml_indent:]] * (not is_end))
            yaml_indent = None if is_end else yaml_indent
        elif line.startswith("Bail out!"):
            break
        elif result := _TAP_RESULT.fullmatch(line):
            yaml_indent, number = None, result[3] if not indent else None
            case = _tap_result(not result[2], result[4] or "", result[3] or str(len(found) + 1))
            if number and by_number.setdefault(number, len(found)) < len(found):
                # Only one of two results with one number can be true.
                earlier = found[by_number[number]][0]
                worse = case if earlier.verdict is Verdict.AC else earlier
                found[by_number[number]] = (worse._replace(name=earlier.name), [])
                case = worse._replace(name=case.name)
                if case.name == earlier.name:
                    continue
            found.append((case, []))
        elif found and indent and line.strip() == "---":
            yaml_indent = indent
        elif found and line.lstrip().startswith("#") and "# Subtest" not in line:
            found[-1][1].append(line.lstrip("# "))
    return numbered(
        [
            case._replace(details="\n".join(notes) * (case.verdict is not Verdict.AC))
            for case, notes in found
        ]
    )


def _tap_result(is_ok: bool, text: str, number: str) -> CaseResult:
    directive = _TAP_DIRECTIVE.search(text)
    is_skipped = bool(directive and (directive[1] or "").lower() == "skip")
    name = re.sub(r"\\([\\#])", r"\1", text[: directive.start()] if directive else text).strip()
    verdict = Verdict.AC if is_ok and not is_skipped else Verdict.WA
    return CaseResult(name or number, verdict, "", SKIPPED * is_skipped)


def numbered(results: Iterable[CaseResult]) -> list[CaseResult]:
    """The second test of one name gets `[2]` after it."""
    counts: Counter[str] = Counter()
    named = []
    for result in results:
        counts[name := result.name or "test"] += 1
        named.append(result._replace(name=name + f"[{counts[name]}]" * (counts[name] > 1)))
    return named
