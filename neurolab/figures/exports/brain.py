"""Exports of one brain: its weights and network, its episode, a probe, and how it fits a table."""

from typing import TYPE_CHECKING, NamedTuple

from neurolab.analysis.circuit import Circuit
from neurolab.analysis.probe import ProbeResult
from neurolab.core.errors import NeurolabError
from neurolab.core.measures import Measure
from neurolab.engine.replay import Replay
from neurolab.figures import fits, probes
from neurolab.figures.exports.record import Export, ExportJob, ExportSource
from neurolab.figures.network import network_sheet
from neurolab.figures.shown_weights import ShownWeights, WeightView
from neurolab.figures.traces import signal_traces, state_traces, trace_charts
from neurolab.figures.weights import weights_sheet
from neurolab.files.tables.writer import traces_sheet

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from neurolab.figures.printing.animation import Clip


class WeightChoices(NamedTuple):
    """How the heatmap is ordered, and what it shows of a brain that learns."""

    in_circuit_order: bool = False
    view: WeightView = "now"


def _parse_weights(
    replay: Replay, circuit_order: bool = False, variable: str = "weights"
) -> WeightChoices:
    if variable not in ("weights", "rates"):
        raise NeurolabError(f"variable: must be weights or rates, not {variable!r:.40}")
    return WeightChoices(circuit_order, "rates" if variable == "rates" else "now")


def _heatmap(source: ExportSource) -> tuple[ShownWeights, bool]:
    """Return what the heatmap shows, and whether it is in the network diagram's order."""
    in_circuit_order, view = source.options.get("weights") or WeightChoices()
    return ShownWeights.of(source.replay, source.frame, view, source.history), in_circuit_order


def _draw_weights(figure: "Figure", source: ExportSource, job: ExportJob) -> None:
    from neurolab.figures.printing.pages import draw_weights

    draw_weights(figure, source.replay, job.style.palette, *_heatmap(source))


def _draw_network(figure: "Figure", source: ExportSource, job: ExportJob) -> None:
    from neurolab.figures.printing.pages import draw_network

    shown = ShownWeights.of(source.replay, source.frame)
    draw_network(figure, source.replay, job.style.palette, shown)


def _animate_episode(source: ExportSource, job: ExportJob) -> "Clip":
    from neurolab.figures.printing.animation import episode_clip

    return episode_clip(source.replay, job.heading)


def _probe(source: ExportSource) -> tuple[ProbeResult, Measure]:
    """Return the result of the window's probe, and the measure that is plotted from it.

    A probe scores a brain as one or two settings are varied. Raise if none has been run.
    """
    if not source.options.get("probe"):
        raise NeurolabError("there is no probe to export. Use: neurolab probe FILE --out OUT")
    result, measure = source.options["probe"]
    return result, measure


WEIGHTS = Export(
    "weights",
    draw=_draw_weights,
    table=lambda source, _: weights_sheet(source.replay.agent, *_heatmap(source)),
    arguments=("circuit_order", "step", "variable"),
    parse_options=_parse_weights,
)
NETWORK = Export(
    "network",
    draw=_draw_network,
    table=lambda source, _: network_sheet(
        Circuit(source.replay.agent.experiment, source.replay.agent.genes),
        source.replay.genes_at(source.frame),
    ),
    arguments=("step",),
)
TRACES = Export(
    "traces",
    scenes=lambda source, _: trace_charts(
        signal_traces(source.replay) + state_traces(source.replay), source.replay.axis
    ),
    table=lambda source, _: traces_sheet(source.replay),
    needs_episode=True,
    aspect=0.8,
)
WORLD = Export(
    "world",
    scenes=lambda source, _: [source.replay.scene(source.frame)],
    animate=_animate_episode,
    needs_episode=True,
    arguments=("step",),
    default_frame=-1,
)
PROBE = Export(
    "probe",
    draw=lambda figure, source, job: probes.draw_probe(figure, *_probe(source), job.style),
    table=lambda source, _: _probe(source)[0].sheet(),
    applies=lambda source: bool(source.options.get("probe")),
    agent=lambda source: _probe(source)[0].probe.agent,
)
RESIDUALS = Export(
    "residuals",
    scenes=lambda source, _: [fits.residuals(source.replay.agent)],
    needs_episode=True,
    applies=lambda source: fits.kind_for(source.replay.agent.experiment.world) == "residuals",
)
CONFUSION = Export(
    "confusion",
    scenes=lambda source, _: [fits.confusion(source.replay.agent)],
    needs_episode=True,
    applies=lambda source: fits.kind_for(source.replay.agent.experiment.world) == "confusion",
)
