"""Follows docs/tutorial.md in the window.

What a section has in bold or in quotation marks must be on the screen while it is followed.
"""

import re
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLabel,
    QTabBar,
    QTableView,
    QWidget,
)

import neurolab
from tests.manuals import DOCS, blocks, run_commands

PAGE = (DOCS / "tutorial.md").read_text("utf-8")
WORLD, SCRIPT = blocks(PAGE, "python")


def words_on(widget):
    if isinstance(widget, QLabel | QAbstractButton):
        return [widget.text()]
    if isinstance(widget, QComboBox):
        return [widget.currentText()]
    if isinstance(widget, QTabBar):
        return [widget.tabText(index) for index in range(widget.count())]
    if isinstance(widget, QTableView):
        rows = range(min(widget.model().rowCount(), 5))
        columns = list(enumerate(widget.model().columns))
        cells = [widget.text(row, place) for row in rows for place, _ in columns]
        return cells + [column.title for _, column in columns]
    return []


class Reader:
    """Keeps the words that a section names, until each has been seen."""

    def __init__(self, user):
        self.user, self.sections = user, iter(PAGE.split("\n## ")[2:])
        self.labels, self.quotes, self.values = set(), set(), []

    def turn_to(self, heading):
        def has_seen_all():
            assert self.look() == set()

        self.user.qtbot.waitUntil(has_seen_all, timeout=30_000)
        section = " ".join(re.sub(r"```.*?```", "", next(self.sections), flags=re.DOTALL).split())
        assert section.startswith(heading)
        bold = set(re.findall(r"\*\*(.+?)\*\*", section))
        self.labels = {label for label in bold if not self.user.menu_entry(label)}
        self.quotes = set(re.findall("“(.+?)”", section))
        self.values = re.findall(r"`([\d., ]+)`", section)  # what it says to type
        self.look()

    def look(self, window=None):
        """Returns what has still not been seen."""
        QApplication.processEvents()
        self.user.window.tick()
        widgets = (window or self.user.window).findChildren(QWidget)
        seen = [words for each in widgets if each.isVisible() for words in words_on(each)]
        self.labels -= {words.replace("&", "") for words in seen}
        self.quotes = {quote for quote in self.quotes if quote not in "\n".join(seen)}
        return self.labels | self.quotes

    def press(self, label, within):
        self.look()
        buttons = within.findChildren(QAbstractButton)
        (button,) = [each for each in buttons if each.text() == label and each.isVisible()]
        self.user.until(button.isEnabled)
        self.user.click(button)

    def choose(self, combo, label):
        self.user.choose(combo, combo.itemData(combo.findText(label)))


def test_the_tutorial_can_be_followed(user, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    window, reader = user.window, Reader(user)

    window.frames.setInterval(150)  # most of the time would go into painting
    window.welcome.appear()
    reader.turn_to("2. Evolve a lander")
    user.click(window.welcome.cards[0])
    user.settle()
    reader.press("Evolve", user.panel("Fitness"))
    user.until(lambda: user.is_evolving)
    user.press("Full Speed")
    user.until_finished()
    user.until(lambda: not any("champion" in quote for quote in reader.look()))
    user.type(user.find("Generation", "Fitness"), *reader.values)
    user.go_to("Compare")
    user.push("Show differences", "Compare")
    reader.look()
    user.will_answer(lambda dialog: dialog.accept())
    user.press("Save Champion")

    reader.turn_to("3. Make a lesion")
    user.go_to("Understand")
    weights, surgery = user.panel("Weights"), user.panel("Surgery")
    experiment = neurolab.load("lander").experiment
    vy = experiment.network.wiring.find("vy", experiment.world.ports.sensors)
    names = (
        QPoint(x, int(weights.heatmap.places.first.top()) - 10)
        for x in range(weights.heatmap.width())
    )
    user.click(weights.heatmap, next(at for at in names if weights.heatmap.element_at(at) == vy))
    reader.press("Cut", weights)
    user.until(lambda: surgery.score.text() == "Lands 0%")
    reader.press("Restore", surgery)
    reader.press("Test every lesion", surgery)
    user.until(lambda: surgery.table.model().rowCount())
    first = [surgery.table.text(row, 1) for row in range(4)]
    assert (set(first[:3]), first[3]) == ({"main", "left", "right"}, "vy → main")

    reader.turn_to("4. Run a study")
    generations, sizes, seeds = reader.values
    user.find_command("generations")
    reader.look()
    user.type(QApplication.focusWidget(), generations)
    user.go_to("Compare")
    user.choose_tab("Study")
    study = user.panel("Study")
    reader.choose(study.keys[0], "Mutation size (search)")
    user.type(study.values[0], sizes)
    user.type(study.seeds, seeds)
    reader.press("Start", study)
    user.until(lambda: not window.study.is_running)

    reader.turn_to("5. Write a world")
    user.will_answer(tmp_path / "catcher.py")
    user.menu_entry("File ▸ New World ▸ Phototaxis").trigger()
    user.until(lambda: user.title.startswith("catcher"))
    code = user.panel("Code")
    code.editor.selectAll()
    code.editor.insertPlainText(WORLD)
    reader.press("Save", code)
    user.until_code_runs(WORLD)
    assert user.saved_preset().title == "Catcher"
    user.evolve(40)  # the champion is from generation 37, so the rest would only take time

    reader.turn_to("6. Make a figure")
    user.go_to("Understand")
    user.choose_tab("Probe")
    probe = user.panel("Probe")
    reader.choose(probe.rows[0].quantity, "top speed")
    for field, value in zip(probe.rows[0].fields[:2], reader.values, strict=True):
        user.type(field, value)
    reader.press("Probe", probe)
    user.until(lambda: probe.view.scene)
    assert user.find("Measure shown", "Probe").currentData() == "caught"
    speeds, caught = probe.view.scene.shapes[0].points.T
    assert caught == pytest.approx(((2 * speeds + 0.5) / 4).clip(max=1), abs=0.03)
    assert speeds[caught == 1][0] == pytest.approx(1.8)

    def read_and_accept(dialog):
        reader.look(dialog)
        dialog.accept()

    user.will_answer(read_and_accept, tmp_path / "figure.png")
    user.press("Export")
    user.until(lambda: Path("figure.png").exists() and not window.exporter.progress.isVisible())

    reader.turn_to("The same, with no window")
    run_commands(PAGE, capsys)
    assert Path("catches.pdf").read_bytes().startswith(b"%PDF")
    exec(SCRIPT, names := {})
    assert names["found"].scores["caught"].tolist() == caught.tolist()
