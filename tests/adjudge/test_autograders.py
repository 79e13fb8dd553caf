import json
import subprocess

from tests.judge.autograders.packages import DOUBLING, HALF_RIGHT, RIGHT, write
from tests.running_site import ADJUDGE, clean_environment


def adjudge(*arguments):
    argv = [ADJUDGE, *map(str, arguments)]
    return subprocess.run(
        argv, env=clean_environment(), capture_output=True, text=True, check=False
    )


def test_grade_keeps_its_points_and_its_hidden_tests(tmp_path):
    hiding = 'tests[0]["visibility"] = "hidden"\njson.dump('
    script = DOUBLING["grade.py"].replace("json.dump(", hiding)
    lab = write(tmp_path / "lab", DOUBLING | {"grade.py": script})
    pile = write(tmp_path / "class", {"ada/work.py": RIGHT, "zoe/src/work.py": HALF_RIGHT})
    graded = adjudge("grade", lab, pile, "--json", "--csv", tmp_path / "marks.csv")
    marks = [(each["student"], each["score"]) for each in json.loads(graded.stdout)]
    assert marks == [("ada", 10), ("zoe", 5)]
    feedback = (tmp_path / "marks-feedback/zoe.txt").read_text()
    assert ("5 of 10" in feedback, "of 3" in feedback, "of 2" in feedback) == (True, True, False)


def test_a_site_imports_and_judges_one(site, tmp_path):
    lab = write(tmp_path / "lab", DOUBLING | {"setup.sh": "apt-get install -y no-such-tool"})
    imported = adjudge("import", lab, "--data", site.data_dir)
    assert "sudo apt install no-such-tool" in imported.stderr
    token = site.add_user("zoe")
    result = site.result(site.submit("lab", "python3", HALF_RIGHT, token), token)
    assert (result["verdict"], result["score"], result["max_score"]) == ("WA", 5, 10)
    assert [test["name"] for test in result["tests"]] == ["of 2", "of 3"]
