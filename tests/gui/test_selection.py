"""The grid, its stages and the family tree, as a class would use them."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from neurolab.engine.past_generations import PastGenerations
from neurolab.figures import families
from neurolab.files.run.file import RunFile
from neurolab.files.run.schema import Run

SEARCHES = {
    "elite": ({"population_size": 20}, ["Try", "Rank", "Cull", "Breed", "Mutate"], 4),
    "climber": (
        {"optimizer.kind": "climber", "random_limit": 1},
        ["Try", "Rank", "Keep one", "Copy", "Vary"],
        1,
    ),
    "random": (
        {"optimizer.kind": "climber", "luck_threshold": 1},
        ["Try", "Rank", "Discard", "Draw again"],
        0,
    ),
    "cma": (
        {"optimizer.kind": "cma", "population_size": 12},
        ["Try", "Rank", "Move the cloud", "Draw"],
        6,
    ),
}


def shown(user):
    """The board, once it has caught up."""
    user.window.tick()
    user.until(lambda: user.lab.grid.board and not (user.lab.grid.busy or user.lab.run.running))
    user.window.tick()
    return user.lab.grid.board


def open_selection(user, settings):
    user.lab.change(settings)
    user.window.docks.use_layout("Selection")
    return user.panel("Generation")


def click_tile(user, panel, place):
    user.click(panel.tiles, panel.tiles.box_of(place).center().toPoint())


def walk(user, panel, number, titles, kept):
    """Steps through a generation, and compares each stage with the run's own record."""
    boards = []
    for index in range(len(titles)):
        user.press("Step")
        boards.append(shown(user))
        assert panel.stages[index].isChecked()
        assert panel.caption.text() == boards[-1].text
        panel.tiles.grab()
    assert [each.accessibleName() for each in panel.stages if each.isVisible()] == titles
    past = PastGenerations(user.lab.run.history)
    this, following = past.generation(number), past.generation(number + 1)
    tried, ranked, culled, bred, *_ = boards
    assert [this.ranking.order[tile.rank] for tile in tried.tiles] == list(range(len(tried.tiles)))
    scores = [float(tile.score) for tile in ranked.tiles]
    assert scores == pytest.approx(sorted(this.ranking.fitness, reverse=True), rel=0.06)
    played = this.evaluator.score(
        this.population.genomes[this.ranking.order], this.episodes.only(0)
    )
    assert [each.fitness for each in ranked.recording.trajectories] == pytest.approx(played.fitness)
    assert [tile.rank for tile in culled.tiles if not tile.is_out] == list(range(kept))
    for tile, parents in zip(bred.tiles, following.population.parents, strict=True):
        named = tile.label.removeprefix("#").removeprefix("of ").removeprefix("new").split("×")
        assert sorted(int(each) - 1 for each in named if each) == sorted(parents[parents >= 0])


@pytest.mark.parametrize("search", SEARCHES)
def test_the_stages_are_the_searchs_own_also_reopened_and_forked(user, search, tmp_path):
    settings, titles, kept = SEARCHES[search]
    panel, lab = open_selection(user, settings), user.lab
    assert panel.notice.isVisible()
    walk(user, panel, 1, titles, kept)
    walk(user, panel, 2, titles, kept)
    assert lab.run.generations_done == 3
    RunFile.create(tmp_path / "a.nlrun", Run("A", "", lab.run.history)).release()
    lab.open_run(RunFile.open(tmp_path / "a.nlrun").run)
    lab.selection.select(2)
    shown(user)
    walk(user, panel, 2, titles, kept)
    assert lab.run.generations_done == 3  # the past is shown, and not evolved again
    before = lab.run.evolution
    lab.run.fork()
    user.until(lambda: lab.run.evolution is not before)
    shown(user)
    walk(user, panel, 2, titles, kept)


def test_breeding_by_hand_and_then_evolving_on(user):
    panel, lab = open_selection(user, {"population_size": 20, "generations": 6}), user.lab
    user.press("Step")
    shown(user)
    user.click(panel.pick)
    board = shown(user)
    for place in (17, 3, 9, 3):
        click_tile(user, panel, place)
    assert (lab.playback.agent.genes == board.recording.genes(3)).all()
    user.click(panel.breed)
    assert [tile.rank for tile in shown(user).tiles if not tile.is_out] == [9, 17]
    assert "You picked 2" in panel.caption.text()
    assert set(lab.run.evolution.latest.population.parents.flat) == {-1, 9, 17}
    user.evolve()
    user.until(lambda: panel.heading.text() == "Generation 6: 20 brains")
    assert lab.grid.stage is None


def test_a_click_plays_an_ancestor_and_lists_its_changes(user):
    open_selection(user, {"population_size": 20, "generations": 12})
    user.evolve()
    panel, ancestry = user.panel("Family tree"), user.lab.ancestry
    user.until(lambda: ancestry.generations_traced == 12)
    user.window.tick()
    panel.plot.grab()
    ancestor = ancestry.traced.family.births[2]
    place = families.places([ancestor], user.lab.document.experiment.task)[0]
    user.click(panel.plot, QPointF(*panel.plot.to_pixels(place)).toPoint())
    user.until(lambda: ancestry.changes)
    user.settle()
    agent = user.lab.playback.replay.agent
    assert (agent.generation, agent.rank) == (ancestor.generation, ancestor.rank)
    assert panel.genes.text(0, 2) == f"{agent.genes[ancestry.changes[0].gene]:.4g}"


def test_a_search_with_no_parents_says_so(user):
    open_selection(user, {"optimizer.kind": "cma", "generations": 2})
    user.evolve()
    for title in ("Family tree", "Founders"):
        notice = user.panel(title).notice
        user.until(lambda notice=notice: "CMA-ES has no parents" in notice.text())


def test_a_tree_that_is_still_being_traced_does_not_call_the_champion_a_founder(user, monkeypatch):
    monkeypatch.setattr("neurolab.lab.generations.ancestry._SHORT_TURN", 0)  # one generation a turn
    monkeypatch.setattr("neurolab.lab.generations.ancestry._LONG_TURN", 0)
    user.lab.change({"generations": 12})
    user.evolve()
    user.window.frames.setInterval(60_000)  # the test ticks, so that it misses no turn
    panel, ancestry, reasons = user.panel("Family tree"), user.lab.ancestry, {}

    def is_all_traced():
        user.window.tick()
        reasons[ancestry.generations_traced] = panel.why_empty()
        return ancestry.generations_traced == 12

    user.until(is_all_traced)
    assert (reasons[1], reasons[12]) == ("Going through the generations…", "")


def test_fine_tuning_has_its_own_stages(user):
    user.open_bundled("curve-fit")
    panel = open_selection(user, {"fine_tune.automatic": False, "fine_tune.steps": 2})
    user.evolve(2)
    user.lab.run.fine_tune()
    user.until(lambda: user.lab.run.finished)
    for _ in range(2):
        shown(user)
        user.press("Step")
    assert len(shown(user).tiles) == 1
    assert panel.stages[1].text() == "2 Follow the slope"
    earlier, later = (PastGenerations(user.lab.run.history).best(number) for number in (4, 5))
    assert f"{(earlier != later).sum()} genes move" in panel.caption.text()


def test_a_large_generation_is_sampled_and_a_slow_world_shows_genes(user, monkeypatch):
    monkeypatch.setattr("neurolab.lab.generations.recording.RECORDING_SECONDS", 0)
    panel = open_selection(user, {"population_size": 400, "generations": 1})
    user.evolve()
    tiles = shown(user).tiles
    assert "150 of 400" in panel.heading.text()
    assert (tiles[0].rank, tiles[-1].rank) == (0, 399)
    assert all(np.size(tile.genes) > 1 for tile in tiles)
    assert "show their genes" in panel.caption.text()
