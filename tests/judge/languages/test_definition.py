import shutil
from decimal import Decimal
from pathlib import Path

import pytest

from judge.languages.definition import LanguageError, load_languages
from judge.machine import Machine
from judge.settings import JudgeSettings
from tests.small_problems import judge, make_problem

AWK = """
[awk]
name = "AWK"
extensions = [".awk"]
tool = "{tool}"
version_args = ["BEGIN {{ print 1.5 }}"]
run = ["{{tool}}", "-f", "{{program}}/{{entry}}"]
proof = "{proof}"
"""


def machine_with(tmp_path, text, **options):
    (tmp_path / "languages.toml").write_text(text)
    return Machine(JudgeSettings(languages_file=tmp_path / "languages.toml"), **options)


@pytest.mark.parametrize("without", [(), ("namespaces",)])
def test_a_site_adds_a_language_whose_toolchain_is_in_a_closed_home(tmp_path, store, without):
    home = tmp_path / "home"
    for folder in (home, home / "bin", home / "lib", home / "lib" / "site"):
        folder.mkdir()
    tool = shutil.copy(Path(shutil.which("awk")).resolve(), home / "bin" / "awk")
    for name in ("diary", "lib/library", "lib/site/answer"):
        (home / name).write_text("seen\n")
    text = AWK.format(tool=tool, proof="{ print $1 + $2 }")
    machine = machine_with(tmp_path, text, hidden=[home / "lib" / "site"], without=without)
    assert machine.prove("awk").version == "1.5"

    cases = [
        (f"{home}/lib/library", "1"),
        (f"{home}/diary", "-1"),
        (f"{home}/lib/site/answer", "-1"),
    ]
    source = "{ print (getline line < $0) }"
    report = judge(machine, store, make_problem(store, cases), "awk", source)
    assert report.verdict == "AC", report.message


def test_a_language_that_adds_wrongly_or_is_missing_is_not_offered(tmp_path):
    with pytest.raises(LanguageError, match="did not add"):
        machine_with(tmp_path, AWK.format(tool="awk", proof="{ print 41 }")).prove("awk")
    with pytest.raises(LanguageError, match=r"not installed.*apt install g\+\+"):
        machine_with(tmp_path, '[cpp]\ntool = "g++-0"').prove("cpp")


def test_a_site_changes_single_fields_in_a_file_saved_on_windows(tmp_path):
    path = tmp_path / "languages.toml"
    path.write_bytes(b"\xef\xbb\xbf[java]\r\ntime_factor = 1.1\r\n[go]\r\nenabled = false\r\n")
    languages = load_languages(path)
    assert (languages["java"].time_factor, languages["java"].tool) == (Decimal("1.1"), "javac")
    assert "go" not in languages


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[java\n", "line 1"),
        ("[java]\ntime_facter = 2", r"\[java\] time_facter"),
        ("[ruby]\nname = 'Ruby'", r"\[ruby\] extensions.*run"),
        ("name = 'Ruby'", "under a heading"),
        ("[c]\nuses = 'c'", "uses"),
    ],
)
def test_a_bad_file_is_refused_with_the_place(tmp_path, text, cause):
    (tmp_path / "languages.toml").write_text(text)
    with pytest.raises(LanguageError, match=cause):
        load_languages(tmp_path / "languages.toml")
