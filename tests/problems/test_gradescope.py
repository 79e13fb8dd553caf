import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from problems.export import export_problem
from problems.faults import PackageError
from problems.formats.gradescope.required import required_files
from problems.formats.gradescope.shell import Shell
from problems.package import read_package
from problems.store import FileStore
from tests.judge.autograders.packages import DOUBLING, write


@pytest.fixture
def read(tmp_path):
    def read(files, name="lab.zip"):
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            for path, content in files.items():
                archive.writestr(path, content)
        return read_package(tmp_path / name, read.store)

    read.store = FileStore(tmp_path / "files", durable=False)
    return read


def test_a_folder_a_zip_and_a_wrapped_zip_from_windows_are_one_problem(read, tmp_path):
    problem = read(DOUBLING).problem
    assert (problem.required_files, problem.languages) == (("work.py",), ("python3",))
    assert (problem.solutions[0].program.name, problem.task.runs_setup) == ("solution", False)
    assert read_package(write(tmp_path / "lab", DOUBLING), read.store).problem == problem
    saved = {
        f"lab/autograder/{path}": text if ".py" in path else "\ufeff" + text.replace("\n", "\r\n")
        for path, text in DOUBLING.items()
    }
    clutter = {"__MACOSX/lab/._run_autograder": "", "lab/autograder/.DS_Store": ""}
    found = read(saved | clutter, "autograder (1).zip").problem
    assert found.model_copy(update={"package": problem.package}) == problem  # That is as saved.
    assert (found.package.name, found.package.files.keys()) == ("lab", DOUBLING.keys())


def test_it_is_named_after_its_hand_in_if_its_zip_has_the_usual_name(read):
    assert read(DOUBLING, "autograder.zip").problem.slug == "work"


def test_hidden_files_and_empty_folders_are_kept(read, tmp_path):
    found = read(DOUBLING | {".pylintrc": "", "bin/": "", "out/.gitkeep": "", ".git/HEAD": ""})
    export_problem(found.problem, read.store, tmp_path / "lab.zip")
    assert read_package(tmp_path / "lab.zip", read.store) == found
    task = found.problem.task
    assert task.files.keys() - DOUBLING.keys() == {".pylintrc", "out/.gitkeep"}
    assert task.empty_folders == ("bin",)


def test_what_setup_asks_for(read):
    setup = """#!/usr/bin/env bash
# apt-get install commented-out
TOOLS="valgrind gdb"
sudo -E apt-get update && DEBIAN_FRONTEND=noninteractive apt-get -y install $TOOLS \\
    python3-numpy  # and no more
python3.10 -m pip install --upgrade pip 'scipy>=1.9' -i https://example.com/ git+https://example.com/x
cd /autograder/source/more
bash install.sh
cat > /dev/null <<END
apt-get install quoted
END
git clone git@example.com:tests.git
service mysql start
"""
    more = {"more/install.sh": "pip3 install -r needs.txt", "more/needs.txt": "pyyaml\r\n"}
    package = read(DOUBLING | more | {"setup.sh": setup, "requirements.txt": "unused"})
    assert package.problem.task.packages == ("valgrind", "gdb")
    assert package.problem.libraries.requirements == ("numpy", "pyyaml", "scipy>=1.9")
    left_out = [str(each).partition(",")[0] for each in package.warnings if "left out" in str(each)]
    assert left_out == ["setup.sh: line 6", "setup.sh: line 12", "setup.sh: line 13"]


@pytest.mark.parametrize(
    ("script", "required"),
    [
        ("cp /autograder/submission/a.c submission/src/b.h source/", "a.c src/b.h"),
        ('IN=/autograder/submission\ncp -f "${IN}/a.c" . && cp $IN/b.c .', "a.c"),
        ("cd source; bash more.sh", "more.c"),
        ("cd submission\nmv Makefile ../source", "Makefile"),
        ("cp submission/*.py submission/$name submission/folder source", ""),
        ("cp submission/a.c . || true\ncp submission/b.c . 2>/dev/null", ""),
        ("if [ -d x ]; then\n cp submission/a.c .\nfi\ncp submission/b.c .", "b.c"),
        ("[ -f submission/a.c ] || exit\ncp submission/a.c .", ""),
        ("take() {\n cp submission/a.c .\n}", ""),
        ("for n in 1 2; do cp submission/a.c .; done; cp submission/b.c .", "b.c"),
        ("cd submission; python3 ../source/grade.py; cp results.json ../results", ""),
        ("cp source/x.txt submission; cp submission/x.txt /tmp", ""),
    ],
)
def test_only_a_file_that_is_plainly_taken_is_required(read, script, required):
    files = {"run_autograder": script, "more.sh": "cp ../submission/more.c ."}
    assert read(files).problem.required_files == tuple(required.split())


def test_a_file_that_the_reference_does_without_is_not_required(read):
    script = "cp submission/work.py submission/bonus.py source"
    assert read(DOUBLING | {"run_autograder": script}).problem.required_files == ("work.py",)


def test_settings(read):
    settings = "name: Lab 3\npoints: 12.5\ntime_limit: 30 s\nmemory_limit: 1 GiB\nsolution: key\n"
    files = {"adjudge.yaml": settings + "required_files: [a.c, a.h]", "key/a.c": ""}
    problem = read(DOUBLING | files).problem
    assert (problem.slug, problem.root.max_score, problem.languages) == ("lab-3", 12.5, ("c",))
    assert (problem.limits.time_ms, problem.limits.memory_mib) == (30_000, 1024)
    assert problem.required_files == ("a.c", "a.h")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a/run_autograder": ":", "b/run_autograder": ":"}, r"holds 2 autograders \(a, b\)"),
        ({"run_autograder": "\n"}, "run_autograder: is empty"),
        ({"setup.sh": ":", "run_autograder.sh": ":"}, "run_autograder.sh: must be named"),
        (DOUBLING | {"adjudge.yaml": "solution: key"}, "key, which is not a folder"),
        (DOUBLING | {"adjudge.yaml": "required_files: ../x"}, "no file's path"),
    ],
)
def test_faults(read, files, cause):
    with pytest.raises(PackageError, match=cause):
        read(files)


_WORDS = "cp cd bash if fi for sudo ( ) { } ; && | > 2> <<E E \\ ' \" $A A= ./s submission/a.c .. #"


@given(st.lists(st.sampled_from([*_WORDS.split(), "\n"])).map(" ".join))
def test_any_script_is_read(script):
    commands = Shell(lambda _: script, "/autograder").commands("s")
    assert set(required_files(commands)) <= {"a.c"}
