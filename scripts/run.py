#!/usr/bin/env python3
"""Set neurolab up in .venv, if that is still to do, and run it.

    run.py                  open the window
    run.py ARGUMENT...      the neurolab command
    run.py test [ARG...]    the tests, with no screen
    run.py lint             ruff, mypy and import-linter
    run.py pins             check that the pins have wheels for every platform
    run.py benchmark NAME   benchmarks/NAME.py
    run.py dask ARG...      Dask's scheduler or worker, for studies

Only the standard library is used here, and all that set-up prints goes to stderr.
The script must parse on Python 3.6, so that it can say what to do there.
"""

import hashlib
import os
import platform
import re
import runpy
import shutil
import signal
import subprocess
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
SCREENS = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
EXTRAS = {"--gymnasium": "gymnasium", "--scheduler": "cluster"}

# Where the pins have wheels, as check_pins.py confirms.
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
WINDOWS_ARM_PYTHONS = ("3.12", "3.13", "3.14")
LEAST_MACOS = "14.0"
LEAST_GLIBC = {"x86_64": "2.34", "aarch64": "2.39"}
ANOTHER_PYTHON = (
    "Install Python 3.13 and run this script with that, or let uv (docs/install.md) fetch it:\n"
    "  uv run --no-project --python {} scripts/run.py"
)


class Computer(NamedTuple):
    """What decides which wheels this Python can use."""

    python: str  # such as 3.13, or 3.13t if free-threaded, or PyPy 3.11
    system: str  # as sys.platform
    processor: str  # that this Python was built for
    release: str  # of macOS or of glibc


def this_computer() -> Computer:
    python = ".".join(platform.python_version_tuple()[:2])
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        python += "t"
    if platform.python_implementation() != "CPython":
        python = f"{platform.python_implementation()} {python}"
    if sys.platform == "win32":
        return Computer(python, "win32", sysconfig.get_platform().replace("win-", ""), "")
    processor = platform.machine() if sys.maxsize > 2**32 else "32-bit"
    release = platform.mac_ver()[0] if sys.platform == "darwin" else glibc_release()
    return Computer(python, sys.platform, processor, release)


def glibc_release() -> str:
    try:
        return (os.confstr("CS_GNU_LIBC_VERSION") or "").replace("glibc ", "")
    except (ValueError, OSError):  # it has another C library
        return ""


def is_older(version: str, least: str) -> bool:
    def numbers(text: str) -> "list[int]":
        return [int(number) for number in re.findall(r"\d+", text + ".0.0")[:2]]

    return numbers(version) < numbers(least)


def why_unsupported(computer: Computer) -> "str | None":
    """Faults of the computer come first, since no other Python would mend them."""
    python, system, processor, release = computer
    if system == "darwin":
        if processor != "arm64":
            return (
                "This Python is for Intel Macs, for which neurolab's compiler, Numba, has no wheel."
                " On an Intel Mac, run neurolab in Windows or Linux. On Apple silicon:\n"
                + ANOTHER_PYTHON.format("cpython-3.13-macos-aarch64")
            )
        if is_older(release, LEAST_MACOS):
            return f"Qt needs macOS {LEAST_MACOS} or newer, and this is {release}. Update macOS."
    elif system == "win32":
        if processor != "amd64" and not (processor == "arm64" and python in WINDOWS_ARM_PYTHONS):
            return (
                f"neurolab's libraries have no wheels for Python {python} on {processor}.\n"
                + ANOTHER_PYTHON.format("cpython-3.13-windows-x86_64")
            )
    elif system != "linux" or processor not in LEAST_GLIBC:
        return (
            f"neurolab's libraries have no wheels for {system} on {processor}. Use 64-bit Windows"
            " or Linux, or a Mac with Apple silicon."
        )
    elif is_older(release, LEAST_GLIBC[processor]):
        return (
            f"Qt needs glibc {LEAST_GLIBC[processor]} or newer, and this Linux has"
            f" {release or 'another C library'}. Use one that has it, such as Ubuntu 24.04."
        )
    if python not in PYTHONS:
        return (
            f"neurolab needs Python {PYTHONS[0]} to {PYTHONS[-1]}, and this is {python}.\n"
            + ANOTHER_PYTHON.format("3.13")
        )
    return None


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def set_up(*command: object, advice: str) -> None:
    if subprocess.call([str(word) for word in command], stdout=sys.stderr) != 0:
        sys.exit(f"Set-up failed. {advice}")


def install(extra: str = "") -> None:
    """Install the pinned packages, unless this checkout's current pins are there already."""
    if not (PYTHON.exists() and shutil.which("pip", path=str(PROGRAMS))):
        say(f"Making {VENV}")
        advice = "On Debian or Ubuntu, first run: sudo apt-get install python3-venv"
        set_up(sys.executable, "-m", "venv", "--clear", VENV, advice=advice)
    pins = ROOT / "constraints.txt"
    recipe = pins.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    stamp = VENV / f"installed-{extra or 'neurolab'}"
    digest = hashlib.sha256(recipe).hexdigest()
    if not stamp.exists() or stamp.read_text() != digest:
        say(f"Installing neurolab{f' with its {extra} extra' if extra else ''}. This happens once.")
        project = f"{ROOT}[{extra}]" if extra else ROOT
        pip = (PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check")
        set_up(*pip, "-c", pins, "-e", project, advice="pip's message above has the cause.")
        stamp.write_text(digest)


def can_install_packages() -> bool:
    return sys.platform == "linux" and os.geteuid() == 0 and bool(shutil.which("apt-get"))


def install_system_libraries(for_x11: bool, is_needed: "Callable[[], bool]" = lambda: True) -> None:
    """What Qt lacks on Linux. `is_needed` is asked only if something is missing."""
    qt = runpy.run_path(str(ROOT / "neurolab" / "gui" / "qt_libraries.py"))
    missing = qt["missing_libraries"](for_x11)
    if not can_install_packages():
        if missing and is_needed():
            sys.exit(qt["how_to_install"](missing))
        return
    if not any(Path("/usr/share/fonts").rglob("*.[ot]t[fc]")):
        missing["a font"] = "fonts-dejavu-core"
    if missing and is_needed():
        say(f"Installing what Qt needs: {' '.join(missing.values())}")
        install_packages(*missing.values(), advice=qt["how_to_install"](missing))


def install_chromium() -> None:
    """The browser for the tests of pages. Anyone who cannot install it has those tests skipped."""
    find = runpy.run_path(str(ROOT / "scripts" / "_chromium.py"))["find_chromium"]
    if can_install_packages() and not find():
        say("Installing Chromium, for the tests of web pages")
        install_packages("chromium", advice="Install Chromium, or name one in NEUROLAB_CHROMIUM.")


def install_packages(*names: str, advice: str) -> None:
    command = ["apt-get", "install", "-y", "--no-install-recommends", *names]
    set_up("apt-get", "update", "-qq", advice=advice)
    set_up("env", "DEBIAN_FRONTEND=noninteractive", *command, advice=advice)


def opens_window(arguments: "list[str]") -> bool:
    """neurolab itself is asked, so that no list of its commands is kept here."""
    question = "import sys, neurolab.cli as cli; print(cli.with_command(sys.argv[1:])[0])"
    return subprocess.check_output([PYTHON, "-P", "-c", question, *arguments]).strip() == b"open"


def python(*arguments: str, folder: "Path | None" = None) -> int:
    child = subprocess.Popen([str(PYTHON), *arguments], cwd=folder)
    # Ctrl+C reaches the child too, and it decides how to end.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    return child.wait()


def lint() -> int:
    install("lint")
    imports = "from importlinter.cli import lint_imports_command as main; main()"
    checks = (
        ["-m", "ruff", "check"],
        ["-m", "ruff", "format", "--check"],
        ["-m", "mypy"],
        ["-c", imports],
    )
    return max([python(*check, folder=ROOT) for check in checks])


def main(arguments: "list[str]") -> int:
    refusal = why_unsupported(this_computer())
    if refusal:
        sys.exit(refusal)
    command, rest = arguments[0] if arguments else "open", arguments[1:]
    if command == "lint":
        return lint()
    if command == "pins":
        install("lint")
        return python("-m", "scripts.check_pins", folder=ROOT)
    if command == "test":
        install_system_libraries(for_x11=False)
        install_chromium()
        install("test")
        return python("-m", "pytest", *rest, folder=ROOT)
    if command == "dask":
        install("cluster")
        return python("-P", "-m", "dask", *rest)
    if command == "benchmark":
        names = sorted(path.stem for path in (ROOT / "benchmarks").glob("[!_]*.py"))
        if not rest or rest[0] not in names:
            sys.exit(f"Choose a benchmark: {', '.join(names)}")
        install("benchmark")
        return python("-m", f"benchmarks.{rest[0]}", *rest[1:], folder=ROOT)
    install()
    # Anyone else is told by neurolab what to install, when it comes to open the window.
    if can_install_packages() and any(map(os.environ.get, SCREENS)):
        install_system_libraries(for_x11=True, is_needed=lambda: opens_window(arguments))
    for option, extra in EXTRAS.items():
        if any(word.partition("=")[0] == option for word in rest):
            install(extra)
    if any(word.lower().startswith("gymnasium:") for word in arguments):
        install("gymnasium")
    launch = ["-P", "-m", "neurolab", *arguments]
    if os.name == "posix":  # so that a signal sent to this script reaches neurolab
        os.execv(PYTHON, [str(PYTHON), *launch])
    return python(*launch)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
