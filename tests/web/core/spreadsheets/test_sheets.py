import csv
import io
import zipfile
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.web.sheets import people_table, workbook
from web.accounts.people.identity import Identity
from web.accounts.people.reading import read_people
from web.core.errors import UserError
from web.core.spreadsheets.columns import BadRowsError
from web.core.spreadsheets.limits import MAX_ROWS, MAX_SHEET_BYTES, MAX_UNPACKED_BYTES
from web.core.spreadsheets.reading import read_spreadsheet
from web.core.spreadsheets.writing import csv_bytes

ZOE = Identity("Núñez, Zoë", "0012345")


def records(content):
    return [(each.row_number, each.identity) for each in read_people(people_table(content)).people]


def read_sheet(content, **options):
    return read_spreadsheet(content, **options).sheets[0].rows


def zipped(name, content):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("text", "row_number"),
    [
        ('Name,Student ID\n"Núñez, Zoë",0012345', 2),
        ('\ufeffName,Student ID\r\n\r\n"Núñez, Zoë",0012345\r\n,\r\n', 3),
        ('Name,Student ID\r"Núñez, Zoë",0012345\r', 2),
        ("STUDENT_ID;name\n0012345;Núñez, Zoë\n", 2),
        ("Name\tStudent-Id\n Nu\u0301n\u0303ez, Zoe\u0308\u00a0\t\u200b0012345\n", 2),
        ("sep=|\nName|Student ID\nNúñez, Zoë|0012345\n", 2),
        ("CS1, autumn\nMonday, room 2\n\nName;Student ID\nNúñez, Zoë;0012345\n", 5),
        ('Student\nName,Student ID\n"Núñez, Zoë",0012345\nName,Student ID\n', 3),
        ('Student ID, Name\n0012345, "Núñez, Zoë"\n', 2),
        ('Name,Student ID,"a;b"\n"Núñez, Zoë",0012345,"c;d"\n', 2),
        ('Name,Student ID,Email\t\n"Núñez, Zoë",0012345\t\n', 2),
    ],
)
def test_files_as_people_save_them_read_alike(text, row_number):
    assert records(text.encode()) == [(row_number, ZOE)]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
@pytest.mark.parametrize("name", ["Zoë", "Núñez", "O’Brien", "Groß", "Šimon Œil", "Søren"])
def test_excels_encodings_are_read(encoding, name):
    assert read_sheet(f"Name\tID\r\n{name}\t1\r\n".encode(encoding))[1] == [name, "1"]


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("windows-1251", "Пётр"), ("gb18030", "王小明"), ("mac-roman", "Zoë"), ("cp932", "山田")],
)
def test_another_encoding_can_be_chosen(encoding, name):
    file = read_spreadsheet(name.encode(encoding), encoding=encoding)
    assert (file.sheets[0].rows, file.encoding) == ([[name]], encoding)


def test_a_single_column():
    assert read_sheet(b'Name\nA One\n\n"Two, B"\n') == [["Name"], ["A One"], [], ["Two, B"]]


def test_a_workbook_reads_as_it_is_shown():
    rows = [["Roster"], [], ["Name", "Student ID"], ["Núñez, Zoë", 12345, "a note"]]
    assert records(workbook(rows, formats={"B4": "0000000"})) == [(4, ZOE)]
    numbers = workbook([[7.0, 0.1 + 0.2, -3, 42, 1234, 1e15]], formats={"D1": '"s"00\\-00'})
    assert read_sheet(numbers) == [["7", "0.3", "-3", "s00-42", "1234", "1000000000000000"]]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "is empty"),
        (lambda: b"\xef\xbb\xbf\r\n,,\r\n", "is empty"),
        (lambda: workbook([]), "is empty"),
        (lambda: "Name\nZoe".encode("utf-16-le"), "is not text"),
        (lambda: b'Name,Email\n"One,a\nTwo,b\n', "Row 2 has a quotation mark"),
        (lambda: b"\xd0\xcf\x11\xe0\xa1\xb1", "old Excel file"),
        (lambda: zipped("content.xml", "<a/>"), "not an xlsx file"),
        (lambda: workbook([["Name"]])[:-40], "damaged"),
        (lambda: b"a," * 2001, "2,000 columns"),
        (lambda: zipped("xl/workbook.xml", bytes(MAX_UNPACKED_BYTES + 1)), "32 MiB"),
        (lambda: b"a" * (MAX_SHEET_BYTES + 1), "10 MiB"),
        (lambda: b"a\n" * (MAX_ROWS + 1), "50,000 rows"),
    ],
)
def test_a_refusal_names_the_cause(make, cause):
    with pytest.raises(UserError, match=cause):
        records(make())


def test_shifted_cells_are_listed_by_row():
    with pytest.raises(BadRowsError, match="And 397 more") as refusal:
        records(b"Name,Email\n" + b"One, A,a@example.org\n" * 400)
    assert [row for row, _ in refusal.value.rows] == list(range(2, 402))


def test_formulas_stay_text_and_numbers_stay_numbers():
    row = ["=1+1", " @a", "-1+2", "+1", "a;=1", "Zoë", "007", "-2.5", -3, Decimal("1E+2"), None]
    written = "\ufeff'=1+1,' @a,'-1+2,'+1,\"a;=1\",Zoë,007,-2.5,-3,100,\r\n"
    assert csv_bytes([row]) == written.encode()


@settings(max_examples=150)
@given(
    st.lists(st.lists(st.text('aë0,;\t"\n'), min_size=2, max_size=2), max_size=4),
    st.sampled_from(",;\t"),
)
def test_what_a_spreadsheet_saves_is_read_back(body, delimiter):
    rows = [["Name", "Email"], *([f"x{a}", f"x{b}x"] for a, b in body)]
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows(rows)
    assert read_sheet(file.getvalue().encode()) == rows
    assert read_sheet(csv_bytes(rows)) == rows
