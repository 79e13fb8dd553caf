"""Hits and false alarms of the similarity report, on programs that are not in this repository."""

import random
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import combinations
from pathlib import Path

import click

from judge.languages.definition import load_languages
from judge.source import language_of
from problems.decoding import decode
from tests import disguises
from web.core.similarity import Program, find_pairs
from web.core.similarity.tokens import dialect_of

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
EXTENSIONS = {language.id: language.extensions for language in load_languages(None).values()}
DISGUISES: dict[str, Callable[[str, str, random.Random], str]] = {
    "renamed": disguises.renamed,
    "reformatted": disguises.reformatted,
    "reordered": disguises.reordered,
    "all three": disguises.disguised,
    "all three, and padded": lambda text, *rest: disguises.disguised(
        disguises.padded(text, *rest), *rest
    ),
}

Trial = tuple[str, bool]  # What was tried, and whether the pair was reported.


@click.command()
@click.argument("classes", nargs=-1, type=FOLDER)
@click.option("--ir-plag", type=FOLDER, help="The folder that holds IR-Plag's seven cases.")
@click.option("--emse", type=FOLDER, help="The `datasets` folder of tsaglam/EMSE25-SM.")
def main(classes: tuple[Path, ...], ir_plag: Path | None, emse: Path | None) -> None:
    """Each of CLASSES holds independent solutions to one problem, one for each author."""
    trials = [trial for folder in classes for trial in _with_generated_copies(folder)]
    for case in sorted(ir_plag.iterdir()) if ir_plag else ():
        trials += _with_real_copies(case)
    for students in sorted(emse.glob("*/human")) if emse else ():
        trials += _with_tools_copies(students)
    reported = Counter(label for label, is_reported in trials if is_reported)
    for label, count in sorted(Counter(label for label, _ in trials).items()):
        click.echo(f"{label:<45}{reported[label]:>5} of {count:>5} reported")


def _with_generated_copies(folder: Path) -> Iterator[Trial]:
    works, rng = _works_in(folder), random.Random(0)
    yield from _left_alone("Independent pairs", works)
    for work in works:
        for label, disguise in DISGUISES.items():
            try:
                copy = Program("copy", work.language, disguise(work.text, work.language, rng))
            except SyntaxError:  # Python 2.
                continue
            yield f"Copies, {label}", _is_found(work, copy, works)


def _with_real_copies(case: Path) -> Iterator[Trial]:
    [original] = _works_in(case / "original")
    works = [original, *_works_in(case / "non-plagiarized")]
    yield from _left_alone("IR-Plag, independent pairs", works)
    for level in (case / "plagiarized").iterdir():
        for copy in _works_in(level):
            yield f"IR-Plag, copies of level {level.name}", _is_found(original, copy, works)


def _with_tools_copies(students: Path) -> Iterator[Trial]:
    works = _works_in(students)
    yield from _left_alone("EMSE, independent pairs", works)
    for work in works:
        for way in ("insert", "refactor"):
            for folder in students.parent.glob(f"{way}/*{Path(work.name).parent.name}"):
                copy = Program("copy", work.language, "\n".join(f.text for f in _works_in(folder)))
                yield f"EMSE, copies by {way}", _is_found(work, copy, works)


def _left_alone(label: str, works: list[Program]) -> Iterator[Trial]:
    found = {(pair.left, pair.right): pair.percent for pair in find_pairs(works)}
    for left, right in combinations(works, 2):
        if (left, right) in found:
            click.echo(f"{found[left, right]}% {left.name} {right.name}", err=True)
        if dialect_of(left.language) == dialect_of(right.language):
            yield label, (left, right) in found


def _is_found(original: Program, copy: Program, works: list[Program]) -> bool:
    return any((pair.left, pair.right) == (original, copy) for pair in find_pairs([*works, copy]))


def _works_in(folder: Path) -> list[Program]:
    return [
        Program(str(path), language, decode(path.read_bytes()))
        for path in sorted(folder.rglob("*.*"))
        if (language := language_of(path.name, EXTENSIONS))
    ]


if __name__ == "__main__":
    main()
