"""The page of a race: its lanes, and its finishing order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from neurolab.core.errors import NeurolabError
from neurolab.core.shapes import Scene
from neurolab.engine.race import Finisher, Race
from neurolab.figures.web.page import Page
from neurolab.figures.web.parts import Number, Part, Table, Text, Writing
from neurolab.figures.web.player import player_html
from neurolab.figures.web.reel import colours, packed, reel_of, steps_to_record


@dataclass(frozen=True, eq=False)
class RacePlayer:
    """A player of the lanes of the `chosen` finishers, or else of the best six."""

    race: Race
    chosen: Sequence[Finisher] = ()

    def html(self, writing: Writing) -> str:
        race, world = self.race, self.race.rules.world

        def scene_at(step: int) -> Scene:
            return race.scene(step, self.chosen)

        steps = steps_to_record(scene_at, race.frames, world.replay_speed)

        def scenes() -> Iterator[Scene]:
            for done, step in enumerate(steps, 1):
                yield scene_at(step)
                writing.progress(done, len(steps))

        data = {
            "label": race.world.race_rules,
            "note": race.lanes_note,
            "outcome": (race.verdict, colours("good")),
            "reel": reel_of(scenes(), writing.cancel),
            "rate": world.replay_speed,
            "steps": steps,
            "times": [f"{step * world.ports.time_step:.2f} s" for step in steps],
        }
        return player_html({"labels": ["Race"]}, [packed(data)], ["Race"])


def race_page(race: Race, title: str = "Race", chosen: Sequence[Finisher] = ()) -> Page:
    """Return a race's page. It only counts the refusals, whose reasons may name folders."""
    if not race.finishers:
        raise NeurolabError("no entry could run, so there is no race to show")
    rows = [
        (each.place, each.entry.name, Number(each.score, race.score_text(each)))
        for each in race.finishers
    ]
    header = ("Place", "Entry", race.world.race_measure.label.capitalize())
    parts: list[Part] = [RacePlayer(race, chosen), Table(header, rows)]
    if count := len(race.refusals):
        entries = "1 entry" if count == 1 else f"{count:,} entries"
        parts.append(Text(f"{entries} could not run.", is_faint=True))
    return Page(title, parts)
