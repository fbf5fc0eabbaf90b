from itertools import combinations
from threading import Event

from PySide6.QtGui import QFont

from neurolab.core.shapes import Outcome, Scene
from neurolab.gui.views.scene_captions import Captions
from neurolab.gui.views.scene_view import SceneView
from neurolab.lab import scoring, verdict
from neurolab.worlds.capabilities import Headline


def headline_of(user):
    view = user.panel("World").view
    user.until(lambda: view.headline and view.headline.basis)
    return " ".join(view.headline)


def test_the_headline_gives_the_test_score_and_what_it_is_of(user):
    user.open_bundled("lander-champion")
    assert headline_of(user) == "Lands 99.6% of 1,000 starts that it never met"
    user.set("world.one_start", True)
    user.until(lambda: headline_of(user) == "Lands from the one start that it was bred on")
    user.open_bundled("curve-fit-champion")
    assert headline_of(user).endswith("on its 20 training rows")


def test_a_score_outstays_its_brain_only_for_a_moment(user, monkeypatch):
    monkeypatch.setattr(verdict, "_SECONDS_TO_KEEP", 60)
    user.open_bundled("lander-champion")
    before, view, may_finish = headline_of(user), user.panel("World").view, Event()
    assess = scoring.assess

    def assess_slowly(*arguments, **options):
        may_finish.wait(30)
        return assess(*arguments, **options)

    monkeypatch.setattr(scoring, "assess", assess_slowly)
    try:
        user.set_weight("vy -> main", 0)
        assert " ".join(view.headline) == before
        monkeypatch.setattr(verdict, "_SECONDS_TO_KEEP", 0)
        user.until(lambda: view.headline.score == "Testing…")
    finally:
        may_finish.set()
    assert headline_of(user).startswith("Lands 0%")


def test_the_playback_bar_keeps_speeds_and_the_worst_start_in_its_menu(user):
    user.open_bundled("lander-champion")
    bar = user.panel("World").playback_bar
    entries = {action.text(): action for action in bar.more.menu().actions()}
    entries["4× speed"].trigger()
    assert bar.more.text() == "4×"
    assert [text for text, action in entries.items() if action.isChecked()] == ["4× speed"]
    entries["Play the Worst Start"].trigger()
    user.settle()
    user.seek(-1)
    assert not user.panel("World").view.outcome.good


def test_cached_scenery_looks_as_if_it_were_painted_afresh(user):
    user.open_bundled("lander-champion")
    view = user.panel("World").view
    for pad in (3.0, 1.0):
        user.set("world.pad_half_width", pad)
        user.settle()
        for frame in (10, 11, 12):
            user.seek(frame)
            view.grab()
        fresh = SceneView(view.theme)
        fresh.resize(view.size())
        fresh.scene, fresh.is_bare, view.is_bare = view.scene, True, True
        for frame in (13, 14, 12):
            user.seek(frame)
            played = view.grab().toImage()
        assert played == fresh.grab().toImage()


def test_captions_never_overlap_or_leave_the_picture(qapp):
    headline = Headline("Balances for 100,000 steps", "from the one start that it was bred on")
    outcome = Outcome("Crashed: too fast, at 12.3 m/s", good=False)
    for points in (9, 16):
        for size in ((240, 150), (340, 330), (440, 260), (740, 560), (1900, 300)):
            font = QFont()
            font.setPointSize(points)
            captions = Captions(font, size, "Best of generation 50", headline, ("Speed 0 m/s",) * 9)
            badge = captions.badge_for(outcome, has_sky=True)
            boxes = [box for box in (captions.heading, captions.gauges, badge) if box]
            assert not any(one.intersects(other) for one, other in combinations(boxes, 2))
            assert all(box.right() <= size[0] for box in boxes)
            assert all(box.bottom() <= captions.footer_top for box in boxes)


def test_the_small_print_of_a_plot_keeps_clear_of_the_outcome(user):
    view = SceneView(user.window.theme)
    view.resize(600, 300)
    view.scene = Scene((0, 0, 1, 1), [], axes=("time", "value"))
    view.caption, view.outcome = "Champion", Outcome("Fitness 0.4678", good=True)
    badge = view._captions().badge_for(view.outcome, has_sky=True).toRect()
    alone = view.grab(badge).toImage()
    view.detail = "Test trial: pitch 0.65, gap 10, ear right. " * 3
    assert view.grab(badge).toImage() == alone


def test_a_race_gives_its_result_only_at_the_finish(user, monkeypatch):
    for module in ("engine.race", "gui.panels.bodies.race"):
        monkeypatch.setattr(f"neurolab.{module}.MOST_LANES", 2)
    user.open_bundled("creature")
    user.set("world.steps", 180)
    user.stop_clock()
    user.push("Bundled", "Race")
    panel = user.panel("Race")
    user.until(lambda: panel.order.count() == 5)

    def rows_at(frame):
        panel.time_bar.slider.setValue(frame)
        user.window.tick()
        return [panel.order.item(at).text() for at in range(5)]

    assert all(text.endswith("Ready") and text[0].isalpha() for text in rows_at(0))
    labels = " ".join(getattr(shape, "text", "") for shape in panel.view.scene.shapes)
    has_lane = [text.partition("\n")[0] in labels for text in rows_at(0)]
    assert has_lane == [True, True, False, False, False]  # the first entries, and not the winners
    panel.order.item(0).setSelected(True)
    picked = rows_at(0)[0].partition("\n")[0]
    so_far = [float(text.split()[-4]) for text in rows_at(90)]
    assert so_far == sorted(so_far, reverse=True)
    assert "wins" not in user.text("Race")
    assert all("Mean " in text for text in rows_at(180))
    assert "champion wins" in user.text("Race")
    assert [picked in item.text() for item in panel.order.selectedItems()] == [True]
