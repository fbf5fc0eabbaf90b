"""Finds out whose file this is, from the names that Moodle and Canvas give to downloads."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

# Moodle names a folder NAME_ID_assignsubmission_file, with a final underscore before version 4.1.
# Without folders, it puts the same words before each file's own name.
_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d{1,20}))?_+assignsubmission_[a-z]+(?:_.*)?")
# Canvas names a file NAME_ID_UPLOAD_FILE, with LATE before the ID if it was late. In anonymous
# marking, there is no name and the ID is anon_XXXXX. A text entry ends in text.html or link.html.
_CANVAS = re.compile(
    r"(?:(?P<name>(?!LATE_)\w+?)_)??(?P<late>LATE_|late_)?(?P<id>anon_[^\W_]+|[1-9]\d{0,19})_"
    r"(?:(?P<upload>[1-9]\d{2,19})_.+|(?:text|link)\.html)"
)
_ANONYMOUS = "anon_"
_LONGEST_FILE_NAME = 400


@dataclass(frozen=True)
class Student:
    """A student, or a group, as a learning platform names them in a download."""

    name: str
    id: str = ""
    is_late: bool = False
    upload: int = 0  # Canvas numbers uploads in the order of their arrival

    @property
    def key(self) -> tuple[str, str]:
        """A value that is equal for all of one student's files."""
        return self.name, self.id

    def name_beside(self, typed: str) -> str:
        """Return the name to show for an entry in which the student typed this name.

        Canvas runs a name's words together in lower case. If the typed name has the same words,
        it is shown instead. Otherwise the platform's is shown, since the student cannot change it.
        """
        words = re.findall(r"\w+", typed.lower())
        is_same = sorted("".join(words)) == sorted(self.name) and all(
            word in self.name for word in words
        )
        return typed if is_same else self.name


def students_in(paths: Sequence[str]) -> dict[str, Student | None]:
    """Return the student that each of a class's paths names, if it names one.

    Canvas gives every upload a number of its own. So names that share a number, such as
    task_1_2027_a.toml and task_1_2027_b.toml, only look like Canvas's, and name no student.
    """
    students = {path: student_in(path) for path in paths}
    uploads: dict[Student, set[str]] = defaultdict(set)
    for path, student in students.items():
        if student and student.upload:
            uploads[student].add(next(part for part in path.split("/") if student_in(part)))
    lookalikes = {each.key for each, names in uploads.items() if _are_several(names)}
    return {
        path: None if student and student.key in lookalikes else student
        for path, student in students.items()
    }


def _are_several(names: set[str]) -> bool:
    """Return whether these name several uploads. A zip and its unpacked folder are one."""
    return len({name.lower().removesuffix(".zip") for name in names}) > 1


def student_in(path: str) -> Student | None:
    """Return the student that the outermost such part of a path names, or None if none does."""
    for part in path.split("/"):
        if len(part) > _LONGEST_FILE_NAME:
            continue
        if found := _MOODLE.fullmatch(part):
            return Student(found["name"].strip(), found["id"] or "")
        if (found := _CANVAS.fullmatch(part)) and (
            found["name"] or found["id"].startswith(_ANONYMOUS)
        ):
            name = found["name"] or found["id"]
            return Student(name, found["id"], bool(found["late"]), int(found["upload"] or 0))
    return None
