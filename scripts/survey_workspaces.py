"""Photograph every workspace of every world, and list what is cut off.

It needs a screen of 1366×768: python -m scripts.survey_workspaces FOLDER [PRESET]...
Each sheet has one workspace: dark above light, and the window beside projector mode.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path

from PIL import Image, ImageQt
from PySide6.QtGui import QCursor

import neurolab
from benchmarks._window import open_window, spin, spin_until
from neurolab.files.bundled import starters
from neurolab.files.gymnasium import preset_of_id
from neurolab.files.library import load
from neurolab.files.preset import Preset
from neurolab.files.world_file import template_preset
from neurolab.gui.panels.run.world import WorldPanel
from neurolab.gui.shell.workspaces import WORKSPACES, first_workspace
from neurolab.gui.window import MainWindow
from scripts._clipping import cut_off

WIDTH, HEIGHT = 1366, 768
TITLE_BAR = 28
GENERATIONS = 12
TABLE = Path(__file__).parents[1] / "tests" / "samples" / "f2820c5" / "harvest.csv"
UNBUNDLED: dict[str, Callable[[], Preset]] = {
    "own": lambda: template_preset("Phototaxis"),
    "table": lambda: neurolab.with_data("curve-fit", TABLE),
    "gymnasium": lambda: preset_of_id("Acrobot-v1"),
}


def wait_for_loading(patience: float = 12) -> None:
    """Wait until no background thread is working."""

    def background_seconds() -> float:
        return time.process_time() - time.thread_time()

    deadline, quiet_spells = time.monotonic() + patience, 0
    while quiet_spells < 2 and time.monotonic() < deadline:
        before = background_seconds()
        spin(0.15)
        quiet_spells = quiet_spells + 1 if background_seconds() - before < 0.002 else 0


def world_share(window: MainWindow) -> float:
    """Return the share of the window that the World panel's picture takes."""
    panel = window.docks.panels["World"]
    assert isinstance(panel, WorldPanel)
    area = panel.view.width() * panel.view.height() * panel.view.isVisible()
    return area / (window.width() * window.height())


def photograph(window: MainWindow, views: dict[str, Callable[[], None]], folder: Path) -> None:
    """`views` has, for each sheet's name, what puts it on show."""
    sheets = {name: Image.new("RGB", (2 * WIDTH, 2 * HEIGHT)) for name in views}
    for is_projected in (False, True):
        if is_projected:
            window.projector.toggle()
        height = HEIGHT if is_projected else HEIGHT - TITLE_BAR
        for (name, show), is_light in product(views.items(), (False, True)):
            window.theme.set_dark(not is_light)
            QCursor.setPos(0, HEIGHT)  # where it points at nothing
            if not is_light:
                window.setGeometry(0, 0, WIDTH, height)  # there may be no window manager to do it
                show()
            wait_for_loading()
            if window.docks.workspace == "Compare" and window.docks.isVisible():
                # A Gymnasium world is played and scored in other processes.
                spin_until(lambda: len(window.lab.comparison.scores) == len(window.lab.pins))
                spin(0.1)
            picture = ImageQt.fromqpixmap(window.grab())
            sheets[name].paste(picture, (WIDTH * is_projected, HEIGHT * is_light))
            for fault in [] if is_light else cut_off(window, WIDTH, height):
                print(f"{name}{', projected' * is_projected}: {fault}", flush=True)
    for name, sheet in sheets.items():
        sheet.save(folder / f"{name}.png", compress_level=1)
    window.projector.toggle()
    window.setGeometry(0, 0, WIDTH, HEIGHT - TITLE_BAR)


def survey(window: MainWindow, name: str, preset: Preset, folder: Path) -> None:
    lab = window.lab
    lab.open(preset)
    window.docks.go_to(first_workspace(preset.experiment))
    wait_for_loading()
    if lab.run.can_evolve:
        lab.change({"run.generations": GENERATIONS})
        lab.run.runner.full_speed = True
        lab.run.evolve()
        spin_until(lambda: lab.run.finished)
        wait_for_loading()
        print(f"{name}: the world's picture takes {world_share(window):.1%}", flush=True)
        last = lab.run.generations_done
        for generation in (1, max(last // 3, 1), last):
            lab.pins.add_generation(generation)
        spin_until(lambda: not lab.pins.awaited)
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
    others = ["lander-map", "circuit-oscillator", *UNBUNDLED, "welcome"]
    everything = [*(each.path.stem for each in starters()), *others]
    with open_window() as window:
        for name in names or everything:
            if name == "welcome":
                window.welcome.appear()
                spin_until(lambda: all(card.picture.scene for card in window.welcome.cards))
                photograph(window, {name: window.welcome.appear}, folder)
            else:
                preset = UNBUNDLED[name]() if name in UNBUNDLED else load(name)
                survey(window, name, preset, folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
