"""Reported skill on invented tables that hold nothing to learn, with each kind of split.

In one kind, each subject has many similar rows and a coin toss for an outcome. The other kind is a
dated random walk. The tables differ in size, in their columns' names and in the order of rows.
"""

import tempfile
from datetime import date, timedelta
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

import neurolab

TABLES = 20
_SUBJECT_COLUMNS = [
    ("patient_id", "{}"),
    ("Subject", "S{:02d}"),
    ("mouse", "{}"),
    ("code", "P-{:03d}"),
    ("Versuchsperson", "{}"),
]
_DATE_COLUMNS = [("date", "%Y-%m-%d"), ("Day", "%d %b %Y"), ("when", "%d.%m.%Y")]


def subjects_table(seed: int) -> str:
    """Return a CSV table in which a subject's outcome is a coin toss."""
    random = np.random.default_rng(seed)
    name, label = _SUBJECT_COLUMNS[seed % len(_SUBJECT_COLUMNS)]
    rows = []
    for subject in range(1, int(random.integers(30, 80))):
        age, height, weight = random.integers(20, 80), random.normal(170, 9), random.normal(75, 12)
        outcome = random.choice(["ill", "well"])
        rows += [
            f"{label.format(subject)},{age},{height:.0f},{weight + change:.1f},{outcome}"
            for change in random.normal(0, 0.3, random.integers(6, 14))
        ]
    order = random.permutation(rows) if seed % 2 else rows
    return "\n".join([f"{name},age,height,weight,outcome", *order])


def walk_table(seed: int) -> str:
    """Return a CSV table of a random walk, with its rows in order, reversed or shuffled."""
    random = np.random.default_rng(seed)
    name, style = _DATE_COLUMNS[seed % len(_DATE_COLUMNS)]
    prices = 100 + random.normal(size=random.integers(200, 700)).cumsum()
    days = [date(2019, 1, 1) + timedelta(step * (1 + seed % 7)) for step in range(len(prices))]
    rows = [f"{day:{style}},{price:.2f}" for day, price in zip(days, prices, strict=True)]
    order = [rows, rows, rows[::-1], random.permutation(rows)][seed % 4]
    return "\n".join([f"{name},price", *order])


def reported_figures(text: str, folder: Path, split: str | None = None) -> dict[str, Any]:
    """Fit a table with the defaults, and return the figures of its test."""
    (folder / "table.csv").write_text(text)
    fit = neurolab.evolve(neurolab.with_data("curve-fit", folder / "table.csv", split=split))
    return fit.figures()


def reported_skill(text: str, folder: Path, split: str | None = None) -> float:
    """Fit a table with the defaults, and return its R², or its accuracy less a coin's."""
    figures = reported_figures(text, folder, split)
    return figures["r2"] if "r2" in figures else figures["accuracy"] - 0.5


if __name__ == "__main__":
    kinds = [(subjects_table, ["accuracy", "commonest_accuracy"]), (walk_table, ["r2"])]
    with tempfile.TemporaryDirectory() as name:
        for (make, keys), split in product(kinds, (None, "random")):
            fits = [reported_figures(make(seed), Path(name), split) for seed in range(TABLES)]
            for key in keys:
                low, median, high = np.percentile([fit[key] for fit in fits], [25, 50, 75])
                print(
                    f"{make.__name__}, {split or 'default'} split: median {key} {median:.3f},"
                    f" quartiles {low:.3f} and {high:.3f}"
                )
