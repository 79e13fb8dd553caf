from tests.web.courses.teaching import TESTS, done, root_of
from tests.web.harness import on_both_databases, words
from tests.web.questions import agree
from web.submissions.tables import Judging


@on_both_databases
def test_a_regrade_queues_just_what_the_page_counted(web, course, zoe):
    week = course.assign()
    outdated, discarded, failed = week.submit(zoe), week.submit(zoe), week.submit(zoe, "JE")
    done(agree(course.lecturer, course.post(f"/submissions/{discarded}/discard")))
    web.add_problem("lab", root=root_of(web.site.store, TESTS[:-1]))
    page = words(course.get(week.path))
    assert "of the problem: 1 submission. Ended in a judge error: 1 submission." in page
    done(course.post(f"{week.path}/regrades"))
    queued = [each.submission_id for each in web.rows(Judging) if each.rejudging_id]
    assert queued == [outdated, failed]
