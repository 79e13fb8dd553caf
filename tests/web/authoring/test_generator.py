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


def test_faults_are_named_and_the_text_is_kept(edit, current):
    page = words(edit(generator=SOURCE, generator_sizes="small"))
    for part in ("Choose the generator's language", "such as 1-10", "print(sys.argv[1])"):
        assert part in page
    assert current().search is None
