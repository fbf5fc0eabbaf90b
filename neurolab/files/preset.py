"""Presets: an experiment and, if wanted, a genome, as TOML that is exact to the bit."""

import math
import os
import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w

from neurolab.core.errors import NeurolabError, suggestion
from neurolab.core.registry import PLUGIN_KEY, Provider, providers_of
from neurolab.core.settings import Settings, as_table
from neurolab.engine.assessment import Assessment
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.experiment import REGISTRIES, TABLES, Experiment
from neurolab.engine.replay import Agent
from neurolab.engine.stages import STAGE_TABLE
from neurolab.files.bundled import bundled_presets
from neurolab.files.disk import read_text
from neurolab.files.headings import true_heading
from neurolab.files.named_code import check_code_is_carried, with_named_code
from neurolab.files.opponents import OPPONENTS, opponents_table, parse_held, parse_opponents
from neurolab.worlds.base import World

FORMAT = 1
MOST_SLIDERS = 3
HAND_IN_SECTION = "hand_in"  # what a hand-in adds to a preset
ASSIGNMENT_KEY = "brief"  # the key by which an assignment is known
_KEYS = (
    "format",
    "title",
    "description",
    "sliders",
    *TABLES,
    "origin",
    "held",
    "genome",
    OPPONENTS,
)
# A saved preset ends with a fixed line, so that we can tell when the file has been cut short.
_FIRST_LINE = (
    "# A neurolab preset. Edit it freely, but keep the last line, which shows it is whole."
)
_LAST_LINE = "# end of preset"
_LONG_BASE64 = re.compile(r"[A-Za-z0-9+/=]{200,}")

PathText = Callable[[Path], str]  # how the path of another file is written


class IsAssignmentError(NeurolabError):
    """The text that was to be read as a preset is an assignment."""


class Origin(Settings):
    """Where a genome came from."""

    seed: int | None = None
    generation: int | None = None
    test_fitness: float | None = None
    test_summary: str = ""
    note: str = ""

    def with_test(self, test: Assessment) -> "Origin":
        return (
            self.changed(test_fitness=test.fitness, test_summary=test.summary)
            if math.isfinite(test.fitness)
            else self
        )


class _Heading(Settings):
    format: int
    title: str = ""
    description: str = ""


@dataclass(frozen=True, eq=False)
class Preset:
    """An experiment with a title, and perhaps a genome and where it came from.

    Attributes:
        title, description: What the window and `neurolab presets` say of it.
        experiment: Every setting, by section: `world`, `brain`, `optimizer`, `run` and so on.
        genes: The genome, (genes,), or None if it has only settings.
        origin: The `seed`, `generation` and `test_fitness` of the genome, if they are known.

    Example:
        genes = neurolab.load("lander-champion").genome()  # (genes,)
    """

    title: str
    description: str
    experiment: Experiment
    genes: np.ndarray | None = None
    origin: Origin | None = None
    held: dict[int, float] = field(default_factory=dict)  # neurons pinned to an output
    notice: str = ""  # for whoever opened it, such as that part of the file was ignored
    sliders: tuple[str, ...] = ()  # the keys of the settings that the window shows first

    def __post_init__(self) -> None:
        if self.genes is not None:
            object.__setattr__(self, "experiment", self.experiment.for_genome(self.genes))

    def __repr__(self) -> str:
        genome = "no genome" if self.genes is None else f"{len(self.genes):,} genes"
        world, brain = self.experiment.world.kind, self.experiment.brain.kind
        return f"<Preset {self.title!r}: {world} world, {brain} brain, {genome}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the preset as its text, since compiled code cannot be pickled."""
        providers = list(filter(None, providers_of(self.experiment.parts)))
        return _unpickle, (format_preset(self, str), providers)

    def with_experiment(self, experiment: Experiment) -> "Preset":
        """Return a copy with other settings, keeping the genome and score where they still hold."""
        old = self.experiment
        if experiment.world.kind != old.world.kind:  # the title was about another world
            return Preset(experiment.world.title, "", experiment)
        if not experiment.shares_genomes_with(old):
            return Preset(
                *self.heading_without_brain(experiment.world), experiment, sliders=self.sliders
            )
        origin = self.origin
        if origin and old.rules != experiment.rules:
            origin = origin.changed(test_fitness=None, test_summary="")
        title, description = self.title, self.description
        if experiment.world != old.world:
            title, description = true_heading(
                title, description, experiment.world, keeps_brain=True
            )
        return replace(
            self, title=title, description=description, experiment=experiment, origin=origin
        )

    def heading_without_brain(self, world: World | None = None) -> tuple[str, str]:
        """Return the title and description to use once this preset's genome is dropped or replaced.

        They describe `world` if it is given, and otherwise the preset's own world.
        """
        title = self.title.removesuffix(" champion")
        return true_heading(title, self.description, world or self.experiment.world)

    def agent(self) -> Agent:
        """Return the genome with its test episodes, ready to be played or analysed."""
        unseen = Agent.unseen(self.title, evaluator_for(self.experiment), self.genome())
        return replace(unseen, held=self.held)

    def genome(self) -> np.ndarray:
        """Return `genes`, or raise an error if the preset has none."""
        if self.genes is None:
            raise NeurolabError(
                f"the preset {self.title!r} has settings but no genome. Evolve it, and save the"
                " champion."
            )
        return self.genes


def bundled_preset(name: str) -> Preset:
    """Load a bundled preset. It is known to be UTF-8, so no decoder need be imported."""
    return parse_preset(bundled_presets()[name].read_text("utf-8"))


def read(path: Path) -> Preset:
    tables = with_named_code(parse_tables(read_text(path)), path.parent)
    return preset_of_tables(tables, default_title=path.stem)


def encode(preset: Preset, folder: Path | None = None) -> bytes:
    """Return the bytes of a preset's TOML file, with paths relative to `folder`.

    A preset that fits a user's table refers to the table's file in place of holding its rows.
    """

    def path_from_folder(path: Path) -> str:
        try:
            return Path(os.path.relpath(path, folder or path.parent)).as_posix()
        except ValueError:  # on Windows, no relative path leads to another drive
            return path.name

    shared = replace(preset.experiment, world=preset.experiment.world.for_sharing())
    text = format_preset(replace(preset, experiment=shared), path_from_folder)
    return text.encode(errors="replace")


def parse_preset(text: str, default_title: str = "") -> Preset:
    return preset_of_tables(parse_tables(text), default_title)


def parse_tables(text: str) -> dict[str, Any]:
    """Read the TOML of a preset, an assignment or a hand-in, and check that it is whole."""
    if text.startswith(_FIRST_LINE) and _LAST_LINE not in map(str.strip, text.splitlines()):
        raise NeurolabError(
            f"is cut short{_place(text, len(text.splitlines()))}: its last line should be"
            f" {_LAST_LINE!r}"
        )
    tables = as_table(parse_toml(text), "")
    if isinstance(version := tables.get("format"), int) and version != FORMAT:
        raise NeurolabError(
            f"format: is {version}, and this neurolab reads format {FORMAT}. A newer neurolab"
            " may open it."
        )
    return tables


def preset_of_tables(
    tables: dict[str, Any],
    default_title: str = "",
    parse_experiment: Callable[[dict[str, Any]], Experiment] = Experiment.parse,
) -> Preset:
    """Build a preset from what `parse_tables` returned. A hand-in's own section is passed over."""
    tables = {key: value for key, value in tables.items() if key != HAND_IN_SECTION}
    if ASSIGNMENT_KEY in tables:
        raise IsAssignmentError("is an assignment. Open it, and press Hand In to make an entry.")
    if "step" in tables:
        raise NeurolabError("is a lesson. Open it from the Learn menu.")
    if "vary" in tables or "variant" in tables:
        raise NeurolabError("is a study. Open it in the Study panel, or with `neurolab study`.")
    if unknown := [key for key in tables if key not in _KEYS]:
        key = unknown[0]
        raise NeurolabError(f"{key}: no such key or section. {suggestion(key, _KEYS)}")
    if "format" not in tables:
        raise NeurolabError(f"format: is missing. A preset begins with: format = {FORMAT}")
    heading = _Heading.parse(
        {key: tables.pop(key) for key in _Heading.model_fields if key in tables}
    )
    origin, genome = tables.pop("origin", None), tables.pop("genome", None)
    held = as_table(tables.pop("held", {}), "held")
    sliders = tables.pop("sliders", [])
    opponents = tables.pop(OPPONENTS, None)
    check_code_is_carried(tables)
    experiment = parse_experiment(tables)
    if opponents is not None:
        experiment = experiment.against(parse_opponents(opponents, experiment))
    genes = None if genome is None else parse_genome(genome, experiment)
    experiment = experiment if genes is None else experiment.for_genome(genes)
    return Preset(
        heading.title or default_title,
        heading.description,
        experiment,
        genes,
        None if origin is None else Origin.parse(origin, "origin"),
        parse_held(held, experiment.network),
        experiment.missing_plugins,
        _parse_sliders(sliders, experiment),
    )


def format_preset(
    preset: Preset,
    path_text: PathText = attrgetter("name"),
    more_heading: str = "",
    more_sections: dict[str, Any] | None = None,
) -> str:
    """Write all that a preset holds as TOML. By default, other files go by their names alone.

    An assignment adds the lines of `more_heading`, and a hand-in adds `more_sections`.
    """
    tables = (more_sections or {}) | stored_tables(preset.experiment)
    if preset.origin:
        tables["origin"] = preset.origin.model_dump(exclude_defaults=True)
    if preset.held:
        tables["held"] = {str(neuron + 1): value for neuron, value in preset.held.items()}
    if preset.genes is not None:
        tables["genome"] = preset.experiment.network.space.split(preset.genes)
    if opponents := opponents_table(preset.experiment):
        tables[OPPONENTS] = opponents
    heading = tomli_w.dumps(
        {"format": FORMAT, "title": preset.title, "description": preset.description}
    )
    if sliders := [key for key in preset.sliders if key in _number_keys(preset.experiment)]:
        heading += tomli_w.dumps({"sliders": sliders})
    sections = [_format_section(name, table, path_text) for name, table in tables.items()]
    return "\n".join([f"{_FIRST_LINE}\n{heading}{more_heading}", *sections, f"{_LAST_LINE}\n"])


def parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise NeurolabError("has lists nested too deeply to be a preset") from None
    except ValueError as error:
        lines, found = text.splitlines(), re.search(r"line (\d+)", str(error))
        line = min(int(found[1]), len(lines)) if found else len(lines)
        raise NeurolabError(
            f"is not valid TOML{_place(text, line)}: {error}. The line reads"
            f" {lines[line - 1]!r:.70}"
        ) from None


def _unpickle(text: str, providers: list[Provider]) -> Preset:
    for provider in providers:
        provider.register()
    return parse_preset(text)


def stored_tables(experiment: Experiment) -> dict[str, Any]:
    """Return an experiment's sections, with a note in each whose part comes from a plug-in.

    The note names the plug-in, and lets the file be opened where the plug-in is not installed.
    """
    tables = experiment.tables()
    for (section, registry), part in zip(REGISTRIES.items(), experiment.parts, strict=True):
        if not registry.is_built_in(part.kind) and PLUGIN_KEY not in tables[section]:
            from neurolab.engine.missing_parts import plugin_note  # few commands need it

            source = registry.source_name(type(part))
            tables[section][PLUGIN_KEY] = plugin_note(part, source, experiment.network)
    return tables


def _place(text: str, line: int) -> str:
    """Return " at KEY" for the last key at or above a line of TOML, or "" if there is none."""
    section, key, repeats = "", "", 0
    for earlier in text.split("\n")[:line]:
        if match := re.match(r"\s*\[\[([A-Za-z_]+)\]\]", earlier):
            repeats += 1
            section, key = f"{match[1]} {repeats}", ""
        elif match := re.match(r"\s*\[([A-Za-z_]+)\]", earlier):
            section, key = match[1], ""
        elif match := re.match(r"\s*([A-Za-z_]\w*)\s*(=|:|$)", earlier):
            key = match[1]
    name = f"{section}.{key}".strip(".")
    return f" at {name}" if name else ""


def parse_genome(table: Any, experiment: Experiment) -> np.ndarray:
    parts = as_table(table, "genome")
    try:
        return experiment.network.space.join(parts)
    except NeurolabError as error:
        raise NeurolabError(f"genome.{error}") from None


def _number_keys(experiment: Experiment) -> list[str]:
    return [
        f"{section}.{described.name}"
        for section, settings in experiment.sections().items()
        for described in settings.describe()
        if described.type in (int, float)
    ]


def _parse_sliders(names: Any, experiment: Experiment) -> tuple[str, ...]:
    if not (isinstance(names, list) and len(names) <= MOST_SLIDERS):
        raise NeurolabError(f'sliders: must list up to {MOST_SLIDERS} settings, as in ["gravity"]')
    # A name that matches nothing is left out, so that a user who changes the preset's search or
    # world by hand need not mend its sliders too.
    known = _number_keys(experiment)
    wanted = [str(name).strip().lower() for name in names]
    return tuple(key for name in wanted for key in known if name in (key, key.partition(".")[2]))


def _format_stage(name: str, table: dict[str, Any]) -> str:
    """Write one of a list of stages, with its settings and its conditions each on one line."""
    lines = [f"[[{name}]]\n"]
    for key, value in table.items():
        if isinstance(value, dict):
            pairs = (tomli_w.dumps({inner: each}).strip() for inner, each in value.items())
            lines.append(f"{key} = {{ {', '.join(pairs)} }}\n")
        else:
            lines.append(tomli_w.dumps({key: value}))
    return "".join(lines)


def _format_section(name: str, table: Any, path_text: PathText) -> str:
    if isinstance(table, list):
        return "\n".join(_format_stage(name, each) for each in table)
    lines, inner = [f"[{name}]\n"], []
    for key, value in table.items():
        is_stages = key == STAGE_TABLE and isinstance(value, list) and value  # in a hand-in
        if isinstance(value, dict) or is_stages:
            inner.append("\n" + _format_section(f"{name}.{key}", value, path_text))
        elif isinstance(value, np.ndarray):
            lines.append(f"{key} = {_format_array(value)}\n")
        elif isinstance(value, str) and _LONG_BASE64.fullmatch(value):
            lines.append(f"{key} = '{value}'\n")  # TOML's literal strings are far quicker to read
        else:
            plain = path_text(value) if isinstance(value, Path) else value
            is_code = key == "source" or name.endswith(".imported_modules")
            lines.append(tomli_w.dumps({key: plain}, multiline_strings=is_code))
    return "".join(lines + inner)


def _format_array(array: np.ndarray) -> str:
    """Write an array with one row on each line, in the fewest digits that keep its bits."""
    if array.ndim > 1:  # row by row, since one long call would hold up the window's thread
        return "".join(["[\n", *(f"    {_format_array(row)},\n" for row in array), "]"])
    if array.dtype == np.float32:
        short = array.astype(str).astype(np.float64)
        array = np.where(short.astype(np.float32) == array, short, array)
    return str(array.tolist())
