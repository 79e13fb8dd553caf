"""The preview of a list, which a contest and a course share."""

import pytest

from tests.web.accounts.test_people_lists import CANVAS
from tests.web.contests.registration.test_importing import PEOPLE, entered, logins
from tests.web.harness import words
from tests.web.sheets import answer, upload, workbook


@pytest.fixture
def preview(staff, host):
    host(team_size=3)
    return lambda content: upload(staff, f"{PEOPLE}/preview", content)


def test_a_canvas_export_enters_only_its_students(web, staff, preview):
    assert list(logins(answer(staff, preview(CANVAS)))) == ["znunez", "mng"]
    assert entered(web) == [("Núñez, Zoë", "CS1-A"), ("Ng, Max", "CS1-B")]


def test_a_login_links_to_no_account_unless_the_host_says_so(ada, staff, preview):
    page = preview("Name,Login\nAda L,ada\n")
    assert "New accounts 1 Existing accounts 0" in words(page)
    assert "Existing accounts 1" in words(answer(staff, page, meaning_1="username"))
    assert list(logins(answer(staff, page))) == ["ada2"]


def test_names_in_any_script_make_usernames(staff, preview):
    slips = answer(staff, preview("王小明\nИванов Пётр\n".encode("utf-16")))
    assert list(logins(slips)) == ["wangxiaoming", "ivanov.petr"]


def test_an_ignored_column_is_named_and_can_be_given_a_meaning(web, staff, preview):
    page = preview("Team,Member 1,Partner,Shirt,\nOwls,Ann,Bo,XL,paid\n")
    assert "Columns read: Team, Member 1. Columns ignored: Partner, Shirt, Column E." in words(page)
    page = answer(staff, page, meaning_2="name")
    assert "New accounts 2" in words(page) and entered(web) == []
    assert list(logins(answer(staff, page))) == ["ann", "bo"]
    assert entered(web) == [("Owls", "")]


@pytest.mark.parametrize(
    ("blanks", "teams"), [("above", ["Owls", "Larks"]), ("empty", ["Owls", "Bo", "Larks"])]
)
def test_empty_team_cells_are_asked_about(web, staff, preview, blanks, teams):
    rows = [["Team", "Name"], ["Owls", "Ann"], [None, "Bo"], ["Larks", "Cy"]]
    page = preview(workbook(rows, merged=["A2:A3"]))
    assert "Some rows have no team" in words(answer(staff, page))
    answer(staff, answer(staff, page, blanks=blanks, reread=""))
    assert [name for name, _ in entered(web)] == teams


def test_a_list_with_no_header_in_another_encoding_can_be_explained(web, staff, preview):
    page = preview("Иванов;Пётр;5б\n".encode("cp1251"))
    assert "check that the names are spelled rightly" in words(page)
    meanings = {"meaning_0": "last", "meaning_1": "first", "meaning_2": "section"}
    answer(staff, answer(staff, page, encoding="windows-1251", reread="", **meanings))
    assert entered(web) == [("Пётр Иванов", "5б")]


@pytest.mark.parametrize(
    "sent", [{"header_row": "x"}, {"meaning_0": "ignored"}, {"blanks": "?"}, {"encoded": "!"}]
)
def test_a_damaged_answer_enters_nobody(web, staff, preview, sent):
    assert answer(staff, preview("Name\nAnn\n"), **sent).status_code == 400
    assert entered(web) == []
