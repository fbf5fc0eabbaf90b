"""The options that say how to read a table."""

from typing import Annotated

import typer

PANEL = "Reading a table"

Sheet = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Of a workbook. Default: the first.", rich_help_panel=PANEL),
]
Header = Annotated[
    bool | None,
    typer.Option("--header/--no-header", help="Whether columns have names.", rich_help_panel=PANEL),
]
DayFirst = Annotated[
    bool | None,
    typer.Option("--day-first/--month-first", help="In 03/04/2025.", rich_help_panel=PANEL),
]
YearFirst = Annotated[
    bool, typer.Option("--year-first", help="In 25-04-03.", rich_help_panel=PANEL)
]
Encoding = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="Such as cp949, for text that is not Unicode.", rich_help_panel=PANEL
    ),
]
Decimal = Annotated[
    str | None,
    typer.Option(metavar="MARK", help="A point or a comma, for 1,200.", rich_help_panel=PANEL),
]
Missing = Annotated[
    list[str] | None,
    typer.Option(metavar="TEXT", help="Stands for no value, as -999 may.", rich_help_panel=PANEL),
]
