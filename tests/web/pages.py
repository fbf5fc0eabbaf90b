"""Reading what a page holds, without a browser."""

import base64
import gzip
import json
import re


def data_in(path):
    """Return each piece of data in a page: a player's outline, and then its episodes."""
    pieces = re.findall(r"<template>(.*?)</template>", path.read_text("utf-8"))
    return [json.loads(gzip.decompress(base64.b64decode(piece))) for piece in pieces]


def numbers_in(text):
    """Read the whole numbers that a page holds as text."""
    numbers = []
    for digits in re.findall(r"[_-~]*[?-^]", text):
        value = sum((ord(digit) - 63) % 32 * 32**place for place, digit in enumerate(digits))
        numbers.append(-(value + 1) // 2 if value % 2 else value // 2)
    return numbers
