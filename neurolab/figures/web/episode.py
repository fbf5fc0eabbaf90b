"""One episode as the data that a page's player shows: its frames, its weights and its traces."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from neurolab.analysis.damage import Damage
from neurolab.brains.base import Element
from neurolab.core.rounding import rounded
from neurolab.core.shapes import Scene, heat, series
from neurolab.core.trajectory import Ghosts
from neurolab.engine.replay import Agent, Replay
from neurolab.figures.traces import part_of, signal_traces
from neurolab.figures.web.numbers import differences_as_text
from neurolab.figures.web.parts import Writing
from neurolab.figures.web.privacy import (
    ROWS_LEFT_OUT,
    has_private_rows,
    without_error_message,
    without_rows,
)
from neurolab.figures.web.reel import MOST_FRAMES, colours, reel_of, steps_to_record
from neurolab.figures.weight_scale import WeightScale
from neurolab.figures.weights import WeightTable
from neurolab.worlds.capabilities import Headline, Programmed, Task
from neurolab.worlds.plain_scenes import notice

MOST_SHOWN = 48  # of a brain's neurons, and of its sensors and actuators
_TRACE_POINTS = 300
_TRACE_HEIGHT = 100
_SHADES = 65
_MOST_LEARNED_VALUES = 40_000  # in one episode; beyond that, its weights are sampled more thinly


@dataclass(frozen=True, eq=False)
class Clip:
    """One episode for a player.

    Attributes:
        label: Names the episode. By default it is the label of the replay's agent.
        headline: A test score to show large, such as `assess(...).headline`.
        weight_limit: The end of the weights' colour scale. By default the clips of a player share
            a scale that covers them all.
        note: A sentence to show under the world.
    """

    replay: Replay
    label: str = ""
    headline: Headline | None = None
    weight_limit: float | None = None
    note: str = ""

    @property
    def name(self) -> str:
        return self.label or self.replay.agent.label.removesuffix(": press Evolve")


def part_key(part: Element | None) -> str:
    """Return the name by which a page's script knows a neuron or a sensor."""
    return f"{part.kind} {part.index}" if part else ""


def episode_data(
    clip: Clip, writing: Writing, scale: WeightScale | None, most_frames: int = MOST_FRAMES
) -> dict[str, Any]:
    """Record a clip. Without a `scale` for its weights, its brain is left out."""
    replay, agent = clip.replay, clip.replay.agent
    world, trajectory = agent.experiment.world, replay.trajectory
    hides_rows = not writing.includes_rows and has_private_rows(world)
    scene_at = _scenes_of(replay, hides_rows)
    steps = [0]
    if agent.is_animated:
        steps = steps_to_record(scene_at, len(trajectory), world.replay_speed, most_frames)
    notes = [clip.note, ROWS_LEFT_OUT * hides_rows, _size_note(agent) if scale else ""]
    data: dict[str, Any] = {
        "label": clip.name,
        "headline": clip.headline,
        "note": " ".join(filter(None, notes)),
        "reel": reel_of(map(scene_at, steps), writing.cancel),
        "rate": world.replay_speed,
        "steps": steps,
        "times": [replay.axis.reading(step) if agent.is_animated else "" for step in steps],
    }
    if agent.is_animated and (task := Task.of(world)):
        outcome = task.outcome(trajectory.results)
        words = outcome.text
        if not outcome.gives_fitness:
            words = ", ".join(filter(None, [words, f"fitness {rounded(trajectory.fitness, 4)}"]))
        data["outcome"] = words[0].upper() + words[1:], colours(outcome.ink)
    if scale:
        data["weights"] = _weights(replay, scale, steps)
        data["traces"] = _traces(replay, hides_rows or bool(agent.evaluator.why_not_runnable))
    return data


def _scenes_of(replay: Replay, hides_rows: bool) -> Callable[[int], Scene]:
    """Return a function that draws a step with nothing private in it."""
    if replay.agent.evaluator.why_not_runnable:  # the reason may quote code or name a file
        return lambda step: notice("This episode could not be played.")
    if hides_rows:
        alone = replace(replay, ghosts=Ghosts([]))
        return lambda step: without_rows(alone.scene(step))
    if Programmed.of(replay.agent.experiment.world):
        return lambda step: without_error_message(replay.scene(step))
    return replay.scene


def _size_note(agent: Agent) -> str:
    ports, neurons = agent.experiment.world.ports, agent.experiment.network.wiring.neurons
    groups = {"neurons": neurons, "sensors": ports.sensors, "actuators": ports.actuators}
    cut_short = [
        f"{MOST_SHOWN} of its {len(names):,} {group}"
        for group, names in groups.items()
        if len(names) > MOST_SHOWN
    ]
    return f"This page shows the first {' and '.join(cut_short)}." if cut_short else ""


def _weights(replay: Replay, scale: WeightScale, steps: list[int]) -> dict[str, Any]:
    """Return the heatmap. A cell is a weight, its shade and whether it is cut, or else None.

    For a brain that learns, "steps" lists some of the episode's steps, and "learned" has a row of
    weights at those steps, in hundredths, for each cell that changes. A column's "learned" gives
    each of its cells' row, or None.
    """
    agent = replay.agent
    damage = Damage.of(agent)
    genome = damage.undone(agent.genes)
    table = WeightTable.of(agent.experiment, genome).without_blanks()
    rows = [at for at, neuron in enumerate(table.neurons) if neuron < MOST_SHOWN]
    columns, moments = [], _moments(replay, steps)
    learned = np.array([replay.genes_at(step) for step in moments])
    changing = set(np.flatnonzero(np.ptp(learned, axis=0)).tolist() if moments else ())
    learned_rows: dict[int, int] = {}  # by gene
    genome = damage.undone(replay.genes_at(0))
    for block in (each for each in table.blocks if not each.unit):
        values, is_cut = block.values(genome)[rows], table.cut_cells(block, damage)[rows]
        shades = ((np.nan_to_num(values / scale.limit).clip(-1, 1) + 1) / 2 * (_SHADES - 1)).round()
        sources = table.sources.get(block)
        for at, name in enumerate(block.columns):
            part = sources[at] if sources else None
            if part is None or part.index < MOST_SHOWN:
                column = (each[:, at].tolist() for each in (values, shades, is_cut))
                cells = [
                    (rounded(value), int(shade), cut) if math.isfinite(value) else None
                    for value, shade, cut in zip(*column, strict=True)
                ]
                columns.append(
                    {"name": name, "part": part_key(part), "isFirst": at == 0, "cells": cells}
                )
                if moments:
                    columns[-1]["learned"] = [
                        learned_rows.setdefault(gene, len(learned_rows))
                        if gene in changing
                        else None
                        for gene in block.genes[rows, at].tolist()
                    ]
    learning = {}
    if moments:
        hundredths = (100 * learned.T[list(learned_rows)].astype(float)).round().ravel()
        learning = {
            "steps": moments,
            "limit": scale.limit,
            "learned": differences_as_text(hundredths),
        }
    return {
        **learning,
        "scale": scale.describe(),
        "shades": [colours(heat(value)) for value in np.linspace(-1, 1, _SHADES)],
        "rows": [
            {
                "name": table.labels[at],
                "part": part_key(Element("neuron", table.neurons[at])),
                "ink": colours(series(table.neurons[at])),
            }
            for at in rows
        ],
        "columns": columns,
    }


def _moments(replay: Replay, steps: list[int]) -> list[int]:
    """Return the steps at which a page holds a learning brain's weights, with both ends."""
    if (weights := replay.trajectory.channels.get("weights")) is None:
        return []
    neurons, sources = weights.values.shape[1:]
    cells = min(neurons, MOST_SHOWN) * min(sources, 2 * MOST_SHOWN)
    count = min(len(steps), max(_MOST_LEARNED_VALUES // cells, 2))
    return [steps[at] for at in np.linspace(0, len(steps) - 1, count).round().astype(int)]


def _traces(replay: Replay, names_only: bool) -> list[dict[str, Any]]:
    """Return each signal's heights, from 0 to 100. A fit's signals would give its rows away."""
    last, traces = len(replay.trajectory) - 1, []
    samples = np.linspace(0, last, min(last + 1, _TRACE_POINTS)).round().astype(int)
    for signal, trace in zip(replay.signals(), signal_traces(replay), strict=True):
        if signal.index >= MOST_SHOWN:
            continue
        data: dict[str, Any] = {
            "group": signal.group,
            "name": signal.name,
            "part": part_key(part_of(signal)),
            "ink": colours(trace.ink),
            "isDead": trace.dead_from == 0 and trace.dead_until is None,
        }
        if not names_only:
            values = np.nan_to_num(signal.values, posinf=0, neginf=0).astype(float)
            low = min(values.min(), 0.0)
            high = max(values.max(), 0.0 if signal.group == "sensors" else 1.0)
            heights = _TRACE_HEIGHT * (np.r_[0.0, values[samples]] - low) / (high - low or 1.0)
            data["zero"], *data["heights"] = heights.round().astype(int).tolist()
            data["range"] = f"{rounded(values.min())} to {rounded(values.max())}"
        traces.append(data)
    return traces
