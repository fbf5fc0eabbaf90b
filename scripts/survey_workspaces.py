"""Photograph every workspace of every world, and list what is cut off.

It needs a screen of 1366×768: python -m scripts.survey_workspaces FOLDER [PRESET]...
Each sheet has one workspace: dark above light, and the window beside projector mode.
"""

import sys
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path

from PIL import Image, ImageQt
from PySide6.QtGui import QCursor

from benchmarks._window import open_window, spin, spin_until
from neurolab.files.bundled import starters
from neurolab.files.library import load
from neurolab.files.preset import Preset
from neurolab.files.world_file import template_preset
from neurolab.gui.shell.workspaces import WORKSPACES
from neurolab.gui.window import MainWindow
from scripts._clipping import cut_off

WIDTH, HEIGHT = 1366, 768
TITLE_BAR = 28
GENERATIONS = 12


def photograph(window: MainWindow, views: dict[str, Callable[[], None]], folder: Path) -> None:
    """`views` has, for each sheet's name, what puts it on show."""
    sheets = {name: Image.new("RGB", (2 * WIDTH, 2 * HEIGHT)) for name in views}
    for is_projected in (False, True):
        if window.projector.is_on != is_projected:
            window.projector.toggle()
        height = HEIGHT if is_projected else HEIGHT - TITLE_BAR
        for (name, show), is_light in product(views.items(), (False, True)):
            window.theme.set_dark(not is_light)
            QCursor.setPos(0, HEIGHT)  # where it points at nothing
            if not is_light:
                window.setGeometry(0, 0, WIDTH, height)  # there may be no window manager to do it
                show()
                spin(0.6)
            spin(0.15)
            picture = ImageQt.fromqpixmap(window.grab())
            sheets[name].paste(picture, (WIDTH * is_projected, HEIGHT * is_light))
            for fault in [] if is_light else cut_off(window, WIDTH, height):
                print(f"{name}{', projected' * is_projected}: {fault}", flush=True)
    for name, sheet in sheets.items():
        sheet.save(folder / f"{name}.png", compress_level=1)


def survey(window: MainWindow, name: str, preset: Preset, folder: Path) -> None:
    lab = window.lab
    lab.open(preset)
    spin(0.2)
    if lab.run.can_evolve:
        lab.change({"run.generations": GENERATIONS})
        lab.run.runner.full_speed = True
        lab.run.evolve()
        spin_until(lambda: lab.run.finished)
    spin_until(lambda: lab.playback.replay and not lab.playback.busy)
    spin(0.3)
    lab.selection.hold_still()
    lab.playback.cursor.seek(lab.playback.cursor.last_frame // 2)
    views: dict[str, Callable[[], None]] = {
        f"{name} {title}": partial(window.docks.go_to, title)
        for title, workspace in WORKSPACES.items()
        if workspace.suits(preset.experiment)
    }
    photograph(window, views, folder)


def main(folder: Path, names: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    others = ["lander-map", "circuit-oscillator", "own", "welcome"]
    everything = [*(each.path.stem for each in starters()), *others]
    with open_window() as window:
        for name in names or everything:
            if name == "welcome":
                window.welcome.appear()
                spin_until(lambda: all(card.picture.scene for card in window.welcome.cards))
                photograph(window, {name: window.welcome.appear}, folder)
            else:
                preset = template_preset("Phototaxis") if name == "own" else load(name)
                survey(window, name, preset, folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
