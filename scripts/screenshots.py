"""Make the pictures in docs/images. From the top folder: python -m scripts.screenshots"""

from pathlib import Path

from benchmarks._window import open_window, spin, spin_until
from neurolab.gui.window import MainWindow

IMAGES = Path(__file__).parents[1] / "docs" / "images"


def evolve(window: MainWindow, generations: int) -> None:
    lab = window.lab
    lab.change({"run.generations": generations - 1})
    lab.runner.full_speed = True
    lab.evolve()
    spin_until(lambda: lab.finished)
    lab.step()
    spin_until(lambda: lab.stage.replay and lab.stage.replay.subject.generation == generations)


def save(window: MainWindow, name: str, share_of_episode: float) -> None:
    player = window.lab.stage.player
    player.seek(int(share_of_episode * player.last_frame))
    spin(0.5)
    window.grab().save(str(IMAGES / f"{name}.png"))


if __name__ == "__main__":
    with open_window() as window:
        evolve(window, 60)
        save(window, "lander", 0.6)
