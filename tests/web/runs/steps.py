import re

from tests.jury_packages import DOUBLE_IF_SMALL


def start(person, kind, source=DOUBLE_IF_SMALL, **fields):
    return person.post("/problems/sum/tries", kind=kind, language="c", source=source, **fields)


def address(response):
    return re.search(r'hx-get="([^"]+)"', response.text)[1]


def tried(person, work, kind, source=DOUBLE_IF_SMALL, **fields):
    response = start(person, kind, source, **fields)
    work()
    return person.get(address(response))


def rejected(person, work, source=DOUBLE_IF_SMALL, **activity):
    number = person.submit(language="c", source=source, **activity)
    work()
    return number
