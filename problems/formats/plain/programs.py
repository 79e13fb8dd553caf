"""The checker, interactor and model solution of a plain package, known by their names."""

import posixpath

from checkers.outcome import Verdict
from problems.formats.plain.plan import Plan
from problems.model import (
    BuiltinChecker,
    Expectation,
    Interactor,
    Program,
    ProgramChecker,
    Solution,
)
from problems.reading.options import OPTIONS_FILE, Options
from problems.reading.programs import CHECKER_STEMS, read_program
from problems.reading.reader import Reader
from problems.reading.testlib import gives_points, includes_testlib, require_header

SOURCE_ENDINGS = (".cpp", ".cc", ".cxx", ".c", ".java", ".py", ".pas", ".rs", ".go", ".kt", ".js")
_SOLUTIONS = ("solution", "sol", "std", "model")


def _named(reader: Reader, stems: tuple[str, ...], endings: tuple[str, ...]) -> list[str]:
    """Best first, by the order of the endings."""
    found = []
    for path in reader.tree.files:
        stem, ending = posixpath.splitext(posixpath.basename(path).lower())
        if stem in stems and ending in endings:
            found.append((endings.index(ending), path))
    return [path for _, path in sorted(found)]


def read_checker(
    reader: Reader, plan: Plan, options: Options
) -> tuple[BuiltinChecker | ProgramChecker, Interactor | None]:
    checker_path, interactor_path = plan.checker, plan.interactor
    if plan.finds_checker:
        endings = (*SOURCE_ENDINGS, ".exe", "")
        checker_path = checker_path or next(iter(_named(reader, CHECKER_STEMS, endings)), None)
        interactor_path = next(iter(_named(reader, ("interactor",), endings)), None)
        for path in _named(reader, ("grader", "interactive_lib"), SOURCE_ENDINGS):
            reader.faults.error(path, "a grader needs a Kattis package, with it under include/")

    checker: BuiltinChecker | ProgramChecker = BuiltinChecker()
    if checker_path and options.checker is None:
        program = _read_testlib(reader, checker_path)
        checker = ProgramChecker(protocol="testlib", programs=(program,))
        if gives_points(reader, program) and options.testlib_points is None:
            fix = f"`testlib_points` in {OPTIONS_FILE} says absolute, fraction or percent"
            reader.faults.warn(checker_path, f"gives points, which are a judge error until {fix}")
    if interactor_path is None:
        return checker, None
    return checker, Interactor(protocol="testlib", program=_read_testlib(reader, interactor_path))


def _read_testlib(reader: Reader, path: str) -> Program:
    if path not in reader.tree.files:
        reader.faults.error(path, "is missing")
        return Program(name=path, files={})
    if not includes_testlib(reader, path):
        reader.faults.error(path, "is not testlib source, the only kind that a plain zip can hold")
    folders = [posixpath.dirname(path), ""]
    return require_header(reader, read_program(reader, path, library_folders=folders))


def read_solutions(reader: Reader) -> tuple[Solution, ...]:
    return tuple(
        Solution(
            program=read_program(reader, path),
            expected="accepted",
            expectations=(Expectation(permitted=(Verdict.AC,)),),
            is_model=index == 0,
            sets_time_limit=True,
        )
        for index, path in enumerate(_named(reader, _SOLUTIONS, SOURCE_ENDINGS))
    )
