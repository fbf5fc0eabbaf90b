"""Handing the window's comparison to the export that prints it."""

from neurolab.engine.history import History
from neurolab.figures.exports.comparison import ComparisonOptions, PinnedBrains
from neurolab.figures.lineup import LinedUpBrain
from neurolab.figures.weight_scale import WeightScale
from neurolab.lab.analyses.compared_brains import bring_together
from neurolab.lab.analyses.comparison import Comparison


def comparison_options(comparison: Comparison, history: History | None) -> ComparisonOptions:
    """Describe the chosen pins and their episode, whether or not the Compare panel is on show.

    A figure shows the moment at which the clock is paused, or else the end of the episode.
    """
    if not (pins := comparison.chosen):
        return ComparisonOptions()
    known, cursor = comparison.brains, comparison.cursor
    limits = [WeightScale.of(pin.agent, history).limit for pin in pins]

    def line_up() -> list[LinedUpBrain]:
        brains = zip(pins, bring_together(pins, known), limits, strict=True)
        return [
            LinedUpBrain(pin.letter, pin.name, pin.ink, b.agent, b.host.letter, limit, b.note)
            for pin, b, limit in brains
        ]

    clock = comparison.clock
    is_paused = clock and not cursor.playing and cursor.last_frame
    return ComparisonOptions(
        PinnedBrains(pins[0].agent, line_up),
        episode=clock.agent.episode if clock else 0,
        moment=cursor.frame / cursor.last_frame if is_paused else 1.0,
    )
