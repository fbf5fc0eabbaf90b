"""The compiled loops over a table's text agree with Python's `csv`, `strip`, `float` and `dict`."""

import csv
import io
import random

import numpy as np
import pytest

from neurolab.core.errors import NeurolabError
from neurolab.files.tables.cells import Cells
from neurolab.files.tables.numbers import plain_numbers
from neurolab.files.tables.text import _split, split_text


@pytest.mark.parametrize("separator", ",; \t")
def test_text_is_split_as_the_csv_module_splits_it(separator):
    draw = random.Random(1)
    for _ in range(1000):
        text = "".join(draw.choices('a1,,;""  \n\t\u00a0é\u3000😀', k=draw.randrange(25)))
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        expected = []
        for row in reader:
            cells = [cell.strip() for cell in row]
            if filled := [at for at, cell in enumerate(cells) if cell]:
                expected.append((reader.line_num, cells[: filled[-1] + 1]))
        assert list(_split(text, separator)[0]) == expected, text


@pytest.mark.parametrize(
    "rows",
    [
        '1,"oak,2\n3,elm,4',
        '1,"oak,2\n3,"elm,4\n5,ash,6',
        '1,",2\n3,",4\n5,ash,6',
        '1, ", 2\n3, ", 4\n5, ash, 6',
        '1,oak,"\n3,elm,"\n5,ash,6',
        '",oak,2\n",elm,4\n5,ash,6',
        '1,"' + "é\n" * 70_000,
    ],
    ids=["never closed", "twice", "ditto", "spaced", "ditto last", "ditto first", "long"],
)
def test_a_quote_that_would_take_in_other_rows_is_reported_at_its_own_row(rows):
    with pytest.raises(NeurolabError, match=r"row 3: a quote .* take in the rows below"):
        split_text(f"a,b,c\n0,fir,1\n{rows}")


@pytest.mark.parametrize("cell", ["one\ntwo", "\none, two\n", "3,4\n5,6", 'a "b"\n"c"', "\n"])
def test_a_quoted_cell_may_have_several_lines(cell):
    quoted = cell.replace('"', '""')
    rows = split_text(f'a,b,c\n1,"{quoted}" ,2\n3,x,4').rows
    assert [cells for _, cells in rows[1:]] == [["1", cell.strip(), "2"], ["3", "x", "4"]]


def test_a_cell_is_limited_in_characters_and_not_in_bytes():
    assert len(split_text("a,b\n1," + "é" * 131_072).rows) == 2
    with pytest.raises(NeurolabError, match="row 2: a cell has over 131,072 characters"):
        split_text("a,b\n1," + "e" * 131_073)


def test_plain_numbers_have_the_bits_that_float_gives():
    draw = random.Random(2)
    texts = ["-0", "5.", "+.5", "9007199254740993", "1e22", "1e23", "1e999", "1e-" + "9" * 30]
    texts += [str(2**64 + 1), f"1e{2**64 + 1}", f"0.{2**64 + 1}"]  # each wraps to 1 in 64 bits
    for _ in range(3000):
        value = draw.gauss(0, 1) * 10.0 ** draw.randint(-30, 30)
        texts.append(f"{value:.{draw.randrange(19)}{draw.choice('efE')}}")
    assert plain_numbers(Cells.of(texts)).tobytes() == np.array(list(map(float, texts))).tobytes()


@pytest.mark.parametrize("text", ["", ".", "-", "e5", "1e", "1e+", "1.2.3", "--1", "1 2", "1_0"])
def test_a_cell_that_is_not_a_plain_number_gives_nan(text):
    np.testing.assert_array_equal(plain_numbers(Cells.of(["1", text, "2"])), [1, np.nan, 2])


def test_distinct_cells_keep_the_order_of_the_rows():
    draw = random.Random(3)
    texts = ["".join(draw.choices("abé", k=draw.randrange(8))) for _ in range(3000)]
    distinct, places = Cells.of(texts).distinct()
    assert list(distinct) == list(dict.fromkeys(texts))
    assert list(distinct[places]) == texts
