import csv
import io

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from web.accounts.people.identity import Identity
from web.accounts.people.reading import TEAM_COLUMNS, read_people
from web.core.errors import UserError
from web.core.spreadsheets.reading import read_sheet
from web.courses.roster.checking import read_roster

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Week 1 (4711),Essay (4712),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,50.00,10.00,(read only)
"Núñez, Zoë",101,0012345,znunez,CS1-A,,7.50,75.00
"Ng, Max",102,0012346,mng,CS1-B,3.00,,
"Student, Test",103,,0123456789abcdef0123456789abcdef01234567,CS1-A,,,
"""
MOODLE = """\
"First name","Last name","ID number",Institution,Department,"Email address",\
"Assignment: Week 1 (Real)","Course total (Real)","Last downloaded from this course"
Zoë,Núñez,0012345,,,zoe@example.edu,-,-,1790000000
Max,Ng,0012346,,,max@example.edu,-,-,1790000000
"""
CLEAN = [
    ["Name", "Student ID", "Email", "Section"],
    ["Núñez, Zoë", "0012345", "zoe@example.edu", "A"],
    ["=Ng; Max", "0012346", "max@example.edu", ""],
]
STUDENTS = [Identity(name, number, email, section=part) for name, number, email, part in CLEAN[1:]]


def students(content):
    content = content.encode() if isinstance(content, str) else content
    return [each.identity for each in read_roster(read_sheet(content)).people]


def workbook(rows):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


@settings(max_examples=40)
@given(st.data())
def test_a_roster_as_people_save_it_reads_as_a_clean_one(data):
    def either(*choices):
        return data.draw(st.sampled_from(choices))

    order, case = data.draw(st.permutations(range(4))), either(str, str.upper, str.lower)
    rows = [[row[index] for index in order] for row in [[*map(case, CLEAN[0])], *CLEAN[1:]]]
    rows.insert(either(0, 1, 2, 3), either([], [""] * 4))
    text = io.StringIO()
    writer = csv.writer(text, delimiter=either(*",;\t"), lineterminator=either("\n", "\r\n"))
    writer.writerows(either([], [["Students"]], [["CS 1, autumn; list"], []]) + rows)
    assert students(text.getvalue().encode(either("utf-8", "utf-8-sig"))) == STUDENTS


def test_a_workbook_reads_as_its_csv():
    assert students(workbook([["Class list"], [], *CLEAN[:2]])) == STUDENTS[:1]


def test_canvas_and_moodle_exports_read_as_they_are():
    assert students(CANVAS) == [
        Identity("Núñez, Zoë", "0012345", "", "znunez", "101", "CS1-A"),
        Identity("Ng, Max", "0012346", "", "mng", "102", "CS1-B"),
    ]
    assert students(MOODLE)[0] == Identity("Núñez, Zoë", "0012345", "zoe@example.edu")


@pytest.mark.parametrize(
    ("text", "identity"),
    [
        ("Student,ID,Section\nZoë,007,A", Identity("Zoë", "007", section="A")),  # Not Canvas's id.
        ("Zoë Núñez", Identity("Zoë Núñez")),
        ("Name,School,Class,Team,User\nZoë,N,5b,Owls,?", Identity("Zoë")),
        ("Vorname;Name\nZoë;Núñez", Identity("Núñez, Zoë")),
        ('Name,ID\n\'=Zoë,"=""007"""', Identity("=Zoë", "007")),
        ("Name,ID\nZoë,12345.0", Identity("Zoë", "12345")),
        ("Name,ID,Section\nZoë,7,A\nZoë,7,B", Identity("Zoë", "7", section="A; B")),
        ("Name,ID,Role\nZoë,7,Student\nPat,8,Non-editing teacher", Identity("Zoë", "7")),
    ],
)
def test_other_shapes(text, identity):
    assert students(text) == [identity]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Zoë,7\nMax,8", "no header row"),
        ("Name,ID\n", "nobody beneath"),
        ("Name,ID\nZoë,7\nMax,7", "Row 3: Row 2 has this student id too"),
        ('Name\nMax Ng\n"Ng, Max"', "Row 3: Row 2 has this name too"),
        ("Name,ID\nZoë,1.23457E+11", "Row 2: A spreadsheet has rounded"),
        ("Name,ID\nZoë,7\nTotal: 1,", "Row 3: “Total: 1” has no student id"),
        ("Name,Email\nZoë,zoe at example", "Row 2: .* is not one email address"),
        ("Name,ID\nNúñez, Zoë,7", "Row 2: It has more cells"),
        ("Name,Username\nZoë,zoë", "Row 2: The username"),
    ],
)
def test_what_is_in_doubt_names_its_row_and_cause(text, cause):
    with pytest.raises(UserError, match=cause):
        students(text)


@pytest.mark.parametrize(
    ("text", "people"),
    [
        (CANVAS, [("Núñez, Zoë", "", "", "CS1-A"), ("Ng, Max", "", "", "CS1-B")]),
        (MOODLE, [("Zoë Núñez", "", "", ""), ("Max Ng", "", "", "")]),
        ("Vorname;Name\nZoë;Núñez", [("Zoë Núñez", "", "", "")]),
        ("Name,First,Last\nDr Ng,Max,Ng", [("Dr Ng", "", "", "")]),
        ("Team,Login,School,Email,Mail\nOwls,zoe,North,?,?", [("", "zoe", "Owls", "North")]),
    ],
)
def test_a_contest_takes_the_same_files_and_teams(text, people):
    found = read_people(read_sheet(text.encode()), TEAM_COLUMNS).people
    assert [(p.display_name, p.username, p.team, p.identity.section) for p in found] == people


def test_names_above_one_that_looks_like_a_header_are_reported():
    found = read_people(read_sheet(b"Owls\nTeam\nLarks"), TEAM_COLUMNS)
    assert found.skipped == [(1, "“Owls” is above the header row.")]


@pytest.mark.parametrize("text", ["```\nOwls\n```", "```csv\nTeam,School\nOwls,North\n```\n"])
def test_a_markdown_fence_is_nobody(text):
    found = read_people(read_sheet(text.encode()), TEAM_COLUMNS)
    assert ([each.label for each in found.people], found.skipped) == (["Owls"], [])
