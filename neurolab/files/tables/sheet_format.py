"""What a workbook's formatting says about a sheet's cells, where calamine does not report it."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

Span = tuple[tuple[int, int], tuple[int, int]]  # the first and last (row, column), counted from 0

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_HIDDEN_TAG = re.compile(rb'<(?:\w+:)?(row|col)\s[^<>]*\bhidden="(?:1|true)"[^<>]*>')


@dataclass
class SheetFormat:
    """A sheet's hidden rows and columns, counted from 0, and its merged cells."""

    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    merged: list[Span] = field(default_factory=list)  # calamine reports those of Excel's formats


def is_open_document(archive: zipfile.ZipFile) -> bool:
    return "content.xml" in archive.namelist()


def format_of(archive: zipfile.ZipFile, sheet: str) -> SheetFormat:
    """Read the format of one sheet of an .xlsx, .xlsm or .ods file."""
    if is_open_document(archive):
        return _open_document_format(archive.read("content.xml"), sheet)
    found = SheetFormat()
    for tag in _HIDDEN_TAG.finditer(_excel_sheet(archive, sheet)):
        numbers = {key: int(value) for key, value in re.findall(rb'(\w+)="(\d{1,9})"', tag[0])}
        if tag[1] == b"col":
            found.hidden_columns.append(range(numbers.get(b"min", 1) - 1, numbers.get(b"max", 0)))
        elif b"r" in numbers:
            found.hidden_rows.append(range(numbers[b"r"] - 1, numbers[b"r"]))
    return found


def _excel_sheet(archive: zipfile.ZipFile, sheet: str) -> bytes:
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    for entry in book.iterfind("{*}sheets/{*}sheet"):
        for key, link in entry.attrib.items():
            if entry.get("name") == sheet and key.endswith("}id"):
                return archive.read("xl/" + targets[link].removeprefix("/").removeprefix("xl/"))
    return b""


def _open_document_format(xml: bytes, sheet: str) -> SheetFormat:
    found = SheetFormat()
    if b"-spanned=" not in xml and b":visibility=" not in xml:
        return found  # parsing the sheet again would double the time that it takes to open
    for table in ElementTree.fromstring(xml).iter(f"{_TABLE}table"):
        if table.get(f"{_TABLE}name") != sheet:
            continue
        for column, places in _placed(table.iter(f"{_TABLE}table-column"), "columns"):
            if _is_hidden(column):
                found.hidden_columns.append(places)
        for row, rows in _placed(table.iter(f"{_TABLE}table-row"), "rows"):
            if _is_hidden(row):
                found.hidden_rows.append(rows)
            for cell, columns in _placed(row, "columns"):
                down, across = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
                if down * across > 1:
                    last = rows.start + down - 1, columns.start + across - 1
                    found.merged.append(((rows.start, columns.start), last))
    return found


def _placed(elements: Iterable[Element], direction: str) -> Iterator[tuple[Element, range]]:
    """Pair each element with the rows or columns that it stands for, since one may be repeated."""
    end = 0
    for element in elements:
        start, end = end, end + _count(element, f"{direction}-repeated")
        yield element, range(start, end)


def _count(element: Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", "1"))


def _is_hidden(element: Element) -> bool:
    return element.get(f"{_TABLE}visibility", "visible") != "visible"
