"""Polygon's programs: checker, interactor, validators, generators and solutions."""

import posixpath
import re
from fnmatch import fnmatchcase
from xml.etree.ElementTree import Element

from checkers.outcome import Verdict
from problems.formats.polygon.descriptor import Descriptor
from problems.model import Expectation, InputValidator, Program, Solution
from problems.reading.programs import read_program
from problems.reading.testlib import require_header
from problems.reading.verdicts import covering

# By the start of Polygon's type; the first match counts.
_LANGUAGES = {
    r"cpp\.": "cpp",
    r"c\.": "c",
    r"python\.(2|pypy2)": "python2",
    r"python\.pypy": "pypy3",
    r"python\.3": "python3",
    r"java(?!script)": "java",
    r"kotlin": "kotlin",
    r"rust": "rust",
    r"go\b": "go",
    r"pas\.": "pascal",
    r"js|javascript|node": "javascript",
}
# For matching the `for-types` patterns of files that are compiled with solutions.
_TYPICAL_TYPES = {
    "c": "c.gcc",
    "cpp": "cpp.g++17",
    "python3": "python.3",
    "pypy3": "python.pypy3",
    "java": "java11",
    "pascal": "pas.fpc",
    "kotlin": "kotlin",
    "rust": "rust",
    "go": "go",
    "javascript": "js",
}
_IMPORTS_SOLUTION = re.compile(rb"^\s*(import|from) +solution\b", re.MULTILINE)
_AC, _TLE, _MLE = (Verdict.AC,), (Verdict.TLE,), (Verdict.MLE,)
_WRONG = Expectation(permitted=covering(["AC", "WA"]), required=covering(["WA"]))
_TAGS = {
    "main": Expectation(permitted=_AC),
    "accepted": Expectation(permitted=_AC),
    "rejected": Expectation(required=covering(["WA", "TLE", "RTE"])),
    "failed": Expectation(required=(*covering(["WA", "TLE", "RTE"]), Verdict.JE)),
    "wrong-answer": _WRONG,
    "presentation-error": _WRONG,
    "time-limit-exceeded": Expectation(permitted=_AC + _TLE, required=_TLE),
    "memory-limit-exceeded": Expectation(permitted=_AC + _MLE, required=_MLE),
    "time-limit-exceeded-or-accepted": Expectation(permitted=_AC + _TLE),
    "time-limit-exceeded-or-memory-limit-exceeded": Expectation(
        permitted=_AC + _TLE + _MLE, required=_TLE + _MLE
    ),
}


def _language_of(kind: str) -> str | None:
    return next((ours for start, ours in _LANGUAGES.items() if re.match(start, kind)), None)


def read_asset(xml: Descriptor, asset: Element | None, *, needed: bool = True) -> Program | None:
    source = None if asset is None else asset.find("source")
    if asset is None or source is None:
        if asset is not None and needed:
            xml.error(f"the <{asset.tag}> has no <source>")
        return None
    reader = xml.reader
    paths = [xml.path(each.get("path", "")) for each in (source, *asset.findall("copy"))]
    path = next((path for path in paths if path in reader.tree.files), None)
    if path is None:
        report = reader.faults.error if needed else reader.faults.warn
        report(paths[0], f"is missing, but is named as a {asset.tag}")
        return None
    language = _language_of(source.get("type", ""))
    folders = ["files"] if asset.tag == "solution" else [posixpath.dirname(path), "files"]
    program = read_program(reader, path, language=language, library_folders=folders)
    if language == "pascal" and asset.tag != "solution" and "files/testlib.pas" in reader.tree:
        files = {**program.files, "testlib.pas": reader.keep("files/testlib.pas")}
        program = program.model_copy(update={"files": files, "entry": posixpath.basename(path)})
    return require_header(reader, program) if needed else program


def read_generator(xml: Descriptor, name: str) -> Program | None:
    for executable in xml.root.iterfind("files/executables/executable"):
        for source in executable.iterfind("source"):
            leaf = posixpath.basename(xml.path(source.get("path", "")))
            if name in (leaf, posixpath.splitext(leaf)[0]):
                return read_asset(xml, executable)
    xml.error(f"tests are to be made by `{name}`, which is not among the executables")
    return None


def read_validators(xml: Descriptor) -> tuple[InputValidator, ...]:
    programs = (read_asset(xml, each, needed=False) for each in xml.root.iter("validator"))
    return tuple(InputValidator(protocol="testlib", program=each) for each in programs if each)


def read_solutions(xml: Descriptor) -> tuple[Solution, ...]:
    solutions = []
    for element in xml.root.iterfind("assets/solutions/solution"):
        tag = element.get("tag", "")
        if tag == "do-not-run" or not (program := read_asset(xml, element, needed=False)):
            continue
        if tag not in _TAGS:
            xml.reader.faults.warn(program.name, f"has the unknown tag `{tag}`, so was left out")
            continue
        # Tags for single groups override the solution's own.
        expectations = () if element.find("extra-tags/*") is not None else (_TAGS[tag],)
        if not expectations:
            cause = "has tags for single groups, so its verdicts are not checked"
            xml.reader.faults.warn(program.name, cause)
        solutions.append(
            Solution(
                program=program,
                expected=tag,
                expectations=expectations,
                is_model=tag == "main",
                sets_time_limit=tag in ("main", "accepted"),
            )
        )
    return tuple(solutions)


def read_included_files(xml: Descriptor) -> dict[str, dict[str, str]]:
    """Graders and headers that are compiled with every solution."""
    included: dict[str, dict[str, str]] = {}
    for resource in xml.root.iterfind("files/resources/file"):
        if resource.find("assets/asset[@name='solution']") is None:
            continue
        path = xml.path(resource.get("path", ""))
        patterns = re.split(r"[;, ]+", resource.get("for-types") or "*")
        for language, kind in _TYPICAL_TYPES.items():
            is_for_language = any(
                fnmatchcase(kind, pattern) or _language_of(pattern) == language
                for pattern in patterns
            )
            if is_for_language and (digest := xml.reader.keep(path)) and path in xml.reader.tree:
                name = posixpath.basename(path)
                # Python runs one file, and an included one only under this name.
                if name.endswith(".py") and _IMPORTS_SOLUTION.search(xml.reader.read_start(path)):
                    name = "main.py"
                included.setdefault(language, {})[name] = digest
    return included
