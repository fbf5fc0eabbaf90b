"""A saved fit refers to its table, holds none of its rows, and loses nothing by that."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import neurolab
from neurolab.core.errors import NeurolabError
from neurolab.files import user_library
from neurolab.files.preset import format_preset
from neurolab.studies.design import load_study
from neurolab.worlds.curve.split import TEST

HEADER = "patient,note,size,soil,y\n"


def rows_of(patients):
    random = np.random.default_rng(patients[0])
    return "".join(
        f"Name{patient}x,remark{patient}x{visit},{size:.5f},{'ab'[visit % 2]},{3 * size:.5f}\n"
        for patient in patients
        for visit, size in enumerate(random.uniform(10, 99, 4))
    )


@pytest.fixture
def fit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("work/data", "work/models", "elsewhere"):
        Path(folder).mkdir(parents=True)
    slips = "Name1x,,secret,a,1\nName2x,,-200,a,1\n"
    Path("work/data/t.csv").write_text(HEADER + rows_of(range(30)) + slips)
    table = neurolab.with_data("curve-fit", "work/data/t.csv", missing=-200)
    assert "'secret' is not a number" in table.notice
    result = neurolab.evolve(table, generations=3, fine_tune=30, out="work/run.nlrun")
    neurolab.save(result, "work/models/fit.toml")
    return result


def data_in(source):
    return neurolab.load(source).experiment.world.data


def test_a_champion_holds_no_cell_and_no_absolute_path(fit, tmp_path):
    neurolab.save("work/run.nlrun", "work/models/from-run.toml")
    neurolab.save("work/models/fit.toml", "work/models/again.toml")
    cells = {cell for line in rows_of(range(30)).split() for cell in line.split(",")} - {"a", "b"}
    for name in ("fit", "from-run", "again"):
        text = Path(f"work/models/{name}.toml").read_text()
        assert not [cell for cell in (*cells, "secret", str(tmp_path)) if cell in text]
        assert 'path = "../data/t.csv"' in text


def test_it_scores_the_same_wherever_it_goes_with_its_table(fit):
    shutil.move("work", "moved")
    shutil.copy("moved/data/t.csv", "elsewhere")
    shutil.copy("moved/models/fit.toml", "elsewhere")
    for champion in ("moved/models/fit.toml", "elsewhere/fit.toml"):
        assert data_in(champion) == fit.champion.experiment.world.data
        assert neurolab.evaluate(champion) == fit.test.figures()
    copy = user_library.duplicate(Path("moved/models/fit.toml"))
    assert neurolab.evaluate(copy) == fit.test.figures()


@pytest.mark.parametrize("is_moved", [True, False])
def test_without_its_table_it_predicts_and_asks_for_the_data(fit, is_moved):
    table, champion = Path("work/data/t.csv"), "work/models/fit.toml"
    shutil.copy(table, "elsewhere/renamed.csv")
    table.unlink() if is_moved else table.write_text(HEADER + rows_of(range(29)))
    asked = [[50, "a"], [20, "b"]]
    assert neurolab.predict(champion, asked).tolist() == neurolab.predict(fit, asked).tolist()
    for needs_rows in (neurolab.evaluate, neurolab.evolve):
        with pytest.raises(NeurolabError, match=r"t\.csv, has moved or changed.*--data TABLE"):
            needs_rows(champion)
    neurolab.save(champion, "elsewhere/again.toml")
    for saved in (champion, "elsewhere/again.toml"):
        assert neurolab.evaluate(saved, data="elsewhere/renamed.csv") == fit.test.figures()
    assert neurolab.evaluate("work/run.nlrun") == fit.test.figures()


def test_a_new_table_scores_it_on_new_subjects_alone(fit):
    new = rows_of(range(100, 110))
    Path("new.csv").write_text(HEADER + rows_of(range(1, 30)) + new)
    figures = neurolab.evaluate("work/models/fit.toml", data="new.csv")
    assert figures["unseen_rows"] in (60, 64)  # ten new patients, and its own unseen ones
    Path("new.csv").write_text(HEADER + new)
    figures = neurolab.evaluate("work/models/fit.toml", data="new.csv")
    actual = np.array([float(line.rpartition(",")[2]) for line in new.split()])
    errors = neurolab.predict(fit, "new.csv") - actual
    assert figures["mse"] == pytest.approx(np.mean(errors**2), rel=1e-3)
    assert (figures["unseen_rows"], np.isnan(figures["train_mse"])) == (40, True)


def test_a_table_of_seen_rows_cannot_test_it(fit):
    data = fit.champion.experiment.world.data
    seen = {f"{size:.5f}" for size in data.rows[data.split != TEST, 0]}
    lines = [line for line in rows_of(range(30)).split() if line.split(",")[2] in seen]
    Path("seen.csv").write_text(HEADER + "\n".join(lines))
    with pytest.raises(NeurolabError, match="has no row that is unseen"):
        neurolab.evaluate(fit, data="seen.csv")


def test_points_drawn_by_hand_are_kept_and_the_tables_rows_still_are_not(fit):
    champion = fit.champion
    data = champion.experiment.world.data
    edited = data.with_row(None, (1.25, 1, 0, 7.5)).with_row(3, None).with_row(5, (2.5, 0, 1, 8.5))
    changed = champion.with_experiment(champion.experiment.changed({"world.data": edited}))
    neurolab.save(changed, "drawn.toml")
    assert data_in("drawn.toml") == edited
    assert str(data.rows[0, 0]) not in Path("drawn.toml").read_text()
    Path("work/data/t.csv").unlink()
    assert data_in("drawn.toml").link.drawn_rows == [[1.25, 1, 0, 7.5], [2.5, 0, 1, 8.5]]


def test_rows_that_no_table_has_stay_in_the_preset(fit):
    rows = fit.champion.experiment.world.data.rows * [2, 1, 1, 1]
    Path("typed.toml").write_text(
        format_preset(
            fit.champion.with_experiment(fit.champion.experiment.changed({"world.rows": rows}))
        )
    )
    older = Path(__file__).parents[1] / "samples" / "37768b5" / "table.toml"
    for at, source in enumerate(("typed.toml", older)):
        neurolab.save(source, f"{at}.toml")
        assert len(data_in(f"{at}.toml").rows)
        assert data_in(f"{at}.toml") == data_in(source)
        assert "\nrows = [\n" in Path(f"{at}.toml").read_text()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("fingerprints = '", "fingerprints = '!", r"world\.link\.fingerprints: is damaged"),
        ("subjects = '", "subjects = '!", r"world\.holdout\.subjects: is damaged"),
        ("ranges = [", "ranges = [[1.0],", r"world\.link\.ranges: must be two rows"),
        ('kind = "group"', 'kind = "any"', r"world\.holdout\.kind: must be"),
    ],
)
def test_a_damaged_link_is_named(fit, old, new, message):
    Path("bad.toml").write_text(Path("work/models/fit.toml").read_text().replace(old, new))
    with pytest.raises(NeurolabError, match=message):
        neurolab.load("bad.toml")


def test_zero_can_mark_a_missing_value_in_a_table_to_score_on(fit):
    Path("new.csv").write_text(HEADER + rows_of(range(40, 50)) + "Name60x,,0,a,150\n")
    scores = neurolab.evaluate("work/models/fit.toml", data="new.csv", reading={"missing": 0})
    assert scores["unseen_rows"] == 40


def test_a_new_order_of_dates_overrules_the_one_that_a_fit_was_read_with(tmp_path):
    def write(pattern, days):
        rows = "".join(f"{pattern.format(day)},{day % 7}\n" for day in range(1, days))
        (tmp_path / "t.csv").write_text("date,y\n" + rows)

    write("21-01-{:02}", 26)
    table = neurolab.with_data("curve-fit", tmp_path / "t.csv", year_first=True)
    fit = neurolab.evolve(table, generations=1, fine_tune=0)
    write("{:02}/02/2021", 11)
    scores = neurolab.evaluate(fit, data=tmp_path / "t.csv", reading={"day_first": True})
    assert scores["unseen_rows"] == 10


def test_a_replay_says_that_the_table_has_moved(fit):
    Path("work/data/t.csv").unlink()
    with pytest.raises(NeurolabError, match=r"t\.csv, has moved or changed"):
        neurolab.replay("work/models/fit.toml")


def edited(fit):
    data = fit.champion.experiment.world.data.with_row(None, (1.25, 1, 0, 7.5)).with_row(3, None)
    return fit.champion.with_experiment(fit.champion.experiment.changed({"world.data": data}))


def test_going_on_with_its_table_keeps_the_reading_and_the_drawn_points(fit):
    neurolab.save(drawn := edited(fit), "drawn.toml")
    shutil.move("work/data/t.csv", "elsewhere/renamed.csv")
    kept = neurolab.with_data("drawn.toml", "elsewhere/renamed.csv", keep_genome=True)
    assert kept.experiment == drawn.experiment
    Path("work/data/t.csv").write_text(Path("elsewhere/renamed.csv").read_text() + rows_of([50]))
    kept = neurolab.with_data("drawn.toml", "work/data/t.csv", keep_genome=True)
    neurolab.save(kept, "again.toml")
    assert len(data_in("again.toml").rows) == 125
    assert data_in("again.toml").link.drawn_rows == [[1.25, 1, 0, 7.5]]


def test_a_click_cannot_cut_a_fit_off_from_its_absent_table(fit):
    Path("work/data/t.csv").unlink()
    with pytest.raises(NeurolabError, match="Open it to edit the points"):
        data_in("work/models/fit.toml").with_row(None, (1.25, 1, 0, 7.5))


def test_a_study_of_a_fit_without_its_table_is_refused_before_anything_is_replaced(fit):
    design = 'format = 1\npreset = "work/models/fit.toml"\n[vary]\npopulation_size = [10, 20]\n'
    Path("study.toml").write_text(design)
    shutil.move("work/data/t.csv", "elsewhere")
    with pytest.raises(NeurolabError, match="put the unchanged table in the fit's folder"):
        load_study("study.toml")
    shutil.move("elsewhere/t.csv", "work/models")
    assert len(load_study("study.toml").base.experiment.world.data.rows) == 120


def test_rows_that_do_not_name_their_subjects_are_never_called_unseen(fit):
    Path("new.csv").write_text("size,soil,y\n" + "".join(f"{n},a,{3 * n}\n" for n in range(40)))
    with pytest.raises(NeurolabError, match="has no column 'patient'"):
        neurolab.evaluate(fit, data="new.csv")
    with pytest.raises(NeurolabError, match="has no column 'patient'"):
        neurolab.with_data(fit, "new.csv", keep_genome=True)
    neurolab.with_data(fit, "new.csv", keep_genome=True, split="random")
