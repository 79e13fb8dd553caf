"""Projects as IDEs save them, compiled and run in the sandbox."""

import shutil

import pytest

from judge.engine import judge_source
from judge.hand_ins.gathering import in_memory
from judge.hand_ins.reading import read_hand_in
from judge.hand_ins.rules import Rules
from judge.hand_ins.source import source_of
from tests.small_problems import make_problem

C_MAIN = """#include <stdio.h>
{}
int main() {{ int a, b; scanf("%d %d", &a, &b); printf("%d", add(a, b)); }}"""
C_ADD, C_HEADER = "int add(int a, int b) { return a + b; }", "int add(int, int);"
PY_MAIN, PY_ADD = "{}\nprint(add(*map(int, input().split())))", "def add(a, b): return a + b"
JAVA_MAIN = """{} public class App {{ public static void main(String[] args) {{
    var in = new java.util.Scanner(System.in);
    System.out.println(Sums.add(in.nextInt(), in.nextInt())); }} }}"""
JAVA_ADD = """{} public class Sums {{ // Zoë's
    public static int add(int a, int b) {{ return a + b; }}
    public static void main(String[] args) {{ System.out.println(add(1, 1)); }} }}"""

PROJECTS = {
    "CLion, with an include folder": {
        "hw/src/main.c": C_MAIN.format("#include <calc/add.h>"),
        "hw/src/add.c": f'#include "add.h"\n{C_ADD}',
        "hw/include/calc/add.h": C_HEADER,
        "hw/tests/check.c": '#include "unity.h"',
        "hw/cmake-build-debug/CMakeFiles/id.c": "int main() {}",
    },
    "Visual Studio": {
        "Hw/Hw/Hw.cpp": C_MAIN.format('#include "Lib\\ADD.h"').encode("utf-16"),
        "Hw/Hw/lib/add.h": C_HEADER.encode("utf-8-sig"),
        "Hw/Hw/lib/add.c": C_ADD,
        "Hw/x64/Debug/Hw.log": "",
        "Hw/Hw.sln": "",
    },
    "an included source file": {"a.cpp": C_MAIN.format('#include "b.cpp"'), "b.cpp": C_ADD},
    "Maven": {
        "hw/src/main/java/uni/App.java": JAVA_MAIN.format("package uni; import uni.build.*;"),
        "hw/src/main/java/uni/build/Sums.java": JAVA_ADD.format("package uni.build;").encode(
            "cp1252"
        ),
        "hw/src/main/java/module-info.java": "module uni { requires junit; }",
        "hw/src/test/java/uni/AppTest.java": "import org.junit.Test; class AppTest { App app; }",
        "hw/target/classes/uni/App.class": b"\xca\xfe\xba\xbe\0",
        "hw/pom.xml": "<project/>",
    },
    "BlueJ": {"App.java": JAVA_MAIN.format(""), "Sums.java": JAVA_ADD.format(""), "App.ctxt": ""},
    "Python side by side": {"run.py": PY_MAIN.format("from calc import add"), "calc.py": PY_ADD},
    "PyCharm's content root": {
        "hw/src/main.py": PY_MAIN.format("from src.lib.calc import add"),
        "hw/src/lib/calc.py": PY_ADD,
    },
    "a Python package": {
        "app/__main__.py": PY_MAIN.format("from .calc import add"),
        "app/__init__.py": "",
        "app/calc.py": f"from . import (\n  other,\n)\n{PY_ADD}",
        "app/other.py": "X = 1",
    },
    "a Python sources folder": {
        "main.py": PY_MAIN.format("from calc import add"),
        "src/calc.py": PY_ADD,
    },
    "Node": {
        "index.js": "const [a, b] = require('fs').readFileSync(0, 'utf8').split(' ').map(Number);\n"
        "console.log(require('./lib/my-sums')(a, b));",
        "lib/my-sums.js": "module.exports = (a, b) => a + b;",
    },
    "Cargo": {
        "src/main.rs": "mod calc; fn main() { let mut s = String::new(); "
        'std::io::stdin().read_line(&mut s).unwrap(); println!("{}", calc::add(&s)); }',
        "src/calc/mod.rs": "pub fn add(s: &str) -> i32 "
        "{ s.split_whitespace().map(|w| w.parse::<i32>().unwrap()).sum() }",
    },
    "a Go module": {
        "go.mod": "module hw\n",
        "main.go": 'package main\nimport ("fmt"; "hw/calc")\n'
        "func main() { fmt.Println(calc.Add(next(), next())) }",
        "read.go": 'package main\nimport "fmt"\nfunc next() (n int) { fmt.Scan(&n); return }',
        "calc/calc.go": "package calc\nfunc Add(a, b int) int { return a + b }",
    },
    "a Pascal unit": {
        "sum.pas": "uses Calc; var a, b: longint; begin readln(a, b); writeln(add(a, b)) end.",
        "calc.pas": "unit calc; interface function add(a, b: longint): longint; implementation "
        "function add(a, b: longint): longint; begin add := a + b end; end.",
    },
}


@pytest.fixture
def judge_project(machine, store):
    def judge_project(files, **fields):
        problem = make_problem(store, [("1 2\n", "3\n")], **fields)
        sent = [
            (path, in_memory(text if isinstance(text, bytes) else text.encode()))
            for path, text in files.items()
        ]
        extensions = {id_: each.extensions for id_, each in machine.languages.items()}
        hand_in = read_hand_in(sent, Rules(problem, extensions))
        language = machine.languages[hand_in.language]
        if not shutil.which(language.tool):
            pytest.skip(f"{language.tool} is not installed")
        return judge_source(machine, problem, store, source_of(hand_in, problem, language))

    return judge_project


@pytest.mark.parametrize("name", PROJECTS)
def test_the_files_run_as_one_program(judge_project, name):
    report = judge_project(PROJECTS[name])
    assert report.verdict == "AC", report.message


def test_a_grader_drives_a_project_whatever_main_file_it_brings(judge_project, store):
    included = {
        "c": {"grader.c": C_MAIN.format('#include "add.h"'), "add.h": C_HEADER},
        "python3": {"main.py": PY_MAIN.format("from solution import add")},
    }
    included = {
        language: {name: store.add(text.encode()) for name, text in files.items()}
        for language, files in included.items()
    }
    in_c = {
        "grader.c": "int main() {}",
        "try.c": "int main() {}",
        "add.h": "",
        "add.c": '#include "add.h"\n#include "sum.h"\nint add(int a, int b) { return sum(a, b); }',
        "sum.c": '#include "sum.h"\nint sum(int a, int b) { return a + b; }',
        "sum.h": "int sum(int, int);",
    }
    in_python = {"mine.py": "from calc import add", "calc.py": PY_ADD, "main.py": "print(0)"}
    for files in (in_c, in_python):
        report = judge_project(files, included_files=included)
        assert report.verdict == "AC", report.message


def test_a_traceback_begins_in_the_projects_own_code(judge_project):
    [test] = judge_project({"main.py": "import lib.calc", "lib/calc.py": "1 / 0"}).tests
    assert 'last):\n  File "main.py", line 1' in test.message
    assert "ZeroDivisionError”" in test.message
