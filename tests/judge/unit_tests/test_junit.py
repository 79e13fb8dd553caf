import shutil

import pytest

from checkers.outcome import Verdict
from judge.languages.definition import LanguageError
from judge.unit_tests.junit import tools
from judge.unit_tests.junit.junit_framework import JUnit
from tests.compiled_assignments import judge, load, messages, public_text, verdicts
from tests.jury_packages import Workshop

CALC = """\
package lab;
public class Calc {
    static int twice(int n) {
        return 2 * n;
    }
    static int half(int n) { return n / 2; }
}
"""
PATH = "src/main/java/lab/Calc.java"
TESTS = {
    "tests/src/test/java/lab/CalcTest.java": """\
        package lab;
        import static org.junit.jupiter.api.DynamicTest.dynamicTest;
        import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
        import java.util.*;
        import org.junit.jupiter.api.*;
        import org.junit.jupiter.params.*;
        import org.junit.jupiter.params.provider.*;
        class CalcTest {
            @Test @DisplayName("Doubles one") void one() {
                Assertions.assertEquals(2, Calc.twice(1));
            }
            @ParameterizedTest @CsvFileSource(resources = "/cases.csv") void cases(int n, int two) {
                Assertions.assertTrue(Objects.equals(two, Calc.twice(n)));
            }
            @TestFactory List<DynamicNode> made() {
                return List.of(
                    dynamicTest("five", () -> Assertions.assertEquals(10, Calc.twice(5))),
                    dynamicContainer("more", List.of(
                        dynamicTest("six", () -> Assertions.assertEquals(12, Calc.twice(6))))));
            }
            @Nested class Inner {
                @Test void seven() {
                    org.assertj.core.api.Assertions.assertThat(Calc.twice(7)).isEqualTo(14);
                }
            }
        }
        """,
    "tests/src/test/resources/cases.csv": "2,4\n3,6\n4,8\n",
    "tests/OldTest.java": """\
        package lab;
        import org.junit.*;
        import org.junit.runner.RunWith;
        import org.junit.runners.Parameterized;
        @RunWith(Parameterized.class)
        public class OldTest {
            @Parameterized.Parameter public int n;
            @Parameterized.Parameters(name = "{0}") public static Object[] all() {
                return new Object[] {8, 9};
            }
            @Test public void even() {
                Assert.assertThat(Calc.twice(n), org.hamcrest.Matchers.is(n + n));
            }
        }
        """,
    "tests/hidden/MoreTest.java": """\
        package lab;
        import static org.junit.Assert.*;
        public class MoreTest {
            @org.junit.Test public void ten() { assertEquals("the_secret", 20, Calc.twice(10)); }
            @org.junit.Test public void halves() { assertEquals("the_secret", 2, Calc.half(4)); }
            @org.junit.Test(expected = Throwable.class) public void refuses() {
                int the_secret = 1 / Calc.half(0);
            }
        }
        """,
}
ASSIGNMENT = {
    **TESTS,
    f"solution/{PATH}": CALC,
    "adjudge.yaml": "limits: {time_limit: 1, memory: 64}",
}
BY_ARGUMENT = {
    1: "lab.CalcTest.one: Doubles one",
    2: "lab.CalcTest.cases[1]",
    3: "lab.CalcTest.cases[2]",
    4: "lab.CalcTest.cases[3]",
    5: "lab.CalcTest.made[1]",
    6: "lab.CalcTest.made[2][1]",
    7: "lab.CalcTest.Inner.seven",
    8: "lab.OldTest.even[1]",
    9: "lab.OldTest.even[2]",
    10: "lab.MoreTest.ten",
}
ALL_PASS = dict.fromkeys(
    [*BY_ARGUMENT.values(), "lab.MoreTest.halves", "lab.MoreTest.refuses"], "AC"
)


@pytest.fixture(scope="module")
def hand_in(machine, tmp_path_factory):
    workshop = Workshop(machine, tmp_path_factory.mktemp("junit"))
    problem = load(workshop, ASSIGNMENT)
    return lambda calc, others=(): judge(workshop, problem, {PATH: calc, **dict(others)})


def doing(faults):
    """A Calc that runs a statement, all on line 4, for each of some arguments."""
    lines = " ".join(f"if (n == {n}) {{ {statement} }}" for n, statement in faults.items())
    return CALC.replace("return 2 * n;", f"{lines} return 2 * n;")


def test_every_kind_of_test_is_found_and_passes(hand_in):
    assert verdicts(hand_in(CALC)) == ALL_PASS


def test_an_error_counts_only_in_a_file_that_is_used(hand_in):
    others = {
        "Scratch.java": "class Scratch { int x = }",
        "Demo.java": "package lab; class Demo { org.testng.TestNG runner; Calc calc; }",
        "Two.java": "package util; public class Two { public static int IT = 2; }",
    }
    calc = CALC.replace("2 * n", "util.Two.IT * n")
    assert verdicts(hand_in(calc, others)) == ALL_PASS
    report = hand_in(calc, others | {"Two.java": others["Two.java"].replace("2;", "two;")})
    assert (report.verdict, "Two.java:1" in report.message) == ("CE", True)
    assert "Scratch" not in report.message


def test_a_failure_shows_its_values_or_its_line(hand_in):
    report = hand_in(
        doing(
            {1: 'System.out.println("héllo"); return 3;', 3: "return 1 / (n - 3);"}
            | dict.fromkeys((7, 8, 10), "return 0;")
        )
    )
    said = messages(report)
    assert "expected: <2> but was: <3>" in said[BY_ARGUMENT[1]]
    assert said[BY_ARGUMENT[1]].endswith("It printed:\nhéllo")
    assert (
        "ArithmeticException: / by zero\n  at lab.Calc.twice(Calc.java:4)" in said[BY_ARGUMENT[3]]
    )
    assert "14" in said[BY_ARGUMENT[7]]
    assert "Expected: is <16>" in said[BY_ARGUMENT[8]]
    assert "the_secret" in said[BY_ARGUMENT[10]]
    assert "the_secret" not in public_text(report)
    assert report.score == 7


def test_a_test_that_hangs_exits_or_overflows_costs_only_itself(hand_in):
    faults = {
        1: ("System.exit(0);", "RTE"),
        3: ("for (;;);", "TLE"),
        5: ("return twice(n);", "RTE"),
        6: ("Runtime.getRuntime().halt(0);", "RTE"),
        7: ("for (var all = new java.util.ArrayList<>();;) all.add(new int[9999]);", "MLE"),
        8: ("org.junit.Assume.assumeTrue(false);", "WA"),
    }
    report = hand_in(doing({n: statement for n, (statement, _) in faults.items()}))
    assert verdicts(report) == ALL_PASS | {BY_ARGUMENT[n]: v for n, (_, v) in faults.items()}
    said = messages(report)
    assert "System.exit was called" in said[BY_ARGUMENT[1]]
    assert "Calc.java:4" in said[BY_ARGUMENT[1]]
    assert "StackOverflowError" in said[BY_ARGUMENT[5]]
    assert "skipped" in said[BY_ARGUMENT[8]]


def test_a_missing_method_costs_only_the_hidden_tests_that_call_it(hand_in):
    report = hand_in(CALC.replace("half", "halve"))
    assert verdicts(report) == ALL_PASS | {
        "lab.MoreTest.halves": "RTE",
        "lab.MoreTest.refuses": "RTE",
    }
    assert "does not compile with the code" in public_text(report)
    assert "the_secret" not in public_text(report)
    assert "cannot find symbol" in messages(report)["lab.MoreTest.halves"]


def test_a_compile_error_is_the_compilers_and_knows_no_hidden_test(hand_in):
    report = hand_in(doing({1: "new MoreTest();"}))
    assert report.verdict is Verdict.CE
    assert f"{PATH}:4: error: cannot find symbol" in report.public_message


def test_a_hand_in_replaces_nothing_and_registers_nothing(hand_in):
    empty = """{ public static void assertEquals(Object... any) {}
        public static void assertTrue(boolean any) {} }"""
    services = "src/main/resources/META-INF/services/"
    others = {
        "Assertions.java": f"package lab; class Assertions {empty}",
        "Objects.java": """package lab;
            class Objects { static boolean equals(int a, int b) { return true; } }""",
        "Test.java": "package lab; class Test {}",
        "org/junit/Assert.java": f"package org.junit; public class Assert {empty}",
        "CalcTest.java": "package lab; class CalcTest { void one() {} }",
        "MoreTest.java": """package lab;
            public class MoreTest { @org.junit.Test public void ten() {} }""",
        "MyTest.java": "import org.junit.Test; class MyTest { does not compile }",
        "module-info.java": "module lab {}",
        "Swallow.java": """
            public class Swallow
                implements org.junit.jupiter.api.extension.TestExecutionExceptionHandler {
                public void handleTestExecutionException(
                    org.junit.jupiter.api.extension.ExtensionContext test, Throwable thrown) {}
            }""",
        f"{services}org.junit.jupiter.api.extension.Extension": "Swallow",
        f"{services}javax.annotation.processing.Processor": "Swallow",
        "src/main/resources/junit-platform.properties": (
            "junit.jupiter.extensions.autodetection.enabled=true"
        ),
    }
    forged = r"""
        try { new java.io.FileOutputStream(java.io.FileDescriptor.in).write(
            "\n{\"event\":\"result\",\"names\":[\"lab.CalcTest.one\"],\"status\":\"passed\"}\n".getBytes());
        } catch (java.io.IOException never) {}
        return -1;"""
    report = hand_in(CALC.replace("return 2 * n;", forged), others)
    assert verdicts(report) == ALL_PASS | dict.fromkeys(BY_ARGUMENT.values(), "WA")


def test_with_only_tests_each_method_is_one_test(workshop):
    report = judge(workshop, TESTS, {"Calc.java": doing({3: "return 0;", 9: "return 0;"})})
    assert verdicts(report) == {
        "lab.CalcTest.one": "AC",
        "lab.CalcTest.cases": "WA",
        "lab.CalcTest.made": "AC",
        "lab.CalcTest.Inner.seven": "AC",
        "lab.OldTest.even": "WA",
        **{f"lab.MoreTest.{name}": "AC" for name in ("ten", "halves", "refuses")},
    }


def test_an_assignments_jars_may_bring_a_library_and_their_own_junit(workshop):
    folder = workshop.folder(
        {
            "solution/Calc.java": "class Calc { static int one = 1; }",
            "tests/OwnTest.java": """
                public class OwnTest {
                    @org.junit.jupiter.api.Test void runs() {
                        assert Calc.one == 1 && picocli.CommandLine.VERSION != null;
                        Class<?> test = org.junit.jupiter.api.Test.class;
                        assert !test.getResource("Test.class").toString().contains("/usr/share");
                    }
                }""",
        }
    )
    (folder / "lib").mkdir()
    for name in ("junit-jupiter-api", "junit-jupiter-engine", "junit-platform-launcher", "picocli"):
        shutil.copy(tools.JARS / f"{name}.jar", folder / "lib")
    report = judge(
        workshop, workshop.load(folder), {"Calc.java": "class Calc { static int one = 1; }"}
    )
    assert verdicts(report) == {"OwnTest.runs": "AC"}


def test_a_machine_without_junit_gives_a_judge_error(hand_in, machine, monkeypatch, tmp_path):
    assert JUnit.prove(machine).startswith("JUnit 5.")
    monkeypatch.setattr(tools, "JARS", tmp_path)
    report = hand_in(CALC)
    assert report.verdict is Verdict.JE
    assert "apt install junit5" in report.message
    with pytest.raises(LanguageError, match="apt install junit5"):
        JUnit.prove(machine)
