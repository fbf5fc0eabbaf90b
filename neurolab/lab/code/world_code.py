"""Reloading a user's world when its code changes. A broken edit leaves the world as it was."""

import re
from collections.abc import Callable
from pathlib import Path

from neurolab.core.errors import NeurolabError
from neurolab.core.printed import PRINTED
from neurolab.engine.experiment import Experiment
from neurolab.files.assignment import DESIGN
from neurolab.files.preset import Preset
from neurolab.files.world_file import preset_of_sources, problems_of, with_code_of
from neurolab.lab.code.compile_queue import CompileQueue, CompileTask
from neurolab.lab.code.source_file import SourceFile
from neurolab.lab.document import Document
from neurolab.lab.part import LabPart, PartState
from neurolab.usercode.carried import UserCode
from neurolab.usercode.sources import Sources
from neurolab.worlds.capabilities import Programmed

_SECONDS_BETWEEN_POLLS = 0.1


class WorldCode(LabPart):
    """The code in the Code panel, and the result of running it.

    Args:
        use: Switches the lab to another experiment.
        has_brains: Whether there is a run or a brain that new ports would drop.
    """

    stored_as = "code"
    noun = "world"
    locked_by = DESIGN  # the key with which an assignment locks the code
    why_waiting = "The sensors, actuators or agents have changed, so the brain no longer fits."

    def __init__(
        self,
        document: Document,
        queue: CompileQueue,
        use: Callable[[Experiment], None],
        has_brains: Callable[[], bool],
    ) -> None:
        self._document, self._queue, self._use, self._has_brains = document, queue, use, has_brains
        self.alerts = 0  # counts the times that the user should look at the code
        self.printed = PRINTED  # emptied whenever other code is run
        self._since_poll = 0.0
        self._notice_shown = ""
        self.open()

    @property
    def mistake_line(self) -> int | None:
        """The line number of the error in the world's code, or None if not in the editor's file."""
        return self._line_named_in(self.mistake)

    @property
    def compiling_notice(self) -> str:
        """Why the code in the editor runs uncompiled, or "" if it compiles or opts out."""
        world = self._running
        return world.compiling_notice if world and not self.has_unapplied_code else ""

    @property
    def uncompiled_line(self) -> int | None:
        """The line that `compiling_notice` is about, if it is in the file that the editor shows."""
        return self._line_named_in(self.compiling_notice)

    @property
    def is_modified(self) -> bool:
        return self.file is not None and self.file.is_modified

    @property
    def has_unapplied_code(self) -> bool:
        """Whether the editor shows other code than the open world runs."""
        if not self.is_of_open_world:
            return True
        world = self._running
        if world is None or self.file is None:
            return False
        return self.file.text.splitlines() != world.source.splitlines()

    @property
    def why_not_open(self) -> str:
        """The reason that the file in the code editor is not the open world, or "" if it is.

        Either the file has an error, or it has been fixed and the user has not opened it yet.
        """
        if self.is_of_open_world or self.file is None:
            return ""
        if self.waiting:
            return f"{self.file.name} works now. Open it in the Code panel, or press Evolve."
        return f"{self.file.name} has a mistake, so there is no world to show."

    def open(self, file: SourceFile | None = None) -> None:
        """Show the open world's code. `file` is the .py that the document was made from."""
        world = self._running
        self.file = file
        if world and not file:
            self.file = SourceFile(world.source, world.file, carried=world.source_files)
        self.is_of_open_world = True
        self.mistake = self.remark = ""
        self.waiting: Preset | None = None  # a good edit that the open brains do not fit
        self._is_document = file is not None
        self._set_aside: SourceFile | None = None  # the open world's code, behind a broken file
        self._reported: set[tuple[str, int]] = set()
        if file:
            self.alerts += 1

    def open_broken(self, file: SourceFile, error: NeurolabError) -> None:
        """Show a file that failed to open as a world, so that the user can mend it."""
        own, is_document = self._own_file, self._is_document
        self.open(file)
        self.is_of_open_world, self.mistake = False, str(error)
        self._set_aside, self._is_document = own, is_document

    def close_broken(self) -> None:
        """Put away the file that did not open, and show the open world's own code again."""
        own, is_document = self._own_file, self._is_document
        self.open()
        self.file, self._is_document = own, is_document

    @property
    def work_summary(self) -> str:
        is_edited = self.is_modified or (self._set_aside and self._set_aside.is_modified)
        return "edited code" if is_edited else ""

    def stored_state(self) -> PartState:
        own, broken = self._own_file, None if self.is_of_open_world else self.file
        return {
            "file": own and own.stored_state(),
            "is_document": self._is_document,
            "broken_file": broken and broken.stored_state(),
            "mistake": self.mistake,
        }

    def restore_state(self, state: PartState) -> None:
        """Put the text back in the editor. It runs only when the user saves it or evolves."""
        world = self._running
        if world and state["file"]:
            self.file = SourceFile.restored(state["file"], world.source_files, world.is_trusted)
            self._is_document = bool(state["is_document"])
        if state["broken_file"]:
            broken = SourceFile.restored(state["broken_file"], None, may_watch=True)
            self.open_broken(broken, NeurolabError(state["mistake"]))
        elif self.has_unapplied_code:
            self.mistake = str(state["mistake"])

    def save(self, path: Path) -> None:
        assert self.file
        self.file.save(path)
        self.apply()

    def apply(self) -> None:
        """Compile the editor's text and make it the open world. No file is written."""
        assert self.file
        self._reload(self.file, self.file.text)

    def revert(self) -> None:
        """Go back to the saved code, both in the editor and in the world."""
        if self.file is None:
            return
        self.file.revert()
        self.waiting, self.mistake, self.remark = None, "", ""
        if self.has_unapplied_code:
            self.apply()

    def check(self) -> None:
        """Test the editor's code in the background, and report any problems that are found.

        The code need not be saved, and the open world is left as it is.
        """
        assert self.file
        file, text, name = self.file, self.file.text, self.file.name

        def done(problems: list[str]) -> None:
            self.mistake = "\n\n".join(problems)
            self.remark = "" if problems else "Check found no problems."

        def work() -> list[str]:
            self.printed.take()
            return self._problems_of(self._preset_of(file.sources(text)))

        self._queue.add(CompileTask(f"Checking {name}…", work, done, self._fail))

    def start_afresh(self) -> None:
        """Switch to edited code that was held back because the current brains do not fit it.

        This drops the run. The code that was held back is in `waiting`.
        """
        if self.waiting:
            self._take(self.waiting)

    def note_problem(self, error: BaseException) -> bool:
        """Record an error, and return False if one at the same line was already reported.

        The run, the replay and the test may all meet the same mistake.
        """
        world = self._running
        place = _place_in(str(error))
        if not (world and place and place[0] in dict(world.source_files.texts)):
            return True
        if place in self._reported:
            return False
        self._reported.add(place)
        if not self.has_unapplied_code:  # or else the line may have moved
            self.mistake, self.remark = str(error), ""
        return True

    def forget_problems(self) -> None:
        self._reported.clear()
        if not self.has_unapplied_code:
            self.waiting, self.mistake = None, ""

    def tick(self, seconds: float) -> None:
        if (notice := self.compiling_notice) and notice != self._notice_shown:
            self._notice_shown = notice
            self.alerts += 1
        self._since_poll += seconds
        if self.file and self._since_poll >= _SECONDS_BETWEEN_POLLS and not self._queue.busy:
            self._since_poll = 0.0
            if self.file.poll():
                self._reload(self.file, self.file.saved)
            elif self.file.poll_others():
                # Edits that are not saved stay in the world if it runs them, and out of it if not.
                source = self.file.saved if self.has_unapplied_code else self.file.text
                self._reload(self.file, source)

    @property
    def _own_file(self) -> SourceFile | None:
        """The open world's code, even while a broken file is in the editor."""
        return self.file if self.is_of_open_world else self._set_aside

    @property
    def _running(self) -> UserCode | None:
        """The part of the open experiment that this code is for, if that is a user's own."""
        return Programmed.of(self._document.experiment.world)

    def _preset_of(self, sources: Sources) -> Preset:
        return preset_of_sources(sources)

    def _problems_of(self, fresh: Preset) -> list[str]:
        return problems_of(fresh.experiment)

    def _fits(self, fresh: Preset) -> bool:
        """Return whether the open brains can go on under the new code."""
        return _is_played_alike(fresh.experiment, self._document.experiment)

    def _reload(self, file: SourceFile, source: str) -> None:
        name = file.name

        def work() -> Preset:
            self.printed.take()
            fresh = self._preset_of(file.sources(source))
            if self.is_of_open_world:
                self._document.check_rules(new := self._carried_over(fresh))
                _ = new.why_not_runnable  # compiles it
            return fresh

        def done(fresh: Preset) -> None:
            if file is not self.file:
                return
            if self.is_of_open_world and (self._fits(fresh) or not self._has_brains()):
                self._take(fresh)
            else:
                self.waiting, self.mistake, self.remark = fresh, "", ""
                self.alerts += 1

        def failed(error: NeurolabError) -> None:
            if file is self.file:
                self._fail(error)
                self.waiting = None
                self.alerts += 1

        self._queue.add(CompileTask(f"Compiling {name}…", work, done, failed))

    def _carried_over(self, fresh: Preset) -> Experiment:
        """Return an experiment with the new code, and the user's settings if they still fit."""
        old, world = self._document.experiment, Programmed.require(fresh.experiment.world)
        try:
            return with_code_of(old, world)
        except NeurolabError:
            if _is_played_alike(fresh.experiment, old):
                raise
            return fresh.experiment  # such as when the old brain has too few neurons

    def _take(self, fresh: Preset) -> None:
        self._use(self._carried_over(fresh))
        if self._is_document:
            self._document.rebase(fresh)
        self.waiting, self.mistake, self.remark = None, "", ""
        self.forget_problems()

    def _line_named_in(self, message: str) -> int | None:
        place = _place_in(message)
        return place[1] if place and self.file and place[0] == self.file.name else None

    def _fail(self, error: NeurolabError) -> None:
        self.mistake, self.remark = str(error), ""


def _is_played_alike(new: Experiment, old: Experiment) -> bool:
    """Return whether two worlds have the same ports, and the same populations to play them."""
    ours, theirs = (each.roster and each.roster.self_play for each in (new, old))
    return ours == theirs and new.has_agents_like(old)


def _place_in(message: str) -> tuple[str, int] | None:
    """Parse the file and line from an error's message, which may come from another process."""
    found = re.search(r"(?i)([^:\n]*\.py), line (\d+):", message)
    return (found[1].strip(), int(found[2])) if found else None
