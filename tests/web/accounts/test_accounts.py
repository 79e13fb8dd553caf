import re

import pytest

from tests.clock import advance_clock
from tests.web.harness import PASSWORD, Person, at_once, on_both_databases, words
from web.accounts.tables import Token, User
from web.accounts.tokens import LOGIN_LIFETIME
from web.accounts.users import WRONG_PASSWORDS


def is_logged_in(person):
    return person.get("/account").status_code == 200


def has_working_token(person):
    return person.api("submissions/0").status_code == 404


def shown_secret(response):
    return re.search(r'id="secret">([^<]+)<', response.text)[1]


def ask_token(web, username, password=PASSWORD):
    return web.visitor.api("tokens", {"username": username, "password": password})


def test_registering_logs_in_and_keeps_only_a_hash(web):
    response = web.visitor.post("/register", username=" Zoe.N ", password="pa\u0308ssword")
    assert response.status_code == 303
    assert is_logged_in(web.visitor)
    [user] = web.rows(User)
    assert (user.username, user.role) == ("Zoe.N", "user")
    assert user.password_hash.startswith("$argon2id$")
    assert ask_token(web, "zoe.n", "p\u00e4ssword").status_code == 200


@pytest.mark.parametrize(
    ("username", "password", "cause"),
    [
        ("ADA", PASSWORD, "is taken"),
        ("", PASSWORD, "cannot be used"),
        ('"><b>', PASSWORD, "cannot be used"),
        ("=1+1", PASSWORD, "cannot be used"),
        ("x" * 65, PASSWORD, "cannot be used"),
        ("bob", "short", "8 to 1024 characters"),
    ],
)
def test_a_refused_registration_says_why_and_keeps_the_name(web, ada, username, password, cause):
    response = web.visitor.post("/register", username=username, password=password)
    assert cause in words(response)
    assert f'value="{username}"'.replace('""><b>', '"&#34;&gt;&lt;b&gt;') in response.text
    assert password not in response.text
    assert len(web.rows(User)) == 1


@on_both_databases
def test_one_name_goes_to_one_of_two_who_race(web, admin):
    body = {"username": "bob", "password": PASSWORD}
    responses = at_once(*[lambda: admin.api("users", body)] * 2)
    assert sorted(response.status_code for response in responses) == [200, 409]
    assert {"username": "bob"} in [response.json for response in responses]
    assert admin.get("/staff/log").text.count("Created the account bob.") == 1


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("/problems/sum?edit=1", "/problems/sum?edit=1"),
        ("//example.invalid", "/"),
        ("/%5Cexample.invalid", "/"),
        ("/%09/example.invalid", "/"),
        ("https://example.invalid", "/"),
    ],
)
def test_login_returns_only_to_this_site(web, ada, target, expected):
    response = web.visitor.post(f"/login?next={target}", username="ada", password=PASSWORD)
    assert response.headers["Location"] == expected


def test_the_cookie_is_guarded(web):
    cookie = web.visitor.get("/login", base_url="https://localhost").headers["Set-Cookie"]
    assert {"Secure", "HttpOnly", "SameSite=Lax"} <= set(cookie.split("; "))


def test_logging_out_ends_a_copied_cookie_too(web, ada):
    copy = Person(web.app)
    copy.browser.set_cookie("adjudge", ada.browser.get_cookie("adjudge").value)
    assert is_logged_in(copy)
    ada.post("/logout")
    assert not is_logged_in(copy)


def test_a_login_expires(web, ada):
    advance_clock(LOGIN_LIFETIME, seconds=-60)
    with ada.browser.session_transaction() as cookie:
        cookie.modified = True  # Signed anew, so that only the stored login grows too old.
    advance_clock(seconds=61)
    assert not is_logged_in(ada)


def test_guessing_locks_one_account_until_an_admin_resets_it(web, ada, admin):
    for _ in range(WRONG_PASSWORDS.count):
        assert ask_token(web, "Ada", "guess").status_code == 401
    assert ask_token(web, "ada").status_code == 429
    assert "Try again in" in words(web.visitor.post("/login", username="ada", password=PASSWORD))
    assert ask_token(web, "root").status_code == 200

    password = shown_secret(admin.post(f"/staff/users/{ada.user.id}/password"))
    assert ask_token(web, "ada", password).status_code == 200
    assert ask_token(web, "ada").status_code == 401
    assert not is_logged_in(ada)
    assert not has_working_token(ada)


def test_changing_a_password_needs_the_old_one_and_ends_other_logins(web, ada):
    web.visitor.post("/login", username="ada", password=PASSWORD)
    refused = ada.post("/account/password", current_password="guess", password="new password")
    assert "not your current password" in words(refused)
    ada.post("/account/password", current_password=PASSWORD, password="new password")
    assert is_logged_in(ada)
    assert not is_logged_in(web.visitor)
    assert not has_working_token(ada)
    assert ask_token(web, "ada", "new password").status_code == 200


def test_a_token_is_shown_once_and_revoked_only_by_its_owner(web, ada, admin):
    secret = shown_secret(ada.post("/account/tokens", name="<i>Laptop"))
    script = Person(web.app, token=secret)
    page = ada.get("/account").text
    assert "&lt;i&gt;Laptop" in page
    assert secret not in page
    newest = web.rows(Token)[-1]
    assert secret not in newest.secret_hash
    admin.post(f"/account/tokens/{newest.id}/revoke")
    assert has_working_token(script)
    ada.post(f"/account/tokens/{newest.id}/revoke")
    assert not has_working_token(script)
    assert has_working_token(ada)


def test_an_admin_changes_roles_but_not_their_own(ada, admin):
    assert admin.post(f"/staff/users/{ada.user.id}/role", role="king").status_code == 400
    assert ada.get("/staff/workers").status_code == 403
    page = admin.get(f"/staff/users/{ada.user.id}").text
    assert "Role of ada" in page
    assert set(re.findall(r'action="/staff/users/(\d+)/', page)) == {str(ada.user.id)}
    admin.post(f"/staff/users/{ada.user.id}/role", role="staff")
    assert ada.get("/staff/workers").status_code == 200
    assert admin.post(f"/staff/users/{admin.user.id}/role", role="user").status_code == 400


@on_both_databases
def test_users_can_be_searched(web, staff):
    web.person("a_b")
    web.person("axb")
    found = words(staff.get("/staff/users?search=A_"))
    assert "a_b" in found
    assert "axb" not in found
    for query in ("search=%00", "search=%25", "page=999999999"):
        assert "No user matches" in words(staff.get(f"/staff/users?{query}"))
