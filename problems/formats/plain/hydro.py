"""Hydro's config.yaml."""

import posixpath
import re
from collections import defaultdict
from decimal import Decimal
from typing import Any

from problems.formats.plain.hydro_config import Config, Limited, Subtask
from problems.formats.plain.hydro_tests import read_subtasks
from problems.formats.plain.names import SOURCE_ENDINGS
from problems.formats.plain.pairing import Case, find_tests
from problems.formats.plain.plan import TOKENS, TRIMMED_LINES, Plan
from problems.reading.reader import Reader
from problems.reading.settings import validate

EXPORT_FOLDER = "testdata"
_TIME_MS, _MEMORY_MIB = 1000, 256
_TYPES = {"submit_answer": "output-only", "objective": "quiz", "remote_judge": "remotely judged"}
# Hydro's ids go on to name a version, as in cc.cc17o2.
_LANGUAGES = {"c": "c", "cc": "cpp", "pas": "pascal", "java": "java", "kt": "kotlin", "go": "go"}
_LANGUAGES |= {"rs": "rust", "js": "javascript", "py.py3": "python3", "py.pypy3": "pypy3"}
_EXACT_LINES = (*TOKENS, "line_change_sensitive")
# Hydro has testlib's own checkers by name. These flags do their work.
_STOCK_CHECKERS = {
    name: tuple(flags.split())
    for names, flags in {
        "wcmp ncmp icmp hcmp": "case_sensitive",
        "yesno nyesno": "",
        "lcmp": "case_sensitive line_break_sensitive",
        "fcmp": " ".join(_EXACT_LINES),
        "uncmp": "case_sensitive ignore_token_order",
        "rcmp4": "float_tolerance 1e-4",
        "rcmp6 dcmp": "float_tolerance 1e-6",
        "rcmp9": "float_tolerance 1e-9",
        "acmp rcmp": "float_absolute_tolerance 1.5e-6",
        "rncmp": "float_absolute_tolerance 1.5e-5",
    }.items()
    for name in names.split()
}
_ONLY_ON_HYDRO = re.compile(rb'HYDRO_[A-Z_]+|user_code|(?<=")(?:score|status)\(')


def sets_only_limits(values: dict[str, Any]) -> bool:
    """That is how any plain package sets its limits, so it need not be one of Hydro's."""
    return values.keys() <= {"time", "memory"}


def read_hydro(reader: Reader, path: str, values: dict[str, Any], *, is_export: bool) -> Plan:
    faults = reader.faults
    for key in values:
        if limit := re.fullmatch(r"(time|memory)[ _-]?limit", key.lower()):
            example = "as in `time: 2s` and `memory: 256m`"
            faults.error(path, f"`{key}` should be `{limit[1]}`, with a unit, {example}")
    faults.raise_errors()
    config = validate(values, Config, path, faults)
    if config.type not in ("default", "interactive"):
        kind = f", as for {_TYPES[config.type]} problems," if config.type in _TYPES else ""
        cause = f"`type: {config.type}`{kind} is not supported"
        faults.error(path, f"{cause}; only `default` and `interactive` are")
    if config.multi_pass > 1:
        faults.error(path, "the key `multi_pass` is not supported: a solution runs once a test")
    if config.redirect:
        faults.error(path, f"`redirect` takes the tests of {config.redirect}; bring that problem")
    faults.raise_errors()  # What is left of the settings would give untrue messages.

    plan = Plan(reader, path, finds_checker=not config.model_fields_set & {"checker_type", "type"})
    follows_hydro = is_export or not sets_only_limits(values)
    folder = EXPORT_FOLDER if is_export else ""
    subtasks = read_subtasks(
        reader, plan, config, lambda: _find(reader, plan, folder, follows_hydro)
    )
    if follows_hydro:
        plan.checker_args, plan.points_scale = TRIMMED_LINES, "fraction"
        _read_limits(plan, config, subtasks)
    else:
        plan.time_ms, plan.memory_mib = config.time, config.memory
        # Hydro looks for tests in one folder. A course weighs several as it likes.
        plan.is_scored = (
            len({posixpath.dirname(c.input) for c in plan.cases if not c.is_sample}) < 2
        )
    if plan.is_scored and not config.subtasks:
        firsts = [batch.cases[0].input for batch in plan.batches if batch.rule == "min"]
        cause = "by its name, starts a subtask that is all or nothing, as on Hydro"
        faults.warn_of_all(firsts, cause)
    if config.filename:
        plan.input_file, plan.output_file = f"{config.filename}.in", f"{config.filename}.out"
    if config.type == "interactive":
        plan.interactor = (plan.beside(config.interactor or "interactor.cpp"),)
        if config.checker:
            faults.warn(path, "`checker` is not used: on Hydro the interactor alone judges")
    else:
        _read_checker(reader, plan, config)
        if config.interactor:
            faults.warn(path, "`interactor` is not used, since `type` is not `interactive`")
    plan.validator = plan.beside(config.validator) if config.validator else None
    _read_extra_files(reader, plan, config)
    _read_languages(reader, plan, config)
    return plan


def _find(reader: Reader, plan: Plan, folder: str, follows_hydro: bool) -> list[Case]:
    """Where tests lie beside its settings, Hydro looks in no other folder."""
    found, home = find_tests(reader, folder), folder or posixpath.dirname(plan.path)
    near = [case for case in found if posixpath.dirname(case.input) == home or case.is_sample]
    return near if follows_hydro and not all(case.is_sample for case in near) else found


def _read_limits(plan: Plan, config: Config, subtasks: list[Subtask]) -> None:
    levels = [(case, each, config) for each in subtasks for case in each.cases or [Limited()]]
    times = (case.time or each.time or top.time or _TIME_MS for case, each, top in levels)
    sizes = (case.memory or each.memory or top.memory or _MEMORY_MIB for case, each, top in levels)
    plan.time_ms = plan.one_limit("time", "ms", times) or config.time
    plan.memory_mib = plan.one_limit("memory", "MiB", sizes) or config.memory


def _read_checker(reader: Reader, plan: Plan, config: Config) -> None:
    faults, kind = reader.faults, config.checker_type
    if config.checker and not kind:
        kind = "testlib"
        faults.warn(plan.path, "has no `checker_type`, so `checker` is taken to be testlib")
    if kind == "testlib" and config.checker in _STOCK_CHECKERS:
        plan.checker_args, plan.finds_checker = _STOCK_CHECKERS[config.checker], False
        flags = f"the flags `{' '.join(plan.checker_args)}`" if plan.checker_args else "no flags"
        stand_in = f"the default checker, with {flags}"
        faults.warn(plan.path, f"testlib's {config.checker} is replaced by {stand_in}")
    elif kind in ("testlib", "kattis"):
        plan.checker = (plan.beside(config.checker or "checker.cpp"),)
        plan.protocol = "kattis" if kind == "kattis" else "testlib"
    elif kind in ("", "default", "strict"):
        plan.checker_args = _EXACT_LINES if kind == "strict" else plan.checker_args
        if config.checker:
            faults.warn(plan.path, f"`checker` is not used, since `checker_type` is `{kind}`")
    else:
        known = "`default`, `strict`, `testlib` and `kattis`"
        faults.error(plan.path, f"`checker_type: {kind}` is not supported; only {known} are")


def _read_extra_files(reader: Reader, plan: Plan, config: Config) -> None:
    plan.included = tuple(map(plan.beside, config.user_extra_files))
    for path in plan.included:
        name = posixpath.basename(path)
        # Hydro leaves it to the solution, or to a script, to use such a source. We would link it.
        if name in ("compile.sh", "execute.sh") or name.lower().endswith(SOURCE_ENDINGS):
            fix = "a grader needs a Kattis package, with it under include/"
            cause = f"`user_extra_files` may list only headers and data, not {name}"
            reader.faults.error(plan.path, f"{cause}; {fix}")
    for path in (*plan.checker, *plan.interactor):
        source = reader.read_start(path) if path in reader.tree.files else b""
        if needed := _ONLY_ON_HYDRO.search(source):
            reader.faults.error(path, f"uses `{needed[0].decode()}`, which only Hydro provides")
        if plan.protocol == "kattis" and b"score.txt" in source:
            reader.faults.error(path, "writes score.txt, which Hydro reads in a way of its own")
        source = re.sub(rb"#[ \t]*include.*", b"", source)
        for name in map(posixpath.basename, config.judge_extra_files):
            if f'"{name}"'.encode() in source:
                cause = f"opens {name}, but of `judge_extra_files` only headers are supported"
                reader.faults.error(path, cause)


def _read_languages(reader: Reader, plan: Plan, config: Config) -> None:
    faults = reader.faults
    plan.languages = tuple(
        dict.fromkeys(ours for name in config.langs for ours in _language_ids(name))
    )
    if config.langs and not plan.languages:
        faults.error(plan.path, "`langs` lists no language that Adjudge has")
    for name in (*config.langs, *config.time_limit_rate):
        if not _language_ids(name):
            faults.warn(plan.path, f"the language `{name}` is not one of Adjudge's; left out")
    rates: dict[str, set[Decimal]] = defaultdict(set)
    for name, rate in config.time_limit_rate.items():
        for ours in _language_ids(name):
            rates[ours].add(rate)
    for language, distinct in rates.items():
        plan.time_factors[language] = max(distinct)
        if len(distinct) > 1:
            cause = f"`time_limit_rate` differs between versions of {language}"
            faults.warn(plan.path, f"{cause}, of which Adjudge has one; it gets {max(distinct)}")
    for name, rate in config.memory_limit_rate.items():
        if rate != 1 and _language_ids(name):
            cause = f"`memory_limit_rate` for {name} is not supported"
            faults.error(plan.path, f"{cause}: all languages have the same memory limit")


def _language_ids(hydro_id: str) -> list[str]:
    return [
        ours
        for theirs, ours in _LANGUAGES.items()
        if f"{hydro_id}.".startswith(f"{theirs}.") or theirs.startswith(f"{hydro_id}.")
    ]
