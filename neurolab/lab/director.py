"""Choosing what is on show: the newest of a run, or what the user picked."""

from dataclasses import replace

from neurolab.engine.evolution import Evolution
from neurolab.lab.stage import Stage
from neurolab.lab.subject import Subject


class Director:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self.begin(None)

    def begin(self, evolution: Evolution | None) -> None:
        self._evolution, self.is_live = evolution, True
        self._followed: object = None
        self._awaited: int | None = 0

    def await_next(self) -> None:
        """The next generation need not wait for the episode on show to end."""
        self.is_live, self._awaited = True, len(self._evolution.history) if self._evolution else 0

    def go_live(self) -> None:
        self.is_live, self._followed, self._awaited = True, None, 0
        self._stage.player.playing = True

    def play_best(self) -> None:
        if self._show_champion():
            self.is_live, self._stage.player.playing = False, True

    def tick(self, is_finished: bool) -> None:
        """Each episode plays to its end before a newer brain takes over."""
        stage, latest = self._stage, self._evolution.latest if self._evolution else None
        if self._evolution and latest and self.is_live:
            is_awaited = self._awaited is not None and latest.number > self._awaited
            shows_champion = is_finished and not is_awaited
            newest = (latest.number, shows_champion, self._evolution.simulator)
            if newest != self._followed and (stage.is_free or is_awaited):
                self._followed, self._awaited = newest, None
                if not (shows_champion and self._show_champion()):
                    stage.show(Subject.of_individual(latest).under(self._evolution.simulator))
        if stage.is_free and stage.subject:
            stage.show_episode(stage.subject.episode + 1)

    def _show_champion(self) -> bool:
        evolution = self._evolution
        if not (evolution and (champion := evolution.history.champion)):
            return False
        label = f"Champion, from generation {champion.generation:,}"
        subject = Subject.unseen(label, evolution.simulator, champion.genes, champion.generation)
        if evolution.latest and not subject.is_animated:  # other curves hide nothing
            subject = replace(subject, ghosts=Subject.of_individual(evolution.latest).ghosts)
        self._stage.show(subject)
        return True
