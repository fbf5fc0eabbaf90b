"""The `neurolab` command. To start quickly, it imports only the subcommand that is run."""

import atexit
import gc
import sys

from neurolab import __version__

TYPE_CHECKING = False  # see neurolab/__init__.py
if TYPE_CHECKING:
    from collections.abc import Callable

_INTERRUPTED = 130  # the exit status that shells expect after Ctrl+C

# Each command's function, and its line in the list of commands.
COMMANDS = {
    "open": ("window:open_window", "Open the window."),
    "evolve": ("evolve:evolve", "Evolve a preset, and test its champion."),
    "resume": ("resume:resume", "Carry a saved run on."),
    "evaluate": ("evaluate:evaluate", "Score a brain on unseen episodes."),
    "analyze": ("analyze:analyze", "Find a brain's equilibria and other attractors."),
    "probe": ("probes:probe", "Score a brain as one or two numbers are varied."),
    "robustness": ("probes:robustness", "See whether a brain's score survives small changes."),
    "trials": ("trials:trials", "List a brain's score in each of its world's trials."),
    "information": ("trials:information", "Find which neurons know about a trial, and when."),
    "simplify": ("simplify:simplify", "Remove the neurons and synapses that a brain can spare."),
    "check": ("check:check", "Look for mistakes in a world of your own."),
    "study": ("study:study", "Run many seeds under several settings, and compare them."),
    "ensemble": ("ensemble:ensemble", "Analyse all of a study's champions, as one table."),
    "race": ("race:race", "Race creatures on the same ground."),
    "mark": ("mark:mark", "Score what a class has handed in, under your rules."),
    "predict": ("predict:predict", "Use a fit to predict a table's rows."),
    "convert": ("convert:convert", "Write a brain in another format."),
    "export": ("export:export", "Make a figure, a table or an animation."),
    "presets": ("presets:presets", "List the bundled presets and studies."),
    "manual": ("manual:manual", "Open the manual in the browser."),
    "desktop": ("desktop:desktop", "Add neurolab to the desktop's menu."),
}
_OVERVIEW = """Usage: neurolab [COMMAND] [ARGS]...

  Watch small neural networks evolve. With no command, or just a FILE, opens
  the window. neurolab COMMAND --help describes a command.

Options:
  --version   Print the version.
  -h, --help  Show this message and exit.

Commands:"""


def main_window() -> None:
    """Open the window from a launcher that has no console, so that the window reports errors."""
    _until_interrupted(_open_window)


def _open_window() -> None:
    _collect_garbage_seldom()
    from pathlib import Path

    from neurolab.cli.interrupts import raise_if_pressed
    from neurolab.gui.app import run

    raise_if_pressed()
    sys.exit(run(Path(sys.argv[1]) if sys.argv[1:] else None))


def with_command(arguments: list[str]) -> list[str]:
    """Return the command line's arguments with the subcommand that they imply.

    No arguments, or a lone file, get `open` in front. `help X` becomes `X --help`.
    """
    if arguments[:1] == ["help"]:
        return [*arguments[1:], "--help"]
    if len(arguments) <= 1 and not any(
        word in COMMANDS or word.startswith("-") for word in arguments
    ):
        return ["open", *arguments]
    return arguments


def main(arguments: list[str] | None = None) -> None:
    _until_interrupted(lambda: _run(with_command(sys.argv[1:] if arguments is None else arguments)))


def _until_interrupted(work: "Callable[[], None]") -> None:
    """Do the work, and end with no traceback on Ctrl+C."""
    try:
        from neurolab.cli.interrupts import orderly_interrupts

        with orderly_interrupts():
            work()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


def _run(arguments: list[str]) -> None:
    if arguments[0] in ("-h", "--help"):
        print(_OVERVIEW, *(f"  {name:<13}{line}" for name, (_, line) in COMMANDS.items()), sep="\n")
        sys.exit(0)
    if arguments[0] == "--version":
        print(f"neurolab {__version__}")
        sys.exit(0)
    _collect_garbage_seldom()
    from neurolab.cli.running import run

    run(arguments)


def _collect_garbage_seldom() -> None:
    """Make garbage collection rare, and skip it at exit.

    Numba and Qt make so many objects that collecting slows both start-up and exit.
    """
    gc.set_threshold(250_000)
    atexit.register(gc.freeze)
