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
_GRADER_STEMS = ("main", "__main__", "grader")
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
    included = problem.included_files
    return tuple(
        language
        for language in dict.fromkeys([*LANGUAGE_IDS, *included])
        if language != "default"
        and any(
            _is_grader(PurePosixPath(name.lower()), language)
            for name in included.get(language, included.get("default", {}))
        )
    )


def _is_grader(file: PurePosixPath, language: str) -> bool:
    """Data, headers and modules are not: a solution is free to go without them."""
    is_source = language not in _ENDINGS or file.suffix in _ENDINGS[language]
    return is_source and (language in _LINKED or file.stem in _GRADER_STEMS)
