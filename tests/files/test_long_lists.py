"""Long lists of numbers are read quickly, and exactly as TOML has them."""

import tomllib

import pytest

from neurolab.files.long_lists import load_toml

ROWS = "[\n" + "    [1, -0.0, 2.5e-07, 1e+16],\n" * 100 + "]"


@pytest.mark.parametrize(
    "text",
    [
        f"[world]\nrows = {ROWS}\nsplit = {[0, 2] * 500}\n\n[brain]\nkind = 'layered'\n",
        f"[[step]]\n[step.world]\nrows = {ROWS}\n",
        f'source = """\nrows = {ROWS}\n"""\nrows = {ROWS}\n',
        f"rows = {ROWS.replace('1,', '+1,')}\n",
        f"rows = {ROWS.replace('-0.0', 'nan')}\n",
        f"rows = {ROWS}\n\n[e]\n",
    ],
    ids=["a table", "a list of tables", "a string", "plus", "nan", "a heading like a list"],
)
def test_the_values_are_those_of_toml(text):
    assert repr(load_toml(text)) == repr(tomllib.loads(text))


def test_the_rows_do_not_go_through_the_slow_reader(monkeypatch):
    read, loads = [], tomllib.loads
    monkeypatch.setattr(tomllib, "loads", lambda text: loads(read.append(text) or text))
    assert len(load_toml(f"[world]\nrows = {ROWS}\n\n[brain]\n")["world"]["rows"]) == 100
    assert "2.5e-07" not in "".join(read)


def test_an_error_after_a_long_list_names_its_true_line():
    with pytest.raises(tomllib.TOMLDecodeError, match="line 103"):
        load_toml(f"rows = {ROWS}\nrows = 1\n")
