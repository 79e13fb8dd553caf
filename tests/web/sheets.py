"""Lists and gradebooks: making them, reading them, and answering their preview."""

import io

import openpyxl
from bs4 import BeautifulSoup

from web.accounts.people.headers import ROSTER
from web.accounts.people.table import PeopleTable, ReadingChoices
from web.core.spreadsheets.reading import read_spreadsheet


def workbook(*sheets, formats=(), merged=()):
    """The sheets are called Sheet1, Sheet2 and so on."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for number, rows in enumerate(sheets, 1):
        sheet = book.create_sheet(f"Sheet{number}")
        for row in rows:
            sheet.append(row)
        for place, number_format in dict(formats).items():
            sheet[place].number_format = number_format
        for span in merged:
            sheet.merge_cells(span)
    book.save(file := io.BytesIO())
    return file.getvalue()


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def people_table(content, kind=ROSTER, **choices):
    return PeopleTable(read_spreadsheet(as_bytes(content)), kind, ReadingChoices(**choices))


def upload(person, path, content, name="list.csv"):
    return person.post(path, file=(io.BytesIO(as_bytes(content)), name))


def answer(person, preview, **changes):
    """Sends the preview's form as a browser would. `meaning_2` stands for meaning-2."""
    form = BeautifulSoup(preview.text, "lxml").select_one("form:has([name=encoded])")
    values = {
        each["name"]: each["value"]
        for each in form.select("input:not([type=checkbox]), input[checked]")
        if each["name"] != "csrf_token"
    }
    for select in form.select("select"):
        values[select["name"]] = (select.select_one("[selected]") or select.option)["value"]
    for name, value in changes.items():
        values[name.replace("_", "-") if name[-1].isdigit() else name] = value
    return person.post(form.get("action") or preview.request.path, **values)
