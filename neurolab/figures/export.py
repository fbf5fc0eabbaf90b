"""All that can be exported, and in which formats. matplotlib loads only once it is needed."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from neurolab.analysis.brain_dynamics import Dynamics
from neurolab.analysis.circuit import Circuit
from neurolab.analysis.lineage import Lineage
from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError, suggestion
from neurolab.core.shapes import Scene
from neurolab.figures import behaviour_exports, charts, families, fits, species
from neurolab.figures.dynamics import exports as frozen
from neurolab.figures.export_source import ExportSource
from neurolab.figures.network import network_sheet
from neurolab.figures.printing.style import Style
from neurolab.figures.probes import write_probe
from neurolab.figures.traces import signal_traces, trace_charts
from neurolab.figures.weights import weights_sheet
from neurolab.files.disk import check_writable, watching
from neurolab.files.tables import writer

FIGURES, ANIMATIONS = (".png", ".svg", ".pdf"), (".gif", ".mp4")
KINDS = {
    "fitness": (*FIGURES, ".csv"),
    "weights": (*FIGURES, ".csv"),
    "traces": (*FIGURES, ".csv"),
    "world": (*FIGURES, *ANIMATIONS),
    "dynamics": FIGURES,
    "network": (*FIGURES, ".csv"),
    "state-space": (*FIGURES, ".csv"),
    "bifurcation": (*FIGURES, ".csv"),
    "probe": (*FIGURES, ".csv"),
    "diversity": FIGURES,
    "residuals": FIGURES,
    "confusion": FIGURES,
    "family": (*FIGURES, ".csv"),
    "population": (*FIGURES, ".csv"),
    "species": (*FIGURES, ".csv"),
    "explored": (*FIGURES, ".csv"),
    "map": (*FIGURES, ".csv"),
    "coverage": (*FIGURES, ".csv"),
}
# These need the run's lineage, which is recomputed. Each has its table here.
_LINEAGE_SHEETS = {"family": families.family_sheet, "population": families.population_sheet}
NEED_A_MAP = ("map", "coverage")
NEED_A_RUN = ("fitness", "diversity", *_LINEAGE_SHEETS, "species", "explored", *NEED_A_MAP)
NEED_DYNAMICS = ("dynamics", "bifurcation")
_NEED_AN_EPISODE = ("traces", "world", "state-space")


def kinds_for(source: ExportSource) -> list[str]:
    """Those of `KINDS` that it has the makings of."""
    agent, history = source.replay.agent, source.history
    lacking = set(fits.KINDS) - {fits.kind_for(agent.experiment.world)}
    if not history:
        lacking.update(NEED_A_RUN)
    if not (history and history.eras[-1].experiment.optimizer.keeps_map):
        lacking.update(NEED_A_MAP)
    if not (history and species.species_of(history)):
        lacking.add("species")
    if agent.evaluator.why_not_runnable:
        lacking.update(_NEED_AN_EPISODE)
    if not Dynamics.exists_for(agent.experiment):
        lacking.update(NEED_DYNAMICS)
    if source.probe is None:
        lacking.add("probe")
    return [kind for kind in KINDS if kind not in lacking]


def usual_title(source: ExportSource, kind: str) -> str:
    if kind == "probe" and source.probe:
        return source.probe[0].probe.agent.titled(source.title)
    return source.title if kind in NEED_A_RUN else source.replay.agent.titled(source.title)


# The kinds of figure that are scenes, one above the other.
SCENES: dict[str, Callable[[ExportSource], list[Scene]]] = {
    "fitness": lambda source: [
        charts.fitness(
            source.run.eras[-1].experiment.task, source.run, source.overlays, source.pilot_fitness
        )
    ],
    "diversity": lambda source: [charts.diversity(source.run)],
    "species": lambda source: species.species_scenes(source.run),
    "traces": lambda source: trace_charts(signal_traces(source.replay), source.replay.axis),
    "world": lambda source: [source.replay.scene(source.frame)],
    "residuals": lambda source: [fits.residuals(source.replay.agent)],
    "confusion": lambda source: [fits.confusion(source.replay.agent)],
    "family": lambda source: families.family_scenes(source.run, source.censuses),
    "population": lambda source: families.population_scenes(source.run, source.censuses),
}


# Charts that take a while to work out, each with a note on the moment that it shows.
_FROZEN_CHARTS = {"state-space": frozen.state_space_chart, "bifurcation": frozen.bifurcation_chart}
SHEETS: dict[str, Callable[[ExportSource, Cancel], writer.Sheet]] = {
    "fitness": lambda source, _: writer.fitness_sheet(source.run),
    "weights": lambda source, _: weights_sheet(source.replay.agent, source.in_circuit_order),
    "species": lambda source, _: species.species_sheet(source.run),
    "traces": lambda source, _: writer.traces_sheet(source.replay),
    "network": lambda source, _: network_sheet(
        Circuit(source.replay.agent.experiment, source.replay.agent.genes)
    ),
    "state-space": frozen.state_space_sheet,
    "bifurcation": frozen.bifurcation_sheet,
    "explored": behaviour_exports.explored_sheet,
    "map": behaviour_exports.map_sheet,
    "coverage": behaviour_exports.coverage_sheet,
}


def choose_kind(path: Path, kind: str | None, has_run: bool) -> str:
    """Checks the choice. By default, the first kind that suits the name's ending."""
    suffix = path.suffix.lower()
    if kind is not None and kind not in KINDS:
        raise NeurolabError(
            f"there is nothing called {kind!r} to export. {suggestion(kind, KINDS)}"
        )
    offered = (
        {kind: KINDS[kind]}
        if kind
        else {name: ends for name, ends in KINDS.items() if has_run or name not in NEED_A_RUN}
    )
    for name, suffixes in offered.items():
        if suffix in suffixes:
            return name
    endings = dict.fromkeys(suffix for suffixes in offered.values() for suffix in suffixes)
    hint = ". To export the brain as code, use convert." if suffix in (".py", ".c") else ""
    raise NeurolabError(f"{path}: the name must end in one of {', '.join(endings)}{hint}")


def export(
    path: Path,
    kind: str,
    source: ExportSource,
    style: Style,
    cancel: Cancel,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> None:
    choose_kind(path, kind, True)
    check_writable(path)
    with watching(path):
        if kind in _LINEAGE_SHEETS:
            source = replace(source, censuses=Lineage.whole(source.run, cancel, progress))
        if kind == "probe":
            if source.probe is None:
                raise NeurolabError(
                    "there is no probe to export. Use: neurolab probe FILE --out OUT"
                )
            title = usual_title(source, kind) if source.heading is None else source.heading
            write_probe(path, *source.probe, title, style)
        elif path.suffix.lower() == ".csv" and kind in _LINEAGE_SHEETS:
            writer.write_csv(path, _LINEAGE_SHEETS[kind](source.run, source.censuses))
        elif path.suffix.lower() == ".csv":
            writer.write_csv(path, SHEETS[kind](source, cancel))
        elif path.suffix.lower() in ANIMATIONS:
            from neurolab.figures.printing.animation import write_animation

            write_animation(path, source.replay, style, cancel, progress, source.heading)
        else:
            _write_figure(path, kind, source, style, cancel)


def _write_figure(
    path: Path, kind: str, source: ExportSource, style: Style, cancel: Cancel
) -> None:
    from neurolab.figures.printing import canvas, pages, printer

    replay, colours = source.replay, style.palette
    experiment = source.run.eras[-1].experiment if kind in NEED_A_RUN else replay.agent.experiment
    title = usual_title(source, kind) if source.heading is None else source.heading
    with canvas.page(style, {"traces": 0.8, "dynamics": 1.2}.get(kind, 0.62)) as figure:
        if title:
            figure.suptitle(title, x=0.01, ha="left")
        if kind == "weights":
            pages.draw_weights(figure, replay, colours, source.in_circuit_order)
        elif kind == "network":
            pages.draw_network(figure, replay, colours)
        elif kind in _FROZEN_CHARTS:
            pages.draw_with_note(figure, *_FROZEN_CHARTS[kind](source, cancel), colours)
        elif kind in behaviour_exports.PAGES:
            behaviour_exports.PAGES[kind](figure, source, colours, cancel)
        elif kind == "dynamics":
            pages.draw_dynamics(figure, replay, colours, cancel)
        else:
            printer.draw_stack(figure, SCENES[kind](source), colours)
        cancel.check()
        canvas.save(figure, path, title or usual_title(source, kind), experiment, style)
