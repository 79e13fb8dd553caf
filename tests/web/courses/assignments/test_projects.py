"""What teachers do with hand-ins of several files."""

import pytest

from adjudge.arguments import hand_in_rules
from adjudge.errors import CommandError
from adjudge.grading.submissions import read_submissions
from judge.languages.definition import load_languages
from tests.invented_programs import program
from tests.judge.hand_ins.test_reading import PDF
from tests.web.courses.teaching import done, root_of
from tests.web.harness import words
from tests.web.runs.test_projects import PROJECT, hand_in, unzipped
from web.submissions.sources import judged_part
from web.submissions.tables import Submission

LANGUAGES = load_languages(None)


@pytest.fixture
def submit(web, course):
    def submit(week, person, files):
        response = hand_in(person, files, problem="lab", assignment=week.id)
        assert response.status_code == 202, response.text
        return response.json["id"]

    return submit


def read_back(web, response, tmp_path):
    (tmp_path / "class.zip").write_bytes(response.data)
    rules = hand_in_rules(LANGUAGES, web.manifest())
    found = read_submissions(tmp_path / "class.zip", LANGUAGES, rules)
    return {each.student: each.choice.hand_in for each in found}


def test_the_class_download_is_what_grade_reads(web, course, zoe, submit, tmp_path):
    week, address = course.assign(), "hand-ins.zip"
    submit(week, zoe, PROJECT | {"report.pdf": PDF, "try.py": "x = 1"})
    download = course.get(f"{week.path}/{address}")
    assert unzipped(download)["lab/zoe/not-judged/report.pdf"] == PDF
    [(student, read)] = read_back(web, download, tmp_path).items()
    assert (student, list(read.extras)) == ("zoe", ["report.pdf", "try.py"])

    week.submit(course.add("yan"), "CE", is_judged=False)
    course.judge()
    course.add("absent")
    read = read_back(web, course.get(f"{week.path}/{address}"), tmp_path)
    stored = [judged_part(web.site.store, each) for each in web.rows(Submission)]
    assert list(read) == ["yan", "zoe"]
    assert (read["zoe"].files, read["zoe"].entry) == (stored[0].files, "main.py")
    assert list(read["yan"].files.values()) == list(stored[1].files.values())


def test_the_download_has_the_attempt_that_counts_or_the_latest(course, zoe):
    week = course.assign()
    week.submit(zoe, "best")
    week.submit(zoe, "secret/hard/c")
    for query, said in (("", b"best"), ("?which=latest", b"hard")):
        assert (
            said in unzipped(course.get(f"{week.path}/hand-ins.zip{query}"))["lab/zoe/solution.py"]
        )


def test_grade_asks_which_problem_of_several(web, course, zoe, tmp_path):
    web.add_problem("other", root=root_of(web.site.store))
    week = course.assign(problems=["lab", "other"], **{"other.points": "1"})
    week.submit(zoe)
    with pytest.raises(CommandError, match="one of lab, other"):
        read_back(web, course.get(f"{week.path}/hand-ins.zip"), tmp_path)


def test_a_comment_is_on_one_line_of_one_file(course, zoe, submit):
    number = submit(course.assign(), zoe, PROJECT | {"report.pdf": PDF})
    address = f"/submissions/{number}/comments"
    assert done(course.post(address, file="2", line="2", text="Neat")).location.endswith("#F2-L2")
    page = zoe.get(f"/submissions/{number}")
    assert page.text.count("data-note=") == 1
    assert 'id="F2-L2" data-note=' in page.text
    assert "lib/twice.py, line 2" in words(page)
    for file, line in (("2", "3"), ("3", "1"), ("4", "1")):
        assert course.post(address, file=file, line=line, text="No").status_code == 400


@pytest.mark.parametrize("is_given", [False, True])
def test_a_copy_is_found_in_another_file_unless_it_is_the_starter(
    web, course, zoe, submit, is_given
):
    code = program("python3", 1)
    starter = {"given.py": web.site.store.add(code.encode())} if is_given else {}
    web.add_problem("lab", root=root_of(web.site.store), starter=starter)
    week = course.assign()
    left = submit(week, zoe, {"main.py": "import work", "work.py": code})
    right = submit(
        week, course.add("yan"), {"main.py": "import a, b", "a.py": "x = 1", "b.py": code}
    )
    pair = course.get(f"{week.path}/similarity?left={left}&right={right}")
    assert pair.status_code == (404 if is_given else 200)
    assert is_given or '<b class="file">b.py' in pair.text
