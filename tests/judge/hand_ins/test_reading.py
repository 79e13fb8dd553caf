"""From what people send to a hand-in. Nothing here is compiled."""

import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.hand_ins.gathering import in_memory, on_disk
from judge.hand_ins.model import EXTRAS_FOLDER, MAX_BYTES, MAX_FILES, Manifest
from judge.hand_ins.reading import read_hand_in
from judge.hand_ins.rules import Rules
from judge.languages.definition import load_languages
from judge.source import BadSourceError
from problems.model import Autograder, Group, Problem, UnitTests
from problems.store import FileStore

EXTENSIONS = {id_: language.extensions for id_, language in load_languages(None).items()}
PDF, ELF = b"%PDF-1.7\0", b"\x7fELF\0"
MAIN, UTIL = b"from util import add\nprint(add())\n", b"def add(): return 3\n"
JAVA = b"package uni.hw;\npublic class Calc { Stack s; }\n"
TESTS = UnitTests(framework="pytest")


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def rules_for(language="", **fields):
    problem = Problem(slug="a", title="A", root=Group(members=()), **fields)
    taken = {id_: EXTENSIONS[id_] for id_ in problem.languages} or EXTENSIONS
    return Rules(problem, taken, language)


def read(files, language="", **fields):
    sent = [(path, in_memory(content)) for path, content in files.items()]
    return read_hand_in(sent, rules_for(language, **fields))


def for_tests(files, *required, language="python3", **fields):
    return read(
        files, **{"task": TESTS, "languages": [language], **fields}, required_files=required
    )


CLUTTER = {
    ".git/objects/ab": bytes(MAX_BYTES + 1),
    ".idea/misc.xml": b"<a/>",
    "__pycache__/util.cpython-312.pyc": b"\0",
    "my-env/pyvenv.cfg": b"home = /usr",
    "my-env/bin/activate_this.py": b"print(0)",
    "out/production/notes.txt": b"copied",
    "hw.iml": b"<a/>",
    "program": ELF,
    **{f"venv/lib/{number}.py": b"print(0)" for number in range(MAX_FILES + 1)},
}
PACKERS = {
    "files": lambda files: files,
    "folder": lambda files: {f"hw/{path}": files[path] for path in files},
    "zip": lambda files: {"hw.zip": zipped(files)},
    "windows": lambda files: {
        "HW (2).ZIP": zipped({f"hw\\hw\\{path}".replace("/", "\\"): files[path] for path in files})
    },
    "zip in a zip": lambda files: {
        "a.zip": zipped({"b/c.zip": zipped(files), "__MACOSX/._c": "0"})
    },
}


@pytest.mark.parametrize("packer", PACKERS)
def test_clutter_is_named_and_counts_against_no_limit(packer):
    hand_in = read(PACKERS[packer]({"main.py": MAIN, "util.py": UTIL, "report.pdf": PDF} | CLUTTER))
    assert (hand_in.language, hand_in.entry) == ("python3", "main.py")
    assert hand_in.files == {"main.py": MAIN, "util.py": UTIL}
    assert hand_in.extras == {"report.pdf": PDF}
    expected = {".git/", ".idea/", "__pycache__/", "my-env/", "out/", "hw.iml", "program", "venv/"}
    assert set(hand_in.left_out) - {"__MACOSX/"} == expected


def test_a_folder_on_disk_is_read_without_following_links(tmp_path):
    (tmp_path / "hw").mkdir()
    (tmp_path / "model.py").write_bytes(UTIL)
    (tmp_path / "hw/main.py").write_bytes(MAIN)
    (tmp_path / "hw/util.py").symlink_to(tmp_path / "model.py")
    with pytest.raises(BadSourceError, match=r"util\.py is a link"):
        read_hand_in([on_disk(tmp_path / "hw")], rules_for())


@pytest.mark.parametrize(
    ("others", "extras"),
    [
        ({"test_util.py": b"import util\nassert util.add()\nprint(1)"}, ["test_util.py"]),
        ({"scratch.py": b"print(("}, ["scratch.py"]),
        ({"old/main.py": b"import util\nprint(0)"}, ["old/main.py"]),
        ({"util - Copy.py": b"x"}, ["util - Copy.py"]),
        ({"build/lib/util.py": b"x"}, ["build/lib/util.py"]),
        ({"util (1).py": UTIL}, ["util (1).py"]),
        (
            {"hw.zip": zipped({"main.py": MAIN, "util.py": UTIL})},
            ["hw.zip/main.py", "hw.zip/util.py"],
        ),
    ],
)
def test_what_the_program_does_not_need_is_kept_but_not_judged(others, extras):
    hand_in = read({"main.py": MAIN, "util.py": UTIL} | others)
    assert (hand_in.files, list(hand_in.extras)) == ({"main.py": MAIN, "util.py": UTIL}, extras)


def test_second_downloads_and_windows_encodings():
    hand_in = read({"main (1).py": MAIN.decode().encode("utf-16"), "util(2).py": UTIL})
    assert hand_in.files == {"main.py": MAIN, "util.py": UTIL}
    assert hand_in.notes == ["Taken main (1).py as main.py, util(2).py as util.py."]


def test_data_goes_along_if_it_is_named_and_is_no_tried_test():
    main = b"open('data/words.txt'); open('input.txt'); open('result.txt')"
    files = {"data/words.txt": b"a", "input.txt": b"1", "result.txt": b"2", "notes.txt": b"b"}
    hand_in = read({"a.py": main} | files, output_file="result.txt")
    assert list(hand_in.files) == ["a.py", "data/words.txt"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.py": b"print(1)", "main.py": b"print(2)"}, "2 candidate files .*: a.py, main.py"),
        ({"a.c": b"int main(){}", "b.c": b"int main(){ }", "c.c": b"int c;"}, "a.c, b.c"),
        ({"a.py": b"print(1)", "a (1).py": b"print(2)"}, r"a \(1\).py, a.py"),
        (
            {"a/main.py": MAIN, "a/util.py": UTIL, "b/main.py": MAIN, "b/util.py": b"add = 1"},
            "b/util.py differs",
        ),
        ({"a.pdf": PDF, "b.rar": b"Rar!"}, "a.pdf is a PDF; b.rar is an archive that is not a zip"),
        ({"a.zip": zipped({".DS_Store": b""})}, "Nothing was handed in"),
        ({"a.zip": b"Rar!"}, "not a zip file"),
        ({"a.zip": zipped({"../a.py": MAIN})}, "leaves the zip"),
        ({"main.py": MAIN, "util.py": b"\0"}, "util.py: This is a binary file"),
        ({"a": b"1", "a/b.py": MAIN}, "both a file and a folder"),
        ({"a.py": MAIN, "./a.py": UTIL}, "Two files are named a.py"),
        ({"a.py": MAIN, "b.zip": zipped({"film.mp4": bytes(MAX_BYTES)})}, "25 MiB.*film.mp4"),
        ({"a.py": MAIN} | {f"{n}.txt": b"" for n in range(MAX_FILES)}, "501 files"),
        ({f"{n}.py": b"#" * 250_000 for n in range(17)}, "4 MiB of source code"),
    ],
)
def test_what_cannot_be_judged_is_refused_with_the_cause(files, cause):
    with pytest.raises(BadSourceError, match=cause):
        read(files)


@pytest.mark.parametrize(
    "path", ["", "calc.py", "mine.py", "calc.txt", "calc (1).py", "hw/src/Calc.PY", "a\\b\\calc.py"]
)
def test_one_typed_or_chosen_file_is_the_one_required(path):
    assert for_tests({path: UTIL}, "calc.py").files == {"calc.py": UTIL}


@pytest.mark.parametrize(
    "folder", ["", "hw/", "hw/src/", "hw/src/uni/hw/", "a/src/main/java/uni/hw/"]
)
@pytest.mark.parametrize("wanted", ["", "uni/hw/", "src/main/java/uni/hw/"])
def test_required_files_are_found_anywhere_and_their_neighbours_follow(folder, wanted):
    files = {f"{folder}Calc.java": JAVA, f"{folder}Stack.java": b"package uni.hw; class Stack {}"}
    others = {"report.pdf": PDF, "a/target/classes/Calc.class": b"\0"}
    hand_in = for_tests(files | others, f"{wanted}Calc.java", language="java")
    assert list(hand_in.files) == [f"{wanted}Calc.java", f"{wanted}Stack.java"]
    assert list(hand_in.extras) == ["report.pdf"]


def test_required_files_of_one_name_are_told_apart_by_their_folders():
    files = {
        "hw/a/__init__.py": b"",
        "hw/a/m.py": b"a",
        "hw/b/__init__.py": b"b",
        "hw/b/m.py": b"c",
    }
    required = [path.removeprefix("hw/") for path in files]
    assert for_tests(files, *required).files == dict(zip(required, files.values(), strict=True))


def test_the_unchanged_starter_loses_to_the_students_work(tmp_path):
    starter = {"calc.py": FileStore(tmp_path).add(b"pass\n")}
    files = {"calc.py": b"pass\n", "mine/calc.py": UTIL}
    assert for_tests(files, "calc.py", starter=starter).files == {"calc.py": UTIL}


@pytest.mark.parametrize(
    ("files", "required", "cause"),
    [
        ({"hw/other.py": UTIL, "hw/a.md": b""}, ["calc.py"], "missing: calc.py. .*other.py"),
        ({"calc.py": UTIL}, ["calc.py", "stack.py"], "file is missing: stack.py"),
        ({"": UTIL}, ["calc.py", "stack.py"], "files are missing: calc.py, stack.py"),
        ({"Calc.java": JAVA}, ["calc.py"], "missing: calc.py"),
        ({"a/calc.py": UTIL, "b/calc.py": MAIN}, ["calc.py"], "a/calc.py, b/calc.py"),
    ],
)
def test_a_missing_or_ambiguous_file_is_named(files, required, cause):
    with pytest.raises(BadSourceError, match=cause):
        for_tests(files, *required)


def test_with_nothing_required_only_wrapping_folders_go():
    script = Autograder(files={})
    files = {"hw/src/uni/hw/Calc.java": JAVA, "hw/report.pdf": PDF}
    assert list(for_tests(files, language="java", task=script).files) == [
        "uni/hw/Calc.java",
        "report.pdf",
    ]
    package = {"hw/shop/cart.py": b"from shop.items import A", "hw/shop/items.py": b"A = 1"}
    assert list(for_tests(package).files) == ["shop/cart.py", "shop/items.py"]


_PARTS = ["hw", "src", "old", "build", "..", "", "\0", "é", "not-judged", "a.py"]
_NAMES = ["main.py", "util.py", "Main (1).py", "calc.py", "a.c", "a.h", "r.pdf", "x", ".git"]


@given(
    st.dictionaries(
        st.builds(
            lambda parts, name: "/".join([*parts, name]),
            st.lists(st.sampled_from(_PARTS), max_size=3),
            st.sampled_from(_NAMES),
        ),
        st.sampled_from([MAIN, UTIL, PDF, b"", b'#include "a.h"\nint main() {}']),
        min_size=2,
        max_size=6,
    ),
    st.sampled_from([{}, {"task": TESTS}, {"task": TESTS, "required_files": ["src/calc.py"]}]),
)
def test_any_files_are_refused_or_give_a_hand_in_that_reads_back_the_same(files, fields):
    try:
        hand_in = read(files, **fields)
    except BadSourceError:
        return
    Manifest(files=dict.fromkeys(hand_in.files, "0" * 64), entry=hand_in.entry)
    folder = hand_in.files | {EXTRAS_FOLDER + path: each for path, each in hand_in.extras.items()}
    again = read({"ada.zip": zipped(folder)}, **fields)
    assert sorted(again.files.values()) == sorted(hand_in.files.values())
    assert sorted(again.extras.values()) == sorted(hand_in.extras.values())
