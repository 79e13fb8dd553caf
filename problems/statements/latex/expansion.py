"""The first pass: drops comments, follows \\input, and expands the author's own commands.

Verbatim text and addresses, whose characters mean nothing to LaTeX, are set aside in `literals`.
"""

import re
from typing import NamedTuple

from problems.statements.latex.prelude import PRELUDE, Macro
from problems.statements.latex.primitives import read_primitive
from problems.statements.latex.scanning import argument, optional_argument
from problems.statements.latex.vocabulary import CONTEXT
from problems.statements.resources import Resources

MAX_EXPANDED_CHARACTERS = 100_000
_MAX_EXPANSIONS = 20_000
_MAX_DEPTH = 40
# A literal stands in the text as its number between these.
LITERAL_START, LITERAL_END = "\ue000", "\ue001"
LITERAL = re.compile(f"{LITERAL_START}([0-9]+){LITERAL_END}")

_COMMAND = re.compile(r"%[^\n]*(?:\n[ \t]*(?![ \t]*\n))?|\\(verb(?=@)|[a-zA-Z@]+|.)", re.DOTALL)
_DEFINERS = {"newcommand", "renewcommand", "providecommand", "DeclareRobustCommand"}
_VERBATIM = {"verbatim", "verbatim*", "Verbatim", "lstlisting", "minted"}
_DRAWINGS = {"tikzpicture", "picture", "pspicture", "asy", "circuitikz", "forest"}
_HIDDEN = {"comment", "example", "examplewide", "examplethree", "tutorial"}
_CONDITION = re.compile(r"\\(if(?!f\b|thenelse)[a-zA-Z]*|else|fi)(?![a-zA-Z])")
# The branch meant for plasTeX is the one meant for web pages.
_KNOWN_CONDITIONS = {"ifplastex": True, "iftrue": True, "iffalse": False, "ifpdf": True}


class TooComplexError(Exception):
    pass


class Literal(NamedTuple):
    text: str
    is_block: bool = False


class Expander:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._macros: dict[str, Macro] = {}
        self._conditions = dict(_KNOWN_CONDITIONS)
        self._characters_left = MAX_EXPANDED_CHARACTERS
        self._expansions_left = _MAX_EXPANSIONS
        self.literals: list[Literal] = []

    def expand(self, text: str, depth: int = 0) -> str:
        self._spend(len(text))
        self._expansions_left -= 1
        if depth > _MAX_DEPTH or self._expansions_left < 0:
            raise TooComplexError
        pieces: list[str] = []

        def add(piece: str) -> None:
            if pieces and piece[:1].isalpha() and _ends_in_command(pieces[-1]):
                pieces.append(" ")  # Or the letters would lengthen the command's name.
            if piece:
                pieces.append(piece)

        position = 0
        while match := _COMMAND.search(text, position):
            add(text[position : match.start()])
            replacement, position = "", match.end()
            if match[1]:
                replacement, position = self._command(match[1], text, position, depth + 1)
            add(replacement)
        add(text[position:])
        return "".join(pieces)

    def _spend(self, characters: int) -> None:
        self._characters_left -= characters
        if self._characters_left < 0:
            raise TooComplexError

    def _command(self, name: str, text: str, end: int, depth: int) -> tuple[str, int]:
        """What stands for the command whose name stops at `end`, and where to read on."""
        if name in self._macros:
            return self._call(self._macros[name], text, end, depth)
        if name in PRELUDE:
            return self._call(PRELUDE[name], text, end, depth)
        if primitive := read_primitive(name, text, end):
            return primitive
        if name == "let":
            return "", self._alias(text, end)
        if name in ("begin", "end"):
            return self._environment(name, text, end, depth)
        if name in _DEFINERS or name in ("newenvironment", "renewenvironment"):
            return "", self._define(name, text, end + text.startswith("*", end))
        if name in ("def", "gdef", "edef"):
            return "", self._define_plainly(text, end)
        if name == "DeclareMathOperator":
            defined, end = argument(text, end + text.startswith("*", end))
            body, end = argument(text, end)
            self._macros[defined.strip().removeprefix("\\")] = Macro(rf"\operatorname{{{body}}}")
            return "", end
        if name == "DeclarePairedDelimiter":
            defined, end = argument(text, end)
            left, end = argument(text, end)
            right, end = argument(text, end)
            body = rf"\left{left} #2\right{right} "
            self._macros[defined.strip().removeprefix("\\")] = Macro(body, 2, "", takes_star=True)
            return "", end
        if name == "mintinline":
            end = argument(text, optional_argument(text, end)[1])[1]  # The language.
        if name in ("verb", "lstinline", "mintinline", "path", "nolinkurl"):
            return self._inline_verbatim(text, end, has_options=name != "verb")
        if name == "tikz":
            self._resources.note("a tikz drawing is not shown; include it as a picture file")
            start = optional_argument(text, end)[1]
            first, end = argument(text, start)
            is_braced = text[start:end].strip() != first
            return r"\emph{[drawing]}", end if is_braced else text.find(";", start) + 1 or end
        if name in ("url", "href"):
            address = re.compile(r"\s*\{([^{}]{0,2000})\}").match(text, end)
            if address:
                literal = self._set_aside(re.sub(r"\\([%#&_~])", r"\1", address[1]))
                return f"\\{name}{{{literal}}}", address.end()
        if name in ("input", "include", "verbatiminput", "lstinputlisting", "VerbatimInput"):
            return self._input(name, text, end, depth)
        if name == "newif":
            condition, end = argument(text, end)
            self._conditions.setdefault(condition.removeprefix("\\"), False)
            return "", end
        if name in self._conditions or name in ("ifdefined", "ifx"):
            return self._conditional(name, text, end, depth)
        if (flag := re.fullmatch("(.+)(true|false)", name)) and f"if{flag[1]}" in self._conditions:
            self._conditions[f"if{flag[1]}"] = flag[2] == "true"
            return "", end
        return f"\\{name}", end

    def _call(self, macro: Macro, text: str, end: int, depth: int) -> tuple[str, int]:
        if macro.is_final:
            return macro.body, end
        values = []
        end += macro.takes_star and text.startswith("*", end)
        if macro.default is not None:
            given, end = optional_argument(text, end)
            values.append(macro.default if given is None else given)
        while len(values) < macro.parameter_count:
            value, end = argument(text, end)
            values.append(value)

        def substitute(match: re.Match[str]) -> str:
            if not match[1]:
                return "#" if match[0] == "##" else match[0]
            value = values[int(match[1]) - 1] if int(match[1]) <= len(values) else ""
            self._spend(len(value))
            runs_on = re.match("[a-zA-Z#]", macro.body[match.end() : match.end() + 1])
            return f"{value} " if runs_on and _ends_in_command(value) else value

        return self.expand(re.sub(r"\\.|##|#([1-9])", substitute, macro.body), depth), end

    def _define(self, definer: str, text: str, end: int) -> int:
        name, end = argument(text, end)
        name = name.strip().removeprefix("\\")
        count, end = optional_argument(text, end)
        default, end = optional_argument(text, end)
        body, end = argument(text, end)
        macro = Macro(
            body, int(count) if count and count.strip() in set("123456789") else 0, default
        )
        if definer.endswith("environment"):
            closing, end = argument(text, end)
            self._macros |= {f"begin {name}": macro, f"end {name}": Macro(closing)}
        elif definer != "providecommand" or name not in self._macros:
            self._macros[name] = macro
        return end

    def _define_plainly(self, text: str, end: int) -> int:
        head = re.compile(r"\s*\\([a-zA-Z@]+|.)([^{]{0,40})(?=\{)").match(text, end)
        if head is None:
            return end
        body, end = argument(text, head.end())
        self._macros[head[1]] = Macro(body, head[2].count("#"))
        return end

    def _alias(self, text: str, end: int) -> int:
        head = re.compile(r"\s*\\([a-zA-Z@]+)\s*=?").match(text, end)
        if head is None:
            return end
        meaning, end = argument(text, head.end())
        if meaning[1:] in self._conditions:
            self._conditions[head[1]] = self._conditions[meaning[1:]]
            return end
        # With no meaning of the author's, it is LaTeX's, whatever the name is given later.
        original = Macro(meaning, is_final=True)
        self._macros[head[1]] = self._macros.get(meaning[1:]) or PRELUDE.get(meaning[1:], original)
        return end

    def _environment(self, edge: str, text: str, end: int, depth: int) -> tuple[str, int]:
        name, end = argument(text, end)
        if macro := self._macros.get(f"{edge} {name}"):
            return self._call(macro, text, end, depth)
        if edge == "end" or name not in _VERBATIM | _DRAWINGS | _HIDDEN:
            return f"\\{edge}{{{name}}}", end
        closing = f"\\end{{{name}}}"
        stop = text.find(closing, end)
        body, end = (text[end:], len(text)) if stop < 0 else (text[end:stop], stop + len(closing))
        if name in _DRAWINGS:
            self._resources.note(f"a {name} drawing is not shown; include it as a picture file")
            return r"\emph{[drawing]}", end
        if name in _HIDDEN:
            return "", end
        if not name.startswith("verbatim"):
            body = re.sub(r"^(\[[^\n]*\])?(\{\w+\}(?=\n))?", "", body)
        return self._set_aside(body.strip("\n").rstrip(), is_block=True), end

    def _inline_verbatim(self, text: str, end: int, *, has_options: bool) -> tuple[str, int]:
        end = optional_argument(text, end)[1] if has_options else end + text.startswith("*", end)
        opener = text[end : end + 1]
        stop = text.find("}" if opener == "{" and has_options else opener, end + 1, end + 2000)
        if stop < 0:
            return "", end
        return self._set_aside(text[end + 1 : stop]), stop + 1

    def _input(self, command: str, text: str, end: int, depth: int) -> tuple[str, int]:
        _, end = optional_argument(text, end)
        bare = re.compile(r"[ \t]+([\w./-]+)").match(text, end)
        reference, end = (bare[1], bare.end()) if bare else argument(text, end)
        name = self._resources.find(self.expand(reference, depth), (".tex", ""))
        if name is None:
            self._resources.note(
                f"\\{command}{{{reference[:80]}}} is not in the statement's folder"
            )
            return "", end
        content = strip_markers(self._resources.read_text(name))
        if command in ("input", "include"):
            return self.expand(content, depth), end
        self._spend(len(content))
        return self._set_aside(content.rstrip(), is_block=True), end

    def _conditional(self, name: str, text: str, end: int, depth: int) -> tuple[str, int]:
        holds = self._conditions.get(name)
        if holds is None:
            tested, end = argument(text, end)
            holds = self._meaning(tested) is not None
            if name == "ifx":
                other, end = argument(text, end)
                holds = self._meaning(tested) == self._meaning(other)
        branches, start, nesting = [], end, 0
        for match in _CONDITION.finditer(text, end):
            if match[1].startswith("if"):
                nesting += 1
            elif nesting:
                nesting -= match[1] == "fi"
            else:
                branches.append(text[start : match.start()])
                start = match.end()
                if match[1] == "fi":
                    chosen = branches[0] if holds else "".join(branches[1:])
                    return self.expand(chosen, depth), start
        self._spend(len(text) - end)  # The search for a \fi that is not there.
        return "", end

    def _meaning(self, token: str) -> Macro | str | None:
        """None for a command that neither the author nor a contest's class has defined."""
        name = token.removeprefix("\\")
        is_known = name == token or CONTEXT.get_macro_spec(name)
        return self._macros.get(name) or (token if is_known else None)

    def _set_aside(self, text: str, *, is_block: bool = False) -> str:
        self.literals.append(Literal(text, is_block))
        return f"{LITERAL_START}{len(self.literals) - 1}{LITERAL_END}"


def _ends_in_command(text: str) -> bool:
    return bool(re.search(r"\\[a-zA-Z]+$", text[-40:]))


def strip_markers(source: str) -> str:
    """The passes mark text with private-use characters, which a source must not bring along."""
    return re.sub("[\ue000-\ue00f]", "", source.replace("\r\n", "\n"))
