import pytest

from adjudge.output import finish


@pytest.mark.parametrize(
    ("verdict", "status", "said"), [(None, 0, "Handed in."), ("WA", 1, "WA (Wrong answer)\n")]
)
def test_a_result_that_an_assignment_hides_has_no_score(capsys, verdict, status, said):
    with pytest.raises(SystemExit) as end:
        finish({"verdict": verdict, "score": None, "message": ""}, as_json=False)
    assert end.value.code == status
    assert capsys.readouterr().out.startswith(said)
