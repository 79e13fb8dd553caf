from tests.web.contests.routes import WHO_MAY
from tests.web.route_access import admitted
from web.contests.tables import Clarification, Participant, Registration
from web.submissions.tables import Rejudging


def test_only_those_in_the_table_get_in(web, ada, staff, host):
    cup = host(registration=Registration.CODE).join(ada)
    submission = cup.submit(ada, "AC")
    ada.post("/contests/cup/clarifications", question="Is 0 allowed?")
    staff.post("/contests/cup/staff/rejudges")
    tables = {"clarification": Clarification, "participant": Participant, "rejudging": Rejudging}
    ids = {name: web.rows(table)[0].id for name, table in tables.items()}
    staff.post("/contests/cup/staff/announcements", announcement="Welcome.")
    ids["announcement"] = web.rows(Clarification)[-1].id
    people = {"visitor": web.visitor, "stranger": web.person("eve"), "member": ada, "staff": staff}
    found = {
        route: admitted(people, route.format(submission=submission, **ids)) for route in WHO_MAY
    }
    assert found == WHO_MAY
