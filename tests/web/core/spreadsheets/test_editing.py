import csv
import io
import zipfile
from decimal import Decimal

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.chart import BarChart, Reference

from tests.web.sheets import workbook
from web.core.errors import UserError
from web.core.spreadsheets.editing import edit_csv
from web.core.spreadsheets.reading import read_spreadsheet
from web.core.spreadsheets.workbook_editing import edit_workbook

MARK = Decimal("8.50")


@settings(max_examples=200, derandomize=True)
@given(
    body=st.lists(st.text('aë=- ,;\t"\r\n', max_size=5), min_size=1, max_size=4),
    delimiter=st.sampled_from(",;\t"),
    line_end=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    has_last_line_end=st.booleans(),
    position=st.sampled_from([2, 3]),
)
def test_an_edited_file_is_what_its_program_would_have_saved(
    body, delimiter, line_end, quoting, encoding, has_last_line_end, position
):
    def saved(rows):
        lines = []
        for row in rows:
            csv.writer(text := io.StringIO(), delimiter=delimiter, quoting=quoting).writerow(row)
            lines.append(text.getvalue().removesuffix("\r\n"))
        whole = f"sep={delimiter}{line_end}" + line_end.join(lines) + line_end * has_last_line_end
        return whole.encode(encoding)

    rows = [["Zoë", "Note", "Mark"], *([f"x{cell}", f"={cell}", ""] for cell in body)]
    file = read_spreadsheet(saved(rows))
    edited = edit_csv(file, {(1, position): "Lab", (len(rows), position): MARK}, ".")
    rows = [row + [""] * (position - 2) for row in rows]
    rows[0][position], rows[-1][position] = "Lab", "8.50"
    assert edited == saved(rows)


def test_only_our_own_cells_are_guarded_and_quoted():
    file = read_spreadsheet(b'Name, "A, B"\n\n=D2+E2, - good loop\nshort\n')
    edited = edit_csv(file, {(1, 2): "=Lab", (3, 2): MARK}, ",")
    assert edited == b'Name, "A, B",\'=Lab\n\n=D2+E2, - good loop,"8,50"\nshort,,\n'


def parts(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rezipped(files):
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return saved.getvalue()


def test_a_workbook_keeps_its_other_parts_and_no_stale_result():
    rows = [["Name", "Lab", "Twice", "Old"], ["Zoë", None, "=B2*2", "x"]]
    book = openpyxl.load_workbook(io.BytesIO(workbook(rows, [["Notes"]], formats={"D2": "0.0"})))
    chart = BarChart()
    chart.add_data(Reference(book["Sheet1"], range_string="Sheet1!B2:B2"))
    book["Sheet2"].add_chart(chart)
    book.save(saved := io.BytesIO())
    before, first = parts(saved.getvalue()), "xl/worksheets/sheet1.xml"
    before[first] = before[first].replace(b"</f>", b"</f><v>77</v>").replace(b' r="A2"', b"")
    before["customXml/own.xml"] = b"<own/>"
    edits = {(2, 1): MARK, (2, 3): "", (1, 5): "=New", (2, 5): "EX"}
    edited = edit_workbook(rezipped(before), "Sheet1", edits)
    after = parts(edited)
    assert {name for name in before if after[name] != before[name]} == {first, "xl/workbook.xml"}
    assert b"77" not in after[first]
    sheet = openpyxl.load_workbook(io.BytesIO(edited))["Sheet1"]
    assert list(sheet.values) == [(*rows[0], None, "=New"), ("Zoë", 8.5, "=B2*2", None, None, "EX")]
    assert (sheet["F1"].data_type, sheet["D2"].number_format) == ("s", "0.0")


@pytest.mark.parametrize(("position", "cause"), [(1, "B1 has a formula"), (3, "D1 is merged")])
def test_a_formula_or_a_merged_cell_is_not_overwritten(position, cause):
    content = workbook([["Zoë", "=1+1", "a"]], merged=["C1:D1"])
    with pytest.raises(UserError, match=cause):
        edit_workbook(content, "Sheet1", {(1, position): MARK})
