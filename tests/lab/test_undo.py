import random
from contextlib import suppress

import pytest

import neurolab
from neurolab.brains.base import Element
from neurolab.core.errors import NeurolabError
from neurolab.lab import undo
from neurolab.worlds.sketch import Part, Stroke


def state_of(lab):
    """Return all that an edit can change: the settings, the drawn world and the edited brains."""
    settings = lab.document.experiment.tables() | {"world": lab.drawing.world}
    return settings, [(each.identity, each.edits) for each in lab.editor.edited_brains]


def change_setting(lab, rng):
    choices = {
        "run.generations": rng.randint(1, 500),
        "run.stagnation": rng.choice([None, 5, 9]),
        "run.seed": rng.randint(1, 99),
        "optimizer.population_size": rng.choice([40, 60, 80]),
        "optimizer.kind": rng.choice(["elite", "cma"]),
    }
    key = rng.choice(list(choices))
    lab.change({key: choices[key]})


def edit_brain(lab, rng):
    choice = rng.randrange(3)
    if choice == 0:
        for continues in (False, True, True):
            lab.editor.set_gene(1, rng.random(), continues)
    elif choice == 1:
        lab.editor.hold(0, rng.choice([0.0, 0.5, None]))
    else:
        lab.editor.lesion(Element("sensor", 0))


def edit_point(lab, rng):
    place = (rng.uniform(-2, 2), rng.uniform(-2, 2))
    lab.settings.edit_point(*rng.choice([(None, place), (rng.randrange(5), place), (0, None)]))


def edit_wall(lab, rng):
    start, end = ((rng.uniform(60, 190), rng.uniform(40, 170)) for _ in range(2))
    with suppress(NeurolabError):  # such as a wall through the start
        if rng.random() < 0.5:
            lab.settings.draw_line(start, end)
        else:
            lab.settings.edit_point(rng.randrange(8), rng.choice([end, None]))


def draw(lab, rng):
    board, choice = lab.drawing, rng.randrange(3)
    if choice == 0:
        start, end = ((rng.uniform(-1, 1), rng.uniform(0.1, 1)) for _ in range(2))
        with suppress(NeurolabError):  # such as a bone that is too short
            board.stroke(rng.choice(["Bones", "Move", "Erase"]), Stroke(start, end, 0.3))
    elif choice == 1:
        board.edit("Flip", board.sketch.operated("Flip"))
    else:
        board.selected = Part("joint", rng.randrange(2))
        mass = board.sketch.properties(board.selected)[0]
        board.set_property(mass.name, round(rng.uniform(*mass.limits), 1))


def rewire(lab, rng):
    editor, wiring = lab.wiring, lab.playback.agent.experiment.network.wiring
    gene, other = rng.sample(wiring.connections.tolist(), 2)

    def tie():
        lab.playback.select(Element("gene", gene))
        editor.begin_tie(gene, rng.choice([1, -1]))
        editor.pick(Element("gene", other))

    edits = [
        tie,
        lambda: editor.remove(gene),
        lambda: editor.fix(gene),
        lambda: editor.keep_sign(gene, rng.choice([1, -1])),
        lambda: editor.rename(rng.randrange(3, 8), f"cell{rng.randrange(1000)}"),
        editor.keep_shape,
    ]
    with suppress(NeurolabError):  # such as a tie that contradicts a fixed value
        rng.choice(edits)()


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("preset", "edit_world", "kind"),
    [
        ("curve-fit", edit_point, "points"),
        ("maze-hard", edit_wall, "points"),
        ("creature", draw, "drawing"),
        ("lander-champion", rewire, "settings"),
    ],
)
def test_random_edits_are_all_undone_and_all_redone(lab, driver, preset, edit_world, kind, seed):
    driver.open(preset)
    rng, history = random.Random(seed), lab.undo_history
    states, start = [state_of(lab)], (lab.document.experiment, lab.playback.agent.identity)
    for edit in rng.sample([change_setting, edit_brain, edit_world] * 8, 24):
        edit(lab, rng)
        driver.settle()
        states[len(history.done) :] = [state_of(lab)]
    assert {edit.kind for edit in history.done} == {"settings", "brain", kind}
    assert len(states) > 15
    last_brain = lab.playback.agent.identity

    for expected in reversed(states[:-1]):
        history.undo()
        driver.settle()
        assert state_of(lab) == expected
    assert history.next_undo is None
    assert (lab.document.experiment, lab.playback.agent.identity) == start
    for expected in states[1:]:
        history.redo()
        driver.settle()
        assert state_of(lab) == expected
    assert history.next_redo is None
    assert lab.playback.agent.identity == last_brain


def test_undo_takes_back_a_setting_before_an_earlier_wall(lab, driver):
    driver.open("maze-hard")
    lab.settings.draw_line((150, 70), (133, 31))
    with_wall = lab.document.experiment
    lab.change({"run.max_seconds": 3.0})
    assert [edit.name for edit in lab.undo_history.done] == ["Draw Wall", "Change Time Limit"]
    lab.undo_history.undo()
    assert lab.document.experiment == with_wall


def test_undoing_a_kind_of_search_restores_its_settings_and_its_brain(lab, driver):
    lab.change({"brain.neurons": 17, "optimizer.population_size": 77})
    before = lab.document.experiment
    lab.change({"optimizer.kind": "neat"})
    after = lab.document.experiment
    assert lab.undo_history.next_undo.name == "Change Search"
    lab.undo_history.undo()
    assert lab.document.experiment == before
    lab.undo_history.redo()
    assert lab.document.experiment == after


def test_undoing_a_drawing_shrinks_the_brain_that_grew_with_it(lab, driver):
    driver.open("creature")
    lab.change({"brain.kind": "ctrnn", "brain.neurons": len(lab.drawing.world.ports.actuators)})
    before = lab.document.experiment
    lab.drawing.edit(
        "Replace Body", neurolab.load("creature-star").experiment.world.sketch().body()
    )
    driver.settle()
    assert lab.document.experiment.brain.neurons > before.brain.neurons
    lab.undo_history.undo()
    driver.settle()
    assert lab.document.experiment == before


def test_a_new_edit_ends_redo_and_opening_starts_a_new_history(lab, driver):
    history = lab.undo_history
    lab.change({"world.gravity": 3})
    history.undo()
    lab.change({"world.gravity": 4})
    lab.change({"world.gravity": 4})  # no change, and so no edit
    assert (len(history.done), history.next_redo) == (1, None)
    driver.open("lander")
    assert history.next_undo is None


def test_an_edit_that_can_no_longer_be_undone_is_skipped(lab, driver):
    lab.change({"world.gravity": 3})
    lab.change({"brain.neurons": 17})
    lab.use(lab.document.experiment.changed({"brain.kind": "layered"}))  # outside the history
    with pytest.raises(NeurolabError, match="Change Neurons can no longer be undone"):
        lab.undo_history.undo()
    assert lab.undo_history.next_undo.name == "Change Gravity"


def test_a_full_history_keeps_an_edited_brain(lab, driver, monkeypatch):
    monkeypatch.setattr(undo, "MAX_EDITS", 3)
    lab.editor.set_gene(0, 0.5)
    for gravity in range(2, 8):
        lab.change({"world.gravity": gravity})
    assert len(lab.undo_history.done) == 3
    assert [each.genes[0] for each in lab.editor.edited_brains] == [0.5]
