"""Things that solvers really write, which a runtime's defaults or the sandbox could misjudge."""

import pytest

from judge.languages.definition import fill


def java(body):
    return f"""import java.nio.file.*;
        class A {{ public static void main(String[] a) throws Exception {{ {body} }} }}"""


def in_java_thread(body):
    return java(f'new Thread(null, () -> {{ {body} }}, "", 1 << 26).start();')


ASYNCIO = """import asyncio
async def main(): print(await asyncio.to_thread(lambda: 3))
asyncio.run(main())"""
LONG_INTEGER = f"print(len(str({'9' * 5000})) - 4997)"
WIDE_TEXT = """#include <locale.h>
    #include <wchar.h>
    int main() {
        wchar_t word[9] = {0};
        setlocale(LC_ALL, ""); wscanf(L"%ls", word); wprintf(L"%d", (int)wcslen(word)); }"""
DEEP_CACHE = """import functools, sys, threading
sys.setrecursionlimit(10**6)
dive = functools.lru_cache(None)(lambda n: n and dive(n - 1) + 1)
"""
BESIDE_SCRIPT = """import os, sys
name = os.path.join(sys.path[0], "a")
with open(name, "w") as file: file.write("abc")
print(os.path.getsize(name))"""
DYING_THREAD = "import threading; threading.Thread(target=lambda: 1 / 0).start()"

RIGHT = {  # Each is given "żół", and prints 3.
    "java, file channels and temporary files": java("""Path copy = Files.createTempFile("a", "b");
        Files.writeString(copy, Files.readString(Path.of("/dev/stdin")));
        System.out.print(Files.readAllLines(copy).get(0).length());"""),
    "java, one array of nearly the limit": java(
        "var b = new byte[250 << 20]; System.out.print(b[0] + 3);"
    ),
    "python3, asyncio": ASYNCIO,
    "python3, long integers": LONG_INTEGER,
    "pypy3, long integers": LONG_INTEGER,
    "python3, a thread that dies after the answer": f"print(3); {DYING_THREAD}",
    "python3, deep recursion through C": DEEP_CACHE + "print(dive(10**5) - 99997)",
    "python3, the same in a thread": DEEP_CACHE
    + """threading.stack_size(1 << 27)
threading.Thread(target=lambda: print(dive(10**5) - 99997)).start()""",
    "c, the kernel's note to the loader": """#include <errno.h>
        #include <stdio.h>
        #include <sys/prctl.h>
        int main() {
            char note[512];
            int is_known = prctl(0x41555856, note, sizeof note, 0, 0) > 0 || errno == EINVAL;
            printf("%d", is_known + 2 * fread(note, 16, 1, fopen("/proc/self/auxv", "r"))); }""",
    "python3, a timer that never hides a file": """import os, signal
signal.signal(signal.SIGALRM, lambda *_: None); signal.setitimer(0, 0.001, 0.001)
print(3 * all(os.path.exists(__file__) for _ in range(20000))); signal.setitimer(0, 0)""",
    "python3, files written after the peak of memory": """import time
kept = b'x' * (170 << 20); del kept
open('a', 'w').truncate(130 << 20); print(3)""",
    "python3, shared memory": "import multiprocessing as m; print(m.Value('i', 3).value)",
    "python3, a name that is no folder": """import os
open('a', 'w')
try: os.rename('a', 'missing/')
except NotADirectoryError: print(3)""",
    "pypy3, a file beside the script": BESIDE_SCRIPT,
    "python3, a file beside the script": BESIDE_SCRIPT,
    "javascript, a file beside the script": """const fs = require("fs"), name = __dirname + "/a";
        fs.writeFileSync(name, "abc"); console.log(fs.statSync(name).size);""",
    "c, wide characters": WIDE_TEXT,
    "cpp, wide characters": WIDE_TEXT,
    "javascript, garbage beside a full heap": """
        const kept = Array.from({length: 2500000}, (_, i) => [i]);
        for (let i = 0; i < 60; i++) { new Float64Array(1e6).fill(1); new Array(2e5).fill(i); }
        console.log(kept[3][0]);""",
}
WRONG = {
    "java, a thread that dies": (in_java_thread("a[0] = null;"), "RTE", "uncaught exception"),
    "java, a thread out of memory": (
        in_java_thread("System.out.print(new long[1 << 28].length);"),
        "MLE",
        "its 256 MiB",
    ),
    "java, a listener": (
        java("new java.net.ServerSocket(0, 1, java.net.InetAddress.getLoopbackAddress());"),
        "RTE",
        "use the network",
    ),
    "java, a process after a file channel": (
        java('Files.writeString(Path.of("a"), ""); new ProcessBuilder("true").start();'),
        "RTE",
        "another process",
    ),
    "python3, a thread that dies": (DYING_THREAD, "RTE", "uncaught exception"),
    "python3, a pool of processes": (
        "import multiprocessing\nif __name__ == '__main__': multiprocessing.Pool(2)",
        "RTE",
        "tried to start another process",
    ),
    "python3, files left open": ("[open(str(n), 'w') for n in range(200)]", "RTE", "128 at once"),
    "python3, a symbolic link": ("import os; os.symlink('a', 'b')", "RTE", "a symbolic link"),
    "python3, a prompt": ("print('Enter two numbers: ', 3)", "WA", "Prompts and labels count"),
    "python3, its own limit of time": (
        "import resource; resource.setrlimit(resource.RLIMIT_CPU, (1, 1))\nwhile True: pass",
        "RTE",
        "SIGKILL",
    ),
    "c, a header of Windows": ("#include <conio.h>", "CE", "only on Windows"),
    "cpp, a function of Visual Studio": ('int main() { scanf_s(""); }', "CE", "without the _s"),
    "javascript, a process": ("require('child_process').execSync('true')", "RTE", "another proc"),
    "c, a main that returns nothing": ('void main() { puts("3"); }', "RTE", "return 0"),
    "c, gigabytes of globals": (
        "int a[99999][99999], b[99999][99999]; int main() { return a[0][0] + b[0][0]; }",
        "CE",
        "global arrays",
    ),
    "go, a library": ("package solution\nfunc Add() {}", "CE", "package main"),
    "pascal, a library": ("unit solution; interface implementation end.", "CE", "a library"),
    "rust, a library": ('#![crate_type = "lib"]', "CE", "a library"),
}


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_program_is_accepted(judge, name):
    report = judge(name.split(",")[0], RIGHT[name], [("żół\n", "3")], time_ms=10_000)
    assert report.verdict == "AC", report.message


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_program_is_told_its_own_fault(judge, name):
    source, verdict, words = WRONG[name]
    report = judge(name.split(",")[0], source, [("", "3")], time_ms=10_000)
    assert report.verdict == verdict, report.message
    assert words in report.public_message


def test_counting_many_files_does_not_use_up_a_programs_time(judge):
    source = """#include <stdio.h>
        int main() {
            char name[9];
            for (int i = 0; i < 8000; i++) sprintf(name, "%d", i), fclose(fopen(name, "w"));
            for (int i = 0; i < 8000; i++) sprintf(name, "%d", i), remove(name);
            puts("3"); }"""
    report = judge("c", source, [("", "3")], time_ms=3000)
    assert report.verdict == "AC", report.message


def test_a_program_is_not_blamed_for_its_runtimes_probe_of_the_network(judge):
    report = judge("java", java('Files.writeString(Path.of("a"), "");'))
    assert report.verdict == "WA"
    assert "network" not in report.message


@pytest.mark.parametrize(
    ("values", "filled"),
    [({"memory_mib": "64"}, "96m"), ({"memory_mib": "LIMIT"}, "LIMIT+32m"), ({}, None)],
)
def test_a_placeholder_may_add_to_a_number(values, filled):
    assert fill(["{memory_mib+32}m"], values) == [filled or "{memory_mib+32}m"]
