"""The commands of the Run menu."""

from functools import partial
from typing import cast

from neurolab.gui.dialogs.stages import edit_stages
from neurolab.gui.panels.study.design import StudyPanel
from neurolab.gui.shell.command import Command, Rows
from neurolab.gui.shell.menus.parts import WindowParts


def run_menu(parts: WindowParts) -> Rows:
    lab, documents = parts.lab, parts.documents
    return [
        Command(
            "&Evolve",
            "F5",
            "Go on with the run, or start one from the brain that was opened",
            parts.lessons.evolve,
            "dna",
            lambda: (
                bool(lab.why_nothing_runs)
                or lab.would_evolve_drawing
                or (lab.run.can_evolve and not lab.run.running)
            ),
        ),
        Command(
            "&Pause",
            "F6",
            "Pause evolution",
            lab.run.pause,
            "pause",
            lambda: lab.run.running,
        ),
        Command(
            "&Step",
            "F7",
            "Evolve one generation, or one stage of it while the Generation panel is open",
            partial(documents.worlds.with_shown_code, lab.step),
            "skip-next",
            lambda: lab.run.can_evolve and not lab.would_evolve_drawing,
        ),
        Command(
            "Fine-&tune",
            "F9",
            "Go on from the champion by gradient descent",
            lab.run.fine_tune,
            "trending-down",
            lambda: lab.run.can_fine_tune,
            visible=lambda: lab.document.experiment.can_fine_tune,
        ),
        Command(
            "&Reset",
            "Ctrl+R",
            "Start again with the same seed. This run stays under File ▸ Earlier Runs.",
            partial(documents.leave_run, lab.run.reset),
            "restore",
        ),
        Command(
            "Start from Random &Brains",
            "",
            "Evolve a new run from scratch, and not from the brain that was opened",
            partial(
                documents.worlds.with_shown_code,
                partial(documents.leave_run, lab.starter.evolve_from_random),
            ),
            "shuffle-variant",
            lambda: lab.run.can_evolve and not lab.would_evolve_drawing,
        ),
        Command(
            "&New Seed",
            "Ctrl+Shift+R",
            "Start again with another seed. This run stays under File ▸ Earlier Runs.",
            partial(documents.leave_run, lab.new_seed),
            "dice-5",
        ),
        Command(
            "Sta&ges…",
            "",
            "Begin a run with easier settings, and say when it moves on",
            partial(edit_stages, parts.window, lab),
            enabled=lambda: lab.run.can_evolve,
        ),
        None,
        Command(
            "&Full Speed",
            "F8",
            "Evolve as fast as this computer can",
            lab.run.runner.toggle_full_speed,
            "fast-forward",
            checked=lambda: lab.run.runner.full_speed,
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
