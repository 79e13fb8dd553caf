import zipfile

from problems.bundled import load_bundled
from tests.adjudge.solutions import accepted


def test_a_bundled_problem_leaves_with_a_validator_and_all_answers(adjudge, shared_store, tmp_path):
    done = adjudge("export", "boardcovering", "out.zip")
    assert done.returncode == 0
    assert "standard streams in place of SZA.IN and SZA.OUT" in done.stderr
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        archive.extractall(tmp_path / "out")
    inputs = list(tmp_path.glob("out/data/**/*.in"))
    assert len(inputs) == len(load_bundled("boardcovering", shared_store).tests)
    assert all(path.with_suffix(".ans").read_bytes() for path in inputs)
    # Without this file, the package is judged as other judges would judge it.
    (tmp_path / "out/adjudge.yaml").unlink()
    assert adjudge("run", "out", accepted("boardcovering"), "--json").json["verdict"] == "AC"


def test_a_problem_of_the_site(adjudge, site, tmp_path):
    assert adjudge("export", "excavation", "out.zip", "--data", site.data_dir).returncode == 0
    assert "problem.yaml" in zipfile.ZipFile(tmp_path / "out.zip").namelist()


def test_a_failure_names_its_cause_and_makes_nothing(adjudge, tmp_path):
    for arguments, cause in (
        (["nothing", "out.zip"], "neither a problem of the site"),
        (["excavation", "missing/out.zip"], "no folder"),
        (["excavation", "out.zip", "--data", "missing"], "no site"),
    ):
        done = adjudge("export", *arguments)
        assert done.returncode == 2
        assert cause in done.stderr
    assert not list(tmp_path.iterdir())
