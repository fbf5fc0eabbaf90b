"""Reading what a page holds, without a browser."""

import base64
import gzip
import json
import re


def data_in(path):
    """Return each piece of data in a page: a player's outline, and then its episodes."""
    pieces = re.findall(r"<template>(.*?)</template>", path.read_text("utf-8"))
    return [json.loads(gzip.decompress(base64.b64decode(piece))) for piece in pieces]
