"""Reading a CSV file of 100,000 rows beside pandas, and predicting for it beside an array."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import neurolab
from benchmarks._measure import describe_machine, keep_to_one_core, processor_race

ROWS = 100_000


def table_of_numbers() -> pd.DataFrame:
    """Ten columns with five decimals, in which most cells differ."""
    values = np.random.default_rng(0).normal(size=(ROWS, 10))
    return pd.DataFrame(values.round(5), columns=list("abcdefghiy"))


def table_with_dates_and_words() -> pd.DataFrame:
    """The same, but one column has the days of twenty years, and two have words."""
    random = np.random.default_rng(1)
    return table_of_numbers().assign(
        a=np.datetime64("2005-01-01") + random.integers(7305, size=ROWS),
        b=random.choice(["north", "south", "east", "west"], ROWS),
        c=random.choice(["yes", "no"], ROWS),
    )


def compare_reading(title: str, path: Path) -> None:
    """Ours is all of `with_data`, which also chooses columns, and splits and scales the rows."""
    ours, theirs = processor_race(
        partial(neurolab.with_data, "curve-fit", path), partial(pd.read_csv, path)
    )
    print(f"{title}: {ours:.2f} s, {ours / theirs:.1f}× pandas ({theirs:.3f} s)")


def compare_predicting(path: Path, table: pd.DataFrame) -> None:
    table[:1000].to_csv(few := path.with_name("few.csv"), index=False)
    fit = neurolab.evolve(neurolab.with_data("curve-fit", few), generations=2, fine_tune=0)
    rows = table.drop(columns="y").to_numpy()
    on_file, on_array = processor_race(
        partial(neurolab.predict, fit, path), partial(neurolab.predict, fit, rows)
    )
    print(f"predict: {on_file:.2f} s, {on_file / on_array:.1f}× an array ({on_array:.3f} s)")


def main() -> None:
    describe_machine()
    keep_to_one_core()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        table_with_dates_and_words().to_csv(path, index=False)
        compare_reading("With dates and words", path)
        (numbers := table_of_numbers()).to_csv(path, index=False)
        compare_reading("Numbers", path)
        compare_predicting(path, numbers)


if __name__ == "__main__":
    main()
