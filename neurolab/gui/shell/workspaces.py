"""The four workspaces: which panels each one offers for an experiment, and where it puts them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from neurolab.engine.experiment import Experiment
from neurolab.gui.panels import PANELS
from neurolab.worlds.capabilities import Task


class Stack(NamedTuple):
    """Panels that share one place as tabs. The first is in front."""

    share: float  # of the column's height
    titles: tuple[str, ...]


class Column(NamedTuple):
    """Stacks of panels, from top to bottom."""

    share: float  # of the window's width
    stacks: tuple[Stack, ...]


Plan = tuple[Column, ...]  # from left to right
Offer = Callable[..., tuple[str, ...]]  # returns those of the given titles that suit the experiment


@dataclass(frozen=True)
class Workspace:
    """An arrangement of panels for one stage of the work."""

    purpose: str
    keys: str
    # This is also given the titles of the panels that the user asked for, with the latest last.
    arrange: Callable[[Offer, Sequence[str]], list[Column]]
    needs_task: bool = False  # whether the workspace is useless in a world where nothing evolves
    is_detailed: bool = False  # whether panels show what they otherwise keep one click away
    main_chart: str = ""  # the panel that Export offers first, if not the largest panel

    def suits(self, experiment: Experiment) -> bool:
        return not self.needs_task or Task.of(experiment.world) is not None

    def plan(
        self,
        experiment: Experiment,
        asked_for: Sequence[str] = (),
        is_projected: bool = False,
        has_assignment: bool = False,
    ) -> Plan:
        """Return the arrangement of the panels that suit an experiment, with no empty places."""

        def offer(*titles: str) -> tuple[str, ...]:
            suited = [title for title in titles if PANELS[title].suits(experiment)]
            suited = [
                each for each in suited if has_assignment or not PANELS[each].needs_assignment
            ]
            return tuple(sorted(suited, key=lambda title: not PANELS[title].leads(experiment)))

        plan = tuple(each for each in self.arrange(offer, asked_for) if each.stacks)
        return _for_projector(plan) if is_projected else plan


def column(share: float, *stacks: tuple[float, tuple[str, ...]]) -> Column:
    """Return a column of the stacks that have any panels."""
    return Column(share, tuple(Stack(*stack) for stack in stacks if stack[1]))


def titles_in(plan: Plan) -> list[str]:
    return [title for each in plan for stack in each.stacks for title in stack.titles]


def _build(offer: Offer, asked_for: Sequence[str]) -> list[Column]:
    editors, result = offer("Code", "Draw"), offer("World") or offer("Circuit")
    if editors:
        side = offer("Assignment", "Experiment", "Library", "Notes")
        return [column(0.6, (1, editors)), column(0.4, (0.52, result), (0.48, side))]
    return [
        column(0.24, (1, offer("Assignment", "Library"))),
        column(0.3, (1, offer("Experiment", "Notes"))),
        column(0.46, (1, result)),
    ]


def _evolve(offer: Offer, asked_for: Sequence[str]) -> list[Column]:
    settings = column(0.18, (1, offer("Experiment", "Library", "Notes")))
    world = offer("World", "Generation", "Population")
    brain, activity = offer("Weights", "Network"), offer("Neurons", "Learning")
    family = offer("Family tree", "Spread", "Founders")
    # These shares give the world's picture at least a third of a 1366×768 window.
    # A search or a fit that has a picture of its own progress shows it beside the world.
    progress = offer("Map", "Coverage", "Front", "Hypervolume", "Tournament")
    progress += offer("Explored", "Species", "Search", "Fit", "Predict")
    if _latest(asked_for, (*world, *family, "Assignment")) in ("Generation", *family):
        lineage = offer("Family tree", "Founders", "Experiment")
        right = column(0.36, (0.42, offer("Spread") + brain), (0.58, lineage))
        return [column(0.64, (1, world)), right]
    if assignment := offer("Assignment"):  # its brief and answers need a whole column
        right = column(0.3, (1, assignment + progress + brain + activity))
        return [settings, column(0.52, (1, world)), right]
    if progress:
        right = column(0.255, (0.57, progress), (0.43, brain + activity))
        return [settings, column(0.565, (1, world)), right]
    return [settings, column(0.555, (1, world)), column(0.265, (0.5, brain), (0.5, activity))]


def _understand(offer: Offer, asked_for: Sequence[str]) -> list[Column]:
    subject = offer("World") or offer("Circuit")
    brain = tuple(each for each in offer("Weights", "Network", "Circuit") if each not in subject)
    charts = offer("Learning", "Trials", "Information")
    charts += offer("State space", "Bifurcation", "Probe", "Landscapes", "Fit", "Predict")
    return [
        column(0.33, (0.52, subject), (0.48, offer("Surgery", "Robustness", "Equilibria"))),
        column(0.34, (0.55, brain), (0.45, offer("Neurons", "Attractors"))),
        column(0.33, (1, offer("Assignment") + charts)),
    ]


def _compare(offer: Offer, asked_for: Sequence[str]) -> list[Column]:
    contests = offer("Compare", "Race", "Study", "Fly", "Play")
    contests += ("Marking",) if "Marking" in asked_for else ()  # only a teacher needs it
    if _latest(asked_for, (*contests, "Study results")) in ("Study", "Study results"):
        return [column(0.3, (1, contests)), column(0.7, (1, offer("Study results")))]
    return [column(1, (1, contests))]


def _latest(asked_for: Sequence[str], titles: tuple[str, ...]) -> str:
    """Return the one of `titles` that the user asked for last, or "" if they asked for none."""
    return next((title for title in reversed(asked_for) if title in titles), "")


def _for_projector(plan: Plan) -> Plan:
    """Keep the stack that shows the world, and gather all other panels as tabs beside it."""
    widest_first = sorted(plan, key=lambda each: -each.share)
    stacks = [stack.titles for each in widest_first for stack in each.stacks]
    if len(stacks) <= 2:
        return plan
    main = next((titles for titles in stacks if "World" in titles), plan[0].stacks[0].titles)
    others = tuple(title for titles in stacks if titles != main for title in titles)
    share = 0.56 if main == stacks[0] else 0.44
    return column(share, (1, main)), column(1 - share, (1, others))


WORKSPACES = {
    "Build": Workspace("Choose, draw or write the experiment", "Alt+1", _build, is_detailed=True),
    "Evolve": Workspace(
        "See the best brain at work, as the generations pass",
        "Alt+2",
        _evolve,
        needs_task=True,
        main_chart="Fitness",
    ),
    "Understand": Workspace(
        "Open a brain up, change it, and see why it works",
        "Alt+3",
        _understand,
    ),
    "Compare": Workspace(
        "Put brains, or whole settings, side by side", "Alt+4", _compare, needs_task=True
    ),
}


def first_workspace(experiment: Experiment) -> str:
    """Return the name of the workspace in which an experiment is first shown."""
    return "Evolve" if WORKSPACES["Evolve"].suits(experiment) else "Understand"
