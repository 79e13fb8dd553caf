from textwrap import dedent

from judge.engine import verify_problem
from judge.verification.code_mutants import code_mutants


def changed_lines(path, text, starter=""):
    files = {path: dedent(text).encode()}
    return sorted(
        mutant.applied_to(files)[path].split(b"\n")[mutant.line - 1].strip().decode()
        for mutant in code_mutants(files, {path: dedent(starter).encode()})
    )


def test_only_code_that_a_student_writes_is_changed():
    text = '''\
        from math import *
        LIMIT = 10
        def fits(n, *more) -> bool:
            """Größe < 5 or so."""
            return n < LIMIT and "a+b" not in more  # + 1

        if __name__ == "__main__":
            print(fits(3))
        '''
    assert changed_lines("a.py", text, starter="LIMIT = 10\r\n") == [
        'return n < LIMIT and "a+b" in more  # + 1',
        'return n < LIMIT or "a+b" not in more  # + 1',
        'return n <= LIMIT and "a+b" not in more  # + 1',
    ]


def test_types_pointers_and_directives_are_no_operators():
    text = """\
        #include <vector>
        std::map<int, std::vector<char *>> all;
        int *first(Node *n) { return *n->at * 1.5f; }
        """
    assert changed_lines("a.cpp", text) == ["int *first(Node *n) { return *n->at + 1.5f; }"]
    assert changed_lines("A.java", "List<String> a; boolean b = i<n;") == [
        "List<String> a; boolean b = i<=n;"
    ]
    assert changed_lines("notes.txt", "1 + 1") == []


def test_every_line_has_a_mutant_before_any_has_two():
    mutants = code_mutants({"a.py": b"a = 1 + 2 + 3 + 4\nb = 5\nc = 6 < 7\n"}, {})
    assert {mutant.line for mutant in mutants[:3]} == {1, 2, 3}


def test_verify_lists_what_no_test_catches(workshop):
    def verified(tests):
        problem = workshop.load(
            {
                "statement.md": "# Adults\n",
                "solution/age.py": "def is_adult(age):\n    return age >= 18\n"
                "def spin():\n    while False: pass\n",
                "tests/test_age.py": f"from age import *\ndef test_spin(): spin()\n{tests}",
            }
        )
        return verify_problem(workshop.machine, problem, workshop.store)

    weak = verified("def test_old(): assert is_adult(40)\n")
    assert [(m.line, m.after, m.score, m.is_caught) for m in weak.code_mutants[2:]] == [
        (4, "while True: pass", None, True)
    ]
    missed = {mutant.after for mutant in weak.code_mutants if not mutant.is_caught}
    assert missed == {"return age > 18", "return age >= 19"}
    assert weak.ok
    assert any("2 of 3 mutants earn full marks" in warning for warning in weak.warnings)

    strong = verified("def test_just(): assert is_adult(18)\n")
    assert [(m.score, m.is_caught) for m in strong.code_mutants[:2]] == [(1, True)] * 2
    assert not any("mutant" in warning for warning in strong.warnings)
