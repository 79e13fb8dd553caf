"""Who handed in what, in each layout and as each desktop packs it."""

import io
import unicodedata
import zipfile

import pytest

from adjudge.arguments import hand_in_rules
from adjudge.errors import CommandError
from adjudge.grading.submissions import read_submissions
from judge.languages.definition import load_languages
from problems.model import Group, Problem, UnitTests

LANGUAGES = load_languages(None)
ONE, TWO, PDF = b"print(1)\n", b"print(2)\n", b"%PDF-1.7 ..."
LAYOUTS = {
    "files": {"Zoë.py": ONE, "Zoë.pdf": PDF, "bo.li.PY": TWO},
    "folders": {"Zoë/src/ex_1_2_a.py": ONE, "bo.li/main.py": TWO, "bo.li/notes.txt": b"hi"},
    "canvas": {"Zoë_LATE_101_9001_my_1_2_sol.py": ONE, "bo.li_102_9002_sol-1.py": TWO},
    "moodle": {
        "Zoë_101_assignsubmission_file_/sol.py": ONE,
        "Zoë_101_assignsubmission_onlinetext_/onlinetext.html": b"<p>Enjoy</p>",
        "bo.li_102_assignsubmission_file/sol.py": TWO,
    },
    "flat moodle": {
        "Zoë_101_assignsubmission_file_sol.py": ONE,
        "bo.li_102_assignsubmission_file_sol.py": TWO,
    },
}


class Unmarked(zipfile.ZipInfo):
    """A name in some encoding, with no flag to say which."""

    encoding = "utf-8"

    def _encodeFilenameFlags(self):
        return self.filename.encode(self.encoding), self.flag_bits


class Oem(Unmarked):
    encoding = "cp850"


def zipped(files, member=zipfile.ZipInfo):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(member(name), content)
    return buffer.getvalue()


def by_finder(files):
    files = {f"week 1/{unicodedata.normalize('NFD', name)}": files[name] for name in files}
    forks = {"__MACOSX/{}/._{}".format(*name.rsplit("/", 1)): b"\0\5" for name in files}
    return zipped({"week 1/": b"", **files, **forks, "week 1/.DS_Store": b"\0"}, Unmarked)


PACKERS = {
    "folder": lambda files: files,
    "extracted": lambda files: {f"a/b/{name}": files[name] for name in files},
    "zip": zipped,
    "finder": by_finder,
    "windows": lambda files: zipped({n.replace("/", "\\"): files[n] for n in files}, Oem),
    "zip of a zip": lambda files: zipped({"inner.ZIP": by_finder(files)}),
}


@pytest.fixture
def read(tmp_path):
    def read(packed, starter=(), **fields):
        path = tmp_path / "class"
        if isinstance(packed, bytes):
            path.write_bytes(packed)
        for name, content in packed.items() if isinstance(packed, dict) else ():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).mkdir() if name.endswith("/") else (path / name).write_bytes(content)
        problem = Problem(slug="a", title="A", root=Group(members=()), **fields)
        rules = hand_in_rules(LANGUAGES, problem, starter=starter)
        return {each.student: each.choice for each in read_submissions(path, LANGUAGES, rules)}

    return read


def contents(choices):
    return {
        student: b"".join(choice.hand_in.files.values()) if choice.hand_in else b""
        for student, choice in choices.items()
    }


@pytest.mark.parametrize("packer", PACKERS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_class_however_packed(read, layout, packer):
    choices = read(PACKERS[packer](LAYOUTS[layout]))
    assert contents(choices) == {"bo.li": TWO, "Zoë": ONE}
    assert [choice.is_late for choice in choices.values()] == [False, layout == "canvas"]


@pytest.mark.parametrize("packer", ["folder", "finder"])
@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"x.pdf": PDF}, "x.pdf is a PDF"),
        ({"x.py": PDF}, "This is a PDF"),
        ({"x.py.txt": ONE}, "x.py.txt is in no known language"),
        ({"x.tar.gz": b"\x1f\x8b"}, "an archive that is not a zip"),
        ({"x.py": b" \n"}, "empty"),
        ({"x.py": "print(1)".encode("utf-16")[:-1]}, "damaged UTF-16"),
        ({"x.py": ("#" * 200_000).encode("utf-16")}, "too large"),
        ({"x.py": b"#" * 300_000}, "too large"),
        ({"x/": b""}, "Nothing was handed in"),
        ({"x/.DS_Store": b"\0"}, "Nothing was handed in"),
        ({"x.zip": zipped({})}, "Nothing was handed in"),
        ({"x.zip": zipped({"a.py": ONE})[:40]}, "damaged"),
        ({"x.zip": zipped({"a.py": ONE}).replace(ONE, TWO)}, "cannot be read"),
        ({"x.zip": zipped({"../a.py": ONE})}, "leaves the zip"),
        ({f"x/{n}.zip": zipped({}) for n in range(11)}, "more than 10 zips"),
        ({"x/a.py": ONE, "x/main.py": TWO}, "2 candidate files"),
        ({"x.py": ONE, "x.c": b"int main() {}"}, "2 candidate files"),
        ({f"x/{n}.py": b"%d" % n for n in range(12)}, "and 7 more"),
        ({"x/a.exe": b"MZ"}, "a.exe is a compiled program"),
        ({"x/a.py": ONE, "x/a (1).py": TWO}, "2 candidate files"),
        ({"x_1_text.html": b"<p>print(1)</p>"}, "typed into a form"),
        ({"x_1_5_part-1.py": ONE, "x_1_6_part-2.py": TWO}, "2 candidate files"),
        ({"x_1_6_sol.py": ONE, "x_1_5_sol-1.py": TWO}, "2 candidate files"),
    ],
)
def test_a_student_with_no_one_program_gets_the_reason(read, packer, files, reason):
    choices = read(PACKERS[packer](files | {"other.py": ONE}))
    assert list(choices) == ["other", "x"]
    assert contents(choices) == {"other": ONE, "x": b""}
    assert reason in choices["x"].remark


@pytest.mark.parametrize(
    "files",
    [
        {"x.zip": zipped({"hw/in.zip": by_finder({"a.py": ONE})})},
        {"x/a.py": ONE, "x/a.zip": zipped({"a.py": ONE})},
        {"x/a.py": ONE, "x/__init__.py": b"", "x/venv/lib/b.py": TWO},
        {"x/a.py": ONE, "x/given.py": b"# Write here\r\npass\r\n"},
        {"x/a.py": ONE.decode().encode("utf-16"), "x/__init__.py": "\r\n".encode("utf-16")},
        {"x/a.py": ONE, "x/given.py": "# Write here\r\npass\r\n".encode("utf-16")},
        {"x_1_5_sol.py": TWO, "x_1_10_sol-1.py": TWO, "x_1_11_sol-2.py": ONE},
        {"x_1_5_hw.zip": zipped({"a.py": TWO}), "x_1_6_hw-1.zip": zipped({"b.py": ONE})},
    ],
)
def test_the_one_program_is_found_among_other_things(read, files):
    choices = read(files | {"other.py": TWO}, starter=[b"# Write here\npass"])
    assert contents(choices) == {"other": TWO, "x": ONE}


@pytest.mark.parametrize(
    "files",
    [
        {"x_1_5_main.py": b"import util\nutil.go()", "x_1_6_util-2.py": ONE, "x_1_7_r.pdf": PDF},
        {
            "x_1_assignsubmission_file_main.py": b"import util",
            "x_1_assignsubmission_file_util.py": ONE,
        },
        {
            "x_1_assignsubmission_file/hw.zip": by_finder(
                {"main.py": b"import util", "util.py": ONE}
            )
        },
        {"x/hw/main.py": b"import util", "x/hw/util.py": ONE, "x/film.mp4": bytes(26 << 20)},
    ],
)
@pytest.mark.parametrize(
    "fields",
    [{}, {"task": UnitTests(framework="pytest"), "required_files": ["main.py", "util.py"]}],
)
def test_a_students_several_files_are_one_hand_in(read, files, fields):
    choice = read(files | {"other.py": TWO}, **fields)["x"]
    assert list(choice.hand_in.files) == ["main.py", "util.py"]
    assert choice.file.endswith("main.py")


def test_a_file_named_after_its_student_is_the_required_one(read):
    files = {"ada.py": ONE, "ada.pdf": PDF, "bo/other.py": TWO}
    choices = read(files, task=UnitTests(framework="pytest"), required_files=["calc.py"])
    assert choices["ada"].hand_in.files == {"calc.py": ONE}
    assert "missing: calc.py" in choices["bo"].remark


def test_a_resubmission_says_what_it_replaced(read):
    [choice] = read({"x_1_5_sol.py": TWO, "x_LATE_1_6_sol-1.py": ONE}).values()
    assert (choice.file, choice.is_late) == ("x_LATE_1_6_sol-1.py", True)
    assert choice.remark == "Replaced by a later upload: x_1_5_sol.py."


def test_namesakes_anonymous_students_and_sections_stay_apart(read):
    files = {"A/li_1_5_a.py": ONE, "A/LATE_anon_a1B2c_6_a.py": ONE}
    files |= {"B/li_2_7_a.py": TWO, "B/van_dam_3_8_a.py": TWO}
    expected = {"anon_a1B2c": ONE, "li (1)": ONE, "li (2)": TWO, "van_dam": TWO}
    assert contents(read(files)) == expected


def test_names_that_only_look_like_canvas_are_not_merged(read):
    files = {"lab_2026_1_ada.py": ONE, "lab_2026_1_bo.py": TWO}
    assert contents(read(files)) == {"lab_2026_1_ada": ONE, "lab_2026_1_bo": TWO}


@pytest.mark.parametrize("name", ["ada.py", "ada/sol.py", "ada/src/a.py", "class/ada.py"])
def test_a_class_of_one(read, name):
    assert contents(read({name: ONE})) == {"ada": ONE}


def test_a_problem_takes_only_its_own_languages(read):
    choices = read({"a.py": ONE, "b.java": b"class B {}"}, languages=["pypy3"])
    assert choices["a"].language.id == "pypy3"
    assert "b.java is in Java, which this problem refuses" in choices["b"].remark


def test_a_link_is_not_followed_and_a_name_is_made_harmless(read, tmp_path):
    (tmp_path / "class").mkdir()
    (tmp_path / "model.py").write_bytes(ONE)
    (tmp_path / "class/a.py").symlink_to(tmp_path / "model.py")
    choices = read({"\x1b[2J\udce9.py": TWO})
    assert contents(choices) == {"\\x1b[2J\\xe9": TWO, "a": b""}
    assert "is a link" in choices["a"].remark


def test_nobody_is_marked_on_another_students_file(read, tmp_path):
    (tmp_path / "class").mkdir()
    (tmp_path / "class/bo.py").symlink_to("ada.py")
    choices = read({"ada.py": ONE, "cy.py": b"ada.py"})
    assert contents(choices) == {"ada": ONE, "bo": b"", "cy": b"ada.py"}


@pytest.mark.parametrize(("packed", "cause"), [(b"Rar!", "not a zip"), (zipped({}), "no students")])
def test_an_unusable_class_is_refused(read, packed, cause):
    with pytest.raises(CommandError, match=cause):
        read(packed)
