from problems.bundled import BUNDLED_NAMES, bundled_path

ALWAYS_NIE = "print('NIE')"


def accepted(problem, ending=".cpp"):
    return min(bundled_path(problem).glob(f"submissions/accepted/*{ending}"))


def assert_judges_all_three(site):
    token = site.add_user("solver")
    expected = {}
    for problem in BUNDLED_NAMES:
        expected[site.submit(problem, "cpp", accepted(problem).read_text(), token)] = "AC"
        expected[site.submit(problem, "python3", "print('YES 1')", token)] = "WA"
    assert {number: site.result(number, token)["verdict"] for number in expected} == expected
    assert {"rank": 1, "username": "solver", "solved": 3} in site.call("leaderboard")["items"]
