import io

import openpyxl
import pytest

from tests.web.accounts.test_people_lists import CANVAS, MOODLE
from tests.web.courses.teaching import DAY, HARD, done, hidden_fields, table_of
from tests.web.harness import words
from tests.web.questions import agree
from tests.web.sheets import workbook

ROSTER = """\
Name,ID,Email,Username
"Núñez, Zoë",0012345,zoe@example.edu,zoe
"Ng, Max",0012346,max@example.edu,max
=1+1,0012347,,ivy
"""


@pytest.fixture
def week(course, zoe):
    """Out of 20, Zoë has 10, Max is excused, and the third has handed in nothing."""
    excused = course.add("max")
    course.import_roster(ROSTER)
    week = course.assign(**{"lab.points": "20"})
    course.assign(title="Not open", opens="2100-01-01T00:00", due="2100-02-01T00:00", closes="")
    week.submit(zoe, HARD, at=week.set_times(due=-2 * DAY))
    done(week.override(excused, "terms", excused="on"))
    week.set_times(closes=-DAY)
    return week


def fill(course, content, name="own.csv", **fields):
    """The page that chooses columns, and then the file."""
    content = content.encode() if isinstance(content, str) else content
    page = course.post("/export", file=(io.BytesIO(content), name))
    assert page.status_code == 200, words(page)
    return page, course.post("/export", **hidden_fields(page), fill="", **fields)


def test_the_three_exports(course, week):
    assert course.get("/marks.csv").data.decode("utf-8-sig").splitlines() == [
        "Name,Student ID,Email,Username,Section,Week 1 (out of 20.00),"
        "Total,Out of,Percent,Grace days left",
        "'=1+1,0012347,,ivy,,0.00,0.00,20.00,0.00,2",
        '"Ng, Max",0012346,max@example.edu,max,,EX,0.00,0.00,,2',
        '"Núñez, Zoë",0012345,zoe@example.edu,zoe,,10.00,10.00,20.00,50.00,2',
    ]
    assert table_of(course.get("/marks.csv?for=canvas")) == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Week 1"],
        ["    Points Possible", "", "", "", "", "20.00"],
        ["'=1+1", "", "0012347", "ivy", "", "0.00"],
        ["Ng, Max", "", "0012346", "", "", "EX"],
        ["Núñez, Zoë", "", "0012345", "", "", "10.00"],
    ]
    assert table_of(course.get(f"/marks.csv?for=moodle&assignment={week.id}")) == [
        ["Email address", "Week 1"],
        ["max@example.edu", ""],
        ["zoe@example.edu", "10.00"],
    ]
    assert "no email address: =1+1" in words(course.get("/export"))
    for kind in ("plain", "canvas"):
        assert "Unchanged 3" in words(course.preview(course.get(f"/marks.csv?for={kind}").data))
    course.import_roster(CANVAS)
    assert table_of(course.get("/marks.csv?for=canvas"))[-1][:4] == [
        "Núñez, Zoë",
        "101",
        "0012345",
        "znunez",
    ]


def test_canvass_own_file_is_filled_to_its_points_possible(course, week):
    page, filled = fill(course, CANVAS, **{f"column-{week.id}": "5"})
    assert '<option value="5" selected>Week 1 (4711) · out of 50' in page.text
    assert "Current Score</option>" not in page.text
    assert "marks go nowhere: =1+1" in words(page)
    expected = CANVAS.replace("CS1-A,,7.50", "CS1-A,25.00,7.50").replace("3.00", "EX")
    assert filled.data.decode("utf-8-sig").splitlines() == expected.splitlines()


def test_moodles_own_file_gets_only_numbers_and_loses_its_stamp(course, week):
    page, filled = fill(course, MOODLE, **{f"column-{week.id}": "6", f"out-of-{week.id}": "100"})
    assert '<option value="6" selected>' in page.text
    assert [row[5:] for row in table_of(filled)] == [
        ["Email address", "Assignment: Week 1 (Real)", "Course total (Real)"],
        ["zoe@example.edu", "50.00", "-"],
        ["max@example.edu", "", "-"],
    ]


def test_a_file_keeps_its_title_its_semicolons_and_its_unmatched_rows(course, week):
    own = "Class list\n\nID;Name;Oral\n12345;Zoë Núñez;1,5\n999;=Guest;2\n"
    page, filled = fill(course, own, **{f"column-{week.id}": "new"})
    assert "rows stay as they are: =Guest (row 5)" in words(page)
    assert filled.data.decode("utf-8-sig").splitlines() == [
        "Class list",
        "",
        "ID;Name;Oral;Week 1",
        "12345;Zoë Núñez;1,5;10,00",
        "999;=Guest;2;",
    ]


def test_a_workbook_comes_back_with_its_formulas(course, week):
    renaming = course.form(title="=Lab", **{"lab.points": "20"})
    done(agree(course.lecturer, course.post(f"{week.path}/settings", **renaming)))
    rows = [["Student ID", "Oral", "Twice"], ["0012345", 4, "=B2*2"]]
    _, filled = fill(course, workbook(rows), "list.xlsx", **{f"column-{week.id}": "new"})
    assert "list-marked.xlsx" in filled.headers["Content-Disposition"]
    sheet = openpyxl.load_workbook(io.BytesIO(filled.data)).active
    assert [list(row) for row in sheet.values] == [[*rows[0], "=Lab"], [*rows[1], 10]]
    assert (sheet["C2"].data_type, sheet["D1"].data_type) == ("f", "s")


def test_a_row_that_could_get_anothers_mark_stops_the_filling(course, week):
    own = b"ID,Email\n0012345,max@example.edu\n"
    refusal = course.post("/export", file=(io.BytesIO(own), "own.csv"))
    assert refusal.status_code == 400 and "is that of Ng, Max" in words(refusal)


def test_points_that_the_file_states_unclearly_are_asked_for(course, week):
    column, scale = {f"column-{week.id}": "1"}, {f"out-of-{week.id}": "50"}

    def worksheet(points):
        return f'Email address,Grade,Maximum Grade\nzoe@example.edu,,"{points}"\n'

    for points in ("33.333", "1,000", "50 pts", "5E+01"):
        _, refusal = fill(course, worksheet(points), **column)
        assert refusal.status_code == 400 and f"says “{points}”" in words(refusal)
    assert table_of(fill(course, worksheet("50 pts"), **column, **scale)[1])[1][1] == "25.00"
    for points in ("1000", "1,000.00", "1.000,00", "1 000"):
        assert table_of(fill(course, worksheet(points), **column)[1])[1][1] == "500.00"
