"""Making a user's text safe to draw and to store in a picture's file."""

import re

# XML forbids most of these, so one of them would make an SVG file unreadable. No font draws them.
# A lone surrogate, which stands for an undecodable byte in a file's name, cannot be encoded at all.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Replace each control character with a space, except for line breaks."""
    return _UNPRINTABLE.sub(" ", text)
