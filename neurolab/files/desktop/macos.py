"""An application bundle in the user's Applications folder, whose program starts neurolab."""

import os
import plistlib
import shlex
import subprocess
from pathlib import Path

from neurolab.files.desktop.entries import RUN_TITLE, RUN_TYPE, DesktopEntry, File, icon_as

_RUN_IDENTIFIER = "org.neurolab.run"
_PROPERTIES = {
    "CFBundleName": "neurolab",
    "CFBundleIdentifier": "org.neurolab.desktop",
    "CFBundlePackageType": "APPL",
    "CFBundleExecutable": "neurolab",
    "CFBundleIconFile": "neurolab.icns",
    "NSHighResolutionCapable": True,
    # A script names no processor, and would otherwise be run through Rosetta.
    "LSArchitecturePriority": ["arm64"],
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": RUN_TITLE,
            "CFBundleTypeRole": "Editor",
            "LSHandlerRank": "Owner",
            "LSItemContentTypes": [_RUN_IDENTIFIER],
        }
    ],
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": _RUN_IDENTIFIER,
            "UTTypeDescription": RUN_TITLE,
            "UTTypeConformsTo": ["public.data"],
            "UTTypeTagSpecification": {
                "public.filename-extension": ["nlrun"],
                "public.mime-type": [RUN_TYPE],
            },
        }
    ],
}
_LSREGISTER = Path(
    "/System/Library/Frameworks/CoreServices.framework/Frameworks/LaunchServices.framework"
    "/Support/lsregister"
)


def entries(launcher: Path) -> list[DesktopEntry]:
    bundle = _bundle()
    contents = bundle / "Contents"
    # exec keeps the process, to which Finder then sends the files to open.
    script = os.fsencode(f'#!/bin/sh\nexec {shlex.quote(str(launcher))} "$@"\n')
    return [
        File(contents / "Info.plist", plistlib.dumps(_PROPERTIES), own_folder=bundle),
        File(contents / "MacOS/neurolab", script, is_program=True, own_folder=bundle),
        File(contents / "Resources/neurolab.icns", icon_as("ICNS"), own_folder=bundle),
    ]


def refresh() -> None:
    """Tell Finder of the change, which it would otherwise take a while to notice."""
    if _LSREGISTER.exists():
        option = "-f" if _bundle().exists() else "-u"
        subprocess.run([_LSREGISTER, option, _bundle()], capture_output=True)


def _bundle() -> Path:
    return Path.home() / "Applications" / "neurolab.app"
