from tests.web.accounts.test_people_lists import CANVAS, MOODLE
from tests.web.courses.teaching import done, hidden_fields
from tests.web.harness import at_once, on_both_databases, words
from web.accounts.tables import User

TWO = "Name,ID,Email\nZoë Núñez,007,zoe@example.edu\nMax Ng,008,max@example.edu\n"


def listed(course):
    return [(each.name, each.number, each.email) for each in course.students()]


def test_a_roster_with_a_bom_crlf_accents_and_a_blank_line_is_one_student(course):
    course.import_roster('\ufeffName,Email\r\n"Núñez, Zoë",zoe@example.edu\r\n\r\n')
    assert listed(course) == [("Núñez, Zoë", "", "zoe@example.edu")]


def test_an_empty_file_is_refused_clearly(course):
    refusal = course.preview(b"")
    assert refusal.status_code == 400
    assert "roster.csv is empty. Nothing was imported." in words(refusal)


def test_400_bad_rows_are_all_listed_with_their_causes(course):
    rows = "".join(f"Student {n},address{n}\n" for n in range(400))
    refusal = course.preview(f"Name,Email\nGood,good@example.edu\n{rows}")
    page = words(refusal)
    assert (refusal.status_code, course.students()) == (400, [])
    assert all(f"Row {n + 3}: “address{n}” is not one email address." in page for n in range(400))
    assert "Set-Cookie" not in refusal.headers


@on_both_databases
def test_importing_again_updates_and_never_duplicates(web, course):
    assert "New 2" in words(course.preview(CANVAS)) and not course.students()
    course.import_roster(CANVAS)
    assert "New 0 Updated 0 Unchanged 2" in words(course.import_roster(CANVAS))
    course.import_roster(MOODLE)
    course.import_roster('Email,Student number,Name\nZOE@example.edu,12345,"Ortiz, Zoë"\n')
    assert listed(course) == [
        ("Ortiz, Zoë", "0012345", "ZOE@example.edu"),
        ("Ng, Max", "0012346", "max@example.edu"),
    ]
    assert [user.username for user in web.rows(User)[2:]] == ["znunez", "mng"]


def test_a_file_with_other_kinds_of_id_matches_by_name_and_says_so(course):
    course.import_roster("Name,Email\nZoë Núñez,zoe@example.edu\n")
    assert "Matched by name" in words(course.import_roster('Name,ID\n"Núñez, Zoë",7\n'))
    assert "Has a namesake" in words(course.import_roster("Name,ID\nZoë Núñez,8\n"))
    assert listed(course) == [("Núñez, Zoë", "7", "zoe@example.edu"), ("Zoë Núñez", "8", "")]
    assert "2 people in the course could be" in words(course.preview("Name\nZoë Núñez\n"))


def test_a_row_that_could_take_anothers_marks_imports_nothing(course):
    course.import_roster(TWO)
    for rows, cause in {
        "Zoë Núñez,007,max@example.edu": "is that of Zoë Núñez, but its email address is that of",
        "Ivy Wu,007,ivy@example.edu": "but neither its name nor its email address is",
        "Ivy Wu,7,": "differs only by leading zeros from 007",
        "Zoë Núñez,007,\nZoë N,,zoe@example.edu": "It and row 2 both seem to mean Zoë Núñez",
    }.items():
        refusal = course.preview(f"Name,ID,Email\n{rows}\n")
        assert refusal.status_code == 400 and cause in words(refusal)


def test_a_dropped_student_comes_back_with_their_work(course, zoe):
    week = course.assign()
    week.submit(zoe)
    course.import_roster("Name,ID\nMax,8\n")
    assert set(course.marks()) == {"zoe", "max"}
    course.import_roster("Name,ID\nMax,8\n", drops_absent="on")
    assert set(course.marks()) == {"max"} and zoe.get(week.url).status_code == 404
    course.import_roster("Name,Username\nZoë,ZOE\nThe Lecturer,lecturer\n")
    assert course.marks() == {"max": [""], "zoe": ["100.00"]}


@on_both_databases
def test_a_preview_is_imported_once_and_only_while_it_is_true(web, course):
    fields, second = hidden_fields(course.preview(TWO)), course.add("second", "lecturer")
    url = f"{course.url}/people/roster"
    sent = at_once(*(lambda p=p: p.post(url, **fields) for p in (course.lecturer, second)))
    assert sorted(each.status_code for each in sent) == [303, 409]
    assert len(course.students()) == 2


def test_only_a_username_column_uses_an_account_that_exists(web, course, ada):
    eve = web.person("eve")
    course.import_roster("Name,Login\nAda,ada\n", uses_accounts="on")
    course.import_roster("Name,Username\nEve,eve\n")
    course.import_roster("Name,Username\nEve,eve\n")
    assert set(course.marks()) == {"ada-2", "eve-2"}
    assert [each.get(course.url).status_code for each in (ada, eve)] == [404, 404]


def test_a_course_keeps_a_lecturer(web, course):
    own = course.get("/people").text.split("/people/")[-1].split('"')[0]
    assert course.post(f"/people/{own}", name="L", part="student").status_code == 409
    course.add("second", "lecturer")
    done(course.post(f"/people/{own}", name="L", part="assistant"))
    assert course.get("/settings").status_code == 403


def test_a_student_with_many_sections_can_still_be_edited(course):
    sections = " and ".join(f"Programming 1, lab group {number}" for number in range(10))
    course.import_roster(f'Name,ID,Section\nZoe,7,"{sections}"\n')
    path = f"/people/{course.students()[0].id}"
    done(course.post(path, name="Zoë", number="7", section=sections, part="student"))
    assert [(each.name, each.section) for each in course.students()] == [("Zoë", sections)]
