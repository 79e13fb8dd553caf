from tests.web.courses.teaching import done
from tests.web.harness import words
from tests.web.sheets import answer, workbook


def test_a_column_of_ids_under_an_unknown_header_can_be_named(course):
    page = course.preview("Name;Kennung\r\nZoë Núñez;007\r\n".encode("cp1252"))
    assert "Columns ignored: Kennung." in words(page) and "Zoë Núñez" in words(page)
    page = answer(course.lecturer, page, meaning_1="number")
    assert "Row Name Student id 2 Zoë Núñez 007" in words(page) and course.students() == []
    done(answer(course.lecturer, page))
    assert [(each.name, each.number) for each in course.students()] == [("Zoë Núñez", "007")]


def test_a_faulty_column_can_be_ignored_and_merged_sections_filled_in(course):
    rows = [["Section", "Name", "Email"], ["A", "Zoë", "none"], [None, "Max", "none yet"]]
    page = course.preview(workbook(rows, merged=["A2:A3"]))
    assert "2 rows must be fixed" in words(page)
    page = answer(course.lecturer, page, meaning_2="ignored", blanks="above", reread="")
    done(answer(course.lecturer, page))
    assert [each.section for each in course.students()] == ["A", "A"]


def test_a_bare_list_of_addresses_is_read_as_addresses(course):
    course.import_roster("ann@example.org\nbo@example.org\n")
    assert [each.email for each in course.students()] == ["ann@example.org", "bo@example.org"]
