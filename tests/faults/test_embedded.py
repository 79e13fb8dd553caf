from tests.faults.storm import check_each_fault


def test_every_acknowledged_submission_gets_its_one_verdict(tmp_path):
    check_each_fault(tmp_path, embedded=True)
