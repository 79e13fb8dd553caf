from tests.web.harness import SOURCE, at_once, on_both_databases
from web.submissions.tables import Judging, Submission


def send(person, key, **changes):
    headers = {"Authorization": f"Bearer {person.token}", "Idempotency-Key": key}
    body = {"problem": "sum", "language": "python3", "source": SOURCE} | changes
    return person.app.test_client().post("/api/v1/submissions", json=body, headers=headers)


@on_both_databases
def test_a_request_sent_many_times_at_once_makes_one_submission(web, ada):
    answers = at_once(*[lambda: send(ada, "first")] * 6)
    [submission] = web.rows(Submission)
    assert {(each.status_code, each.json["id"]) for each in answers} == {(202, submission.id)}
    assert len(web.rows(Judging)) == 1


def test_a_key_is_its_owners_and_stands_for_one_request(web, ada, staff):
    assert send(ada, "same").json != send(staff, "same").json
    assert send(ada, "same", source="print(1)").status_code == 409
    assert send(ada, "k" * 256).status_code == 400
    assert len(web.rows(Submission)) == 2


def test_a_retry_is_answered_even_when_a_new_request_would_be_refused(web, ada):
    first = send(ada, "key").json
    web.add_problem(published=False)
    assert (send(ada, "key").json, send(ada, "new").status_code) == (first, 404)


@on_both_databases
def test_a_machines_fault_is_tried_three_times(web, ada, staff):
    number, states = ada.submit(), []
    report = {"verdict": "JE", "message": "The supervisor was killed."}
    while job := web.worker.claim():
        assert web.worker.send(job, "report", report=report, blames_machine=True) == 204
        states.append(ada.result(number)["state"])
    assert states == ["queued", "queued", "done"]
    assert staff.result(number)["message"] == report["message"]
