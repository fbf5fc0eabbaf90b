"""Drawing a creature with the mouse, and racing it."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt

import neurolab
from neurolab.core.shapes import Polygon, mixed
from neurolab.worlds.creature import Bone, Joint, Muscle
from tests.files.test_entries import hand_in

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
A, B, C, D = (-0.6, 0.0), (-0.4, 0.6), (0.4, 0.6), (0.6, 0.0)


class Pen:
    """The mouse on the drawing board, in metres."""

    def __init__(self, user):
        self.user = user
        user.window.welcome.appear()
        user.window.tick()
        user.click(user.window.welcome.make.creature)
        user.settle()
        self.panel = user.panel("Draw")
        self.view = self.panel.view

    def use(self, tool):
        self.user.click(self.user.button(tool, "Draw"))

    def drag(self, start, end, button=LEFT):
        self.user.window.tick()
        self.user.drag(self.view, start, end, button)

    def click(self, place, button=LEFT):
        self.drag(place, place, button)

    def draw_arch(self):
        for place in (A, B, C):
            self.click(place)
        for ends in ((A, B), (B, C), (C, D)):
            self.drag(*ends)
        self.use("Muscles")
        self.drag((-0.5, 0.3), (0, 0.6))
        self.drag((0.5, 0.3), (0, 0.6))

    def note_at(self, place):
        return " ".join(note.text for note in self.view.notes if note.place == pytest.approx(place))


@pytest.fixture
def pen(user):
    return Pen(user)


def readings_in_two_episodes(user):
    readings = []
    for episode in (1, 2):
        user.show_episode(episode)
        readings += [values.tobytes() for values in user.traces("sensors").values()]
    return readings


def test_a_drawn_body_evolves_and_reopens_to_the_same_distance(user, pen, tmp_path):
    pen.draw_arch()
    pen.click((-0.25, 0.45))
    user.type(pen.panel.fields["strength"], 300)
    pen.use("Bones")
    pen.click(B)
    user.type(pen.panel.fields["mass"], 2)
    pen.panel.fields["fragile"].click()
    user.evolve(8)
    user.press("Play Best")
    user.settle()
    before = readings_in_two_episodes(user)
    user.will_answer(tmp_path / "arch.toml")
    user.press("Save Champion")

    user.open_bundled("lander")
    user.open(tmp_path / "arch.toml")
    world = user.saved_preset().experiment.world
    assert world.joints == (Joint(*A), Joint(*B, 2, True), Joint(*C), Joint(*D))
    assert world.bones == (Bone(0, 1), Bone(1, 2), Bone(2, 3))
    assert world.muscles == (Muscle(0, 1, 300), Muscle(2, 1))
    assert readings_in_two_episodes(user) == before != []
    assert neurolab.replay(tmp_path / "arch.toml").results["distance"] > 1


def test_an_unfinished_drawing_shows_and_scores_no_other_creature(user, pen):
    world = user.window.docks.panels["World"]
    user.until_scored()  # the stock creature's score could be shown by now
    assert world.notice.isVisible() and not user.verdict
    assert not user.is_enabled("Export")
    pen.draw_arch()
    user.until(lambda: "goes" in user.verdict and not world.notice.isVisible())
    pen.use("Bones")
    pen.click((1.0, 0.2))  # a loose joint
    assert world.notice.isVisible() and not user.verdict


def test_a_body_drawn_over_a_bundled_one_is_saved_under_its_own_name(user, tmp_path):
    user.open_bundled("creature-worm-champion")
    user.push("Flip", "Draw")
    user.until(lambda: "from before your latest drawing" in user.verdict)
    user.evolve(1)
    user.will_answer(tmp_path / "my-creature-champion.toml")  # the name that is suggested
    user.press("Save Champion")
    saved = neurolab.load(tmp_path / "my-creature-champion.toml")
    assert (saved.title, saved.description) == ("My creature champion", "Adapted from “Worm”.")


def test_a_new_muscle_is_selected_and_erasing_selects_nothing(pen):
    pen.draw_arch()
    assert pen.panel.part.text() == "Muscle 2"
    assert pen.panel.fields["strength"].value() == 200
    pen.use("Erase")
    pen.click((0.05, 0.57))  # a muscle, right beside a bone
    assert pen.panel.summary.text().startswith("4 joints, 3 bones, 1 muscle,")
    assert pen.panel.part.text() == ""


def test_each_fault_is_explained_at_its_part(user, pen):
    pen.drag(A, B)
    pen.drag(B, C)
    assert "no muscle" in pen.note_at(np.mean([A, B, C], 0))
    pen.click((1.0, 0.2))
    assert "Joint 4 is loose" in pen.note_at((1.0, 0.2))
    user.press("Evolve")
    assert "Joint 4 is loose" in user.read_error()
    assert user.progress == "Ready"
    pen.click((1.0, 0.2), RIGHT)
    pen.use("Move")
    pen.drag(C, B)
    assert "Bone 2 has no length" in pen.note_at(B)
    pen.use("Bones")
    for at in range(37):
        pen.click((at % 10 / 5 - 1, 0.8 + at // 10 / 5))
    pen.click((0.0, 0.3))
    assert "Joint 41 is past the limit of 40" in pen.note_at((0.0, 0.3))


def test_editing_keeps_the_run_and_an_unsaved_drawing(user, pen, tmp_path):
    pen.draw_arch()
    user.evolve(2)
    first = user.champion_genes()
    pen.use("Bones")
    pen.drag(C, (0.9, 0.9))
    user.undo()
    assert pen.panel.summary.text().startswith("4 joints")
    user.redo()
    assert user.generations_done == 2

    user.evolve()

    pen.click((1.0, 0.2))  # unfinished, and saved all the same
    user.will_answer(tmp_path / "half.toml")
    user.press("Save Preset")
    assert len(neurolab.load(tmp_path / "half.toml").experiment.world.joints) == 6
    assert len(user.saved_history().eras[-1].experiment.world.joints) == 5
    panel = user.panel("Race")
    user.until(panel.order.count)
    assert "Your champion 1" in panel.order.item(0).text()
    assert panel.race.finishers[0].entry.genes.tobytes() == first.tobytes()


def test_a_dropped_body_lands_and_a_muscle_twitches(user, pen):
    pen.draw_arch()
    user.stop_clock()
    pen.use("Drop")

    def settled():
        user.play_for(3)
        return pen.view.scene.handles

    def muscle_colours():
        inks = [shape.ink for shape in pen.view.scene.shapes if isinstance(shape, Polygon)]
        return [ink for ink in inks if ",body," in ink]

    high = pen.view.scene.handles
    low = settled()
    assert (high[:, 1] - low[:, 1] > 0.3).all()
    at_rest = muscle_colours()
    user.qtbot.mousePress(pen.view, LEFT, pos=user.pixel(pen.view, low[0]))
    assert abs(settled() - low).max() > 0.03
    assert muscle_colours() == [mixed("body", "flame", 1), at_rest[1]] != at_rest  # a full pull
    user.qtbot.mouseRelease(pen.view, LEFT)
    settled()
    assert muscle_colours() == at_rest


def test_drawn_ground_is_what_is_crossed(user, pen):
    pen.draw_arch()
    pen.use("Ground")
    pen.drag((1, 0), (9, 1))
    user.settle()
    assert user.saved_preset().experiment.world.terrain[:3] == ((1, 0), (9, 1), (10, 0))


def test_a_teacher_races_a_folder_and_some_generations(user, tmp_path):
    (folder := tmp_path / "class").mkdir()
    hand_in(folder / "ada.toml", title="<b>$x^$</b>")
    (folder / "bob.toml").write_text("format = 1\n[world")
    user.open_bundled("creature")
    user.set("world.steps", 6)
    user.evolve(2)
    panel = user.panel("Race")
    user.will_answer(folder)
    user.push("Folder…", "Race")
    user.push("Generations", "Race")
    user.until(lambda: panel.order.count() == 4 and "Mean " in panel.order.item(0).text())
    *ran, refused = (panel.order.item(at).text() for at in range(4))
    assert all(name in "".join(ran) for name in ("<b>$x^$</b>", "Generation 1", "Generation 2"))
    assert all("Mean " in text and "on show" in text for text in ran)
    assert panel.footnote.text().startswith("Ranked by the mean of 100 starts. Each lane shows")
    assert refused.startswith("Did not run: bob.toml: is not valid TOML")
    user.will_answer(tmp_path / "race.gif")
    user.push("Save GIF…", "Race")
    user.until(lambda: panel.status.text() == "Saved as race.gif", seconds=90)
    with Image.open(tmp_path / "race.gif") as film:
        assert film.n_frames > 1
