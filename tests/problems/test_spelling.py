import pytest


@pytest.mark.parametrize(
    "name",
    ["problem.YAML", "PROBLEM.yml", "problem.yaml.txt", "Problem.Yaml.TXT", "problem.yaml.yaml"],
)
def test_the_metadata_is_read_however_it_is_spelt(packages, legacy, name):
    files = legacy | {"problem.yaml": None, name: "limits: {memory: 64}"}
    package = packages.read(packages.zip({f"Demo/{path}": text for path, text in files.items()}))
    assert package.problem.limits.memory_mib == 64
    assert list(map(str, package.warnings)) == [f"{name}: was read as problem.yaml"]


def test_every_fixed_name_may_be_in_capitals(packages, legacy):
    files = legacy | {
        "problem.yaml": "validation: custom",
        "adjudge.yaml": "output_file: out.txt",
        "domjudge-problem.ini": "externalid = twice",
        ".timelimit": "3",
        "data/secret/testdata.yaml": "output_validator_flags: loose",
        "data/sample/1.in.statement": "one\n",
        "output_validators/check.py": "x",
        "input_validators/valid.py": "x",
        "include/cpp/words.txt": "x",
        "attachments/tool.py": "x",
    }
    own = ("a", "double.py", "check.py", "valid.py", "words.txt", "tool.py")

    def shouted(path):
        return "/".join(
            part if part in own else part.upper().replace("A.IN", "a.IN").replace("A.ANS", "a.ANS")
            for part in path.split("/")
        )

    loud = {shouted(path): text for path, text in files.items()}
    assert packages.problem(loud) == packages.problem(files)


def test_a_tests_own_name_keeps_its_case(packages, legacy):
    files = {"data/secret/Big.in.txt": "3\n", "data/secret/Big.ANS": "6\n"}
    assert packages.problem(legacy | files).tests[1].name == "secret/Big"


def test_the_formats_own_spelling_wins_with_a_warning(packages, legacy):
    package = packages.read(legacy | {"problem.YAML": "name: Other"})
    assert package.problem.title == "Double"
    assert "problem.YAML: was left out, as problem.yaml beside it" in str(package.warnings[0])
