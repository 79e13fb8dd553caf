from tests.web.forms import save
from tests.web.harness import words


def test_the_right_output_can_be_empty(web, staff, create, current):
    refused = create(test_1_input="0", test_1_answer="0", test_1_empty="on")
    assert "Clear this answer" in words(refused)
    assert "Saved" in words(create(test_1_input="0", test_1_answer="", test_1_empty="on"))
    before = current("twice").tests
    assert web.site.store.read(before[-1].answer) == b""
    page = staff.get("/problems/twice/edit")
    assert 'placeholder="The right output is empty"' in page.text
    save(staff, page, title="Renamed")
    assert (current("twice").title, current("twice").tests) == ("Renamed", before)
