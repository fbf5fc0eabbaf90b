"""The picture of a comparison: each brain's world above its weights, and their paths together."""

import textwrap
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, NamedTuple

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.gridspec import GridSpec

from neurolab.analysis.damage import Damage
from neurolab.analysis.weight_changes import WeightChanges
from neurolab.core.palette import Palette
from neurolab.core.shapes import Dots, Outcome, Scene, Shape
from neurolab.engine.replay import Replay
from neurolab.figures.lineup import LinedUpBrain
from neurolab.figures.printing.animation import (
    Clip,
    Shots,
    outcome_of,
    steps_to_film,
    with_headroom,
)
from neurolab.figures.printing.pages import draw_level_colour_bar
from neurolab.figures.printing.stage import Shot, draw_shot
from neurolab.figures.shared_paths import SharedAxes, paths_scene
from neurolab.figures.shown_weights import learns
from neurolab.figures.weight_scale import genome_limit
from neurolab.figures.weights import weights_chart

ASPECT = 0.5625
_PATHS_WIDTH = 1.1  # as a multiple of a brain's column
_ENDING_STYLE: dict[str, Any] = {
    "ha": "center",
    "va": "top",
    "size": "x-small",
    "weight": "bold",
    "in_layout": False,
}


class _Heatmap(NamedTuple):
    scene: Scene
    limit: float
    label: str  # of its colour bar


@dataclass(frozen=True, eq=False)
class ComparisonPicture:
    """Brains in one episode, on one clock and one colour scale."""

    brains: Sequence[LinedUpBrain]
    replays: Sequence[Replay]
    scores: Sequence[str]
    shows_differences: bool
    path_axes: tuple[str, str] | None  # the names of the quantities that the user chose

    def draw(self, figure: Figure, colours: Palette, moment: float) -> None:
        """Draw a still figure. `moment` is the share of the longest episode that has passed."""
        shot = self._arrange(figure, colours, [moment])(0)
        draw_shot(figure, shot, colours)

    def clip(self, heading: str, colours: Palette) -> Clip:
        longest = max(self.replays, key=_seconds_of)
        last = len(longest.trajectory) - 1
        steps = steps_to_film(last, longest.agent.experiment)
        moments = [step / last if last else 1.0 for step in steps]

        def arrange(figure: Figure) -> Shots:
            if heading:
                figure.suptitle(heading, x=0.01, ha="left")
            return self._arrange(figure, colours, moments)

        return Clip(self.brains[0].agent.experiment, arrange, len(steps), len(steps) // 2, ASPECT)

    def _arrange(self, figure: Figure, colours: Palette, moments: Sequence[float]) -> Shots:
        count, paths = len(self.brains), self._paths()
        widths = [1.0] * count + [_PATHS_WIDTH] * bool(paths)
        grid = figure.add_gridspec(
            3, len(widths), width_ratios=widths, height_ratios=(1.1, 1, 0.06)
        )
        letters = figure.get_figwidth() * 72 / sum(widths) / (0.56 * rcParams["font.size"])
        worlds = [figure.add_subplot(grid[0, at]) for at in range(count)]
        for axes, brain, score in zip(worlds, self.brains, self.scores, strict=True):
            _title_column(axes, brain, score, int(letters), colours)
        still = self._arrange_weights(figure, grid, colours)
        space = figure.add_subplot(grid[:2, count]) if paths else None
        if space:
            space.set_title("State space", size="small")
            space.tick_params(labelsize="small")
        endings = [
            figure.text(0.5, 0.97, "", transform=axes.transAxes, **_ENDING_STYLE) for axes in worlds
        ]

        def shot(frame: int) -> Shot:
            steps = self._steps_at(moments[frame])
            scenes = {
                axes: _for_column(replay.scene(step))
                for axes, replay, step in zip(worlds, self.replays, steps, strict=True)
            }
            if space and paths:
                scenes[space] = self._with_clock(*paths, steps)
            outcomes: list[str | Outcome] = [
                outcome_of(replay) if step == len(replay.trajectory) - 1 else ""
                for replay, step in zip(self.replays, steps, strict=True)
            ]
            return Shot(still | scenes, overlays=dict(zip(endings, outcomes, strict=True)))

        return shot

    def _arrange_weights(
        self, figure: Figure, grid: GridSpec, colours: Palette
    ) -> dict[Axes, Scene]:
        """Add each brain's heatmap, and a colour bar under each run of heatmaps on one scale."""
        heatmaps, scenes = self._heatmaps(), {}
        for at, heatmap in enumerate(heatmaps):
            axes = figure.add_subplot(grid[1, at])
            has_same_rows = at and heatmap.scene.ticks[1] == heatmaps[at - 1].scene.ticks[1]
            axes.tick_params(length=0, pad=2, labelleft=not has_same_rows)
            scenes[axes] = replace(heatmap.scene, axes=("", ""))
        for _, group in groupby(range(len(heatmaps)), lambda at: heatmaps[at][1:]):
            columns = list(group)
            bar = figure.add_subplot(grid[2, columns[0] : columns[-1] + 1])
            draw_level_colour_bar(bar, *heatmaps[columns[0]][1:], colours)
        return scenes

    def _heatmaps(self) -> list[_Heatmap]:
        differences: dict[LinedUpBrain, tuple[LinedUpBrain, WeightChanges]] = {}
        for place, brain in enumerate(self.brains if self.shows_differences else ()):
            for baseline in self.brains[:place]:
                if changes := WeightChanges.between(baseline.agent, brain.agent):
                    differences[brain] = baseline, changes
                    break
        changed = [(b.agent.experiment, c.genome) for b, (_, c) in differences.items() if c.largest]
        change_limit = max((genome_limit(*each) for each in changed), default=1.0)
        limit, heatmaps = max(brain.limit for brain in self.brains), []
        for brain in self.brains:
            agent = brain.agent
            moment = " at birth" if learns(agent.experiment) else ""
            if brain in differences:
                baseline, changes = differences[brain]
                scene = weights_chart(agent.experiment, changes.genome, change_limit)
                label = f"change from {baseline.letter}{moment}"
                heatmaps.append(_Heatmap(scene, change_limit, label))
            else:
                scene = weights_chart(agent.experiment, agent.genes, limit, Damage.of(agent))
                heatmaps.append(_Heatmap(scene, limit, f"weight{moment}"))
        return heatmaps

    def _steps_at(self, moment: float) -> list[int]:
        """Return each replay's step at a moment. Different worlds play at different rates."""
        seconds = moment * max(map(_seconds_of, self.replays))
        return [
            min(round(seconds * each.agent.experiment.world.replay_speed), len(each.trajectory) - 1)
            for each in self.replays
        ]

    def _paths(self) -> tuple[Scene, dict[int, list[list[float]]]] | None:
        """Return the chart of the paths, and each path's points by its brain's column.

        It has the largest group of brains that share a world. A single brain or a fit has none.
        """
        moving = [at for at, replay in enumerate(self.replays) if replay.agent.is_animated]
        if not moving or len(self.brains) < 2:
            return None
        ((host, _),) = Counter(self.brains[at].host for at in moving).most_common(1)
        drawn = [at for at in moving if self.brains[at].host == host]
        axes, wanted = SharedAxes([self.replays[at] for at in drawn]), self.path_axes
        names = wanted if wanted and set(wanted) <= set(axes.names) else axes.first_choice
        paths = axes.paths(*names)
        scene = paths_scene(paths, [self.brains[at].ink for at in drawn], names)
        return scene, {at: path.tolist() for at, path in zip(drawn, paths, strict=True)}

    def _with_clock(
        self, scene: Scene, paths: dict[int, list[list[float]]], steps: Sequence[int]
    ) -> Scene:
        dots: list[Shape] = [
            Dots([path[steps[at]]], self.brains[at].ink, 8.0) for at, path in paths.items()
        ]
        return replace(scene, shapes=scene.shapes + dots)


def _for_column(scene: Scene) -> Scene:
    """Give a world room for its outcome, and dots that suit a small picture."""
    shapes = [
        replace(shape, size=0.6 * shape.size) if isinstance(shape, Dots) else shape
        for shape in scene.shapes
    ]
    return with_headroom(replace(scene, shapes=shapes))


def _seconds_of(replay: Replay) -> float:
    return (len(replay.trajectory) - 1) / replay.agent.experiment.world.replay_speed


def _title_column(
    axes: Axes, brain: LinedUpBrain, score: str, letters: int, colours: Palette
) -> None:
    """Write a brain's name, and under it its score and note, in lines of at most `letters`."""
    letters = max(letters, 8)
    name = f"{brain.letter}  {brain.name}"
    name = name if len(name) <= letters else f"{name[: letters - 1]}…"
    lines = [line for words in (score, brain.note) for line in textwrap.wrap(words, letters)]
    axes.set_title("\n".join([name, *lines]), color=colours.ink(brain.ink), size="small")
