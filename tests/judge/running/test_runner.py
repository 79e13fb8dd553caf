import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

from judge.sandbox.box import Box
from tests.servers import descendants, wait_until

# Spins until the process has used the milliseconds of CPU time given in its input.
SPIN = """#include <pthread.h>
#include <stdio.h>
#include <time.h>
long wanted_ms;
void *spin(void *unused) { while (clock() / 1000 < wanted_ms) for (volatile int i = 0; i < 9999; i++); }
int main(void) {
    pthread_t other;
    scanf("%ld", &wanted_ms);
    pthread_create(&other, 0, spin, 0);
    pthread_join(other, 0);
    puts("done");
}"""  # noqa: E501


@pytest.fixture
def runs(monkeypatch):
    """The commands that boxes have run on a test's input."""
    commands, real_run = [], Box.run

    def run(box, command, stdin=b""):
        commands.extend([command] if stdin.isdigit() else [])
        return real_run(box, command, stdin)

    monkeypatch.setattr(Box, "run", run)
    return commands


@pytest.mark.parametrize(
    ("used_ms", "verdict", "run_count"), [(200, "AC", 1), (520, "TLE", 2), (900, "TLE", 1)]
)
def test_threads_count_and_only_a_near_miss_is_run_again(judge, runs, used_ms, verdict, run_count):
    report = judge("c", SPIN, [(str(used_ms), "done")], time_ms=500)
    assert (report.verdict, len(runs)) == (verdict, run_count)
    assert report.tests[0].cpu_ms >= min(used_ms, 600)


def test_memory_is_the_programs_own_whatever_the_judge_holds(judge):
    ballast = b"x" * (200 << 20)
    report = judge("c", SPIN, [("0" + " " * 30_000_000, "done")])
    assert 0 < report.tests[0].memory_kib < 4096 < len(ballast)


def test_judging_stops_at_the_first_rejection_and_names_the_test(judge):
    report = judge("python3", "print(3)", [("", "3"), ("", "4"), ("", "3")])
    assert [test.verdict for test in report.tests] == ["AC", "WA"]
    assert (report.verdict, report.score) == ("WA", 0)
    assert report.message.startswith("Test secret/2: ")


@pytest.mark.parametrize("source", ["print(input())", "raise SystemExit(input())"])
def test_a_program_cannot_echo_a_secret_test_to_its_author(judge, source):
    report = judge("python3", source, [("secretinput", "secretanswer")])
    assert "secretinput" in report.message
    for said in (report.public_message, report.tests[0].public_message):
        assert said
        assert "secretinput" not in said
        assert "secretanswer" not in said


def test_bytes_that_are_not_text_are_a_wrong_answer_that_can_be_stored(judge):
    for end, verdict in (("", "WA"), ("; exit(1)", "RTE")):
        source = rf"import os; [os.write(f, b'\xfe\0\x1b[2J') for f in (1, 2)]{end}"
        report = judge("python3", source)
        assert report.verdict == verdict
        assert "\\xfe" in report.message
        assert not {"\0", "\x1b"} & set(report.message)


@pytest.mark.parametrize(
    "source",
    [
        "print(input())",
        "print(open('/dev/stdin').read(), file=open('/dev/stdout', 'w'))",
        "open('SZA.OUT', 'w').write(open('SZA.IN').read())",
        "open('sza.out', 'w').write(open('sza.in').read()); print('chatter')",
        "open('Sza.Out', 'w').write(input())",
        "n = input(); open('SZA.OUT', 'w').write(n) if n == '1' else print(n)",
    ],
)
def test_named_files_and_streams_both_work(judge, source):
    cases = [("1", "1"), ("2", "2")]
    report = judge("python3", source, cases, input_file="SZA.IN", output_file="SZA.OUT")
    assert report.verdict == "AC", report.message


def test_an_input_file_is_not_counted_as_the_programs_memory(judge):
    cases = [("0" + " " * 20_000_000, "done")]
    assert judge("c", SPIN, cases, memory_mib=16, input_file="SZA.IN").verdict == "AC"


def test_a_missing_toolchain_is_a_judge_error_not_the_solvers(machine, judge, monkeypatch):
    monkeypatch.setattr(machine, "_toolchains", {})
    monkeypatch.setenv("PATH", "/nowhere")
    report = judge("c", SPIN)
    assert report.verdict == "JE"
    assert "gcc is not installed" in report.message


@pytest.mark.parametrize(
    ("child", "verdict"),
    [
        ("print(3)", "AC"),
        ("print(3, flush=True); os.fork() or time.sleep(60)", "AC"),
        ("kept = b'x' * (300 << 20)", "MLE"),
        ("sum(range(10**12))", "TLE"),
        ("f = open('a', 'wb'); os.remove('a'); f.truncate(300 << 20); time.sleep(0.5)", "MLE"),
    ],
)
def test_where_solutions_may_fork_their_children_share_the_limits(judge, child, verdict):
    source = f"import os, time\nif os.fork(): os.wait()\nelse: {child}"
    report = judge("python3", source, [("", "3")], time_ms=400, may_fork=True)
    assert report.verdict == verdict, report.message


def test_a_pause_of_the_whole_machine_is_not_the_programs_fault(judge):
    source = '#include <stdio.h>\n#include <unistd.h>\nint main() { usleep(500000); puts("3"); }'

    def running_program():
        for pid in set(descendants(os.getpid())) - earlier:
            with suppress(OSError):
                if Path(f"/proc/{pid}/comm").read_text() == "program\n":
                    return pid
        return None

    earlier = set(descendants(os.getpid()))
    with ThreadPoolExecutor(1) as pool:
        report = pool.submit(judge, "c", source, [("", "3\n")], time_ms=100)
        wait_until(running_program, "the program")
        paused = set(descendants(os.getpid())) - earlier
        for number, wait_s in ((signal.SIGSTOP, 2), (signal.SIGCONT, 0)):
            for pid in paused:
                with suppress(ProcessLookupError):
                    os.kill(pid, number)
            time.sleep(wait_s)
    assert report.result().verdict == "AC"
