"""The entries in the window's race, and the race's result under the open experiment's rules."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from neurolab.core.cancel import Cancel
from neurolab.engine.history import Champion, History
from neurolab.engine.race import Race, RaceEntry, Refusal, generations_of
from neurolab.files.bundled import bundled_presets
from neurolab.files.entries import read_entries
from neurolab.files.library import load
from neurolab.lab.document import Document
from neurolab.lab.jobs import BackgroundJob, BackgroundValue
from neurolab.lab.part import LabPart
from neurolab.lab.time_cursor import TimeCursor
from neurolab.worlds.base import World

Entries = Sequence[RaceEntry | Refusal]


class LineUp(LabPart):
    """Holds the creatures that are entered in the Race panel, and runs their race.

    The entries stay when another experiment is opened.

    Files of entries are read in the background.
    """

    def __init__(self, document: Document) -> None:
        self._document = document
        self.entries: tuple[RaceEntry | Refusal, ...] = ()
        self.cursor = TimeCursor()
        self._waiting: list[Callable[[Cancel], Entries]] = []
        self._reading: BackgroundJob[Entries] = BackgroundJob("entries")
        self._race: BackgroundValue[Race] = BackgroundValue("race")
        self._shown: Race | None = None
        self._champions: dict[bytes, int] = {}

    @property
    def busy(self) -> bool:
        return bool(self._waiting) or self._reading.busy or self._race.busy

    def add(self, entries: Entries) -> None:
        """Add entries, except for any brain that is already entered under the same name."""
        self.entries = tuple({_key(each): each for each in (*self.entries, *entries)}.values())

    def add_champion(self, champion: Champion | None) -> None:
        """Enter a run's champion, numbered in order of entry, or else the opened preset's brain."""
        preset = self._document.preset
        if champion is not None:
            number = self._champions.setdefault(champion.genes.tobytes(), len(self._champions) + 1)
            self.add([RaceEntry(f"Your champion {number}", preset.experiment, champion.genes)])
        elif preset.genes is not None:
            self.add([RaceEntry(preset.title, preset.experiment, preset.genes, preset.held)])

    def add_files(self, paths: Sequence[Path]) -> None:
        world = self._document.experiment.world
        self._waiting.append(lambda cancel: read_entries(paths, world, cancel))

    def add_bundled(self) -> None:
        world = self._document.experiment.world
        self._waiting.append(lambda cancel: _bundled_champions(world, cancel))

    def add_generations(self, history: History) -> None:
        snapshot = history.snapshot()
        self._waiting.append(lambda cancel: generations_of(snapshot, cancel))

    def clear(self) -> None:
        self._reading.cancel()
        self.entries, self._waiting = (), []

    def race(self) -> Race | None:
        """Return the race, or None until it has run. It runs again if entries or rules change."""
        rules, entries = self._document.experiment, self.entries
        if not entries:
            return None
        race = self._race.get(
            (entries, rules.rules), lambda cancel: Race.run(rules, entries, cancel)
        )
        if race and race is not self._shown:
            self._shown = race
            self.cursor.load(race.frames, rules.world.replay_speed)
            self.cursor.playing = True
        return race

    def tick(self, seconds: float) -> None:
        if self.cursor.frame == self.cursor.last_frame:
            self.cursor.playing = False
        self.cursor.advance(seconds)
        if (read := self._reading.take()) is not None:
            self.add(read)
        if self._waiting and not self._reading.busy:
            self._reading.start(self._waiting.pop(0))

    def close(self) -> None:
        self._reading.close()
        self._race.close()


def _bundled_champions(world: World, cancel: Cancel) -> list[RaceEntry]:
    """Return the bundled champions that can race in this world, named by their titles."""
    champions = []
    for name, path in bundled_presets().items():
        if name.endswith("-champion"):
            (entry,) = read_entries([path], world, cancel)
            if isinstance(entry, RaceEntry):
                champions.append(replace(entry, name=load(path).title))
    return champions


def _key(entry: RaceEntry | Refusal) -> object:
    return entry if isinstance(entry, Refusal) else (entry.name, entry.genes.tobytes())
