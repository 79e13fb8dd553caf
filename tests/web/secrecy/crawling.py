"""Asks for every route in the app's URL map, so that a new one is tried without being listed."""

import re
from itertools import product

from tests.web.unit_tests import unzipped
from web.clics.feeds import EventFeeds
from web.tables import metadata


def addresses_of(rule, values):
    """`values(path, argument)` gives what to try for an argument, after the path before it."""
    parts = re.split(r"<(.*?)>", rule.rule)
    choices = []
    for place, part in enumerate(parts):
        if place % 2 == 0:
            choices.append([part])
        elif part.startswith("any("):
            choices.append([each.strip() for each in part[4 : part.index(")")].split(",")])
        else:
            choices.append([str(each) for each in values(parts[place - 1], part)])
    return ["".join(each) for each in product(*choices)]


def rules_for(app, method):
    return [rule for rule in app.url_map.iter_rules() if method in rule.methods]


def answer(person, address):
    if address.startswith("/api/v1/"):
        response = person.api(address.removeprefix("/api/v1/"))
    else:
        response = person.get(address, buffered=True)
    headers = {
        name: value for name, value in response.headers if name not in ("Date", "Set-Cookie")
    }
    # These are made anew for each form.
    body = re.sub(rb'name="(csrf_token|form_key)" value="[^"]+"', b"", response.data)
    if response.mimetype == "application/zip":
        body = repr(unzipped(response.data)).encode()
    return response.status_code, headers, body


def copy_of_database(web):
    with web.site.engine.connect() as connection:
        return {table: connection.execute(table.select()).all() for table in metadata.sorted_tables}


def restart_from(web, copy):
    web.empty()
    with web.site.engine.begin() as connection:
        for table, rows in copy.items():
            if rows:
                keys = table.columns.keys()
                connection.execute(table.insert(), [dict(zip(keys, r, strict=True)) for r in rows])
    web.services.feeds = EventFeeds(web.site.engine, web.services.contests, web.site.manifest)
