"""A run's history as SQLite tables, written and read a piece at a time."""

import json
import sqlite3
import zlib
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from neurolab import __version__
from neurolab.core.errors import NeurolabError, located
from neurolab.engine.evaluators.scores import RESULTS
from neurolab.engine.experiment import Experiment
from neurolab.engine.history import (
    STATISTICS,
    Champion,
    Checkpoint,
    Era,
    History,
    Picks,
    Strides,
    Update,
    era_at,
    without_unrun_settings,
)
from neurolab.engine.rivalry import stored_rivals_arrays
from neurolab.files.headings import true_heading
from neurolab.files.preset import Preset, format_preset, parse_tables, preset_of_tables
from neurolab.optimizers.base import SearchState, StateArray, misdeclared_array

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"NLRN")
SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
BEGIN;
CREATE TABLE summary (json BLOB NOT NULL, champion BLOB);
CREATE TABLE eras (first INTEGER PRIMARY KEY, preset BLOB, fine_tuning, restarts, rescores);
CREATE TABLE statistics (first INTEGER PRIMARY KEY, records BLOB NOT NULL);
CREATE TABLE bests (generation INTEGER PRIMARY KEY, genes BLOB NOT NULL);
CREATE TABLE memories (generation, name, type, shape, numbers BLOB, UNIQUE (generation, name));
COMMIT;
"""
# A run has this table only once it has had a search or a world that is not exact.
_POPULATIONS = """
CREATE TABLE IF NOT EXISTS populations
(generation, name, type, shape, numbers BLOB, UNIQUE (generation, name))
"""
# A run has this table only once parents have been picked by hand.
_PICKS = "CREATE TABLE IF NOT EXISTS picks (first INTEGER PRIMARY KEY, ranks BLOB, genomes BLOB)"
_KEPT_BY_THINNING = Strides(bests=64, states=8, populations=8)  # at most, of each
_TYPES = {np.dtype(code).str: np.dtype(code) for code in "?bBhHiIqQfd"}  # numbers alone


@dataclass(eq=False)
class Run:
    """What a run file holds."""

    title: str
    description: str
    history: History
    planned_fine_tuning: int = 0  # steps that are to follow the last generation
    is_autosave: bool = False

    @property
    def preset(self) -> Preset:
        """The run's latest settings, as a preset with no genome."""
        experiment = self.history.eras[-1].chosen
        heading = true_heading(self.title, self.description, experiment.world)
        return Preset(*heading, experiment, notice=experiment.missing_plugins)


@dataclass
class SyncPoint:
    """How much of a run's history is the same in memory and in its file.

    The next read or write transfers only what came after this point.
    """

    generation: int = 0
    eras: dict[int, tuple[Era, bytes]] = field(default_factory=dict)  # by first generation
    strides: Strides | None = None


def write_since(database: sqlite3.Connection, run: Run, mark: SyncPoint) -> SyncPoint:
    """Write what the run has gained since `mark`. Another thread may evolve it meanwhile."""
    update = run.history.since(mark.generation)
    checkpoint, champion, strides = update.checkpoint, update.checkpoint.champion, update.strides
    summary = {
        "neurolab": __version__,
        "libraries": update.libraries,
        "title": run.title,
        "description": run.description,
        "planned_fine_tuning": run.planned_fine_tuning,
        "is_autosave": run.is_autosave,
        "generations": checkpoint.generation,
        "seconds": update.seconds,
        "stages": update.stages,
        "strides": strides,
        "champion": champion and [champion.generation, champion.validation],
    }
    if staged := [(era.first, era.stage) for era in update.eras if era.stage is not None]:
        summary["staged_eras"] = staged  # each one's index among the stages of its preset
    database.execute("DELETE FROM summary")
    database.execute(
        "INSERT INTO summary VALUES (?, ?)",
        (_seal(json.dumps(summary).encode()), champion and _seal(champion.team)),
    )
    eras = _write_eras(database, eras_to_store(update.eras, checkpoint.generation, mark), mark)
    if strides != mark.strides:
        _delete_between(database, strides, latest=mark.generation)
    if checkpoint.generation > mark.generation:
        _write_generations(database, update)
    return SyncPoint(checkpoint.generation, eras, strides)


def eras_to_store(eras: list[Era], generations: int, mark: SyncPoint) -> list[Era]:
    """Return the eras (stretches of a run with the same settings) to write to its file.

    New settings are left out until a generation has been evolved with them.

    Version 0.2.0 stored settings at once. Those stay in its files until they are changed again.
    """
    stored = mark.eras.get(eras[-1].first)
    return eras if stored and stored[0] is eras[-1] else without_unrun_settings(eras, generations)


def thin(database: sqlite3.Connection) -> None:
    """Drop all but a few of the stored generations."""
    length = read_summary(database)["generations"]
    # Powers of two, so that what is kept was stored.
    strides = Strides(*(2 ** (length // count).bit_length() for count in _KEPT_BY_THINNING))
    _delete_between(database, strides, latest=length)


def read_summary(database: sqlite3.Connection) -> dict[str, Any]:
    if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise NeurolabError("is not a neurolab run")
    if (version := database.execute("PRAGMA user_version").fetchone()[0]) != FORMAT:
        raise NeurolabError(
            f"has run format {version}, and this neurolab reads format {FORMAT}. A newer neurolab"
            " may open it."
        )
    text, genes = database.execute("SELECT json, champion FROM summary").fetchone()
    return json.loads(_unseal(text)) | {"genes": genes}


@dataclass(frozen=True)
class Glance:
    """The few facts about a run that a list of runs shows."""

    title: str
    generations: int
    validation: float | None  # of the champion


def read_glance(database: sqlite3.Connection) -> Glance:
    summary = read_summary(database)
    validation = float(summary["champion"][1]) if summary["champion"] else None
    return Glance(str(summary["title"]), int(summary["generations"]), validation)


def read_since(database: sqlite3.Connection, run: Run, mark: SyncPoint) -> SyncPoint:
    """Add to `run` what the file has gained since `mark`.

    A damaged file raises ValueError, TypeError or LookupError, before `run` is changed.
    """
    summary, history, since = read_summary(database), run.history, (mark.generation,)
    eras = _read_eras(database, mark, dict(summary.get("staged_eras", ())))
    length = summary["generations"]
    experiment = eras[1][0].experiment
    size, roster = experiment.network.space.size, experiment.roster
    shape = (roster.populations, size) if roster and roster.populations > 1 else (size,)

    def genes(blob: bytes) -> np.ndarray:
        return np.frombuffer(_unseal(blob), "<f4").reshape(shape).copy()

    chunks = database.execute(
        "SELECT records FROM statistics WHERE first > ? ORDER BY first", since
    )
    statistics = np.frombuffer(b"".join(_unseal(chunk) for (chunk,) in chunks), STATISTICS)
    if len(history) + len(statistics) != length or max(eras) > length + 1:
        raise ValueError("generations are missing")
    bests = database.execute("SELECT * FROM bests WHERE generation > ?", since)
    states, checkpoint = _read_arrays(database, "memories", mark.generation), history.checkpoint
    if length > mark.generation:
        checkpoint = Checkpoint(
            length, states[length], Champion(genes(summary["genes"]), *summary["champion"])
        )
    update = Update(
        since=mark.generation,
        eras=history.eras if eras == mark.eras else [era for era, _ in eras.values()],
        checkpoint=checkpoint,
        statistics=statistics,
        stages=[(int(first), str(name)) for first, name in summary["stages"]],
        seconds=float(summary["seconds"]),
        libraries=tuple(map(str, summary.get("libraries", ()))),
        strides=Strides(*map(int, summary["strides"])),
        bests={generation: genes(blob) for generation, blob in bests},
        states=states,
        populations=_read_arrays(database, "populations", mark.generation),
    )
    numbers = [*update.bests, *update.states, *update.populations]
    if min(update.strides) < 1 or not all(type(number) is int for number in numbers):
        raise ValueError("its generations are misnumbered")
    _check_arrays(update)
    run.title, run.description = str(summary["title"]), str(summary["description"])
    run.planned_fine_tuning = int(summary["planned_fine_tuning"])
    run.is_autosave = bool(summary["is_autosave"])
    history.apply(update)
    return SyncPoint(length, eras, update.strides)


def _write_generations(database: sqlite3.Connection, update: Update) -> None:
    checkpoint = update.checkpoint
    database.execute(
        "INSERT INTO statistics VALUES (?, ?)", (update.since + 1, _seal(update.statistics))
    )
    database.executemany(
        "INSERT INTO bests VALUES (?, ?)", ((n, _seal(genes)) for n, genes in update.bests.items())
    )
    if update.since % update.strides.states:  # it was kept only as the latest
        database.execute("DELETE FROM memories WHERE generation = ?", (update.since,))
    _write_arrays(database, "memories", update.states | {checkpoint.generation: checkpoint.state})
    if update.populations:
        database.execute(_POPULATIONS)
        _write_arrays(database, "populations", update.populations)


def _delete_between(database: sqlite3.Connection, strides: Strides, latest: int) -> None:
    """Delete stored generations, except every stride-th one and the latest search state."""
    database.execute("DELETE FROM bests WHERE generation % ?", (strides.bests,))
    database.execute(
        "DELETE FROM memories WHERE generation % ? AND generation != ?",
        (strides.states, latest),
    )
    if _has_table(database, "populations"):
        database.execute("DELETE FROM populations WHERE generation % ?", (strides.populations,))


def _has_table(database: sqlite3.Connection, name: str) -> bool:
    return bool(database.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (name,)).fetchone())


def _write_eras(
    database: sqlite3.Connection, eras: list[Era], mark: SyncPoint
) -> dict[int, tuple[Era, bytes]]:
    written = {}
    database.execute("DELETE FROM eras WHERE first > ?", (eras[-1].first,))
    for era in eras:
        if era.first in mark.eras and mark.eras[era.first][0] is era:
            written[era.first] = mark.eras[era.first]
            continue
        text = _seal(format_preset(Preset("", "", era.chosen, era.ancestor), str).encode())
        database.execute(
            "REPLACE INTO eras VALUES (?, ?, ?, ?, ?)", (era.first, text, *_flags(era))
        )
        written[era.first] = era, _fingerprint(text, *_write_picks(database, era))
    return written


def _write_picks(database: sqlite3.Connection, era: Era) -> tuple[bytes, ...]:
    if _has_table(database, "picks"):
        database.execute("DELETE FROM picks WHERE first = ?", (era.first,))
    if era.picks is None:
        return ()
    blobs = _seal(era.picks.ranks), _seal(era.picks.genomes)
    database.execute(_PICKS)
    database.execute("INSERT INTO picks VALUES (?, ?, ?)", (era.first, *blobs))
    return blobs


def _read_picks(era: Era, ranks: bytes, genomes: bytes) -> Picks:
    picked = np.frombuffer(_unseal(ranks), "<i8").copy()
    if not 1 <= len(picked) <= era.most_parents or picked.min() < 0:
        raise ValueError("its parents picked by hand do not fit its search")
    shape = len(picked), era.experiment.network.space.size
    return Picks(picked, np.frombuffer(_unseal(genomes), "<f4").reshape(shape).copy())


def _fingerprint(*sealed: bytes) -> bytes:
    return b"".join(blob[-4:] for blob in sealed)


def _read_eras(
    database: sqlite3.Connection, mark: SyncPoint, stage_of: dict[int, int]
) -> dict[int, tuple[Era, bytes]]:
    eras = {}
    rows = database.execute("SELECT * FROM picks") if _has_table(database, "picks") else ()
    picks = {first: blobs for first, *blobs in rows}
    parsed: list[tuple[dict[str, Any], Experiment]] = []

    def parse_if_new(tables: dict[str, Any]) -> Experiment:
        """Reuse the last settings if they are the same. Each stage's era lists all the stages."""
        if not parsed or parsed[0][0] != tables:
            parsed[:] = [(tables, Experiment.parse(tables))]
        return parsed[0][1]

    for first, text, *flags in database.execute("SELECT * FROM eras ORDER BY first"):
        known = mark.eras.get(first)
        fingerprint = _fingerprint(text, *picks.get(first, ()))
        stage = stage_of.get(first)
        if known and (known[1], _flags(known[0]), known[0].stage) == (fingerprint, flags, stage):
            eras[first] = known
            continue
        with located(f"the settings from generation {first}"):
            preset = preset_of_tables(parse_tables(_unseal(text).decode()), "", parse_if_new)
            fine_tuning, restarts, rescores = map(bool, flags)
            if fine_tuning:
                preset.experiment.check_fine_tunable()
        if eras and not preset.experiment.can_follow(eras[1][0].experiment):
            raise ValueError("its settings do not belong together")
        era = Era(first, preset.experiment, fine_tuning, restarts, preset.genes, rescores)
        if stage is not None:
            era = era.under(preset.experiment, stage)
        if first in picks:
            era = replace(era, picks=_read_picks(era, *picks[first]))
        eras[first] = era, fingerprint
    return eras


def _write_arrays(database: sqlite3.Connection, table: str, arrays: dict[int, SearchState]) -> None:
    database.executemany(
        f"INSERT INTO {table} VALUES (?, ?, ?, ?, ?)",
        (
            (generation, name, array.dtype.str, json.dumps(array.shape), _seal(array))
            for generation, named in arrays.items()
            for name, array in named.items()
        ),
    )


def _read_arrays(database: sqlite3.Connection, table: str, since: int) -> dict[int, SearchState]:
    states: dict[int, SearchState] = {}
    if not _has_table(database, table):
        return states
    for generation, name, kind, shape, blob in database.execute(
        f"SELECT * FROM {table} WHERE generation > ?", (since,)
    ):
        array = np.frombuffer(_unseal(blob), _TYPES[kind]).reshape(json.loads(shape))
        states.setdefault(generation, {})[name] = array.copy()
    return states


def _check_arrays(update: Update) -> None:
    """Raise unless every array has its declared type and shape, since kernels check no bounds."""
    for number, state in update.states.items():
        if name := misdeclared_array(state, era_at(update.eras, number).state_arrays):
            raise ValueError(f"the search's {name!r:.40} does not fit its brain")
    for number, stored in update.populations.items():
        experiment, size = era_at(update.eras, number).experiment, len(stored["genomes"])
        declared = {
            "genomes": StateArray(np.float32, (None, experiment.network.space.size)),
            "mean": StateArray(np.float32, (experiment.network.space.size,)),
            "parents": StateArray(np.int64, (size, 2)),
            "scores": StateArray(np.float64, (size, RESULTS + len(experiment.world.result_names))),
        }
        rivals = stored_rivals_arrays(experiment) if experiment.has_rivals else {}
        is_whole = stored.keys() >= {"parents", *rivals}
        if not is_whole or misdeclared_array(stored, declared | rivals):
            raise ValueError("a population does not fit its brain")


def _flags(era: Era) -> list[bool]:
    return [era.fine_tuning, era.restarts, era.rescores]


def _seal(content: bytes | np.ndarray) -> bytes:
    """Append a checksum, since SQLite does not notice a changed byte inside a value."""
    content = content if isinstance(content, bytes) else content.tobytes()
    return content + zlib.crc32(content).to_bytes(4, "little")


def _unseal(blob: bytes) -> bytes:
    if zlib.crc32(content := blob[:-4]) != int.from_bytes(blob[-4:], "little"):
        raise ValueError("a checksum is wrong")
    return content
