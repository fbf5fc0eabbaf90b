"""The arguments that commands share, and the presets and settings that they describe."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from neurolab.cli.option_groups import OptionGroup
from neurolab.core.errors import NeurolabError

if TYPE_CHECKING:
    from neurolab.api import Preset

File = Annotated[
    str,
    typer.Argument(
        metavar="FILE",
        help="A preset, run, brain or world's .py; a bundled name; or gymnasium:[MODULE:]ID.",
    ),
]
Against = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="In a game, the opponent: a champion, or the word script."),
]
WhichAgent = Annotated[
    str | None, typer.Option(metavar="NAME", help="Where there are several, whose brain to take.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object on stdout.")]
Force = Annotated[bool, typer.Option("--force", help="Replace a file that exists.")]
Trust = Annotated[
    bool, typer.Option("--trust", help="Agree to run the Python code that the file carries.")
]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a setting, as in world.gravity=5."),
]


@dataclass(frozen=True)
class OwnCode(OptionGroup):
    """Which Python code a file's world and brain run, and whether the user agrees to run it."""

    world: Annotated[
        Path | None,
        typer.Option("--world", metavar="FILE.py", help="Run this source as the file's own world."),
    ] = None
    brain: Annotated[
        Path | None,
        typer.Option("--brain", metavar="FILE.py", help="Use a brain of your own, or a template."),
    ] = None
    trust: Trust = False

    def load(self, file: str | Path) -> "Preset":
        """Load the preset that FILE, --world, --brain and --trust describe together."""
        from neurolab import api

        if self.trust:
            api.trust(file)
        preset = api.with_world(file, self.world) if self.world else api.load(file)
        return api.with_brain(preset, self.brain) if self.brain else preset

    @property
    def files(self) -> tuple[Path | None, ...]:
        """The files of code that the command reads."""
        return self.world, self.brain


def parse_assignments(assignments: Sequence[str] | None) -> dict[str, Any]:
    """Turn each KEY=VALUE of --set into an entry of a dict of settings."""
    from neurolab.core.settings import parse_value

    changes = {}
    for assignment in assignments or ():
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise NeurolabError(f"--set {assignment}: write KEY=VALUE, as in world.gravity=5")
        changes[key] = parse_value(text)
    return changes


def inputs_of(file: str | Path, *others: Path | None) -> list[Path]:
    """Return the files that a command reads, and so must never replace."""
    from neurolab.api.experiments import files_of

    return [*files_of(file), *filter(None, others)]
