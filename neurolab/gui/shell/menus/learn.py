"""The commands of the Learn menu."""

from functools import partial

from neurolab.gui.shell.command import Command, Rows, Submenu
from neurolab.gui.shell.lesson_editor.dialog import ADD_KEY
from neurolab.gui.shell.menus.parts import WindowParts
from neurolab.lab.lessons.lesson import bundled_lessons
from neurolab.worlds.capabilities import Flyable


def learn_menu(parts: WindowParts) -> Rows:
    lab, lessons = parts.lab, parts.lessons

    def is_game() -> bool:
        return lab.document.experiment.has_rivals

    def forward() -> None:
        """Advance the lesson, or else evolve. Presentation remotes send this as Page Down."""
        if parts.lesson_player.lesson:
            lessons.forward()
        elif lab.grid.is_watched and lab.grid.stage is not None:
            parts.documents.worlds.with_shown_code(lab.step)
        elif lab.run.can_evolve and not lab.run.running:
            parts.documents.evolve()

    return [
        Command(
            "&Choose an Experiment",
            "Ctrl+Home",
            "The welcome screen: experiments, lessons and recent work",
            parts.welcome.appear,
        ),
        None,
        *(
            Command(
                _numbered(number, title),
                "",
                "Begin this lesson",
                partial(lessons.open, path),
            )
            for number, (title, path) in enumerate(bundled_lessons().items(), 1)
        ),
        Submenu("Your &Lessons", lessons.list_own),
        Command("&Open Lesson…", "", "One of your own", lessons.ask_and_open),
        None,
        *_making_lessons(parts),
        None,
        Submenu("A&ssignments", parts.documents.assignments.list_bundled),
        Command(
            "&Mark a Class",
            "",
            "Score what your students have handed in",
            partial(parts.docks.bring_forward, "Marking"),
        ),
        None,
        Command("&Forward", "PgDown", "Go on in the lesson; outside one, evolve", forward),
        Command(
            "&Back",
            "PgUp",
            "Go back in the lesson",
            lessons.back,
            enabled=lambda: parts.lesson_player.lesson is not None,
        ),
        None,
        Command(
            "Fly It &Yourself",
            "Ctrl+Y",
            "Fly or play by keyboard, against the champion",
            lambda: parts.docks.bring_forward("Play" if is_game() else "Fly"),
            enabled=lambda: Flyable.of(lab.document.experiment.world) is not None,
            current_text=lambda: "Play It &Yourself" if is_game() else "",
        ),
    ]


def _making_lessons(parts: WindowParts) -> Rows:
    making, player = parts.lesson_making, parts.lesson_player

    def export_page() -> None:
        if player.lesson:
            making.sharing.export_page(player.lesson)

    return [
        Command(
            "Add This &View as a Step",
            ADD_KEY,
            "Record what is on show, as a step of a lesson of your own",
            making.add_view,
            enabled=lambda: not (parts.lab.why_nothing_runs or parts.welcome.isVisible()),
        ),
        Command("Lesson &Editor…", "", "Write, reorder and save your steps", making.show_editor),
        Command("Edit a Lesso&n…", "", "Open a saved lesson in the editor", making.ask_and_edit),
        Command(
            "Export Lesson as &Page…",
            "",
            "The lesson on show, with its questions, as one file for the web",
            export_page,
            enabled=lambda: player.lesson is not None,
        ),
    ]


def _numbered(number: int, title: str) -> str:
    """Prefix a title with its number, which is also its access key if it has one digit."""
    return f"&{number}. {title}" if number < 10 else f"{number}. {title}"
