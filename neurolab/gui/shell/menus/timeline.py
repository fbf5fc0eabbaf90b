"""The commands of the Timeline menu."""

from functools import partial

from neurolab.gui.shell.command import Command, Rows
from neurolab.gui.shell.menus.parts import WindowParts


def timeline_menu(parts: WindowParts) -> Rows:
    lab, documents, selection = parts.lab, parts.documents, parts.lab.selection
    return [
        Command(
            "Play &Best",
            "Ctrl+B",
            "Show the champion in test episodes",
            selection.play_best,
            "trophy",
            lambda: lab.run.has_begun,
            toolbar="timeline",
            on_projector=True,
        ),
        Command(
            "&Live",
            "End",
            "Follow the newest generation again",
            selection.go_live,
            "access-point",
            lambda: lab.run.has_begun and not selection.is_live,
            toolbar="timeline",
        ),
        Command(
            "&Earlier",
            "Left",
            "The generation before",
            lambda: selection.shift(-1),
            enabled=lambda: lab.run.has_begun,
        ),
        Command(
            "L&ater",
            "Right",
            "The generation after",
            lambda: selection.shift(1),
            enabled=lambda: lab.run.has_begun,
        ),
        Command(
            "Previous &Milestone",
            "Shift+Left",
            "The milestone before",
            lambda: selection.jump(-1),
            enabled=lambda: lab.run.has_begun,
        ),
        Command(
            "&Next Milestone",
            "Shift+Right",
            "The milestone after",
            lambda: selection.jump(1),
            enabled=lambda: lab.run.has_begun,
        ),
        Command(
            "&Film",
            "Ctrl+M",
            "Play through the generations",
            selection.toggle_film,
            enabled=lambda: lab.run.has_begun,
            checked=lambda: selection.is_filming,
        ),
        None,
        Command(
            "For&k Here",
            "Ctrl+Shift+K",
            "Go on from this generation as a new run",
            partial(documents.leave_run, lab.run.fork),
            enabled=lambda: lab.run.has_begun,
        ),
        None,
        Command(
            "Keep This &Curve",
            "",
            "Leave it on the plot, beside later runs",
            lab.overlay_run,
            enabled=lambda: lab.run.has_begun,
        ),
        Command("&Overlay Run…", "", "Add a saved run's curve", documents.overlay_run_file),
        Command(
            "Clea&r Overlays",
            "",
            "Remove other runs' curves",
            lab.comparison.clear_overlays,
            enabled=lambda: bool(lab.comparison.overlays),
        ),
    ]
