"""Several agents in one world: matches, points of view, coevolution and tournaments."""

from dataclasses import replace

import numpy as np
import pytest

import neurolab
from benchmarks._chase import Chase, SteppedChase
from neurolab.analysis.brain_dynamics import Dynamics
from neurolab.analysis.settled_flight import fly_settled
from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.engine import hall
from neurolab.engine.assessment import assess
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.evaluators.processes import close_workers
from neurolab.engine.evolution import Evolution
from neurolab.engine.experiment import Experiment
from neurolab.engine.lineups import Player, lineups_against
from neurolab.engine.past_generations import NotReproducibleError, PastGenerations
from neurolab.engine.replay import Agent, Replay
from neurolab.engine.tournament import player_of, round_robin, tournament
from neurolab.engine.viewpoints import seen_by, who_plays_whom, why_not_seen_by
from neurolab.files.preset import Preset, format_preset, parse_preset
from neurolab.files.run.file import RunFile
from neurolab.lab.analyses.compared_brains import bring_together
from neurolab.lab.pins import Pin

BOTH = pytest.mark.parametrize("kind", ["chase", "stepped-chase"])


@pytest.fixture(autouse=True)
def _worlds():
    neurolab.register(Chase)
    neurolab.register(SteppedChase)
    yield
    close_workers()


def chase(kind="chase", **changes):
    tables = {
        "world": {"kind": kind},
        "brain": {"kind": "layered", "layers": "", "output": "sigmoid"},
        "optimizer": {"population_size": 18},
        "rivals": {"hall_size": 4},
        "run": {"generations": 20, "validation_episodes": 8},
    }
    return Experiment.parse(tables).changed(changes)


def modelled_scores(start, genomes, steps=6):
    """Return each agent's score, given the two weights and the bias of each."""
    x = start[1 : 1 + len(genomes)].astype(float)
    own, other, bias = np.array(genomes, float).T
    for _ in range(steps):
        seen = np.r_[x[-1], np.full(len(x) - 1, x[0])]
        x = x + 0.25 * (1 / (1 + np.exp(-(own * x + other * seen + bias))) - 0.5)
    gaps = abs(x[1:] - x[0])
    return np.r_[-gaps.mean(), gaps]


def finished(experiment, threads=1):
    evolution = Evolution.start(experiment, threads)
    evolution.finish()
    return evolution


def played(agent):
    return Replay.of(agent, Cancel()).trajectory


@BOTH
@pytest.mark.parametrize("prey", [2, 63])
def test_a_genome_plays_its_clones_against_each_episodes_opponent(kind, prey):
    experiment = chase(kind, names="hunter" + " prey" * prey)
    genomes = experiment.network.space.sample(1, 20 if prey == 2 else 1)
    rivals = experiment.network.space.sample(2, 3)
    lineups = lineups_against(experiment.roster, [Player.of("", experiment, g) for g in rivals])
    evaluator = evaluator_for(experiment.against(lineups))
    episodes = evaluator.test_episodes(7)
    found = evaluator.score_each(genomes, episodes).fitness
    for row, genes in enumerate(genomes):
        for number, start in enumerate(episodes.starts):
            rival, hunts = rivals[number // 2 % 3], number % 2 == 0
            hunter, fleeing = (genes, rival) if hunts else (rival, genes)
            scores = modelled_scores(start, [hunter] + [fleeing] * prey)
            expected = scores[0] if hunts else scores[1:].mean()
            assert found[row, number] == pytest.approx(expected, abs=1e-5)
    # Twenty genomes share the lanes of a vector, and one alone does not.
    assert evaluator.score_each(genomes[:1], episodes).fitness.tobytes() == found[:1].tobytes()


@BOTH
def test_a_lesion_with_a_duration_ends_in_a_match(kind):
    lesion = {"lesion_neurons": "move", "lesion_time": 0.3, "lesion_duration": 0.2}
    plain = chase(kind, layers="2 tanh")
    genes = plain.network.space.sample(2, 1)[0]
    lineups = lineups_against(plain.roster, [Player.of("a twin", plain, genes)], 0)
    hunter = Agent.unseen("Hunter", evaluator_for(plain.changed(lesion).against(lineups)), genes)
    assert np.flatnonzero(played(hunter).actions[:, 0] == 0).tolist() == [3, 4]


@BOTH
def test_every_point_of_view_shows_the_same_match_with_its_lesions_and_noise(kind):
    conditions = {"sensor_noise": 0.3, "lesion_neurons": "move", "lesion_time": 0.3}
    plain = chase(kind, layers="2 tanh")
    other = plain.changed({"brain.kind": "ctrnn"})
    prey = Player.of("a CTRNN", other, other.network.space.sample(1, 1)[0])
    experiment = plain.changed(conditions).against(lineups_against(plain.roster, [prey], 0))
    genes = plain.network.space.sample(2, 1)[0]
    hunter = replace(Agent.unseen("Hunter", evaluator_for(experiment), genes), held={0: 0.5})
    views = [played(seen_by(hunter, number)) for number in range(3)]
    for number, view in enumerate(views):
        assert view.agent == number
        assert view.states.tobytes() == views[0].states.tobytes()
        assert (view.actions == views[0].all_actions[:, number]).all()
    assert (views[0].activity[:, 0] == 0.5).all()
    assert (views[0].actions[:3] > 0).all() and (views[0].actions[3:] == 0).all()
    assert (views[0].senses[:, 0] != views[0]["x0"]).all()
    assert (views[2].senses[:, 0] == views[2]["x2"]).all()  # the noise is the hunter's alone
    assert views[1].activity.shape[1] == len(other.network.wiring.neurons)
    assert views[1].fitness == pytest.approx(-views[0].fitness, abs=1e-6)

    as_prey = seen_by(hunter, 2)
    saved = parse_preset(format_preset(Preset("", "", as_prey.experiment, as_prey.genes)))
    assert played(saved.agent()).states.tobytes() == views[0].states.tobytes()
    assert played(seen_by(saved.agent(), 0)).activity.tobytes() == views[0].activity.tobytes()


def test_a_brain_that_is_held_at_its_attractor_still_meets_its_opponents():
    compiled, stepped = (
        fly_settled(Dynamics(each, each.network.space.sample(1, 1)[0], {}), Cancel(), 20)
        for each in (chase(kind, **{"brain.kind": "ctrnn"}) for kind in ("chase", "stepped-chase"))
    )
    assert compiled.settled.fitness == pytest.approx(stepped.settled.fitness, abs=1e-4)
    assert compiled.settled.fitness != pytest.approx(compiled.free.fitness, abs=1e-3)
    assert compiled.settled.summary.endswith("against 8 opponents")


def test_a_summary_says_which_side_was_scored():
    names = chase().roster.names
    for name in names:
        evaluator = evaluator_for(chase(**{"rivals.champion_of": name}))
        genes = evaluator.network.space.sample(1, 1)[0]
        assert f' as "{name}" against ' in assess(evaluator, genes, 8).summary


def test_a_scripted_player_has_no_brain_to_show():
    agent = neurolab.load("volleyball-champion").agent()
    assert "right is played by a script" in why_not_seen_by(agent, 1)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"self_play": True},
        {"names": "ant ant ant"},
        {"names": "a b c", "champion_of": "b"},
        {"kind": "stepped-chase"},
        {"optimizer.kind": "cma", "optimizer.population_size": 8},
        {"optimizer.kind": "neat", "optimizer.population_size": 12},
    ],
    ids=str,
)
def test_a_run_resumes_forks_and_recalls_to_the_same_bits(changes, tmp_path):
    preset, path = Preset("Chase", "", chase(**changes)), tmp_path / "run.nlrun"
    whole = neurolab.evolve(preset, threads=2)
    neurolab.evolve(preset, generations=7, threads=1, out=path)
    resumed = neurolab.resume(path, generations=20, threads=1)
    history = RunFile.open(path).run.history
    assert history.statistics.tobytes() == whole.statistics.tobytes()
    assert history.champion.team.tobytes() == whole.history.champion.team.tobytes()
    assert resumed.test == whole.test
    past = PastGenerations(history)
    for number in (1, 18):
        assert past.generation(number).checksum == whole.statistics["checksum"][number - 1]
    fork, short = past.fork(11), neurolab.evolve(preset, generations=11).history
    assert fork.statistics.tobytes() == short.statistics.tobytes()
    assert fork.champion.team.tobytes() == short.champion.team.tobytes()

    neurolab.save(whole, tmp_path / "champion.toml")
    assert neurolab.evaluate(tmp_path / "champion.toml") == whole.test.figures()


def test_another_search_goes_on_from_the_champion_of_every_population(tmp_path):
    path = tmp_path / "run.nlrun"
    team = neurolab.evolve(Preset("", "", chase()), generations=6, out=path).history.champion.team
    whole = neurolab.resume(path, generations=9, settings={"optimizer.kind": "es"})
    first = PastGenerations(RunFile.open(path).run.history)._recompute(7, Cancel())[0]
    assert first.checksum == whole.statistics["checksum"][6]
    # Its pairs are mirrored, so their mean is where the search set out from.
    for population, genes in zip((first, first.others["prey"]), team, strict=True):
        np.testing.assert_allclose(population.population.genomes.mean(axis=0), genes, atol=1e-5)


def test_a_fork_that_cannot_be_recomputed_restarts_every_population(monkeypatch):
    history = finished(chase(**{"optimizer.kind": "cma", "generations": 6})).history

    def differs(*_):
        raise NotReproducibleError("another processor")

    monkeypatch.setattr(PastGenerations, "_recompute", differs)
    fork = Evolution(PastGenerations(history).fork(4), 1)
    fork.step()
    assert fork.history.checkpoint.state[hall.JUDGE_GENERATIONS].tolist() == [5]


def test_workers_play_the_same_matches():
    here, away = (
        finished(chase("stepped-chase", generations=2, in_workers=flag)).history
        for flag in (False, True)
    )
    assert here.statistics.tobytes() == away.statistics.tobytes()


def test_all_validation_scores_on_show_are_against_the_same_judges():
    evolution = finished(chase())
    history, state = evolution.history, evolution.history.checkpoint.state
    assert state[hall.GENERATIONS].tolist() == [4, 8, 12, 16]
    assert state[hall.JUDGE_GENERATIONS].tolist() == [16, 12, 8, 4]
    shown = history.statistics["validation"]
    assert (np.flatnonzero(np.isfinite(shown)) + 1).tolist() == [4, 8, 12, 16, 17, 18, 19, 20]
    starts = evolution.evaluator.validation_episodes().starts
    prey = [history.stored_team(number)[1] for number in (16, 12, 8, 4)]
    for number in np.flatnonzero(np.isfinite(shown)) + 1:
        hunter = history.stored_best(number)
        scores = [
            modelled_scores(s, [hunter, *[prey[at % 4]] * 2])[0] for at, s in enumerate(starts)
        ]
        assert shown[number - 1] == pytest.approx(np.mean(scores), abs=1e-5)
    assert history.champion.generation == np.nanargmax(shown) + 1
    # The champion is shown with the prey of its own generation.
    champion = Agent.unseen("", evolution.evaluator, history.champion.genes)
    assert (seen_by(champion, 1).genes == history.champion.team[1]).all()


@pytest.mark.parametrize("share", [0.0, 1.0])
def test_rivals_come_from_the_hall_in_the_share_that_is_set(share):
    latest = finished(chase(hall_share=share)).latest
    labels = {each.label for lineup in latest.episodes.lineups for each in lineup.opponents}
    generations = (4, 8, 12, 16) if share else (19,)
    assert labels <= {f"the prey of generation {number}" for number in generations}
    assert latest.others["prey"].episodes.lineups[0].players[1] is None


def test_compared_brains_of_one_side_meet_the_same_opponents():
    runs = [finished(chase(seed=seed, generations=4)) for seed in (1, 2)]
    one, other = (Agent.unseen("", each.evaluator, each.history.champion.genes) for each in runs)
    agents = zip("ABC", (one, other, seen_by(one, 1)), strict=True)
    host, guest, prey = bring_together([Pin(letter, agent, letter) for letter, agent in agents])
    assert guest.agent.episodes.lineups == host.agent.episodes.lineups != other.episodes.lineups
    assert prey.is_host and prey.note == "It plays the prey, so it is not tested with A."


def test_a_tournament_plays_stored_champions_and_replays_any_cell():
    history = finished(chase()).history
    found = tournament(history, "prey", most=3, episodes=5)
    assert found.generations == (1, 11, 20)
    match = found.match(2, 0)
    hunter, prey = history.stored_team(1)[0], history.stored_team(20)[1]
    expected = [modelled_scores(s, [hunter, prey, prey])[1:].mean() for s in match.episodes.starts]
    assert found.scores[2, 0] == pytest.approx(np.mean(expected), abs=1e-5)
    assert played(match).fitness == pytest.approx(expected[0], abs=1e-5)
    assert who_plays_whom(match) == "The hunter of generation 1 against the prey of generation 20"

    experiment = chase(names="hunter prey")
    league = round_robin(experiment, [player_of(history, each) for each in (1, 20)], episodes=2)
    first, last = (history.stored_best(each) for each in (1, 20))
    hunting, fleeing = league.match(0, 1).episodes.starts
    scores = modelled_scores(hunting, [first, last])[0], modelled_scores(fleeing, [last, first])[1]
    assert league.scores[0, 1] == pytest.approx(np.mean(scores), abs=1e-5)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (
            {"optimizer.kind": "novelty", "world.kind": "volleyball"},
            "rivals change in every generation",
        ),
        ({"optimizer.kind": "map-elites", "world.kind": "volleyball"}, "rivals change in every"),
        ({"names": "a " * 65}, "from 1 to 64 agents, not 65"),
        ({"names": "a a", "self_play": True}, "cannot be each other's rivals"),
        ({"champion_of": "pray"}, "rivals.champion_of: no agent is called 'pray'"),
        ({"names": "a a", "rivals.opponents": 3}, "rivals.opponents: this world has no rivals"),
    ],
)
def test_what_cannot_work_says_why(changes, message):
    with pytest.raises(NeurolabError, match=message):
        chase(**changes)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"0 1"', '"0 9"', "opponents.lineups: '0 9'"),
        ('"0 1"', '"1 1"', "with 0 for the watched agent's name"),
        ("watched", "seen", "needs the lists lineups and watched"),
        (
            "[opponents.1.genome]\nweights_1",
            "[opponents.1.genome]\nweights",
            "opponents.1.*weights",
        ),
    ],
)
def test_damaged_opponents_in_a_preset_are_named(old, new, message):
    experiment = chase()
    rival = Player.of("a rival", experiment, np.ones(3))
    text = format_preset(
        Preset("", "", experiment.against(lineups_against(experiment.roster, [rival], 0)))
    )
    assert old in text
    with pytest.raises(NeurolabError, match=message):
        parse_preset(text.replace(old, new))
