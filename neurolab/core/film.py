"""The pictures of an episode, as a world's own library drew them."""

import zlib
from bisect import bisect_right

import numpy as np

from neurolab.core.shapes import Bitmap, Scene

_MOST_PIXELS = 800  # along either side
_HEADROOM = 0.14  # of a picture's height, for the captions


class Film:
    """Compressed pictures of some of an episode's frames. Each is shown until the next."""

    def __init__(self) -> None:
        self._frames: list[int] = []
        self._pictures: list[tuple[tuple[int, ...], bytes]] = []

    def add(self, frame: int, pixels: np.ndarray) -> None:
        """Store a frame's picture, given as (height, width, RGB) values from 0 to 255."""
        stride = -(-max(pixels.shape) // _MOST_PIXELS)
        pixels = np.ascontiguousarray(pixels[::stride, ::stride, :3], np.uint8)
        self._frames.append(frame)
        self._pictures.append((pixels.shape, zlib.compress(pixels.data, 1)))

    def scene(self, frame: int) -> Scene:
        shape, packed = self._pictures[bisect_right(self._frames, frame) - 1]
        pixels = np.frombuffer(zlib.decompress(packed), np.uint8).reshape(shape)
        height, width, _ = shape
        view = 0, 0, width, height * (1 + _HEADROOM)
        return Scene(view, [Bitmap(pixels, (0, 0, width, height))])
