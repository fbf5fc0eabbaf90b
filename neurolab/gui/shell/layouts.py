"""The named layouts: which panels each shows, and where. Each has a tab in the window."""

from collections.abc import Callable
from dataclasses import dataclass

from neurolab.core.elite_map import EliteMap
from neurolab.engine.experiment import Experiment
from neurolab.optimizers.views import Picture, SpeciesHistory
from neurolab.worlds.base import World
from neurolab.worlds.capabilities import Drawable, Flyable, Programmed, Raceable, Supervised, Task

# The columns from left to right, each as (share of the width, stacks). A column's stacks go from
# top to bottom, each as (share of the height, titles of its tabbed panels).
Columns = list[tuple[float, list[tuple[float, list[str]]]]]


@dataclass(frozen=True)
class PanelLayout:
    """An arrangement of panels for one purpose."""

    purpose: str
    keys: str
    columns: Columns
    projected: Columns | None = None  # a simpler arrangement for projector mode
    suits: Callable[[World], object] = lambda world: True  # whether to offer the layout for a world
    # whether to offer the layout for an experiment's search
    suits_search: Callable[[Experiment], object] = lambda experiment: True
    main_chart: str = ""  # the panel that Export offers first, if not the largest panel
    # whether to keep the layout when another experiment that it suits is opened
    stays_open: bool = False
    # whether to restore the layout at the next launch, if it suits the first experiment
    is_restored: bool = True

    def is_offered(self, experiment: Experiment) -> bool:
        return bool(self.suits(experiment.world) and self.suits_search(experiment))


LAYOUTS = {
    "Watch": PanelLayout(
        "See the best brain at work, and fitness rising",
        "Alt+1",
        [
            (0.21, [(1.0, ["Experiment", "Library"])]),
            (0.46, [(0.63, ["World"]), (0.37, ["Fitness"])]),
            (0.33, [(0.45, ["Weights"]), (0.55, ["Neurons"])]),
        ],
        projected=[
            (0.56, [(1.0, ["World"])]),
            (0.44, [(1.0, ["Fitness", "Weights", "Neurons", "Experiment"])]),
        ],
        suits=Task.of,
        main_chart="Fitness",
    ),
    "Draw": PanelLayout(
        "Draw a body, and press Evolve",
        "Alt+Shift+D",
        [(0.62, [(1.0, ["Draw"])]), (0.38, [(0.58, ["World"]), (0.42, ["Fitness", "Experiment"])])],
        suits=Drawable.of,
        stays_open=True,
    ),
    "Race": PanelLayout(
        "Line up champions on the same ground",
        "Alt+Shift+R",
        [(0.78, [(1.0, ["Race"])]), (0.22, [(1.0, ["Experiment"])])],
        projected=[(1.0, [(1.0, ["Race"])])],
        suits=Raceable.of,
    ),
    "Growth": PanelLayout(
        "See species rise and die, and the best network grow",
        "Alt+Shift+G",
        [
            (0.21, [(1.0, ["Experiment", "Library"])]),
            (0.41, [(0.58, ["Network", "Weights"]), (0.42, ["World"])]),
            (0.38, [(0.64, ["Species"]), (0.36, ["Fitness"])]),
        ],
        projected=[
            (0.52, [(1.0, ["Network", "World"])]),
            (0.48, [(1.0, ["Species", "Fitness", "Experiment"])]),
        ],
        suits_search=lambda experiment: SpeciesHistory in experiment.optimizer.view_types,
        main_chart="Species",
    ),
    "Explore": PanelLayout(
        "See where novelty has been, and where fitness would have",
        "Alt+Shift+E",
        [
            (0.2, [(1.0, ["Experiment", "Library"])]),
            (0.33, [(1.0, ["World"])]),
            (0.47, [(0.65, ["Explored"]), (0.35, ["Fitness"])]),
        ],
        projected=[
            (0.38, [(1.0, ["World", "Fitness", "Experiment"])]),
            (0.62, [(1.0, ["Explored"])]),
        ],
        suits_search=lambda experiment: experiment.search_measures,
        main_chart="Explored",
    ),
    "Map": PanelLayout(
        "See the best brain of every kind, and play any of them",
        "Alt+Shift+M",
        [
            (0.2, [(1.0, ["Experiment", "Surgery", "Library"])]),
            (0.44, [(0.74, ["Map"]), (0.26, ["Coverage"])]),
            (0.36, [(0.6, ["World"]), (0.4, ["Weights", "Fitness"])]),
        ],
        projected=[(0.55, [(1.0, ["Map"])]), (0.45, [(1.0, ["World", "Coverage", "Experiment"])])],
        suits_search=lambda experiment: EliteMap in experiment.optimizer.view_types,
    ),
    "Search": PanelLayout(
        "See the picture that a plug-in's search draws of its progress",
        "Alt+Shift+S",
        [
            (0.21, [(1.0, ["Experiment", "Library"])]),
            (0.43, [(1.0, ["Search"])]),
            (0.36, [(0.6, ["World"]), (0.4, ["Fitness"])]),
        ],
        suits_search=lambda experiment: Picture in experiment.optimizer.view_types,
    ),
    "Fit": PanelLayout(
        "See how well a network fits the data",
        "Alt+7",
        [
            (0.21, [(1.0, ["Experiment", "Library"])]),
            (0.46, [(0.66, ["World"]), (0.34, ["Fitness"])]),
            (0.33, [(0.62, ["Fit"]), (0.38, ["Weights", "Predict", "Neurons", "Network"])]),
        ],
        projected=[
            (0.56, [(1.0, ["World"])]),
            (0.44, [(1.0, ["Fitness", "Fit", "Predict", "Experiment"])]),
        ],
        suits=Supervised.of,
        main_chart="Fit",
    ),
    "Bench": PanelLayout(
        "Tune a small circuit by hand",
        "Alt+6",
        [
            (0.26, [(1.0, ["Circuit", "Weights", "Library"])]),
            (0.38, [(0.72, ["State space"]), (0.28, ["Equilibria"])]),
            (0.36, [(0.55, ["Bifurcation"]), (0.45, ["Neurons", "World"])]),
        ],
        projected=[
            (0.4, [(1.0, ["Circuit", "Equilibria", "Neurons"])]),
            (0.6, [(1.0, ["State space", "Bifurcation"])]),
        ],
        suits=lambda world: not Task.of(world),
    ),
    "Selection": PanelLayout(
        "See who lives, who dies, and whose children take over",
        "Alt+9",
        [
            (0.62, [(1.0, ["Generation"])]),
            (
                0.38,
                [
                    (0.42, ["World", "Spread", "Experiment"]),
                    (0.58, ["Family tree", "Founders", "Fitness"]),
                ],
            ),
        ],
        projected=[
            (0.6, [(1.0, ["Generation"])]),
            (0.4, [(1.0, ["Family tree", "Founders", "Spread", "World"])]),
        ],
        suits=Task.of,
        stays_open=True,
    ),
    "Inspect": PanelLayout(
        "Open a brain up, and change it",
        "Alt+2",
        [
            (0.28, [(0.62, ["Population", "Experiment"]), (0.38, ["Fitness"])]),
            (0.39, [(1.0, ["World", "Compare"])]),
            (0.33, [(0.47, ["Weights", "Network"]), (0.53, ["Surgery", "Neurons"])]),
        ],
        projected=[
            (0.48, [(1.0, ["World", "Surgery", "Population"])]),
            (0.52, [(1.0, ["Weights", "Network", "Neurons"])]),
        ],
        main_chart="Weights",
    ),
    "Probe": PanelLayout(
        "Vary the world or the brain, and watch the score",
        "Alt+P",
        [
            (0.48, [(0.62, ["World", "Neurons"]), (0.38, ["Surgery", "Robustness"])]),
            (0.52, [(1.0, ["Probe", "Experiment"])]),
        ],
        projected=[(0.42, [(1.0, ["World", "Surgery", "Robustness"])]), (0.58, [(1.0, ["Probe"])])],
        suits=lambda world: Task.of(world) and not Supervised.of(world),
    ),
    "Dynamics": PanelLayout(
        "See where the neurons' activity is heading",
        "Alt+3",
        [
            (
                0.32,
                [
                    (0.5, ["World", "Landscapes"]),
                    (0.5, ["Equilibria", "Circuit", "Weights", "Fitness"]),
                ],
            ),
            (0.36, [(1.0, ["State space", "Bifurcation"])]),
            (0.32, [(0.6, ["Neurons"]), (0.4, ["Attractors"])]),
        ],
        projected=[
            (0.45, [(1.0, ["World", "Attractors", "Neurons", "Equilibria"])]),
            (0.55, [(1.0, ["State space", "Bifurcation"])]),
        ],
        suits=lambda world: not Supervised.of(world),
    ),
    "Study": PanelLayout(
        "Compare settings over many runs",
        "Alt+4",
        [
            (0.3, [(0.58, ["Study", "Experiment"]), (0.42, ["World", "Fitness"])]),
            (0.7, [(1.0, ["Study results"])]),
        ],
        projected=[(0.38, [(1.0, ["Study", "World"])]), (0.62, [(1.0, ["Study results"])])],
        suits=Task.of,
        stays_open=True,
    ),
    "Fly": PanelLayout(
        "Take the controls yourself, against the champion",
        "Alt+5",
        [(1.0, [(1.0, ["Fly"])])],
        suits=Flyable.of,
        is_restored=False,
    ),
    "Code": PanelLayout(
        "Edit the Python of your own world",
        "Alt+8",
        [
            (0.43, [(1.0, ["Code", "Experiment"])]),
            (0.34, [(0.63, ["World"]), (0.37, ["Fitness"])]),
            (0.23, [(0.45, ["Weights"]), (0.55, ["Neurons", "Equilibria"])]),
        ],
        projected=[(0.58, [(1.0, ["Code"])]), (0.42, [(1.0, ["World", "Fitness"])])],
        suits=Programmed.of,
    ),
}


def layout_for(experiment: Experiment) -> str:
    """Return the name of the layout in which an experiment is first shown."""
    if Picture in experiment.optimizer.view_types and Task.of(experiment.world):
        return "Search"
    if experiment.search_measures:
        return "Map" if EliteMap in experiment.optimizer.view_types else "Explore"
    if SpeciesHistory in experiment.optimizer.view_types and Task.of(experiment.world):
        return "Growth"
    if Supervised.of(experiment.world):
        return "Fit"
    return "Watch" if Task.of(experiment.world) else "Bench"
