"""The brain that a preset shows before any run, and the picture on the preset's card."""

from dataclasses import replace

from neurolab.core.cancel import Cancel
from neurolab.core.seeding import key_for
from neurolab.core.shapes import Scene
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.replay import Agent, Replay
from neurolab.files.preset import Preset
from neurolab.worlds.capabilities import Task


def first_agent(preset: Preset) -> Agent:
    """Return the preset's own brain, or a random brain if the preset has no genome."""
    if preset.genes is not None:
        return preset.agent()
    evaluator = evaluator_for(preset.experiment)
    (genes,) = evaluator.network.space.sample(key_for(preset.experiment.run.seed, "untrained"), 1)
    can_evolve = Task.of(preset.experiment.world) and not evaluator.why_not_runnable
    title = "A random brain: press Evolve" if can_evolve else "A random brain"
    agent = Agent.unseen(title, evaluator, genes)
    return replace(agent, is_placeholder=True)


def preview_scene(preset: Preset | None, cancel: Cancel) -> Scene:
    if preset is None:
        return Scene((0, 0, 1, 1), [])
    replay = Replay.of(first_agent(preset), cancel)
    return replay.scene(
        min(int(0.6 * len(replay.trajectory)), 300) if preset.genes is not None else 0
    )
