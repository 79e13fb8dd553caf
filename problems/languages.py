"""Which languages a problem takes. It goes by the manifest, so stored problems obey it too."""

from pathlib import PurePosixPath

from problems.model import Problem

_ENDINGS = {
    "c": (".c",),
    "cpp": (".cpp", ".cc", ".cxx", ".c++"),
    "python3": (".py", ".py3"),
    "pypy3": (".py", ".py3"),
    "java": (".java",),
    "rust": (".rs",),
    "javascript": (".js",),
    "pascal": (".pas", ".pp", ".dpr"),
    "go": (".go",),
    "kotlin": (".kt",),
}
LANGUAGE_IDS = tuple(_ENDINGS)
_GRADER_STEMS = ("main", "__main__", "grader", "driver", "runner", "stub")
_HEADER_ENDINGS = (".h", ".hh", ".hpp", ".hxx")
_LINKED = ("c", "cpp", "go")  # Every source file is part of the program, and any may hold `main`.


def allowed_languages(problem: Problem) -> tuple[str, ...]:
    """Empty: all. Without the grader, a program could print whatever the grader would."""
    stated, graded = problem.languages, languages_with_grader(problem)
    return tuple(language for language in stated if language in graded) or stated or graded


def language_refusal(problem: Problem, language: str | None) -> str:
    """Why the problem does not take the language, or "" if it does."""
    allowed = allowed_languages(problem)
    if not allowed or language in allowed:
        return ""
    return f"This problem takes only {', '.join(allowed)}."


def languages_with_grader(problem: Problem) -> tuple[str, ...]:
    """Empty if none has one. Beside graders, a language's own header or module counts as its."""
    included = problem.included_files
    names = {
        language: [name.lower() for name in included.get(language, included.get("default", {}))]
        for language in dict.fromkeys([*LANGUAGE_IDS, *included])
        if language != "default"
    }
    graded = {each for each in names if any(_is_grader(name, each) for name in names[each])}
    return tuple(
        each
        for each in (names if graded else ())
        if each in graded or (each in included and any(_is_code(n, each) for n in names[each]))
    )


def _is_grader(name: str, language: str) -> bool:
    """Data, headers and modules are not: a solution is free to go without them."""
    starts = language in _LINKED or PurePosixPath(name).stem in _GRADER_STEMS
    return starts and _is_code(name, language) and not name.endswith(_HEADER_ENDINGS)


def _is_code(name: str, language: str) -> bool:
    return language not in _ENDINGS or name.endswith(_ENDINGS[language] + _HEADER_ENDINGS)
