import stat

import pytest
from sqlalchemy import text

import migrations
from problems.bundled import BUNDLED_NAMES
from tests.bundled_files import lend_bundled_files
from tests.servers import free_port
from tests.web.harness import Harness, at_once
from web.app import create_app
from web.core.database import connect
from web.core.secrets import cookie_key, worker_token
from web.core.settings import Settings
from web.setup import set_up


@pytest.fixture
def settings(tmp_path):
    return Settings(data_dir=tmp_path / "data")


def start(settings, **changes):
    web = Harness(create_app(settings.model_copy(update=changes)))
    migrations.upgrade(web.site.engine)
    return web


def test_empty_settings_are_unset(monkeypatch):
    monkeypatch.setenv("ADJUDGE_DATA_DIR", "")
    monkeypatch.setenv("ADJUDGE_WORKER_TOKEN", "")
    settings = Settings(admin_password="")
    assert (settings.worker_token, settings.admin_password) == (None, None)
    assert settings.data_dir.name == "adjudge"


def test_secrets_are_made_once_and_kept_private(settings):
    settings.data_dir.mkdir(mode=0o755)
    [token] = set(at_once(*[lambda: worker_token(settings)] * 8))
    assert token == worker_token(settings) != cookie_key(settings)
    assert worker_token(settings.model_copy(update={"worker_token": "chosen"})) == "chosen"
    paths = [settings.data_dir, *settings.data_dir.iterdir()]
    assert [stat.S_IMODE(path.stat().st_mode) for path in paths] == [0o700, 0o600, 0o600]


def test_the_first_start_makes_the_admin_and_loads_the_problems(settings):
    lend_bundled_files(settings.data_dir / "files")
    web = start(settings)
    [password] = filter(None, at_once(*[lambda: set_up(settings, web.site.engine)] * 2))
    assert set_up(settings.model_copy(update={"admin_password": "x"}), web.site.engine) is None
    assert web.visitor.post("/login", username="admin", password=password).status_code == 303
    assert web.visitor.get("/staff/users").status_code == 200
    slugs = [item["slug"] for item in web.visitor.api("problems").json["items"]]
    assert slugs == list(BUNDLED_NAMES)
    for slug in slugs:
        assert "<math" in web.visitor.get(f"/problems/{slug}").text

    web.empty()
    assert set_up(settings.model_copy(update={"admin_password": "x"}), web.site.engine) is None
    assert web.visitor.api("tokens", {"username": "admin", "password": "x"}).status_code == 200


def test_health_can_wait_for_the_first_worker(settings):
    assert start(settings).visitor.get("/healthz").status_code == 200
    web = start(settings, awaits_worker=True)
    assert web.visitor.get("/healthz").status_code == 503
    web.worker.announce()
    assert web.visitor.get("/healthz").status_code == 200


@pytest.mark.parametrize("scheme", ["postgres", "postgresql"])
def test_a_database_that_is_down_is_named(settings, scheme):
    url = f"{scheme}://adjudge@127.0.0.1:{free_port()}/adjudge"
    browser = create_app(settings.model_copy(update={"database_url": url})).test_client()
    with browser.session_transaction() as cookie:
        cookie["login"] = "anything"
    for path in ("/healthz", "/", "/api/v1/problems"):
        response = browser.get(path)
        assert response.status_code == 503
        assert "database is out of reach" in response.text


def test_sqlite_is_durable_and_checks_references(settings):
    engine = connect(settings)
    migrations.upgrade(engine)
    with engine.connect() as connection:
        pragmas = ("journal_mode", "synchronous", "foreign_keys")
        assert [connection.scalar(text(f"PRAGMA {name}")) for name in pragmas] == ["wal", 2, 1]


def test_sqlite_lets_a_reader_write_after_another_connection_did(settings):
    with connect(settings).connect() as first, connect(settings).connect() as second:
        first.execute(text("CREATE TABLE counter AS SELECT 0 AS n"))
        first.commit()
        assert first.scalar(text("SELECT n FROM counter")) == 0
        for connection in (second, first):
            connection.execute(text("UPDATE counter SET n = n + 1"))
            connection.commit()
        assert second.scalar(text("SELECT n FROM counter")) == 2


def test_a_folder_with_other_files_keeps_its_mode_and_ours_are_private(settings):
    settings.data_dir.mkdir()
    settings.data_dir.chmod(0o755)
    (settings.data_dir / "notes.txt").touch()
    start(settings).add_problem()
    assert stat.S_IMODE(settings.data_dir.stat().st_mode) == 0o755
    ours = [path for path in settings.data_dir.iterdir() if path.name != "notes.txt"]
    assert len(ours) > 4
    assert [path for path in ours if path.stat().st_mode & 0o077] == []
    settings.data_dir.chmod(0o1777)
    with pytest.raises(OSError, match="a folder of its own"):
        worker_token(settings)
    assert stat.S_IMODE(settings.data_dir.stat().st_mode) == 0o1777
