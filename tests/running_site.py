"""A real `adjudge serve`, and a client for its API."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import urllib3

from judge.languages.definition import load_languages
from tests.bundled_files import lend_bundled_files
from tests.servers import free_port, wait_until

ADJUDGE = str(Path(sys.executable).with_name("adjudge"))


def clean_environment(**settings):
    """Ours without any ADJUDGE_ setting but the cache, and with the given ones."""
    kept = {k: v for k, v in os.environ.items() if k == "ADJUDGE_CACHE_DIR" or "ADJUDGE_" not in k}
    kept.pop("PYTHONPATH", None)  # It could put the checkout in place of what is installed.
    return kept | {f"ADJUDGE_{name.upper()}": str(value) for name, value in settings.items()}


def only_languages(folder, *kept):
    """A languages file. A worker proves and warms each language that it has, at every start."""
    path = folder / "languages.toml"
    others = [name for name in load_languages(None) if name not in kept]
    path.write_text("".join(f"[{name}]\nenabled = false\n" for name in others))
    return path


@contextmanager
def started(arguments, log, program=ADJUDGE, **settings):
    """Runs an adjudge command with its output in `log`, and stops it as Ctrl-C would."""
    with log.open("ab") as output:
        process = subprocess.Popen(
            [program, *map(str, arguments)],
            env=clean_environment(**settings),
            cwd=log.parent,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        yield process
    finally:
        process.send_signal(signal.SIGINT)
        process.wait()


class RunningSite:
    admin_password = "correct horse battery"

    def __init__(self, folder, *, from_nothing=False):
        self.data_dir, self.log, self.port = folder / "data", folder / "serve.log", free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.process = self.admin_token = None
        self._http = urllib3.PoolManager(maxsize=8, timeout=60)
        self._settings = {"admin_password": self.admin_password}
        if not from_nothing:
            self._settings["languages_file"] = only_languages(folder, "c", "cpp", "python3", "java")
            lend_bundled_files(self.data_dir / "files")

    @contextmanager
    def serving(self, *arguments, program=ADJUDGE, **settings):
        arguments = ["serve", "--data", self.data_dir, "--port", self.port, *arguments]
        settings = self._settings | settings
        with started(arguments, self.log, program, **settings) as self.process:
            wait_until(self._is_ready, "the site", ignoring=urllib3.exceptions.HTTPError)
            self.admin_token = self.admin_token or self.log_in("admin", self.admin_password)
            yield self

    def call(self, path, body=None, token=None):
        response = self._http.request(
            "GET" if body is None else "POST",
            f"{self.url}/api/v1/{path}",
            json=body,
            headers={"Authorization": f"Bearer {token or self.admin_token}"},
        )
        assert response.status < 300, response.data
        return response.json()

    def log_in(self, username, password):
        return self.call("tokens", {"username": username, "password": password})["token"]

    def add_user(self, username):
        self.call("users", {"username": username, "password": self.admin_password})
        return self.log_in(username, self.admin_password)

    def submit(self, problem, language, source, token=None):
        body = {"problem": problem, "language": language, "source": source}
        return self.call("submissions", body, token)["id"]

    def result(self, submission_id, token=None, poll_s=0.3):
        """Waits for the verdict."""

        def finished():
            result = self.call(f"submissions/{submission_id}", token=token)
            return result if result["state"] == "done" else None

        return wait_until(finished, f"submission {submission_id}", longest_pause_s=poll_s)

    def _is_ready(self):
        assert self.process.poll() is None, self.log.read_text()
        return self._http.request("GET", f"{self.url}/healthz", retries=False).status == 200
