"""The jury's programs that judge: output validators, input validators and the grader."""

from problems.formats.kattis.metadata import (
    DOMJUDGE_FILE,
    METADATA_FILE,
    DomjudgeSettings,
    Metadata,
)
from problems.model import (
    BuiltinChecker,
    Group,
    InputValidator,
    Interactor,
    Program,
    ProgramChecker,
)
from problems.reading.programs import CHECKER_STEMS, list_programs, read_program
from problems.reading.reader import Reader


def read_checker(
    reader: Reader, metadata: Metadata, domjudge: DomjudgeSettings
) -> tuple[BuiltinChecker | ProgramChecker, Interactor | None]:
    faults = reader.faults
    paths = _output_validators(reader)
    declared = "custom" in metadata.validation or metadata.is_interactive
    special = domjudge.special_run or domjudge.special_compare
    # A run program that is no interactor does who knows what, so no checker can stand in for it.
    if (domjudge.special_run and not metadata.is_interactive) or (special and not paths):
        faults.error(DOMJUDGE_FILE, f"needs `{special}`, a program kept on a DOMjudge server")
    if not paths:
        folder = "output_validators" if metadata.is_legacy else "output_validator"
        if declared and not special:
            faults.error(folder, f"holds no program, but {METADATA_FILE} calls for one")
        for path in list_programs(reader, ""):
            if path.lower().rpartition(".")[0] in CHECKER_STEMS:
                faults.warn(path, f"is not used as the checker, being outside {folder}/")
        return BuiltinChecker(), None
    if not declared and not special and (metadata.is_legacy or metadata.validation):
        # Only `validation: default` settles which of the two the author meant.
        report = faults.warn if metadata.validation else faults.error
        report(
            paths[0],
            f"is unused unless {METADATA_FILE} says `validation: custom`"
            + ("" if metadata.validation else "; say that, or `validation: default`"),
        )
        return BuiltinChecker(), None

    programs = tuple(_read(reader, metadata, path) for path in paths)
    if not metadata.is_interactive:
        return ProgramChecker(protocol="kattis", programs=programs), None
    if len(programs) > 1:
        faults.error("output_validators", "an interactive problem takes exactly one validator")
    return BuiltinChecker(), Interactor(protocol="kattis", program=programs[0])


def read_input_validators(reader: Reader, metadata: Metadata) -> tuple[InputValidator, ...]:
    paths = [
        path
        for folder in ("input_validators", "input_format_validators")
        for path in _programs_in(reader, folder)
    ]
    return tuple(
        InputValidator(protocol="kattis", program=_read(reader, metadata, path)) for path in paths
    )


def read_grader(reader: Reader, metadata: Metadata, root: Group) -> Program | None:
    if not any(isinstance(item, Group) and item.grader_args is not None for item in root.walk()):
        return None
    paths = _programs_in(reader, "graders")
    if len(paths) != 1:
        reader.faults.error("graders", f"`grading: custom` needs one program, not {len(paths)}")
        return None
    return _read(reader, metadata, paths[0])


def _output_validators(reader: Reader) -> list[str]:
    if not reader.tree.is_folder("output_validator"):
        return _programs_in(reader, "output_validators")
    inside = list_programs(reader, "output_validator")
    if len(inside) == 1 and reader.tree.is_folder(inside[0]):
        return inside  # The drafts had one more level.
    return ["output_validator"] if inside else []


def _programs_in(reader: Reader, folder: str) -> list[str]:
    if reader.tree.files.keys() & {f"{folder}/build", f"{folder}/run"}:
        return [folder]
    return list_programs(reader, folder)


def _read(reader: Reader, metadata: Metadata, path: str) -> Program:
    return read_program(reader, path, rewrite=metadata.fill_constants_in_source)
