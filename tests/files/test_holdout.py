"""Rows that are called unseen are those of other subjects, or of later times."""

from datetime import date, timedelta

import numpy as np
import pytest

import neurolab
from benchmarks.leaks import reported_skill, subjects_table, walk_table
from neurolab.core.errors import NeurolabError
from neurolab.files.preset import format_preset, parse_preset
from neurolab.worlds.curve.split import TEST, TRAINING, VALIDATION


@pytest.fixture
def read(tmp_path):
    def read(header, rows, source="curve-fit", **options):
        lines = [header, *(",".join(map(str, row)) for row in rows)]
        (tmp_path / "t.csv").write_text("\n".join(lines))
        return neurolab.with_data(source, tmp_path / "t.csv", **options)

    return read


def data_of(preset):
    return preset.experiment.world.data


def visits(subjects, each=5, label="{}"):
    """The input `mark` is the subject's number plus a fraction, so a test can tell whose it is."""
    random = np.random.default_rng(len(subjects))
    return [
        (label.format(subject), subject + random.uniform(0.1, 0.9), random.normal())
        for subject in subjects
        for _ in range(each)
    ]


def subjects_with(data, *uses):
    return set(data.rows[np.isin(data.uses, uses), 0].astype(int).tolist())


def days(count, first=0):
    return [(date(2020, 1, 1) + timedelta(day), day % 7 + day / 9) for day in range(first, count)]


@pytest.mark.parametrize("make", [subjects_table, walk_table])
def test_there_is_no_skill_where_there_is_nothing_to_learn(make, tmp_path):
    honest = np.median([reported_skill(make(seed), tmp_path) for seed in range(7)])
    assert honest < 0.12
    assert reported_skill(make(0), tmp_path, "random") > 0.3


@pytest.mark.parametrize(
    ("name", "label"),
    [("patient_id", "{}"), ("SubjectNo", "{}"), ("Rat", "r{}x"), ("site id", "{}"), ("x", "P{}")],
)
def test_whole_subjects_are_held_out(read, name, label):
    preset = read(f"{name},mark,y", visits(range(1, 31), label=label))
    data = data_of(preset)
    groups = [subjects_with(data, use) for use in (TRAINING, VALIDATION, TEST)]
    assert [len(each) for each in groups] == [18, 6, 6]
    assert len(set.union(*groups)) == 30
    assert data.columns == ("mark", "y")
    result = neurolab.evolve(preset, generations=1, fine_tune=0)
    assert f"on 30 rows of 6 unseen subjects ({name}), too few to be sure" in result.test.summary
    assert result.figures()["split"] == "group"


def test_the_split_of_subjects_ignores_the_order_of_rows_and_their_letter_case(read):
    rows = visits(range(30), label="pat{}")
    mixed = [(label.upper() if at % 3 else label, *rest) for at, (label, *rest) in enumerate(rows)]
    first, second = (data_of(read("patient,mark,y", each)) for each in (rows, mixed[::-1]))
    assert subjects_with(first, TEST) == subjects_with(second, TEST)


def diagnosed(subjects, outcomes):
    """Return visits whose target is a class, which is the same at all of a subject's visits."""
    outcome_of = dict(zip(map(str, subjects), outcomes, strict=True))
    return [(label, mark, outcome_of[label]) for label, mark, _ in visits(subjects)]


def class_counts(data, use):
    """Count the subjects of each class, among those of `diagnosed` that have this use."""
    return (data.rows[data.uses == use, data.inputs :].sum(axis=0) / 5).tolist()


@pytest.mark.parametrize("sizes", [(15, 15), (25, 5), (20, 10, 5)])
def test_subjects_of_one_class_each_are_held_out_in_proportion(read, sizes):
    outcomes = np.repeat(["cured", "ill", "well"][: len(sizes)], sizes)
    for seed in range(5):
        rows = diagnosed(
            range(1, sum(sizes) + 1), np.random.default_rng(seed).permutation(outcomes)
        )
        data, backwards = (data_of(read("patient,mark,y", each)) for each in (rows, rows[::-1]))
        assert class_counts(data, TEST) == [size / 5 for size in sizes]
        assert class_counts(data, VALIDATION) == [size / 5 for size in sizes]
        assert subjects_with(data, TEST) == subjects_with(backwards, TEST)


def test_a_class_with_one_subject_trains(read):
    for rare in range(10):
        outcomes = ["ill" if at == rare else "well" for at in range(10)]
        data = data_of(read("patient,mark,y", diagnosed(range(1, 11), outcomes)))
        assert class_counts(data, TRAINING) == [1, 5]


def test_a_kept_genome_has_its_new_subjects_held_out_in_proportion(read):
    outcomes = ["ill", "well"] * 30
    first = read("patient,mark,y", diagnosed(range(1, 31), outcomes[:30]))
    fit = neurolab.evolve(first, generations=1, fine_tune=0)
    data = data_of(read("patient,mark,y", diagnosed(range(1, 61), outcomes), fit, keep_genome=True))
    assert subjects_with(data_of(first), TEST) < subjects_with(data, TEST)
    assert class_counts(data, TEST) == class_counts(data, VALIDATION) == [6, 6]


def test_subjects_whose_class_changes_are_held_out_as_for_a_number(read):
    rows = visits(range(1, 31))
    classed = [(label, mark, "ill" if y > 0 else "well") for label, mark, y in rows]
    first, second = (data_of(read("patient,mark,y", each)) for each in (rows, classed))
    assert first.uses.tolist() == second.uses.tolist()


def test_subjects_whose_rows_are_alike_can_be_saved_and_edited(read):
    rows = [(subject, visit, (subject + visit) % 9) for subject in range(40) for visit in range(4)]
    preset = read("subject,x,y", rows)
    data = data_of(preset)
    assert parse_preset(format_preset(preset)).experiment == preset.experiment
    edited = data.with_row(None, (50, 50))
    assert edited.split.tolist() == [*data.split.tolist(), TRAINING]
    assert preset.experiment.changed({"world.data": edited}).can_follow(preset.experiment)


@pytest.mark.parametrize(
    ("header", "first_column"),
    [
        ("dose", lambda row: row % 12),
        ("colour", lambda row: "abcdefghij"[row % 10] * 3),
        ("seconds", lambda row: row / 2),
        ("year", lambda row: 1990 + row * 7 % 20),  # of a car, in no order
        ("years_experience", lambda row: row // 10),
        ("born", lambda row: date(1960, 1, 1) + timedelta(row * 4019 % 9000)),
        ("region_id", lambda row: row % 4),
    ],
)
def test_an_ordinary_column_leaves_the_split_random(read, header, first_column):
    noise = np.random.default_rng(0).normal(size=(120, 2))
    rows = [(first_column(at), *pair) for at, pair in enumerate(noise)]
    assert data_of(read(f"{header},x,y", rows)).holdout.kind == "random"


@pytest.mark.parametrize("order", [slice(None), slice(None, None, -1), "shuffled"])
def test_the_latest_dates_are_held_out(read, order):
    rows = days(100)
    rows = [rows[at * 37 % 100] for at in range(100)] if order == "shuffled" else rows[order]
    preset = read("date,y", rows)
    data = data_of(preset)
    assert data.split[data.rows[:, 0].argsort()].tolist() == [0] * 60 + [1] * 20 + [2] * 20
    summary = neurolab.evolve(preset, generations=1, fine_tune=0).test.summary
    assert "on the 20 latest rows by date, which are unseen" in summary


def test_years_are_held_out_whole_even_if_they_are_no_input(read):
    rows = [(year, year + shop / 10, shop) for shop in range(4) for year in range(2000, 2010)]
    data = data_of(read("Year,mark,y", rows, inputs="mark"))
    assert subjects_with(data, TEST) == {2008, 2009}
    assert subjects_with(data, VALIDATION) == {2006, 2007}


def test_the_user_can_choose_another_split(read):
    rows = [(at % 10, at * 7 % 50 / 2, at, at * at % 13) for at in range(50)]

    def unseen(column, header="batch,seconds,x,y", **options):
        data = data_of(read(header, rows, numbers=header.split(","), **options))
        return sorted(set(data.rows[data.split == TEST, column].tolist()))

    assert unseen(1, split="time") == np.arange(20, 25, 0.5).tolist()
    assert unseen(2, "batch,size,x,y", split="time") == list(range(40, 50))
    assert unseen(0, split="time", group="batch") == [8, 9]
    assert len(unseen(0, group="batch")) == 2
    assert len(unseen(0, "patient,size,x,y", split="random")) > 2
    for options, message in [
        ({"split": "group"}, r"Name one \(--group COLUMN\)"),
        ({"split": "random", "group": "batch"}, "cannot take --group"),
        ({"group": "y"}, "'y', the target"),
        ({"split": "latest"}, "must be random, time or group"),
    ]:
        with pytest.raises(NeurolabError, match=message):
            read("batch,seconds,x,y", rows, **options)
    with pytest.raises(NeurolabError, match="'sex' has 2 different values"):
        read("sex,x,y", [("mf"[at % 2], at, at % 5) for at in range(40)], group="sex")


def test_a_last_column_of_subjects_or_years_is_not_the_target(read):
    rows = [(at / 7, at % 5, 1990 + at // 3) for at in range(60)]
    assert data_of(read("x,y,subject", rows)).columns == ("x", "y")
    assert data_of(read("x,y,year", rows)).columns == ("x", "year", "y")


def test_a_kept_genome_is_never_tested_on_a_subject_that_it_saw(read, tmp_path):
    fit, seen = "curve-fit", set()
    for step, subjects in enumerate([range(20), range(10, 41), range(50, 62), range(70)]):
        preset = read("patient,mark,y", visits(subjects), fit, keep_genome=True)
        seen |= subjects_with(data_of(preset), TRAINING, VALIDATION)
        assert not seen & subjects_with(data_of(preset), TEST)
        assert subjects_with(data_of(preset), TEST)
        result = neurolab.evolve(preset, generations=1, fine_tune=0, from_genome=step > 0)
        neurolab.save(result, fit := tmp_path / f"{step}.toml")


def test_a_kept_genome_is_never_tested_before_a_time_that_it_saw(read):
    fit = neurolab.evolve(read("date,y", days(100)), generations=1, fine_tune=0).champion
    earlier = [(day, y + 0.5) for day, y in days(90)]
    data = data_of(read("date,y", earlier, fit, keep_genome=True))
    assert np.flatnonzero(data.split == TEST).tolist() == list(range(80, 90))
    same = data_of(read("date,y", days(100), fit, keep_genome=True))
    assert same.split.tolist() == data_of(fit).split.tolist()


@pytest.mark.parametrize(
    ("split", "first", "second"), [("time", "rising", "falling"), ("group", "batch", "site")]
)
def test_a_split_by_another_column_never_tests_a_row_that_was_seen(read, split, first, second):
    def fitted(count, column, source="curve-fit"):
        rows = [(at, 1000 - at, at % 10, 50 + at % 7, at + 0.5, at % 13) for at in range(count)]
        options = {"split": split, "group": column, "inputs": "mark", "keep_genome": True}
        return read("rising,falling,batch,site,mark,y", rows, source, **options)

    fit = neurolab.evolve(fitted(100, first), generations=1, fine_tune=0).champion
    seen = subjects_with(data_of(fit), TRAINING, VALIDATION)
    assert not seen & subjects_with(data_of(fitted(120, second, fit)), TEST)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("sales_to_date", lambda row: row * 37 % 60 + 0.25),
        ("salary_year", lambda row: 30_000 + row * 37 % 60 * 500),
        ("age (yr)", lambda row: row + 0.5),
        ("num_fish", lambda row: row * row % 11),
        ("fish", lambda row: row * row % 11),
    ],
)
def test_an_amount_is_the_target_though_its_name_suggests_dates_or_subjects(read, name, value):
    data = data_of(read(f"x,z,{name}", [(at / 7, at % 5, value(at)) for at in range(60)]))
    assert data.columns == ("x", "z", name)
    assert data.holdout.kind == "random"


@pytest.mark.parametrize(
    ("name", "value", "kind"),
    [
        ("Year (AD)", lambda row: 1900 + row * 37 % 60, "time"),
        ("year", lambda row: row * 37 % 60, "time"),
        ("harvest_year", lambda row: 1900 + row * 37 % 60, "time"),
        ("sale_date", lambda row: 20200101 + row * 37 % 60 * 10_000, "time"),
        ("fish", lambda row: 1 + row % 12, "group"),
        ("fish_id", lambda row: row % 12, "group"),
    ],
)
def test_numbers_that_are_dates_or_subjects_still_split_the_rows(read, name, value, kind):
    data = data_of(read(f"{name},x,y", [(value(at), at / 7, at % 5) for at in range(60)]))
    assert data.holdout.kind == kind


def test_one_answer_for_every_row_never_beats_the_commonest_class(tmp_path):
    rows = "".join(
        f"{1900 + n},{n % 7},{'no' if n < 50 or n > 95 else 'yes'}\n" for n in range(100)
    )
    (tmp_path / "t.csv").write_text("year,size,sold\n" + rows)
    table = neurolab.with_data("curve-fit", tmp_path / "t.csv")
    figures = neurolab.evolve(table, generations=1, fine_tune=0).test.figures()
    assert figures["commonest_accuracy"] == 0.8  # of the latest 20 rows, 16 are "yes"
