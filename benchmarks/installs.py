"""Install a wheel and a git URL into empty environments, and use them. It needs a package index."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import neurolab

ROOT = Path(__file__).parents[1]
LOOK_AROUND = """
import neurolab
from neurolab.gui import app, window
def look(self):
    self.help.show_page("Glossary")
    lessons = len(self.welcome.lesson_buttons)
    print(len(neurolab.presets()), "presets,", lessons, "lessons,", neurolab.__file__)
    self.close()
window.MainWindow.tick = look
from neurolab.cli import main
main([])
"""


def try_install(label: str, requirement: str, folder: Path) -> None:
    home, venv = folder / f"Zoë Müller {label}", folder / label
    home.mkdir()
    programs = venv / ("Scripts" if os.name == "nt" else "bin")
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    subprocess.run(
        [programs / "pip", "install", "-q", "-c", ROOT / "constraints.txt", requirement], check=True
    )
    before = sorted(venv.rglob("*"))
    environment = {
        key: value for key, value in os.environ.items() if not key.startswith(("NEUROLAB", "XDG"))
    }
    environment |= {"HOME": str(home), "QT_QPA_PLATFORM": "offscreen"}
    as_user = {"cwd": home, "env": environment, "text": True, "stderr": subprocess.DEVNULL}
    seen = subprocess.check_output([programs / "python", "-c", LOOK_AROUND], **as_user)
    assert seen.startswith(f"{len(neurolab.presets())} presets, 6 lessons, {venv}"), seen
    print(
        f"{label}: {seen.rpartition(',')[0]}.",
        subprocess.check_output(
            [programs / "neurolab", "evolve", "lander"], **as_user
        ).splitlines()[-1],
    )
    assert sorted(venv.rglob("*")) == before, "it wrote into its install folder"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run(
            [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, ROOT],
            check=True,
        )
        try_install("wheel", str(next(folder.glob("*.whl"))), folder)
        try_install("git", f"git+{ROOT.as_uri()}", folder)
