"""The jury's programs as legacy lays them out: a file, or a folder, told apart by endings."""

import posixpath

from checkers.outcome import Verdict
from problems.export.archive import SCRIPTS, Archive
from problems.model import Problem, Program, Solution

_FOLDERS = ("accepted", "partially_accepted", "wrong_answer", "time_limit_exceeded")
_FOLDER_BY_VERDICTS = {
    "wrong_answer": {Verdict.WA, Verdict.OLE},
    "time_limit_exceeded": {Verdict.TLE},
    "run_time_error": {Verdict.RTE, Verdict.MLE, Verdict.OLE},
}
NOTHING_TO_BUILD = "#!/bin/sh\n"


def write_program(archive: Archive, parent: str, program: Program) -> None:
    files = dict(program.files)
    if program.language == "python2" and len(files) == 1:
        files = {f"{posixpath.splitext(name)[0]}.py2": digest for name, digest in files.items()}
    if len(files) == 1 and min(files).endswith((".sh", ".bash")):
        files = {"run": files[min(files)]}
    if len(files) == 1 and "/" not in min(files) and min(files) not in SCRIPTS:
        archive.add_stored(archive.claim(parent, min(files)), files[min(files)])
        return
    folder = archive.claim(parent, stem_of(program))
    for name, digest in files.items():
        archive.add_stored(f"{folder}/{name}", digest)
    if "run" in files and "build" not in files:
        archive.add(f"{folder}/build", NOTHING_TO_BUILD)
    if program.entry in files and str(program.entry).endswith(".py") and "main.py" not in files:
        module = str(program.entry).removesuffix(".py").replace("/", ".")
        starter = f'import runpy\n\nrunpy.run_module({module!r}, run_name="__main__")\n'
        archive.add(f"{folder}/main.py", starter)


def stem_of(program: Program) -> str:
    return posixpath.splitext(posixpath.basename(program.name))[0]


def mentions(archive: Archive, program: Program, text: str) -> bool:
    wanted = text.lower().encode()
    return any(wanted in archive.store.read(digest).lower() for digest in program.files.values())


def write_solutions(archive: Archive, problem: Problem) -> None:
    has_accepted = False
    named_files = list(filter(None, (problem.input_file, problem.output_file)))
    for solution in problem.solutions:
        program, folder = solution.program, _folder_of(solution)
        if named := [name for name in named_files if mentions(archive, program, f'"{name}"')]:
            archive.warn(f"{program.name} was left out, as it opens {' and '.join(named)}.")
        elif not folder:
            archive.warn(f"{program.name} was left out: no folder means {solution.expected!r}.")
        else:
            write_program(archive, f"submissions/{folder}", program)
            has_accepted |= folder == "accepted"
    if not has_accepted:
        archive.warn("There is no accepted solution; verifyproblem and Kattis demand one.")


def _folder_of(solution: Solution) -> str | None:
    if solution.expected in (*_FOLDERS, "run_time_error"):
        return solution.expected
    for expectation in (each for each in solution.expectations if not each.tests):
        if expectation.permitted == (Verdict.AC,):
            return "accepted"
        for folder, verdicts in _FOLDER_BY_VERDICTS.items():
            if expectation.required and verdicts.issuperset(expectation.required):
                return folder
    return None
