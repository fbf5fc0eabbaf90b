"""A newcomer's first visit."""

import os
import subprocess
import sys

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

import neurolab
from neurolab.core.shapes import Polygon


def genes_of(**options):
    return neurolab.evolve("lander", threads=1, **options).champion.genes.tobytes()


def test_evolve_watch_save_and_reopen(user, tmp_path):
    view = user.panel("World").view
    assert "press Evolve" in view.caption
    user.stop_clock()
    user.evolve(40)
    assert user.genes().tobytes() == genes_of(generations=40)
    assert view.caption.startswith("Champion")
    speeds = user.find("Playback speed", "World").menu().actions()
    next(each for each in speeds if each.text() == "8× speed").trigger()
    user.play_until(lambda: view.caption.startswith("Champion") and view.outcome, 0.1)
    assert view.outcome.text.startswith("Landed")
    user.until(lambda: "unseen" in user.verdict)
    assert user.progress == "Generation 40 of 40, finished"
    user.until(lambda: len(user.fitness_curves()["best"]) == 40)

    user.will_answer(tmp_path / "mine")
    user.press("Save Preset")
    saved = neurolab.load(tmp_path / "mine.toml")
    assert saved.origin.test_fitness == neurolab.evaluate(saved)["fitness"]

    user.quit()
    user.launch()
    user.window.commands.menus["Open Recent"].aboutToShow.emit()
    user.window.commands.menus["Open Recent"].actions()[0].trigger()
    user.settle()
    assert user.genes().tobytes() == genes_of(generations=40)
    assert user.title.startswith("mine")


def test_pace_pauses_and_steps_do_not_change_the_champion(user):
    user.set("run.generations", 30)
    user.press("Step")
    user.until(lambda: user.generations_done == 1)
    user.pick_pace(-1)
    user.press("Evolve")
    user.until(lambda: user.generations_done >= 3)
    user.press("Pause")
    paused_at = user.generations_done
    user.qtbot.wait(150)
    assert user.generations_done == paused_at < 30
    user.evolve()
    assert user.champion_genes().tobytes() == genes_of(generations=30)


def test_an_episode_plays_to_its_end_before_the_next_champion(user):
    view = user.panel("World").view
    user.stop_clock()
    user.press("Step")
    user.until(lambda: view.caption == "Best of generation 1")
    user.pick_pace(-1)
    user.press("Evolve")
    user.until(lambda: user.generations_done > 5)
    user.play_until(lambda: view.outcome)
    assert (view.caption, view.outcome.good) == ("Best of generation 1", False)
    ghosts = next(s for s in view.scene.shapes if isinstance(s, Polygon) and s.opacity < 1)
    assert len(ghosts.points) == 20
    user.play_until(lambda: view.caption != "Best of generation 1")


def test_reset_keeps_the_seed_new_seed_does_not_and_evolve_goes_on(user):
    user.evolve(5)
    user.evolve()
    assert user.generations_done == 10
    assert user.champion_genes().tobytes() == genes_of(generations=10)
    user.press("Reset")
    assert (user.generations_done, user.seed) == (0, "Seed 1")
    user.press("New Seed")
    assert user.seed == f"Seed {user.setting('run.seed')}" != "Seed 1"


def test_shortcuts_run_and_pause(user):
    user.until(user.window.isActiveWindow)
    user.qtbot.keyClick(user.window, Qt.Key.Key_F5)
    assert user.is_evolving
    user.qtbot.keyClick(user.window, Qt.Key.Key_F6)
    assert not user.is_evolving


def drop(user, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    buttons = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    user.window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, *buttons))


def test_a_dropped_preset_opens_and_a_bad_one_changes_nothing(user, tmp_path, champion):
    neurolab.save(champion, tmp_path / "good.toml")
    drop(user, tmp_path / "good.toml")
    user.until(lambda: user.caption == champion.title)
    user.evolve(3)
    before = user.champion_genes().tobytes()
    (tmp_path / "bad.toml").write_text("format = 1\n[world]\ngravity = nan")
    drop(user, tmp_path / "bad.toml")
    assert "bad.toml: world.gravity: must be a finite number" in user.read_error()
    assert (user.generations_done, user.champion_genes().tobytes()) == (3, before)


def test_layout_and_theme_are_remembered(user):
    user.window.docks.widgets["Weights"].setFloating(True)
    user.window.docks.widgets["Neurons"].close()
    user.press("Dark Theme")
    user.quit()
    user.launch()
    assert user.window.docks.widgets["Weights"].isFloating()
    assert user.window.docks.widgets["Neurons"].isHidden()
    assert user.panel("World").view.grab().toImage().pixelColor(2, 2).lightness() > 200
    user.press("Reset Workspace")
    assert not user.window.docks.widgets["Weights"].isFloating()


CLOSE_MID_RUN = """
import sys
from PySide6.QtCore import QTimer
from neurolab.gui import app, window
show = window.MainWindow.show
def show_and_evolve(self):
    show(self)
    self.documents.change({"run.generations": 1000000})
    self.commands["Full Speed"].trigger()
    self.commands["Evolve"].trigger()
    def close_once_busy():
        if self.status.progress.text() in ("Ready", ""):
            QTimer.singleShot(50, close_once_busy)
        else:
            print(self.status.progress.text())
            self.close()
    QTimer.singleShot(1500, close_once_busy)
window.MainWindow.show = show_and_evolve
sys.exit(app.run(None))
"""


@pytest.mark.parametrize(
    ("is_first_launch", "status"), [(False, "Generation"), (True, "Compiling")]
)
def test_closing_mid_run_exits_cleanly(tmp_path, is_first_launch, status):
    environment = os.environ | ({"NEUROLAB_CACHE": str(tmp_path)} if is_first_launch else {})
    done = subprocess.run(
        [sys.executable, "-c", CLOSE_MID_RUN],
        capture_output=True,
        text=True,
        timeout=60,
        env=environment,
    )
    assert done.returncode == 0
    assert done.stdout.startswith(status)
    assert not any(word in done.stderr for word in ("Traceback", "QThread", "QProcess"))


def test_saving_never_replaces_another_brain_unasked(user, tmp_path, champion):
    user.open_bundled("lander-champion")
    user.will_answer(tmp_path / "first.toml")
    user.press("Save Preset")
    user.set("run.generations", 3)
    user.press("Full Speed")
    user.press("Start from Random Brains")
    user.until_finished()
    user.evolve()
    user.will_answer(tmp_path / "second.toml")
    user.press("Save Preset")
    assert neurolab.load(tmp_path / "first.toml").genes.tobytes() == champion.genes.tobytes()
    second = neurolab.load(tmp_path / "second.toml")
    assert neurolab.evolve(second).champion.genes.tobytes() == second.genes.tobytes()


def test_an_opened_genome_returns_when_it_fits_again(user, champion):
    user.open_bundled("lander-champion")
    user.set("brain.neurons", 9)
    user.set("brain.neurons", 8)
    user.settle()
    assert user.genes().tobytes() == champion.genes.tobytes()
