"""Reading the picture of a lesson's step."""

import io
import warnings
from pathlib import Path

from PIL import Image, ImageOps

from neurolab.core.errors import NeurolabError
from neurolab.files.disk import read_bytes

LONGEST_SIDE = 1600  # pixels
MOST_PIXELS = 80_000_000
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")


def read_picture(path: Path) -> bytes:
    """Return a picture as PNG or JPEG, upright, no larger than a screen, and with no metadata.

    A photograph's metadata can tell where it was taken, and a figure's can hold a path.
    """
    content = read_bytes(path)
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(content), formats=_FORMATS)
        with image:
            if image.width * image.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            image.load()
            return content if _is_ready(image) else _encoded(image)
    except Image.DecompressionBombError:
        raise NeurolabError(f"has over {MOST_PIXELS // 10**6} million pixels") from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise NeurolabError("is not a PNG, JPEG, GIF, WebP or BMP picture, or is damaged") from None


def suffix_of(picture: bytes) -> str:
    return ".png" if picture.startswith(b"\x89PNG") else ".jpg"


def _is_ready(image: Image.Image) -> bool:
    """Return whether a picture is as `read_picture` leaves it, so that a JPEG is not degraded."""
    has_metadata = any(not str(key).startswith("jfif") for key in image.info)
    has_metadata |= len(getattr(image, "applist", ())) > 1
    return image.format in ("PNG", "JPEG") and max(image.size) <= LONGEST_SIDE and not has_metadata


def _encoded(image: Image.Image) -> bytes:
    is_photograph = image.format in ("JPEG", "MPO")
    plain = ImageOps.exif_transpose(image).convert("RGB" if is_photograph else "RGBA")
    plain.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    plain.info = {}
    written = io.BytesIO()
    plain.save(written, "JPEG" if is_photograph else "PNG", quality=90)
    return written.getvalue()
