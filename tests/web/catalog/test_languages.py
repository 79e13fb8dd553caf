import pytest

from tests.web.harness import words


@pytest.fixture(autouse=True)
def python_grader(web):
    web.add_problem(included_files={"python3": {"main.py": web.site.store.add(b"pass")}})


def test_only_languages_with_a_grader_are_offered(ada):
    page = ada.get("/problems/sum").text
    assert 'value="python3"' in page
    assert 'value="cpp"' not in page


def test_the_others_are_refused_with_the_names_of_those_taken(ada):
    answers = [
        ada.try_submit(language="cpp"),
        ada.try_submit(language="", file_name="a.cpp"),
        ada.post("/problems/sum", language="cpp", source="int main() {}"),
    ]
    for answer in answers:
        assert answer.status_code == 400
        assert "Choose one of: python3." in words(answer)
    ada.submit()


def test_a_custom_run_is_refused_too(ada):
    answer = ada.post("/problems/sum/tries", kind="input", language="cpp", source="int main() {}")
    assert "Choose one of: python3." in words(answer)
