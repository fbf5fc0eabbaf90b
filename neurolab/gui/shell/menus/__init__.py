"""Every command of the window, as one table with a module for each menu.

The menus, shortcuts, command search and help are made from it, so a new command is one row.
"""

from functools import partial

from neurolab.gui.shell.command import Rows
from neurolab.gui.shell.menus.brain import brain_menu
from neurolab.gui.shell.menus.edit import edit_menu
from neurolab.gui.shell.menus.file import file_menu
from neurolab.gui.shell.menus.help import help_menu
from neurolab.gui.shell.menus.learn import learn_menu
from neurolab.gui.shell.menus.parts import WindowParts, is_broken, nothing_runs, off_while
from neurolab.gui.shell.menus.run import run_menu
from neurolab.gui.shell.menus.timeline import timeline_menu
from neurolab.gui.shell.menus.view import view_menu


def command_table(parts: WindowParts) -> dict[str, Rows]:
    """Return the rows of each menu, keyed by the menu's title."""
    lab = parts.lab
    is_blocked = partial(nothing_runs, lab)
    return {
        "&File": file_menu(parts),
        "&Edit": off_while(
            lambda: is_broken(lab) or lab.compiling.busy,
            edit_menu(parts),
            but=["&Copy Panel as a Picture", "&Find in Code…"],
        ),
        "&Run": off_while(is_blocked, run_menu(parts), but=["&Evolve"]),
        "&Timeline": off_while(is_blocked, timeline_menu(parts)),
        "&Brain": off_while(is_blocked, brain_menu(parts)),
        "&View": view_menu(parts),
        "&Learn": learn_menu(parts),
        "&Help": help_menu(parts),
    }
