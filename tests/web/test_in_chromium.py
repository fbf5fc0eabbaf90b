"""Pages in a real browser. They are in one file, so that one browser serves them all."""

import base64
import io
import os
import re
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from PySide6.QtWidgets import QWidget

import neurolab
from neurolab.core.cancel import Cancel
from neurolab.core.shapes import Bitmap, Label, Scene
from neurolab.engine.replay import Replay
from neurolab.figures.web.page import Page
from neurolab.figures.web.parts import Heading, Number, Question, Table
from neurolab.figures.web.player import Chart, Clip, Player
from neurolab.files.bundled import starters
from neurolab.files.world_file import template_preset
from neurolab.gui.theme import Theme
from neurolab.gui.views.scene_view import SceneView
from neurolab.manual.book import Manual
from neurolab.manual.site import build_site, site_name
from scripts._chromium import chromium, find_chromium
from tests.web.pages import data_in

MARKUP = "</script><img src=x onerror=alert(1)> & \"a\" 'b'"
CHAMPIONS = [each.champion.stem for each in starters() if each.champion]


@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("Chromium is not on the PATH, and NEUROLAB_CHROMIUM names no other")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def tab(browser):
    """One offline tab, with a list of its requests to anything but files, and of its errors."""
    tab, faults = browser.new_page(offline=True), []

    def note_request(request):
        if not request.url.startswith(("file:", "data:")):
            faults.append(request.url)

    tab.set_default_timeout(20_000)
    tab.on("request", note_request)
    tab.on("console", lambda message: faults.append(message.text))
    tab.on("pageerror", lambda error: faults.append(str(error)))
    tab.on("dialog", lambda dialog: (faults.append("a dialog"), dialog.dismiss()))
    return tab, faults


@pytest.fixture
def visit(tab):
    """Opens a file. A page starts paused, as it does for a reader who asks for less motion."""
    page, faults = tab

    def visit(path, width=1280, theme="light", motion="reduce", ready="[data-ready]"):
        page.set_viewport_size({"width": width, "height": 720})
        page.emulate_media(color_scheme=theme, reduced_motion=motion)
        page.goto(path.as_uri())
        page.wait_for_selector(ready, state="attached")
        return page

    faults.clear()
    yield visit
    page.goto("about:blank")
    assert faults == []


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """A short lander run's result, and its page."""
    folder = tmp_path_factory.mktemp("run")
    settings = {"brain.neurons": 4, "world.steps": 250}
    result = neurolab.evolve("lander", generations=40, settings=settings, out=folder / "r.nlrun")
    neurolab.export(folder / "r.nlrun", folder / "run.html", title=MARKUP)
    return result, folder / "run.html"


def drawn(page):
    """Return the pixels of the first canvas, within its axes if it has any."""
    canvas = page.locator("canvas").first
    url, box = canvas.evaluate("canvas => [canvas.toDataURL(), canvas.dataset.box]")
    left, top, width, height = (round(float(each)) for each in box.split(","))
    picture = Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))).convert("RGB")
    return np.asarray(picture.crop((left, top, left + width, top + height)), int)


def painted(scene, like, is_dark):
    """Return the pixels that the window paints for a scene, at the size of `like`."""
    window, (height, width, _) = QWidget(), like.shape
    view = SceneView(Theme(window, is_dark))
    view.scene, view.is_bare = scene, True
    view.setFixedSize(width, height)
    image = view.grab().toImage()
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(height, width, 4)
    return pixels[..., 2::-1].astype(int)


def differs(first, second):
    return np.abs(first - second).max(axis=2) > 48


def shown_fitness(page):
    """Go to the end of the episode, and read its fitness."""
    expect(page.locator(".player")).to_have_attribute("aria-busy", "false")
    page.get_by_role("slider", name="Time").press("End")
    words = page.locator(".outcome").inner_text()
    return pytest.approx(float(words.rpartition("fitness ")[2]), rel=1e-3)


def test_it_plays_pauses_and_seeks(visit, run):
    page = visit(run[1], motion="no-preference")
    time, cursor = page.get_by_role("slider", name="Time"), page.locator(".rows .cursor")
    expect(time).not_to_have_value("0")
    page.get_by_role("button", name="Pause").click()
    time.press("Home")
    first, left = drawn(page), cursor.bounding_box()["x"]
    time.fill("50")
    expect(page.locator(".clock span")).to_have_text("1.00 s")
    expect(page.locator(".gauges")).to_contain_text(f"{neurolab.replay(run[0])['y'][50]:.1f} m")
    assert differs(first, drawn(page)).any()
    assert cursor.bounding_box()["x"] > left
    page.get_by_role("button", name="Play").click()
    expect(time).not_to_have_value("50")
    time.press("Space")
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_the_fitness_plot_slides_through_generations_on_one_scale(visit, run):
    page, champion = visit(run[1]), run[0].champion
    slider, heading = page.get_by_role("slider", name="Generation"), page.locator(".heading")
    expect(heading).to_contain_text(f"Champion: best of generation {champion.origin.generation}")
    expect(heading).to_contain_text(run[0].test.headline.score)
    scale, weights = page.locator(".weights .title").inner_text(), page.locator(".weight")
    last = weights.first.get_attribute("title")
    slider.press("Home")
    expect(heading).to_contain_text(re.compile(r"est of generation 1(?!\d)"))
    settings = {"brain.neurons": 4, "world.steps": 250}
    first = neurolab.evolve("lander", generations=1, settings=settings)
    assert shown_fitness(page) == neurolab.replay(first).fitness
    assert weights.first.get_attribute("title") != last
    assert page.locator(".weights .title").inner_text() == scale
    slider.press("ArrowRight")
    expect(slider).to_have_attribute("aria-valuenow", "2")
    slider.click(position={"x": slider.bounding_box()["width"] - 20, "y": 30})
    expect(slider).to_have_attribute("aria-valuenow", "40")
    page.get_by_role("button", name="Champion").click()
    assert shown_fitness(page) == neurolab.replay(champion).fitness


def test_a_click_removes_a_neuron_or_a_sensor(visit, run):
    page, champion = visit(run[1]), run[0].champion
    silenced = replace(champion, held={0: 0.0})
    page.locator(".traces").get_by_role("button", name="Without neuron main").press("Enter")
    assert shown_fitness(page) == neurolab.replay(silenced).fitness
    score = page.locator(".score").inner_text()
    assert float(re.search(r"[\d.]+", score)[0]) == pytest.approx(
        100 * neurolab.evaluate(silenced)["landed"], abs=0.5
    )
    sensor = page.locator(".weights").get_by_role("button", name="Without sensor vy")
    sensor.click()
    assert (
        shown_fitness(page) == neurolab.replay(champion, settings={"lesion_sensors": "vy"}).fitness
    )
    expect(page.locator(".weight.cut")).to_have_count(4)
    sensor.click()
    assert shown_fitness(page) == neurolab.replay(champion).fitness


def test_it_fits_a_phone_and_has_both_themes(visit, run):
    page = visit(run[1], width=360, theme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator("h1").inner_text() == page.title() == MARKUP
    assert drawn(page).mean() < 80
    page.get_by_role("button", name="Light theme").click()
    assert drawn(page).mean() > 180


@pytest.mark.parametrize("name", [*CHAMPIONS, "circuit-oscillator", "own"])
def test_it_draws_what_the_window_draws(visit, qapp, tmp_path, name):
    if name == "own":
        preset = neurolab.evolve(template_preset("Cart and pole"), generations=1).champion
    else:
        preset = neurolab.load(name)
    replay, is_dark = Replay.of(preset.agent(), Cancel()), len(name) % 2 == 0
    replay = replace(
        replay, trajectory=replay.trajectory.up_to(300 if replay.agent.is_animated else 10**6)
    )
    Page("", [Player([Clip(replay)])]).write(path := tmp_path / "page.html")
    page, steps = visit(path, theme="dark" if is_dark else "light"), data_in(path)[1]["steps"]
    frame = 2 * len(steps) // 3
    if frame:
        page.get_by_role("slider", name="Time").fill(str(frame))
        expect(page.locator(".clock span")).to_have_text(replay.axis.reading(steps[frame]))
    ours = drawn(page)
    theirs = painted(replay.scene(steps[frame]), ours, is_dark)
    assert differs(ours, theirs).mean() < 0.01
    if frame:  # what has moved since the start must be where the window has it
        has_moved = differs(theirs, painted(replay.scene(0), ours, is_dark))
        assert differs(ours, theirs)[has_moved].mean() < 0.15


def test_a_picture_from_a_library_is_drawn_the_right_way_up(visit, qapp, tmp_path):
    pixels = np.zeros((60, 80, 3), np.uint8)
    pixels[:30, :20] = 255
    scene = Scene((0, 0, 80, 60), [Bitmap(pixels, (0, 0, 80, 60)), Label(-9, 0, MARKUP, "sky")])
    Page("", [Chart(scene, MARKUP)]).write(path := tmp_path / "page.html")
    ours = drawn(visit(path))
    assert differs(ours, painted(scene, ours, False)).mean() < 0.01


def test_questions_tables_and_several_episodes(visit, champion, tmp_path):
    clips = [
        Clip(Replay.of(replace(champion.agent(), episode=at), Cancel()), f"{MARKUP} {at}")
        for at in range(2)
    ]
    rows = [("Student 10", Number(9, "9%")), (MARKUP, None), ("Student 2", Number(80, "80%"))]
    parts = [
        Heading(MARKUP),
        Player(clips),
        Player(clips, side_by_side=True, shows_brain=False),
        Question("Which?", ["This", MARKUP], 1, "Because."),
        Table(("Name", "Lands"), rows),
    ]
    Page("Parts", parts).write(path := tmp_path / "page.html")
    page = visit(path)
    page.get_by_role("combobox").select_option(index=1)
    expect(page.locator(".heading")).to_have_text([f"{MARKUP} {at}" for at in (1, 0, 1)])
    page.get_by_role("slider", name="Time").last.fill("40")
    heights = [f"{clip.replay.trajectory['y'][40]:.1f} m" for clip in clips]
    expect(page.locator(".side-by-side .gauges")).to_contain_text(heights)

    expect(page.get_by_text("Because.")).to_be_hidden()
    page.get_by_role("button", name="This").click()
    expect(page.get_by_role("status")).to_have_text("Not quite.")
    expect(page.get_by_text("Because.")).to_be_visible()
    page.get_by_role("button", name=MARKUP).click()
    expect(page.get_by_role("status")).to_have_text("Right.")

    names = page.locator(".table td:first-child")
    for order in (["Student 10", "Student 2", MARKUP], ["Student 2", "Student 10", MARKUP]):
        page.get_by_role("button", name="Lands").click()
        expect(names).to_have_text(order)
    expect(page.locator("img")).to_have_count(0)


def test_a_notebook_plays_a_result_and_a_replay(visit, run, tmp_path):
    flight = neurolab.replay(run[0], episode=3, seed=5)
    (path := tmp_path / "notebook.html").write_text(
        f'<meta charset="utf-8">{flight._repr_html_()}{run[0]._repr_html_()}', "utf-8"
    )
    page = visit(path, ready="iframe")
    replay, result = (page.locator("iframe").nth(at).content_frame for at in range(2))
    assert shown_fitness(replay) == flight.fitness
    result.get_by_role("slider", name="Generation").press("Home")
    expect(result.locator(".generation strong")).to_have_text("1")


def test_the_manuals_site_searches_as_the_window_does(visit, tmp_path):
    page, hits = visit(build_site(tmp_path), ready="#query"), Manual().search("lesion neuron")
    page.keyboard.press("/")
    page.keyboard.type("lesion neuron")
    links = page.locator("#hits a").evaluate_all("all => all.map(a => a.getAttribute('href'))")
    assert links == [f"{site_name(hit.page)}#{hit.anchor}" for hit in hits] != []
    page.keyboard.press("Enter")
    page.wait_for_url(f"**/{links[0]}")
    page.get_by_role("searchbox").fill("zqxnothing")
    expect(page.locator("#hits")).to_have_text("Nothing found.")


def test_the_weights_of_a_brain_that_learns_follow_the_clock(visit, tmp_path):
    replay = Replay.of(neurolab.load("foods-champion").agent(), Cancel())
    Page("Foods", [Player([Clip(replay)])]).write(tmp_path / "foods.html", Cancel())
    page, weights = visit(tmp_path / "foods.html"), replay.trajectory.channels["weights"].values
    cell, slider = page.locator('td[title^="apple → eat"]'), page.get_by_label("Time")
    colours = []
    for key, frame in (("End", -1), ("Home", 0)):
        slider.press(key)
        shown = float(cell.get_attribute("aria-label"))
        assert shown == pytest.approx(weights[frame, 0, 0], abs=0.006)
        colours.append(cell.get_attribute("style"))
    assert colours[0] != colours[1]
