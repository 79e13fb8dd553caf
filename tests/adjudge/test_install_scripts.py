"""The install scripts' choices, on a machine whose Pythons, uv and apt are stand-ins."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]
[PINNED_UV] = re.findall(r"^uv==(.*)", (CHECKOUT / "constraints.txt").read_text(), re.MULTILINE)
[(OLDEST, NEWEST)] = re.findall(
    r"OLDEST=(\d+) NEWEST=(\d+)", (CHECKOUT / "scripts/install-python").read_text()
)
TOO_NEW = int(NEWEST) + 1
REAL_TOOLS = "cat chmod cksum cp env grep ls mkdir rm sed seq tee tr true"

PYTHON = """
case "$*" in
"-I -c "*) exec '{real}' -I -c "import sys, sysconfig; {change}; exec(sys.argv[1])" "$3" ;;
"-I -m venv .tools") mkdir -p .tools/bin && cp "$0" .tools/bin/python ;;
*"pip install"*) cp "$HOME/uv" .tools/bin/uv ;;
esac
"""
UV = f"""
[ "$1" != --version ] || {{ echo 'uv {PINNED_UV} (linux)'; exit; }}
echo "uv $*" >>"$HOME/log"
case "$*" in
*--managed-python*) mkdir -p .venv/bin && cp "$HOME/download" .venv/bin/python ;;
venv*) mkdir -p .venv/bin && cp "$4" .venv/bin/python ;;
*--dry-run) [ ! -e "$HOME/offline" ] ;;
*) [ ! -e "$HOME/interrupt" ] ;;
esac
"""
APT_CACHE = """grep -h "${2%?} " "$HOME/packages" | sed 's/[^ ]*/  Candidate:/'"""
APT_GET = """
echo "apt-get $*" >>"$HOME/log"
for word; do [ ! -f "$HOME/$word" ] || cp "$HOME/$word" "$HOME/bin"; done
[ "$1" != update ] || [ ! -e "$HOME/dead-source" ]
"""


class Machine:
    def __init__(self, home):
        self.home, self.clone = home, home / "my judge"
        shutil.copytree(CHECKOUT / "scripts", self.clone / "scripts")
        for name in ("pyproject.toml", "constraints.txt"):
            shutil.copy(CHECKOUT / name, self.clone)
        self.add("uv", UV)
        self.add("bin/apt-cache", APT_CACHE)
        self.add("bin/apt-get", APT_GET)
        self.add("bin/id", "echo 0")
        self.offer()
        for name in REAL_TOOLS.split():
            (home / "bin" / name).symlink_to(shutil.which(name))

    def add(self, name, script=""):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    def add_python(self, name, minor, level="final", change="pass"):
        change += f"; sys.version_info = (3, {minor}, 0, '{level}', 0)"
        self.add(name, PYTHON.format(real=sys.executable, change=change))

    def offer(self, *packages):
        (self.home / "packages").write_text("".join(f"{line}\n" for line in packages))

    def run(self, script="install-python", *arguments):
        """Returns the exit status, and keeps what uv and apt were asked in `log`."""
        (self.home / "log").write_text("")
        done = subprocess.run(
            [f"scripts/{script}", *arguments],
            cwd=self.clone,
            env={"HOME": self.home, "PATH": f"{self.home}/bin:{self.home}/other bin"},
            capture_output=True,
            text=True,
        )
        self.log, self.errors = (self.home / "log").read_text(), done.stderr
        return done.returncode

    def installed_minor(self):
        assert self.run() == 0, self.errors
        assert "pip install" in self.log
        return int(re.search(r"\(3, (\d+)", (self.clone / ".venv/bin/python").read_text())[1])


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


@pytest.fixture
def installed(machine):
    machine.add_python("bin/python3", 12)
    assert machine.run() == 0
    return machine


@pytest.mark.parametrize("minor", [OLDEST, NEWEST])
def test_the_systems_python_is_used_where_it_can_be(machine, minor):
    machine.add_python("bin/python3", minor)
    machine.add_python("bin/python3.13", 13)
    assert machine.installed_minor() == int(minor)
    assert "apt-get" not in machine.log


@pytest.mark.parametrize(
    "unfit",
    [
        {"minor": 10},
        {"minor": TOO_NEW},
        {"minor": 11, "level": "candidate"},
        {"minor": 12, "change": "sys.modules['sqlite3'] = None"},
        {"minor": 12, "change": "sys.implementation.name = 'pypy'"},
    ],
)
def test_an_unfit_python_is_passed_over_for_one_later_on_the_path(machine, unfit):
    machine.add_python("bin/python3", **unfit)
    machine.add(f"bin/python3.{NEWEST}", "exit 127")  # As pyenv's shims do.
    machine.add_python("other bin/python3", 13)
    assert machine.installed_minor() == 13


def test_with_no_python_at_all_the_distributions_is_installed(machine):
    machine.add_python("python3", 13)
    assert machine.installed_minor() == 13
    assert "python3-venv" in machine.log


def test_the_distributions_other_python_comes_before_a_download(machine):
    machine.add_python("bin/python3", TOO_NEW)
    machine.add_python("python3.13", 13)
    machine.offer("python3.14 (none)", "python3.13 3.13.5-2~24.04")
    assert machine.installed_minor() == 13


def test_ubuntu_22_04_downloads_a_python_that_has_wheels(machine):
    machine.add_python("bin/python3", 10)
    machine.offer("python3.11 3.11.0~rc1-1~22.04")
    machine.add_python("download", NEWEST)
    assert machine.installed_minor() == int(NEWEST)
    assert f"--python >=3.{OLDEST},<3.{TOO_NEW} " in machine.log
    assert "apt-get" not in machine.log


def test_with_no_download_it_says_what_to_do_and_that_works(machine):
    machine.add_python("bin/python3", 10)
    assert machine.run() == 2
    assert f"needs Python 3.{OLDEST} to 3.{NEWEST}" in machine.errors
    assert "put its bin folder on PATH" in machine.errors
    machine.add_python("other bin/python3", 12)
    assert machine.installed_minor() == 12


def test_what_a_failed_install_left_is_replaced(machine):
    machine.add_python("bin/python3", 12)
    machine.add_python("my judge/.venv/bin/python", TOO_NEW)
    machine.add("my judge/.tools/bin/uv", "exit 139")
    assert machine.installed_minor() == 12


def test_an_environment_whose_python_was_upgraded_is_made_again(installed):
    no_libraries = "sysconfig.get_path = lambda _: '.venv/lib/python3.13'"
    installed.add_python("my judge/.venv/bin/python", 13, change=no_libraries)
    assert installed.installed_minor() == 12


def test_nothing_is_installed_twice(installed):
    assert (installed.run(), installed.log) == (0, "")
    assert installed.run("install-python", "dev") == 0
    assert ".[dev]" in installed.log and "uv venv" not in installed.log
    assert (installed.run("install-python", "dev"), installed.log) == (0, "")
    assert (installed.run(), installed.log) == (0, "")


def test_a_moved_clone_or_a_new_pin_is_installed_again(installed):
    installed.clone = installed.clone.rename(installed.home / "moved")
    assert installed.run() == 0 and "--reinstall" in installed.log
    with (installed.clone / "constraints.txt").open("a") as pins:
        pins.write("one-more==1\n")
    assert installed.run() == 0 and "--reinstall" in installed.log


def test_an_interrupted_install_is_done_again(installed):
    installed.add("interrupt")
    assert installed.run("install-python", "dev") == 2
    (installed.home / "interrupt").unlink()
    assert installed.run() == 0 and "--reinstall" in installed.log


def test_an_install_that_finds_no_network_leaves_the_site_able_to_start(installed):
    installed.add("offline")
    assert installed.run("install-python", "dev") == 2
    assert (installed.run(), installed.log) == (0, "")


def test_a_user_without_sudo_gets_the_command_for_root(machine):
    machine.add("bin/id", "echo 1000")
    assert (machine.run("install-packages", "run"), machine.log) == (2, "")
    assert re.search(r"Have root run this.*\n.*apt-get install .*python3 gcc", machine.errors)


def test_a_dead_source_or_a_missing_package_for_tests_does_not_stop_the_rest(machine):
    machine.add("dead-source")
    machine.offer("rustc 1.63.0+dfsg1-2")
    assert machine.run("install-packages", "test") == 0
    assert re.search(r"apt-get install .* g\+\+ .* rustc$", machine.log)
    assert "apt has no pypy3" in machine.errors


@pytest.mark.parametrize("processor", ["x86_64", "aarch64"])
@pytest.mark.parametrize("minor", range(int(OLDEST), TOO_NEW))
def test_every_library_is_pinned_and_has_a_wheel_for_ubuntu_22_04(minor, processor):
    command = [shutil.which("uv") or ".tools/bin/uv", "pip", "compile", "pyproject.toml"]
    command += ["--extra=dev", "--constraint=constraints.txt", "--only-binary=:all:"]
    command += ["--python", sys.executable, f"--python-version=3.{minor}"]
    command += [f"--python-platform={processor}-manylinux_2_35", "--no-annotate", "--no-header"]
    chosen = subprocess.check_output(command, cwd=CHECKOUT, text=True).split()
    assert set(chosen) - set((CHECKOUT / "constraints.txt").read_text().split()) == set()
