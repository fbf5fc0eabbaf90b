"""Printed figures whose layout is more than a stack of charts."""

from dataclasses import replace

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from neurolab.analysis.attractors import phase_portrait
from neurolab.analysis.brain_dynamics import NO_DYNAMICS, Dynamics
from neurolab.analysis.circuit import Circuit
from neurolab.analysis.damage import Damage
from neurolab.analysis.projection import PhaseLine, Projection
from neurolab.analysis.timeline import NO_REST, Timeline, follow_attractors
from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.palette import Palette
from neurolab.core.shapes import Dots, Scene
from neurolab.engine.replay import Replay
from neurolab.figures import state_scenes
from neurolab.figures.network import NetworkDiagram
from neurolab.figures.printing.printer import draw_key, draw_scene, draw_stack
from neurolab.figures.shown_weights import ShownWeights
from neurolab.figures.traces import attractor_traces, signal_traces, trace_charts
from neurolab.figures.weights import WeightTable, block_chart, colour_bar, level_colour_bar
from neurolab.worlds.capabilities import Task


def draw_weights(
    figure: Figure, replay: Replay, colours: Palette, shown: ShownWeights, in_circuit_order: bool
) -> None:
    """Draw the genome's blocks side by side, and then a colour bar."""
    experiment, genes, damage = replay.agent.experiment, replay.agent.genes, Damage.of(replay.agent)
    table = WeightTable.of(experiment, damage.undone(genes), in_circuit_order).without_blanks()
    table, limit = table.only_synapses() if shown.are_rates else table, shown.scale.limit
    blocks, rows = table.blocks, len(table.neurons)
    widths = [max(len(block.columns), rows / (3 if block.unit else 12)) for block in blocks]
    *panels, bar = figure.subplots(1, len(blocks) + 1, width_ratios=[*widths, sum(widths) / 40])
    for axes, block, width in zip(panels, blocks, widths, strict=True):
        draw_scene(axes, block_chart(table, block, shown.values, limit, damage), colours)
        axes.tick_params(axis="y", length=0)
        axes.label_outer()
        if width < sum(widths) / 5:  # so that a narrow block's title stays clear of the next block
            axes.set_xlabel(axes.get_xlabel().replace("from ", "from\n"))
    figure.align_xlabels(panels)
    draw_upright_colour_bar(bar, limit, colours, shown.caption or "weight")


def draw_level_colour_bar(bar: Axes, limit: float, label: str, colours: Palette) -> None:
    draw_scene(bar, level_colour_bar(limit, label), colours)
    bar.set_yticks([])
    bar.tick_params(labelsize="x-small")
    bar.xaxis.label.set_fontsize("small")
    bar.spines[:].set_visible(False)


def draw_upright_colour_bar(
    bar: Axes, limit: float, colours: Palette, label: str = "weight"
) -> None:
    draw_scene(bar, colour_bar(limit, label), colours)
    bar.set_xticks([])
    bar.yaxis.set(ticks_position="right", label_position="right")
    bar.spines[:].set_visible(False)


def draw_network(figure: Figure, replay: Replay, colours: Palette, shown: ShownWeights) -> None:
    """Draw the network diagram, laid out for this page's size and font."""
    agent, axes = replay.agent, figure.subplots()
    width, height = figure.get_size_inches() * 72 / (1.2 * rcParams["font.size"])
    height = max(height - 4, height / 2)  # the title, key and footer take the rest
    damage = Damage.of(agent)
    circuit = Circuit(agent.experiment, damage.undone(agent.genes))
    scene = NetworkDiagram(circuit, width, height, damage, learned=shown.values).scene()
    if shown.caption:
        scene = replace(scene, key=(*scene.key, (" ", "faint", shown.caption)))
    draw_scene(axes, scene, colours, height / width)
    draw_key(axes, scene, colours, is_above=True)
    axes.set_facecolor(colours.paper)


def draw_with_note(figure: Figure, scene: Scene, note: str, colours: Palette) -> None:
    """Draw a chart with a note in small type above it, and its key beside it."""
    axes = figure.subplots()
    draw_scene(axes, scene, colours, 0.8)
    draw_key(axes, scene, colours, rows=len(scene.key))
    axes.set_facecolor(colours.paper)
    axes.set_title(note, fontsize="small", color=colours.faint)


def draw_dynamics(figure: Figure, replay: Replay, colours: Palette, cancel: Cancel) -> None:
    """Draw an overview of a brain: its episode, state space, traces and attractor timeline."""
    dynamics = Dynamics.of(replay.agent)
    if dynamics is None:
        raise NeurolabError(NO_DYNAMICS)
    timeline = follow_attractors(dynamics, replay.trajectory, cancel)
    grid = figure.add_gridspec(2, height_ratios=(2, 3.8))
    upper, lower = figure.add_subfigure(grid[0]), figure.add_subfigure(grid[1])
    world, space = upper.subplots(1, 2)
    draw_scene(world, replay.scene(len(replay.trajectory) - 1), colours, 0.85)
    world.set_title("The episode")
    scene = _state_space(replay, dynamics, timeline, cancel)
    draw_scene(space, scene, colours)
    draw_key(space, scene, colours)
    space.set_title("State space")
    traces = signal_traces(replay) + attractor_traces(replay, timeline)
    draw_stack(lower, trace_charts(traces, replay.axis), colours)


def _state_space(replay: Replay, dynamics: Dynamics, timeline: Timeline, cancel: Cancel) -> Scene:
    trajectory, labels = replay.trajectory, dynamics.experiment.network.wiring.labels
    projection: Projection
    if len(labels) == 1:
        projection = PhaseLine.of(labels[0])
    elif len(labels) == 2:
        projection = Projection.onto_neurons((0, 1), labels)
    else:
        projection = Projection.onto_components(replay.system_outputs, 2)
    shapes, key = state_scenes.path_shapes(replay, projection, "behaviour")
    targets = np.array(timeline.targets)[np.not_equal(timeline.heading, NO_REST)]
    places = [projection(target[None]) for target in targets]
    shapes.insert(0, Dots(np.reshape(places, (-1, 2)), "good", 2.5, 0.7))
    if Task.of(dynamics.experiment.world) is None:
        portrait = phase_portrait(dynamics.frozen_at(trajectory.senses[0]), cancel, thorough=True)
        shapes += state_scenes.attractors(portrait, projection)
    key += (("•", "good", "attractor"),)
    outputs = np.vstack([replay.system_outputs, targets])
    return state_scenes.frame_for(projection, outputs, shapes, key, is_bounded=True)
