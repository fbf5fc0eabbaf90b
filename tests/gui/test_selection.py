"""The grid, its stages and the family tree, as a class would use them."""

import re

import numpy as np
import pytest

from neurolab.engine.past_generations import PastGenerations
from neurolab.files.run.file import RunFile
from neurolab.files.run.schema import Run

SEARCHES = {
    "elite": ({"optimizer.population_size": 20}, ["Try", "Rank", "Cull", "Breed", "Mutate"], 4),
    "climber": (
        {"optimizer.kind": "climber", "optimizer.random_limit": 1},
        ["Try", "Rank", "Keep one", "Copy", "Vary"],
        1,
    ),
    "random": (
        {"optimizer.kind": "climber", "optimizer.luck_threshold": 1},
        ["Try", "Rank", "Discard", "Draw again"],
        0,
    ),
    "cma": (
        {"optimizer.kind": "cma", "optimizer.population_size": 12},
        ["Try", "Rank", "Move the cloud", "Draw"],
        6,
    ),
}


def shown(user):
    """Return the board of tiles that the Generation panel draws, once it has caught up."""
    user.until_generation_is_recorded()
    return user.panel("Generation").tiles.board


def open_selection(user, settings):
    user.set_all(settings)
    user.find_command("Generation")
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
    past = PastGenerations(user.saved_history())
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
    panel = open_selection(user, settings)
    assert panel.notice.isVisible()
    walk(user, panel, 1, titles, kept)
    walk(user, panel, 2, titles, kept)
    assert user.generations_done == 3
    RunFile.create(tmp_path / "a.nlrun", Run("A", "", user.saved_history())).release()
    user.open(tmp_path / "a.nlrun")
    user.show_generation(2)
    shown(user)
    walk(user, panel, 2, titles, kept)
    assert user.generations_done == 3  # the past is shown, and not evolved again
    user.press("Fork Here")
    user.until(lambda: user.title.startswith("A fork"))
    shown(user)
    walk(user, panel, 2, titles, kept)


def test_breeding_by_hand_and_then_evolving_on(user):
    panel = open_selection(user, {"optimizer.population_size": 20, "run.generations": 6})
    user.press("Step")
    shown(user)
    user.push("Pick parents", "Generation")
    board = shown(user)
    for place in (17, 3, 9, 3):
        click_tile(user, panel, place)
    assert (user.genes() == board.recording.genes(3)).all()
    user.push("Breed them", "Generation")
    assert [tile.rank for tile in shown(user).tiles if not tile.is_out] == [9, 17]
    assert "You picked 2" in panel.caption.text()
    bred = PastGenerations(user.saved_history()).generation(user.generations_done)
    assert set(bred.population.parents.flat) == {-1, 9, 17}
    user.evolve()
    user.until(lambda: panel.heading.text() == "Generation 6: 20 brains")
    assert not any(stage.isChecked() for stage in panel.stages)


def is_all_traced(user):
    is_described = "The champion descends from" in user.text("Family tree")
    return is_described and not user.find("Generations traced", "Family tree").isVisible()


def test_a_click_plays_an_ancestor_and_lists_its_changes(user):
    open_selection(user, {"optimizer.population_size": 20, "run.generations": 12})
    user.evolve()
    panel = user.panel("Family tree")
    user.until(lambda: is_all_traced(user))
    births = next(shape for shape in panel.plot.scene.shapes if shape.name == "birth")
    number, fitness = births.points[2]
    user.click_at(panel.plot, (number, fitness))
    user.until(lambda: user.table("Family tree"))
    assert user.marked_generation == number
    place = int(re.match(rf"#(\d+) of generation {number:.0f}:", panel.detail.text())[1])
    generation = PastGenerations(user.saved_history()).generation(int(number))
    ancestor = generation.ranking.order[place - 1]
    assert generation.ranking.fitness[ancestor] == pytest.approx(fitness)
    np.testing.assert_array_equal(user.genes(), generation.population.genomes[ancestor])
    name, _, value, _ = user.table("Family tree")[0]
    user.find("Genes that changed", "Family tree").selectRow(0)
    assert user.selected_part == name
    assert f"{float(user.find('Value of the selection', 'Weights').text()):.4g}" == value


def test_an_evolution_strategy_shows_its_weights_and_its_pairs(user):
    panel = open_selection(user, {"optimizer.kind": "es", "optimizer.population_size": 6})
    boards = []
    for _ in range(5):
        user.press("Step")
        boards.append(shown(user))
    titles = [each.accessibleName() for each in panel.stages if each.isVisible()]
    assert titles == ["Try", "Rank", "Weigh", "Move the mean", "Draw pairs"]
    _, _, weighed, moved, drawn = (board.tiles for board in boards)
    assert " ".join(tile.score for tile in weighed) == "+0.50 +0.30 +0.10 -0.10 -0.30 -0.50"
    assert not any(tile.is_out for tile in weighed)
    for tiles in (moved, drawn):
        assert " ".join(tile.label for tile in tiles) == "1+ 1− 2+ 2− 3+ 3−"
    fitness = PastGenerations(user.saved_history()).generation(1).ranking.fitness
    assert [tile.ink == "good" for tile in moved[::2]] == (fitness[::2] > fitness[1::2]).tolist()


def test_a_search_with_no_parents_says_so(user):
    open_selection(user, {"optimizer.kind": "cma", "run.generations": 2})
    user.evolve()
    for title in ("Family tree", "Founders"):
        user.until(lambda title=title: "CMA-ES has no parents" in user.text(title))


def test_a_tree_that_is_still_being_traced_does_not_call_the_champion_a_founder(user, monkeypatch):
    monkeypatch.setattr("neurolab.lab.generations.ancestry._SHORT_TURN", 0)  # one generation a turn
    monkeypatch.setattr("neurolab.lab.generations.ancestry._LONG_TURN", 0)
    user.evolve(12)
    user.window.frames.setInterval(60_000)  # the test ticks, so that it misses no turn
    panel, reasons = user.panel("Family tree"), set()

    def has_finished_tracing():
        user.window.tick()
        if panel.notice.isVisible():
            reasons.add(panel.notice.text())
        return "The champion descends" in panel.caption.text() and not panel.progress.isVisible()

    user.until(has_finished_tracing)
    assert reasons == {"Going through the generations…"}
    assert not panel.notice.isVisible()


def test_fine_tuning_has_its_own_stages(user):
    user.open_bundled("curve-fit")
    panel = open_selection(user, {"fine_tune.automatic": False, "fine_tune.steps": 2})
    user.evolve(2)
    user.press("Fine-tune")
    user.until_finished()
    for _ in range(2):
        shown(user)
        user.press("Step")
    assert len(shown(user).tiles) == 1
    assert panel.stages[1].text() == "2 Follow the slope"
    earlier, later = map(PastGenerations(user.saved_history()).best, (4, 5))
    assert f"{(earlier != later).sum()} genes move" in panel.caption.text()


def test_a_large_generation_is_sampled_and_a_slow_world_shows_genes(user, monkeypatch):
    monkeypatch.setattr("neurolab.lab.generations.recording.RECORDING_SECONDS", 0)
    panel = open_selection(user, {"optimizer.population_size": 400, "run.generations": 1})
    user.evolve()
    tiles = shown(user).tiles
    assert "150 of 400" in panel.heading.text()
    assert (tiles[0].rank, tiles[-1].rank) == (0, 399)
    assert all(np.size(tile.genes) > 1 for tile in tiles)
    assert "show their genes" in panel.caption.text()
