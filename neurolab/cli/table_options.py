"""The options that say how to read a table."""

from typing import Annotated

import typer

PANEL = "Reading a table"

Sheet = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="A workbook's sheet. Default: the first.", rich_help_panel=PANEL
    ),
]
Header = Annotated[
    bool | None,
    typer.Option("--header/--no-header", help="Whether columns have names.", rich_help_panel=PANEL),
]
DayFirst = Annotated[
    bool | None,
    typer.Option(
        "--day-first/--month-first",
        help="How to read a date such as 03/04/2025.",
        rich_help_panel=PANEL,
    ),
]
YearFirst = Annotated[
    bool,
    typer.Option("--year-first", help="Read 25-04-03 as a date in 2025.", rich_help_panel=PANEL),
]
Encoding = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="Such as cp949, for text that is not Unicode.", rich_help_panel=PANEL
    ),
]
Decimal = Annotated[
    str | None,
    typer.Option(
        metavar="MARK", help="The decimal mark: a point or a comma.", rich_help_panel=PANEL
    ),
]
Missing = Annotated[
    list[str] | None,
    typer.Option(
        metavar="TEXT", help="Text that marks a missing value, such as -999.", rich_help_panel=PANEL
    ),
]
