"""Evolving, evaluating and replaying presets."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from neurolab.core.genes import genome_sha256
from neurolab.core.seeding import MAX_SEED
from neurolab.core.settings import Settings, setting
from neurolab.core.track import Track
from neurolab.engine.assessment import Assessment, assess
from neurolab.engine.evolution import Evolution
from neurolab.engine.simulator import TEST_EPISODES, Simulator
from neurolab.engine.threads import MAX_THREADS, default_threads
from neurolab.files.champion import champion_preset
from neurolab.files.library import bundled_presets, load
from neurolab.files.preset import Preset, write_preset

Source = Preset | str | Path
MAX_TEST_EPISODES = 100_000


class Options(Settings):
    threads: int | None = setting(None, "", 1, MAX_THREADS)
    episodes: int = setting(TEST_EPISODES, "", 1, MAX_TEST_EPISODES)
    episode: int = setting(0, "", 0, MAX_TEST_EPISODES - 1)
    seed: int = setting(0, "", 0, MAX_SEED)


@dataclass(frozen=True, eq=False)
class Result:
    champion: Preset
    test: Assessment  # the champion on unseen episodes
    statistics: np.ndarray  # a record a generation: statistics["best"], ["median"], ...
    seconds: float  # evolving alone, with no start-up or compiling

    def figures(self) -> dict[str, Any]:
        """What `neurolab evolve --json` prints."""
        return {
            "generations": len(self.statistics),
            "episodes": int(self.statistics["episodes"].sum()),
            "steps": int(self.statistics["steps"].sum()),
            "seconds": self.seconds,
            "genome_sha256": genome_sha256(self.champion.genome()),
            **self.test.figures(),
        }


def presets() -> list[str]:
    """The names of the bundled presets."""
    return list(bundled_presets())


def save(preset: Preset, path: str | Path) -> None:
    write_preset(Path(path), preset)


def evolve(
    source: Source,
    *,
    seed: int | None = None,
    generations: int | None = None,
    settings: Mapping[str, Any] | None = None,
    threads: int | None = None,
    progress: Callable[[int, int, float], None] = lambda generation, total, best: None,
) -> Result:
    """Evolve a preset's experiment from scratch. `settings` is like {"world.gravity": 5}."""
    preset, options = as_preset(source), Options.parse({"threads": threads})
    given = {"run.seed": seed, "run.generations": generations}
    changes = {
        **(settings or {}),
        **{key: value for key, value in given.items() if value is not None},
    }
    experiment = preset.experiment.changed(changes)
    evolution, total = Evolution(experiment, options.threads), experiment.run.generations
    history = evolution.history
    evolution.run(
        total, after_each=lambda: progress(len(history), total, history.statistics[-1]["best"])
    )
    assert history.champion is not None
    test = assess(evolution.simulator, history.champion.genes)
    champion = champion_preset(replace(preset, experiment=experiment), history.champion, test)
    return Result(champion, test, history.statistics, evolution.seconds)


def evaluate(source: Source, *, episodes: int = TEST_EPISODES, seed: int = 0) -> dict[str, float]:
    """A genome's mean fitness, and its world's measures, on episodes that no run has met."""
    return assessment(as_preset(source), episodes, seed).figures()


def assessment(preset: Preset, episodes: int, seed: int) -> Assessment:
    options = Options.parse({"episodes": episodes, "seed": seed})
    genes = preset.genome()
    return assess(
        Simulator(preset.experiment, default_threads()), genes, options.episodes, options.seed
    )


def replay(source: Source, *, episode: int = 0, seed: int = 0) -> Track:
    """Every frame of one of the episodes that `evaluate` scores."""
    preset, options = as_preset(source), Options.parse({"episode": episode, "seed": seed})
    simulator = Simulator(preset.experiment)
    episodes = simulator.test_episodes(options.episode + 1, options.seed)
    return simulator.record(preset.genome()[None], episodes.only(options.episode))[0]


def as_preset(source: Source) -> Preset:
    return source if isinstance(source, Preset) else load(source)
