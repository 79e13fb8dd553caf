"""A folder or zip of inputs and answers, perhaps with another judge's settings beside them."""

import posixpath
import re
from collections import Counter

from problems.formats.plain.dmoj import read_dmoj
from problems.formats.plain.hydro import read_hydro
from problems.formats.plain.luogu import is_luogu, read_luogu
from problems.formats.plain.pairing import Case, name_cases, pair_tests
from problems.formats.plain.plan import Plan, fill_points
from problems.formats.plain.programs import SOURCE_ENDINGS, read_checker, read_solutions
from problems.model import Group, Limits, Problem, ProgramChecker, Sample, Statement, Test
from problems.reading.names import make_slug
from problems.reading.options import OPTIONS_FILE, Options
from problems.reading.reader import Reader
from problems.reading.scores import Subtask, pass_fail_root, scored_root
from problems.reading.settings import parse_yaml
from problems.reading.statement import FORMATS, read_statement
from problems.statements import MAX_STATEMENT_BYTES
from problems.statements.latex import latex_title

_MEMORY_MIB = 256
_OUTPUT_MIB = 64
_NOT_TESTS: tuple[str, ...] = (
    *SOURCE_ENDINGS,
    ".h",
    ".md",
    ".tex",
    ".pdf",
    ".html",
    ".yaml",
    ".yml",
    ".exe",
)
_NOT_TESTS += (".png", ".jpg", ".jpeg", ".svg", ".gif", ".zip", ".sh", ".bat", ".doc", ".docx")
# Settings that decide verdicts, in formats that we do not read.
_FOREIGN_SETTINGS = {
    "data.yml": "SYZOJ",
    "problem.conf": "UOJ",
    "task.yaml": "CMS",
    "problem.json": "TPS",
    "settings.cfg": "Themis",
    "serve.cfg": "ejudge",
}
_DECIMAL = re.compile(rb"[0-9]\.[0-9]{4}")


def read_plain(reader: Reader, options: Options, name: str) -> Problem:
    faults = reader.faults
    plan, cases, strays = _read_plan(reader)
    if not cases:
        hint = "problem.yaml, problem.xml, or tests named like 1.in and 1.out"
        if nested := next((p for p in reader.tree.files if p.lower().endswith(".zip")), None):
            hint += f"; if {nested} is the package, bring that"
        if not options.generated:
            faults.refuse(name, f"is not a problem package: it has no {hint}")
    checker, interactor = read_checker(reader, plan, options)
    is_compared = not isinstance(checker, ProgramChecker) and options.checker in (None, "default")
    is_exact = is_compared and "space_change_sensitive" in plan.checker_args + options.checker_args
    solutions = read_solutions(reader)
    names = name_cases(cases)
    # Where every test is called a sample, the word is part of the problem's name.
    has_samples = not interactor and not all(case.is_sample for case in cases)

    def make_test(case: Case) -> Test:
        answer = reader.keep_test(case.answer, ends_line=is_exact) if case.answer else None
        if interactor and answer is None:
            answer = reader.keep_bytes(b"")
        needs_answer = answer is None and options.needs_answers
        if needs_answer and not solutions:
            faults.error(case.input, "has no answer file, such as one of its name ending in .out")
        return Test(
            name=names[case.input],
            input=reader.keep_test(case.input),
            answer=answer,
            needs_answer=needs_answer and bool(solutions),
            is_sample=case.is_sample and has_samples,
            checker_args=plan.checker_args if is_compared and not interactor else (),
        )

    if plan.batches:
        subtasks = []
        for batch in plan.batches:
            shares = fill_points([case.points for case in batch.cases], batch.points)
            members = [
                make_test(case).model_copy(update={"accept_score": points})
                for case, points in zip(batch.cases, shares, strict=True)
            ]
            worth = sum(shares, batch.points * 0) if batch.rule == "sum" else batch.points
            subtasks.append(Subtask(batch.name, members, batch.rule, worth, batch.requires))
        root = scored_root(subtasks, plan.path, faults)
    else:
        root = pass_fail_root([make_test(case) for case in cases])
    tests = [member for member in root.walk() if not isinstance(member, Group)]

    if is_compared and not options.checker_args and len(plan.checker_args) == 1:
        _warn_of_decimals(reader, cases)
    statement_path = _find_statement(reader, name)
    title, statement = _read_statement(reader, statement_path)
    faults.warn_of_all([p for p in strays if p != statement_path], "is part of no test; left out")
    return Problem(
        slug=make_slug(name),
        title=" ".join((title or name).split()),
        statement=statement,
        samples=tuple(Sample(input=t.input, output=t.answer) for t in tests if t.is_sample),
        limits=Limits(
            time_ms=plan.time_ms,
            memory_mib=plan.memory_mib or _MEMORY_MIB,
            output_mib=reader.room_for_answers_mib(tests, _OUTPUT_MIB),
        ),
        input_file=f"{plan.file_stem}.in" if plan.file_stem else None,
        output_file=f"{plan.file_stem}.out" if plan.file_stem else None,
        checker=checker,
        interactor=interactor,
        scored=bool(plan.batches),
        root=root,
        solutions=solutions,
    )


def _read_plan(reader: Reader) -> tuple[Plan, list[Case], list[str]]:
    """The settings, the cases to judge, and the files that might have been tests."""
    configs = []
    for path in reader.tree.files:
        leaf = posixpath.basename(path).lower().removesuffix(".txt")
        if leaf in _FOREIGN_SETTINGS:
            judge = _FOREIGN_SETTINGS[leaf]
            reader.faults.error(
                path, f"{judge} settings are not supported; remove it to go without"
            )
        elif leaf in ("config.yaml", "config.yml", "init.yml", "init.yaml"):
            configs.append(path)
    for other in configs[1:]:
        reader.faults.error(other, f"holds settings, as does {configs[0]}; keep one")

    plan, values = Plan(), {}
    if configs and posixpath.basename(configs[0]).lower().startswith("init."):
        plan = read_dmoj(reader, configs[0])
    elif configs:
        values = parse_yaml(reader.read_text(configs[0]), configs[0], reader.faults)
        if not is_luogu(values):
            plan = read_hydro(reader, configs[0], values)
    paths = [
        path
        for path in reader.tree.files
        if not path.lower().endswith(_NOT_TESTS)
        and path not in configs
        and not path.startswith(("generators/", "additional_file/"))
    ]
    if listed := [case for batch in plan.batches for case in batch.cases] or plan.cases:
        used = {path for case in listed for path in (case.input, case.answer)}
        for group in [batch.cases for batch in plan.batches] or [listed]:
            for path, count in Counter(case.input for case in group).items():
                if count > 1:
                    reader.faults.error(plan.path, f"lists {path} twice in one group")
        return plan, listed, [path for path in paths if path not in used]
    cases, strays = pair_tests(reader, paths)
    if is_luogu(values):
        plan = read_luogu(reader, configs[0], values, cases)
    return plan, cases, strays


def _warn_of_decimals(reader: Reader, cases: list[Case]) -> None:
    for case in cases[:5]:
        if case.answer and _DECIMAL.search(reader.read_start(case.answer)):
            fix = f"`checker_args: float_tolerance 1e-6` in {OPTIONS_FILE} allows an error"
            reader.faults.warn(case.answer, f"decimals are compared digit for digit; {fix}")
            return


def _find_statement(reader: Reader, name: str) -> str | None:
    """Only by its name: any other document may be the editorial."""
    candidates = []
    for path in reader.tree.files:
        stem, ending = posixpath.splitext(posixpath.basename(path).lower())
        match = re.fullmatch(r"(?:statement|problem|task)(?:[._-]([a-z]{2}(?:[_-][a-z]+)?))?", stem)
        if ending in FORMATS and (match or (stem == name.lower() and ending != ".txt")):
            is_english = not match or (match[1] or "en").startswith("en")
            candidates.append((not is_english, list(FORMATS).index(ending), path))
    return min(candidates)[-1] if candidates else None


def _read_statement(reader: Reader, path: str | None) -> tuple[str, Statement | None]:
    """With the title that it, or Hydro's problem.yaml, gives."""
    title, text = "", None
    if "problem.yaml" in reader.tree.files:
        values = parse_yaml(reader.read_text("problem.yaml"), "problem.yaml", reader.faults)
        title = str(values.get("title", ""))
    if path is None:
        return title, None
    if not title and path.lower().endswith((".md", ".tex")):
        text = reader.read_text(path, MAX_STATEMENT_BYTES)
        if heading := re.match(r"\s*# +(.+)", text):
            title, text = heading[1], text[heading.end() :]
        else:
            title = latex_title(text)
    return title, read_statement(reader, path, text=text)
