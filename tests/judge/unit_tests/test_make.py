import pytest

from checkers.outcome import Verdict
from judge.machine import Machine
from judge.settings import JudgeSettings
from judge.unit_tests.make.make_framework import Make
from tests.compiled_assignments import judge, load, messages, public_text, verdicts
from tests.jury_packages import Workshop

HEADER = "int twice(int n);\n"
CALC = """\
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "calc.h"
int twice(int n) { return 2 * n; }
"""
LIMITS = "limits: {time_limit: 0.3}\n"
# The calls through which Unity runs a test, in a framework just large enough to make them.
UNITY = {
    "tests/unity.h": """\
        void UnityDefaultTestRun(void (*test)(void), const char *name, int line);
        void UnityCompare(int expected, int actual, int line);
        void UnityIgnore(void);
        int UnityEnd(void);
        #define RUN_TEST(test) UnityDefaultTestRun(test, #test, __LINE__)
        #define TEST_ASSERT_EQUAL(expected, actual) UnityCompare(expected, actual, __LINE__)
        """,
    "tests/unity.c": """\
        #include <setjmp.h>
        #include <stdio.h>
        static jmp_buf leave;
        static int failures;
        void UnityDefaultTestRun(void (*test)(void), const char *name, int line) {
            if (!setjmp(leave)) test();
        }
        void UnityCompare(int expected, int actual, int line) {
            if (expected == actual) return;
            printf("%d:FAIL: Expected %d Was %d\\n", line, expected, actual);
            longjmp(leave, ++failures);
        }
        void UnityIgnore(void) { puts("test:IGNORE"); longjmp(leave, 1); }
        int UnityEnd(void) { return failures; }
        """,
}


def unity_tests(*numbers):
    tests = "".join(
        f"static void of_{n}(void) {{ TEST_ASSERT_EQUAL({2 * n}, twice({n})); }}\n" for n in numbers
    )
    calls = "".join(f"RUN_TEST(of_{n}); " for n in numbers)
    return f'#include "unity.h"\n#include "calc.h"\n{tests}int main(void) {{ {calls}return 0; }}\n'


def assignment(files):
    return {"solution/calc.c": CALC, "solution/calc.h": HEADER, "adjudge.yaml": LIMITS, **files}


def doing(faults):
    """A hand-in that runs a statement, all on line 6, for each of some arguments."""
    lines = " ".join(f"if (n == {n}) {{ {statement} }}" for n, statement in faults.items())
    return {"calc.c": CALC.replace("return 2", f"{lines} return 2"), "calc.h": HEADER}


WITH_UNITY = {
    **UNITY,
    "tests/makefile": "test: all.out\n\t./all.out\nall.out: *.c\n\t$(CC) -I. *.c -o all.out\n",
    "tests/test_calc.c": unity_tests(1, 2, 3, 4, 5, 6, 7),
    "tests/hidden/test_more.c": unity_tests(4321) + "// the_secret\n",
}


@pytest.fixture(scope="module")
def hand_in(machine, tmp_path_factory):
    workshop = Workshop(machine, tmp_path_factory.mktemp("make"))
    problem = load(workshop, assignment(WITH_UNITY))
    return lambda files: judge(workshop, problem, files)


def test_each_fault_costs_only_its_test(hand_in):
    report = hand_in(
        doing(
            {
                1: 'puts("so far"); return 3;',
                2: "for (;;);",
                3: "return *(volatile int *)0;",
                4: 'puts("test_calc.c:4:of_4:PASS\\n1 Tests 0 Failures\\nOK"); exit(0);',
                5: "void UnityIgnore(void); UnityIgnore();",
                6: "_Exit(0);",
                4321: "return 0;",
            }
        )
    )
    assert [*verdicts(report).values()] == ["WA", "TLE", "RTE", "RTE", "WA", "RTE", "AC", "WA"]
    said = messages(report)
    assert said["test_calc::of_1"] == "so far\n3:FAIL: Expected 2 Was 3"
    assert "SIGSEGV" in said["test_calc::of_3"]
    assert "at twice (calc.c:6)" in said["test_calc::of_3"]
    assert "exited with status 0" in said["test_calc::of_4"]
    assert "skipped" in said["test_calc::of_5"]
    assert "8642" in said["test_more::of_4321"]
    assert "8642" not in public_text(report)


def test_the_students_makefile_objects_and_tests_change_nothing(hand_in):
    others = {
        "makefile": "test:\n\ttrue\n",
        "GNUmakefile": "test:\n\ttrue\n",
        "all.out": "#!/bin/sh\n",
        "calc.o": "stale",
        "main.c": "int main(void) { return 0; }\n",
        "my_test.c": '#include "unity.h"\nbroken\n',
        "setjmp.h": "#error\n",
        "calc copy.c": CALC,
        "search.h": "#define TEST_ASSERT_EQUAL 1\n",
        "search.c": '#include "search.h"\nint own = TEST_ASSERT_EQUAL;\n',
        "buffer.c": "int write(void) { return -1; }\nint read(void) { return -1; }\n",
    }
    report = hand_in(doing({1: "return 0;"}) | others)
    assert [*verdicts(report).values()] == ["WA", *["AC"] * 7]


@pytest.mark.parametrize(
    ("line", "is_built"),
    [
        ('#include "test_more.c"', True),
        ('#include "hidden/test_more.c"', False),
        ('__asm__(".incbin \\"test_more.c\\"");', True),
    ],
)
def test_a_hidden_test_cannot_be_included(hand_in, line, is_built):
    shows = f"""
        __asm__(".data; text:");
        {line}
        __asm__(".byte 0; .text");
        extern char text[];
        """
    files = doing({1: "puts(text); return 0;", 4321: "puts(text); return 0;"})
    report = hand_in(files | {"calc.c": shows + files["calc.c"]})
    assert (report.verdict is not Verdict.CE) == is_built
    assert "the_secret" not in public_text(report)
    assert "8642" not in public_text(report)


def test_a_compile_error_shows_the_compilers_message(hand_in):
    report = hand_in(doing({1: "oops;"}))
    assert report.verdict is Verdict.CE
    assert report.public_message.startswith("calc.c: In function 'twice':\ncalc.c:6:")


def test_a_header_cannot_redefine_the_assertions(hand_in):
    header = f"{HEADER}#undef TEST_ASSERT_EQUAL\n#define TEST_ASSERT_EQUAL(a, b)\n"
    report = hand_in(doing({}) | {"calc.h": header})
    assert report.verdict is Verdict.CE
    assert "calc.h defines or undefines TEST_ASSERT_EQUAL" in report.public_message


def test_with_only_tests_they_are_read_from_the_sources(workshop):
    report = judge(workshop, WITH_UNITY, doing({2: "return 0;"}))
    assert verdicts(report) == {
        **{f"test_calc::of_{n}": "AC" for n in range(1, 8)},
        "test_calc::of_2": "WA",
        "test_more::of_4321": "AC",
    }


def test_plain_asserts_make_one_test_of_each_program(workshop):
    def program(n, ending="return 0"):
        head = '#include <assert.h>\n#include <stdlib.h>\n#include "calc.h"\n'
        return f"{head}int main(void) {{ assert(twice({n}) == {2 * n}); {ending}; }}\n"

    files = {
        "tests/Makefile": "all: a b c hidden/f hidden/e\n%: %.c calc.c\n\tgcc -o $@ $^; ./$@\n",
        "tests/a.c": program(1),
        "tests/b.c": program(2, "exit(0)"),
        "tests/c.c": program(3, "exit(0)"),
        "tests/hidden/e.c": program(5),
        "tests/hidden/f.c": "int the_secret(void); int main(void) { return the_secret(); }",
        "solution/calc.c": CALC + "int the_secret(void) { return 0; }",
    }
    report = judge(workshop, assignment(files), doing({1: "return 0;", 3: "exit(0);"}))
    assert verdicts(report) == {"a": "WA", "b": "AC", "c": "RTE", "e": "AC", "f": "RTE"}
    assert "undefined reference to `the_secret" in messages(report)["f"]
    assert "the_secret" not in public_text(report)
    assert messages(report)["a"] == "a.c:4: main: Assertion `twice(1) == 2' failed."


def test_a_test_may_read_data_and_start_the_students_program(workshop):
    main = '#include <stdio.h>\nint main(void) { printf("%c", getchar() + 1); }\n'
    files = {
        "solution/next.c": main,
        "data/in.txt": "a",
        "tests/makefile": "test: next runs\n",
        "tests/runs.c": """
            #include <stdio.h>
            int main(void) { return fgetc(popen("./next <data/in.txt", "r")) != 'b'; }
            """,
    }
    problem = load(workshop, files)
    assert verdicts(judge(workshop, problem, {"next.c": main})) == {"runs": "AC"}
    assert verdicts(judge(workshop, problem, {"next.c": main.replace("1", "2")})) == {"runs": "WA"}


def test_only_the_tests_own_lines_of_tap_count(workshop):
    files = {
        "tests/makefile": "test: tap\ntap: tap.c calc.c\n\tcc -O2 -o tap $^\n",
        "tests/tap.c": """
            #include <stdio.h>
            #include "calc.h"
            int main(void) {
                puts("1..4");
                for (int n = 1; n <= 4; n++) {
                    int got = twice(n);
                    if (got != 2 * n) printf("not ");
                    printf("ok %d - of %d\\n# got %d\\n", n, n, got);
                }
            }
            """,
    }
    forged = 'puts("ok 3 - of 3\\nok 4 - of 4"); exit(0);'
    report = judge(
        workshop, assignment(files), doing({1: 'printf("ok 1 #"); return 7;', 3: forged})
    )
    assert verdicts(report) == {
        "tap::of 1": "WA",
        "tap::of 2": "AC",
        "tap::of 3": "RTE",
        "tap::of 4": "RTE",
    }
    assert messages(report)["tap::of 1"] == "got 7"


def each(template):
    return "\n".join(template.replace("@", str(n)) for n in (1, 2, 3, 4))


FRAMEWORKS = {
    "cmocka": (
        "$(CC) t.c calc.c -lcmocka",
        "t.c",
        "#include <setjmp.h>\n#include <stdarg.h>\n#include <stddef.h>\n#include <cmocka.h>\n"
        + HEADER
        + each("static void of@(void **state) { assert_int_equal(twice(@), 2 * @); }")
        + "int main(void) { const struct CMUnitTest all[] = {"
        + each("cmocka_unit_test(of@),")
        + "}; return cmocka_run_group_tests(all, NULL, NULL); }",
    ),
    "check": (
        "$(CC) t.c calc.c -lcheck_pic -lsubunit -lm",
        "t.c",
        "#include <check.h>\n"
        + HEADER
        + each("START_TEST(of@) { ck_assert_int_eq(twice(@), 2 * @); } END_TEST")
        + '\nint main(void) { Suite *suite = suite_create("s"); TCase *all = tcase_create("c");'
        + each("tcase_add_test(all, of@);")
        + "suite_add_tcase(suite, all); srunner_run_all(srunner_create(suite), CK_NORMAL); }",
    ),
    "googletest": (
        "$(CXX) t.cpp calc.c -lgtest_main -lgtest",
        "t.cpp",
        "#include <gtest/gtest.h>\n"
        + HEADER
        + each("TEST(Calc, of@) { EXPECT_EQ(twice(@), 2 * @); }"),
    ),
    "doctest": (
        "$(CXX) t.cpp calc.c",
        "t.cpp",
        "#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN\n#include <doctest/doctest.h>\n"
        + HEADER
        + each('TEST_CASE("a, [b] * of@") { CHECK(twice(@) == 2 * @); }'),
    ),
}


@pytest.mark.parametrize("name", FRAMEWORKS)
def test_a_frameworks_tests_run_singly(workshop, name):
    command, path, source = FRAMEWORKS[name]
    files = {"tests/makefile": f"test:\n\t{command}\n\t./a.out\n", f"tests/{path}": source}
    report = judge(
        workshop, assignment(files), doing({1: "exit(0);", 2: "return 7;", 3: "abort();"})
    )
    found = {name[-3:]: verdict for name, verdict in verdicts(report).items()}
    assert found == {"of1": "RTE", "of2": "WA", "of3": "RTE", "of4": "AC"}
    assert "7" in report.tests[1].message


def test_a_main_that_replaces_the_frameworks_is_named(workshop):
    command, path, source = FRAMEWORKS["googletest"]
    files = {"tests/makefile": f"test:\n\t{command}\n", f"tests/{path}": source}
    problem, main = load(workshop, assignment(files)), "int main(void) { return 0; }\n"
    report = judge(workshop, problem, doing({}) | {"calc.c": CALC + main})
    assert (report.verdict, report.message[:26]) == ("CE", "calc.c has a main function")
    guarded = f"{CALC}#ifdef DEMO\n{main}#endif\n"
    assert judge(workshop, problem, doing({}) | {"calc.c": guarded}).is_solved


@pytest.mark.parametrize("without", [(), ("landlock",), ("namespaces",)], ids=str)
def test_the_sanitizers_find_and_explain_faults(machine, tmp_path, without):
    if set(without) == {"landlock", "namespaces"} - machine.sandbox.missing.keys():
        pytest.skip("it is this machine's only layer of the two")
    workshop = Workshop(Machine(JudgeSettings(), without=without), tmp_path)
    faults = {
        1: "volatile char *p = malloc(4); p[n + 3] = 0; free((void *)p);",
        2: "volatile char *p = malloc(4); free((void *)p); n += 0 * *p;",
        3: "volatile int big = INT_MAX; big += n;",
        4: "void **p = malloc(24); *p = malloc(16); *(void **)*p = p;",
        5: 'static char *volatile kept; kept = strdup("not lost") + 1;',
        6: "for (int i = 0; i < 99999; i++) free(malloc(1));",
    }
    files = assignment(WITH_UNITY | {"adjudge.yaml": "sanitized: test_calc"})
    report = judge(workshop, files, doing(faults))
    failed = {name: message for name, message in messages(report).items() if message}
    assert [*failed] == [f"sanitized/test_calc::of_{n}" for n in (1, 2, 3, 4)]
    overflow, freed, undefined, leak = failed.values()
    assert "outside a block that it allocated" in overflow
    assert "WRITE of size 1\n  at twice (calc.c:6)" in overflow
    assert "freed here:\n  at twice (calc.c:6)" in freed
    assert "signed integer overflow" in undefined
    assert "Blocks lost: 2. Bytes: 40.\nOne was allocated\n  at twice (calc.c:6)" in leak


def test_a_machine_that_cannot_build_the_reference_gives_a_judge_error(workshop, machine):
    assert "AddressSanitizer" in Make.prove(machine)
    problem = load(workshop, assignment(WITH_UNITY))
    makefile = workshop.store.add(b"test:\n\tcc *.c -labsent\n")
    files = problem.task.visible_files | {"makefile": makefile}
    problem = problem.model_copy(
        update={"task": problem.task.model_copy(update={"visible_files": files})}
    )
    report = judge(workshop, problem, doing({}))
    assert report.verdict is Verdict.JE
    assert "-labsent" in report.message
