"""The export of a brain's weights against time, beside its rewards."""

from neurolab.core.shapes import Scene
from neurolab.figures.exports.record import Export, ExportJob, ExportSource
from neurolab.figures.learning import WeightHistory, reward_scene
from neurolab.figures.shown_weights import learns


def _scenes(source: ExportSource, job: ExportJob) -> list[Scene]:
    weights = WeightHistory.of(source.replay).scene(source.options.get("learning"))
    rewards = reward_scene(source.replay)
    return [rewards, weights] if rewards else [weights]


# Its option is the selected part of the brain, whose synapses are picked out.
LEARNING = Export(
    "learning",
    scenes=_scenes,
    table=lambda source, _: WeightHistory.of(source.replay).sheet(),
    needs_episode=True,
    applies=lambda source: learns(source.replay.agent.experiment),
    parse_options=lambda replay: None,
    label=lambda source: "weights over time",
)
