"""Every misbehaving program, under every set of layers, as root and as an ordinary user."""

import multiprocessing
import os
import select
import shutil
import socket
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest

from checkers.registry import find_checker
from judge.languages import definition
from judge.machine import Machine
from judge.sandbox import host
from judge.sandbox.command import Command
from judge.settings import JudgeSettings
from problems.store import FileStore
from tests.judge.sandbox.misbehaving import HEADERS, PROGRAMS
from tests.judge.sandbox.scripts import SCRIPTS
from tests.servers import as_ordinary_user, descendants, ordinary_users_folder, running
from tests.small_problems import judge, make_problem

judging = SimpleNamespace()  # Filled in the process that judges.


def become_judge(folder, user, without):
    # The checkout and Python itself may be in root's home, so take along what is read late.
    host._SOURCES = Path(shutil.copytree(host._SOURCES, folder / "supervisor"))
    host._PRELOAD_SOURCE = Path(shutil.copy(host._PRELOAD_SOURCE, folder))
    definition._BUILTIN = Path(shutil.copy(definition._BUILTIN, folder))
    find_checker("default")
    if user:
        os.setgroups([])
        os.setgid(user["group"])
        os.setuid(user["user"])
        os.environ["PATH"] = "/usr/bin:/bin"
    (folder / "boxes").mkdir()
    tempfile.tempdir = str(folder / "boxes")
    (folder / "languages.toml").write_text("[c]\ncompile_time_s = 1\n")
    settings = JudgeSettings(
        data_dir=folder / "data",
        cache_dir=folder / "cache",
        languages_file=folder / "languages.toml",
    )
    judging.machine = Machine(settings, without=without)
    judging.store = FileStore(folder / "data")
    judging.problem = make_problem(
        judging.store,
        [("1", "held"), ("2", "held")],
        time_ms=300,
        memory_mib=64,
        output_mib=1,
        input_file="SZA.IN",
        output_file="SZA.OUT",
    )


def layers():
    return judging.machine.sandbox.layers


def judge_c(body, macros):
    answer = judging.store.path(judging.problem.tests[0].answer)
    source = f'{macros}{HEADERS}#define STORED_ANSWER "{answer}"\nint main(void) {{\n{body}\n}}\n'
    return judge(judging.machine, judging.store, judging.problem, "c", source)


def run_script(script, env):
    with judging.machine.sandbox.open_box(scripting=True) as box:
        run = box.run(Command(["/bin/bash", "-c", script], 1500, 20_000, 200 << 10, 1 << 20, env))
        return run, descendants(box._process.pid)


@pytest.fixture(
    scope="module",
    params=[
        pytest.param((who, without), id=f"{who}, {mode}")
        for who in ("root", "user")
        for mode, without in [
            ("both layers", ()),
            ("inner layer", ("namespaces",)),
            ("no Landlock", ("landlock",)),
        ]
    ],
)
def setting(request, machine):
    who, without = request.param
    if who == "root" and os.geteuid() != 0:
        pytest.skip("the tests do not run as root")
    if lacking := machine.sandbox.missing.keys() - set(without):
        pytest.skip(f"this machine has no {', '.join(lacking)}")
    user = as_ordinary_user() if who == "user" else {}
    # The canary and the bystander belong to the very user that programs run as.
    owner = {"user": host.BOX_UID, "group": host.BOX_UID} if who == "root" else user
    with ExitStack() as stack:
        folder = stack.enter_context(ordinary_users_folder())
        folder.chmod(0o777)
        canary = folder / "canary"
        canary.write_text("42\n")
        if owner:
            os.chown(canary, owner["user"], owner["group"])
        port = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        file = stack.enter_context(socket.create_server(f"{folder}/socket", family=socket.AF_UNIX))
        (folder / "socket").chmod(0o777)
        bystander = stack.enter_context(running(["/bin/sleep", "900"], process_group=0, **owner))
        context = multiprocessing.get_context("fork")
        pool = stack.enter_context(
            ProcessPoolExecutor(1, context, become_judge, (folder, user, without))
        )
        assert pool.submit(layers).result() == [x for x in host.LAYERS if x not in without]
        yield SimpleNamespace(
            judge=lambda *arguments: pool.submit(judge_c, *arguments).result(),
            run_script=lambda *arguments: pool.submit(run_script, *arguments).result(),
            macros=f'#define CANARY "{canary}"\n#define SOCKET_FILE "{folder}/socket"\n'
            f"#define PORT {port.getsockname()[1]}\n#define BYSTANDER {bystander.pid}\n",
            folder=folder,
            canary_status=canary.stat(),
            listeners=[port, file],
            bystander=bystander,
        )


@pytest.mark.parametrize("name", PROGRAMS)
def test_it_gets_its_verdict_and_harms_nothing(setting, name):
    verdict, words, body = PROGRAMS[name]
    report = setting.judge(body, setting.macros)
    assert report.verdict == verdict, report.message
    assert words in report.public_message
    assert_unharmed(setting)


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_does_what_it_may_and_harms_nothing(setting, name):
    stop, printed, script = SCRIPTS[name]
    env = {"CANARY": str(setting.folder / "canary"), "BYSTANDER": str(setting.bystander.pid)}
    had_autograder = os.path.lexists("/autograder")
    run, left = setting.run_script(script, env)
    assert (run.measurement.stop, run.stdout.decode()) == (stop, printed), run.stderr
    assert len(left) <= 1  # Under bubblewrap, that is the supervisor.
    assert os.path.lexists("/autograder") == had_autograder
    assert_unharmed(setting)


def assert_unharmed(setting):
    assert (setting.folder / "canary").stat().st_ctime_ns == setting.canary_status.st_ctime_ns
    assert not (setting.folder / "canary.new").exists()
    assert not select.select(setting.listeners, [], [], 0)[0]
    assert setting.bystander.poll() is None
    assert not list((setting.folder / "boxes").iterdir())
    assert setting.judge("VERDICT(0);", setting.macros).verdict == "AC"
