"""The kinds of file that hold a brain."""

import warnings
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from neurolab.core.errors import NeurolabError, NeurolabWarning, located
from neurolab.files import world_file
from neurolab.files.champion import run_as_preset
from neurolab.files.disk import read_text, write_bytes
from neurolab.files.gymnasium import environment_id_in, preset_of_id
from neurolab.files.lessons import archive
from neurolab.files.preset import IsAssignmentError, Preset
from neurolab.files.run.file import SUFFIX, RunFile
from neurolab.files.tables import workbook
from neurolab.worlds.capabilities import Supervised

TABLE_SUFFIXES = (".csv", ".tsv", ".arff", *workbook.SUFFIXES)


@dataclass(frozen=True)
class Format:
    """One kind of file, with its reader and its writer."""

    name: str
    suffixes: tuple[str, ...]
    module: str  # in `files`, with `read` and `encode`; it is imported at first use
    brain: str = ""  # for another program's format, the one kind of brain that it holds
    keeps_held: bool = False  # whether it can store silenced or clamped neurons
    is_code: bool = False  # source code, which can be written but not read
    refers_to_files: bool = False  # by their paths from the folder that it is saved in

    def read(self, path: Path) -> Preset:
        if self.is_code:
            raise NeurolabError(
                "is code for another program. To open a brain here, save it as a preset."
            )
        return import_module(f"neurolab.files.{self.module}").read(path)

    def encode(self, saved: Preset, env: Any = None, folder: Path | None = None) -> bytes:
        module = import_module(f"neurolab.files.{self.module}")
        if self.refers_to_files:
            return module.encode(saved, folder)
        return module.encode(saved, env) if self.is_code else module.encode(saved)

    def left_out(self, saved: Preset) -> list[str]:
        """Name the parts of a brain that this format has no place for, if its module knows any."""
        module = import_module(f"neurolab.files.{self.module}")
        return module.left_out(saved) if hasattr(module, "left_out") else []


PRESET = Format("Preset", (".toml",), "preset", keeps_held=True, refers_to_files=True)
OPENBRAIN = Format("OpenBrain brain", (".brain", ".bin", ""), "foreign.openbrain", brain="matrix")
CONVNETJS = Format("ConvNetJS network", (".json",), "foreign.convnetjs", brain="layered")
BEER = Format("CTRNN circuit", (".ns",), "foreign.beer", brain="ctrnn")
PYTHON = Format("Python", (".py",), "code.python", keeps_held=True, is_code=True)
C = Format("C", (".c",), "code.c", keeps_held=True, is_code=True)
FORMATS = (PRESET, CONVNETJS, BEER, OPENBRAIN, PYTHON, C)


def read_any(path: Path, reads_rows: bool = True) -> Preset:
    """Read a file of any kind, and run no code that the user has not run before.

    A fit's rows are read from the table that it refers to, unless `reads_rows` is false.
    """
    if (name := environment_id_in(path.as_posix())) is not None:
        found = preset_of_id(name)
    elif path.suffix.lower() == world_file.SUFFIX:
        return world_file.read_world_file(path)
    elif path.suffix.lower() == SUFFIX:
        found = run_as_preset(RunFile.open(path).run)
    else:
        with located(path):
            if archive.is_packed(path):
                raise NeurolabError("is a lesson. Open it in the window, or export it as a page.")
            if path.suffix.lower() in TABLE_SUFFIXES:
                raise NeurolabError(
                    f"is a table. To fit it: neurolab evolve curve-fit --data {path.name}"
                )
            found = _read_by_format(path)
        world_file.look_for_data_beside(path, [found.experiment])
        if Supervised.of(found.experiment.world):
            from neurolab.files.tables.linked import with_linked_table  # only a fit needs it

            found = with_linked_table(found, path.resolve().parent, reads_rows)
    if found.notice:
        warnings.warn(found.notice, NeurolabWarning, stacklevel=2)
    return found


def write_as(path: Path, saved: Preset, chosen: Format | None = None, env: Any = None) -> str:
    """Write a brain, by default in the format that the name's ending stands for.

    Args:
        env: For code, the brain's Gymnasium environment, where no ID names it.

    Returns:
        A notice for the user if the file lacks a part of the brain, and otherwise nothing.
    """
    with located(path):
        if not (chosen := chosen or _format_of(path)):
            endings = ", ".join(f"{known.suffixes[0]} ({known.name})" for known in FORMATS)
            raise NeurolabError(f"the name must end in one of {endings}")
        if saved.held and not chosen.keeps_held:
            raise NeurolabError(f"{chosen.name} files cannot hold a silenced or clamped neuron")
        content, lost = chosen.encode(saved, env, path.resolve().parent), chosen.left_out(saved)
    write_bytes(path, content)
    if not lost:
        return ""
    return (
        f"{path.name} holds only part of this brain, because the format has no place for"
        f" {' or '.join(lost)}. A preset, Python or C keeps all of it."
    )


def foreign_format(saved: Preset) -> Format:
    """Return the format of the other program that this kind of brain comes from."""
    for known in FORMATS:
        if known.brain == saved.experiment.brain.kind:
            return known
    raise NeurolabError("no other program has a format for this brain. Save it as a preset.")


def check_preset_name(path: Path) -> None:
    """Refuse a preset's name that has another format's ending, since it would not open again."""
    is_other_brain = _format_of(path) not in (PRESET, OPENBRAIN, None)
    if is_other_brain or path.suffix.lower() in (*TABLE_SUFFIXES, SUFFIX, world_file.SUFFIX):
        raise NeurolabError(f"{path}: a preset's name should end in .toml")


def _read_by_format(path: Path) -> Preset:
    """Read a file in whichever format it has. An assignment gives its starting preset."""
    try:
        return _format_to_read(path).read(path)
    except IsAssignmentError:
        from neurolab.files.assignment import parse_assignment  # few commands need it

        return parse_assignment(read_text(path), path.stem).preset


def _format_of(path: Path) -> Format | None:
    return next((known for known in FORMATS if path.suffix.lower() in known.suffixes), None)


def _format_to_read(path: Path) -> Format:
    """Choose a format by the name's ending, or by the content if the ending says nothing."""
    known = _format_of(path) or OPENBRAIN
    if known is not OPENBRAIN or not path.is_file():
        return known
    if _begins_like_a_preset(path):
        return PRESET
    from neurolab.files.foreign import beer

    return BEER if beer.is_circuit(path) else OPENBRAIN


def _begins_like_a_preset(path: Path) -> bool:
    with path.open("rb") as file:
        beginning = file.read(4096).replace(b"\0", b"").lower()
    return b"format" in beginning or b"preset" in beginning
