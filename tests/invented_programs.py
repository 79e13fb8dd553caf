"""Different programs that add two numbers, each with about 60 lines of idle functions."""

import random

# For each language: a function, an assignment, a condition, a loop, a comment and the whole.
_C_LIKE = ("  {} = {};", "  if ({}) {{\n  {}\n  }}", "  while ({}) {{\n  {}\n  }}", "// {}")
_C = (
    "long {}(long a, long b, long c) {{\n{}\n  return {};\n}}",
    *_C_LIKE,
    '#include <stdio.h>\n{}\nint main(void) {{\n  long a, b;\n  scanf("%ld %ld", &a, &b);\n'
    '  printf("%ld\\n", a + b);\n}}\n',
)
_PYTHON = (
    "def {}(a, b, c):\n{}\n  return {}",
    *("  {} = {}", "  if {}:\n  {}", "  while {}:\n  {}", "# {}"),
    "import sys\n{}\na, b = map(int, sys.stdin.readline().split())\nprint(a + b)\n",
)
FORMS = {
    "c": _C,
    "cpp": _C,
    "python3": _PYTHON,
    "pypy3": _PYTHON,
    "java": (
        "static long {}(long a, long b, long c) {{\n{}\n  return {};\n}}",
        *_C_LIKE,
        "import java.util.*;\npublic class Main {{\n{}\npublic static void main(String[] args) {{\n"
        "  Scanner in = new Scanner(System.in);\n"
        "  System.out.println(in.nextLong() + in.nextLong());\n}}\n}}\n",
    ),
    # The rest are only read, never run.
    "rust": ("fn {}<'t>(a: i64, b: i64, c: &'t i64) -> i64 {{\n{}\n  {}\n}}", *_C_LIKE, "{}\n"),
    "javascript": ("function {}(a, b, c) {{\n{}\n  return {};\n}}", *_C_LIKE, "{}\n"),
    "go": ("func {}(a, b, c int) int {{\n{}\n  return {}\n}}", *_C_LIKE, "package main\n{}\n"),
    "kotlin": ("fun {}(a: Int, b: Int, c: Int): Int {{\n{}\n  return {}\n}}", *_C_LIKE, "{}\n"),
    "pascal": (
        "function {}(a, b, c: longint): longint;\nbegin\n{}\n  exit({});\nend;",
        *("  {} := {};", "  if {} then\n  {}", "  while {} do\n  {}", "{{ {} }}"),
        "{}\nbegin end.\n",
    ),
}


def functions(language, seed, count=5):
    rng = random.Random(seed)
    function, assignment, condition, loop, *_ = FORMS[language]

    def value(depth):
        if not depth:
            return rng.choice("aabbcc12")
        left = rng.choice(["{}", "({})"]).format(value(depth - 1))
        return f"{left} {rng.choice('++-*')} {value(rng.randrange(depth))}"

    def statement():
        plain = assignment.format(rng.choice("abc"), value(rng.randint(1, 2)))
        test = f"{rng.choice('abc')} {rng.choice('<>')} {value(rng.randrange(2))}"
        return rng.choice([plain, plain, condition.format(test, plain), loop.format(test, plain)])

    return [
        function.format(f"f{seed}_{n}", "\n".join(statement() for _ in range(6)), value(1))
        for n in range(count)
    ]


def whole(language, parts):
    return FORMS[language][-1].format("\n".join(parts))


def program(language, seed):
    return whole(language, functions(language, seed))
