"""The system libraries that Qt needs on Linux. On other systems its wheels include them all.

scripts/run.py reads this module before anything is installed, so the module imports only the
standard library.
"""

import ctypes
import shutil
import sys

# Each library that Qt loads, and the Debian package that has it.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libX11.so.6": "libx11-6",
    "libxkbcommon.so.0": "libxkbcommon0",
}
X11_LIBRARIES = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb.so.1": "libxcb1",
} | {
    f"libxcb-{part[:-1]}.so.{part[-1]}": f"libxcb-{part}"
    for part in (
        "cursor0", "icccm4", "image0", "keysyms1", "randr0", "render0", "render-util0", "shape0",
        "shm0", "sync1", "util1", "xfixes0", "xkb1",
    )
}  # fmt: skip


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def missing_libraries(for_x11: bool) -> dict[str, str]:
    """Return each library that this computer lacks, mapped to its Debian package."""
    if sys.platform != "linux":
        return {}
    needed = QT_LIBRARIES | X11_LIBRARIES if for_x11 else QT_LIBRARIES
    return {library: package for library, package in needed.items() if not loads(library)}


def how_to_install(missing: dict[str, str]) -> str:
    if shutil.which("apt-get"):
        how = f"sudo apt-get update && sudo apt-get install -y {' '.join(missing.values())}"
    elif shutil.which("dnf"):
        how = "sudo dnf install " + " ".join(f"'{library}()(64bit)'" for library in missing)
    else:
        how = "your package manager"
    return f"Qt needs {', '.join(missing)}. Install them with:\n  {how}"
