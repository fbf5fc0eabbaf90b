"""Parsing a command's arguments, running it, and reporting its errors."""

import io
import sys
import warnings
from pkgutil import resolve_name

import typer

from neurolab.cli import COMMANDS
from neurolab.cli.option_groups import with_groups_expanded
from neurolab.core.errors import NeurolabError


def run(arguments: list[str]) -> None:
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
        callback=lambda: None,  # so that it expects a command's name, even with one command
    )
    names = arguments[:1] if arguments[0] in COMMANDS else COMMANDS  # a typo needs all, for a hint
    for name in names:
        function, _ = COMMANDS[name]
        app.command(name)(with_groups_expanded(resolve_name(f"neurolab.cli.{function}")))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A pipe or file gets UTF-8. A terminal keeps its own encoding, which may lack a letter.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="replace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: print("neurolab:", message, file=sys.stderr)
            app(arguments, prog_name="neurolab")
    except NeurolabError as error:
        sys.exit(f"neurolab: {error}")
    except MemoryError:
        sys.exit("neurolab: ran out of memory. Use fewer individuals, neurons or steps.")
