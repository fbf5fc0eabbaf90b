"""A user's brain, from its .py file, as a part of an experiment."""

import ast
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from neurolab.core.errors import NeurolabError, located
from neurolab.core.folders import bundled_folder
from neurolab.core.seeding import key_for
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.experiment import Experiment
from neurolab.files.disk import read_text
from neurolab.usercode.carried import UserCode
from neurolab.usercode.script import CodeError
from neurolab.usercode.siblings import sources_in
from neurolab.usercode.sources import Sources
from neurolab.usercode.trust import is_trusted

if TYPE_CHECKING:  # few commands need it
    from neurolab.brains.own.brain import OwnBrain

_TEMPLATES = {"Neurons that tire": "tiring", "Spiking neurons": "spiking"}


def brain_templates() -> dict[str, Path]:
    """Return the paths of the example brains to start from, by title."""
    folder = bundled_folder("resources") / "brains"
    return {title: folder / f"{name}.py" for title, name in _TEMPLATES.items()}


def locate_brain(name: str | Path, folder: Path = Path()) -> Path:
    """Return the path of a brain's file, or else of the template of that name."""
    templates = {path.stem: path for path in brain_templates().values()}
    if Path(name).suffix.lower() == ".py":
        return folder / Path(name).expanduser()
    if str(name).lower() not in templates:
        raise NeurolabError(
            f"{str(name)!r:.60} is not a .py file, or one of the templates: {', '.join(templates)}."
            " For a built-in kind of brain, set brain.kind."
        )
    return templates[str(name).lower()]


def sources_of(path: Path) -> Sources:
    """Read a world's or a brain's file, and the modules beside it that it imports. Nothing runs."""
    with located(path):
        source = read_text(path)
    return sources_in(path.parent, path.name, source)


def check_trusted(sources: Sources, path: Path) -> None:
    """Raise NeurolabError unless the user has run this file before. Another file has named it."""
    if not is_trusted(sources.code):
        modules = ", ".join(name for name, _ in sources.modules)
        with located(path):
            raise NeurolabError(
                "is Python code that you have not agreed to run. Read it"
                + (f" and the modules that it imports ({modules})" if modules else "")
                + f", and then open it yourself, or run: neurolab check {path.name}"
            )


def defines_brain(sources: Sources) -> bool:
    """Return whether some code defines a brain and no world, going by its text alone."""
    bases = set()
    for _, text in sources.texts:
        # Line by line, so that a file with a mistake elsewhere is still recognised.
        for line in text.splitlines():
            if line.startswith("class ") and len(line) < 200:
                with suppress(SyntaxError, ValueError):
                    heading: Any = ast.parse(f"{line.partition(':')[0]}: pass").body[0]
                    bases |= {ast.unparse(each).rpartition(".")[2] for each in heading.bases}
    return "Brain" in bases and "World" not in bases


def is_brain_file(path: Path) -> bool:
    """Return whether a file defines a brain and no world. Faults are left for its reader."""
    with suppress(NeurolabError, OSError):
        return path.suffix.lower() == ".py" and defines_brain(sources_of(path))
    return False


def brain_of_sources(sources: Sources) -> "OwnBrain":
    """Run a brain's code. Call this only for code that the user has chosen, which is consent."""
    from neurolab.brains.own.brain import OwnBrain

    return OwnBrain.of_sources(sources)


def with_brain_code(experiment: Experiment, sources: Sources) -> Experiment:
    """Run and compile a brain's code, and return the experiment with that brain in it.

    Settings that were changed in the old brain carry over, if the new one has them too.
    """
    if needed := experiment.optimizer.needs_brain:
        raise NeurolabError(
            f"optimizer.kind: {experiment.optimizer.kind} needs a {needed} brain, so it cannot"
            " evolve a brain of your own. Choose another search first."
        )
    brain = brain_of_sources(sources).with_settings_of(experiment.brain)
    new = replace(experiment, brain=brain.with_room_for(experiment.world.ports))
    if reason := new.brain.why_not_runnable:
        raise CodeError(reason)
    return new


def problems_of_brain(experiment: Experiment) -> list[str]:
    """Try out a user's brain in its world, and describe each problem that is found."""
    brain = experiment.brain
    assert isinstance(brain, UserCode)
    evaluator = evaluator_for(experiment)
    count = 32 if brain.is_exact and experiment.world.is_compiled else 2
    genomes = evaluator.network.space.sample(key_for(0, "check"), count)
    try:
        played = evaluator.record(genomes, evaluator.test_episodes(1).only(0))
    except CodeError as error:
        return [str(error)]
    if all((each.activity == each.activity[0]).all() for each in played):
        return [
            f"{brain.file}: no neuron's output ever changed, so evolution has nothing to go by.\n"
            "Use the drive in step, and let output depend on the state."
        ]
    return []
