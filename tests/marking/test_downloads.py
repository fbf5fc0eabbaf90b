"""The folders and zips that Moodle and Canvas give."""

import csv
import io
import struct
import zipfile
from dataclasses import replace

import pytest

import neurolab
from neurolab.files.preset import encode
from neurolab.marking.students import Student, student_in

LANDER = neurolab.load("lander")


def entry(seed):
    (genes,) = LANDER.experiment.network.space.sample(seed, 1)
    return encode(replace(LANDER, genes=genes))


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def claiming(content, size):
    """Return a zip of one file, whose list of members says that it unpacks to `size` bytes."""
    place = content.rindex(b"PK\x01\x02") + 24
    return content[:place] + struct.pack("<I", size) + content[place + 4 :]


def mark(tmp_path, content, **options):
    (path := tmp_path / "download.zip").write_bytes(content)
    return neurolab.mark("lander", path, **options)


@pytest.mark.parametrize(
    ("path", "student"),
    [
        ("Student One_4711_assignsubmission_file/a.toml", Student("Student One", "4711")),
        ("week 1/Student 2_12_assignsubmission_file_/x/a.toml", Student("Student 2", "12")),
        ("Participant_8_assignsubmission_file_a_10_200_b.toml", Student("Participant", "8")),
        ("Default group_assignsubmission_onlinetext/a.html", Student("Default group")),
        ("onestudent_501_9001_lander-1.toml", Student("onestudent", "501", False, 9001)),
        ("student2_LATE_502_9002_a_10_200_b.zip/a.toml", Student("student2", "502", True, 9002)),
        ("LATE_anon_x7Kq2_9003_a.toml", Student("anon_x7Kq2", "anon_x7Kq2", True, 9003)),
        ("student3_503_text.html", Student("student3", "503")),
        ("lander_1_2_final.toml", None),
        ("run_2027_01_02.toml", None),
        ("Student 1/lander.toml", None),
    ],
)
def test_the_student_is_read_from_the_path(path, student):
    assert student_in(path) == student


def test_a_moodle_download_zipped_or_unpacked(tmp_path):
    own_zip = zipped({"work/mine.toml": entry(2), "__MACOSX/work/._mine.toml": b"\0"})
    content = zipped(
        {
            "Student Ä_11_assignsubmission_file/lander.toml.txt": entry(1),
            "Student Ä_11_assignsubmission_file/notes.txt": b"format = short",
            "Student Ä_11_assignsubmission_onlinetext/onlinetext.html": b"<p>",
            "Student 2_12_assignsubmission_file_/work.zip": own_zip,
            "Student 3_13_assignsubmission_file/report.pdf": b"%PDF",
            "Student 4_14_assignsubmission_file/broken.zip": own_zip[:100],
            ".DS_Store": b"\0",
        }
    )
    found = mark(tmp_path, content, seed=1)
    assert {(e["name"], e["id"]) for e in found["entries"]} == {
        ("Student Ä", "11"),
        ("Student 2", "12"),
    }
    assert sorted(each["name"] for each in found["refused"]) == ["Student 3", "Student 4"]
    assert len(found["ignored"]) == 2
    zipfile.ZipFile(io.BytesIO(content)).extractall(tmp_path / "class")
    assert neurolab.mark("lander", tmp_path / "class", seed=1)["entries"] == found["entries"]


def test_the_latest_of_a_students_canvas_uploads_counts(tmp_path):
    files = {
        "student1_501_9001_lander.toml": entry(1),
        "student1_501_10002_lander-1.toml": entry(1),
        "student2_LATE_502_9003_lander.toml": entry(2),
    }
    found = mark(tmp_path, zipped(files), csv=tmp_path / "marks.csv")
    assert [each["same_as"] for each in found["entries"]] == [[], [], []]
    assert found["entries"][-1]["replaced_by"] == "student1_501_10002_lander-1.toml"
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["id"]: row["flags"] for row in csv.DictReader(file)}
    assert rows == {"501": "", "502": "Late"}


def test_names_that_only_look_like_canvas_do_not_merge_two_students(tmp_path):
    files = {"task_1_2027_first.toml": entry(1), "task_1_2027_second.toml": entry(2)}
    entries = mark(tmp_path, zipped(files))["entries"]
    assert [each["place"] for each in entries] == [1, 2]
    assert {f"{each['name']}.toml" for each in entries} == files.keys()


def test_a_students_zips_with_too_many_files_together_refuse_only_them(tmp_path, monkeypatch):
    monkeypatch.setattr("neurolab.marking.submissions.MOST_FILES", 3)
    inner = zipped({"a.pdf": b"", "b.pdf": b""})
    bad = zipped({"one.zip": inner, "two.zip": inner})
    found = mark(tmp_path, zipped({"good.toml": entry(1), "bad.zip": bad}))
    assert [each["file"] for each in found["entries"] + found["refused"]] == [
        "good.toml",
        "bad.zip",
    ]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (zipped({"../a.toml": b"x"}), "outside its folder"),
        (zipped({"a\\..\\..\\b.toml": b"x"}), "outside its folder"),
        (zipped({"/a.toml": b"x"}), "outside its folder"),
        (zipped({"C:/a.toml": b"x"}), "outside its folder"),
        (claiming(zipped({"a.toml": b"x"}), 2 * 10**9), "limit is 500 MB"),
        (b"not a zip", "cannot be read as a zip"),
    ],
    ids=["parent", "backslashes", "root", "drive", "large", "damaged"],
)
def test_a_bad_zip_is_refused_and_inside_a_download_only_its_student_is(tmp_path, content, words):
    with pytest.raises(neurolab.NeurolabError, match=words):
        mark(tmp_path, content)
    found = mark(tmp_path, zipped({"good.toml": entry(1), "bad.zip": content}))
    assert [each["file"] for each in found["entries"]] == ["good.toml"]
    assert words in found["refused"][0]["reason"]
    assert [path.name for path in tmp_path.iterdir()] == ["download.zip"]


def test_a_zip_that_understates_its_size_or_nests_too_deeply_is_not_unpacked(tmp_path):
    (refused,) = mark(tmp_path, claiming(zipped({"a.toml": bytes(10**6)}), 10))["refused"]
    assert "damaged" in refused["reason"]
    content = zipped({"a.toml": entry(1)})
    for _ in range(3):
        content = zipped({"inner.zip": content})
    assert "too deep" in mark(tmp_path, content)["refused"][0]["reason"]
