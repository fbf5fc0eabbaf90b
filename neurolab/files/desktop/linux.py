"""A desktop entry, a MIME type and an icon, as freedesktop.org specifies them."""

import os
import re
import shutil
import subprocess
import warnings
from pathlib import Path

from neurolab.core.errors import NeurolabWarning
from neurolab.core.folders import bundled_folder
from neurolab.core.identity import DESKTOP_FILE_NAME
from neurolab.files.desktop.entries import RUN_TITLE, RUN_TYPE, SUMMARY, DesktopEntry, File

_DESKTOP_ENTRY = f"""\
[Desktop Entry]
Type=Application
Name=neurolab
Comment={SUMMARY}
Exec={{command}} %f
Icon=neurolab
Terminal=false
Categories=Education;ArtificialIntelligence;
MimeType={RUN_TYPE};
StartupWMClass=neurolab
"""
_MIME_TYPE = f"""\
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{RUN_TYPE}">
    <comment>{RUN_TITLE}</comment>
    <icon name="neurolab"/>
    <glob pattern="*.nlrun"/>
  </mime-type>
</mime-info>
"""
# Each folder that has an index, the program that rebuilds it, and that program's package.
_INDEXES = (
    ("mime", "update-mime-database", "shared-mime-info"),
    ("applications", "update-desktop-database", "desktop-file-utils"),
)


def entries(launcher: Path) -> list[DesktopEntry]:
    share = _shared_folder()
    desktop_entry = _DESKTOP_ENTRY.format(command=_command(launcher))
    icon = (bundled_folder("resources") / "icon.svg").read_bytes()
    return [
        File(share / f"applications/{DESKTOP_FILE_NAME}.desktop", os.fsencode(desktop_entry)),
        File(share / "mime/packages/neurolab.xml", _MIME_TYPE.encode()),
        File(share / "icons/hicolor/scalable/apps/neurolab.svg", icon),
    ]


def refresh() -> None:
    for name, program, package in _INDEXES:
        command = [program, str(_shared_folder() / name)]
        if not shutil.which(program) or subprocess.run(command, capture_output=True).returncode:
            warnings.warn(
                f"{program} is missing or failed, so the file manager may not notice the change."
                f" Install {package}, and run this again.",
                NeurolabWarning,
                stacklevel=2,
            )


def _shared_folder() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")


def _command(launcher: Path) -> str:
    words = [str(launcher)]
    if re.search("[%=]", words[0]):
        # A program's own path may have no =, and GLib looks for it before it reads %% as %.
        words = ["sh", "-c", 'exec "$@"', "sh", *words]
    line = " ".join(map(_quoted, words))
    return line.replace("\\", "\\\\").replace("\n", "\\n").replace("%", "%%")


def _quoted(word: str) -> str:
    """Quote a word of a command only if it needs quotes, since xdg-open cannot read them."""
    if re.fullmatch(r"[\w/.+-]+", word):
        return word
    return '"' + re.sub(r'(["`$\\])', r"\\\1", word) + '"'
