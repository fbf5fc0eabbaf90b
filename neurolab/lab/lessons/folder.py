"""A lesson's folder, in which each preset, view, run and picture is named by its content."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from neurolab.core.errors import NeurolabError, located
from neurolab.engine.experiment import Experiment
from neurolab.files.bundled import bundled_presets
from neurolab.files.disk import read_bytes
from neurolab.files.lessons.archive import ATTACHMENT, attach
from neurolab.files.lessons.own_data import with_data_found
from neurolab.files.lessons.pictures import read_picture, suffix_of
from neurolab.files.library import load_beside
from neurolab.files.preset import Preset, format_preset, parse_preset
from neurolab.files.run.file import SUFFIX, RunFile, thin_autosave
from neurolab.files.run.schema import Run
from neurolab.files.work.attachments import AttachmentReader, AttachmentWriter
from neurolab.lab.lessons.view import RecordedView, explaining_damage

_LARGEST_WHOLE_RUN = 5_000_000  # bytes; a larger run keeps only a few dozen stored generations


class FolderReader:
    """Reads the files that a lesson's steps name. No code is run.

    Args:
        script: The lesson's TOML, beside which those files are.
        packed: The one file that they were unpacked from. Its steps may name no other file.
    """

    def __init__(self, script: Path, packed: Path | None = None) -> None:
        self._script, self._packed = script, packed
        self._attachments = AttachmentReader(script.parent)
        self._runs: dict[str, Run] = {}
        self._with_data = _once_each(
            partial(with_data_found, attachments=script.parent, beside=(packed or script).parent)
        )

    def preset(self, name: str) -> Preset:
        if ATTACHMENT.fullmatch(name):
            preset = parse_preset(self._content_of(name).decode(errors="replace"))
            return replace(preset, experiment=self._with_data(preset.experiment))
        if self._packed and not is_bundled_name(name):
            raise NeurolabError(f"{name!r:.60} is not in this lesson")
        return load_beside(name, self._script)

    def picture(self, name: str) -> bytes:
        if self._packed:
            self._content_of(name)
        with located(name):
            return read_picture(self._script.parent / name)

    def view(self, name: str) -> RecordedView:
        with explaining_damage():
            state = self._attachments.read(json.loads(self._content_of(name)))
            run = state.pop("run")
            view = RecordedView(**state, run=self._run(run) if run else None)
        return view.with_experiments(self._with_data)

    def _run(self, name: str) -> Run:
        if name not in self._runs:
            self._content_of(name)
            try:
                self._runs[name] = RunFile.open(self._script.with_name(name)).run
            except NeurolabError as error:
                cause = str(error).partition(f"{name}: ")[2]  # its folder may be a temporary one
                raise NeurolabError(f"its run cannot be read: {cause}") from None
        return self._runs[name]

    def _content_of(self, name: str) -> bytes:
        if not (ATTACHMENT.fullmatch(name) and self._script.with_name(name).is_file()):
            raise NeurolabError(f"{name!r:.60} is not in this lesson")
        return read_bytes(self._script.with_name(name))


class FolderWriter:
    """Writes the files of a lesson's steps, and returns their names.

    Args:
        prepare: Is given every experiment, and returns it as it is to be written.
    """

    def __init__(self, folder: Path, prepare: Callable[[Experiment], Experiment]) -> None:
        self._folder, self._prepare = folder, _once_each(prepare)

    def preset(self, preset: Preset) -> str:
        text = format_preset(replace(preset, experiment=self._prepare(preset.experiment)))
        return attach(self._folder, text.encode(errors="replace"), ".toml")

    def picture(self, picture: bytes) -> str:
        return attach(self._folder, picture, suffix_of(picture))

    def view(self, view: RecordedView) -> str:
        view = view.with_experiments(self._prepare)
        state, _ = AttachmentWriter(self._folder).write(view.state)
        state["run"] = self._run(view.run) if view.run else ""
        return attach(self._folder, json.dumps(state).encode(), ".json")

    def _run(self, run: Run) -> str:
        with TemporaryDirectory(prefix="neurolab-lesson-") as folder:
            path = Path(folder) / f"run{SUFFIX}"
            RunFile.create(path, replace(run, is_autosave=True)).release()
            if path.stat().st_size > _LARGEST_WHOLE_RUN:
                thin_autosave(path)
            return attach(self._folder, path.read_bytes(), SUFFIX)


def is_bundled_name(name: str) -> bool:
    """Return whether a step's `preset` is a name that means the same on every computer."""
    return name.lower() in bundled_presets()


def _once_each(change: Callable[[Experiment], Experiment]) -> Callable[[Experiment], Experiment]:
    """Return `change` with a memory, so that brains which share an experiment still share one."""
    known: dict[int, tuple[Experiment, Experiment]] = {}  # holding the first keeps its id its own

    def changed(experiment: Experiment) -> Experiment:
        if id(experiment) not in known:
            known[id(experiment)] = experiment, change(experiment)
        return known[id(experiment)][1]

    return changed
