"""A run's history as SQLite tables, written and read a piece at a time."""

import json
import sqlite3
import zlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from neurolab import __version__
from neurolab.core.errors import NeurolabError, located
from neurolab.engine.history import STATISTICS, Champion, Era, History, Tip
from neurolab.files.preset import Preset, format_preset, parse_preset
from neurolab.optimizers.base import Memory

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
_TYPES = ("<f4", "<f8", "<i8")


@dataclass(eq=False)
class Run:
    title: str
    description: str
    history: History
    planned_fine_tuning: int = 0  # steps that are to follow the last generation
    is_autosave: bool = False

    @property
    def preset(self) -> Preset:
        """The latest settings."""
        return Preset(self.title, self.description, self.history.eras[-1].experiment)


@dataclass
class Mark:
    """How much of a history a file and the memory have in common."""

    generation: int = 0
    eras: dict[int, tuple[Era, bytes]] = field(default_factory=dict)  # by first generation
    strides: tuple[int, int] = (0, 0)


def write_since(database: sqlite3.Connection, run: Run, mark: Mark) -> Mark:
    history, tip, champion = run.history, run.history.tip, run.history.champion
    new, strides = (
        range(mark.generation + 1, tip.generation + 1),
        (history.bests.stride, history.checkpoints.stride),
    )
    summary = {
        "neurolab": __version__,
        "title": run.title,
        "description": run.description,
        "planned_fine_tuning": run.planned_fine_tuning,
        "is_autosave": run.is_autosave,
        "generations": tip.generation,
        "seconds": history.seconds,
        "stages": history.stages,
        "strides": strides,
        "champion": champion and [champion.generation, champion.validation],
    }
    database.execute("DELETE FROM summary")
    database.execute(
        "INSERT INTO summary VALUES (?, ?)",
        (_seal(json.dumps(summary).encode()), champion and _seal(champion.genes)),
    )
    eras = _write_eras(database, history.eras, mark)
    if strides != mark.strides:
        database.execute("DELETE FROM bests WHERE generation % ?", strides[:1])
        database.execute(
            "DELETE FROM memories WHERE generation % ? AND generation != ?",
            (strides[1], mark.generation),
        )
    if new:
        database.execute(
            "INSERT INTO statistics VALUES (?, ?)",
            (new[0], _seal(history.statistics[mark.generation :])),
        )
        bests, checkpoints = history.bests.items, history.checkpoints.items
        database.executemany(
            "INSERT INTO bests VALUES (?, ?)", ((n, _seal(bests[n])) for n in new if n in bests)
        )
        if mark.generation not in checkpoints:  # it was kept only as the latest
            database.execute("DELETE FROM memories WHERE generation = ?", (mark.generation,))
        memories = {n: checkpoints[n] for n in new if n in checkpoints} | {
            tip.generation: tip.memory
        }
        database.executemany(
            "INSERT INTO memories VALUES (?, ?, ?, ?, ?)",
            (
                (n, name, array.dtype.str, json.dumps(array.shape), _seal(array))
                for n, memory in memories.items()
                for name, array in memory.items()
            ),
        )
    return Mark(tip.generation, eras, strides)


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


def read_since(database: sqlite3.Connection, run: Run, mark: Mark) -> Mark:
    """Damage raises ValueError or one of its kin, before `run` is touched."""
    summary, history, since = read_summary(database), run.history, (mark.generation,)
    eras, length = _read_eras(database, mark), summary["generations"]
    size = eras[1][0].experiment.network.space.size

    def genes(blob: bytes) -> np.ndarray:
        return np.frombuffer(_unseal(blob), "<f4").reshape(size).copy()

    chunks = database.execute(
        "SELECT records FROM statistics WHERE first > ? ORDER BY first", since
    )
    statistics = np.concatenate(
        [history.statistics, *(np.frombuffer(_unseal(chunk), STATISTICS) for (chunk,) in chunks)]
    )
    if len(statistics) != length or max(eras) > length + 1:
        raise ValueError("generations are missing")
    bests = {
        n: genes(blob)
        for n, blob in database.execute("SELECT * FROM bests WHERE generation > ?", since)
    }
    memories = _read_memories(database, mark.generation, size)
    if length > mark.generation:
        champion = Champion(genes(summary["genes"]), *summary["champion"])
        tip = Tip(length, memories[length], champion)
        history.bests.thin(int(summary["strides"][0]))
        history.checkpoints.thin(int(summary["strides"][1]))
        for number in sorted(bests.keys() | memories.keys()):
            history.keep(number, bests.get(number), memories.get(number))
    else:
        tip = history.tip
    run.title, run.description = str(summary["title"]), str(summary["description"])
    run.planned_fine_tuning, run.is_autosave = (
        int(summary["planned_fine_tuning"]),
        bool(summary["is_autosave"]),
    )
    if eras != mark.eras:
        history.eras = [era for era, _ in eras.values()]
    history.stages = [(int(first), str(name)) for first, name in summary["stages"]]
    history.seconds = float(summary["seconds"])
    history.restore(statistics, tip)
    return Mark(length, eras, tuple(summary["strides"]))


def _write_eras(
    database: sqlite3.Connection, eras: list[Era], mark: Mark
) -> dict[int, tuple[Era, bytes]]:
    written = {}
    database.execute("DELETE FROM eras WHERE first > ?", (eras[-1].first,))
    for era in eras:
        if era.first in mark.eras and mark.eras[era.first][0] is era:
            written[era.first] = mark.eras[era.first]
            continue
        text = _seal(format_preset(Preset("", "", era.experiment, era.ancestor)).encode())
        database.execute(
            "REPLACE INTO eras VALUES (?, ?, ?, ?, ?)", (era.first, text, *_flags(era))
        )
        written[era.first] = era, text[-4:]
    return written


def _read_eras(database: sqlite3.Connection, mark: Mark) -> dict[int, tuple[Era, bytes]]:
    eras = {}
    for first, text, *flags in database.execute("SELECT * FROM eras ORDER BY first"):
        known = mark.eras.get(first)
        if known and known[1] == text[-4:] and _flags(known[0]) == flags:
            eras[first] = known
            continue
        with located(f"the settings from generation {first}"):
            preset = parse_preset(_unseal(text).decode())
            fine_tuning, restarts, rescores = map(bool, flags)
            if fine_tuning:
                preset.experiment.check_fine_tunable()
        if eras and not preset.experiment.can_follow(eras[1][0].experiment):
            raise ValueError("its settings do not belong together")
        eras[first] = (
            Era(first, preset.experiment, fine_tuning, restarts, preset.genes, rescores),
            text[-4:],
        )
    return eras


def _read_memories(database: sqlite3.Connection, since: int, genes: int) -> dict[int, Memory]:
    memories: dict[int, Memory] = {}
    for generation, name, kind, shape, blob in database.execute(
        "SELECT * FROM memories WHERE generation > ?", (since,)
    ):
        array = (
            np.frombuffer(_unseal(blob), _TYPES[_TYPES.index(kind)])
            .reshape(json.loads(shape))
            .copy()
        )
        if (kind == "<f4" or name == "genes") and (array.shape[-1] != genes or not array.size):
            raise ValueError("its genomes do not fit its brain")  # kernels would read past them
        memories.setdefault(generation, {})[name] = array
    return memories


def _flags(era: Era) -> list[bool]:
    return [era.fine_tuning, era.restarts, era.rescores]


def _seal(content: bytes | np.ndarray) -> bytes:
    """SQLite notices a broken table, but not a changed byte inside a value."""
    content = content if isinstance(content, bytes) else content.tobytes()
    return content + zlib.crc32(content).to_bytes(4, "little")


def _unseal(blob: bytes) -> bytes:
    if zlib.crc32(content := blob[:-4]) != int.from_bytes(blob[-4:], "little"):
        raise ValueError("a checksum is wrong")
    return content
