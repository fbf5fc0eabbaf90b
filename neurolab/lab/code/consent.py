"""The code that came inside the open preset or run, and whether the user has agreed to run it."""

from collections.abc import Callable
from dataclasses import dataclass

from neurolab.engine.history import History
from neurolab.lab.code.compile_queue import CompileQueue, CompileTask
from neurolab.lab.document import Document
from neurolab.lab.part import LabPart
from neurolab.usercode.carried import UserCode
from neurolab.worlds.capabilities import ImportsModule, Programmed


@dataclass(frozen=True, eq=False)
class CodeVersion:
    """One version of a world's or a brain's code. A run can hold several."""

    label: str
    code: UserCode


class Consent(LabPart):
    """Tracks untrusted code, and calls `after_consent` once that code is trusted and compiled."""

    def __init__(
        self, document: Document, queue: CompileQueue, after_consent: Callable[[], None]
    ) -> None:
        self._document, self._queue, self._after_consent = document, queue, after_consent
        self.withheld: list[CodeVersion] = []  # newest first
        self._agreed: list[CodeVersion] = []
        self._brain: object = None  # the one that `withheld` takes account of
        self.modules: dict[str, ImportsModule] = {}  # awaiting agreement, by their name and place

    @property
    def is_changing(self) -> bool:
        """Whether untrusted or newly trusted code may be compiling. Using its world would block."""
        return bool(self.withheld or self._agreed) and self._queue.busy

    def open(self, history: History | None = None) -> None:
        """List each version of the code that the user has not yet agreed to run.

        The versions come from the open document, and from all earlier settings in `history`.
        """
        labels = {self._document.experiment.world: "Latest version"}
        for era in reversed(history.eras if history else []):
            labels[era.experiment.world] = f"From generation {era.first:,}"
        versions: dict[str, CodeVersion] = {}
        for each, label in labels.items():
            if (world := Programmed.of(each)) and not world.is_trusted:
                versions[world.source_files.code] = CodeVersion(label, world)
        self.withheld, self._agreed = list(versions.values()), []
        self._brain = None
        self._follow_brain()
        importers = filter(None, map(ImportsModule.of, labels))
        self.modules = {name: each for each in importers if (name := each.module_to_agree_to)}

    def agree_to_imports(self) -> None:
        for world in self.modules.values():
            world.trust()
        self.modules = {}
        self._after_consent()

    def agree(self) -> None:
        for version in self.withheld:
            version.code.trust()
        self.tick(0.0)

    def tick(self, seconds: float) -> None:
        """Compile any code that has become trusted, whether through `agree` or by another route."""
        self._follow_brain()
        agreed = [each for each in self.withheld if each.code.is_trusted]
        if not agreed:
            return
        self.withheld = [each for each in self.withheld if each not in agreed]
        self._agreed, code, brain = agreed, agreed[0].code, self._document.experiment.brain

        def work() -> object:
            return code.why_not_runnable, brain.why_not_runnable

        self._queue.add(CompileTask(f"Compiling {code.file}…", work, self._end, self._end))

    def _follow_brain(self) -> None:
        """List the open brain's code, which can come and go as the kind of brain changes."""
        if (brain := self._document.experiment.brain) is self._brain:
            return
        self._brain = brain
        self.withheld = [each for each in self.withheld if isinstance(each.code, Programmed)]
        if isinstance(brain, UserCode) and not brain.is_trusted:
            self.withheld.append(CodeVersion("The brain", brain))

    def _end(self, result: object) -> None:
        self._agreed = []
        self._after_consent()
