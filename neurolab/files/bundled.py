"""The presets and studies that come with neurolab. Listing them imports no engine."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from neurolab.core.folders import bundled_folder

_FIRST = (
    "lander",
    "creature",
    "seeker",
    "curve",
    "volleyball",
    "two-spirals",
    "double",
    "walker",
    "hexapod",
    "categoriser",
    "xor",
    "maze",
    "foods",
    "t-maze",
)


@cache
def bundled_presets() -> Mapping[str, Path]:
    paths = {path.stem: path for path in bundled_folder("presets").glob("*.toml")}
    return {name: paths[name] for name in sorted(paths, key=_place_in_list)}


def bundled_studies() -> dict[str, Path]:
    paths = sorted((bundled_folder("resources") / "studies").glob("*.toml"))
    return {path.stem: path for path in paths}


def table_of(path: Path) -> dict[str, Any]:
    """Read a bundled preset's TOML, but leave its genome empty, since that is slow to parse."""
    settings, genome, _ = path.read_text("utf-8").partition("\n[genome]\n")
    return tomllib.loads(settings + genome)


@cache
def bundled_headings() -> Mapping[str, tuple[str, str]]:
    """Return the title and the description of each bundled preset, by its name."""
    headings = {}
    for name, path in bundled_presets().items():
        heading = tomllib.loads(path.read_text("utf-8").partition("\n[")[0])
        headings[name] = heading["title"], heading["description"]
    return headings


@dataclass(frozen=True)
class Starter:
    """A bundled experiment that is ready to evolve."""

    title: str
    description: str
    path: Path
    champion: Path | None


def starters() -> list[Starter]:
    """Return, for each kind of world, the first bundled preset that has no genome yet."""
    presets, found = bundled_presets(), dict[str, Starter]()
    for name, path in presets.items():
        if name.endswith("-champion") or "genome" in (table := table_of(path)):
            continue
        champion = presets.get(f"{name}-champion")
        starter = Starter(table["title"], table["description"], path, champion)
        found.setdefault(table["world"]["kind"], starter)
    return list(found.values())


def starter_for(world: str) -> Path | None:
    """Return the path of the first bundled preset of a kind of world."""
    paths = bundled_presets().values()
    return next((path for path in paths if table_of(path)["world"]["kind"] == world), None)


@cache
def sliders_of_world(world: str) -> tuple[str, ...]:
    """Return the keys of the sliders that a kind of world's first bundled preset names, if any."""
    path = starter_for(world)
    return tuple(table_of(path).get("sliders", ())) if path else ()


def bundled_of_kind(world: str) -> dict[str, Path]:
    """Return the paths of a kind of world's bundled presets, except champions, by title."""
    paths = [path for name, path in bundled_presets().items() if not name.endswith("-champion")]
    tables = {path: table_of(path) for path in paths}
    return {each["title"]: path for path, each in tables.items() if each["world"]["kind"] == world}


def _place_in_list(name: str) -> tuple[int, str]:
    for place, beginning in enumerate(_FIRST):
        if name.startswith(beginning):
            return place, name
    return len(_FIRST), name
