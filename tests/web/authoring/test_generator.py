from problems import model
from tests.web.harness import words

SOURCE = "import sys\nprint(sys.argv[1])\n"


def test_a_generator_is_added_changed_and_removed(edit, current):
    edit(generator=SOURCE, generator_language="python3")
    search = current().search
    assert (search.generator.name, search.args) == ("generator.py", ("{size}", "{seed}"))
    edit(generator_sizes="2 – 4, 9")
    assert current().search == search.model_copy(update={"sizes": (2, 3, 4, 9)})
    edit(generator="")
    assert current().search is None


def test_an_imported_generator_keeps_its_arguments(web, edit, current):
    program = model.Program(name="g.py", files={"g.py": web.site.store.add(b"print(1)")})
    web.add_problem(search=model.Search(generator=program, args=("-n", "{size}")))
    edit(generator=SOURCE)
    assert current().search.args == ("-n", "{size}")
    assert web.site.store.read(current().search.generator.files["generator.py"]) == SOURCE.encode()


def test_errors_are_named_and_the_text_is_kept(edit, current):
    page = words(edit(generator=SOURCE, generator_sizes="small"))
    for part in ("Choose the generator's language", "such as 1-10", "print(sys.argv[1])"):
        assert part in page
    assert current().search is None


def kattis_validator(web, name, content=b"exit(42)\n"):
    program = model.Program(name=f"checks/{name}", files={name: web.site.store.add(content)})
    return model.InputValidator(protocol="kattis", program=program)


def test_a_validator_is_added_changed_and_removed(web, edit, current):
    assert "Choose the validator's language" in words(edit(validator=SOURCE))
    edit(validator=SOURCE, validator_language="python3")
    [added] = current().input_validators
    assert added.protocol == "testlib"
    assert web.site.store.read(added.program.files["validator.py"]) == SOURCE.encode()
    edit(validator_protocol="kattis")
    assert current().input_validators == (added.model_copy(update={"protocol": "kattis"}),)
    edit(validator="")
    assert current().input_validators == ()


def test_only_the_validator_that_is_shown_changes(web, staff, edit, current):
    grammar, shown, other = (kattis_validator(web, name) for name in ("a.ctd", "b.py", "c.py"))
    web.add_problem(input_validators=(grammar, shown, other))
    assert "other validators are not shown" in words(staff.get("/problems/sum/edit"))
    edit(title="Renamed")
    edit(title="From a form with no such box", validator=None)
    assert current().input_validators == (grammar, shown, other)
    edit(validator=SOURCE)
    assert current().input_validators == (
        kattis_validator(web, "b.py", SOURCE.encode()),
        grammar,
        other,
    )
