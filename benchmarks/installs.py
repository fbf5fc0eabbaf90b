"""Install a wheel and a git URL, by pip and by the manual's uv line, and use each from elsewhere.

It needs a package index, and Linux or macOS. The git URL gives the last commit.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import uv

import neurolab
from neurolab.core.folders import bundled_folder

ROOT = Path(__file__).parents[1]
# Here uv is given this Python, so that it need not download 3.13. Another may be named instead.
PYTHON = sys.argv[1] if sys.argv[1:] else sys.executable
LOOK_AROUND = """
import neurolab
from neurolab.gui import app, window
def look(self):
    self.help.show_page("Glossary")
    print(len(neurolab.presets()), len(self.welcome.learn.numbers), neurolab.__file__)
    self.close()
window.MainWindow.tick = look
from neurolab.cli import main
main([])
"""
OWN_WORLD = ROOT / "tests/worlds/own/examples/bird.py"  # it keeps a list of objects of a class
GENERATIONS = {"lander": 200, "creature": 5, "my world.py": 20, "volleyball": 20}


def by_pip(source: str, folder: Path) -> tuple[Path, Path]:
    """Install with the pins. Return the environment, and the `neurolab` command."""
    venv = folder / "venv"
    subprocess.run([PYTHON, "-m", "venv", venv], check=True)
    pip = [venv / "bin" / "pip", "install", "--quiet", "--only-binary", ":all:"]
    subprocess.run([*pip, "-c", ROOT / "constraints.txt", source], check=True)
    return venv, venv / "bin" / "neurolab"


def by_uv(source: str, folder: Path) -> tuple[Path, Path]:
    """Install with the newest versions that pyproject.toml allows."""
    places = {"UV_TOOL_DIR": str(folder / "tools"), "UV_TOOL_BIN_DIR": str(folder / "bin")}
    line = [uv.find_uv_bin(), "tool", "install", "--quiet", "--python", PYTHON, source]
    subprocess.run(line, env=os.environ | places, cwd=folder, check=True)
    return folder / "tools" / "neurolab-desktop", folder / "bin" / "neurolab"


def files_in(folder: Path) -> list[Path]:
    """List a folder's files, without the bytecode that Python adds at a first import."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and not (path.suffix == ".pyc" and path.parent.name == "__pycache__")
    )


def use(
    environment: Path, command: Path, home: Path, expected: dict[str, float], page: bytes
) -> str:
    """Use an install as a new user would, who has none of this checkout's variables."""
    before = files_in(environment)
    variables = {
        key: value
        for key, value in os.environ.items()
        if not key.startswith(("NEUROLAB", "XDG", "PYTHON"))
    }
    variables |= {"HOME": str(home), "QT_QPA_PLATFORM": "offscreen"}

    def output(*words: object) -> str:
        result = subprocess.run(words, cwd=home, env=variables, text=True, capture_output=True)
        assert result.returncode == 0, result.stderr
        return result.stdout

    shutil.copy(OWN_WORLD, home / "my world.py")
    assert json.loads(output(command, "check", "my world.py", "--json"))["compiled"]
    for name, generations in GENERATIONS.items():
        figures = output(command, "evolve", name, "--generations", str(generations), "--json")
        assert json.loads(figures)["fitness"] == expected[name], f"{name} differs: {figures}"
    output(command, "export", "lander-champion", "page.html", "--force")
    assert (home / "page.html").read_bytes() == page, "the page differs from the checkout's"
    seen = output(environment / "bin" / "python", "-c", LOOK_AROUND)
    presets, lessons, package = seen.split(maxsplit=2)
    assert package.startswith(str(environment)), package
    assert int(presets) == len(neurolab.presets())
    assert int(lessons) == len(list((bundled_folder("resources") / "lessons").glob("*.toml")))
    written = json.loads(output(command, "desktop", "--json"))["written"]
    assert json.loads(output(command, "desktop", "--remove", "--json"))["removed"] == written
    assert files_in(environment) == before, "it wrote into its install folder"
    return f"{presets} presets and {lessons} lessons, with the checkout's fitnesses and page"


def fitness_here(name: str, generations: int) -> float:
    source = OWN_WORLD if name.endswith(".py") else name
    words = ["evolve", source, "--generations", str(generations), "--json"]
    command = [sys.executable, "-m", "neurolab", *words]
    return json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))["fitness"]


def main(folder: Path) -> None:
    expected = {name: fitness_here(name, count) for name, count in GENERATIONS.items()}
    print("In the checkout:", ", ".join(f"{name} {each:.4g}" for name, each in expected.items()))
    neurolab.export("lander-champion", folder / "page.html")
    page = (folder / "page.html").read_bytes()
    subprocess.run([uv.find_uv_bin(), "build", "-q", "--wheel", "-o", folder, ROOT], check=True)
    sources = {"wheel": str(next(folder.glob("*.whl"))), "git URL": f"git+{ROOT.as_uri()}"}
    home = folder / "Zoë Müller"
    home.mkdir()
    for install in (by_uv, by_pip):
        for kind, source in sources.items():
            label = f"{kind} {install.__name__.replace('_', ' ')}"
            (folder / label).mkdir()
            installed = install(source, folder / label)
            print(f"{label}:", use(*installed, home, expected, page), flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name).resolve())
