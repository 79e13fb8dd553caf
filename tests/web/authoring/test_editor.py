import codecs
import json
from decimal import Decimal

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from problems import model
from problems.bundled import BUNDLED_NAMES, load_bundled
from tests.bundled_files import lend_bundled_files
from tests.web.forms import fields, save, send, zipped
from tests.web.harness import words
from web.authoring.tables import Change

PNG = b"\x89PNG\r\n\x1a\n picture"


def contents(web, problem):
    read = web.site.store.read
    return {t.name: (read(t.input), t.answer and read(t.answer)) for t in problem.tests}


def scored(web, points=(10, 10, 10)):
    add = web.site.store.add
    tests = tuple(
        model.Test(
            name=f"secret/a/{n}",
            input=add(b"%d\n" % n),
            answer=add(b""),
            accept_score=worth,
            validator_args={"": ("small",)},
        )
        for n, worth in enumerate(points, 1)
    )
    other = model.Group(name="secret/b", members=web.manifest().root.members, score_rule="min")
    groups = (model.Group(name="secret/a", members=tests, max_score=sum(points)), other)
    return {"scored": True, "root": model.Group(members=groups)}


def test_a_new_problem_is_a_draft_with_what_was_typed(web, ada, create, current):
    page = create(
        time_s="1,5",
        statement="Print $2n$.",
        test_1_input="1\r\n2",
        test_1_answer="é",
        tolerance="1e-6",
    )
    assert "Saved as a new problem" in words(page)
    problem = current("twice")
    assert contents(web, problem) == {
        "sample/1": (b"2\n", b"4\n"),
        "secret/1": (b"1\n2\n", "é\n".encode()),
    }
    assert problem.limits.time_ms == 1500
    assert problem.tests[1].checker_args == ("case_sensitive", "float_tolerance", "1e-6")
    assert [sample.input for sample in problem.samples] == [problem.tests[0].input]
    for path in ("", "/samples/1/input"):
        assert ada.get(f"/problems/twice{path}").status_code == 404


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        ({"title": " "}, "title"),
        ({"slug": "sum"}, "slug"),
        ({"slug": "a/b"}, "slug"),
        *(({"time_s": text}, "time_s") for text in ("", "nan", "1,000", "0", "2 s", "inf")),
        *(({"memory_mib": text}, "memory_mib") for text in ("1", "64.5", "1e3")),
        ({"tolerance": "-1"}, "tolerance"),
        ({"test_0_answer": " "}, "test-0-answer"),
        ({"test_0_remove": "on"}, "test_files"),
        ({"solution": "print(4)"}, "solution_language"),
        ({"mode": "checker"}, "checker_files"),
        ({"checker_files": {"c.cpp": b'#include "testlib.h"'}}, "checker_files"),
        ({"checker_files": {"c.exe": b"MZ\0"}}, "checker_files"),
        ({"checker_files": {"c.cpp": b"int main() { quitp(1); }"}}, "points"),
        ({"checker_files": {"c.cpp": b"quitp(1);"}, "points": "absolute"}, "points"),
        ({"test_files": {"1.out": b"3", "2.in": b"", "2.out": b""}}, "test_files"),
        ({"test_files": {"tests.zip": b"not a zip"}}, "test_files"),
        ({"picture_files": {"a.docx": b"PK"}}, "picture_files"),
        ({"solution_file": {"a.py": "print('é')".encode("cp1252")}}, "solution_file"),
    ],
)
def test_bad_input_is_named_at_its_field_and_nothing_is_lost(web, create, typed, field):
    page = create(statement="</textarea><b>Kept", **typed)
    assert page.status_code == 400
    assert f'id="{field}-note" class="field-error"' in page.text
    assert fields(page).values["statement"] == ["</textarea><b>Kept"]
    assert web.rows(Change) == []


def test_uploads_are_normalised_and_outlast_an_error(web, staff, create, current):
    files = {
        "t.zip": zipped({"t\\10.in": b"ten\r\n", "t\\10.out": codecs.BOM_UTF8 + b"10"}),
        "9.IN": b"9\n" * 9000,
        "9.ans": "9\r\n".encode("utf-16"),
    }
    refused = create(time_s="soon", test_files=files, picture_files={"my (1).PNG": PNG})
    assert "line ends were converted to LF" in words(save(staff, refused, time_s="1"))
    assert contents(web, current("twice")) == {
        "sample/1": (b"2\n", b"4\n"),
        "secret/9": (b"9\n" * 9000, b"9\n"),
        "secret/10": (b"ten\n", b"10"),
    }
    assert "/problems/twice/files/my-1-.PNG" in staff.get("/problems/twice").text


def test_under_exact_spacing_an_uploaded_answer_gains_its_last_newline(web, create, edit, current):
    create(time_s="1", test_files={"a.in": b"3", "a.out": b"6"})
    edit("twice", exact_spacing="on")
    edit("twice", test_files={"b.in": b"4", "b.out": b"8"})
    answers = [answer for _, answer in contents(web, current("twice")).values()]
    assert answers == [b"4\n", b"6\n", b"8\n"]


def test_the_preview_renders_maths_and_no_script(staff):
    answer = send(staff, "/staff/preview", picture_files={"a.png": PNG}).json
    [added] = answer["added"]
    text = f"$x^2$ <script>go()</script> {added['markup']} ![](lost.png)"
    answer = send(staff, "/staff/preview", statement=text, picture=added["value"]).json
    assert "<math" in answer["html"] and "script" not in answer["html"]
    assert "lost.png is missing" in answer["notes"][0]
    address = answer["html"].partition('src="')[2].partition('"')[0]
    assert staff.get(address, buffered=True).data == PNG


@pytest.mark.parametrize("name", BUNDLED_NAMES)
def test_editing_a_bundled_title_changes_nothing_else(web, edit, current, name):
    lend_bundled_files(web.site.store.root)
    problem = load_bundled(name, web.site.store)
    web.add_problem(**dict(problem))
    assert "Nothing changed" in words(edit(name))
    assert "Saved as version 2" in words(edit(name, title="Ours"))
    assert current(name) == problem.model_copy(update={"title": "Ours"})


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.binary(max_size=6) | st.text("a \n\r<&é", max_size=6).map(str.encode),
        min_size=2,
        max_size=2,
    )
)
def test_saving_untouched_tests_keeps_their_bytes(web, edit, current, pair):
    given_input, answer = map(web.site.store.add, pair)
    test = model.Test(name="odd name", input=given_input, answer=answer)
    web.add_problem(root=model.Group(members=(test,)))
    before = current()
    assert "Nothing changed" in words(edit())
    assert current() == before


def test_spaces_round_the_statement_format_do_not_count(create, current):
    create(statement="Double it.", statement_format=" latex ")
    assert current("twice").statement.format == "latex"


def test_samples_follow_their_tests(web, create, edit, current):
    create(test_1_input="3", test_1_answer="6")
    edit("twice", test_0_sample=None, test_1_sample="on", test_1_answer="six")
    problem = current("twice")
    assert contents(web, problem) == {"sample/2": (b"3\n", b"six\n"), "secret/2": (b"2\n", b"4\n")}
    assert problem.samples == (
        model.Sample(input=problem.tests[0].input, output=problem.tests[0].answer),
    )
    edit("twice", test_0_remove="on")
    assert (current("twice").samples, len(current("twice").tests)) == ((), 1)


def test_a_group_keeps_its_points_and_settings(web, edit, current):
    web.add_problem(**scored(web))
    edit(test_files={"new.in": b"4\n", "new.out": b"8\n"}, upload_group="secret/a")
    group = current().root.members[0]
    assert [test.accept_score for test in group.members] == [Decimal("7.5")] * 4
    assert (group.members[-1].name, group.max_score) == ("secret/a/new", 30)
    assert group.members[-1].validator_args == {"": ("small",)}
    assert "Keep a test in secret/b" in words(edit(test_4_remove="on"))
    web.add_problem(**scored(web, (5, 25)))
    swap = {"test_files": {"new.in": b"4\n", "new.out": b"8\n"}, "upload_group": "secret/a"}
    for more in ({}, swap):
        assert "points of their own" in words(edit(test_0_remove="on", **more))


def test_an_interactor_and_its_dialogues_outlast_an_edit(web, edit, current):
    add = web.site.store.add
    program = model.Program(name="talk.py", files={"talk.py": add(b"pass")})
    hidden = {
        "interactor": model.Interactor(protocol="kattis", program=program),
        "input_validators": (model.InputValidator(protocol="kattis", program=program),),
        "samples": (model.Sample(interaction=add(b"<1\n>2\n")),),
        "statement": model.Statement(format="pdf", source=add(b"%PDF-")),
    }
    web.add_problem(**hidden)
    edit(test_files={"sample.in": b"the secret number\n"}, memory_mib="512")
    problem = current()
    assert {name: getattr(problem, name) for name in hidden} == hidden
    assert [test.is_sample for test in problem.tests] == [False, False]
    assert problem.limits.memory_mib == 512


def test_an_error_shows_the_uploads_in_place_of_what_they_replaced(create):
    tests = {"a.in": b"3\n", "a.out": b"6\n"}
    solution = {"a.py": "print(4)".encode("utf-16")}
    page = create(title="", time_s="soon", test_files=tests, solution_file=solution)
    shown = fields(page).values
    assert (shown["solution"], shown["test-1-input"]) == (["print(4)"], ["3\r\n"])
    assert all(f'id="{name}-note" class="field-error"' in page.text for name in ("title", "time_s"))


def test_a_draft_that_the_first_release_stored_opens(web, staff):
    cell = {"digest": "", "text": "7 8"}
    row = {"origin": "", "label": "", "group": "", "input": cell, "answer": cell, "is_sample": True}
    stored = {
        "title": "Old",
        "time_s": "1,5",
        "rows": [row],
        "comparison": {"mode": "tokens", "case_sensitive": False, "protocol": "kattis"},
        "generator": {"source": "print(1)", "language": "gone", "sizes": "1-3"},
        "validator": None,
    }
    digest = web.site.store.add(json.dumps(stored).encode())
    with web.db() as db:
        named = {"slug": "old", "title": "Old", "origin": "", "proposed": digest, "warnings": []}
        db.add(Change(author_id=1, draft=digest, outcome="refused", cause="Too slow", **named))
    shown = fields(staff.get("/staff/changes/1")).values
    names = ("title", "time_s", "test-0-input", "protocol", "generator", "generator_language")
    assert [shown[name][0] for name in names] == ["Old", "1,5", "7 8", "kattis", "print(1)", "gone"]
    assert "case_sensitive" not in shown
