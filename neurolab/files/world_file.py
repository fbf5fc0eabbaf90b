"""A user's world, from its .py file or from its class, as a preset."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from neurolab.core.errors import NeurolabError, located, suggestion
from neurolab.core.folders import bundled_folder
from neurolab.core.seeding import key_for
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.experiment import Experiment
from neurolab.files.brain_file import check_trusted, sources_of
from neurolab.files.disk import read_bytes, write_bytes
from neurolab.files.named_code import world_of_sources
from neurolab.files.preset import Preset
from neurolab.usercode.data_files import files_tried_in, folder_of, note_folder
from neurolab.usercode.siblings import paths_to_watch, sources_in
from neurolab.usercode.sources import Sources
from neurolab.worlds.capabilities import Programmed
from neurolab.worlds.own.small_runs import small_run_episodes, small_run_tables, states_episodes

if TYPE_CHECKING:  # it brings the compiler of users' worlds, which most commands do not need
    from neurolab.worlds.own.world import OwnWorld

SUFFIX = ".py"
_SPARE_NEURONS = 4  # beside one for each actuator


def run_world_file(path: Path) -> Preset:
    """Run a world's file. Call this only for a file that the user has named, which is consent."""
    return preset_of_sources(sources_of(path))


def read_world_file(path: Path) -> Preset:
    """Run a file that another file names, such as a study, if the user has run its code before."""
    sources = sources_of(path)
    check_trusted(sources, path)
    return preset_of_sources(sources)


def with_world_file(preset: Preset, path: Path) -> Preset:
    """Put a preset in another world. Call this only for a file that the user has named."""
    return preset.with_experiment(
        with_code_of(preset.experiment, world_of_sources(sources_of(path)))
    )


def look_for_data_beside(path: Path, experiments: Iterable[Experiment]) -> None:
    """Let the worlds of a preset or a run find their data files in its folder."""
    for experiment in experiments:
        if (world := Programmed.of(experiment.world)) and world.source_files.data:
            note_folder(world.source_files, path.resolve().parent)


def edited_sources(text: str, name: str, path: Path | None, carried: Sources | None) -> Sources:
    """Return the source files of a user's world, with `text` as the content of the main file.

    Its other files are those beside `path`, or else those that a preset or a run `carried`.
    """
    if path is None and carried:
        with located(name):
            return replace(carried, main=text, folder=folder_of(carried))
    return sources_in(path.parent if path else None, name, text)


def companion_paths(path: Path, text: str) -> set[Path]:
    """Return the paths of a world's modules and data files, including any that are missing."""
    folder = path.parent.resolve()
    return {*paths_to_watch(folder, path.name, text), *files_tried_in(folder)} - {
        folder / path.name
    }


def copy_companions(sources: Sources, path: Path) -> None:
    """Put a world's modules and data beside `path`, where its main file is about to be saved.

    No file is replaced. Nothing is written if the folder has other files of the same names, or a
    module that the world would import there and does not import now.
    """
    folder = path.parent
    wanted = {name: text.encode(errors="replace") for name, text in sources.modules}
    if sources.folder:
        names = [name for name, _ in sources.data if ".." not in Path(name).parts]
        wanted |= {name: read_bytes(sources.folder / name) for name in names}
    modules = dict(sources.modules)
    clashes = [
        name
        for _, text in sources.texts
        for name, found in sources_in(folder, path.name, text).modules
        if found != modules.get(name)
    ]
    for name, content in wanted.items():
        there = read_bytes(folder / name) if (folder / name).exists() else content
        if there.splitlines() != content.splitlines():
            clashes.append(name)
    if clashes:
        raise NeurolabError(
            f"{folder / clashes[0]}: is not this world's file, but the world would use it if it"
            " were saved there. Choose another folder."
        )
    for name, content in wanted.items():
        if not (folder / name).exists():
            with located(folder / name):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
            write_bytes(folder / name, content)


def with_code_of(experiment: Experiment, other: Programmed) -> Experiment:
    """Return the experiment with its world's Python code replaced by that of `other`.

    The experiment keeps its settings. Raises NeurolabError if the new code cannot be run.
    """
    world = Programmed.require(experiment.world).with_code_of(other)
    if reason := world.why_not_runnable:
        raise NeurolabError(reason)
    return Experiment.parse(experiment.tables() | {"world": world.table()})


def preset_of_source(source: str, file: str) -> Preset:
    """Run and compile a user's world from one string of Python, and return a preset for it."""
    return preset_of_sources(sources_in(None, file, source))


def preset_of_sources(sources: Sources) -> Preset:
    """Run and compile a user's world from its source files, and return a preset for it.

    Any mistake in the code is raised as an error.
    """
    world = world_of_sources(sources)
    _ = world.program
    return _preset_of(world)


def template_preset(title: str) -> Preset:
    """Return a preset for one of the bundled `templates`, without compiling it."""
    paths = templates()
    if title not in paths:
        raise NeurolabError(f"there is no {title!r:.60}. {suggestion(title, paths)}")
    return _preset_of(world_of_sources(sources_of(paths[title])))


def _preset_of(world: "OwnWorld") -> Preset:
    tables = {
        "world": world.table(),
        "brain": {"neurons": len(world.ports.actuators) + _SPARE_NEURONS},
    }
    if not (world.would_compile or world.is_compiled):  # a template is compiled later
        if not (world.outline.trials or states_episodes(world.program.script.world)):
            tables["world"]["episodes"] = small_run_episodes(
                world.steps * world.outline.agent_count
            )
        tables |= small_run_tables()
    return Preset(world.title, world.outline.description, Experiment.parse(tables))


def problems_of(experiment: Experiment) -> list[str]:
    """Try out a user's world, and describe each problem that is found in a few lines."""
    from neurolab.worlds.own.checks import problems_in
    from neurolab.worlds.own.script import WorldError
    from neurolab.worlds.own.world import OwnWorld

    world = experiment.world
    assert isinstance(world, OwnWorld)
    try:
        problems = problems_in(world.program)
        evaluator = evaluator_for(experiment)
        count = 100 if world.is_compiled else 2
        genomes = evaluator.network.space.sample(key_for(0, "check"), count)
        evaluator.score(genomes, evaluator.training_episodes(1))
        (trajectory,) = evaluator.record(genomes[:1], evaluator.test_episodes(1).only(0))
        world.check_picture(trajectory)
    except WorldError as error:
        return [str(error)]
    return problems


def templates() -> dict[str, Path]:
    """Return the paths of the example worlds to start from, by title, the simplest first."""
    names = {
        "Phototaxis": "phototaxis",
        "Cart and pole": "cart_pole",
        "Lander": "lander",
        "Hunter and prey": "hunter_and_prey",
        "Swarm": "swarm",
        "Rock, paper, scissors": "rock_paper_scissors",
    }
    folder = bundled_folder("resources") / "worlds"
    return {title: folder / f"{name}{SUFFIX}" for title, name in names.items()}
