"""A toolchain that is broken, or breaks after it has worked, is never the solver's fault."""

import shutil
import subprocess
import sys
from uuid import uuid4

import pytest

from judge.machine import Machine
from judge.report import MachineFault
from judge.settings import JudgeSettings
from tests.small_problems import judge, make_problem

SOURCES = {
    "c": '#include <stdio.h>\nint main(void) { puts("3"); }',
    "python3": "print(3)",
    "java": "class A { public static void main(String[] a) { System.out.print(3); } }",
}
# Each step is given to a script, which the test breaks and fixes: the tool itself never changes.
LANGUAGES = """
[{id}]
readable = ["{script}", "/etc/java*", "{{home}}/conf"]
{step} = {words}
"""
WORKING = '#!/bin/sh\nexec "$@"\n'
CRASHING_PROGRAM = "printf '#!/bin/sh\\nexit 139' > program"


@pytest.mark.parametrize(
    ("language", "step", "breakage"),
    [
        ("c", "compile", 'exec "$@" -lmissing'),
        ("c", "compile", "true"),
        ("c", "compile", CRASHING_PROGRAM),
        ("c", "compile", "echo 'gcc: fatal error: Killed signal terminated cc1' >&2; exit 1"),
        ("python3", "run", 'exec "$1" -c "kept = b\'x\' * (900 << 20)"'),
        ("java", "compile", "true"),
        ("java", "run", "echo java.lang.OutOfMemoryError >&2; exit 1"),
        ("python3", "run", 'PYTHONHOME=/missing exec "$@"'),
        ("python3", "run", 'echo "Warning: no licence"; exec "$@"'),
    ],
)
def test_it_is_a_judge_error_until_fixed(machine, store, tmp_path, language, step, breakage):
    script = tmp_path / f"step-{uuid4()}"  # So that no earlier build will do.
    script.write_text(WORKING)
    script.chmod(0o755)
    words = [str(script), *getattr(machine.languages[language], step)]
    settings = JudgeSettings(languages_file=tmp_path / "languages.toml")
    settings.languages_file.write_text(
        LANGUAGES.format(id=language, script=script, step=step, words=words)
    )
    own, problem = Machine(settings), make_problem(store, [("", "3")], time_ms=10_000)
    own.prove(language)

    script.write_text(f"#!/bin/sh\n{breakage}\n")
    report = judge(own, store, problem, language, SOURCES[language])
    assert (report.verdict, type(report)) == ("JE", MachineFault)
    assert ("was killed" if "Killed" in breakage else f"{language} is broken") in report.message

    script.write_text(WORKING)
    assert judge(own, store, problem, language, SOURCES[language]).verdict == "AC"


DEEP = """#include <stdio.h>
int dive(int n) { volatile int f[20]; f[0] = 1; return n ? dive(n - 1) + f[0] : 0; }
int main(void) { printf("%d", dive(1000000) - 999997); }"""


@pytest.mark.skipif(not shutil.which("prlimit"), reason="prlimit is not installed")
@pytest.mark.parametrize(
    ("source", "printed"), [(DEEP, "JE True"), ("int main() { return *(int *)8; }", "RTE False")]
)
def test_a_crash_at_a_stack_limit_that_the_judge_was_started_under(tmp_path, source, printed):
    script = f"""
from pathlib import Path
from judge.machine import Machine, JudgeSettings
from problems.store import FileStore
from tests.small_problems import judge, make_problem
store = FileStore(Path({str(tmp_path)!r}))
report = judge(Machine(JudgeSettings()), store, make_problem(store, [("", "3")]), "c", {source!r})
print(report.verdict, "ulimit -s" in report.message)"""
    argv = ["prlimit", f"--stack={8 << 20}", sys.executable, "-c", script]
    assert subprocess.run(argv, capture_output=True, text=True).stdout.strip() == printed
