import zipfile
from datetime import date

import numpy as np
import openpyxl
import pytest

import neurolab
from neurolab.core.errors import NeurolabError
from neurolab.files.tables import workbook

ROWS = [("day", "open", "size", "y")] + [
    (date(2021, 3, 1 + i), i % 3 == 0, i / 8, 100 - i) for i in range(24)
]


@pytest.fixture
def book(tmp_path):
    made = openpyxl.Workbook()
    made.active.append(["Read me"])
    for name, rows in {"Sales": [["March"], [], *ROWS], "Other": ["uv", (1, 2), (3, 5)]}.items():
        sheet = made.create_sheet(name)
        for row in rows:
            sheet.append(list(row))
    made.save(tmp_path / "t.xlsx")
    return tmp_path / "t.xlsx"


def read(path, **options):
    return neurolab.with_data("curve-fit", path, **options).experiment.world.data


def test_a_workbook_gives_the_bits_of_its_csv(book):
    text = "".join(",".join(map(str, row)).upper() + "\n" for row in ROWS[1:])
    book.with_suffix(".csv").write_text("day,open,size,y\n" + text)
    assert read(book) == read(book.with_suffix(".csv"))
    assert read(book, sheet="Other").rows.tolist() == [[1, 2], [3, 5]]
    with pytest.raises(NeurolabError, match=r"no sheet 'Sale'\. Did you mean Sales"):
        read(book, sheet="Sale")


def test_a_damaged_workbook_is_refused(book):
    whole = book.read_bytes()
    for length in np.random.default_rng(0).integers(0, len(whole) - 30, 20):
        book.write_bytes(whole[:length])
        with pytest.raises(NeurolabError, match="is damaged"):
            read(book)


def test_a_workbook_that_unpacks_past_the_limit_is_refused(book, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 2_000_000)
    with zipfile.ZipFile(book, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/more.xml", " " * 3_000_000)
    with pytest.raises(NeurolabError, match="unpacks to 3 MB, and the limit is 2 MB"):
        read(book)


def test_a_far_cell_is_refused_before_it_fills_the_memory(book):
    made = openpyxl.load_workbook(book)
    made["Sales"]["XFD1048576"] = 1
    made.save(book)
    with pytest.raises(NeurolabError, match="Delete any stray cell"):
        read(book)


def test_a_number_stays_itself_beside_text_with_decimal_commas(tmp_path):
    made = openpyxl.Workbook()
    for row in [("x", "y"), ("1,5", 1.234), ("2,5", 2.345)]:
        made.active.append(row)
    made.save(tmp_path / "t.xlsx")
    assert read(tmp_path / "t.xlsx").rows.tolist() == [[1.5, 1.234], [2.5, 2.345]]


def test_opendocument_repeats_count_only_where_they_hold_something(tmp_path):
    def save(*rows):
        cell = '<table:table-cell office:value-type="float" office:value="{}"/>'
        body = "".join(
            f'<table:table-row table:number-rows-repeated="{count}">'
            + "".join(map(cell.format, values))
            + '<table:table-cell table:number-columns-repeated="1000"/></table:table-row>'
            for count, values in rows
        )
        with zipfile.ZipFile(tmp_path / "t.ods", "w") as archive:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            archive.writestr("META-INF/manifest.xml", "<manifest/>")
            archive.writestr("content.xml", f'<table:table table:name="a">{body}</table:table>')
        return tmp_path / "t.ods"

    assert read(save((1, [1, 2]), (1, [3, 5]), (1_000_000, []))).rows.tolist() == [[1, 2], [3, 5]]
    with pytest.raises(NeurolabError, match="spans 20,000,000 cells"):
        read(save((1_000_000, range(20))))


def test_a_merged_cell_fills_its_range(tmp_path):
    made = openpyxl.Workbook()
    sheet = made.active
    for row in [[], [None, "Dose", "Mass"], [None, None, "wet", "dry"]]:
        sheet.append(row)
    for at in range(12):
        sheet.append([None, None if at % 3 else at, at / 4, at * at])
    for span in ("B2:B3", "C2:D2", "B4:B6", "B7:B9", "B10:B12", "B13:B15"):
        sheet.merge_cells(span)
    made.save(tmp_path / "t.xlsx")
    data = read(tmp_path / "t.xlsx")
    assert data.columns == ("Dose", "Mass wet", "Mass dry")
    assert data.rows.tolist() == [[at - at % 3, at / 4, at * at] for at in range(12)]


def test_hidden_columns_are_left_out_and_hidden_rows_are_reported(book):
    made = openpyxl.load_workbook(book)
    made["Sales"].column_dimensions["D"].hidden = True
    made["Sales"].row_dimensions[7].hidden = True
    made.save(book)
    preset = neurolab.with_data("curve-fit", book)
    assert preset.experiment.world.data.columns[-1] == "size"
    assert "y: left out, as it is hidden in the sheet" in preset.description
    assert "hidden in the sheet are read like the others (row 7)" in preset.description
    assert read(book, target="y").columns[-1] == "y"
    assert read(book, sheet="Other").left_out == ()


def test_opendocument_has_merged_and_hidden_cells_too(tmp_path):
    def cell(value, more=""):
        return f'<table:table-cell office:value-type="float" office:value="{value}"{more}/>'

    firsts = [cell(7, ' table:number-rows-spanned="2"'), "<table:covered-table-cell/>", cell(8)]
    rows = "".join(
        f"<table:table-row>{first}{cell(at * at + 0.5)}{cell(at)}</table:table-row>"
        for at, first in enumerate(firsts)
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table")
    )
    columns = (
        '<table:table-column table:number-columns-repeated="2"/>'
        '<table:table-column table:visibility="collapse"/>'
    )
    table = f'<table:table table:name="a">{columns}{rows}</table:table>'
    with zipfile.ZipFile(tmp_path / "t.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f"<office:body {spaces}>{table}</office:body>")
    assert read(tmp_path / "t.ods").rows.tolist() == [[7, 0.5], [7, 1.5], [8, 4.5]]
