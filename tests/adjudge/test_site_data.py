"""Databases and home folders as administrators really have them."""

import pwd
from datetime import timedelta
from uuid import uuid4

import psycopg
import pytest
from psycopg import sql
from sqlalchemy import make_url, select

import migrations
from adjudge import site_data
from adjudge.errors import CommandError, explain_errors
from judge.settings import JudgeSettings
from tests.running_site import RunningSite
from web.accounts.tables import User
from web.core.columns import utc_now
from web.core.database import connect, open_session
from web.core.settings import Settings

PASSWORD = "hunter2"


@pytest.fixture
def new_database(postgres_url):
    """Returns a URL as someone would type it, with the password unescaped."""

    def make(encoding="UTF8", *settings, password=PASSWORD, is_owner=True):
        name = f"site_{uuid4().hex}"
        with psycopg.connect(postgres_url, autocommit=True) as admin:
            admin.execute(sql.SQL(f"CREATE USER {name} PASSWORD {{}}").format(password))
            owner = f"OWNER {name}" if is_owner else ""
            admin.execute(f"CREATE DATABASE {name} {owner} ENCODING {encoding} TEMPLATE template0")
            for setting in settings:
                admin.execute(f"ALTER DATABASE {name} SET {setting}")
        return f"postgresql://{name}:{password}@127.0.0.1:{make_url(postgres_url).port}/{name}"

    return make


@pytest.fixture
def migrate(tmp_path):
    def migrate(url):
        with site_data.connected(Settings(data_dir=tmp_path, database_url=url)) as engine:
            migrations.upgrade(engine)
            with engine.connect() as connection:
                return migrations.revision_of(connection)

    return migrate


def test_every_command_works_under_lang_c(new_database, adjudge, tmp_path, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    monkeypatch.setenv("TZ", "Asia/Kathmandu")
    unusual = (
        "timezone = 'Pacific/Chatham'",
        "datestyle = 'SQL, DMY'",
        "default_transaction_isolation = serializable",
    )
    url, copy = new_database("SQL_ASCII", *unusual), new_database("SQL_ASCII", *unusual)
    (tmp_path / "tea").mkdir()
    files = {"1.in": "1\n", "1.out": "1\n", "statement.md": "# Żółw 茶\n\nEcho it."}
    for name, text in files.items():
        (tmp_path / "tea" / name).write_bytes(text.encode())
    with RunningSite(tmp_path).serving("--workers", 0, database_url=url) as site:
        data = ("--data", site.data_dir)
        assert adjudge("import", "tea", *data, database_url=url).returncode == 0
        assert "Żółw 茶" in [each["title"] for each in site.call("problems")["items"]]
        done = adjudge("password", "admin", *data, typed="zażółć 茶茶\n" * 2, database_url=url)
        assert done.returncode == 0
        assert site.log_in("admin", "zażółć 茶茶")
    assert adjudge("backup", "saved", *data, database_url=url).returncode == 0
    assert adjudge("restore", "saved", "--data", "copy", database_url=copy).returncode == 0
    with site_data.connected(Settings(database_url=copy)) as engine, open_session(engine) as db:
        assert abs(utc_now() - db.scalar(select(User.created_at))) < timedelta(minutes=10)
        assert db.connection().get_isolation_level() == "READ COMMITTED"


@pytest.mark.parametrize("password", ["p@ss", "a@b/c:d@e", "#?&= ;'ü", "100%", "[x]"])
def test_a_password_may_be_typed_as_it_is(new_database, migrate, password):
    url = new_database(password=password).replace("postgresql:", "postgres:")
    assert migrate(f"{url}?application_name=a@b\n") == migrations.revisions()[-1]


@pytest.mark.parametrize(
    ("options", "mistype", "cause"),
    [
        ({"encoding": "LATIN1"}, str, "encoding is LATIN1.* createdb"),
        ({"is_owner": False}, str, "GRANT ALL ON SCHEMA public"),
        ({}, lambda url: f"{url}x", "does not exist\nMake it with: createdb"),
        ({}, lambda url: url.replace("@", "@2hunter@"), "password authentication failed"),
        ({}, lambda url: url.partition("@")[0], "should look like"),
        ({}, lambda url: url.replace("postgresql", "mysql"), "should look like"),
        ({}, lambda url: f"{url}?colour=red", "colour"),
    ],
)
def test_an_unusable_database_is_explained(new_database, migrate, options, mistype, cause):
    with pytest.raises(CommandError, match=cause) as refusal:
        migrate(mistype(new_database(**options)))
    assert "hunter" not in str(refusal.value)


def test_a_server_that_is_too_old_is_named(new_database, migrate, monkeypatch):
    monkeypatch.setattr(site_data, "OLDEST_POSTGRESQL", 99)
    with pytest.raises(CommandError, match="needs 99 or later"):
        migrate(new_database())


def test_a_site_that_is_already_in_latin1_still_opens(new_database, migrate, caplog):
    url = new_database("LATIN1")
    engine = connect(Settings(database_url=url))
    migrations.upgrade(engine)
    engine.dispose()
    assert migrate(url)
    assert "LATIN1" in caplog.text


def test_an_unusable_home_is_named_with_the_way_round_it(adjudge, tmp_path, monkeypatch):
    (tmp_path / "home").touch()  # Not even root can write in that.
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    for name in ("XDG_DATA_HOME", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    done = adjudge("serve", "--port", 0, "--workers", 0)
    assert (done.returncode, "ADJUDGE_DATA_DIR" in done.stderr) == (2, True)
    done = adjudge("serve", "--port", 0, "--data", "site", cache_dir="")
    assert (done.returncode, "ADJUDGE_CACHE_DIR" in done.stderr) == (2, True)


def test_a_user_with_no_home_needs_only_to_name_the_folders(tmp_path, monkeypatch, capsys):
    for name in ("HOME", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(pwd, "getpwuid", {}.__getitem__)
    with pytest.raises(SystemExit), explain_errors():
        Settings()
    assert "no home folder. ADJUDGE_DATA_DIR" in capsys.readouterr().err
    assert JudgeSettings(data_dir=tmp_path).data_dir == Settings(data_dir=tmp_path).data_dir
