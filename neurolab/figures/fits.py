"""How well a brain fits a table: its residuals, or its confusion matrix."""

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.shapes import Dots, Label, Line, Raster, Scene, Shape, heat
from neurolab.engine.episodes import Episodes
from neurolab.engine.replay import Agent
from neurolab.figures.axes import chart, finite_points, padded_range
from neurolab.worlds.base import Purpose, World
from neurolab.worlds.capabilities import Answers, Supervised

_MOST_DOTS = 400  # for the training rows, and again for the test rows
_MOST_COUNTED = 12  # classes whose cells have room for a number
_SHADES = 20


def kind_for(world: World) -> str | None:
    """Name the chart for a fit to data: "confusion" for classes, or "residuals" for numbers.

    Return None if the world is not a fit to data, or if it has no rows.
    """
    supervised = Supervised.of(world)
    if supervised is None or supervised.lacks_episodes:
        return None
    return "confusion" if world.ports.are_classes else "residuals"


def residuals(agent: Agent, cancel: Cancel | None = None) -> Scene:
    """Plot the residuals against the predictions. Unseen rows are drawn as rings."""
    world = Supervised.require(agent.experiment.world)
    if world.ports.are_classes:
        raise NeurolabError("classes have no residuals. Export the confusion matrix.")
    test = _answers(agent, "test", cancel, _MOST_DOTS)
    size, name = 6.0 if len(test.actual) < 100 else 3.5, world.episodes_name("test")
    if world.tests_are_unseen:
        training = _answers(agent, "training", cancel, _MOST_DOTS)
        dots = [
            Dots(_residual_points(training), "faint", size - 1, 0.6, name="training rows"),
            Dots(_residual_points(test), "good", size + 1.5, 1.0, "ring", name),
        ]
    else:
        dots = [Dots(_residual_points(test), "text", size, 0.85, name=name)]
    left, right = padded_range(np.vstack([each.points for each in dots])[:, 0])
    level = Line([(left, 0), (right, 0)], "faint")
    return chart([level, *dots], (f"predicted {test.target}", "actual − predicted"), (left, right))


def confusion(agent: Agent, cancel: Cancel | None = None) -> Scene:
    """Draw the confusion matrix, with a row for each actual class.

    Each cell is shaded by the share of that class that was given the column's prediction.
    """
    world = Supervised.require(agent.experiment.world)
    if not world.ports.are_classes:
        raise NeurolabError("numbers have no confusion matrix. Export the residuals.")
    test = _answers(agent, "test", cancel)
    size = len(test.classes)
    counts = np.zeros((size, size), int)
    np.add.at(counts, (test.actual.astype(int), test.predicted.astype(int)), 1)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    # Right answers take one end of the diverging scale, and wrong ones the other.
    signs = np.where(np.eye(size, dtype=bool), -1, 1)
    cells = np.where(counts > 0, _SHADES + signs * np.ceil(_SHADES * shares**0.5), -1).astype(int)
    inks = tuple(heat(0.55 * (shade / _SHADES - 1)) for shade in range(2 * _SHADES + 1))
    view = (-0.5, -0.5, size - 0.5, size - 0.5)
    shapes: list[Shape] = [Raster(cells[::-1], inks, 1.0, view)]
    names, columns = test.classes, test.classes
    if size <= _MOST_COUNTED:
        shapes += [
            Label(column, size - 1 - row, f"{counts[row, column]:,}", "text")
            for row, column in np.argwhere(counts).tolist()
        ]
    if size * max(map(len, names)) > 45:  # too long to stand side by side
        columns = tuple(str(number) for number in range(1, size + 1))
        names = tuple(f"{number}. {name}" for number, name in enumerate(names, 1))
    rows = world.episodes_name("test")
    return Scene(
        view,
        shapes,
        axes=(f"predicted {test.target}", f"actual {test.target}"),
        ticks=(columns, names[::-1]),
        key=(("▆", inks[0], f"right, of {rows}"), ("▆", inks[-1], "wrong")),
    )


def _answers(
    agent: Agent, purpose: Purpose, cancel: Cancel | None, most: int | None = None
) -> Answers:
    """Compute predictions with the scoring kernels, for at most `most` evenly spaced rows."""
    world = Supervised.require(agent.experiment.world)
    examples = world.examples(purpose)
    if most and len(examples) > most:
        examples = examples[np.linspace(0, len(examples) - 1, most).astype(int)]
    (answered,) = agent.evaluator.record_answers(
        agent.genes[None], Episodes(world.states_of(examples)), cancel, agent.held, with_brain=False
    )
    return world.answers(examples, answered.actions)


def _residual_points(answers: Answers) -> np.ndarray:
    return finite_points(np.c_[answers.predicted, answers.actual - answers.predicted])
