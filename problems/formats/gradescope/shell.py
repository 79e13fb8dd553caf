"""Lists the commands that a shell script plainly gives. Nothing is run, so it may miss some."""

import posixpath
import re
import shlex
from collections.abc import Callable, Iterator
from typing import NamedTuple

SOURCE = "/autograder/source"
_MAX_SCRIPTS = 50
_MAX_LINE_CHARACTERS = 10_000
_OPERATORS = "();&|<>"
_VARIABLE = re.compile(r"\$(?:\{(\w+)\}|(\w+))")
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
_OWN_FOLDER = re.compile(r"""\$\(dirname "?\$\{?(?:0|BASH_SOURCE(?:\[0\])?)\}?"?\)""")
_HERE_DOCUMENT = re.compile(r"""(?<!<)<<-?\s*['"]?([A-Za-z_]\w*)""")
_OPENERS = ("if", "for", "while", "until", "case", "{", "(")
_CLOSERS = ("fi", "done", "esac", "}", ")")
_PREFIXES = ("then", "else", "elif", "do", "!", "time", "env", "export", "exec", "sudo", "yes")
_SHELLS = ("bash", "sh", "source", ".")


class ShellCommand(NamedTuple):
    script: str  # Its path in the autograder.
    line: int
    words: list[str]  # With the variables that the script itself has set filled in.
    folder: str
    is_certain: bool  # It always runs, and nothing provides for its failure.
    writes: bool  # Its output goes to a file.

    @property
    def name(self) -> str:
        return posixpath.basename(self.words[0])

    @property
    def operands(self) -> list[str]:
        return [word for word in self.words[1:] if not word.startswith("-")]

    def path(self, word: str) -> str:
        return posixpath.normpath(posixpath.join(self.folder, word))


class Shell:
    """`read` gives the text of one of the autograder's shell scripts, or else None."""

    def __init__(self, read: Callable[[str], str | None], folder: str) -> None:
        self._read, self._folder = read, folder
        self._variables: dict[str, str] = {}
        self._script_count = 0

    def commands(self, script: str, is_certain: bool = True) -> Iterator[ShellCommand]:
        """The commands of a script that it calls take the place of that call."""
        self._script_count += 1
        depth = 0
        for number, line in _lines(self._read(script) or ""):
            line = _OWN_FOLDER.sub(lambda _: posixpath.dirname(f"{SOURCE}/{script}"), line)
            for before, words, redirects, after in _simple_commands(line):
                depth += before.count("(") - before.count(")")
                while words and words[0] in (*_OPENERS, *_CLOSERS, *_PREFIXES):
                    word = words.pop(0)
                    depth += (word in _OPENERS) - (word in _CLOSERS)
                    while word == "sudo" and words and words[0].startswith("-"):
                        words.pop(0)
                    if word in ("for", "case"):
                        words = []
                if not (words := self._expanded(words)):
                    continue
                is_guarded = "&&" in before or "||" in before + after or "2" in redirects
                is_sure = is_certain and depth <= 0 and not is_guarded
                writes = any(not each.startswith("/dev/") for each in redirects[1:])
                command = ShellCommand(script, number, words, self._folder, is_sure, writes)
                yield from self._followed(command)

    def _expanded(self, words: list[str]) -> list[str]:
        def fill(word: str) -> str:
            value = _VARIABLE.sub(lambda m: self._variables.get(m[1] or m[2], m[0]), word)
            return value[:_MAX_LINE_CHARACTERS]

        while words and (assigned := _ASSIGNMENT.fullmatch(words[0])):
            self._variables[assigned[1]], words = fill(assigned[2]), words[1:]
        return [
            part
            for word in words
            for part in (fill(word).split() if _VARIABLE.fullmatch(word) else [fill(word)])
        ]

    def _followed(self, command: ShellCommand) -> Iterator[ShellCommand]:
        if command.name in ("cd", "pushd") and command.operands:
            self._folder = command.path(command.operands[0])
        named = command.operands[:1] if command.name in _SHELLS else command.words[:1]
        script = command.path(named[0]).removeprefix(f"{SOURCE}/") if named else ""
        is_call = command.name in _SHELLS or "/" in command.words[0]
        if not is_call or self._script_count > _MAX_SCRIPTS or self._read(script) is None:
            yield command
            return
        yield from self.commands(script, command.is_certain)
        if command.name not in ("source", "."):
            self._folder = command.folder


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Continued lines are joined, and here-documents left out."""
    held, start, ending = "", 0, ""
    for number, line in enumerate(text.split("\n"), 1):
        if ending:
            ending = "" if line.strip() == ending else ending
            continue
        held, start = (held + line)[:_MAX_LINE_CHARACTERS], start or number
        if held.endswith("\\") and not held.lstrip().startswith("#"):
            held = held[:-1]
        elif not held.rstrip().endswith(("&&", "|")) or held.lstrip().startswith("#"):
            if not held.lstrip().startswith("#"):
                yield start, held
                ending = found[1] if (found := _HERE_DOCUMENT.search(held)) else ""
            held, start = "", 0


def _simple_commands(line: str) -> Iterator[tuple[str, list[str], list[str], str]]:
    """Each as the operator before it, its words, its redirections and the operator after it.

    The redirections are a stream's number, or "", and then the files written.
    """
    lexer = shlex.shlex(line, posix=True, punctuation_chars=_OPERATORS)
    lexer.whitespace_split = True
    try:
        tokens = iter([*lexer, ";"])
    except ValueError:  # A string that goes on in the next line.
        return
    before, words, redirects = "", list[str](), [""]
    for token in tokens:
        if not token or token.strip(_OPERATORS):
            words.append(token)
        elif "<" in token or ">" in token:
            if words and words[-1] in ("1", "2"):
                redirects[0] = words.pop()
            target = next(tokens, "")
            redirects += [target] if token in (">", ">>", "&>") else []
        else:
            yield before, words, redirects, token
            before, words, redirects = token, [], [""]
    yield before, words, redirects, ""
