"""A class's marks as JSON, as text, and as CSV for a grade book."""

from pathlib import Path
from typing import Any

from neurolab.core.measures import measure_keys, with_measures
from neurolab.core.rounding import rounded
from neurolab.core.text import printable
from neurolab.files.tables.writer import Sheet, write_csv
from neurolab.marking.league import Standing
from neurolab.marking.results import ClassMarks, Mark, Unmarked

_FIRST_COLUMNS = ("name", "id", "place", "fitness")
_LAST_COLUMNS = (
    *("flags", "notes", "rule_changes", "same_as", "episodes", "repeat"),
    *("name_in_file", "file", "marking_seed"),
)


def marks_figures(marks: ClassMarks) -> dict[str, Any]:
    """Return the marks as `neurolab mark --json` prints them."""
    return {
        "rules": marks.rules.title,
        "seed": marks.seed,
        "unseen": marks.starts_are_unseen,
        "note": marks.starts_note,
        "entries": [_entry_figures(each) for each in marks.marks],
        "refused": [
            {"file": each.file, "name": each.name, "id": _id_of(each), "reason": each.reason}
            for each in marks.refused
        ],
        "ignored": list(marks.ignored),
        **({"league": _league_figures(marks)} if marks.league else {}),
    }


def marks_text(marks: ClassMarks) -> str:
    """Return the marks as `neurolab mark` prints them."""
    lines = [f"{printable(marks.rules.title)}: {marks.tally}. {marks.starts_note}".strip()]
    width = max((len(each.score) for each in marks.marks), default=0)
    for mark in marks.marks:
        place, fitness = f"{mark.place}." if mark.place else "", rounded(mark.test.fitness, 4)
        score = _standing_text(marks.standing(mark)) if marks.league else f"{mark.score:<{width}}"
        lines.append(f"{place:>4} {score}  fitness {fitness:<9} {mark.entry.name}")
        lines += [f"       {flag.label}: {printable(flag.text)}" for flag in mark.flags]
        if mark.run_check and mark.run_check.verdict == "confirmed":
            lines.append(f"       Run confirmed: {mark.run_check.text}")
    lines += [f"Refused: {each.file}: {each.reason}" for each in marks.refused]
    if count := len(marks.ignored):
        lines.append(f"Other files that are not entries: {count:,}, such as {marks.ignored[0]}.")
    return "\n".join(lines)


def write_grade_book(path: Path, marks: ClassMarks) -> None:
    """Write one row for each student. Those who were refused have a reason and no score."""
    write_csv(path, _grade_book(marks))


def _grade_book(marks: ClassMarks) -> Sheet:
    questions = marks.rules.assignment.questions or next(
        (each.entry.work.questions for each in marks.ranked if each.entry.work.questions), ()
    )
    answers = [f"answer {number}: {text}" for number, text in enumerate(questions, 1)]
    league = [f"league_{name}" for name in Standing._fields] if marks.league else []
    measures = measure_keys(marks.measure_names, (*_FIRST_COLUMNS, *league, *_LAST_COLUMNS))
    rows: list[dict[str, Any]] = []
    for mark in marks.ranked:
        row = _row_of(mark) | dict(zip(measures, mark.test.measures.values(), strict=True))
        row |= dict(zip(league, marks.standing(mark) or (), strict=True))
        rows.append(row | dict(zip(answers, mark.entry.work.answers, strict=False)))
    rows += _rows_of_refused(marks, rows, answers)
    header = [*_FIRST_COLUMNS, *league, *measures, *_LAST_COLUMNS, *answers]
    filled = [{"marking_seed": marks.seed} | row for row in rows]
    return header, [[_as_cell(row.get(name)) for name in header] for row in filled]


def _rows_of_refused(
    marks: ClassMarks, marked: list[dict[str, Any]], answers: list[str]
) -> list[dict[str, Any]]:
    """Return a row for each refused file. If its student has a row, add a note to that instead."""
    students = (mark.entry.student for mark in marks.ranked)
    row_of = {each.key: row for each, row in zip(students, marked, strict=True) if each}
    added = []
    for each in marks.refused:
        student, note = each.student, f"Refused: {each.file}: {each.reason}"
        if student and (row := row_of.get(student.key)):
            row["flags"] = ", ".join(filter(None, [row["flags"], "A file was refused"]))
            row["notes"] = f"{row['notes']} {note}".strip()
            continue
        row = {"name": each.name, "id": _id_of(each), "flags": "Refused", "notes": note}
        row |= {"file": each.file, **dict(zip(answers, each.answers, strict=False))}
        added.append(row)
        if student:
            row_of[student.key] = row
    return added


def _row_of(mark: Mark) -> dict[str, Any]:
    entry = mark.entry
    return {
        "name": entry.name,
        "id": entry.student.id if entry.student else "",
        "place": mark.place,
        "fitness": mark.test.fitness,
        "flags": mark.labels,
        "notes": " ".join(flag.text for flag in mark.flags),
        "rule_changes": "; ".join(each.text for each in mark.rule_changes),
        "same_as": "; ".join(mark.same_as),
        "episodes": _episodes_of(mark),
        "repeat": mark.run_check.verdict if mark.run_check else "",
        "name_in_file": entry.work.student,
        "file": entry.file,
    }


def _entry_figures(mark: Mark) -> dict[str, Any]:
    entry, check = mark.entry, mark.run_check
    answers = zip(entry.work.questions, entry.work.answers, strict=True)
    ours = {
        "file": entry.file,
        "name": entry.name,
        "id": entry.student.id if entry.student else "",
        "place": mark.place,
        "rule_changes": [each.text for each in mark.rule_changes],
        "same_as": list(mark.same_as),
        "flags": [flag._asdict() for flag in mark.flags],
        "replaced_by": mark.replaced_by or None,
        "training_episodes": _episodes_of(mark),
        "repeat": check and {"verdict": check.verdict, "text": check.text},
        "answers": [{"question": question, "answer": answer} for question, answer in answers],
        "fitness": mark.test.fitness,
    }
    return with_measures(ours, mark.test.measures)


def _league_figures(marks: ClassMarks) -> list[dict[str, Any]]:
    """Return the league table. Each row has its margin over every row, in the table's order."""
    league, entries = marks.league, [mark.entry for mark in marks.ranked]
    assert league
    return [
        {"place": mark.place, "file": entry.file, "name": entry.name}
        | league.standing(entry)._asdict()
        | {"margins": [league.margin(entry, other) for other in entries]}
        for mark, entry in zip(marks.ranked, entries, strict=True)
    ]


def _standing_text(standing: Standing | None) -> str:
    if standing is None:
        return f"{'did not play':<40}"
    won, drawn, lost, points, _ = standing
    return f"{points:>3} points: won {won:>2}, drawn {drawn:>2}, lost {lost:>2},".ljust(40)


def _episodes_of(mark: Mark) -> int | None:
    """Return the training episodes that the repeated run used, or else those that the file says."""
    counted = mark.run_check.episodes if mark.run_check else None
    return counted or mark.entry.work.episodes or None


def _id_of(unmarked: Unmarked) -> str:
    student = unmarked.student
    return student.id if student else ""


def _as_cell(value: Any) -> Any:
    """Return a value for `write_csv`, which keeps a spreadsheet from running text as a formula."""
    return "" if value is None else printable(value) if isinstance(value, str) else value
