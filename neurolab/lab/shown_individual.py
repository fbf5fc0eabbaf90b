"""Choosing the individual on show: the newest best of a run, or one that the user picked."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from neurolab.core.errors import NeurolabError
from neurolab.engine.evaluators.base import Evaluator
from neurolab.engine.evolution import Evolution
from neurolab.engine.generation import Generation
from neurolab.engine.milestones import milestones
from neurolab.engine.past_generations import NotReproducibleError, PastGenerations
from neurolab.engine.replay import Agent
from neurolab.lab.jobs import BackgroundJob
from neurolab.lab.part import LabPart, PartState
from neurolab.lab.playback import Playback
from neurolab.lab.stored_brains import agent_from, state_of_agent
from neurolab.lab.viewpoint import Viewpoint, why_not_followed
from neurolab.worlds.capabilities import MultiAgent, Programmed

_FILM_SECONDS = 15.0
_FILM_SLOWEST = 8.0  # generations a second


class ShownIndividual(LabPart):
    """Tracks which generation and individual are on show, and recalls past generations.

    Each generation was trained on other episodes. So that generations can be compared by eye, one
    that is selected on the timeline plays a test episode, which is the same for all of them.
    """

    stored_as, stores_brains = "shown", True

    shown_generation: Generation | None  # the shown brain's generation, once it is recalled
    population_problem: str = ""  # why that generation cannot be recalled
    selected: int | None  # the generation that the user picked; None while live
    _film: float | None  # the film's position in generations, or None with no film

    def __init__(self, playback: Playback, is_run_finished: Callable[[], bool]) -> None:
        self._playback, self._is_run_finished = playback, is_run_finished
        self._recall: BackgroundJob[Generation] = BackgroundJob("recall")
        self.viewpoint = Viewpoint()
        self.begin(None)

    def open(self) -> None:
        self.viewpoint = Viewpoint()

    @property
    def busy(self) -> bool:
        return self._recall.busy

    @property
    def generation(self) -> int | None:
        """The generation at which the timeline stands."""
        shown = self._shown_or_its_home
        if self.selected or shown is None:
            return self.selected
        if self._found and (shown.unedited or shown).genes is self._found[0].genes:
            return self._found[1]
        return shown.generation

    @property
    def is_filming(self) -> bool:
        return self._film is not None

    def begin(self, evolution: Evolution | None) -> None:
        self._evolution = evolution
        self._past = PastGenerations(evolution.history) if evolution else None
        self._recall.cancel()
        self.shown_generation = None
        self._recalled = 0  # the generation that was last requested from `PastGenerations`
        self._shows_recalled = False  # whether to show the recalled generation's best
        self._test_episode = 0  # the one that selected generations play
        self._found: tuple[Agent, int] | None = None  # as last given to `show_found_brain`
        self._follow(awaited=0)

    def stored_state(self) -> PartState:
        agent = self._playback.agent
        is_held = agent and not (self.is_live or self.selected)
        brain = state_of_agent(agent) if agent and is_held else None
        return {"generation": self.selected, "brain": brain, "agent": self.viewpoint.chosen}

    def restore_state(self, state: PartState) -> None:
        chosen, shown = state.get("agent"), self._playback.agent
        self.viewpoint.chosen = None if chosen is None else int(chosen)
        if state["generation"]:
            self.select(int(state["generation"]))
        elif state["brain"]:
            self.show_brain(self.restored_agent(state["brain"]))
        elif shown and chosen is not None:
            self._show_chosen_agent(shown)
        self._playback.cursor.playing = True

    def restored_agent(self, state: PartState, is_of_run: bool = True) -> Agent:
        """Return a stored brain, which keeps its generation only if the open run has it."""
        return agent_from(state, self._length if is_of_run else 0)

    def await_next(self) -> None:
        """Show the next generation as soon as it exists, even in the middle of an episode."""
        self._follow(awaited=self._length)

    def go_live(self) -> None:
        self._follow(awaited=0)
        self._playback.cursor.playing = True

    def show_brain(self, agent: Agent, rewind: bool = True) -> None:
        """Show this brain, and keep it on show whatever the run does."""
        self.is_live, self.selected, self._film, self._shows_recalled = False, None, None, False
        self._playback.show(agent, rewind)

    def show_found_brain(self, agent: Agent, generation: int) -> None:
        """Play a brain from a front, a map or the tournament, with the timeline at `generation`."""
        self._found = agent, generation
        self.show_brain(agent)
        self._playback.cursor.playing = True

    def watch(self, number: int) -> None:
        """Follow another agent of the world, in this match and in those that the run shows next."""
        if (shown := self._playback.agent) and number != shown.watched:
            seen = self.viewpoint.choose(shown, number)
            self._playback.show(seen, rewind=seen.episode != shown.episode)

    def watch_next(self) -> None:
        """Follow the next of the world's agents that has a brain."""
        shown = self._playback.agent
        if shown is None:
            return
        count = len(MultiAgent.require(shown.experiment.world).agent_roster.agents)
        others = [(shown.watched + step) % count for step in range(1, count)]
        if not (brains := [each for each in others if not why_not_followed(shown, each)]):
            raise NeurolabError("no other agent in this match has a brain to show")
        self.watch(brains[0])

    def hold_still(self) -> None:
        """Keep the current brain on show, so that newer generations do not replace it."""
        if self._playback.agent:
            self.show_brain(self._playback.agent, rewind=False)

    def move_to(self, evaluator: Evaluator) -> None:
        """Show the brain under changed settings. A past generation stays in its own world."""
        shown = self._shown_or_its_home
        is_current = shown and (self.is_live or self._is_tested or shown.edits)
        if shown and is_current and (moved := shown.under(evaluator)) is not shown:
            is_stand_in = shown is not self._playback.agent
            self._playback.show(self.viewpoint.applied_to(moved) if is_stand_in else moved)

    def play_best(self) -> None:
        if agent := self._champion():
            self.show_brain(self.viewpoint.applied_to(agent))
            self._playback.cursor.playing = True

    def select(self, number: int) -> None:
        """Go to generation `number`, and show its best individual from the same start as before.

        The best is shown at once if it is stored. The rest of the generation is rebuilt afterwards.
        """
        if self._length:
            self._film = None
            self._select(min(max(number, 1), self._length))

    def shift(self, generations: int) -> None:
        self.select((self.generation or self._length) + generations)

    def jump(self, direction: int) -> None:
        """Go to the next notable generation, or to the previous one if `direction` is negative.

        These are the run's milestones: its first success, record scores, and changes of settings.
        """
        here = self.generation or self._length
        marks = milestones(self._evolution.history) if self._evolution else []
        beyond = [mark.generation for mark in marks if (mark.generation - here) * direction > 0]
        if beyond:
            self.select(min(beyond, key=lambda number: abs(number - here)))

    def select_rank(self, rank: int) -> None:
        """Show an individual of the shown generation, in the training episodes that ranked it."""
        agent = self._playback.agent
        if self.shown_generation and agent:
            chosen = Agent.of_individual(self.shown_generation, rank)
            is_same_size = not agent.is_unseen and len(agent.episodes) == len(chosen.episodes)
            is_same_set = is_same_size and agent.generation == chosen.generation
            self.show_brain(replace(chosen, episode=agent.episode if is_same_set else 0))

    def toggle_film(self) -> None:
        """Start or stop a slide show of the run, with each generation's best individual in turn.

        Each individual is shown with the whole path that it took from one shared start.
        """
        start = self.selected if self.selected and self.selected < self._length else 1
        self._film = None if self.is_filming or not self._length else float(start)

    def tick(self, seconds: float) -> None:
        playback = self._playback
        if self._film is not None:
            self._run_film(self._film + seconds * max(self._length / _FILM_SECONDS, _FILM_SLOWEST))
        elif self.is_live and self._length:
            self._show_newest(self._is_run_finished())
        if playback.is_free:
            playback.go_on(to_next_episode=self.is_live or self._is_tested)
        if self.is_filming:
            self._stop_recalling()
        else:
            self._find_population()

    def close(self) -> None:
        self._recall.close()

    @property
    def _length(self) -> int:
        return len(self._evolution.history) if self._evolution else 0

    @property
    def _shown_or_its_home(self) -> Agent | None:
        """The brain on show or, if the user follows one of its rivals, the brain that they met."""
        return self._playback.agent and self.viewpoint.home_of(self._playback.agent)

    def _show_chosen_agent(self, agent: Agent, at_end: bool = False) -> None:
        self._playback.show(self.viewpoint.applied_to(agent), at_end=at_end)

    @property
    def _is_tested(self) -> bool:
        """Whether the brain on show goes through the test episodes, as a champion does."""
        agent = self._playback.agent
        return agent is not None and agent.is_unseen and self.selected is None

    def _follow(self, awaited: int) -> None:
        self.is_live, self.selected = True, None
        self._film = None
        self._followed: object = None
        self._awaited: int | None = awaited

    def _show_newest(self, is_finished: bool) -> None:
        """Show the run's newest best brain, once the current episode has played to its end.

        A long episode is cut short, or the first generation would be on show for most of a run.
        """
        assert self._evolution
        latest, length, playback = self._evolution.latest, self._length, self._playback
        is_awaited = self._awaited is not None and length > self._awaited
        # A run that was opened, or that another program is writing, has no population at hand.
        shows_champion = latest is None or (is_finished and not is_awaited)
        newest = (
            self._evolution.history.champion if shows_champion else latest,
            self._evolution.era,
        )
        # The result of a run is shown at once, since that is what the user would save.
        is_result = is_finished and shows_champion
        has_seen_enough = playback.is_free or playback.has_shown_a_glimpse
        if newest == self._followed or not (has_seen_enough or is_awaited or is_result):
            return
        self._followed, self._awaited, self._shows_recalled = newest, None, False
        if latest and not shows_champion:
            self.shown_generation = latest
            best = Agent.of_individual(latest).under(self._evolution.breeding_evaluator)
            self._show_chosen_agent(best)
        elif champion := self._champion():
            self._show_chosen_agent(champion)

    def _champion(self) -> Agent | None:
        evolution = self._evolution
        if not (evolution and (champion := evolution.history.champion)):
            return None
        label = f"Champion, from {evolution.history.name_of(champion.generation)}"
        agent = Agent.unseen(label, evolution.evaluator, champion.genes, champion.generation)
        if evolution.latest and not agent.is_animated:  # a fit also shows the population's curves
            agent = replace(agent, ghosts=Agent.of_individual(evolution.latest).ghosts)
        return agent

    def _select(self, number: int) -> None:
        assert self._past
        self.is_live, self.selected = False, number
        if self.shown_generation and self.shown_generation.number == number:
            self._shows_recalled = False
            self._show_from_same_start(Agent.of_individual(self.shown_generation))
            return
        self._shows_recalled = True
        world = Programmed.of(self._past.history.era_of(number).experiment.world)
        if world and world.would_compile:  # recalling its population does that in the background
            return
        if (genes := self._past.history.stored_best(number)) is not None:
            self._show_from_same_start(self._past.agent(number, genes))

    def _show_from_same_start(self, best: Agent) -> None:
        """Show a generation's best in the test episode that was last on show.

        A start that the user has dragged is kept too. A fit has no start, and is shown as it is.
        """
        shown = self._playback.agent
        if best.is_animated:
            if shown and shown.is_unseen:
                self._test_episode = shown.episode
            if shown and shown.is_unseen and shown.experiment.world == best.experiment.world:
                dragged = tuple(poke for poke in shown.pokes if poke.frame == 0)
                # Each generation has opponents of its own, though the starts are the same.
                episodes = best.evaluator.test_episodes() if best.lineup else shown.episodes
                best = replace(best, episodes=episodes, pokes=dragged)
            else:
                best = replace(best, episodes=best.evaluator.test_episodes())
            best = replace(best, episode=self._test_episode % len(best.episodes), is_unseen=True)
        self._show_chosen_agent(best, at_end=self.is_filming)

    def _run_film(self, position: float) -> None:
        assert self._past
        self._film, number = position, min(int(position), self._length)
        stored = self._past.history.stored_best_up_to(number) or 1
        if not self._playback.busy and stored != self.selected:
            self._select(stored)
        if position >= self._length + 1:
            self.select(self._length)

    def _stop_recalling(self) -> None:
        self._recall.cancel()
        self._recalled = 0

    def _find_population(self) -> None:
        number = self.generation
        if (
            self._past is None
            or number is None
            or (self.shown_generation and self.shown_generation.number == number)
        ):
            self.shown_generation = self.shown_generation if number else None
            self._stop_recalling()
            return
        self.shown_generation = None
        if self._recalled != number:  # asked once, so that a failure is reported once
            self._recalled = number
            self.population_problem = ""
            self._recall.start(partial(self._past.generation, number))
        try:
            found = self._recall.take()
        except NotReproducibleError as error:
            self.population_problem = str(error)
            if self._past.history.stored_best(number) is None:
                raise
            return
        if found:
            self.shown_generation, shown = found, self._shown_or_its_home
            if self._shows_recalled:
                whole = Agent.of_individual(found)
                if shown and (shown.label, shown.generation) == (whole.label, number):
                    if shown is self._playback.agent:
                        self._playback.show(replace(shown, ghosts=whole.ghosts), rewind=False)
                else:
                    self._show_from_same_start(whole)
                self._shows_recalled = False
