"""Changes some cells of an xlsx file.

It edits the sheet's XML, since saving with openpyxl would lose charts, pictures and more.
"""

import io
import zipfile
from collections import defaultdict
from decimal import Decimal

from lxml import etree
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import coordinate_to_tuple, get_column_letter, range_boundaries

from web.core.errors import UserError
from web.core.spreadsheets.editing import Edits
from web.core.spreadsheets.workbook import unpacked

_MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"


def edit_workbook(content: bytes, title: str, edits: Edits) -> bytes:
    """`read_workbook` must have accepted it, and found something in each row that is edited."""
    try:
        with zipfile.ZipFile(copy := unpacked(content)) as archive:
            parts = {name: archive.read(name) for name in archive.namelist()}
        reader = ExcelReader(copy, read_only=True, keep_links=False)
        reader.read_manifest()
        reader.read_workbook()
        for sheet, link in reader.parser.find_sheets():
            if sheet.name == title or b"f>" in parts.get(link.target, b""):
                root = _parsed(parts[link.target])
                _edit_sheet(root, edits if sheet.name == title else {})
                parts[link.target] = _serialised(root)
        book = _parsed(parts[reader.parser.workbook_part_name])
    except UserError:
        raise
    except Exception as error:  # On a damaged file, the libraries let errors of any kind through.
        raise UserError("The workbook cannot be edited. Save it as “CSV UTF-8”.") from error
    for settings in book.iterfind(f"{_MAIN}calcPr"):
        settings.set("fullCalcOnLoad", "1")
    parts[reader.parser.workbook_part_name] = _serialised(book)
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return saved.getvalue()


def _parsed(part: bytes) -> etree._Element:
    return etree.fromstring(part, etree.XMLParser(resolve_entities=False))


def _serialised(root: etree._Element) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, standalone=True)


def _edit_sheet(root: etree._Element, edits: Edits) -> None:
    by_row: dict[int, dict[int, str | Decimal]] = defaultdict(dict)
    for (number, position), value in edits.items():
        by_row[number][position + 1] = value
    columns = {column for own in by_row.values() for column in own}
    for merged in root.iter(f"{_MAIN}mergeCell"):
        left, top, right, bottom = (each or 0 for each in range_boundaries(merged.get("ref", "")))
        for column in (each for each in columns if left <= each <= right):
            for number in range(top, min(bottom, max(by_row)) + 1):
                if column in by_row.get(number, ()) and (number, column) != (top, left):
                    place = f"{get_column_letter(column)}{number}"
                    raise UserError(f"The cell {place} is merged with another. Split it.")
    number = 0
    for row in root.iter(f"{_MAIN}row"):
        number = int(row.get("r") or number + 1)
        if number in by_row:
            _edit_row(row, number, by_row[number])
    # A formula's stored result may be from the old marks, and some programs would show it.
    for result in root.findall(f".//{_MAIN}c[{_MAIN}f]"):
        for stored in result.findall(f"{_MAIN}v"):
            result.remove(stored)
    for size in root.findall(f"{_MAIN}dimension") if edits else ():
        root.remove(size)  # It is optional, and a new column is outside it.


def _edit_row(row: etree._Element, number: int, values: dict[int, str | Decimal]) -> None:
    cells, column = {}, 0
    for cell in row.findall(f"{_MAIN}c"):  # A cell need not say where it is.
        column = coordinate_to_tuple(place)[1] if (place := cell.get("r")) else column + 1
        cells[column] = cell
    for column, value in values.items():
        cells.setdefault(column, row.makeelement(f"{_MAIN}c"))
        cells[column].set("r", f"{get_column_letter(column)}{number}")
        _write(cells[column], value)
    for column in sorted(cells, reverse=True):
        row.insert(0, cells[column])
    if row.get("spans"):
        del row.attrib["spans"]


def _write(cell: etree._Element, value: str | Decimal) -> None:
    if cell.find(f"{_MAIN}f") is not None:
        raise UserError(
            f"The cell {cell.get('r')} has a formula. Clear it, or choose another column."
        )
    for child in list(cell):
        cell.remove(child)
    cell.set("t", "inlineStr" if value and isinstance(value, str) else "n")
    if isinstance(value, Decimal):
        etree.SubElement(cell, f"{_MAIN}v").text = f"{value:f}"
    elif value:
        etree.SubElement(etree.SubElement(cell, f"{_MAIN}is"), f"{_MAIN}t").text = value
