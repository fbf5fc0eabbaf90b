"""Keeping a bundled preset's title and description off a user's own work."""

from functools import cache

from neurolab.files.bundled import bundled_headings, bundled_of_kind, bundled_presets, table_of
from neurolab.worlds import WORLDS
from neurolab.worlds.base import World


def true_heading(
    title: str, description: str, world: World, keeps_brain: bool = False
) -> tuple[str, str]:
    """Return a preset's title and description, replacing bundled text that is no longer true.

    A bundled description is about one maze, body or set of points, and a champion's is also about
    one brain. Words that a user wrote are never changed.

    Args:
        world: The world that the words are now to describe.
        keeps_brain: Whether the genome is still the one that the words came with.
    """
    headings = bundled_headings()
    name = next((name for name, (_, words) in headings.items() if words == description), None)
    if name is None:
        return title, description
    starter_title, starter_description = headings.get(
        name.removesuffix("-champion"), headings[name]
    )
    if world.design_sha256 == _design_of(name):
        return title, description if keeps_brain else starter_description
    if _stem(title) in {_stem(each) for each, _ in headings.values()}:
        title = f"My {world.title.lower()}"
    return title, f"Adapted from “{starter_title}”."


def is_bundled_design(world: World) -> bool:
    """Return whether a world's rows, walls or body are those of a bundled preset."""
    presets = bundled_of_kind(world.kind).values()
    return any(world.design_sha256 == _design_of(path.stem) for path in presets)


def _stem(title: str) -> str:
    """Return a preset's title without the " champion" or " fork" that neurolab appends."""
    return title.replace(" champion", "").replace(" fork", "")


@cache
def _design_of(name: str) -> str:
    return WORLDS.parse(table_of(bundled_presets()[name])["world"]).design_sha256
