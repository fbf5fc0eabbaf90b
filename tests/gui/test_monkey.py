"""Hundreds of random actions during a live run. The fixtures catch exceptions and leaks.

Unlike the other GUI tests, this one reads the model: it checks that the window agrees with it.
"""

import random
import time

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QAbstractItemView, QGraphicsView, QToolButton

import neurolab
from neurolab.core.errors import NeurolabError
from neurolab.core.rounding import rounded
from neurolab.engine.assessment import assess
from neurolab.files import user_library
from neurolab.files.preset import format_preset, parse_preset
from neurolab.gui.views.canvas import Canvas
from neurolab.lab.preview import first_agent

SETTINGS = [
    {"mutation_size": 0.3},
    {"population_size": 12},
    {"population_size": 40},
    {"gravity": 6},
    {"jet_power": 2},
    {"world.episodes": 5},
    {"held_out": 0.2},
    {"optimizer.kind": "climber"},
    {"optimizer.kind": "elite"},
    {"brain.kind": "layered"},
    {"neurons": 17},
    {"fine_tune.steps": 40},
    {"generations": 30},
]
OPENS_A_DIALOG = (
    "…",
    "Quit",
    "About",
    "Rename",
    "Delete",
    "Help",
    "Shortcuts",
    "Glossary",
    "as a Step",
    "Draw a Creature",  # these three leave the world under test
    "Draw a Maze",
    "Draw Points to Fit",
    "Continue",  # it opens work a few frames later
)


def act(user, rng):
    window, choice = user.window, rng.random()
    if choice < 0.4:
        actions = [
            a
            for a in window.actions()
            if a.isEnabled()
            and not a.text().replace("&", "").endswith(OPENS_A_DIALOG)
            and not a.text()[1].isdigit()
        ]
        action = rng.choice(actions)
        if "Reset" not in action.text() or rng.random() < 0.3:
            action.trigger()
    elif choice < 0.47:
        user.window.lab.attempt(user.window.lab.change, rng.choice(SETTINGS))
    elif choice < 0.5:
        if user.is_enabled("Save Preset"):
            user.will_answer(rng.choice([lambda dialog: dialog.accept(), f"Kept {choice}"]))
            user.press("Save Preset")
    elif choice < 0.52:
        user.qtbot.keyClicks(user.find("Notes on this work", "Notes"), rng.choice("abc"))
    elif choice < 0.58:
        window.commands["Evolve"].trigger()
    else:
        panel = user.panel(
            rng.choice(
                [
                    title
                    for title in window.docks.panels
                    if title not in ("Experiment", "Library", "Study", "Landscapes")
                ]
            )
        )
        kinds = (Canvas, QGraphicsView, QAbstractItemView, QToolButton)
        widgets = [w for kind in kinds for w in panel.findChildren(kind) if w.isVisible()]
        widget = rng.choice(
            [
                w
                for w in widgets
                if not (isinstance(w, QToolButton) and w.text().endswith(OPENS_A_DIALOG))
            ]
            or [panel]
        )
        widget = widget.viewport() if hasattr(widget, "viewport") else widget
        start, end = (
            QPoint(rng.randint(0, widget.width()), rng.randint(0, widget.height())) for _ in "ab"
        )
        user.qtbot.mousePress(widget, Qt.MouseButton.LeftButton, pos=start)
        if rng.random() < 0.4:
            user.qtbot.mouseMove(widget, start := end)
        user.qtbot.mouseRelease(widget, Qt.MouseButton.LeftButton, pos=start)


def check_agreement(user):
    lab = user.window.lab
    if lab.selection.is_filming:  # on a slow machine it never stands still
        lab.selection.toggle_film()
    user.window.frames.timeout.disconnect()
    user.until(lambda: user.window.tick() or not lab.playback.busy)
    panels = {
        title: user.window.docks.bring_forward(title)
        for title in ("World", "Weights", "Neurons", "Population")
    }
    replay, frame = lab.playback.replay, lab.playback.cursor.frame
    agent = replay.agent
    assert panels["World"].view.caption == agent.label
    assert panels["World"].playback_bar.slider.value() == panels["Neurons"].chart.frame == frame
    assert panels["Weights"].heatmap._genome is agent.genes
    assert len(panels["Neurons"].chart.traces[0].values) == len(replay.trajectory)
    population = lab.selection.shown_generation
    if population and agent.generation == population.number and not agent.unedited:
        np.testing.assert_array_equal(
            population.population.genomes[population.ranking.order[agent.rank]], agent.genes
        )
        assert panels["Population"].table.model().rowCount() == len(population.ranking.order)
    user.window.frames.timeout.connect(user.window.tick)


def check_one_brain(user):
    """The brain on show is the one that is scored, and the one that Save would write."""
    lab = user.window.lab
    user.window.tick()
    agent, test = lab.playback.agent, lab.scorer.shown(patience=30)
    user.window.status.refresh()
    saved = parse_preset(format_preset(user.window.lab.saver.draft().preset))
    reopened = first_agent(saved)
    assert (reopened.genes.tobytes(), reopened.held) == (agent.genes.tobytes(), agent.held)
    afresh = assess(reopened.evaluator, reopened.genes, held=reopened.held)
    assert afresh.summary == test.summary
    assert f"{afresh.summary}, with fitness {rounded(afresh.fitness)}" in user.verdict


class Files:
    """The user's files. One may change only when Save writes a later version of what it has."""

    def __init__(self, user, monkeypatch):
        self.lab, self.known = user.window.lab, {}
        save = user.window.lab.saver.save

        def note_and_save(*arguments, **options):
            agent = self.lab.playback.agent
            self.saving = agent.lineage, self.lab.run.history, agent.genes.tobytes()
            save(*arguments, **options)

        monkeypatch.setattr(user.window.lab.saver, "save", note_and_save)

    def check(self):
        paths = user_library.own_presets()
        assert set(paths) >= self.known.keys()
        for path in paths:
            content = path.read_bytes()
            if path in self.known and self.known[path][0] == content:
                continue
            if path in self.known:
                (lineage, run, genes), before = self.saving, self.known[path][1]
                is_same_run = run is not None and run is before[1]
                assert lineage is before[0]
                assert (
                    lineage
                    or is_same_run
                    or genes == before[2]
                    or b"[genome]" not in self.known[path][0]
                )
            self.known[path] = content, self.saving


@pytest.mark.parametrize(
    ("preset", "seed", "actions"), [("lander", 1, 150), ("seeker", 2, 80), ("curve-fit", 3, 250)]
)
def test_random_use(user, monkeypatch, preset, seed, actions):
    refusals = []
    monkeypatch.setattr(user.window.messages, "show_error", refusals.append)
    user.open_bundled(preset)
    user.pick_pace(-1)
    user.press("Evolve")
    rng = random.Random(seed)
    files = Files(user, monkeypatch)
    for number in range(1, actions + 1):
        act(user, rng)
        if number % (actions // 4) == 0:  # chance alone might save too seldom to test anything
            user.will_answer(f"Action {number}")
            user.press("Save Preset")
        files.check()
        check_one_brain(user)
        user.qtbot.wait(rng.choice([1, 1, 1, 30]))
        if number % 10 == 0:
            check_agreement(user)
            user.window.study.task.cancel()  # a whole study would take minutes
    assert len(files.known) > 3
    assert [
        repr(error)
        for error in refusals
        if not isinstance(error, NeurolabError) or "differently" in str(error)
    ] == []


def work_in(window):
    """Return what the user has made, read from the lab and not from what it stores."""
    lab, agent = window.lab, window.lab.playback.agent
    is_held = not (lab.selection.is_live or lab.selection.selected)
    return {
        "name": lab.work.name,
        "settings": lab.document.experiment,
        "edits": [(each.identity, each.edits) for each in lab.editor.edited_brains],
        "pins": [(pin.letter, pin.given_name, pin.agent.identity) for pin in lab.pins],
        "notes": lab.notes.text,
        "shown": agent.identity if is_held else lab.selection.selected,
        "workspace": window.docks.workspace,
        "pace": (lab.run.runner.pace, lab.run.runner.full_speed),
    }


def watch(user):
    """Record the time, the work and the run's checksums after every frame."""
    window, frames = user.window, []
    advance = window.advance

    def advance_and_record(seconds):
        advance(seconds)
        history = window.lab.run.history
        checksums = history.statistics["checksum"] if history else np.empty(0, np.int64)
        frames.append((time.monotonic(), work_in(window), checksums))

    window.advance = advance_and_record
    window.tick()
    return frames


@pytest.mark.parametrize(("preset", "seed"), [("lander", 4), ("curve-fit", 5)])
def test_random_kills_lose_at_most_the_last_two_seconds(user, tmp_path, preset, seed):
    neurolab.evolve(preset, generations=3, out=tmp_path / "mine.nlrun")
    neurolab.save(preset, tmp_path / "mine.toml")
    files = {path: path.read_bytes() for path in tmp_path.iterdir()}
    user.open(tmp_path / "mine.nlrun")
    user.rename("Mine")
    user.until(lambda: user.saved_label == "Saved")
    rng = random.Random(seed)
    for _ in range(2):
        user.window.messages.show_error = lambda error: None  # refusals are checked above
        frames, end = watch(user), time.monotonic() + rng.uniform(1.0, 3.5)
        while time.monotonic() < end:
            act(user, rng)
            user.qtbot.wait(rng.choice([1, 30]))
        user.window.tick()
        library = {path: path.read_bytes() for path in user_library.own_presets()}
        user.kill()
        user.launch()
        user.continue_work()
        assert {path: path.read_bytes() for path in tmp_path.iterdir()} == files
        assert {path: path.read_bytes() for path in user_library.own_presets()} == library
        # A machine that is too busy to draw many frames gets its allowance in frames.
        recent = [each for each in frames[:-20] if each[0] > frames[-1][0] - 2] + frames[-20:]
        for _, work, _ in recent:
            # The run may be written a moment before the view. If the generation on show was lost
            # with that moment, the last one that was kept is shown.
            if isinstance(work["shown"], int):
                work["shown"] = min(work["shown"], user.window.lab.run.generations_done) or None
        for part, restored in work_in(user.window).items():
            assert restored in [work[part] for _, work, _ in recent], part
        history = user.window.lab.run.history
        kept = history.statistics["checksum"] if history else np.empty(0, np.int64)
        assert any(
            np.array_equal(kept[: len(seen)], seen) and (len(seen) or not len(kept))
            for _, _, seen in recent
        )
