"""Finding and starting a Chromium, for the tests and the benchmark of web pages."""

import os
import shutil
from contextlib import contextmanager

_NAMES = ("chromium", "chromium-browser", "google-chrome")
_OFFLINE = ("--disable-gpu", "--disable-quic", "--disable-background-networking")


def find_chromium():
    """Return the program that NEUROLAB_CHROMIUM names, or else one on the PATH, or None."""
    names = filter(None, [os.environ.get("NEUROLAB_CHROMIUM"), *_NAMES])
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    """Yield Playwright's handle on a headless browser."""
    from playwright.sync_api import sync_playwright  # run.py reads this file before any install

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=_OFFLINE)
        try:
            yield browser
        finally:
            browser.close()
