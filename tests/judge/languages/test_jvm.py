import pytest

from judge.languages.jvm import public_class

MAIN = "public static void main(String[] a) { System.out.println(3); }"


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("public class Week3 {}", "Week3"),
        ("public final\nclass /* class X */ Zoë_1$ {}", "Zoë_1$"),
        ("// public class No\nclass A {} public enum B {}", "B"),
        ("class A { String s = \"} public class No\"; char c = '}'; public class In {} }", None),
        ('class A { String s = """\n" } public class No """; }', None),
        ("@Uses(X.class) public @Also({Y.class}) record R(int x) {}", "R"),
        ("public class ../../x {}", "x"),
        ("/*" * 100_000, None),
    ],
    ids=range(8),
)
def test_the_public_class_is_found(source, name):
    assert public_class(source.encode()) == name


@pytest.mark.parametrize(
    "source",
    [
        f"public class Week3 {{ {MAIN} }}",
        f"class Helper {{}} class whatever {{ {MAIN} }}",
        f"package my.course; public class Task {{ static long big = 1L << 40; {MAIN} }}",
        f"public class Data {{}} class Runner {{ {MAIN} }}",
        f"class Draft {{ {MAIN.replace('3', '4')} }} public class Zoë {{ {MAIN} }}",
        f"class A {{ static void main(int x) {{}} static class B {{ {MAIN} }} }}",
    ],
    ids=range(6),
)
def test_any_class_name_is_accepted_and_again_when_rejudged(judge, source):
    assert [judge("java", source, [("", "3")]).verdict for _ in range(2)] == ["AC", "AC"]


def test_a_source_with_no_main_method_is_told_so(judge):
    report = judge("java", "public class A { void run() {} }")
    assert report.verdict == "CE"
    assert "main" in report.public_message
