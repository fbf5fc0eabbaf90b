"""The export dialog makes its lists from the records, including those from outside the package."""

from neurolab.figures import exports
from neurolab.figures.exports.record import Export


def test_it_offers_a_new_record_once_its_needs_are_met(user, monkeypatch, tmp_path):
    def items(box):
        return [box.itemText(index) for index in range(box.count())]

    def look(dialog):
        seen.append(items(dialog.kind))
        dialog.reject()

    def fill_in(dialog):
        user.choose(dialog.kind, "run-length")
        seen.append(items(dialog.format))
        dialog.accept()

    def table(source, job):
        return ["generations"], [[len(source.run)]]

    seen, path = [], tmp_path / "length.csv"
    monkeypatch.setattr(exports, "EXPORTS", dict(exports.EXPORTS))
    exports.register_export(Export("run-length", table=table, needs_run=True))
    user.open_bundled("lander-champion")
    user.will_answer(look)
    user.press("Export")
    assert "Weights" in seen[0]
    assert "Run length" not in seen[0]

    user.open_bundled("lander")
    user.evolve(2)
    user.will_answer(fill_in, path)
    user.press("Export")
    user.until(path.exists)
    assert seen[1] == ["CSV table"]
    assert path.read_text("utf-8-sig").split() == ["generations", "2"]
