"""The pictures of an episode, as a world's own library drew them."""

import zlib
from bisect import bisect_right
from functools import lru_cache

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
        self._pictures.append((pixels.shape, _compressed(pixels.tobytes())))

    def scene(self, frame: int) -> Scene:
        return _scene_of(*self._pictures[bisect_right(self._frames, frame) - 1])


@lru_cache(1)  # a world that is nearly at rest gives the same picture many times over
def _compressed(pixels: bytes) -> bytes:
    return zlib.compress(pixels, 1)


@lru_cache(1)  # a picture that is the same object as in the last frame is not drawn or stored again
def _scene_of(shape: tuple[int, ...], packed: bytes) -> Scene:
    pixels = np.frombuffer(zlib.decompress(packed), np.uint8).reshape(shape)
    height, width, _ = shape
    view = 0, 0, width, height * (1 + _HEADROOM)
    return Scene(view, [Bitmap(pixels, (0, 0, width, height))])
