"""A search from outside the package draws a picture, which the window shows and exports print."""

import numpy as np
import pytest

import neurolab
from neurolab.core.shapes import Line
from neurolab.figures.axes import chart
from neurolab.optimizers import OPTIMIZERS
from neurolab.optimizers.base import StateArray
from neurolab.optimizers.elite import EliteGA
from neurolab.optimizers.views import Picture

SEARCH = {"optimizer.kind": "gap", "optimizer.population_size": 8}


class GapSearch(EliteGA):
    kind, title = "gap", "GA that charts its best against its worst"
    view_types = (Picture,)

    def state_arrays(self, space):
        return super().state_arrays(space) | {"gaps": StateArray(np.float64, (None,))}

    def tell(self, state, population, ranking):
        gaps = np.r_[state.get("gaps", []), np.ptp(ranking.fitness)]
        return super().tell(state, population, ranking) | {"gaps": gaps}

    def views(self, state, measures):
        rows = list(enumerate(state["gaps"].tolist(), 1))
        scene = chart([Line(rows, "accent", name="best minus worst")], ("generation", "the gap"))
        return [Picture(f"{len(rows)} gaps so far", [scene], (["generation", "gap"], rows))]


@pytest.fixture(autouse=True)
def _registered():
    neurolab.register(GapSearch)
    yield
    OPTIMIZERS.forget_plugins()


def test_the_window_shows_the_picture_of_the_selected_generation(user):
    panel = user.panel("Search")
    user.until(lambda: "no picture of its own" in panel.notice.text())
    user.set_all(SEARCH)
    user.evolve(3)
    panel = user.panel("Search")
    user.until(lambda: panel.caption.text() == "Generation 3: 3 gaps so far")
    assert [plot.isVisible() for plot in panel.plots] == [True]
    assert "worst" in panel.legend.text()

    user.show_generation(2)
    user.until(lambda: panel.caption.text() == "Generation 2: 2 gaps so far")


def test_the_picture_is_exported_from_a_run_file_even_after_fine_tuning(tmp_path):
    run, figure, table = (tmp_path / name for name in ("gap.nlrun", "gap.svg", "gap.csv"))
    neurolab.evolve("curve-fit", settings=SEARCH, generations=3, fine_tune=2, out=run)
    for path in (figure, table):
        neurolab.export(run, path, what="search")
    assert "the gap" in figure.read_text(encoding="utf-8")
    lines = table.read_text(encoding="utf-8-sig").splitlines()
    assert [line.split(",")[0] for line in lines] == ["generation", "1", "2", "3"]
