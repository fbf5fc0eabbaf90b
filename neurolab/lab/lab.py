"""The open experiment and its run. Panels read this, and send it commands."""

import secrets
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from neurolab.core.errors import NeurolabError
from neurolab.core.kernels import compile_all
from neurolab.core.seeding import key_for
from neurolab.engine.evolution import Evolution, check_memory
from neurolab.engine.experiment import Experiment
from neurolab.engine.history import Champion
from neurolab.engine.simulator import Simulator
from neurolab.files.champion import champion_preset
from neurolab.files.fitting import curve_world
from neurolab.files.formats import PRESET, check_preset_name, write_as
from neurolab.files.preset import Preset
from neurolab.lab.director import Director
from neurolab.lab.examiner import Examiner
from neurolab.lab.runner import Runner
from neurolab.lab.stage import Stage
from neurolab.lab.subject import Subject

_SECONDS_BETWEEN_LIVE_TESTS = 1.0
_SECONDS_TO_WAIT_FOR_A_TEST = 2.0


class Lab:
    """No kernel runs before the first `tick`, so a window can be up while they compile."""

    evolution: Evolution | None
    saved_path: Path | None  # where this run's champion was last saved
    _saved_champion: Champion | None
    _ancestor: np.ndarray | None  # what the run is to start from
    _wanted: int | None  # a generation to evolve to, from the next tick

    def __init__(self, preset: Preset) -> None:
        self.problems: deque[Exception] = deque()  # for the window to show
        self.runner = Runner(self.problems.append)
        self.stage = Stage()
        self.director = Director(self.stage)
        self.examiner = Examiner()
        self._simulator: Simulator | None = None  # of the settings as they are, once made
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

    @property
    def can_fine_tune(self) -> bool:
        return self.experiment.can_fine_tune and (
            self.champion is not None or self.preset.genes is not None
        )

    def attempt(self, command: Callable[..., object], *arguments: Any) -> None:
        """Carry out a user's command. If it is refused, the reason goes to `problems`."""
        try:
            command(*arguments)
        except (NeurolabError, MemoryError) as error:
            self.problems.append(error)

    def open(self, preset: Preset, path: Path | None = None) -> None:
        self.preset, self.path, self._opened = preset, path, preset
        self.reset()
        self.stage.player.playing = preset.genes is not None

    def save(self, path: Path) -> None:
        """The settings, with the champion if there is one."""
        check_preset_name(path)
        preset, champion = self.preset, None
        with self._at_rest():
            if self.evolution and (champion := self.champion):
                simulator = self.evolution.simulator
                test = self.examiner.assessment_of(
                    simulator, champion.genes, _SECONDS_TO_WAIT_FOR_A_TEST
                )
                preset = champion_preset(preset, self.evolution.history, test)
        write_as(path, preset, PRESET)
        self.path, self.saved_path, self._saved_champion = path, path, champion

    def shown_preset(self) -> Preset:
        subject = self.stage.subject
        if subject is None:
            raise NeurolabError("no brain is on show yet")
        return Preset(self.preset.title, subject.label, subject.experiment, subject.genes)

    def restarts(self, changes: Mapping[str, Any]) -> bool:
        """Whether `change` would drop the run. Raises if the changes are not valid."""
        return self.evolution is not None and not self.experiment.changed(changes).can_follow(
            self.experiment
        )

    def change(self, changes: Mapping[str, Any]) -> None:
        """A run goes on with the new settings if it can, and is otherwise dropped."""
        old, new = self.experiment, self.experiment.changed(changes)
        if new == old:
            return
        check_memory(new)
        self.preset = self._opened.with_experiment(new)  # its genome is back whenever it fits
        if self.evolution is None or not new.can_follow(old):
            self.reset()
            return
        with self._at_rest():
            is_tuning = self.evolution.era.fine_tuning
            self.evolution.steer(new, is_tuning)
            if new.run.generations != old.run.generations and not is_tuning:
                self.goal = new.run.generations
        self.examiner.try_pilot(new)

    def edit_point(self, handle: int | None, place: tuple[float, float] | None) -> None:
        """Add, move or delete one of the points on show."""
        replay, world = self.stage.replay, curve_world(self.preset)
        if replay is None or replay.subject.experiment.world != world:
            self.director.go_live()  # those points are not today's
            return
        self.change({"world.data": world.with_point(handle, place)})
        self.director.go_live()

    def evolve(self) -> None:
        """Start or go on. After the last generation, go on for as many again."""
        check_memory(self.experiment)
        if self.generations_done >= self.goal:
            self.goal = self.generations_done + self.experiment.run.generations
            if self.evolution:
                self.evolution.steer(self.experiment, fine_tuning=False)
        self._start(self.goal)

    def fine_tune(self) -> None:
        self.pause()
        if self.champion is None:
            self._ancestor = self.preset.genome()
        self._started_evolution().steer(self.experiment, fine_tuning=True)
        self.goal = self.generations_done + self.experiment.fine_tune.steps
        self._start(self.goal)

    def step(self) -> None:
        self.pause()
        self._start(self.generations_done + 1)
        self.director.await_next()

    def pause(self) -> None:
        self._wanted = None
        self.runner.stop()

    def reset(self) -> None:
        self.pause()
        self.evolution = self.saved_path = self._saved_champion = self._simulator = (
            self._ancestor
        ) = None
        self.goal = self.experiment.run.generations
        self.director.begin(None)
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
            self.runner.start(self._started_evolution(), until)
        self.stage.tick(seconds)
        self.director.tick(self.finished)
        self.examiner.tick()
        if self.evolution and (champion := self.champion):
            rest = _SECONDS_BETWEEN_LIVE_TESTS if self.running else 0.0
            self.examiner.watch(self.evolution.simulator, champion.genes, rest)
        elif self._simulator and self.preset.genes is not None:
            self.examiner.watch(self._simulator, self.preset.genes)

    def close(self) -> None:
        self.runner.close()
        self.stage.close()
        self.examiner.close()

    @contextmanager
    def _at_rest(self) -> Iterator[None]:
        """Hold a running evolution still meanwhile."""
        was_running = self.running
        self.pause()
        try:
            yield
        finally:
            if was_running and self.generations_done < self.goal:
                self._wanted = self.goal

    def _start(self, until: int) -> None:
        self._wanted = until
        self.stage.player.playing = True

    def _started_evolution(self) -> Evolution:
        if self.evolution is None:
            self.evolution = Evolution.start(self.experiment, ancestor=self._ancestor)
            self.saved_path = None  # that file holds another brain
            self.director.begin(self.evolution)
        return self.evolution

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
