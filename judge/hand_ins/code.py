"""What source files say of one another. It reads patterns, since the server runs no compiler."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping

from judge.hand_ins import names
from judge.languages.jvm import package_prefix
from problems.languages import defines_main, without_comments

PYTHONS = ("python3", "pypy3")
C_FAMILY = ("c", "cpp")
# In these, a file may call into any other without naming it.
WHOLE_PROGRAM = (*C_FAMILY, "go", "kotlin")
INCLUDE = re.compile(rb'^([ \t]*+#[ \t]*+include[ \t]*+)(["<])([^">\r\n]{1,300})[">]', re.MULTILINE)
RELATIVE_IMPORT = re.compile(rb"^[ \t]*+from[ \t]++\.", re.MULTILINE)

_WORD = re.compile(r"[\w$]+")
_NAME = re.compile(r"[\w$-]+")
_PYTHON_IMPORT = re.compile(
    rb"(?:^|[;:])[ \t]*+(?:from[ \t]++[^\s;]{1,300}+[ \t]*+)?import\b"
    rb"(?:[ \t]*+\([^()]*+\)|(?>\\\r?\n|[^\r\n#;])*+)"
    rb"|\b(?:import_module|__import__)\([^()]*+|\b__all__[ \t]*+=[ \t]*+\[[^\[\]]*+",
    re.MULTILINE,
)
_PYTHON_TEXT = re.compile(rb'"""(?s:.*?)(?:"""|\Z)|\'\'\'(?s:.*?)(?:\'\'\'|\Z)')
# At the margin, and more than a definition, an import or a constant.
_PYTHON_STATEMENT = re.compile(
    rb"^(?!(?:def|class|async|import|from)\b)"
    rb"(?:(?:if|for|while|with|try)\b|[\w.]++ *+\(|[^\s#].*\b(?:print|input)\()",
    re.MULTILINE,
)
_JAVA_TYPE = re.compile(rb"\b(?:class|interface|enum|record)\s++([\w$\x80-\xff]+)")
_REFERENCES = {
    "python3": _PYTHON_IMPORT,
    "pypy3": _PYTHON_IMPORT,
    "javascript": re.compile(rb"""\b(?:require|import|from)[ (]*+["'][^"'\n]*+"""),
    "rust": re.compile(rb"\bmod\s++\w+"),
    "pascal": re.compile(rb"(?i)\buses\s[^;]*+"),
}
_MAINS = {
    "rust": re.compile(rb"\bfn\s+main\s*\("),
    "javascript": re.compile(rb"\A(?!(?s:.*)\bexports?\b)"),
    "pascal": re.compile(rb"(?i)\A(?!(?s:.*)\bunit\s++[\w.]++\s*+;)"),
}
_FOLDER_MODULES = ("__init__", "mod", "index")


def can_start(text: bytes, language: str) -> bool:
    if language in PYTHONS:
        return bool(_PYTHON_STATEMENT.search(_PYTHON_TEXT.sub(b"''", text)))
    if pattern := _MAINS.get(language):
        return bool(pattern.search(text))
    return defines_main(text, language) or language not in (*WHOLE_PROGRAM, "java")


def included_name(include: re.Match[bytes]) -> str:
    return include[3].decode(errors="replace").replace("\\", "/")


def direct_uses(files: Mapping[str, bytes], language: str) -> dict[str, set[str]]:
    """For each file, the others that it imports, includes or names."""
    by_name = defaultdict(set)
    for path, text in files.items():
        for name in _known_as(path, text, language):
            by_name[name].add(path)
    return {
        path: {
            each for name in by_name.keys() & _mentions(text, language) for each in by_name[name]
        }
        - {path}
        for path, text in files.items()
    }


def package_root(files: Mapping[str, bytes], language: str) -> str:
    """The innermost folder that holds all the files, and whose name the code does not need."""
    root = names.common_folder(files)
    if language == "java":
        for path, text in files.items():
            package = package_prefix(text).replace(".", "/")
            folder = names.folders_of(path)[-1]
            if package and f"/{folder}".endswith(f"/{package}"):
                root = min(root, folder.removesuffix(package), key=len)
    elif language in PYTHONS:
        imports = (found for text in files.values() for found in _PYTHON_IMPORT.findall(text))
        first_words = {word for each in imports for word in _words(each)[1:2]}
        first_words -= {names.stem(path) for path in files}
        for outer, folder in zip(each := names.folders_of(root), each[1:], strict=False):
            if posixpath.basename(folder[:-1]) in first_words:
                return outer
        if any(RELATIVE_IMPORT.search(t) for p, t in files.items() if "/" not in p[len(root) :]):
            return names.folders_of(root[:-1])[-1]
    return root


def _known_as(path: str, text: bytes, language: str) -> set[str]:
    if language in C_FAMILY:
        return {posixpath.basename(path).lower()}
    if language == "java":
        declared = _JAVA_TYPE.findall(without_comments(text))
        return {name.decode(errors="replace") for name in declared} | {names.stem(path)}
    name = names.stem(path)
    if name in _FOLDER_MODULES:
        return {name, posixpath.basename(posixpath.dirname(path))}
    return {name.lower() if language == "pascal" else name}


def _mentions(text: bytes, language: str) -> set[str]:
    if language in C_FAMILY:
        return {posixpath.basename(included_name(each)).lower() for each in INCLUDE.finditer(text)}
    if language == "java":
        return set(_words(without_comments(text)))
    if language in WHOLE_PROGRAM:
        return set()
    if pattern := _REFERENCES.get(language):
        text = b" ".join(pattern.findall(text))
    found = text.decode(errors="replace")
    return set(_NAME.findall(found.lower() if language == "pascal" else found))


def _words(text: bytes) -> list[str]:
    return _WORD.findall(text.decode(errors="replace"))
