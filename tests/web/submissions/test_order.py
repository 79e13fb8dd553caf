import random

from tests.web.harness import Worker, on_both_databases


def served(web, count=None):
    numbers = []
    while len(numbers) != count and (job := web.worker.claim()):
        web.worker.report(job)
        numbers.append(job["submission_id"])
    return numbers


@on_both_databases
def test_contests_go_before_practice_and_that_before_rejudges(web, ada, staff, host):
    web.add_problem("other")
    cup = host(problems=["other"]).join(ada)
    rejudged = ada.submit()
    served(web)
    staff.post(f"/submissions/{rejudged}/rejudge")
    practice = ada.submit()
    competing = cup.submit(ada, problem="other")
    assert served(web) == [competing, practice, rejudged]


@on_both_databases
def test_one_persons_many_do_not_hold_up_anothers_one(web, ada, staff):
    many = [staff.submit() for _ in range(30)]
    assert served(web, 10) == many[:10]
    one = ada.submit()
    assert "2 submissions" in ada.get(f"/submissions/{one}/result").text
    assert served(web) == [*many[10:12], one, *many[12:]]


@on_both_databases
def test_a_submission_judged_elsewhere_does_not_give_its_author_a_new_turn(web, ada, staff):
    many, other_machine = [], Worker(web.app, "bench-2", ["c"])
    for _ in range(6):
        many.append(staff.submit())
        staff.submit(language="c")
        other_machine.judge_all()
    one = ada.submit()
    assert served(web) == [*many[:2], one, *many[2:]]


def test_nobody_waits_for_ever_and_each_is_served_in_their_own_order(web, staff):
    chance, people = random.Random(3), [web.person(f"user{n}") for n in range(4)]
    many = [staff.submit() for _ in range(6)]
    sent, done = {person: [] for person in people}, []
    for _ in range(40):
        person = chance.choice(people)
        sent[person].append(person.submit())
        done += served(web, 1)
    assert set(many) <= set(done)
    done += served(web)
    for own in (many, *sent.values()):
        assert [number for number in done if number in own] == own
