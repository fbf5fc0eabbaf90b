"""The latest text that users' worlds have printed, for the window to show."""

import threading

MOST_LINES = 200
MOST_CHARACTERS = 20_000


class PrintedText:
    """A text that keeps only its end, since a world may print at each of millions of steps."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._text = ""
        self.changes = 0  # so that a reader can tell whether there is anything new

    @property
    def text(self) -> str:
        """The last lines, after a line with an ellipsis if earlier ones were dropped."""
        whole = self._text
        end = "".join(whole[-MOST_CHARACTERS:].splitlines(keepends=True)[-MOST_LINES:])
        return end if len(end) == len(whole) else f"…\n{end}"

    def add(self, text: str) -> None:
        if not text:
            return
        with self._lock:
            self._text += text
            if len(self._text) > 2 * MOST_CHARACTERS:
                self._text = self._text[-MOST_CHARACTERS - 1 :]
            self.changes += 1

    def take(self) -> str:
        """Return all that is kept, and forget it."""
        with self._lock:
            text, self._text = self._text, ""
            self.changes += 1
            return text


PRINTED = PrintedText()
