"""Try an earlier commit's manual on this checkout: python -m benchmarks.released_manual [COMMIT]

It runs the Python examples and the `neurolab` commands in the manual's code blocks, each page in a
folder of its own. It leaves out the lines that install something or open the window. Then it looks
for that commit's Python names, settings and options.
"""

import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import mkdtemp

from benchmarks._released import ROOT, Version, released_and_present

# The reference's examples take these files, and a network called `net`, for granted.
REFERENCE_SETUP = f"""
import neurolab, pathlib, shutil
layers = [{{"type": "input", "out_depth": 1}}, {{"type": "regression", "num_neurons": 1}}]
net = neurolab.Net(layers)
if not pathlib.Path("moon.nlrun").exists():
    neurolab.evolve("lander", generations=2, out="moon.nlrun")
    shutil.copy({str(ROOT / "resources" / "worlds" / "phototaxis.py")!r}, "my_world.py")
    rows = "".join(f"{{area}},{{3 * area}}\\n" for area in range(40))
    pathlib.Path("prices.csv").write_text("area,price\\n" + rows)
    study = 'format = 1\\npreset = "lander"\\nseeds = 4\\n[vary]\\ngenerations = [2, 4]'
    pathlib.Path("mutation.toml").write_text(study)
"""
BLOCK = re.compile(r"(Example:\n\n)?```(\w+)\n(.*?)```", re.DOTALL)
COMMAND = re.compile(r"^neurolab (.+)\n(?:# (.*))?", re.MULTILINE)


def examples(page: str, folder: Path) -> Iterator[tuple[str, list[str], str]]:
    """Yield each example's text, Python's arguments for it, and the words that it must print."""
    for heading, language, code in BLOCK.findall(page):
        if language == "python":
            if world := re.search(r"class (\w+)\(World\)", code):  # the reader is told to save it
                (folder / f"{world[1].lower()}.py").write_text(code, "utf-8")
            yield code, ["-c", code], ""
        elif heading:
            yield code, ["-c", REFERENCE_SETUP + code], ""
        elif language in ("sh", "console"):
            for command, printed in COMMAND.findall(code):
                yield command, ["-m", "neurolab", *shlex.split(command, comments=True)], printed


def run_page(page: Path, scratch: Path) -> list[bool]:
    """Run a page's examples in order, print the failures, and return which ones passed."""
    folder = Path(mkdtemp(dir=scratch))
    # The examples share a home, because it remembers the worlds that the reader has agreed to run.
    environment = os.environ | {"PYTHONPATH": str(ROOT), "NEUROLAB_HOME": str(folder / "home")}
    passed = []
    for text, arguments, printed in examples(page.read_text("utf-8"), folder):
        command = [sys.executable, *arguments]
        done = subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, encoding="utf-8", check=False
        )
        passed.append(done.returncode == 0 and printed in done.stdout)
        if not passed[-1]:
            print(f"{page.name} fails at:\n{text}\n{done.stdout}{done.stderr}", flush=True)
    return passed


def names_in_sections(page: Path, heading: str, name: str) -> set[str]:
    """Return each heading of a generated page, alone and with each name that stands under it."""
    parts = re.split(heading, page.read_text("utf-8"), flags=re.MULTILINE)[1:]
    return {
        f"{title} {found}".strip()
        for title, body in zip(parts[::2], parts[1::2], strict=True)
        for found in ["", *re.findall(name, body, re.MULTILINE)]
    }


def names(version: Version) -> dict[str, set[str]]:
    """Return a version's public names. Tests keep the two generated pages true to the code."""
    docs, program = version.source / "docs", ("-m", "neurolab")
    commands = re.findall(r"^  (\w+)  ", version.run(*program, "--help"), re.MULTILINE)
    return {
        "Python names, arguments and attributes": names_in_sections(
            docs / "reference.md", r"^####? (.+)", r"(?:^\| `|`, `|^    |^\w+\(|, )(\w+)(?=[`:])"
        ),
        "kinds and settings": names_in_sections(
            docs / "settings.md", r"^## (?:.*`\w+\.kind = )?([\w -]+)", r"^\| `([\w.]+)`"
        ),
        "commands' options": {
            f"{command} {option}"
            for command in commands
            for option in re.findall(r"--\w[\w-]*", version.run(*program, command, "--help"))
        },
    }


def main(commit: str = "f2820c5") -> None:
    with released_and_present(commit) as (released, present):
        pages = [released.source / "README.md", *sorted(released.source.glob("docs/*.md"))]
        passed = [each for page in pages for each in run_page(page, present.folder)]
        print(f"{sum(passed)} of {len(passed)} examples and commands run")
        today = names(present)
        for kind, known in names(released).items():
            gone = sorted(known - today[kind])
            print(f"{len(known) - len(gone)} of {len(known)} {kind} remain", *gone, sep="\n  ")
            passed.append(not gone)
    sys.exit(not all(passed))


if __name__ == "__main__":
    main(*sys.argv[1:])
