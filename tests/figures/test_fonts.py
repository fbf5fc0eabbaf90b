"""Letters that matplotlib's own font lacks."""

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from neurolab.figures.printing.canvas import clean_texts, east_asian_fonts


def printed(text):
    figure = Figure((1, 1))
    figure.text(0.2, 0.2, text)
    clean_texts(figure)
    return FigureCanvasAgg(figure).print_to_buffer()


def test_two_chinese_letters_are_not_printed_as_the_same_box():
    if not east_asian_fonts():
        pytest.skip("no font with Chinese letters is installed")
    assert printed("李") != printed("王")
