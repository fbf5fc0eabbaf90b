"""The interfaces of worlds and brains that run code from outside neurolab."""

from abc import ABC, abstractmethod
from typing import ClassVar

from neurolab.usercode.sources import Sources
from neurolab.usercode.trust import is_trusted, trust


class Consented(ABC):
    """A part of an experiment whose files can name code, which runs only if the user agrees."""

    @property
    @abstractmethod
    def is_trusted(self) -> bool:
        """Whether this user has agreed to run this very code, in all of its files."""

    @abstractmethod
    def trust(self, remember: bool = True) -> None:
        """Allow the code to run, also in later processes if `remember`.

        Call this only when the user has chosen to run it.
        """


class UserCode(Consented):
    """A part of an experiment that carries Python as text, which runs only with consent."""

    source_files: ClassVar[Sources]
    source: ClassVar[str]  # the text of the main file
    file: ClassVar[str]  # the name alone, for messages

    @property
    def is_trusted(self) -> bool:
        return is_trusted(self.source_files.code)

    def trust(self, remember: bool = True) -> None:
        trust(self.source_files.code, remember)

    def _request_for_consent(self, noun: str) -> str:
        """Say that this "world" or "brain" needs the user's consent, and how to give it."""
        return (
            f"this {noun} is Python code, {self.file}, that you have not agreed to run. Read it,"
            " in the window's Code panel or the preset's text. Then run it from there, or add"
            f" --trust. The evolve and evaluate commands can also run your own copy, with --{noun}."
        )

    @property
    @abstractmethod
    def why_not_runnable(self) -> str:
        """The reason that the code cannot run, or "". Asking compiles code that is trusted."""

    @property
    @abstractmethod
    def would_compile(self) -> bool:
        """Whether the code has yet to be compiled, so that its next use may take seconds."""

    @property
    @abstractmethod
    def compiling_notice(self) -> str:
        """A message that says which line keeps the code from compiling, and that it is slower.

        It is empty if nothing does.
        """
