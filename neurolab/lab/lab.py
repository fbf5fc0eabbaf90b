"""The open experiment, its run, and what is on show. Panels read this, and send it commands."""

import secrets
from collections import deque
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from neurolab.core.kernels import compile_all
from neurolab.core.seeding import key_for
from neurolab.engine.evolution import Evolution, check_memory
from neurolab.engine.experiment import Experiment
from neurolab.engine.history import Champion
from neurolab.engine.simulator import Simulator
from neurolab.files.champion import champion_preset
from neurolab.files.preset import Preset, write_preset
from neurolab.lab.examiner import Examiner
from neurolab.lab.runner import Runner
from neurolab.lab.stage import Stage
from neurolab.lab.subject import Subject

_SECONDS_BETWEEN_LIVE_TESTS = 1.0
_SECONDS_TO_WAIT_FOR_A_TEST = 2.0


class Lab:
    """No kernel runs before the first `tick`, so a window can be up while they compile."""

    saved_path: Path | None  # where this run's champion was last saved
    _saved_champion: Champion | None
    _wanted: int | None  # a generation to evolve to, from the next tick
    _show_at_once_after: int | None  # any later generation need not wait for the episode to end

    def __init__(self, preset: Preset) -> None:
        self.problems: deque[Exception] = deque()  # from other threads, for the window to show
        self.runner = Runner(self.problems.append)
        self.stage = Stage()
        self.examiner = Examiner()
        self.open(preset)

    @property
    def experiment(self) -> Experiment:
        return self.preset.experiment

    @property
    def generations_done(self) -> int:
        return len(self.evolution.history) if self.evolution else 0

    @property
    def champion(self) -> Champion | None:
        return self.evolution.history.champion if self.evolution else None

    @property
    def has_unsaved_champion(self) -> bool:
        return self.champion is not self._saved_champion

    @property
    def running(self) -> bool:
        return self.runner.running or self._wanted is not None

    @property
    def finished(self) -> bool:
        if self.evolution is None or self.running:
            return False
        return self.generations_done >= self.goal or self.evolution.reached_target

    def open(self, preset: Preset, path: Path | None = None) -> None:
        self.preset, self.path = preset, path
        self.reset()
        self.stage.player.playing = preset.genes is not None

    def save(self, path: Path) -> None:
        """The settings, with the champion if there is one."""
        preset, champion = self.preset, self.champion
        if self.evolution and champion:
            simulator = self.evolution.simulator
            test = self.examiner.assessment_of(
                simulator, champion.genes, _SECONDS_TO_WAIT_FOR_A_TEST
            )
            preset = champion_preset(preset, champion, test)
        write_preset(path, preset)
        self.path, self.saved_path, self._saved_champion = path, path, champion

    def restarts(self, changes: Mapping[str, Any]) -> bool:
        """Whether `change` would drop the run. Raises if the changes are not valid."""
        check_memory(self.experiment.changed(changes))
        return self.evolution is not None and set(changes) != {"run.generations"}

    def change(self, changes: Mapping[str, Any]) -> None:
        restarts = self.restarts(changes)
        self.preset = self.preset.with_experiment(self.experiment.changed(changes))
        if restarts or self.evolution is None:
            self.reset()
        else:
            self.goal = self.experiment.run.generations
            if self.running:
                self._wanted = self.goal

    def evolve(self) -> None:
        """Start or go on. After the last generation, go on for as many again."""
        check_memory(self.experiment)
        if self.generations_done >= self.goal:
            self.goal = self.generations_done + self.experiment.run.generations
        self._start(self.goal)

    def step(self) -> None:
        self.pause()
        self._start(self.generations_done + 1)
        self._show_at_once_after = self.generations_done

    def pause(self) -> None:
        self._wanted = None
        self.runner.stop()

    def reset(self) -> None:
        self.pause()
        self.evolution: Evolution | None = None
        self.goal = self.experiment.run.generations
        self.saved_path = None
        self._saved_champion = None
        self._simulator: Simulator | None = None
        self._on_show: tuple[int, bool] | None = None
        self._show_at_once_after = 0
        self.examiner.forget()

    def new_seed(self) -> None:
        self.change(
            {"run.seed": (self.experiment.run.seed + 1 + secrets.randbelow(99_999)) % 100_000}
        )

    def tick(self, seconds: float) -> None:
        """Move on by one frame."""
        if self._simulator is None:
            self._prepare()
        if self._wanted is not None:
            until, self._wanted = self._wanted, None
            self.evolution = self.evolution or Evolution(self.experiment)
            self.runner.start(self.evolution, until)
        self.stage.tick(seconds)
        self.examiner.tick()
        self._follow_run()
        if self.evolution and (champion := self.champion):
            rest = _SECONDS_BETWEEN_LIVE_TESTS if self.running else 0.0
            self.examiner.watch(self.evolution.simulator, champion.genes, rest)
        elif self._simulator and self.preset.genes is not None:
            self.examiner.watch(self._simulator, self.preset.genes)

    def close(self) -> None:
        self.runner.close()
        self.stage.close()
        self.examiner.close()

    def _start(self, until: int) -> None:
        self._wanted = until
        self.stage.player.playing = True

    def _prepare(self) -> None:
        compile_all()  # loading them later would stall a run
        self._simulator = simulator = Simulator(self.experiment)
        if self.preset.genes is not None:
            self.stage.show(Subject.unseen(self.preset.title, simulator, self.preset.genes))
        else:
            (genes,) = simulator.network.space.sample(
                key_for(self.experiment.run.seed, "untrained"), 1
            )
            self.stage.show(Subject.unseen("A random brain: press Evolve", simulator, genes))
        self.examiner.try_pilot(self.experiment)

    def _follow_run(self) -> None:
        """Each episode plays to its end before a newer brain takes over."""
        stage, evolution = self.stage, self.evolution
        latest = evolution.latest if evolution else None
        newest = (latest.number, self.finished) if latest else None
        is_awaited = (
            latest
            and self._show_at_once_after is not None
            and latest.number > self._show_at_once_after
        )
        if (
            evolution
            and latest
            and newest != self._on_show
            and (stage.episode_is_over or is_awaited)
        ):
            self._on_show, self._show_at_once_after = newest, None
            champion = self.champion
            if champion and self.finished and not is_awaited:
                label = f"Champion, from generation {champion.generation:,}"
                stage.show(
                    Subject.unseen(label, evolution.simulator, champion.genes, champion.generation)
                )
            else:
                self._on_show = (latest.number, False)
                stage.show(Subject.best_of(latest, evolution.simulator))
        elif stage.episode_is_over and stage.subject:
            stage.show_episode(stage.subject.episode + 1)
