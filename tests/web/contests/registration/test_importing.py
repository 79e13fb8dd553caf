import html
import io
import re

import pytest

from tests.web.harness import PASSWORD, on_both_databases, words
from web.accounts.tables import User
from web.contests.tables import Participant, Registration

PEOPLE = "/contests/cup/staff/people"
CLEAN = 'name,group\n"Núñez, Zoë",5b\n=1+1,5a\n'


def logins(response):
    pattern = r'class="username">([^<]+)</code>.*?<dd>(?:<code class="password">([^<]+))?'
    return dict(re.findall(pattern, response.text, re.DOTALL))


def can_log_in(web, username, password):
    return (
        web.visitor.api("tokens", {"username": username, "password": password}).status_code == 200
    )


def entered(web):
    return [(each.name, each.group_name) for each in web.rows(Participant)]


@on_both_databases
def test_pasted_names_become_accounts_with_slips(web, ada, staff, host):
    host(registration=Registration.CODE)
    slips = logins(staff.post(PEOPLE, list="Zoë Núñez\r\n\r\n  Ada \r\n李明\r\n王芳"))
    assert list(slips) == ["zoe.nunez", "ada2", "liming", "wangfang"]
    assert all(can_log_in(web, *login) for login in slips.items())
    assert ada.get("/contests/cup/problems/sum").status_code == 403


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        "Class list\n\nSchool;Full Name\n5b;Núñez, Zoe\u0308\n;\n5a;=1+1".encode(),
        "NAME\tGroup\tShoe size\nNúñez, Zoë\t5b\t38\n=1+1\t5a\t\n".encode(),
    ],
)
def test_a_file_as_people_save_it_enters_the_same_people(web, staff, host, content):
    host()
    staff.post(PEOPLE, file=(io.BytesIO(content), "list.csv"))
    assert entered(web) == [("Núñez, Zoë", "5b"), ("=1+1", "5a")]


def test_a_preview_saves_nothing_and_carries_the_list_on(web, ada, staff, host):
    host()
    content = "name,username,school\nZoë,,<b>North\nAda L,ADA,\n".encode()
    preview = staff.post(f"{PEOPLE}/preview", file=(io.BytesIO(content), "list.csv"))
    assert "New accounts 1 Existing accounts 1" in words(preview)
    assert "Row Name Username Group 2 Zoë" in words(preview) and "<b>North" not in preview.text
    assert (len(web.rows(User)), entered(web)) == (2, [])
    carried = dict(re.findall(r'name="(file_name|encoded)" value="([^"]*)"', preview.text))
    assert list(logins(staff.post(PEOPLE, **carried))) == ["zoe", "ada"]
    assert entered(web) == [("Zoë", "<b>North"), ("Ada L", "")]


def test_teams_are_made_and_a_known_username_keeps_its_password(web, ada, staff, host):
    cup = host(team_size=3)
    text = "team,name,username\nOwls,,ADA\nowls,Bo Li,\nLarks,,\n"
    slips = logins(staff.post(PEOPLE, list=text))
    assert (list(slips), slips["ada"]) == (["ada", "bo.li", "larks"], "")
    assert can_log_in(web, "ada", PASSWORD)
    staff.post(PEOPLE, list="team,name\nOwls,Cy\n")
    assert "Members: ada, bo.li, cy" in words(ada.get("/contests/cup"))
    assert "“Owls” has too many members" in words(staff.post(PEOPLE, list="team,name\nOwls,Di\n"))
    assert [name for _, name, *_ in cup.standings()] == ["Larks", "Owls"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Bo\nCy\nbo", "Row 3: “bo” is in row 1 too"),
        ("name,username\nBo,bo\nCy,BO", "Row 3: The username BO is in row 2 too"),
        ("name,username\nBo,b o", "Row 2: The username “b o” cannot be used"),
        ("name,group\nBo,5a\n,5b", "Row 3: It has no name"),
        ("team,name\nT,Bo\nT,Cy\nT,Di", "Row 4: “T” has too many members"),
        ("team,name,group\nT,Bo,5a\nT,Cy,5b", "Row 3: “T” is in row 2 too, but in another group"),
        ("username\nbo\nada", "Row 3: The username ada is in this contest already"),
        ("Bo,5a\nCy,5b", "no header row"),
        ("name", "nobody beneath it"),
        (" ", "The list is empty"),
    ],
)
def test_a_faulty_list_enters_nobody_and_is_handed_back(web, ada, staff, host, text, cause):
    host(team_size=2).join(ada)
    for address in (f"{PEOPLE}/preview", PEOPLE):
        response = staff.post(address, list=text)
        assert response.status_code == 400
        assert cause in words(response) and text in html.unescape(response.text)
    assert (len(web.rows(User)), entered(web)) == (2, [("ada", "")])


def test_sending_a_list_again_makes_no_second_account(web, staff, host):
    host(team_size=3)
    text = "team,name\nOwls,Bo\n"
    assert staff.post(PEOPLE, list=text).status_code == 200
    assert "Row 2: “Bo” is in this contest already" in words(staff.post(PEOPLE, list=text))


@on_both_databases
def test_new_slips_are_only_for_accounts_that_the_list_made(web, ada, staff, host):
    host()
    old = logins(staff.post(PEOPLE, list="username\nada\nbo\ncoach"))
    new = logins(staff.post(f"{PEOPLE}/slips"))
    assert list(new) == ["bo"]
    assert can_log_in(web, "bo", new["bo"]) and not can_log_in(web, "bo", old["bo"])
    assert can_log_in(web, "ada", PASSWORD)
