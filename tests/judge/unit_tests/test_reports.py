import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.unit_tests.reports import ReportError, read_junit_xml, read_tap


def rows(results):
    return [(result.name, result.verdict.name, result.details) for result in results]


def test_tap():
    text = """\
TAP version 14
1..8
okay, this is not a result
ok 1 - adds
not ok 2 - subtracts
  ---
  expected: 1
  ok 9
  ...
# and more
ok 3 later # SKIP no time
not ok 4 - unwritten # TODO
ok 5 - case \\#5 # time=3ms\r
ok
# Subtest: group
    not ok 1 - adds
ok 7 - group
Bail out!
ok 8
"""
    assert rows(read_tap(text.split("\n"))) == [
        ("adds", "AC", ""),
        ("subtracts", "WA", "expected: 1\nok 9\nand more"),
        ("later", "WA", ""),
        ("unwritten", "WA", ""),
        ("case #5", "AC", ""),
        ("6", "AC", ""),
        ("adds[2]", "WA", ""),
        ("group", "AC", ""),
    ]


@given(st.lists(st.booleans(), min_size=1))
def test_a_numbered_test_passes_only_if_no_line_fails_it(passes):
    results = read_tap(f"{'not ' * (not each)}ok 1 - adds" for each in passes)
    assert [row[:2] for row in rows(results)] == [("adds", "AC" if all(passes) else "WA")]


def test_junit_xml():
    text = """
        <?xml version="1.0" encoding="UTF-8"?>
        <testsuites><testsuite><testsuite>
          <testcase classname="A" name="passes"><system-out>failure</system-out></testcase>
          <testcase classname="A" name="A.fails"><failure message="1 != 2">at é</failure></testcase>
          <testcase name="throws"><error message="Oops">Oops at 3</error></testcase>
          <testcase name="throws"><skipped/></testcase>
          <testcase name="off" status="notrun"/>
        </testsuite></testsuite></testsuites>"""
    assert rows(read_junit_xml(text.encode())) == [
        ("A.passes", "AC", ""),
        ("A.fails", "WA", "1 != 2\nat é"),
        ("throws", "RTE", "Oops at 3"),
        ("throws[2]", "WA", ""),
        ("off", "WA", ""),
    ]


@pytest.mark.parametrize(
    "content",
    [b"", b"<testsuite><testcase name='a'/>", b"<!DOCTYPE a [<!ENTITY b 'c'>]><a>&b;</a>"],
)
def test_xml_that_is_cut_short_or_has_entities_is_refused(content):
    with pytest.raises(ReportError):
        read_junit_xml(content)
