from datetime import date, timedelta

import numpy as np
import pytest

import neurolab
from neurolab.core.errors import NeurolabError
from neurolab.files.tables.plan import Choices, Plan
from neurolab.files.tables.reader import read_table
from neurolab.worlds.curve import Dataset

CLEAN = "Jahr,Größe,Preis\n1999,0.5,1200.25\n2000,-1.25,1300\n2001,2,1450.5\n"
ROWS = [[1999, 0.5, 1200.25], [2000, -1.25, 1300], [2001, 2, 1450.5]]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def dataset(tmp_path, content, encoding="utf-8"):
    path = tmp_path / "t.csv"
    path.write_bytes(content.encode(encoding))
    return Plan(read_table(path)).dataset()[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        GERMAN,
        "sep=;\n" + GERMAN.replace("1200,25", "1.200,25"),
        GERMAN.replace(";", "\t").replace("\n", "\r\n"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        CLEAN.replace(",", "   "),
        CLEAN.replace("\n", ",,\r\n"),
        CLEAN.replace("1200.25", '"1,200.25"'),
        "Prices, 2024\nby year\n\n" + CLEAN.replace("\n", "\n\n,,\n"),
        "House prices in 2024;;\n" + GERMAN,
        "# " + CLEAN,
        CLEAN.replace("Preis", "Preis\n,m,EUR"),
        ",Jahr,Ort,Größe,Preis\n0,1999,a,0.5,1200.25\n1,2000,b,-1.25,1300\n2,2001,c,2,1450.5",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content, encoding):
    data = dataset(tmp_path, content, encoding)
    assert (data.columns, data.rows.tolist()) == (("Jahr", "Größe", "Preis"), ROWS)


@pytest.mark.parametrize("title", ["", "My data\n"])
@pytest.mark.parametrize("content", [CLEAN, GERMAN])
def test_no_header_is_needed(tmp_path, title, content):
    assert dataset(tmp_path, title + content.partition("\n")[2]).rows.tolist() == ROWS


def test_random_numbers_survive_every_style(tmp_path):
    rng = np.random.default_rng(0)
    for separator, mark in [
        (",", "."),
        (";", ","),
        (";", "."),
        ("\t", ","),
        ("\t", "."),
        ("|", "."),
    ] * 8:
        rows = rng.normal(size=(rng.integers(2, 30), rng.integers(2, 5))) * 10.0 ** rng.integers(
            -9, 20
        )
        text = "\n".join(separator.join(map(repr, row)) for row in rows.tolist()).replace(".", mark)
        np.testing.assert_array_equal(dataset(tmp_path, text).rows, rows)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("1300", "1e999"), "row 3, column 3 .*beyond"),
        ("x,z,y\n1,2,\n2,3,", r"column 3 \(y\) is empty"),
        ("x,y\n1,3 kg\n2,400 g", "row 3, column 2 .*400 g is not in kg"),
        ("x,y\n1,3%\n2,0.04", "row 3, column 2 .*0.04 has no %"),
        ("d,y\n03/04/2025,1\n04/04/2025,2", "row 2, column 1 .*the day or the month first"),
        ("x,y\n1,31\n2,-999\n3,40\n4,-999", r"rows 3, 5, column 2 \(y\): -999 looks like a code"),
        ("a,b\n2001,4,3\n2002,5,2", "row 1, 'a, b', does not name its 3 columns"),
        (CLEAN + "1,2,3,4\n", "row 5 has 4 cells"),
        ("x;y\n1;1.200\n2;1.350", "row 2, column 2 .*1.200 could be thousands or a decimal"),
        ("x;y\n1;1.5\n2;1,5", "row 3, column 2 .*another decimal mark"),
        (
            "day,y\nMon,1\nTue,2",
            "needs an input .* day: left out, as it holds names",
        ),
        ("x,y\n1,\n2,", "Only one was found, 'x,y'"),
        ("x,y\n", "has no rows of data"),
        ("", "is empty"),
    ],
)
def test_a_fault_is_named_by_row_and_column(tmp_path, content, message):
    with pytest.raises(NeurolabError, match=f"t.csv: .*{message}"):
        dataset(tmp_path, content)


@pytest.mark.parametrize(
    ("content", "columns", "rows", "skipped"),
    [
        ("a,m,y\n1,yes,9\n2, No,3\n3,YES,8\n4,yes,7", "a|m = No|m = yes|y", [1, 0, 1, 9], 0),
        ("a,kind\n1,oak\n2,elm\n3,oak\n4,elm", "a|kind = elm|kind = oak", [1, 0, 1], 0),
        ("c,k\nred,a\nblue,b\nred,a", "c = blue|c = red|k = a|k = b", [0, 1, 1, 0], 0),
        ("a,f,rent\n30,1,400 EUR\n45,3,560 EUR", "a|f|rent", [30, 1, 400], 0),
        ('a,p\n50,"$120,000"\n65,"$150,500"', "a|p", [50, 120_000], 0),
        ('a,p\n50,"($1,200.50)"\n65,$3', "a|p", [50, -1200.5], 0),
        ("a;p\n50;1.200,50-\n65;3,25\n70;2,5-\n75;4", "a|p", [50, -1200.5], 1),
        ("a;p\n50;-1.200,50 €\n65;3 €", "a|p", [50, -1200.5], 0),
        ("shop,s,t\nn,21.5%,26.1%\ns,23%,27%\ne,24%,28%", "s|t", [21.5, 26.1], 0),
        ("t,y\n2:30 pm,1\n15:00,2", "t|y", [14.5, 1], 0),
        ("a,b,y\nNA,NA,NA\n4,2,31\n5,,61\n6,3,70\n7,4,lots\n8,5,9", "a|b|y", [4, 2, 31], 3),
        ("c,2019,2020\nA,1.5,1.7\nB,3.1,3\nC,2,1", "2019|2020", [1.5, 1.7], 0),
        ("m,h,s\nJan,1,10\nFeb,2,21\nMar,3,29\nTotal,6,60", "h|s", [1, 10], 1),
        ("h,s\n1,10\n2,21\n3,29\n4,42\n10,102", "h|s", [1, 10], 1),
        ("id,area,rent\n1,30,400\n2,45,560", "area|rent", [30, 400], 0),
        ("id,area,rent\n1.0,３０,400\n2.0,45,560\nSource: us", "area|rent", [30, 400], 1),
        (
            "; Free to use.\n; If not, ask.\n1,5,2\n2,3,4\n4,1,9",
            "column 1|column 2|column 3",
            [1, 5, 2],
            0,
        ),
        ("1900,1950\n1200,1300\n2500,2600", "column 1|column 2", [1900, 1950], 0),
        ("a,b\n1,5,6\n2,7,8\n3,1,2", "a|b", [5, 6], 0),
        ("a,same,rare,y\n1,7,,2\n2,7,,3\n3,7,5,4", "a|y", [1, 2], 0),
        ('s m name\n21.0   29.\t"blue van"\n27.0   23.\t"red car"', "s|m", [21, 29], 0),
    ],
)
def test_untidy_tables_are_read_rightly(tmp_path, content, columns, rows, skipped):
    data = dataset(tmp_path, content)
    assert (data.columns, data.rows[0].tolist()) == (tuple(columns.split("|")), rows)
    assert data.skipped_rows == skipped


@pytest.mark.parametrize(
    "style", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%b %d %Y", "%d-%B-%Y %H:%M"]
)
def test_dates_are_years_however_they_are_written(tmp_path, style):
    days = [date(2021, 3, 1) + timedelta(days=9 * step) for step in range(9)]
    data = dataset(tmp_path, "day,y\n" + "".join(f"{day:{style}},{day.day}\n" for day in days))
    expected = [1970 + (day - date(1970, 1, 1)).days / 365.2425 for day in days]
    assert data.rows[:, 0].tolist() == expected


def test_every_question_has_an_answer(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("d,zone,y\n01/02/1970,1,31\n01/03/1970,2,-999\n01/04/1970,1,40")

    def read(**options):
        return neurolab.with_data("curve-fit", path, **options).experiment.world.data

    assert read(day_first=True, missing=[-999]).rows[:, 0].tolist() == pytest.approx(
        [1970 + 31 / 365.2425, 1970 + 90 / 365.2425], abs=1e-9
    )
    assert read(day_first=False, numbers=["y"]).rows[:, 2].tolist() == [31, -999, 40]
    marked = read(inputs=["zone"], categories=["zone"], classify=True)
    assert marked.columns == ("zone = 1", "zone = 2", "y = -999", "y = 31", "y = 40")
    with pytest.raises(NeurolabError, match="dates, which cannot be the target"):
        read(target="d")


def test_a_column_of_50_000_words_is_left_out_or_refused(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("word,x,y\n" + "".join(f"w{i},{i % 7},{i % 9}\n" for i in range(50_000)))
    table = read_table(path)
    assert "word: left out, as it holds names or free text (50,000" in Plan(table).dataset()[1]
    with pytest.raises(NeurolabError, match="50,000 different values, and the limit"):
        Plan(table, Choices(target=0)).dataset()


def test_columns_left_out_are_stored_with_their_true_reasons(tmp_path):
    rows = "".join(f"{n},{'fee' * (n == 1)},{n % 7},{n * n}\n" for n in range(1, 30))
    data = dataset(tmp_path, "id,remark,x,y\n" + rows)
    assert data.left_out == (
        ("id", "as it numbers or names the rows"),
        ("remark", "as 28 of its 29 cells have no value"),
    )
    assert Dataset.parse(data.table()).left_out == data.left_out
    with pytest.raises(NeurolabError, match="left_out: must be"):
        Dataset.parse(data.table() | {"left_out": ["id"]})


def test_categories_with_commas_are_listed_apart(tmp_path):
    (tmp_path / "t.csv").write_text("heat,y\n" + '"air, gas",1\n"air, oil",2\n' * 3)
    assert Plan(read_table(tmp_path / "t.csv")).uses[0].remark.endswith("(air, gas; air, oil)")
