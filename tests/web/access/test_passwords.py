"""One rule says who may set whose password, by a link or by a slip."""

from tests.web.courses.teaching import done
from web.accounts.tables import User


def test_slips_leave_out_an_account_that_their_maker_may_not_reset(web, staff, admin, host, course):
    def hashes():
        return {user.username: user.password_hash for user in web.rows(User)}

    def reissue(person, query=""):
        before = hashes()
        page = person.post(f"/contests/cup/staff/people/slips{query}")
        changed = {name for name, now in hashes().items() if now != before[name]}
        assert {name for name in ("ana.diaz", "bo.lee") if name in page.text} == changed
        return changed

    cup = host()
    assert staff.post("/contests/cup/staff/people", list="Ana Diaz\nBo Lee").status_code == 200
    done(course.post("/people", username="ana.diaz", part="assistant"))
    [ana] = [user for user in web.rows(User) if user.username == "ana.diaz"]
    assert staff.post(f"/staff/users/{ana.id}/link").status_code == 403
    assert reissue(staff) == {"bo.lee"}
    assert reissue(staff, f"?of={cup.participant('Ana Diaz').id}") == set()
    assert reissue(admin) == {"ana.diaz", "bo.lee"}
