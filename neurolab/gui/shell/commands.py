"""Every command of the window, as one table.

The menus, toolbar, shortcuts and help are made from it, so a new command is one row.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, cast

from PySide6.QtWidgets import QMainWindow, QMenu

from neurolab import __version__
from neurolab.files import formats
from neurolab.gui.dialogs.choices import ask_text
from neurolab.gui.dialogs.help import Help
from neurolab.gui.dialogs.messages import Button, Messages
from neurolab.gui.panels.study.design import StudyPanel
from neurolab.gui.panels.study.session import StudySession
from neurolab.gui.shell.command import Command, Rows, Submenu
from neurolab.gui.shell.docks import Docks
from neurolab.gui.shell.documents import Documents
from neurolab.gui.shell.exporter import Exporter
from neurolab.gui.shell.layouts import LAYOUTS
from neurolab.gui.shell.lesson_bar import LessonBar
from neurolab.gui.shell.projector import Projector
from neurolab.gui.shell.welcome.screen import Welcome
from neurolab.gui.theme import Theme
from neurolab.lab.lab import Lab
from neurolab.lab.lessons.lesson import bundled_lessons
from neurolab.lab.lessons.player import LessonPlayer
from neurolab.lab.undo import Edit
from neurolab.worlds.capabilities import Flyable


@dataclass(frozen=True)
class WindowParts:
    """The parts of the window that commands act on."""

    window: QMainWindow
    lab: Lab
    theme: Theme
    messages: Messages
    documents: Documents
    docks: Docks
    study: StudySession
    exporter: Exporter
    lesson_player: LessonPlayer
    lessons: LessonBar
    welcome: Welcome
    help: Help
    projector: Projector


def command_table(parts: WindowParts) -> dict[str, Rows]:
    """Return the rows of each menu, keyed by the menu's title."""
    is_broken, nothing_runs = partial(_is_broken, parts.lab), partial(_nothing_runs, parts.lab)
    return {
        "&File": _file(parts),
        "&Edit": _off_while(lambda: is_broken() or parts.lab.compiling.busy, _edit(parts)),
        "&Run": _off_while(nothing_runs, _run(parts), but=["&Evolve"]),
        "&Timeline": _off_while(nothing_runs, _timeline(parts)),
        "&Brain": _off_while(nothing_runs, _brain(parts)),
        "&View": _view(parts),
        "&Learn": _learn(parts),
        "&Help": _help(parts),
    }


def _is_broken(lab: Lab) -> bool:
    return bool(lab.code.why_not_open)


def _nothing_runs(lab: Lab) -> bool:
    return bool(lab.why_nothing_runs)


def _off_while(is_off: Callable[[], bool], rows: Rows, but: Collection[str] = ()) -> Rows:
    """Return the rows with each command disabled while `is_off()`, except those in `but`."""

    def guarded(command: Command) -> Command:
        return replace(command, enabled=lambda: not is_off() and command.enabled())

    return [
        guarded(row) if isinstance(row, Command) and row.text not in but else row for row in rows
    ]


def _file(parts: WindowParts) -> Rows:
    lab, documents, docks = parts.lab, parts.documents, parts.docks

    def export_panel(title: str) -> None:
        parts.exporter.export_panel(title, docks.bring_forward(title))

    def list_panels(menu: QMenu) -> None:
        for title in docks.panels:
            menu.addAction(title, partial(lab.attempt, export_panel, title))

    saving: Rows = [
        Command(
            "&Save Preset", "Ctrl+S", "Save the brain on show, and the settings", documents.save
        ),
        Command("Save Preset &As…", "Ctrl+Shift+S", "Save to a new file", documents.save_as),
        Command(
            "Save &Champion",
            "",
            "Show this run's champion, and save it",
            documents.save_champion,
            enabled=lambda: lab.run.has_begun,
        ),
        Command(
            "Save Ru&n As…",
            "Ctrl+Alt+S",
            "Save the whole history, and keep saving it as the run goes on",
            documents.save_run,
            enabled=lambda: lab.run.has_begun,
        ),
    ]
    exporting: Rows = [
        Command(
            "&Export…", "Ctrl+E", "A figure, a table or an animation", parts.exporter.ask_and_export
        ),
        Submenu("Export &Panel as PNG", list_panels),
        Command("Export &Brain…", "", "For another program", documents.export_brain),
        Command(
            "Export Brain as P&ython…",
            "",
            "One file that needs no library",
            partial(documents.export_brain, formats.PYTHON),
        ),
        Command(
            "Export Brain as C…",
            "",
            "One file that needs no library",
            partial(documents.export_brain, formats.C),
        ),
    ]
    return [
        Submenu("New &World", documents.worlds.list_templates),
        Command("&Draw a Creature", "", "Begin with a blank page", parts.welcome.draw),
        Command(
            "&Open…", "Ctrl+O", "Open a preset, a run, a brain or a world", documents.ask_and_open
        ),
        Submenu("Open &Recent", documents.list_recent),
        Submenu("Open Autosa&ved Run", documents.list_autosaves),
        Command(
            "Open &Table…", "Ctrl+T", "Fit a CSV file or a workbook", documents.ask_and_open_table
        ),
        Command(
            "Open &Gymnasium Environment…",
            "",
            "Evolve a brain for CartPole, Acrobot or another",
            documents.ask_and_open_environment,
        ),
        None,
        *_off_while(partial(_is_broken, lab), saving),
        None,
        *_off_while(partial(_nothing_runs, lab), exporting),
        None,
        Command("&Quit", "Ctrl+Q", "Close neurolab", parts.window.close),
    ]


def _edit(parts: WindowParts) -> Rows:
    history = parts.lab.undo_history

    def text(verb: str, edit: Edit[Any] | None) -> str:
        return f"&{verb} {edit.name.replace('&', '&&')}" if edit else ""

    return [
        Command(
            "&Undo Edit",
            "Ctrl+Z",
            "Undo the last edit",
            parts.documents.undo,
            enabled=lambda: history.next_undo is not None,
            current_text=lambda: text("Undo", history.next_undo),
        ),
        Command(
            "&Redo Edit",
            "Ctrl+Shift+Z",
            "Redo the edit that was last undone",
            parts.documents.redo,
            enabled=lambda: history.next_redo is not None,
            current_text=lambda: text("Redo", history.next_redo),
        ),
    ]


def _run(parts: WindowParts) -> Rows:
    lab, documents = parts.lab, parts.documents
    return [
        Command(
            "&Evolve",
            "F5",
            "Start evolving, or go on",
            documents.evolve,
            "dna",
            lambda: (
                bool(lab.why_nothing_runs)
                or lab.would_evolve_drawing
                or (lab.run.can_evolve and not lab.run.running)
            ),
            toolbar="run",
            on_projector=True,
        ),
        Command(
            "&Pause",
            "F6",
            "Pause evolution",
            lab.run.pause,
            "pause",
            lambda: lab.run.running,
            toolbar="run",
            on_projector=True,
        ),
        Command(
            "&Step",
            "F7",
            "Evolve one generation, or one stage of it while the Generation panel is open",
            partial(documents.worlds.with_shown_code, lab.step),
            "skip-next",
            lambda: lab.run.can_evolve and not lab.would_evolve_drawing,
            toolbar="run",
        ),
        Command(
            "Fine-&tune",
            "F9",
            "Go on from the champion by gradient descent",
            lab.run.fine_tune,
            "trending-down",
            lambda: lab.run.can_fine_tune,
            visible=lambda: lab.document.experiment.can_fine_tune,
            toolbar="run",
            on_projector=True,
        ),
        Command(
            "&Reset",
            "Ctrl+R",
            "Start again with the same seed. This run stays under File.",
            partial(documents.leave_run, lab.run.reset),
            "restore",
            toolbar="run",
            on_projector=True,
        ),
        Command(
            "&New Seed",
            "Ctrl+Shift+R",
            "Start again with another seed. This run stays under File.",
            partial(documents.leave_run, lab.new_seed),
            "dice-5",
            toolbar="seed",
        ),
        None,
        Command(
            "&Full Speed",
            "F8",
            "Evolve as fast as this computer can",
            lab.run.runner.toggle_full_speed,
            "fast-forward",
            checked=lambda: lab.run.runner.full_speed,
            toolbar="pace",
            on_projector=True,
        ),
        Command("S&lower", "Ctrl+[", "Evolve more slowly", lambda: lab.run.runner.shift_pace(-1)),
        Command("F&aster", "Ctrl+]", "Evolve faster", lambda: lab.run.runner.shift_pace(1)),
        None,
        Command(
            "Start Stud&y",
            "",
            "Evolve the many runs that the Study panel describes",
            lambda: cast(StudyPanel, parts.docks.bring_forward("Study")).start_or_stop(),
            enabled=lambda: not parts.study.is_running,
        ),
    ]


def _timeline(parts: WindowParts) -> Rows:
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
            "Ctrl+K",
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


def _brain(parts: WindowParts) -> Rows:
    lab, documents, editor = parts.lab, parts.documents, parts.lab.editor

    def select_part() -> None:
        name = ask_text(parts.window, "A neuron, a sensor, or such as vy -> main", "")
        if name and lab.playback.agent:
            experiment = lab.playback.agent.experiment
            element = experiment.network.wiring.find(name, experiment.world.ports.sensors)
            lab.playback.select(element)
            parts.docks.bring_forward("Weights")

    def test_lesions() -> None:
        parts.docks.bring_forward("Surgery")
        editor.test_lesions()

    def simplify() -> None:
        editor.simplify()
        parts.docks.bring_forward("Surgery")
        parts.docks.bring_forward("Network")

    def pin(side: int) -> None:
        agent = lab.saver.shown_agent()
        lab.comparison.pin(side, agent)
        parts.window.statusBar().showMessage(f"Pinned as {'AB'[side]}: {agent.label}", 3000)
        if lab.comparison.pair:
            parts.docks.bring_forward("Compare")

    return [
        Command("Select &Part…", "Ctrl+G", "By name, to edit it", select_part),
        Submenu("Put This Brain in a Bod&y", documents.list_bodies),
        Command(
            "&Show Edited Brain",
            "",
            "Go back to the brain that you last edited",
            editor.show_latest_edit,
            enabled=lambda: bool(editor.edits),
        ),
        Command(
            "Test Every &Lesion",
            "Ctrl+L",
            "Rank parts by the score lost without them",
            test_lesions,
        ),
        Command(
            "Si&mplify",
            "Ctrl+Shift+L",
            "Remove every neuron and synapse that this brain can spare",
            simplify,
        ),
        Command(
            "&Worst Episode",
            "Ctrl+W",
            "Play this brain's worst episode",
            lab.playback.show_worst_episode,
        ),
        None,
        Command("Pin as &A", "Ctrl+1", "For Compare", partial(pin, 0)),
        Command("Pin as &B", "Ctrl+2", "For Compare", partial(pin, 1)),
        None,
        Command(
            "&Evolve from This Brain",
            "",
            "Start a new run from the brain on show",
            partial(
                documents.worlds.with_shown_code,
                partial(documents.leave_run, lab.run.evolve_from_shown),
            ),
        ),
    ]


def _view(parts: WindowParts) -> Rows:
    theme, cursor = parts.theme, parts.lab.playback.cursor
    return [
        Command(
            "&Play Episode",
            "Space",
            "Play or pause the episode",
            cursor.toggle,
            checked=lambda: cursor.playing,
        ),
        Command("Frame &Back", ",", "One step back", lambda: cursor.seek(cursor.frame - 1)),
        Command("Frame &Forward", ".", "One step on", lambda: cursor.seek(cursor.frame + 1)),
        None,
        Command(
            "&Dark Theme",
            "Ctrl+D",
            "Dark or light",
            lambda: theme.set_dark(not theme.is_dark),
            checked=lambda: theme.is_dark,
        ),
        None,
        *(
            Command(
                f"{name} Layout", layout.keys, layout.purpose, partial(parts.docks.use_layout, name)
            )
            for name, layout in LAYOUTS.items()
        ),
        Command(
            "Next Pane&l", "Ctrl+Tab", "Move the keyboard to the next panel", parts.docks.focus_next
        ),
        Command(
            "Pro&jector",
            "F11",
            "Full screen, with large type",
            parts.projector.toggle,
            "projector-screen",
            checked=lambda: parts.projector.is_on,
            on_projector=True,
        ),
        Command("&Reset Layout", "", "Put the panels back", parts.docks.reset),
        None,
        Submenu("Pa&nels", parts.docks.list_panels),
    ]


def _learn(parts: WindowParts) -> Rows:
    lab, lessons = parts.lab, parts.lessons

    def forward() -> None:
        """Advance the lesson, or else evolve. Presentation remotes send this as Page Down."""
        if parts.lesson_player.lesson:
            lessons.forward()
        elif lab.grid.is_watched and lab.grid.stage is not None:
            parts.documents.worlds.with_shown_code(lab.step)
        elif lab.run.can_evolve and not lab.run.running:
            parts.documents.evolve()

    return [
        Command(
            "&Choose an Experiment",
            "Ctrl+Home",
            "The welcome screen: experiments, lessons and recent work",
            parts.welcome.appear,
        ),
        None,
        *(
            Command(
                _numbered(number, title),
                "",
                "Begin this lesson",
                partial(lessons.open, path),
            )
            for number, (title, path) in enumerate(bundled_lessons().items(), 1)
        ),
        Command("&Open Lesson…", "", "One of your own", lessons.ask_and_open),
        None,
        Command("&Forward", "PgDown", "Go on in the lesson; outside one, evolve", forward),
        Command(
            "&Back",
            "PgUp",
            "Go back in the lesson",
            lessons.back,
            enabled=lambda: parts.lesson_player.lesson is not None,
        ),
        None,
        Command(
            "Fly It &Yourself",
            "Ctrl+Y",
            "By keyboard, against the champion",
            partial(parts.docks.use_layout, "Fly"),
            enabled=lambda: Flyable.of(lab.document.experiment.world) is not None,
        ),
    ]


def _numbered(number: int, title: str) -> str:
    """Prefix a title with its number, which is also its access key if it has one digit."""
    return f"&{number}. {title}" if number < 10 else f"{number}. {title}"


def _help(parts: WindowParts) -> Rows:
    about = f"neurolab {__version__}\nWatch small neural networks evolve. MIT licence."
    return [
        Command(
            "&Help",
            "F1",
            "The manual, and what this panel shows",
            lambda: parts.help.explain_panel(
                "" if parts.welcome.isVisible() else parts.docks.focused()
            ),
        ),
        Command("&Tutorial", "", "Your first half hour", partial(parts.help.show_page, "Tutorial")),
        Command("&Shortcuts", "", "Every key", partial(parts.help.show_page, "Shortcuts")),
        Command("&Glossary", "", "What the words mean", partial(parts.help.show_page, "Glossary")),
        Command(
            "&About",
            "",
            "Version and licence",
            lambda: parts.messages.ask(about, Button.Ok, Button.Ok),
        ),
    ]
