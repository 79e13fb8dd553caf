"""Makes one hand-in of a student's uploads, or says why there is nothing to judge."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from adjudge.grading.folders import Entry
from adjudge.grading.layouts import Upload, own_names, without_replaced
from judge.hand_ins import names
from judge.hand_ins.model import HandIn, NoSourceError, listed
from judge.hand_ins.reading import read_project
from judge.hand_ins.rules import Rules
from judge.languages.definition import Language
from judge.source import BadSourceError, language_of
from problems.reading.listing import File


@dataclass(frozen=True)
class ProgramChoice:
    file: str | None
    is_late: bool
    language: Language | None = None  # None: there is nothing to judge.
    hand_in: HandIn | None = None
    remark: str = ""  # With nothing to judge, the reason.


def choose(uploads: list[Upload], rules: Rules, languages: Mapping[str, Language]) -> ProgramChoice:
    latest = without_replaced(uploads)
    is_late, named = any(upload.is_late for upload in latest), own_names(latest)
    sent = [each for name, upload in named.items() for each in _files_of(name, upload.entry)]

    def uploaded_as(path: str) -> str:
        return named[path].path if path in named else path

    def language_name(path: str) -> str | None:
        id_ = language_of(path, {id_: each.extensions for id_, each in languages.items()})
        return id_ and languages[id_].name

    try:
        hand_in = read_project(sent, rules)
    except BadSourceError as error:
        paths, cause = [uploaded_as(path) for path, _ in sent], str(error)
        if isinstance(error, NoSourceError):
            found = list(map(uploaded_as, error.paths))
            paths, cause = found or paths, str(rules.no_source(found, language_name))
        return ProgramChoice(paths[0] if len(paths) == 1 else None, is_late, remark=cause)
    remarks = []
    if replaced := [upload.path for upload in uploads if upload not in latest]:
        remarks.append(f"Replaced by a later upload: {listed(replaced)}.")
    code = [text for path, text in hand_in.files.items() if text and names.is_code(path)]
    if code and all(map(rules.is_given, code)):
        remarks.append("This is the starter code, unchanged.")
    file = uploaded_as(hand_in.sent_as[next(iter(hand_in.files))])
    return ProgramChoice(file, is_late, languages[hand_in.language], hand_in, " ".join(remarks))


def _files_of(path: str, entry: Entry) -> Iterator[tuple[str, File | None]]:
    if isinstance(entry, dict):
        for name, inner in entry.items():
            yield from _files_of(f"{path}/{name}", inner)
    else:
        yield path, entry
