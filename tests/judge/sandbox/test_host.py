import os
import shutil
import signal
import subprocess
import sys

import pytest

from judge.compiling.program import submitted_source
from judge.sandbox import host, scratch, streams
from judge.sandbox.command import Command, SandboxError, Stop
from judge.sandbox.host import Sandbox
from tests.servers import descendants, is_alive, wait_until

MODES = pytest.mark.parametrize("without", [(), ("namespaces",)])


def shell(script, wall_ms=60_000):
    return Command(["/bin/sh", "-c", script], 60_000, wall_ms, 1 << 20, 1 << 20)


def test_with_neither_layer_it_refuses_and_gives_both_fixes(machine, monkeypatch):
    monkeypatch.setenv("PATH", "/nowhere")
    with pytest.raises(SandboxError, match=r"(?s)nothing is judged.*Landlock.*install bubblewrap"):
        Sandbox(machine.cache_dir, without=["landlock"])


def test_where_namespaces_are_blocked_the_inner_layer_serves(machine, tmp_path, monkeypatch):
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'No permissions for a namespace' >&2; exit 1")
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    sandbox = Sandbox(machine.cache_dir)
    assert sandbox.layers == ["seccomp", "landlock"]
    assert "No permissions" in sandbox.missing["namespaces"]


@pytest.mark.parametrize(("scope", "is_named"), [("1\n", False), ("2\n", True)])
def test_a_kernel_that_forbids_tracing_is_named(tmp_path, monkeypatch, scope, is_named):
    monkeypatch.setattr(host, "_PTRACE_SCOPE", tmp_path / "scope")
    (tmp_path / "scope").write_text(scope)
    assert ("ptrace_scope=1" in host.tracing_trouble()) == is_named


def test_without_gcc_it_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "/nowhere")
    with pytest.raises(SandboxError, match="apt install gcc"):
        Sandbox(tmp_path)


@MODES
def test_a_build_leaves_no_process_and_cannot_multiply(machine, without):
    before = set(descendants(os.getpid()))
    with Sandbox(machine.cache_dir, without=without).open_box(building=True) as box:
        idle = set(descendants(os.getpid()))
        assert box.run(shell("(setsid sleep 30 &); (sleep 30 &); true")).measurement.succeeded
        many = box.run(shell("for i in $(seq 400); do sleep 30 & done; wait"))
        assert many.measurement.stop is Stop.THREADS
        assert set(descendants(os.getpid())) == idle
    assert set(descendants(os.getpid())) == before


@MODES
@pytest.mark.parametrize("victim", ["supervisor", "program"])
def test_a_kill_from_outside_is_no_fault_of_the_program_and_ends_it(machine, without, victim):
    before = set(descendants(os.getpid()))
    with Sandbox(machine.cache_dir, without=without).open_box() as box:
        ours = [pid for pid in descendants(os.getpid()) if pid not in before]
        stream = streams.output_stream()
        box.start(shell("exec sleep 30"), (stream,) * 3)
        os.close(stream)
        [program] = wait_until(lambda: descendants(ours[-1]), "the program")
        os.kill(program if victim == "program" else ours[-1], signal.SIGKILL)
        with pytest.raises(SandboxError):
            box.finish()
    wait_until(lambda: not is_alive(program), "the program to end", timeout_s=20)


def test_a_full_disk_is_no_fault_of_the_program(machine, monkeypatch):
    monkeypatch.setattr(scratch, "MIN_FREE_BYTES", 1 << 60)
    with machine.sandbox.open_box() as box:
        assert box.run(shell("echo fine")).stdout == b"fine\n"
        with pytest.raises(SandboxError, match="is full"):
            box.run(shell("echo cut short > file"))


@MODES
def test_a_killed_judge_takes_its_box_along(machine, tmp_path, without):
    script = f"""
from pathlib import Path
from judge.sandbox.host import Sandbox
from judge.sandbox.command import Command
box = Sandbox(Path({str(machine.cache_dir)!r}), without={without}).open_box()
box.start(Command([{shutil.which("sleep")!r}, "60"], 60000, 60000, 65536, 1), (1, 1, 1))
print(flush=True)
box.finish()"""
    options = {"stdout": subprocess.PIPE, "env": os.environ | {"TMPDIR": str(tmp_path)}}
    with subprocess.Popen([sys.executable, "-c", script], **options) as judge:
        judge.stdout.readline()
        wanted = 2 if without else 3
        wait_until(lambda: len(descendants(judge.pid)) == wanted, "the program")
        boxed = descendants(judge.pid)
        judge.kill()
    wait_until(lambda: not any(map(is_alive, boxed)), "the box to end", timeout_s=20)


@pytest.fixture
def crowded_core():
    """Until the test ends, what it starts shares one core with seven busy processes."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    spin = ["/bin/sh", "-c", "while :; do :; done"]
    crowd = [subprocess.Popen(spin, start_new_session=True) for _ in range(7)]
    yield
    for process in crowd:
        process.kill()
        process.wait()
    os.sched_setaffinity(0, cores)


@pytest.mark.parametrize("start", ["work();", "if (fork()) wait(0); else work();"])
def test_waiting_for_a_core_is_not_held_against_a_program_or_its_child(machine, request, start):
    source = f"""#include <time.h>
        int fork(void), wait(int *);
        void work(void) {{ while (clock() < CLOCKS_PER_SEC / 10) continue; }}
        int main(void) {{ {start} }}"""
    program = machine.build(submitted_source(machine.languages["c"], source.encode()))
    command = program.command(cpu_ms=1000, wall_ms=400, memory_mib=64, output_mib=1)
    request.getfixturevalue("crowded_core")
    with machine.sandbox.open_box(program.readable, forking=True) as box:
        assert box.run(command).measurement.succeeded
