"""Creating, opening and saving the Python file of a user's world or brain, from the window."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMenu, QWidget

from neurolab.core.errors import NeurolabError
from neurolab.engine.experiment import Experiment
from neurolab.files.brain_file import brain_templates, is_brain_file, with_brain_code
from neurolab.files.disk import file_name, read_bytes, write_bytes
from neurolab.files.gymnasium import asking_about_imports
from neurolab.files.preset import Preset
from neurolab.files.world_file import SUFFIX, preset_of_sources, templates
from neurolab.gui.dialogs.choices import PathChooser
from neurolab.gui.dialogs.messages import Button, Messages
from neurolab.lab.code.compile_queue import CompileTask
from neurolab.lab.code.source_file import SourceFile
from neurolab.lab.code.world_code import WorldCode
from neurolab.lab.lab import Lab

_SECONDS_TO_WAIT_FOR_A_FILE = 0.05
_Read = TypeVar("_Read")


class WorldFiles:
    """The part of `Documents` that handles the source code of worlds and brains.

    Args:
        may_drop_work: Saves the open work. False if that fails and the user cancels.
        remember: Adds a file to the recent ones.
    """

    def __init__(
        self,
        window: QWidget,
        lab: Lab,
        messages: Messages,
        paths: PathChooser,
        may_drop_work: Callable[[], bool],
        remember: Callable[[Path], None],
    ) -> None:
        self._window, self._lab, self._messages, self._paths = window, lab, messages, paths
        self._may_drop_work, self._remember = may_drop_work, remember
        self._opening: SourceFile | None = None  # the file that was requested most recently

    def list_templates(self, menu: QMenu) -> None:
        for title in templates():
            menu.addAction(f"{title}…", partial(self._lab.attempt, self.new, title))

    def new(self, title: str) -> None:
        template = templates()[title]
        if path := self._ask_for_path("Save your new world", f"my_{template.stem}"):
            write_bytes(path, read_bytes(template))
            self.open(path)

    def list_brain_templates(self, menu: QMenu) -> None:
        for title in brain_templates():
            menu.addAction(f"{title}…", partial(self._lab.attempt, self.new_brain, title))

    def new_brain(self, title: str) -> None:
        template = brain_templates()[title]
        if path := self._ask_for_path("Save your new neuron", f"my_{template.stem}"):
            write_bytes(path, read_bytes(template))
            self._open_brain(path)

    def _open_brain(self, path: Path) -> None:
        """Compile a brain's file in the background, and put it in the open experiment."""
        lab, file = self._lab, SourceFile.read(path)
        if reason := lab.code.why_not_open:
            raise NeurolabError(reason)

        def work() -> dict[str, Any]:
            lab.code.printed.take()
            new = with_brain_code(lab.document.experiment, file.sources(file.saved))
            return {"brain": new.brain.table()}

        def take(changes: dict[str, Any]) -> None:
            if not lab.restarts(changes) or self._may_drop_work():
                lab.change(changes)
                lab.brain_code.show(file)

        done = partial(self._later, take)
        lab.compiling.add(CompileTask(f"Compiling {file.name}…", work, done, lab.problems.add))

    def open(self, path: Path) -> None:
        """Compile a world's or a brain's file in the background, and open it.

        This runs the file's code, so call it only for a file that the user has just chosen.
        """
        if is_brain_file(path):
            self._open_brain(path)
            return
        file = self._opening = SourceFile.read(path)

        def work() -> Preset | None:
            self._lab.code.printed.take()
            return preset_of_sources(file.sources(file.saved)) if file is self._opening else None

        self._lab.compiling.add(
            CompileTask(
                f"Compiling {file.name}…",
                work,
                partial(self._later, self._open_compiled, file),
                partial(self._later, self._open_broken, file),
            )
        )

    def when_compiled(self, experiment: Experiment, then: Callable[[], object]) -> None:
        """Call `then` once the experiment's code has been compiled in the background.

        If it has no trusted code to compile, `then` is called at once and no code runs.
        """
        if any(
            code not in self._lab.document.experiment.user_code for code in experiment.user_code
        ):
            self._lab.code.printed.take()
        if not (due := [code for code in experiment.user_code if code.would_compile]):
            then()
            return
        self._lab.compiling.add(
            CompileTask(
                f"Compiling {due[0].file}…",
                lambda: [code.why_not_runnable for code in due],
                lambda reason: self._later(then),
                self._lab.problems.add,
            )
        )

    def when_read(
        self, name: str, read: Callable[[], _Read], then: Callable[[_Read], object]
    ) -> None:
        """Call `read` in the background, where it may also compile worlds, and then `then`."""
        queue, done = self._lab.compiling, partial(self._later, then)
        queue.add(CompileTask(f"Opening {name}…", read, done, self._lab.problems.add))
        queue.advance(_SECONDS_TO_WAIT_FOR_A_FILE)

    def save(self) -> bool:
        file = self._lab.shown_code.file
        if file is None or file.path is None:
            return self.save_as()
        if file.would_overwrite:
            question = f"Another program has changed {file.name}. Replace its changes with yours?"
            if self._messages.ask(question, Button.Yes | Button.No, Button.No) != Button.Yes:
                return False
        return self._save_to(file.path)

    def save_as(self) -> bool:
        code = self._lab.shown_code
        if code.file is None:
            return False
        if code.is_of_open_world and self._lab.consent.withheld:
            raise NeurolabError("saving code runs it, so read it and agree to run it first")
        name = file_name(code.file.name.removesuffix(SUFFIX))
        path = self._ask_for_path("Save the code", name)
        return path is not None and self._save_to(path)

    def take_waiting(self) -> None:
        """Switch to code that the open brains do not fit. Their run stays as an earlier run."""
        code = self._lab.shown_code
        file, preset = code.file, code.waiting
        if not (file and preset and self._may_drop_work()):
            return
        if code.is_of_open_world:
            code.start_afresh()
        else:
            code.close_broken()  # the file moves to a piece of work of its own
            self._show(file, preset)

    def close_broken(self) -> None:
        """Close a file that failed to open, and return to the previous experiment."""
        if self._may_drop_broken():
            self._lab.code.close_broken()

    def _may_drop_broken(self) -> bool:
        """Keep any unsaved edits to a file that failed to open, as a separate piece of work."""
        code = self._lab.code
        if code.file and code.is_modified and not code.is_of_open_world:
            try:
                self._lab.work.keep_apart(code.file.name, code)
            except NeurolabError as error:
                return self._messages.may_lose(code.file.name, str(error))
        return True

    def with_shown_code(self, command: Callable[[], object]) -> None:
        """Run a command once the world and the brain use the code in the editor, saved or not.

        If that code cannot run, the user is told why, and the command is dropped.
        """
        lab = self._lab
        code = lab.code if lab.code.has_unapplied_code else lab.brain_code
        if lab.compiling.busy:
            lab.compiling.then(partial(self._later, self.with_shown_code, command))
        elif lab.consent.modules and lab.code.is_of_open_world:
            if self._agrees_to_imports():
                command()
        elif lab.consent.withheld and lab.code.is_of_open_world:
            command()  # the editor shows the code that awaits consent, so nothing may be applied
        elif code.file and code.has_unapplied_code:
            code.apply()
            after = partial(self._later, self._after_applying, code, code.file.text, command)
            lab.compiling.then(after)
        else:
            command()

    def ask_about_imports_later(self) -> None:
        self._later(self._agrees_to_imports)

    def _agrees_to_imports(self) -> bool:
        """Ask whether the modules that the open file names may be imported, unless none waits."""
        if modules := self._lab.consent.modules:
            if not self._may_import(" and ".join(modules)):
                return False
            if modules is self._lab.consent.modules:  # no other file has opened in the meantime
                self._lab.consent.agree_to_imports()
        return True

    def asking_about_imports(self) -> AbstractContextManager[None]:
        """Return a context in which to read a file, such as a lesson, that may need a module."""
        return asking_about_imports(self._may_import)

    def _may_import(self, modules: str) -> bool:
        question = (
            f"This file's environment needs the Python module {modules}. Importing it runs its"
            " code, which can do anything that you can on this computer. Import it?"
        )
        return self._messages.ask(question, Button.Yes | Button.No, Button.No) == Button.Yes

    def _after_applying(self, code: WorldCode, text: str, command: Callable[[], object]) -> None:
        if code.file is None or code.file.text != text or not code.has_unapplied_code:
            self.with_shown_code(command)  # the code was applied, or the user has edited it again
        elif code.mistake:
            self._messages.show_error(NeurolabError(f"This code cannot run. {code.mistake}"))
        elif code.is_of_open_world:
            raise NeurolabError(
                f"{code.why_waiting} Press Start Afresh in the Code panel, or undo that change."
            )
        else:
            self.take_waiting()
            if code.is_of_open_world:
                command()

    def _open_compiled(self, file: SourceFile, preset: Preset | None) -> None:
        if preset and file is self._opening and self._may_drop_work():
            self._show(file, preset)

    def _show(self, file: SourceFile, preset: Preset) -> None:
        self._lab.open(preset, file.path)
        self._lab.code.open(file)
        self._lab.playback.cursor.playing = True
        if file.path:
            self._remember(file.path)

    def _open_broken(self, file: SourceFile, error: NeurolabError) -> None:
        if file is self._opening and self._may_drop_broken():
            self._lab.run.pause()
            self._lab.code.open_broken(file, error)

    def _ask_for_path(self, title: str, name: str) -> Path | None:
        path = self._paths.to_save(title, name, SUFFIX)
        if path and path.suffix.lower() != SUFFIX:
            raise NeurolabError(f"{path}: the file's name should end in {SUFFIX}")
        return path

    def _save_to(self, path: Path) -> bool:
        try:
            self._lab.shown_code.save(path)
        except NeurolabError as error:
            self._messages.show_error(error)
            return False
        self._remember(path)
        return True

    def _later(self, command: Callable[..., object], *arguments: object) -> None:
        """Run a command after this frame. A dialog opened within a frame would stop all frames."""
        QTimer.singleShot(0, self._window, lambda: self._lab.attempt(command, *arguments))
