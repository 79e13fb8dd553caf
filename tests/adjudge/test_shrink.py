from tests.adjudge.solutions import ALWAYS_NIE, accepted


def test_a_failing_input_is_printed_and_fails_again(adjudge, tmp_path):
    (tmp_path / "mine.py").write_text(ALWAYS_NIE)
    done = adjudge("shrink", "boardcovering", "mine.py", "--json")
    assert (done.returncode, done.json["found"], done.json["verdict"]) == (1, True, "WA")
    for part in ("input", "output"):
        (tmp_path / part).write_text(done.json[part])
    checked = adjudge("check", "boardcovering", "input", "output", "--json").json
    assert checked == {"verdict": "WA", "message": done.json["message"]}


def test_finding_nothing_is_not_called_a_proof(adjudge):
    done = adjudge("shrink", "boardcovering", accepted("boardcovering", ".py"), "--seconds", "1")
    assert done.returncode == 0
    assert "does not show the program right" in done.stdout


def test_a_source_that_does_not_compile_is_unusable(adjudge, tmp_path):
    (tmp_path / "mine.c").write_text("int main( {")
    done = adjudge("shrink", "boardcovering", "mine.c", "--json")
    assert (done.returncode, done.stdout) == (2, "")
    assert "mine.c does not compile" in done.stderr
