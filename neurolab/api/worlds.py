"""Users' own worlds: checking one, agreeing to run one, and putting a brain in one."""

from pathlib import Path
from typing import Any

from neurolab.api.brains import with_brain
from neurolab.api.experiments import Source, as_preset
from neurolab.api.lessons import experiments_in_lesson, lesson_named
from neurolab.core.errors import NeurolabError
from neurolab.files.brain_file import is_brain_file, problems_of_brain
from neurolab.files.gymnasium import agreeing_to_imports
from neurolab.files.preset import Preset
from neurolab.files.run.file import SUFFIX, RunFile
from neurolab.files.world_file import problems_of, with_world_file
from neurolab.usercode.base import UserClass
from neurolab.usercode.carried import UserCode
from neurolab.usercode.script import CodeError
from neurolab.worlds.own.base import World
from neurolab.worlds.own.world import OwnWorld


def check(source: Source) -> dict[str, Any]:
    """Check a world or a brain of your own for mistakes. Return `ok`, `compiled` and `problems`.

    It looks for errors, for randomness that cannot be replayed, for sensors that are far too
    large, and for actions that make no difference. A world that does not compile is still `ok`,
    and a `NeurolabWarning` names the line that keeps it from compiling. A brain that is given
    alone, as a class or a .py file, is tried in the lander.

    Example:
        print(neurolab.check("my_world.py")["problems"])
    """
    try:
        is_brain = _is_brain(source)
        experiment = (with_brain("lander", source) if is_brain else as_preset(source)).experiment  # type: ignore[arg-type]
        if not experiment.user_code:
            raise NeurolabError(f"{source}: is not a world of your own, or a brain")
        problems, is_compiled = [], True
        if isinstance(world := experiment.world, OwnWorld):
            problems, is_compiled = problems_of(experiment), world.is_compiled
        if isinstance(experiment.brain, UserCode):
            problems = problems or problems_of_brain(experiment)
            is_compiled = is_compiled and experiment.brain.is_exact
    except CodeError as error:
        problems, is_compiled = [str(error)], False
    return {"ok": not problems, "compiled": is_compiled, "problems": problems}


def _is_brain(source: Source) -> bool:
    if isinstance(source, type):
        return issubclass(source, UserClass) and not issubclass(source, World)
    return isinstance(source, str | Path) and is_brain_file(Path(source).expanduser())


def with_world(source: Source, world: str | Path) -> Preset:
    """Return a preset with its world's code replaced by a .py file, which is run.

    Settings that were changed in the preset carry over.

    Args:
        world: A .py file. The preset's genome stays if the sensors and actuators are the same.

    Example:
        mine = neurolab.evolve("my_world.py", generations=2)
        print(neurolab.evaluate(neurolab.with_world(mine, "my_world.py")))
    """
    return with_world_file(as_preset(source), Path(world))


def trust(source: Source) -> None:
    """Agree to run the Python code that a preset or a run carries. It can do whatever you can.

    The answer is remembered for exactly that code, in every file that carries it. This also
    agrees to import the module that a Gymnasium environment needs.

    Example:
        from_a_friend = neurolab.load("moon.nlrun")
        neurolab.trust(from_a_friend)
    """
    if lesson := lesson_named(source):
        experiments = experiments_in_lesson(lesson)
    elif isinstance(source, str | Path) and Path(source).suffix.lower() == SUFFIX:
        experiments = [era.experiment for era in RunFile.open(Path(source)).run.history.eras]
    else:
        with agreeing_to_imports():  # reading edited arguments already needs the module
            experiments = [as_preset(source).experiment]
    for experiment in experiments:
        for code in experiment.needing_consent:
            code.trust()
