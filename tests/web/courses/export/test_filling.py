"""Lecturers' own gradebooks, as they and their systems save them."""

import io

import openpyxl
import pytest

from tests.web.accounts.test_people_lists import CANVAS
from tests.web.courses.export.test_exports import week
from tests.web.harness import words
from tests.web.sheets import answer, as_bytes, upload, workbook

__all__ = ["week"]


@pytest.fixture
def preview(course, week):
    return lambda content, name="own.csv": upload(
        course.lecturer, "/courses/cs1/export", content, name
    )


@pytest.fixture
def fill(course, preview):
    """Into the columns that the page suggests."""

    def fill(content, **choices):
        filled = answer(course.lecturer, preview(content), fill="", **choices)
        assert "attachment" in filled.headers.get("Content-Disposition", ""), words(filled)
        return filled.data

    return fill


# In each, {} is the cell of Zoë, who has 10 of 20.
@pytest.mark.parametrize(
    ("layout", "mark", "encoding"),
    [
        (
            "Name,ID,Week 1,Note\nZoë,0012345,{},- good loop\nTotal,,=SUM(C2),=D2+E2",
            "10.00",
            "utf-8",
        ),
        (
            "Name,Email,Week 1\nZoë,zoe@example.edu,{}\n,Class mean,3\n,,4\nLow,,1\n",
            "10.00",
            "utf-8",
        ),
        ("Name;ID;Week 1\r\nNúñez, Zoë;12345;{}\r\n", "10.00", "cp1252"),
        ("sep=;\nTerm 1\n\nID;Oral;Week 1\n0012345;1,5;{}\n", "10,00", "utf-8-sig"),
        ("Name,ID,Week 1\nMax points,,40\nZoë,0012345,{}\n", "20.00", "utf-8"),
        ("Name,ID,Week 1\nZoë Núñez,,{}\nGuest,1.2E+11,\n", "10.00", "utf-8"),
        ("Username,Week 1 (out of 5.00)\nzoe,{}\n", "2.50", "utf-8"),
        (
            '"Last Name"\t"Username"\t"Week 1 [Total Pts: 50 Score] |53"\n"Núñez"\t"zoe"\t"{}"\n',
            "25.00",
            "utf-16",
        ),
        (
            "OrgDefinedId,Week 1 Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\n"
            "#0012345,{},#\n",
            "5.00",
            "utf-8",
        ),
        (
            "ID,SIS User ID,Week 1 (4711)\n,,Manual Posting\n,,50.00\n101,0012345,{}\n",
            "25.00",
            "utf-8",
        ),
        ("Student,ID,SIS User ID,Week 1 (4711)\n,,,50.00\n,101,0012345,{}\n", "25.00", "utf-8"),
        (",SIS User ID,Week 1 (4711)\n    Points Possible,,50\nZoë,0012345,{}\n", "25.00", "utf-8"),
        (
            "Student;SIS User ID;Week 1 (1)\nMögliche Punkte;;50,00\nZoë;0012345;{}\n",
            "25,00",
            "utf-8",
        ),
    ],
)
def test_only_the_marks_cell_changes(fill, layout, mark, encoding):
    assert fill(layout.format("").encode(encoding)) == layout.format(mark).encode(encoding)


GERMAN = """\
Vorname;Nachname;ID-Nummer;E-Mail-Adresse;"Aufgabe: Week 1 (Punkte)"{}
Zoë;Núñez;0012345;zoe@example.edu;{}
Max;Ng;0012346;max@example.edu;{}
"""


def test_a_german_moodle_gets_only_what_it_can_import(fill):
    own = GERMAN.format(';"Zuletzt aus diesem Kurs geladen"', "-;1790000000", "3,50;1790000000")
    assert fill(own) == as_bytes(GERMAN.format("", "10.00", ""))
    assert fill(own, decimal_mark=",", excusal="EX") == as_bytes(GERMAN.format("", "10,00", "EX"))


def test_a_moodle_export_in_any_language_can_be_explained(course, preview):
    own = "Etunimi,Tunnistenumero,Week 1,Ladattu\n"
    own += "Zoë,0012345,{},1790000000\nMax,0012346,{},1790000000\n"
    page = preview(own.format("-", "-"))
    assert "There is no header row. Say what each column is." in words(page)
    page = answer(course.lecturer, page, header_row="1", reread="")
    page = answer(course.lecturer, page, meaning_1="number", reread="")
    assert "has 2 students" in words(page)
    assert answer(course.lecturer, page, fill="").data == as_bytes(own.format("10.00", ""))


def test_a_new_reading_is_shown_before_anything_is_filled_in(course, preview):
    page = answer(course.lecturer, preview(CANVAS), meaning_2="ignored", fill="")
    assert "Matched by name alone" in words(page)


def test_other_sheets_and_summary_rows_are_left_alone(course, preview, fill):
    marks = [["Name", "ID", "Week 1"], ["Zoë Núñez", 12345, None], ["Average", None, "=C2"]]
    sheets = [["Notes"], ["Week 1", 3]], marks, [["Name", "ID", "Week 1"], ["Max Ng", 12346, None]]

    def values(content):
        book = openpyxl.load_workbook(io.BytesIO(content))
        return [book["Sheet1"]["B2"].value, *(book[f"Sheet{n}"]["C2"].value for n in (2, 3))]

    page = preview(workbook(*sheets))
    assert "Only the sheet “Sheet2” is read, of 3" in words(page)
    assert "Row 3: “Average” sums up the other rows." in words(page)
    assert values(fill(workbook(*sheets))) == [3, 10, None]
    page = answer(course.lecturer, page, sheet="Sheet3", reread="")
    assert values(answer(course.lecturer, page, fill="").data) == [3, None, "EX"]
