"""The commands of the Brain menu."""

from functools import partial

from neurolab.gui.dialogs.choices import ask_text
from neurolab.gui.shell.command import Command, Rows, Submenu
from neurolab.gui.shell.menus.parts import WindowParts, is_broken, off_while


def brain_menu(parts: WindowParts) -> Rows:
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

    def evolve_from_shown() -> None:
        lab.run.check_runnable()
        lab.wiring.keep_simplified_shape()
        lab.starter.evolve_from_shown()

    save = Command(
        "Save This &Brain…", "", "Name it, and keep it in the Library", documents.presets.save
    )
    return [
        Command("Select &Part…", "Ctrl+G", "By name, to edit it", select_part),
        Command(
            "Follow &Next Agent",
            "Ctrl+Shift+A",
            "Show the brain of the world's next agent in every panel",
            lab.selection.watch_next,
            visible=lambda: lab.document.experiment.roster is not None,
        ),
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
            "Remove the neurons and synapses that this brain can spare",
            simplify,
        ),
        Command(
            "Remove &Unused Synapses",
            "",
            "Take the synapses that are cut or zero out of the wiring, so that none grows back",
            partial(documents.leave_run, lab.wiring.keep_shape),
            enabled=lambda: lab.wiring.is_available,
        ),
        Command(
            "&Worst Episode",
            "Ctrl+W",
            "Play this brain's worst episode",
            lab.playback.show_worst_episode,
        ),
        None,
        *off_while(partial(is_broken, lab), [save]),
        Command(
            "&Evolve from This Brain",
            "",
            "Start a new run from the brain on show",
            partial(
                documents.worlds.with_shown_code,
                partial(documents.leave_run, evolve_from_shown),
            ),
        ),
    ]
