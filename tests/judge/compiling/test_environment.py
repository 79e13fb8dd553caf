import secrets
import shutil

import pytest

from judge.machine import Machine
from judge.running.outcome import JuryError
from judge.sandbox.command import Command
from judge.settings import JudgeSettings
from problems.libraries.pinning import pin_libraries
from problems.model import Libraries
from tests.package_index import PackageIndex


@pytest.fixture
def index(tmp_path):
    return PackageIndex(tmp_path / "index")


def pinned(machine, index, store, *requirements, python=None):
    python = python or machine.toolchain("python3").version(machine.cache_dir)
    return pin_libraries(Libraries(requirements=requirements), None, [python], store, index.url)


def printed(machine, environment, code):
    python = machine.toolchain("python3")
    command = Command([str(python.tool), "-c", code], 9000, 30_000, 1 << 20, 4096, environment.env)
    with machine.sandbox.open_box([*python.readable, *environment.readable]) as box:
        run = box.run(command)
    return (run.stdout + run.stderr).decode().strip()


@pytest.mark.parametrize("without", [(), ("namespaces",)])
def test_a_build_script_runs_once_and_only_in_the_sandbox(index, store, tmp_path, without):
    machine = Machine(JudgeSettings(), without=without)
    secret = tmp_path / "secret"
    secret.write_text("read")
    script = f"""# {secrets.token_hex()}
import tool
try:
    said = open({str(secret)!r}).read()
except OSError:
    said = "refused, with tool " + tool.VERSION"""
    index.add_source("built", "1", script, needs=["plain"], build_needs=["tool"])
    index.add_wheel("plain", "2")
    index.add_wheel("tool", "3")
    libraries = pinned(machine, index, store, "built")
    shutil.rmtree(index.folder)

    environment = machine.environment(libraries, store)

    code = "import built, plain; print(built.SAID, plain.VERSION)"
    assert printed(machine, environment, code) == "refused, with tool 3 2"
    assert "No module named 'tool'" in printed(machine, environment, "import tool")
    assert "Error" in printed(machine, environment, "import plain; open(plain.__file__, 'w')")
    shutil.rmtree(store.root)
    assert Machine(JudgeSettings()).environment(libraries, store) == environment


def test_a_failed_build_is_the_assignments_fault_and_says_why(machine, index, store):
    index.add_source("broken", "1", "raise SystemExit('no Fortran here')")
    with pytest.raises(JuryError, match=r"(?s)cannot be installed.*no Fortran here"):
        machine.environment(pinned(machine, index, store, "broken"), store)


def test_another_python_takes_the_same_files_unless_they_are_compiled(machine, index, store):
    index.add_wheel("plain", "2")
    libraries = pinned(machine, index, store, "plain", python="3.99.0")
    environment = machine.environment(libraries, store)
    assert printed(machine, environment, "import plain; print(plain.VERSION)") == "2"

    index.add_wheel("compiled", "1", tag="cp399-none-any")
    libraries = pinned(machine, index, store, "compiled", python="3.99.0")
    with pytest.raises(JuryError, match=r"downloaded for Python 3\.99"):
        machine.environment(libraries, store)
