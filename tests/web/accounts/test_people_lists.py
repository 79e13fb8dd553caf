import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.web.sheets import people_table, workbook
from web.accounts.people.headers import TEAM_LIST
from web.accounts.people.identity import Identity
from web.accounts.people.reading import read_people
from web.core.errors import UserError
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


def students(content, **choices):
    return [each.identity for each in read_roster(people_table(content, **choices)).people]


def team_list(content, **choices):
    return read_people(people_table(content, TEAM_LIST, **choices))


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
    assert (
        students(text.getvalue().encode(either("utf-8", "utf-8-sig", "utf-16", "cp1252")))
        == STUDENTS
    )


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
        ("Name;Matrikelnr.\nZoë;007", Identity("Zoë", "007")),
        ("Name,ID,Oral\nZoë,7,2\nTotal: 1,,\nAverage,,2.0\n,,2", Identity("Zoë", "7")),
        ("Name,Student,Email,Mail\nZoë,yes,z@x.org,no", Identity("Zoë", email="z@x.org")),
        ("Timestamp,What is your name?,Student ID (7 digits)\nToday,Zoë,7", Identity("Zoë", "7")),
        ("OrgDefinedId,Last Name,End-of-Line Indicator\n#007,Ng,#", Identity("Ng", "007")),
        ("Vorname,Rollen\nZoë,Teilnehmer/in\nPat,Trainer/in", Identity("Zoë")),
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
        ("Name,ID\nZoë,7\nMax,", "Row 3: “Max” has no student id"),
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
        ("Team,Login,School,Email,Mail\nOwls,zoe,North,?,?", [("", "", "Owls", "North")]),
    ],
)
def test_a_contest_takes_the_same_files_and_teams(text, people):
    found = team_list(text).people
    assert [(p.display_name, p.username, p.team, p.identity.section) for p in found] == people


def test_names_above_one_that_looks_like_a_header_are_reported():
    found = team_list("Owls\nTeam\nLarks")
    assert found.skipped == [(1, "“Owls” is above the header row.")]


@pytest.mark.parametrize("text", ["```\nOwls\n```", "```csv\nTeam,School\nOwls,North\n```\n"])
def test_a_markdown_fence_is_nobody(text):
    found = team_list(text)
    assert ([each.label for each in found.people], found.skipped) == (["Owls"], [])


def test_a_workbooks_list_is_found_under_a_merged_header_on_a_later_sheet():
    header = [["Name", "Institution", None], [None, "Student ID", "Email"]]
    content = workbook([["Notes"], ["Be kind"]], [*header, CLEAN[1][:3]], merged=["A1:A2", "B1:C1"])
    assert students(content) == [STUDENTS[0]._replace(section="")]


ANN_AND_BO = [("Owls", "Ann Lee", ""), ("Owls", "Bo Li", ""), ("Larks", "Cy Ng", "")]


@pytest.mark.parametrize(
    "text",
    [
        "Team,Member 1,Member 2\nOwls,Ann Lee,Bo Li\nLarks,,Cy Ng",
        "Team Name,Team Leader Name,2nd member's name\nOwls,Ann Lee,Bo Li\nLarks,Cy Ng,N/A",
        "Team,Player 1 Name,Player 1 Phone,Player 2 Name\nOwls,Ann Lee,5,Bo Li\nLarks,Cy Ng,6,",
        "Timestamp,Email Address,Team Name:,Name:,Email Address:,Name:,Email:\n"
        "9:00,a@x.org,Owls,Ann Lee,a@x.org,Bo Li,?\n9:05,c@x.org,Larks,Cy Ng,c@x.org,,",
        "Team,First name 1,Last name 1,First name 2,Last name 2\nOwls,Ann,Lee,Bo,Li\nLarks,Cy,Ng",
        'Team name,Team members\nOwls,"Ann Lee, Bo Li"\nLarks,Cy Ng',
        'Team,Members\nOwls,"Ann Lee\nBo Li"\nLarks,Cy Ng',
        "Team,Name,Role\nOwls,Ann Lee,\nOwls,Bo Li,\nOwls,Pat,Coach\nLarks,Cy Ng,Contestant",
    ],
)
def test_a_teams_members_may_share_a_row(text):
    assert [(p.team, p.display_name, p.username) for p in team_list(text).people] == ANN_AND_BO


@pytest.mark.parametrize(
    ("text", "usernames"),
    [
        ("Team,Member 1,Member 2,Username 1,Username 2\nOwls,Ann,Bo,ann,bo", ["ann", "bo"]),
        ("Team,Member 1,Member 2,Member 2 username\nOwls,Ann,Bo,bo", ["", "bo"]),
    ],
)
def test_each_member_gets_their_own_username(text, usernames):
    assert [each.username for each in team_list(text).people] == usernames


def test_members_need_a_team_and_other_columns_one_meaning_each():
    with pytest.raises(UserError, match="Say which column is the team"):
        team_list("Group,Member 1,Member 2\nOwls,Ann,Bo")
    with pytest.raises(UserError, match="“Name” and “Nick” mean the same"):
        students("Name,Nick\nZoë,Z", meanings={1: "name"})
