"""The playback position within a replay."""

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
_SECONDS_ON_LAST_FRAME = 1.0  # to read how the episode ended


class TimeCursor:
    """The frame of a replay that is on show, and whether the replay is playing."""

    def __init__(self) -> None:
        self.playing = False
        self.speed = 1.0
        self.last_frame = 0
        self._frames_per_second = 50.0
        self._position = 0.0

    @property
    def frame(self) -> int:
        return min(int(self._position), self.last_frame)

    @property
    def is_over(self) -> bool:
        rest = _SECONDS_ON_LAST_FRAME * self._frames_per_second
        return self.playing and self._position >= self.last_frame + rest

    def load(self, frames: int, frames_per_second: float, rewind: bool = True) -> None:
        self.last_frame, self._frames_per_second = frames - 1, frames_per_second
        self._position = 0.0 if rewind else float(self.frame)

    def seek(self, frame: int) -> None:
        """Jump to a frame, and pause."""
        self.playing = False
        self._position = float(min(max(frame, 0), self.last_frame))

    def toggle(self) -> None:
        self.playing = not self.playing
        if self.playing and self.frame == self.last_frame:
            self._position = 0.0

    def advance(self, seconds: float) -> None:
        if self.playing:
            self._position += seconds * self.speed * self._frames_per_second
