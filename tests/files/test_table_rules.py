"""The reader's rules for headers and cells, on tables as people really save them."""

from datetime import date, timedelta

import numpy as np
import pytest

import neurolab
from neurolab.core.errors import NeurolabError
from neurolab.files.tables.dates import date_text

BODY = "".join(f"{at % 7 + 0.5},{at * at % 11},{at * 1.5}\n" for at in range(24))
ANSWERS = "".join(
    f"{['Yes', 'No'][at % 2]},{['red', 'blue', 'tan'][at % 3]},{['hot', 'cold'][at % 5 % 2]}\n"
    for at in range(40)
)


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "t.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return neurolab.with_data("curve-fit", path, **options)

    return read


def data_of(preset):
    return preset.experiment.world.data


def names_in(preset):
    return [each.name for each in data_of(preset).variables]


def beside_a_number(cells, copies=1):
    rows = enumerate(cells * copies)
    return "c,x,y\n" + "".join(f'"{cell}",{at * 0.37 % 1},{at * at % 17}\n' for at, cell in rows)


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ('a,b,y\nYour age,Hours,Mood\n"{""Id"":""Q1""}","{""Id"":""Q2""}",{Q3}\n', "a|b|y"),
        ('a,b,y\n"How old\nare you?","Hours, weekly",Score\n', "a|b|y"),
        ("# gauge export\na,b,y\n5s,20d,14n\n", "a|b|y"),
        ("a,b,y\nm,s,kg\n", "a|b|y"),
        ("a,b,y\nUnits,,kg\n[0],b_raw,y_raw\n", "a|b|y"),
        ("Grown by Ash, Birch, Cole\na,b,y\n", "a|b|y"),
        ("site,river,county\n\na,b,y\n", "a|b|y"),
        ("lat,59.9,north\na,b,y\n", "a|b|y"),
        ("'a','b','y'\n", "a|b|y"),
        ("Site,Before,After\n,pH,pH\n", "Site|Before|After"),
        ("Site,Mass,Mass\nSite,wet,dry\n", "Site|Mass wet|Mass dry"),
        ("0,1,2\n", "0|1|2"),
        ("", "column 1|column 2|column 3"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_header_is_the_block_above_the_data(read, header, names, line_end):
    preset = read((header + BODY).replace("\n", line_end), numbers=names.split("|"))
    assert names_in(preset) == names.split("|")
    assert data_of(preset).rows.tolist() == np.loadtxt(BODY.splitlines(), delimiter=",").tolist()
    assert data_of(preset).skipped_rows == 0


def test_an_upper_header_with_gaps_tells_the_names_apart(read):
    rows = "".join(f"{'ab'[at % 2]},{line},{at % 3}\n" for at, line in enumerate(BODY.split()))
    names = names_in(read("Site,Before,,After,\n,pH,Mass,pH,Mass\n" + rows))
    assert names == ["Site", "Before pH", "Before Mass", "After pH", "After Mass"]


def test_aligned_text_may_have_spaces_in_its_cells_and_no_name_over_its_index(read):
    towns = ["New York", "Oslo", "La Paz"]
    rows = "".join(f"{at:>3}  {towns[at % 3]:>9}  {at * at:>5}\n" for at in range(12))
    data = data_of(read("          town      y\n" + rows))
    assert data.columns == ("town = La Paz", "town = New York", "town = Oslo", "y")


def test_an_input_whose_gaps_would_take_away_a_class_is_left_out(read):
    rows = [f"{at / 7},{at * at % 9},ended" if at % 3 else f"{at / 7},,going" for at in range(45)]
    data = data_of(read("\n".join(["start,end,state", *rows])))
    assert (data.columns[0], data.classes, len(data.rows)) == ("start", ("ended", "going"), 45)


def test_two_columns_may_have_a_row_of_units_and_remarks_beside_them(read):
    rows = "".join(f"2021-03-{day},{day * day}\n" for day in range(10, 30))
    assert names_in(read("date,price\n,$\n" + rows)) == ["date", "price"]
    assert names_in(read("date,price,remark\n" + rows.replace("\n", ",ok\n"))) == ["date", "price"]


def test_a_first_row_with_gaps_is_data(read):
    preset = read("Lake\na,b,y\n1,*****,*****\n" + BODY)
    assert (names_in(preset), data_of(preset).skipped_rows) == (["a", "b", "y"], 1)


@pytest.mark.parametrize(
    ("header", "first"),
    [("", "column 1"), ("a,b,y\n", "a"), ("a,b,y\nResponse,Response,Response\n", "a")],
)
def test_a_table_of_words_has_all_its_rows_and_no_more(read, header, first):
    preset = read(header + ANSWERS)
    assert (names_in(preset)[0], len(data_of(preset).rows)) == (first, 40)
    assert data_of(preset).classes == ("cold", "hot")


@pytest.mark.parametrize("start", [0, 1, 501])
def test_row_numbers_with_no_header_are_left_out(read, start):
    rows = "".join(f"{start + at},{line}\n" for at, line in enumerate(BODY.split()))
    assert names_in(read(rows)) == ["column 2", "column 3", "column 4"]


@pytest.mark.parametrize(
    ("cells", "categories"),
    [
        (["AA", "Aa", "aa"], "AA Aa aa"),
        (["AaBb", "AABb", "aabb", "CCDD"], "AABb AaBb aabb CCDD"),
        (["yes", "YES", "yes", "no", "No", "no"], "no yes"),
        (["ill", "ｉｌｌ", "ill", "well"], "ill well"),
        (["north", "north.", "north", "St.Ives"], "north St.Ives"),
        (["AA", "Aa", "aa", "red", "red", "red."], "AA Aa aa red"),
        (["Dr.", "Dr.", "Dr", "Mr"], "Dr. Mr"),
        (["m", "M", "M", "f", "F", "F"], "F M"),
        (["NA", "EU", "APAC"], "APAC EU NA"),
        (["Na", "K", "Ca"], "Ca K Na"),
        (["+", "-"], "+ -"),
        (["TRUE", "FALSE", "NA"], "FALSE TRUE"),
        (["oak", "elm", "NA"], "elm oak"),
        (["6WINDOW", "30AISLE", "7WINDOW", "9AISLE"], "30AISLE 6WINDOW 7WINDOW 9AISLE"),
    ],
)
def test_values_that_a_column_tells_apart_stay_apart(read, cells, categories):
    data = data_of(read(beside_a_number(cells, 10), categories="c"))
    assert data.variables[0].categories == tuple(categories.split())


def test_na_is_missing_where_the_tables_numbers_use_it_so(read):
    table = beside_a_number(["NA", "EU", "US"], 10) + "EU,NA,3\n"
    assert data_of(read(table)).variables[0].categories == ("EU", "US")


def test_genotypes_are_predicted_as_they_are_spelt(read):
    rows = "".join(
        f"{gene},{height}\n" for gene, height in [("AA", 30), ("Aa", 20), ("aa", 10)] * 9
    )
    fit = neurolab.evolve(read("gene,height\n" + rows))
    assert neurolab.predict(fit, ["aa", "AA", "Aa"]) == pytest.approx([10, 30, 20], abs=1)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["50:40", "1:15:08"], [50 / 60 + 40 / 3600, 1 + 15 / 60 + 8 / 3600]),
        (["1:23.4", "0:59.9"], [83.4 / 3600, 59.9 / 3600]),
        (["9:30", "14:15:36"], [9.5, 14.26]),
        (["4.0k", "638", "1.5M"], [4000, 638, 1_500_000]),
        (["$2M", "$1.5B"], [2e6, 1.5e9]),
        (["5m", "7"], [5, 7]),
        (["300K", "280K"], [300, 280]),
        (["3 kg", "4 KG"], [3, 4]),
        (["1,5", "0,25", "3"], [1.5, 0.25, 3]),
    ],
)
def test_cells_keep_their_meaning(read, cells, values):
    assert data_of(read(beside_a_number(cells))).rows[:, 0] == pytest.approx(values)


@pytest.mark.parametrize(
    ("cells", "message", "answer"),
    [
        (["AA", "Aa", "aa", "BB"] * 9, "AA and Aa could be one category", {"categories": "c"}),
        (["1,2", "1", "2,3", "3"] * 9, "1,2 could be a list", {"categories": "c"}),
        (["1,2", "1", "2,3", "3"] * 9, "1,2 could be a list", {"decimal": ","}),
        ([*range(30), -200, -200], "-200 looks like a code", {"missing": -200}),
        ([*range(30), -9, -8, -9, -8], "-9 looks like a code", {"missing": [-9, -8]}),
        ([*range(18, 35), 99, 99], "99 looks like a code", {"numbers": "c"}),
        (["15/03/01", "15/03/02", "15/03/03"], "the year first or last", {"day_first": True}),
        (["15/03/01", "15/03/02", "15/03/03"], "the year first or last", {"year_first": True}),
        (["1.1 mW", "7.9 MW"], "7.9 MW is not in mW", None),
        (["23:10", "1:02:03"], "could begin with hours or minutes", None),
        ([f"25/03/{year:02d}" for year in range(100)], "this century or the last", None),
    ],
)
def test_the_reader_asks_and_its_advice_works(read, cells, message, answer):
    with pytest.raises(NeurolabError, match=rf"rows? \d.*column 1 \(c\): .*{message}"):
        read(beside_a_number(cells))
    if answer:
        assert names_in(read(beside_a_number(cells), **answer)) == ["c", "x", "y"]


@pytest.mark.parametrize(
    "cells", [[-1, 0, 1] * 9, [*range(-1, 20)] * 2, [0] * 9 + [*range(100, 120)], [*range(30), 500]]
)
def test_real_readings_are_not_taken_for_codes(read, cells):
    assert data_of(read(beside_a_number(cells))).rows[:, 0].tolist() == cells


@pytest.mark.parametrize(
    ("style", "first", "step", "options"),
    [
        ("%y-%m-%d", date(2021, 1, 1), 7, {}),
        ("%d/%m/%y", date(2021, 1, 1), 7, {}),
        ("%d/%m/%y", date(1950, 3, 15), 500, {}),
        ("%d-%b-%y", date(1990, 3, 15), 350, {}),
        ("%m.%d.%Y", date(2021, 1, 1), 0.25, {"day_first": False}),
    ],
)
def test_dates_fall_on_their_own_days(read, style, first, step, options):
    days = [first + timedelta(int(at * step)) for at in range(40)]
    data = data_of(read(beside_a_number([f"{day:{style}}" for day in days]), **options))
    assert list(map(date_text, data.rows[:, 0])) == list(map(str, days))


def test_a_new_table_is_read_as_the_fits_own_was(read, tmp_path):
    def predicted(fit, cells):
        (tmp_path / "new.csv").write_text("c,x\n" + "".join(f"{cell},0.5\n" for cell in cells))
        return neurolab.predict(fit, tmp_path / "new.csv").tolist()

    def fit_of(cells):
        return neurolab.evolve(read(beside_a_number(cells)), generations=1, fine_tune=0)

    races, crowds, masses = map(fit_of, (["50:40", "1:15:08"], ["4k", "63"], ["3 kg", "4 kg"]))
    assert predicted(races, ["45:00"]) == predicted(races, ["0:45:00"])
    assert predicted(crowds, ["2M"]) == predicted(crowds, ["2000000"])
    with pytest.raises(NeurolabError, match="400 g is not in kg, as the fit's rows were"):
        predicted(masses, ["400 g"])


def test_an_encoding_is_reported_and_can_be_named(read):
    content = ("키,지역,무게\n" + BODY).encode("cp949")
    assert "not Unicode, so it was read as Windows-1252" in read(content).description
    named = read(content, encoding="cp949")
    assert (names_in(named)[-1], "Unicode" in named.description) == ("무게", False)
    for encoding, message in [("klingon", "not the name of an"), ("utf-8", "not written in utf-8")]:
        with pytest.raises(NeurolabError, match=message):
            read(content, encoding=encoding)


def test_an_arff_file_has_the_columns_that_it_declares(read):
    head = (
        "% Grown by Ash, Birch, Cole\n@RELATION plants\n@attribute 'leaf size' numeric\n"
        "@attribute note string\n@attribute bed {1,2}\n@attribute kind {'tree fern',möss}\n@data\n"
    )
    kinds = ["'tree fern'", "möss"]
    rows = "".join(f"{at / 4},'a, {at}',{at % 3 % 2 + 1},{kinds[at % 2]}\n" for at in range(12))
    data = data_of(read(f"{head}{rows}% one more\n?,'b',1,möss\n"))
    assert data.columns == ("leaf size", "bed = 1", "bed = 2", "kind = möss", "kind = tree fern")
    assert (data.rows[1].tolist(), data.skipped_rows) == ([0.25, 0, 1, 1, 0], 1)
    with pytest.raises(NeurolabError, match="row 8 is sparse ARFF"):
        read(head + "{0 1.5}\n")
    nested = "@attribute bag relational\n@attribute x numeric\n@end bag\n@data"
    with pytest.raises(NeurolabError, match="is relational ARFF"):
        read(head.replace("@data", nested))
