import pytest


@pytest.mark.parametrize(("command", "given"), [("run", "class/first.c"), ("grade", "class")])
def test_a_compiler_that_cannot_link_marks_nobody(adjudge, tmp_path, command, given):
    for name, text in {
        "languages.toml": '[c]\nflags = ["-lmissing"]\n',
        "sums/1.in": "1 2\n",
        "sums/1.out": "3\n",
        "class/first.c": '#include <stdio.h>\nint main(void) { puts("3"); }',
        "class/second.py": "print(3)",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    done = adjudge(command, "sums", given, "--json", languages_file="languages.toml")
    assert done.returncode == 2
    assert "-lmissing" in done.stderr
    if command == "run":
        assert done.json["verdict"] == "JE"
    else:
        assert [(row["verdict"], row["score"]) for row in done.json] == [("JE", None), ("AC", 100)]
