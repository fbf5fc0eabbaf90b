"""The commands of the File menu."""

from functools import partial

from PySide6.QtWidgets import QMenu

from neurolab.files import formats
from neurolab.gui.shell.command import Command, Rows, Submenu
from neurolab.gui.shell.menus.parts import WindowParts, is_broken, nothing_runs, off_while
from neurolab.gui.shell.page_export import ask_and_export_page


def file_menu(parts: WindowParts) -> Rows:
    lab, documents, docks = parts.lab, parts.documents, parts.docks

    def export_panel(title: str) -> None:
        parts.exporter.export_panel(title, docks.bring_forward(title))

    def list_panels(menu: QMenu) -> None:
        for title in docks.panels:
            menu.addAction(title, partial(lab.attempt, export_panel, title))

    saving: Rows = [
        Command(
            "&Save Preset…",
            "Ctrl+S",
            "Name the brain on show, and keep it in the Library with its settings",
            documents.presets.save,
        ),
        Command(
            "Save Preset &As…",
            "Ctrl+Shift+S",
            "Save it as a file in any folder",
            documents.presets.save_as,
        ),
        Command(
            "Save &Champion…",
            "",
            "Show this run's champion, and save it",
            documents.presets.save_champion,
            enabled=lambda: lab.run.has_begun,
        ),
        Command(
            "Save Ru&n As…",
            "Ctrl+Alt+S",
            "Save the whole history so far as a file",
            documents.presets.save_run,
            enabled=lambda: lab.run.has_begun,
        ),
    ]
    exporting: Rows = [
        Command(
            "&Export…",
            "Ctrl+E",
            "A figure, a table or an animation",
            parts.exporter.ask_and_export,
            is_for_sharing=True,
        ),
        Command(
            "Web Page…",
            "",
            "One file that plays this run, a comparison or a race in any browser",
            partial(ask_and_export_page, parts.window, lab, documents.paths, parts.exporter, docks),
            is_for_sharing=True,
        ),
        Submenu("Export &Panel as PNG", list_panels),
        Command(
            "Export &Brain…", "", "For another program", documents.export_brain, is_for_sharing=True
        ),
        Command(
            "Export Brain as P&ython…",
            "",
            "One file that needs no library",
            partial(documents.export_brain, formats.PYTHON),
            is_for_sharing=True,
        ),
        Command(
            "Export Brain as C…",
            "",
            "One file that needs no library",
            partial(documents.export_brain, formats.C),
            is_for_sharing=True,
        ),
    ]
    return [
        Command(
            "Contin&ue", "", "Bring back your latest work, as it was", documents.continue_latest
        ),
        Command(
            "Your Wor&k…",
            "Ctrl+Shift+O",
            "Open, rename or delete earlier work and autosaved runs",
            documents.ask_and_continue,
        ),
        Submenu("Ear&lier Runs", documents.works.list_earlier_runs),
        Command("Re&name Work…", "", "Give this work a name", documents.works.ask_and_rename),
        None,
        Submenu("New &World", documents.worlds.list_templates),
        Submenu("New Neuron", documents.worlds.list_brain_templates),
        Command("&Draw a Creature", "", "Make a creature, on a blank page", parts.maker.creature),
        Command("Draw a &Maze", "", "Make a maze, in an empty room", parts.maker.maze),
        Command(
            "Draw Points to &Fit", "", "Make a fit to points that you place", parts.maker.points
        ),
        Command(
            "&Open…", "Ctrl+O", "Open a preset, a run, a brain or a world", documents.ask_and_open
        ),
        Submenu("Open &Recent", documents.list_recent),
        Command(
            "Open &Table…",
            "Ctrl+T",
            "Make a fit to a CSV file or a workbook",
            documents.ask_and_open_table,
        ),
        Command(
            "Open &Gymnasium Environment…",
            "",
            "Evolve a brain for CartPole, Acrobot or another",
            documents.ask_and_open_environment,
        ),
        None,
        *off_while(partial(is_broken, lab), saving),
        None,
        *off_while(partial(nothing_runs, lab), exporting),
        None,
        Command(
            "Set an Assignment…",
            "",
            "Turn this work into a file for students, with a brief, questions and locked settings",
            documents.assignments.ask_and_set,
            enabled=lambda: not is_broken(lab),
            is_for_sharing=True,
        ),
        Command(
            "Hand &In…",
            "",
            "Make one file for your teacher, with your name, answers and champion",
            documents.assignments.ask_and_hand_in,
            enabled=lambda: lab.document.assignment is not None,
            visible=lambda: lab.document.assignment is not None,
            is_for_sharing=True,
        ),
        None,
        Command("&Quit", "Ctrl+Q", "Close neurolab", parts.window.close),
    ]
