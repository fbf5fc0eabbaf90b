"""The brain on show, and the replay of its episode."""

from dataclasses import replace
from functools import partial

import numpy as np

from neurolab.brains.base import Element
from neurolab.engine.evaluators.base import Scores
from neurolab.engine.replay import Agent, Replay
from neurolab.lab.jobs import BackgroundJob, BackgroundValue
from neurolab.lab.part import LabPart
from neurolab.lab.time_cursor import TimeCursor
from neurolab.worlds.capabilities import Pokable

_SECONDS_FOR_A_CURVE = 0.15
_SECONDS_FOR_A_GLIMPSE = 8.0  # of a long episode
_SECONDS_OF_A_LONG_EPISODE = 20.0
# The last world's replay stays on show for this long while a new world's is recorded, so that
# "Getting ready" does not flash by whenever an experiment is opened.
_SECONDS_TO_KEEP_LAST_WORLD = 0.3


class Playback(LabPart):
    """Records an episode of the brain on show in the background, and plays it."""

    def __init__(self) -> None:
        self.cursor = TimeCursor()
        self.agent: Agent | None = None  # newer than `replay` while its episode is recorded
        self.replay: Replay | None = None
        self.is_outdated = True  # the brain on show is from an earlier document or run
        self.selected_part: Element | None = None
        self._recorder: BackgroundJob[Replay] = BackgroundJob("replay")
        self._outcomes: BackgroundValue[Scores] = BackgroundValue("outcomes")
        self._rewind = True  # the next replay begins at its first frame
        self._at_end = False  # the next replay is shown at its last frame
        self._repeats = False  # the user picked this episode
        self._wants_worst = False
        self._seconds_shown = 0.0

    @property
    def busy(self) -> bool:
        return self._recorder.busy or self._wants_worst

    @property
    def is_free(self) -> bool:
        """Whether the brain on show has been shown for long enough to be replaced."""
        if self.busy or self.agent is None:
            return False
        return (
            self.cursor.is_over
            if self.agent.is_animated
            else self._seconds_shown > _SECONDS_FOR_A_CURVE
        )

    @property
    def has_shown_a_glimpse(self) -> bool:
        """Whether a long episode may give way to a newer brain before it ends.

        It never does while the user has paused it, poked it, or picked it by hand.
        """
        replay, cursor = self.replay, self.cursor
        if self.busy or replay is None or replay.agent.pokes or self._repeats or not cursor.playing:
            return False
        speed = replay.agent.experiment.world.replay_speed
        seconds = min(self._seconds_shown, cursor.frame / speed)
        is_long = cursor.last_frame / speed > _SECONDS_OF_A_LONG_EPISODE
        return is_long and seconds > _SECONDS_FOR_A_GLIMPSE

    def show(self, agent: Agent, rewind: bool = True, at_end: bool = False) -> None:
        if self.agent and not agent.is_wired_like(self.agent):
            self.selected_part = None
        self._rewind = agent.is_animated and (rewind or (self._recorder.busy and self._rewind))
        self.agent, self._at_end, self._seconds_shown = agent, at_end, 0.0
        self._repeats, self._wants_worst = self._repeats and not rewind, False
        self._recorder.start(partial(Replay.to_watch, agent))

    def clear(self) -> None:
        """Show no brain, as at launch."""
        self._recorder.cancel()
        self.agent = self.replay = self.selected_part = None
        self._wants_worst = False

    def select(self, element: Element | None) -> None:
        if self.replay and self.agent and self.replay.agent.is_wired_like(self.agent):
            self.selected_part = element

    def show_episode(self, episode: int) -> None:
        """Play the episode that the user picked, and keep repeating it."""
        if self.agent and self.agent.is_animated:
            self.show(replace(self.agent, episode=episode % len(self.agent.episodes), pokes=()))
            self._repeats = True

    def show_worst_episode(self) -> None:
        self._wants_worst = self.agent is not None and self.agent.is_animated

    def go_on(self, to_next_episode: bool) -> None:
        """Replay the finished episode, or move to the next one unless the user picked this one."""
        if self.agent and self.agent.is_animated:
            repeats = self._repeats
            onward = 1 if to_next_episode and not repeats else 0
            self.show_episode(self.agent.episode + onward)
            self._repeats = repeats

    def poke(self, handle: int | None, x: float, y: float) -> None:
        """Replay the episode with the user's drag or shove at the cursor. No score changes."""
        replay = self.replay
        if replay is None or self.busy:
            return
        agent, frame = replay.agent, self.cursor.frame
        world = Pokable.of(agent.experiment.world)
        pokes = world.poked(replay.trajectory, frame, handle, x, y) if world else []
        if not pokes or (pokes[0].frame > 0 and frame == self.cursor.last_frame):
            return
        earlier = [poke for poke in agent.pokes if poke.frame <= pokes[0].frame]
        self.show(
            replace(agent, pokes=(*earlier, *pokes), ghosts=np.empty((0, 0))),
            rewind=pokes[0].frame < frame,
        )
        self.cursor.playing = True

    def outcomes(self) -> Scores | None:
        """Return the shown brain's scores in each of its episodes, or None until they are ready."""
        agent = self.agent
        if agent is None or not agent.is_animated:
            return None
        return self._outcomes.get(
            (agent.evaluator, agent.genes, agent.held, agent.episodes),
            lambda cancel: agent.evaluator.score_each(
                agent.genes[None], agent.episodes, cancel, agent.held
            ),
        )

    def tick(self, seconds: float) -> None:
        self._seconds_shown += seconds
        if self._shows_another_world and self._seconds_shown > _SECONDS_TO_KEEP_LAST_WORLD:
            self.replay = None
        if self._wants_worst and (outcomes := self.outcomes()):
            self.show_episode(int(outcomes.fitness[0].argmin()))
        if self.replay and self.replay.agent.is_animated:
            self.cursor.advance(seconds)
        if replay := self._recorder.take():
            self.replay = replay
            self.cursor.load(
                len(replay.trajectory), replay.agent.experiment.world.replay_speed, self._rewind
            )
            if self._at_end and replay.agent.is_animated:
                self.cursor.seek(self.cursor.last_frame)

    @property
    def _shows_another_world(self) -> bool:
        """Whether the last experiment's replay is still on show while this one's is recorded."""
        if not (self.agent and self.replay and self._recorder.busy):
            return False
        new, old = self.agent.experiment.world, self.replay.agent.experiment.world
        return type(new) is not type(old) or not new.reads_like(old)

    def close(self) -> None:
        self._recorder.close()
        self._outcomes.close()
