"""Real PostgreSQL and Redis servers on free loopback ports."""

import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg
import redis


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, what, timeout_s=240, ignoring=(), longest_pause_s=0.3):
    """Returns the condition's first true value. The timeout only ends a test that is stuck."""
    started_s = time.monotonic()
    while (waited_s := time.monotonic() - started_s) < timeout_s:
        try:
            if value := condition():
                return value
        except ignoring:
            pass
        # Asking often would take the cores from what is waited for.
        time.sleep(max(0.02, min(waited_s / 5, longest_pause_s)))
    raise TimeoutError(f"gave up waiting for {what}")


def as_ordinary_user():
    """Arguments for `subprocess` that leave root, if the tests run as root."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


@contextmanager
def ordinary_users_folder():
    with tempfile.TemporaryDirectory(prefix="adjudge-test-") as folder:
        if user := as_ordinary_user():
            os.chown(folder, user["user"], user["group"])
        yield Path(folder)


@contextmanager
def running(command, stop_signal=signal.SIGTERM, **options):
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.send_signal(stop_signal)


def descendants(pid):
    found = []
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            for child in map(int, children.read_text().split()):
                found += [child, *descendants(child)]
    return found


def is_alive(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    return False


class Service:
    """A program that can be killed and started again. `answers` may raise while it starts."""

    def __init__(self, command, answers, stop_signal=signal.SIGINT, **options):
        self._command, self._answers = list(map(str, command)), answers
        self._stop_signal = stop_signal
        self._options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, **options}
        self.process = None

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            if self.process:
                self.kill()
            raise
        return self

    def __exit__(self, *_):
        self.signal_all(signal.SIGCONT)
        self.process.send_signal(self._stop_signal)
        self.process.wait()

    def start(self):
        self.process = subprocess.Popen(self._command, **self._options)
        wait_until(lambda: self.process.poll() is not None or self._is_up(), self._command[0])
        assert self.process.poll() is None, f"{self._command} ended"

    def pids(self):
        return [self.process.pid, *descendants(self.process.pid)]

    def signal_all(self, number):
        pids = self.pids()
        # A child that outlived its parent, even briefly, would be woken and hand its work back.
        in_order = pids[::-1] if number == signal.SIGKILL else pids
        for pid in in_order if self.process.poll() is None else ():
            with suppress(ProcessLookupError):
                os.kill(pid, number)
        return pids

    def kill(self):
        self.signal_all(signal.SIGSTOP)  # So that none starts another meanwhile.
        pids = self.signal_all(signal.SIGKILL)
        self.process.wait()
        wait_until(lambda: not any(map(is_alive, pids)), "the killed to end")

    def _is_up(self):
        with suppress(Exception):
            return self._answers()


@contextmanager
def postgres_server(user="adjudge", password="secret"):
    """Its `url` names the database `postgres`."""
    debian_builds = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    programs = Path(debian_builds[-1] if debian_builds else shutil.which("initdb")).parent
    port = free_port()
    url = f"postgresql://{user}:{password}@127.0.0.1:{port}/postgres"
    with ordinary_users_folder() as folder:
        options = {"cwd": folder, "stderr": subprocess.DEVNULL, **as_ordinary_user()}
        (folder / "password").write_text(password)
        (folder / "password").chmod(0o644)
        create = [programs / "initdb", "-D", "data", "-U", user, "--pwfile", "password"]
        create += ["-A", "md5", "-E", "UTF8", "--no-locale", "-N"]
        subprocess.run(create, stdout=subprocess.DEVNULL, check=True, **options)
        serve = [programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", "", "-F"]
        with Service(serve, lambda: not psycopg.connect(url).close(), **options) as server:
            server.url, server.port, server.programs = url, port, programs
            yield server


def make_certificate(folder):
    """Its own authority, for `localhost` alone. Returns its file and its key's."""
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    command = ["openssl", "req", "-x509", "-nodes", "-subj", "/CN=Test", "-newkey", "rsa:2048"]
    command += ["-addext", "subjectAltName=DNS:localhost", "-out", certificate, "-keyout", key]
    subprocess.run(command, capture_output=True, check=True)
    return certificate, key


@contextmanager
def redis_server(command=("redis-server", "--save", "")):
    port = free_port()
    url = f"redis://127.0.0.1:{port}/0"
    command = [*command, "--bind", "127.0.0.1", "--port", port]
    with redis.Redis.from_url(url) as client, Service(command, client.ping) as server:
        server.url, server.port, server.client = url, port, client
        yield server
