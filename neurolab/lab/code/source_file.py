"""A world's code as it is being edited, and the file that it is kept in."""

from pathlib import Path

from neurolab.core.errors import NeurolabError, located
from neurolab.files.disk import Stamp, read_text, stamp_of, write_bytes
from neurolab.files.world_file import companion_paths, copy_companions, edited_sources
from neurolab.lab.part import PartState
from neurolab.worlds.capabilities import Sources


class SourceFile:
    """A world's code in the editor, and its file on disk.

    `text` is what the editor holds, and `saved` is what the file held when it was last read. Code
    that exists only inside a preset or a run has no `path`. Then `carried` holds the modules and
    the hashes of the data files that came with the code.
    """

    def __init__(
        self, text: str, name: str, path: Path | None = None, carried: Sources | None = None
    ) -> None:
        self._carried = carried
        self._seen_others: dict[Path, Stamp | None] = {}
        self.text = self.saved = text
        self.name, self.path = name, path
        self.has_conflict = False  # the file changed while `text` had unsaved edits
        self._seen_stamp: tuple[int, int] | None = None
        self._read_stamp: tuple[int, int] | None = None
        self._read_others = self._stamps_of_others()

    @classmethod
    def read(cls, path: Path) -> "SourceFile":
        with located(path):
            return cls(read_text(path), path.name, path.absolute())

    @classmethod
    def restored(cls, state: PartState, carried: Sources | None, may_watch: bool) -> "SourceFile":
        """Return the file as the editor last held it. If it is gone from disk, it has no path.

        A change that was made to it meanwhile counts as a conflict, so that `poll` does not run
        code that the user has not seen.
        """
        path = Path(state["path"]) if state["path"] and may_watch else None
        file = cls(str(state["saved"]), str(state["name"]), path, carried)
        file.text, file.has_conflict = str(state["text"]), bool(state["has_conflict"])
        if (on_disk := file._on_disk()) is None:
            file.path = None
        elif on_disk != file.saved:
            file.saved, file.has_conflict = on_disk, on_disk != file.text
        return file

    def stored_state(self) -> PartState:
        return {
            "name": self.name,
            "path": self.path and str(self.path),
            "text": self.text,
            "saved": self.saved,
            "has_conflict": self.has_conflict,
        }

    @property
    def is_modified(self) -> bool:
        return self.text != self.saved

    @property
    def would_overwrite(self) -> bool:
        """Whether saving would replace changes that another program made."""
        on_disk = self._on_disk()
        return on_disk not in (None, self.text) and (self.has_conflict or on_disk != self.saved)

    def poll(self) -> bool:
        """Read the file if it has changed, and return whether its contents are new.

        The file is looked up by name, which also catches an editor that saves by renaming.
        """
        try:
            stamp = stamp_of(self.path) if self.path else None
        except OSError:
            return False
        is_settled, self._seen_stamp = stamp == self._seen_stamp, stamp  # or it may be half written
        if not is_settled or stamp == self._read_stamp or (on_disk := self._on_disk()) is None:
            return False
        self._read_stamp = stamp
        if on_disk == self.saved:
            return False
        if not self.is_modified:
            self.text = on_disk
        self.saved = on_disk
        self.has_conflict = self.is_modified
        return True

    def poll_others(self) -> bool:
        """Check whether a module or a data file of the world has changed since the last call."""
        stamps = self._stamps_of_others()
        is_settled, self._seen_others = stamps == self._seen_others, stamps
        # A file that is new to the list has just been read, so only later changes to it count.
        read = stamps | self._read_others
        has_changed = is_settled and any(read[path] != stamp for path, stamp in stamps.items())
        self._read_others = stamps if is_settled else read
        return has_changed

    def sources(self, text: str) -> Sources:
        """Return the world's code and data files, with `text` as the contents of its main file."""
        return edited_sources(text, self.name, self.path, self._carried)

    def revert(self) -> None:
        self.text, self.has_conflict = self.saved, False

    def save(self, path: Path) -> None:
        if self.path is None or path.parent.resolve() != self.path.parent.resolve():
            copy_companions(self.sources(self.text), path)
        write_bytes(path, self.text.encode(errors="replace"))
        self.saved, self.has_conflict = self.text, False
        self.name, self.path = path.name, path.absolute()
        self._read_others = self._stamps_of_others()

    def _stamps_of_others(self) -> dict[Path, Stamp | None]:
        if self.path is None:
            return {}
        stamps: dict[Path, Stamp | None] = {}
        for path in companion_paths(self.path, self.saved):
            try:
                stamps[path] = stamp_of(path)
            except (OSError, ValueError):
                stamps[path] = None
        return stamps

    def _on_disk(self) -> str | None:
        try:
            return read_text(self.path) if self.path else None
        except (OSError, NeurolabError):  # an editor may be in the middle of saving it
            return None
