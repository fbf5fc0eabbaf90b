"""Guesses from a column's name whether the column identifies subjects or gives times."""

import re


def _vocabulary(words: str) -> frozenset[str]:
    return frozenset(words.split())


_SUBJECTS = _vocabulary(
    "subject subj sub participant patient person individual respondent student pupil child infant"
    " user customer client employee worker player athlete speaker writer author rater volunteer"
    " donor household family animal mouse rat monkey dog cat cow pig sheep horse bird chick fish"
    " fly worm tree plant specimen proband teilnehmer sujet sujeto paciente"
)
_IDENTIFIERS = _vocabulary("id uid uuid guid ptid mrn subjid usubjid")
_LABELS = _IDENTIFIERS | {"no", "nr", "num", "number", "code", "name", "key", "index", "idx"}
_YEARS = _vocabulary("year yr jahr année annee año ano anno jaar år rok vuosi")
_TIMES = _YEARS | _vocabulary(
    "date datum fecha time timestamp datetime t zeit day week month hour minute second seconds"
    " secs ms period season step frame"
)
_DAYS = _vocabulary("date datum fecha")
_BIRTHS = _vocabulary("born birth birthday birthdate dob geburtsdatum built")


def words_in(name: str) -> list[str]:
    """Split a name such as PatientID or visit_date into lower-case words."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return re.findall(r"[^\W\d_]+", spaced.lower())


def names_subjects(name: str) -> bool:
    """Say whether a name is that of people or animals, as are patient, mouse_id and SubjectNo."""
    words = [word for word in words_in(name) if word not in _LABELS]
    if len(words) != 1:
        return False
    return any(words[0].removesuffix(label) in _SUBJECTS for label in ("", *_LABELS))


def may_name_a_count(name: str) -> bool:
    """Say whether a name for subjects could also say how many there are, as num_fish could."""
    words = words_in(name)
    return words[:1] in (["num"], ["number"]) or words in (["fish"], ["sheep"])


def names_identifier(name: str) -> bool:
    """Say whether a name is that of any kind of label for things, as are store_id and name."""
    words = words_in(name)
    return words == ["name"] or bool(_IDENTIFIERS.intersection(words[:1] + words[-1:]))


def names_year_or_day(name: str) -> bool:
    """Say whether a name is that of a year or a date. A unit in brackets, such as (yr), is not."""
    words = words_in(re.split(r"[(\[]", name)[0])
    return bool(words) and words[-1] in _YEARS | _DAYS and "per" not in words


def names_time(name: str) -> bool:
    return bool(_TIMES.intersection(words_in(name)))


def names_birth(name: str) -> bool:
    """Say whether a name is that of a date which describes a thing, and not when it was seen."""
    return bool(_BIRTHS.intersection(words_in(name)))


def may_need_a_holdout(name: str) -> bool:
    """Say whether a table with such a column may need a split by subject or by time."""
    is_qualified_id = names_identifier(name) and len(words_in(name)) > 1
    return names_subjects(name) or is_qualified_id or names_year_or_day(name)
