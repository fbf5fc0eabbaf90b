"""A lesson's draft and its one file, with no window."""

import io
import tomllib
import zipfile

import pytest
from PIL import Image

import neurolab
from neurolab.core.errors import NeurolabError
from neurolab.files.lessons import archive
from neurolab.lab.lessons.draft import LessonDraft, list_drafts, save_lesson
from neurolab.lab.lessons.lesson import bundled_lessons, read_lesson
from tests.web.test_parts import MARKUP, Reading

STEP = """
[[step]]
title = "One"
preset = "lander-champion"
panels = ["World"]
"""
LESSON = f'format = 1\ntitle = "Mine"\n{STEP}'
READS_A_FILE = """\
from neurolab import World

GOAL = float(open("goal.txt").read())


class Dial(World):
    sensors, actuators, steps = ("x",), ("turn",), 3

    def start(self):
        self.x = 0.0

    def sense(self):
        return self.x

    def step(self, turn):
        self.x += turn

    def score(self):
        return -abs(self.x - GOAL)
"""


def written(folder, text):
    (path := folder / "mine.toml").write_text(text, "utf-8")
    return path


def packed(source, includes_data=False, includes_notes=True):
    path = source.with_suffix(".nllesson")
    save_lesson(read_lesson(source), path, includes_data, includes_notes)
    return path


def members(path):
    with zipfile.ZipFile(path) as file:
        return {name: file.read(name) for name in file.namelist()}


def test_every_fault_is_reported_at_once(tmp_path):
    first = STEP + 'colour = 1\nevolve = "ten"\nset = { gravty = 1, thrust = -1 }\n'
    second = STEP.replace("World", "Wrold") + 'remove = ["n98", "n99"]\npicture = "gone.png"\n'
    third = STEP.replace("lander-", "lunar-") + 'choices = ["a"]\nclaims = ["so"]\n'
    with pytest.raises(NeurolabError) as raised:
        read_lesson(written(tmp_path, f'title = "T"\n{first}{second}{third}'), ["World"])
    heading, *lines = str(raised.value).splitlines()
    assert heading.endswith("mine.toml: has 12 faults:")
    expected = {
        "format": ["is missing"],
        "step 1": ["colour", "evolve", "gravty", "thrust"],
        "step 2": ["Wrold", "n98", "n99", "gone.png"],
        "step 3": ["lunar-champion", "answer", "claims"],
    }
    for place, causes in expected.items():
        for cause in causes:
            assert any(line.startswith(place) and cause in line for line in lines), cause


def test_editing_a_lesson_that_was_written_by_hand_keeps_every_other_key(tmp_path):
    source = bundled_lessons()["From crashes to landings"]
    draft = LessonDraft.of_lesson(read_lesson(source))
    draft.change(1, {"title": "Changed"})
    draft.move(1, 0)
    draft.remove(2)
    draft.put_back()
    save_lesson(list_drafts()[0].lesson(None), path := tmp_path / "a.nllesson", False, True)
    first, second, *rest = tomllib.loads(source.read_text("utf-8"))["step"]
    steps = tomllib.loads(members(path)["lesson.toml"].decode())["step"]
    assert steps == [second | {"title": "Changed"}, first, *rest]


def test_two_windows_lose_neither_of_their_changes(tmp_path):
    one = LessonDraft.of_lesson(read_lesson(written(tmp_path, LESSON + STEP)))
    other = LessonDraft(one.folder)
    one.change(0, {"text": "first"})
    other.change(1, {"text": "second"})
    assert [step["text"] for step in LessonDraft(one.folder).steps] == ["first", "second"]


def test_a_picture_goes_in_upright_and_without_its_metadata(tmp_path):
    tags = Image.Exif()
    tags[0x0112], tags[0x010E] = 6, "a private remark"  # turned by a quarter, and a description
    Image.new("RGB", (3200, 200)).save(tmp_path / "photo.jpg", exif=tags)
    path = packed(written(tmp_path, LESSON + 'picture = "photo.jpg"'))
    picture = read_lesson(path).steps[0].picture
    assert Image.open(io.BytesIO(picture)).size == (100, 1600)
    assert b"private" not in picture
    assert picture in members(path).values()  # reading does not compress it again


@pytest.mark.parametrize("includes_data", [False, True])
def test_a_worlds_data_file_goes_in_only_if_wanted(tmp_path, monkeypatch, includes_data):
    (tmp_path / "goal.txt").write_text(goal := f"1.2{includes_data:d}")
    (tmp_path / "dial.py").write_text(READS_A_FILE)
    neurolab.load(tmp_path / "dial.py")
    path = packed(
        written(tmp_path, LESSON.replace("lander-champion", "dial.py") + "evolve = 1"),
        includes_data,
    )
    assert (goal.encode() in members(path).values()) == includes_data
    (tmp_path / "goal.txt").unlink()
    monkeypatch.setenv("NEUROLAB_HOME", str(home := tmp_path / "student"))
    assert "not agreed" in read_lesson(path).steps[0].preset.experiment.why_not_runnable
    assert [each.read_text() for each in home.rglob("goal.txt")] == [goal] * includes_data


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"other.txt": "a"}, "holds no lesson.toml"),
        ({"lesson.toml": LESSON.replace("lander-champion", "mine.toml")}, "is not in this lesson"),
        ({"lesson.toml": LESSON + 'picture = "../a.png"', "../a.png": "a"}, "is not in this"),
        ({"lesson.toml": f'{LESSON}view = "{"0" * 20}.json"', "0" * 20 + ".json": "[]"}, "damaged"),
        ({"lesson.toml": LESSON + "#" * 2000}, "unpacks to"),
    ],
)
def test_a_packed_lesson_that_is_not_whole_is_refused(tmp_path, monkeypatch, files, message):
    monkeypatch.setattr(archive, "MOST_UNPACKED_BYTES", 1000)
    with zipfile.ZipFile(path := tmp_path / "a.nllesson", "w") as file:
        for name, content in files.items():
            file.writestr(name, content)
    with pytest.raises(NeurolabError, match=message):
        read_lesson(path)
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(NeurolabError, match="cut short"):
        read_lesson(path)


def test_a_page_has_the_questions_and_their_measured_answers_but_no_notes(tmp_path):
    keys = f"""question = '''{MARKUP} '''
choices = ["Yes", "No"]
answer = 2
remove = ["vy"]
result = "It lands {{landed:.0%}} of the time."
notes = "For the presenter"
"""
    source = written(tmp_path, LESSON + keys)
    neurolab.export(packed(source), out := tmp_path / "page.html")
    read = Reading(page := out.read_text("utf-8"))
    landed = neurolab.evaluate("lander-champion", settings={"sensors_off": "vy"})["landed"]
    assert {f"{MARKUP} ", f"The answer: No. It lands {landed:.0%} of the time."} <= set(read.words)
    assert "presenter" not in page
    assert b"presenter" not in members(packed(source, includes_notes=False))["lesson.toml"]
    with pytest.raises(NeurolabError, match="already exists"):
        neurolab.export(source, out)
    with pytest.raises(NeurolabError, match=r"must end in \.html"):
        neurolab.export("4-reading-a-brain", tmp_path / "a.png")
