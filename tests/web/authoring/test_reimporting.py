import io

from tests.web.authoring.test_changes import NEEDS_WORKER, claim, prepare, upload
from tests.web.forms import zipped
from tests.web.questions import question


def test_the_package_that_made_the_current_version_needs_no_question(web, staff, edit):
    def send(files):
        return staff.post("/staff/problems/import", package=(io.BytesIO(zipped(files)), "sum.zip"))

    upload(staff, NEEDS_WORKER)
    prepare(web, claim(web.worker))
    assert send(NEEDS_WORKER).status_code == 303
    assert question(send(NEEDS_WORKER | {"1.in": "2 1\n"}))
    edit(title="Corrected on the site")
    assert "Corrected on the site" in question(send(NEEDS_WORKER))
