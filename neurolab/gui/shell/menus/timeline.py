"""The commands of the Timeline menu."""

from functools import partial
from typing import cast

from neurolab.gui.panels.timeline.pin_button import ask_to_rename
from neurolab.gui.panels.timeline.strip import FitnessPanel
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
            "trophy-outline",
            lambda: lab.run.has_begun,
        ),
        Command(
            "&Live",
            "End",
            "Follow the newest generation again",
            selection.go_live,
            "access-point",
            lambda: lab.run.has_begun and not selection.is_live,
        ),
        Command(
            "&Go to Generation",
            "Ctrl+J",
            "Type a generation to see it, or several to pin them",
            lambda: cast(FitnessPanel, parts.docks.panels["Fitness"]).controls.box.setFocus(),
            enabled=lambda: lab.run.has_begun,
        ),
        Command(
            "&Earlier",
            "Left",
            "The generation before",
            lambda: selection.shift(-1),
            "chevron-left",
            lambda: lab.run.has_begun,
        ),
        Command(
            "L&ater",
            "Right",
            "The generation after",
            lambda: selection.shift(1),
            "chevron-right",
            lambda: lab.run.has_begun,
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
        *_pin_commands(parts),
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


def _pin_commands(parts: WindowParts) -> Rows:
    lab, timeline = parts.lab, parts.lab.timeline

    def rename() -> None:
        if pin := timeline.shown_pin:
            ask_to_rename(parts.window, lab, pin)

    def remove() -> None:
        if pin := timeline.shown_pin:
            lab.pins.remove(pin)

    def is_pinned() -> bool:
        return timeline.shown_pin is not None

    return [
        Command(
            "&Pin",
            "Ctrl+P",
            "Mark the brain on show, to come back to it and to compare it",
            timeline.pin_shown,
            enabled=lambda: lab.playback.agent is not None,
        ),
        Command("Rename P&in…", "F2", "Name the pin that is on show", rename, enabled=is_pinned),
        Command(
            "Remo&ve Pin", "Ctrl+Shift+P", "Unpin the brain on show", remove, enabled=is_pinned
        ),
        Command(
            "Previo&us Pin",
            "Ctrl+Left",
            "Show the pin before",
            partial(timeline.shift_pin, -1),
            enabled=lambda: bool(lab.pins),
        ),
        Command(
            "Ne&xt Pin",
            "Ctrl+Right",
            "Show the pin after",
            partial(timeline.shift_pin, 1),
            enabled=lambda: bool(lab.pins),
        ),
    ]
