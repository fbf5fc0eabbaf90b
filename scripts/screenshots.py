"""Make the pictures in docs/images. It needs a screen: python -m scripts.screenshots"""

import re
import tempfile
from itertools import pairwise
from pathlib import Path
from typing import cast

import numpy as np
from PIL import Image, ImageQt
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox

import neurolab
from benchmarks._window import open_window, spin, spin_until
from neurolab.gui.panels.bodies.draw import DrawPanel
from neurolab.gui.panels.study.design import StudyPanel
from neurolab.gui.window import MainWindow
from neurolab.lab.time_cursor import TimeCursor

IMAGES = Path(__file__).parents[1] / "docs" / "images"
GENERATIONS = 40
COMPARED = (5, 50, 200)
_FRAME_MS = 100


def film_evolving(window: MainWindow) -> None:
    """The lander goes from crashes to landings, and then three of its generations are compared."""
    lab = window.lab
    frames: list[Image.Image] = []
    durations: list[int] = []

    def play(cursor: TimeCursor) -> None:
        spin_until(lambda: not (lab.playback.busy or lab.selection.busy))
        spin(1.5)  # for the scores
        for frame in [*range(0, min(cursor.last_frame, 230), 8), cursor.last_frame]:
            cursor.seek(frame)
            window.tick()
            spin(0.02)
            frames.append(ImageQt.fromqpixmap(window.grab()).convert("RGB"))
            durations.append(_FRAME_MS)
        durations[-1] = 1100

    lab.run.runner.full_speed = True
    lab.run.evolve()
    spin_until(lambda: lab.run.finished)
    for generation in COMPARED:
        lab.pins.add_generation(generation)
        if generation != COMPARED[-1]:
            lab.selection.select(generation)
            play(lab.playback.cursor)
    window.docks.go_to("Compare")
    spin_until(lambda: len(lab.comparison.replays) == len(COMPARED))
    play(lab.comparison.cursor)
    save_gif(frames, durations, IMAGES / "window.gif")


def film_selection(window: MainWindow) -> None:
    """From the welcome screen: the first generation's stages, and then a late generation."""
    lab, grid = window.lab, window.lab.grid
    frames: list[Image.Image] = []
    durations: list[int] = []

    def shoot(milliseconds: int = _FRAME_MS) -> None:
        frames.append(ImageQt.fromqpixmap(window.grab()).convert("RGB"))
        durations.append(milliseconds)

    def play_grid() -> None:
        spin_until(lambda: grid.board and not grid.busy)
        spin(0.5)
        lab.playback.cursor.playing = False
        last = grid.cursor.last_frame
        for frame in [*range(0, min(last, 200), 9), last]:
            grid.cursor.seek(frame)
            lab.playback.cursor.seek(frame)
            window.tick()
            shoot()
        durations[-1] = 1200

    window.welcome.appear()
    spin_until(lambda: all(card.picture.scene for card in window.welcome.cards))
    for _ in range(10):
        spin(_FRAME_MS / 1000)
        shoot(150)
    window.welcome.grid.selection.click()
    spin_until(lambda: grid.board)
    grid.go_to(0)
    play_grid()
    for stage in range(1, len(grid.steps)):
        grid.go_to(stage)
        spin_until(lambda: not grid.busy)
        spin(1.5)  # for the tiles to reach their places
        shoot(1700)
    lab.change({"run.generations": GENERATIONS})
    lab.run.runner.full_speed = True
    lab.run.evolve()
    spin_until(lambda: lab.run.finished)
    lab.selection.select(GENERATIONS)
    spin_until(lambda: grid.board and grid.board.recording.generation.number == GENERATIONS)
    spin(1.5)
    play_grid()
    save_gif(frames, durations, IMAGES / "selection.gif")


def film_creature(window: MainWindow) -> None:
    """A body is drawn with the mouse and evolved, and then some of its generations race."""
    lab, left = window.lab, Qt.MouseButton.LeftButton
    frames: list[Image.Image] = []
    durations: list[int] = []

    def shoot(milliseconds: int = _FRAME_MS) -> None:
        window.tick()
        spin(0.02)  # for the layout to follow
        frames.append(ImageQt.fromqpixmap(window.grab()).convert("RGB"))
        durations.append(milliseconds)

    def drag(start: np.ndarray, end: np.ndarray) -> None:
        places = panel.view.to_pixels(np.linspace(start, end, 4)).round().astype(int).tolist()
        first, *others = (QPoint(*place) for place in places)
        QTest.mousePress(panel.view, left, pos=first)
        for point in others:
            QTest.mouseMove(panel.view, point)
            shoot(90)
        QTest.mouseRelease(panel.view, left, pos=others[-1])

    window.commands["Draw a Creature"].trigger()
    panel = cast(DrawPanel, window.docks.panels["Draw"])
    spin_until(lambda: lab.playback.replay and not lab.playback.is_outdated)
    spin(0.5)
    shoot(700)
    joints = np.array([(-0.7, 0), (-0.3, 0.35), (-0.55, 0.7), (0.45, 0.7), (0.25, 0.35), (0.6, 0)])
    for start, end in pairwise(joints):
        drag(start, end)
    for hip in joints[2:4]:
        drag(hip, hip)
        panel.refresh()
        cast(QCheckBox, panel.fields["fragile"]).click()
    panel.buttons["Muscles"].click()
    shoot(900)
    for start, end in pairwise((joints[:-1] + joints[1:]) / 2):
        drag(start, end)
    spin(0.5)
    shoot(900)
    lab.run.runner.full_speed = True
    window.documents.evolve()
    spin_until(lambda: lab.run.finished and not lab.selection.busy)
    spin(1.0)
    for frame in range(0, 120, 5):
        lab.playback.cursor.seek(frame)
        shoot(80)
    assert lab.run.history
    lab.line_up.add_generations(lab.run.history)
    window.docks.bring_forward("Race")
    spin_until(lambda: lab.line_up.race())
    spin(0.5)
    for frame in range(0, 240, 5):
        lab.line_up.cursor.seek(frame)
        shoot(80)
    durations[-1] = 1200
    save_gif(frames, durations, IMAGES / "creature.gif")


def follow_tutorial(window: MainWindow, folder: Path) -> None:
    lab, docks = window.lab, window.docks

    def shoot(name: str, frame: int) -> None:
        spin_until(lambda: not (lab.playback.busy or lab.selection.busy))
        spin(1.5)  # for the scores
        lab.playback.cursor.playing = False
        lab.playback.cursor.seek(frame)
        lab.comparison.cursor.seek(frame)
        spin(0.3)
        save_png(ImageQt.fromqpixmap(window.grab()), name)

    lab.run.runner.full_speed = True
    lab.run.evolve()
    spin_until(lambda: lab.run.finished)
    shoot("tutorial-run", 110)

    for generation in COMPARED:
        lab.pins.add_generation(generation)
    docks.go_to("Compare")
    spin_until(lambda: len(lab.comparison.replays) == len(COMPARED))
    shoot("tutorial-compare", 110)

    docks.go_to("Understand")
    lab.editor.test_lesions()
    spin(4)
    experiment = lab.document.experiment
    sensor = experiment.network.wiring.find("vy", experiment.world.ports.sensors)
    lab.playback.select(sensor)
    lab.editor.lesion(sensor)
    shoot("tutorial-lesion", 55)
    lab.undo_history.undo()

    docks.bring_forward("Study")
    lab.change({"run.generations": 30})
    spin(0.5)
    question = cast(StudyPanel, docks.panels["Study"])
    question.keys[0].show_value("optimizer.mutation_size")
    question.values[0].setText("0.02, 0.6")
    question.seeds.setValue(6)
    question.start.click()
    spin_until(lambda: not window.study.is_running)
    shoot("tutorial-study", 110)

    page = (IMAGES.parent / "tutorial.md").read_text("utf-8")
    world, figure = folder / "catcher.py", folder / "figure.png"
    world.write_text(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0], "utf-8")
    result = neurolab.evolve(world, generations=40, settings={"neurons": 6})
    neurolab.probe(result, "top_speed=0:4:21", out=figure)
    with Image.open(figure) as picture:
        picture.thumbnail((800, 800), Image.Resampling.LANCZOS)
        save_png(picture, "tutorial-figure")


def save_png(picture: Image.Image, name: str) -> None:
    """With a palette, which takes a third of the room."""
    small = picture.convert("RGB").quantize(256, Image.Quantize.FASTOCTREE)
    small.save(IMAGES / f"{name}.png", optimize=True)


def save_gif(frames: list[Image.Image], durations: list[int], path: Path) -> None:
    """With one palette, so that only what moves is stored again."""
    samples = frames[::4]
    width, height = frames[0].size
    sheet = Image.new("RGB", (width, height * len(samples)))
    for index, frame in enumerate(samples):
        sheet.paste(frame, (0, index * height))
    palette = sheet.quantize(200, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0)


if __name__ == "__main__":
    with open_window() as window, tempfile.TemporaryDirectory() as folder:
        follow_tutorial(window, Path(folder))
    with open_window(1280, 700) as window:
        film_evolving(window)
    with open_window(1280, 700) as window:
        film_selection(window)
    with open_window(1200, 660) as window:
        film_creature(window)
    neurolab.export(
        "lander-attractors-champion",
        IMAGES / "attractors.png",
        what="dynamics",
        resolution=130,
        force=True,
    )
