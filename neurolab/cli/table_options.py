"""The options that say how to read a table, which several commands share."""

from dataclasses import dataclass
from typing import Annotated

from typer import Option

from neurolab.cli.option_groups import OptionGroup


@dataclass(frozen=True)
class Reading(OptionGroup):
    """How to read a table's cells, where the file itself leaves that open."""

    sheet: Annotated[
        str | None, Option(metavar="NAME", help="A workbook's sheet. Default: the first.")
    ] = None
    header: Annotated[
        bool | None, Option("--header/--no-header", help="Whether columns have names.")
    ] = None
    day_first: Annotated[
        bool | None,
        Option("--day-first/--month-first", help="How to read a date such as 03/04/2025."),
    ] = None
    year_first: Annotated[
        bool, Option("--year-first", help="Read 25-04-03 as a date in the year 2025.")
    ] = False
    decimal: Annotated[
        str | None, Option(metavar="MARK", help="The decimal mark: a point or a comma.")
    ] = None
    missing: Annotated[
        list[str] | None,
        Option(metavar="TEXT", help="Text that marks a missing value, such as -999."),
    ] = None
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="Such as cp949, for text that is not Unicode.")
    ] = None


@dataclass(frozen=True)
class Fitting(OptionGroup):
    """How a fit uses a table's columns, and which of its rows are held out."""

    inputs: Annotated[
        list[str] | None,
        Option("--input", metavar="COLUMN", help="Default: all but the target."),
    ] = None
    target: Annotated[str | None, Option(metavar="COLUMN", help="Default: the last.")] = None
    classify: Annotated[
        bool, Option("--classify", help="Take the target's numbers as classes.")
    ] = False
    categories: Annotated[
        list[str] | None,
        Option("--category", metavar="COLUMN", help="Read this column as categories."),
    ] = None
    numbers: Annotated[
        list[str] | None,
        Option(
            "--number", metavar="COLUMN", help="Read this column as numbers, keeping every one."
        ),
    ] = None
    split: Annotated[
        str | None,
        Option(
            metavar="random|time|group",
            help="Hold out random rows, the latest, or whole subjects. Default: by the table.",
        ),
    ] = None
    group: Annotated[
        str | None,
        Option(
            metavar="COLUMN",
            help="The column of subjects, or with --split time the column of times.",
        ),
    ] = None
    all_rows: Annotated[
        bool, Option("--all-rows", help="Train on every row of --data, keeping none unseen.")
    ] = False
