"""Following a run's file while another program writes it."""

import time

from neurolab.core.errors import NeurolabError, located
from neurolab.files.run.file import RunFile, in_use_error, is_being_written

_SECONDS_BETWEEN_LOOKS = 0.5


class FollowedRun:
    """The user's file that the open run was read from. The window only ever reads it."""

    def __init__(self, file: RunFile) -> None:
        self._file = file
        self.is_being_written = is_being_written(file.path)
        self._next_look, self._inode = 0.0, self._inode_now()

    def tick(self) -> None:
        """Add any new generations to the open run. Raise if the file can no longer be read."""
        if time.monotonic() >= self._next_look:
            self._next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
            if self._inode_now() != self._inode:
                raise NeurolabError(f"{self._file.path}: has been replaced by another run")
            self.is_being_written = is_being_written(self._file.path)
            self._file.catch_up(may_skip=True)

    def check_finished(self) -> None:
        """Raise if another program is still writing the run, which must then stay as it is."""
        if is_being_written(self._file.path):
            raise in_use_error(self._file.path)

    def _inode_now(self) -> int:
        with located(self._file.path):
            return self._file.path.stat().st_ino
