"""The A+B problem that most rows judge, and its solutions."""

from pathlib import Path
from uuid import uuid4

SOURCES = {
    "c": """#include <stdio.h>
int main(void) { long a, b; if (scanf("%ld %ld", &a, &b) == 2) printf("%ld\\n", a + b); }
""",
    "cpp": """#include <bits/stdc++.h>
using namespace std;
int main() { long a, b; cin >> a >> b; cout << a + b << endl; }
""",
    "python3": "a, b = map(int, input().split())\nprint(a + b)\n",
    "java": """import java.util.*;
public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        System.out.println(in.nextLong() + in.nextLong());
    }
}
""",
}


def unseen_source(language: str) -> str:
    """A text that no cache of compiled programs holds."""
    return f"{SOURCES[language]}{'#' if language == 'python3' else '//'} {uuid4()}\n"


def sums_package(folder: Path, test_count: int) -> Path:
    """A Kattis package named sumsN. No two of its tests are alike."""
    package = folder / "problems" / f"sums{test_count}"
    if not package.exists():
        tests = package / "data" / "secret"
        tests.mkdir(parents=True)
        (package / "problem.yaml").write_text("name: Sums\nlimits: {memory: 256}\n")
        (package / ".timelimit").write_text("2\n")
        for number in range(test_count):
            (tests / f"{number:04}.in").write_text(f"{number} {number * number}\n")
            (tests / f"{number:04}.ans").write_text(f"{number + number * number}\n")
    return package


def inputs_of(package: Path) -> list[Path]:
    return sorted(package.glob("data/secret/*.in"))
