"""Runs `make run` and `make test` on bare Debian systems, and judges in the Dockerfile's image.

It runs before anything is installed, so it uses only the standard library of Python 3.10.
"""

import argparse
import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

CHECKOUT = Path(__file__).resolve().parents[1]
ACCEPTED = CHECKOUT / "problems/bundled/boardcovering/submissions/accepted"
CLONE = "home/teacher/my judge"
TEACHER_UID = "1000"
START_TIMEOUT_S = 3600  # The first start installs the compilers.
VERDICT_TIMEOUT_S = 600

TESTS = (
    "tests/judge/languages/test_each_language.py tests/judge/sandbox/test_host.py "
    "tests/checkers/test_default_against_reference.py "
    "tests/judge/unit_tests/test_templates.py "
    "tests/adjudge/test_compose.py tests/adjudge/test_installed.py"
)
NEWER_TESTS = "tests/browser/test_solving.py tests/judge/autograders/test_running.py"

DEEP_RECURSION = """
import functools, sys
sys.setrecursionlimit(10**6)
@functools.lru_cache(None)
def depth(n):
    return depth(n - 1) + 1 if n else 0
assert depth(100_000) == 100_000
"""

# A chroot would not do: the kernel gives no user namespaces to a process inside one.
ENTER = """
set -e
mount --bind "$0" "$0"
cd "$0"
mount -t proc proc proc
mount -t sysfs -o ro sysfs sys
mount --rbind /dev dev
mount -t tmpfs tmpfs dev/shm
pivot_root . mnt
umount --lazy /mnt
trap : INT
"$@"
"""

Words = Sequence[str | Path]


def run(*command: str | Path) -> None:
    if subprocess.call(command, stdin=subprocess.DEVNULL):
        raise RuntimeError(f"see above for the cause, at: ... {' '.join(map(str, command[-2:]))}")


def inside(root: Path, *command: str) -> Words:
    """Its mounts and processes are in namespaces that end with it."""
    proxies = [f"{k}={v}" for k, v in os.environ.items() if k.lower().endswith("_proxy")]
    environment = ["env", "-i", "PATH=/usr/sbin:/usr/bin:/sbin:/bin", "LANG=C", *proxies]
    unshare = ["unshare", "--mount", "--ipc", "--pid", "--fork", "--kill-child"]
    return [*unshare, *environment, "sh", "-c", ENTER, root, *command]


def bare_root(folder: Path, suite: str) -> Path:
    root = folder / f"{suite}-bare"
    if not root.exists():
        part = root.with_suffix(".part")
        shutil.rmtree(part, ignore_errors=True)
        run("unshare", "--mount", "debootstrap", "--variant=minbase", suite, part)
        part.rename(root)
    # The machine's own authorities count once ca-certificates is installed.
    if (authorities := Path("/usr/local/share/ca-certificates")).exists():
        shutil.copytree(authorities, root / authorities.relative_to("/"), dirs_exist_ok=True)
    (root / "etc/hosts").write_text(f"127.0.0.1 localhost {socket.gethostname()}\n")
    # Keeps apt from starting PostgreSQL and Redis on the machine's own ports.
    (root / "usr/sbin/policy-rc.d").write_text("#!/bin/sh\nexit 101\n")
    (root / "usr/sbin/policy-rc.d").chmod(0o755)
    return root


def copy_checkout(target: Path) -> None:
    git = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in map(os.fsdecode, subprocess.check_output(git, cwd=CHECKOUT).split(b"\0")):
        if (CHECKOUT / name).is_file():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(CHECKOUT / name, target / name)


def offer_python(root: Path) -> str:
    """Makes conda-forge's Python the only one that uv can download. Returns the list's path."""
    prefix = root / "opt/conda-python"
    run("micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", "python=3.14")
    version = subprocess.check_output([prefix / "bin/python3", "-V"], text=True).split()[1]
    run("tar", "-cf", root / "opt/python.tar", "-C", prefix.parent, prefix.name)
    run("gzip", "-1", root / "opt/python.tar")
    shutil.rmtree(prefix)
    download = {
        "name": "cpython",
        "os": "linux",
        "libc": "gnu",
        "arch": {"family": os.uname().machine},
        "url": "file:///opt/python.tar.gz",
        **dict(zip(("major", "minor", "patch"), map(int, version.split(".")), strict=True)),
    }
    (root / "opt/pythons.json").write_text(json.dumps({"conda-forge": download}))
    return "/opt/pythons.json"


def wait_for(condition: Callable[[], Any], timeout_s: float, what: str) -> Any:
    deadline_s = time.monotonic() + timeout_s
    while not (value := condition()):
        if time.monotonic() > deadline_s:
            raise RuntimeError(f"gave up waiting for {what}")
        time.sleep(1)
    return value


class Site:
    def __init__(self) -> None:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = str(probe.getsockname()[1])
        self.password, self._token = secrets.token_hex(), ""

    def try_judging(self, serve: Words, imports: str = "sys") -> None:
        """Starts the site, has right programs judged, and stops it as Ctrl-C would."""
        server = subprocess.Popen(serve, stdin=subprocess.DEVNULL, start_new_session=True)
        try:
            wait_for(lambda: self._is_up(server), START_TIMEOUT_S, "the site")
            login = {"username": "admin", "password": self.password}
            self._token = self._call("api/v1/tokens", login)["token"]
            python = (ACCEPTED / "matching.py").read_text()
            verdicts = {
                self._judge("C", "c", (ACCEPTED / "named_files.c").read_text()),
                self._judge("C++", "cpp", (ACCEPTED / "matching.cpp").read_text()),
                self._judge("Java", "java", (ACCEPTED / "Matching.java").read_text()),
                self._judge(f"Python with {imports}", "python3", f"import {imports}\n{python}"),
                self._judge("Python, 100,000 deep", "python3", DEEP_RECURSION + python),
            }
        finally:
            with suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGINT)
            server.wait(60)
        if verdicts != {"AC"}:
            raise RuntimeError("a right program was rejected")

    def _is_up(self, server: "subprocess.Popen[bytes]") -> bool:
        if server.poll() is not None:
            raise RuntimeError("the site ended")
        with suppress(OSError), self._open("healthz"):
            return True
        return False

    def _judge(self, title: str, language: str, source: str) -> str:
        body = {"problem": "boardcovering", "language": language, "source": source}
        path = f"api/v1/submissions/{self._call('api/v1/submissions', body)['id']}"
        wait_for(lambda: self._call(path)["state"] == "done", VERDICT_TIMEOUT_S, title)
        result = self._call(path)
        print(f"{title}: {result['verdict']} {result['message']}", flush=True)
        return str(result["verdict"])

    def _call(self, path: str, body: object = None) -> Any:
        with self._open(path, json.dumps(body).encode() if body else None) as response:
            return json.load(response)

    def _open(self, path: str, body: bytes | None = None) -> Any:
        headers = {"Authorization": f"Bearer {self._token}"} if self._token else {}
        request = urllib.request.Request(f"http://127.0.0.1:{self.port}/{path}", body, headers)
        return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, None, 60)


def try_make(folder: Path, suite: str, tests: str | None) -> None:
    """Bullseye has an old Python and a user with sudo. The others have no Python, and only root."""
    root, is_old = folder / suite, suite == "bullseye"
    shutil.rmtree(root, ignore_errors=True)
    run("cp", "-a", bare_root(folder, suite), root)
    copy_checkout(root / CLONE)
    setup = "apt-get update -qq && apt-get install -y -qq --no-install-recommends make"
    user = ["env", "HOME=/root"]
    if is_old:
        setup += f" python3 sudo && useradd -u {TEACHER_UID} teacher"
        setup += " && chown -R teacher: /home/teacher"
        setup += " && echo 'teacher ALL=NOPASSWD: ALL' >/etc/sudoers.d/teacher"
        user = ["setpriv", "--reuid", TEACHER_UID, "--regid", TEACHER_UID, "--init-groups", "env"]
        user += ["HOME=/home/teacher", "PATH=/usr/bin:/bin"]
        user += [f"UV_PYTHON_DOWNLOADS_JSON_URL={offer_python(root)}"]
    run(*inside(root, "env", "DEBIAN_FRONTEND=noninteractive", "sh", "-c", f"({setup}) >/dev/null"))

    site = Site()
    make = [*user, f"ADJUDGE_ADMIN_PASSWORD={site.password}", "make", "-C", f"/{CLONE}"]
    site.try_judging(inside(root, *make, "run", f"ARGS=--port {site.port}"))
    if tests is None:
        # Bullseye has no headless Chromium, and its Rust and its Python are too old.
        tests = f"{TESTS} -k 'not (rust or pytest)'" if is_old else f"{TESTS} {NEWER_TESTS}"
    run(*inside(root, *make, "test", f"ARGS={tests}"))


def try_image(folder: Path) -> None:
    storage, context = folder / "image", folder / "image/context"
    shutil.rmtree(storage, ignore_errors=True)
    copy_checkout(context)
    buildah: list[str | Path] = ["unshare", "--mount", "env", "BUILDAH_ISOLATION=chroot"]
    buildah += ["buildah", "--root", storage / "root", "--runroot", storage / "run"]
    run(*buildah, "from", "--name", "bare", "scratch")
    run(*buildah, "add", "--quiet", "bare", bare_root(folder, "trixie"), "/")
    run(*buildah, "commit", "--quiet", "--rm", "bare", "localhost/bare")
    base = ["--pull-never", "--build-arg", "BASE=localhost/bare"]
    run(*buildah, "build", *base, "--tag", "localhost/adjudge", context)
    run(*buildah, "from", "--pull-never", "--name", "site", "localhost/adjudge")

    site = Site()
    options = ["--cap-drop", "ALL", "--env", f"ADJUDGE_ADMIN_PASSWORD={site.password}"]
    serve = f'[ "$(id -un)" = adjudge ] && exec adjudge serve --port {site.port}'
    site.try_judging([*buildah, "run", *options, "site", "--", "sh", "-c", serve], "numpy")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    everything = ["bullseye", "bookworm", "trixie", "image"]
    parser.add_argument("systems", nargs="*", default=everything, help="Debian releases, or image")
    parser.add_argument("--folder", type=Path, default="/var/cache/adjudge-roots")
    parser.add_argument("--tests", help="pytest's arguments, in place of a short selection")
    options = parser.parse_args()
    tools = {"bullseye": "micromamba", "image": "buildah"}
    needed = ["debootstrap", "git", *(tools[name] for name in options.systems if name in tools)]
    if os.geteuid() or not all(map(shutil.which, needed)):
        parser.error(f"run this as root, with these on PATH: {', '.join(needed)}")
    folder = options.folder.resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    outcomes = dict.fromkeys(options.systems, "passed")
    for name in outcomes:
        print(f"== {name}", flush=True)
        try:
            if name == "image":
                try_image(folder)
            else:
                try_make(folder, name, options.tests)
        except (OSError, RuntimeError, subprocess.SubprocessError) as error:
            outcomes[name] = f"failed: {error}"
    for name, outcome in outcomes.items():
        print(f"{name} {outcome}")
    return int(set(outcomes.values()) != {"passed"})


if __name__ == "__main__":
    sys.exit(main())
