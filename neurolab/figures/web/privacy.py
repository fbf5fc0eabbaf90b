"""Keeping a user's rows and code off a page, unless the user chooses to include them."""

from dataclasses import replace

from neurolab.core.shapes import Label, Line, Raster, Scene
from neurolab.figures.web.parts import Code, Folded, Heading, Part
from neurolab.files.headings import is_bundled_design
from neurolab.worlds.base import World
from neurolab.worlds.capabilities import Programmed, Supervised
from neurolab.worlds.plain_scenes import notice

ROWS_LEFT_OUT = "The table's rows are left out of this page."


def has_private_rows(world: World) -> bool:
    """Return whether a world's picture and traces would show the rows of a user's own table."""
    return Supervised.of(world) is not None and not is_bundled_design(world)


def without_rows(scene: Scene) -> Scene:
    """Return a fit's picture with its curves and regions alone, since its rows are its dots."""
    kept = [shape for shape in scene.shapes if isinstance(shape, Line | Raster)]
    if all(isinstance(shape, Line) and shape.ink == "faint" for shape in kept):  # only guides
        return notice("This fit's picture is made of the table's rows.")
    key = tuple(entry for entry in scene.key if entry[0] == "▆")  # the colours of the classes
    return replace(scene, shapes=list(kept), key=key)


def without_error_message(scene: Scene) -> Scene:
    """Replace the message that stands in for a picture whose `draw` failed, as it quotes code."""
    is_message = scene.view[::2] == notice("").view[::2] and all(
        isinstance(shape, Label) and shape.x == 0 for shape in scene.shapes
    )
    return notice("This world could not be drawn.") if is_message and scene.shapes else scene


def source_code(*worlds: World) -> list[Part]:
    """Return a part with the text of each distinct world that is a user's own code."""
    programmed = filter(None, map(Programmed.of, worlds))
    parts: list[Part] = []
    for sources in dict.fromkeys(world.source_files for world in programmed):
        modules = [
            part for name, text in sources.modules for part in (Heading(name, 3), Code(text))
        ]
        parts.append(Folded(f"Source code: {sources.file}", [Code(sources.main), *modules]))
    return parts
