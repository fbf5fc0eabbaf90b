"""Recording a brain's further variables, such as weights that learn, for an episode that is shown.

The brain is taken through the recorded senses once more, alone. That gives the same bits as the
episode did, in any kind of world, and costs scoring nothing.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from neurolab.brains.base import NO_GENE, Wiring
from neurolab.core.cancel import Cancel
from neurolab.core.trajectory import Channel, Trajectory
from neurolab.engine.episodes import Episodes
from neurolab.engine.evaluators.base import Evaluator
from neurolab.engine.stepper import BrainStepper

MOST_CHANNEL_BYTES = 64_000_000  # of all of one trajectory's channels


def with_channels(
    trajectory: Trajectory,
    evaluator: Evaluator,
    genes: np.ndarray,
    episode: Episodes,
    held: Mapping[int, float],
    cancel: Cancel,
) -> Trajectory:
    """Return the trajectory that a genome gave in `episode`, with its network's channels added."""
    network = evaluator.network  # not the experiment's, where a person plays in the brain's place
    ports, conditions = evaluator.world.ports, evaluator.experiment.conditions
    if not network.channels:
        return trajectory
    numbers = sum(rows.size for rows in network.channels.values())
    frames = _sampled_frames(len(trajectory), MOST_CHANNEL_BYTES // (4 * numbers))
    channels = {
        name: Channel(frames, np.empty((len(frames), *rows.shape), np.float32))
        for name, rows in network.channels.items()
    }
    brain = BrainStepper(network, ports, genes, held)
    brain.reset(int(episode.keys[0]))
    lesion_step, sample = conditions.lesion_step(ports), 0
    recovery_step = conditions.recovery_step(ports)
    for frame, senses in enumerate(trajectory.senses):
        cancel.check()
        if frame == lesion_step:
            brain.hold({**held, **conditions.silenced(network.wiring.neurons)})
        if frame == recovery_step:
            brain.hold(held)
        brain(senses)
        if frame == frames[sample]:
            for name, rows in network.channels.items():
                channels[name].values[sample] = brain.memory[rows]
            sample += 1
    return replace(trajectory, channels=channels)


def with_learned_weights(
    genes: np.ndarray, wiring: Wiring, trajectory: Trajectory, frame: int
) -> np.ndarray:
    """Return a genome with the weights that it had learned by a frame, or itself if it is fixed."""
    if (weights := trajectory.channels.get("weights")) is None:
        return genes
    learned, is_synapse = genes.copy(), wiring.weights != NO_GENE
    learned[wiring.weights[is_synapse]] = weights.at(frame)[is_synapse]
    return learned


def neuron_states(trajectory: Trajectory) -> dict[str, np.ndarray]:
    """Return (frames, neurons) for each variable that has a channel such as "state fatigue".

    An episode that was too long to record in every frame has none.
    """
    return {
        name.removeprefix("state "): channel.values
        for name, channel in trajectory.channels.items()
        if name.startswith("state ") and len(channel.frames) == len(trajectory)
    }


def _sampled_frames(count: int, most: int) -> np.ndarray:
    """Return every frame, or at most `most` evenly spaced ones that include the first and last."""
    stride = 1 if count <= most else -(-(count - 1) // max(most - 1, 1))
    return np.append(np.arange(0, count - 1, stride), count - 1)
