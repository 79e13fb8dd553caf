"""Small packages for the jury's side of the engine. Their programs are in C, which starts fast."""

import itertools

from judge.engine import prepare_problem, verify_problem
from problems.package import read_package
from problems.store import FileStore
from tests import small_problems


def c(body):
    headers = "".join(f"#include <{name}.h>\n" for name in ("math", "stdio", "stdlib", "string"))
    return f"{headers}int main(int argc, char **argv) {{\n{body}\n}}\n"


def solution(body):
    """The input is n."""
    return c(f'int n; scanf("%d", &n); {body}')


def kattis_checker(body):
    """`say` writes a feedback file."""
    say = '#define say(name, ...) { char path[999]; sprintf(path, "%s%s", argv[3], name); '
    say += 'FILE *file = fopen(path, "w"); fprintf(file, __VA_ARGS__); fclose(file); }\n'
    return say + c(f'int n; fscanf(fopen(argv[1], "r"), "%d", &n); {body}')


def testlib_program(body):
    """A checker or an interactor that ends as testlib's do, with `quit(status, words)`."""
    ending = "#define quit(status, ...) return fprintf(stderr, __VA_ARGS__), status\n"
    return ending + c(f'int n; fscanf(fopen(argv[1], "r"), "%d", &n); {body}')


testlib_program.__test__ = False

DOUBLE = solution('printf("%d\\n", 2 * n);')
DOUBLE_IF_SMALL = solution('printf("%d\\n", n < 10 ? 2 * n : 1);')
SPIN = c("for (volatile int i = 0;;) i++;")
CRASH = c("abort();")
TESTLIB_DOUBLE = testlib_program(r"""
    FILE *output = fopen(argv[2], "r"); int x; char more;
    if (fscanf(output, "%9d %c", &x, &more) != 1) quit(2, "wrong output format one number");
    if (x == 2 * n) quit(0, "ok doubled");
    if (x == n) quit(7, "points 0.5 half way");
    quit(1, "wrong answer found %d", x);""")

# For `polygon(scored=True)`: it names each test's points itself, those of the sample too.
TESTLIB_POINTS = testlib_program(r"""
    int x = 0, worth = n == 1 ? 0 : n == 3 ? 40 : 60; fscanf(fopen(argv[2], "r"), "%9d", &x);
    quit(7, "points %d", x == 2 * n ? worth : x == n ? worth / 2 : 0);""")

# The judge says n, and the solution answers with twice that.
KATTIS_INTERACTOR = kattis_checker(r"""
    int x; printf("%d\n", n); fflush(stdout);
    return scanf("%9d", &x) == 1 && x == 2 * n ? 42 : 43;""")
TESTLIB_INTERACTOR = testlib_program(r"""
    int x; printf("%d\n", n); fflush(stdout);
    if (scanf("%9d", &x) != 1) quit(2, "wrong output format no number");
    fprintf(fopen(argv[2], "w"), "%d\n", x);
    quit(0, "ok");""")


def doubling(numbers):
    """Tests from {name: n}."""
    return {
        f"data/{name}.{ending}": f"{n * factor}\n"
        for name, n in numbers.items()
        for ending, factor in (("in", 1), ("ans", 2))
    }


def kattis(metadata="", files=None, numbers=None):
    return {
        "problem.yaml": f"name: Double\n{metadata}",
        ".timelimit": "0.2",
        "problem_statement/problem.tex": "\\problemname{Double}\nPrint $2n$.\n",
        "submissions/accepted/double.c": DOUBLE,
        **doubling(numbers or {"sample/1": 1, "secret/1": 3, "secret/2": 20}),
        **(files or {}),
    }


def with_checker(checker, files=None, metadata=""):
    return kattis(
        f"validation: custom\n{metadata}", {"output_validators/check.c": checker, **(files or {})}
    )


def subtasks_2025(files=None):
    """Worth 30 and 70; the second needs the first."""
    settings = {
        "data/secret/a/test_group.yaml": "max_score: 30\nscore_aggregation: sum\n",
        "data/secret/b/test_group.yaml": "max_score: 70\nrequire_pass: secret/a\n",
    }
    numbers = {"sample/1": 1, "secret/a/1": 2, "secret/a/2": 3, "secret/a/3": 4, "secret/b/1": 20}
    metadata = "problem_format_version: 2025-09\ntype: scoring\n"
    return kattis(metadata, settings | (files or {}), numbers)


def polygon(files=None, *, scored=False, interactive=False):
    """Tests 2 and 3 and every answer are left to be made. Scored, they are worth 40 and 60."""
    points = [f' group="{n}" points="{p}"' if scored else "" for n, p in enumerate((0, 40, 60))]
    groups = """<groups>
        <group name="0" points-policy="each-test"/><group name="1" points-policy="each-test"/>
        <group name="2" points="60" points-policy="complete-group">
            <dependencies><dependency group="1"/></dependencies></group></groups>"""

    def source(path):
        return f'<source path="{path}" type="c.gcc"/>'

    descriptor = f"""<problem short-name="double">
        <names><name language="english" value="Double"/></names>
        <judging input-file="" output-file=""><testset name="tests">
            <time-limit>300</time-limit><memory-limit>268435456</memory-limit>
            <test-count>3</test-count><input-path-pattern>tests/%02d</input-path-pattern>
            <answer-path-pattern>tests/%02d.a</answer-path-pattern>
            <tests><test method="manual" sample="true"{points[0]}/>
                <test method="generated" cmd="gen 3"{points[1]}/>
                <test method="generated" cmd="gen 20"{points[2]}/></tests>
            {groups if scored else ""}</testset></judging>
        <files><executables><executable>{source("files/gen.c")}</executable></executables></files>
        <assets><checker>{source("files/check.c")}</checker>
            {f"<interactor>{source('files/talk.c')}</interactor>" if interactive else ""}
            <validators><validator>{source("files/valid.c")}</validator></validators>
            <solutions><solution tag="main">{source("solutions/double.c")}</solution>
                <solution tag="wrong-answer">{source("solutions/small.c")}</solution></solutions>
        </assets></problem>"""
    return {
        "problem.xml": descriptor,
        "statement-sections/english/legend.tex": "Print $2n$.",
        "statement-sections/english/input.tex": "One number.",
        "tests/01": "1\n",
        "files/gen.c": c("puts(argv[1]);"),
        "files/check.c": TESTLIB_DOUBLE,
        "files/talk.c": TESTLIB_INTERACTOR,
        "files/valid.c": solution("return n > 100;"),
        "solutions/double.c": DOUBLE,
        "solutions/small.c": DOUBLE_IF_SMALL,
        **(files or {}),
    }


class Workshop:
    """Reads, prepares, judges and verifies packages given as {path: text}."""

    def __init__(self, machine, root):
        self.machine, self.root = machine, root
        self.store = FileStore(root / "store", durable=False)
        self._numbers = itertools.count()

    def folder(self, files):
        folder = self.root / str(next(self._numbers)) / "double"
        for name, text in files.items():
            if text is not None:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_text(text)
        return folder

    def load(self, package):
        path = self.folder(package) if isinstance(package, dict) else package
        return prepare_problem(self.machine, read_package(path, self.store).problem, self.store)

    def judge(self, problem, source, language="c"):
        problem = self.load(problem) if isinstance(problem, dict) else problem
        return small_problems.judge(self.machine, self.store, problem, language, source)

    def verify(self, package):
        return verify_problem(self.machine, self.load(package), self.store)
