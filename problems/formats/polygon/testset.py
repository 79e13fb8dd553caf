"""Polygon's tests and groups, and the tests of its checker and validator."""

import shlex
from decimal import Decimal
from xml.etree.ElementTree import Element

from pydantic import ValidationError

from problems.formats.polygon.descriptor import DESCRIPTOR_FILE, Descriptor
from problems.model import CheckerCase, Group, Recipe, Test
from problems.reading.scores import Subtask, scored_root


def read_tests(xml: Descriptor, *, needs_answers: bool, tells_group: bool) -> list[Test]:
    """One for each <test>, in order. A checker that `tells_group` is given the group's name."""
    reader = xml.reader
    elements = xml.testset.findall("tests/test")
    count = (xml.testset.findtext("test-count") or "").strip()
    if not elements:
        xml.error("lists no tests")
    elif count not in ("", str(len(elements))):
        xml.error(f"<test-count> is {count[:20]}, but {len(elements)} tests are listed")
    tests = []
    for number, element in enumerate(elements, 1):
        input_path = xml.numbered_path(xml.testset, "input", number)
        answer_path = xml.numbered_path(xml.testset, "answer", number)
        recipe = None
        if input_path not in reader.tree and element.get("method") == "generated":
            recipe = _recipe(xml, element, number)
        has_answer = answer_path in reader.tree
        place = _place(xml.testset.get("name", "tests"), element)
        tests.append(
            Test(
                name=f"{number:02}",
                input=None if recipe else reader.keep_test(input_path),
                recipe=recipe,
                answer=reader.keep_test(answer_path) if has_answer else None,
                needs_answer=needs_answers and not has_answer,
                is_sample=element.get("sample") == "true",
                checker_args=place if tells_group else (),
                validator_args={"": place},
            )
        )
    return tests


def _place(testset: str, test: Element) -> tuple[str, ...]:
    group = test.get("group")
    return ("--testset", testset, *(("--group", group) if group else ()))


def _recipe(xml: Descriptor, element: Element, number: int) -> Recipe | None:
    lexer = shlex.shlex(element.get("cmd", ""), posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape, lexer.quotes = True, "", "", '"'
    try:
        generator, *args = lexer
        return Recipe(generator=generator, args=tuple(args), output_file=element.get("from-file"))
    except (ValueError, ValidationError):
        xml.error(f"test {number} has no usable command to generate it")
        return None


def has_points(xml: Descriptor) -> bool:
    return any(xml.points(element) for element in xml.testset.iter())


def make_scored_root(xml: Descriptor, tests: list[Test]) -> Group:
    declared = {group.get("name", ""): group for group in xml.testset.iterfind("groups/group")}
    subtasks: dict[str, Subtask] = {}
    for test, element in zip(tests, xml.testset.iterfind("tests/test"), strict=True):
        name = element.get("group", "")
        if name not in subtasks:
            subtasks[name] = Subtask(_group_name(name), [], "sum", Decimal(0))
        points = xml.points(element) or Decimal(0)
        subtasks[name].tests.append(test.model_copy(update={"accept_score": points}))
        subtasks[name].points += points
    for name, group in declared.items():
        if subtask := subtasks.get(name):
            policy = group.get("points-policy", "each-test")
            if policy == "complete-group":
                subtask.rule = "min"
                subtask.points = xml.points(group) or subtask.points
            elif policy != "each-test":
                xml.error(f"group {name} has the unsupported points policy `{policy}`")
            required = (each.get("group", "") for each in group.iterfind("dependencies/dependency"))
            subtask.requires = tuple(
                _group_name(other)
                for other in required
                if other in subtasks or other not in declared  # An empty group cannot fail.
            )
        else:
            xml.warn(f"group {name} has no tests, so was left out")
    if hiding := [n for n, g in declared.items() if g.get("feedback-policy") in ("none", "points")]:
        xml.warn(f"Adjudge does not use `feedback-policy`, given for group {', '.join(hiding)}")
    return scored_root(list(subtasks.values()), DESCRIPTOR_FILE, xml.reader.faults)


def _group_name(name: str) -> str:
    return f"group{name}" if name[:1].isdigit() else name or "tests"


def _are_present(xml: Descriptor, paths: list[str]) -> bool:
    missing = [path for path in paths if path not in xml.reader.tree]
    xml.reader.faults.warn_of_all(missing, "is missing, so this case was left out")
    return not missing


def read_checker_cases(xml: Descriptor) -> tuple[CheckerCase, ...]:
    cases = []
    for testset in xml.root.iterfind("assets/checker/testset"):
        for number, element in enumerate(testset.iterfind("tests/test"), 1):
            verdict = element.get("verdict")
            paths = [xml.numbered_path(testset, k, number) for k in ("input", "output", "answer")]
            if verdict not in ("ok", "wrong-answer", "presentation-error"):
                continue
            if _are_present(xml, paths):
                given, output, answer = map(xml.reader.keep_test, paths)
                test = Test(name=paths[0], input=given, answer=answer)
                cases.append(CheckerCase(test=test, output=output, valid=verdict == "ok"))
    return tuple(cases)


def read_invalid_inputs(xml: Descriptor) -> tuple[Test, ...]:
    tests = []
    for testset in xml.root.iterfind("assets//validator/testset"):
        for number, element in enumerate(testset.iterfind("tests/test"), 1):
            path = xml.numbered_path(testset, "input", number)
            if element.get("verdict") == "invalid" and _are_present(xml, [path]):
                args = {"": _place(element.get("testset") or "tests", element)}
                tests.append(Test(name=path, input=xml.reader.keep_test(path), validator_args=args))
    return tuple(tests)
