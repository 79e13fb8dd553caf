"""Which of a draft's tests an uploaded file corrects: the one with the same name."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from web.authoring.editor.draft import Row
from web.authoring.editor.tests import SAMPLE, SECRET, name_stem


class Namesakes(NamedTuple):
    rows: list[Row]
    is_certain: bool  # There is one, and nothing suggests that the file is another test.


class TestNames:
    __test__ = False  # Not for pytest to collect.

    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows: dict[str, list[Row]] = defaultdict(list)
        for row in rows:
            name = row.origin or row.label
            # The editor offers secret/easy/2 for download as secret-easy-2.in.
            for key in {_key(name), _key(name.rpartition("/")[2])} - {""}:
                self._rows[key].append(row)

    def find(self, path: str, group: str, *, is_sample: bool) -> Namesakes:
        """`path` has no ending. `group` is the one that the files are for, or empty for any."""
        *folders, stem = path.casefold().split("/")
        # A test from a folder may have had the folder's name put into its own.
        ends = ("/".join([*folders[start:], stem]) for start in range(len(folders) + 1))
        rows = next((self._rows[key] for key in map(_key, ends) if key in self._rows), [])
        if group and not is_sample:
            rows = [row for row in rows if _group_of(row) in (group, "")]
        rows = [row for row in rows if row.is_sample == is_sample] or rows
        rows = [row for row in rows if _folder_of(row) in folders] or rows
        if len(rows) != 1:
            return Namesakes(rows, is_certain=False)
        [row] = rows
        is_elsewhere = bool(folders) and _folder_of(row) not in ("", SAMPLE, SECRET, *folders)
        # A secret test must not be shown as a sample by accident.
        return Namesakes(rows, row.is_sample == is_sample and (bool(group) or not is_elsewhere))


def answered_test(path: str) -> str:
    """The name of the test that a file such as 2.out answers."""
    return re.sub(r"\.\w+$", "", re.sub(r"(?i)\.txt$", "", path))


def _key(name: str) -> str:
    return name_stem(name).casefold()


def _group_of(row: Row) -> str:
    return row.origin.rpartition("/")[0] if row.origin else row.group


def _folder_of(row: Row) -> str:
    return _group_of(row).rpartition("/")[2].casefold()
