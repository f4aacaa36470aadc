"""What the package takes in place of a path, and what it gives for a face."""

import io
import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np
import pytest
from harness import ACTOR, MODELS, PACKAGE, PASSENGER, PATIENCE_S, PRESENTER, ffmpeg, still
from package import facetally
from PIL import Image


@pytest.fixture
def engine(user):
    with facetally.Engine(user.gallery, models=MODELS) as opened:
        yield opened


@pytest.fixture
def photo(tmp_path):
    return still(PRESENTER, 2, tmp_path / "presenter.png")


def test_every_form_of_a_photo_gives_the_same_face(engine, photo):
    (plain,) = engine.identify(photo)
    upright, turned = Image.open(photo), io.BytesIO()
    exif = Image.Exif()
    exif[0x0112] = 6
    upright.rotate(90, expand=True).save(turned, "JPEG", exif=exif, quality=95)
    grey = cv2.imread(str(photo), cv2.IMREAD_GRAYSCALE)
    for same in upright, upright.convert("RGBA"), photo.read_bytes(), bytearray(photo.read_bytes()):
        assert engine.identify(same) == [plain]
    deep = Image.fromarray(grey.astype(np.uint16) * 257)
    modes = [upright.convert(mode) for mode in ("L", "P", "CMYK")]
    for alike in turned.getvalue(), Image.open(turned), grey, grey[:, :, None], deep, *modes:
        (face,) = engine.identify(alike)
        assert face.name == "Presenter" and face.box == pytest.approx(plain.box, abs=12)
    for bad in b"", b"no photo", photo.read_bytes()[:200]:
        with pytest.raises(facetally.InputError, match="bytes") as refusal:
            engine.identify(bad)
        assert "/proc" not in str(refusal.value)


def test_many_at_once_keep_their_order_and_a_bad_file_stops_nothing(engine, photo, tmp_path):
    folder = tmp_path / "album"
    folder.mkdir()
    (folder / "a.png").write_bytes(photo.read_bytes()[:200])
    shutil.copy(photo, folder / "b.png")
    stranger = still(PASSENGER, 0, tmp_path / "stranger.png").read_bytes()
    answers = engine.identify_many([stranger, folder, "gone.jpg", b"bad", Image.open(photo)])
    assert [(one.file, [face.name for face in one.faces], type(one.error)) for one in answers] == [
        (None, [None], type(None)),
        (str(folder / "a.png"), [], facetally.InputError),
        (str(folder / "b.png"), ["Presenter"], type(None)),
        ("gone.jpg", [], facetally.MissingFileError),
        (None, [], facetally.InputError),
        (None, ["Presenter"], type(None)),
    ]
    assert engine.identify_many(folder.glob("b.*"))[0].faces == engine.identify(photo)
    assert engine.identify_many([]) == []

    cut = Image.open(io.BytesIO(photo.read_bytes()[:5000]))
    (tmp_path / "empty").mkdir()
    answers = engine.identify_many([cut, photo, None, tmp_path / "empty", stranger])
    assert [len(one.faces) for one in answers] == [0, 0, 1, 0, 1]
    assert "truncated" in str(answers[1].error) and "imread" in str(answers[3].error)


def test_faces_and_embeddings_compare_as_their_photos_do(engine, photo, tmp_path):
    other = still(PASSENGER, 0, tmp_path / "other.png")
    (a,), (b,) = engine.identify(photo), engine.identify(other)
    distance = engine.compare(photo, other)
    assert distance > 0.7
    for pair in (a, b), (photo, b), (a, other.read_bytes()):
        assert engine.compare(*pair) == pytest.approx(distance, abs=0.02)
    stored = json.loads(json.dumps(b.to_dict()))
    assert engine.compare(3 * a.embedding, stored["embedding"]) == pytest.approx(distance, abs=0.15)
    assert engine.compare(a, a) == pytest.approx(0, abs=1e-4)
    for bad, words in (
        (np.ones(512), "512"),
        (0 * a.embedding, "zeros"),
        (np.nan * a.embedding, "finite"),
    ):
        with pytest.raises(facetally.InputError, match=words):
            engine.compare(a, bad)


def test_a_face_has_its_score_and_crop_wherever_it_is_found(engine, photo):
    image = cv2.imread(str(photo))
    (in_photo,) = engine.identify(image)
    x, y, width, height = in_photo.box
    pixels = cv2.resize(
        image[y : y + height, x : x + width],
        in_photo.crop.shape[1::-1],
        interpolation=cv2.INTER_AREA,
    )
    assert cv2.absdiff(pixels, in_photo.crop).mean() < 3
    in_frames = [face for frame in engine.run(PRESENTER) for face in frame.faces]
    for face in in_photo, *engine.identify(PRESENTER), *engine.tracker().update(image), *in_frames:
        assert 0.5 < face.score <= 1 and 40 < max(face.crop.shape) <= 160
        assert json.loads(json.dumps(face.to_dict()))["box"] == list(face.box)


def test_draw_marks_a_copy(engine, photo):
    image = cv2.imread(str(photo))
    (face,) = engine.identify(image)
    drawn = facetally.draw(image, [face])
    x, y, _, height = face.box
    blue, green, red = drawn[y + height // 2, x]
    assert green > 200 > max(blue, red)
    assert (image == cv2.imread(str(photo))).all()
    assert (facetally.draw(Image.open(photo), []) == image).all()


def test_rotate(engine, tmp_path):
    clip = ffmpeg("-i", PRESENTER, "-vf", "hflip,vflip", "-t", 2, tmp_path / "upside-down.mp4")
    assert engine.identify(clip, rotate=180)[0].name == "Presenter"
    assert engine.identify_many(clip, rotate=180)[0].faces[0].name == "Presenter"
    assert list(engine.run(clip, rotate=180))[-1].faces[0].name == "Presenter"
    assert engine.enroll("Presenter", clip, rotate=180).added > 0
    with pytest.raises(ValueError, match="90, 180 or 270"):
        engine.identify(clip, rotate=45)


def test_a_gallery_in_memory_does_it_all_and_stores_nothing(photo, tmp_path, monkeypatch):
    home = tmp_path / "home"
    home.mkdir()
    monkeypatch.chdir(home)
    monkeypatch.setenv("XDG_DATA_HOME", str(home))
    with facetally.Engine(":memory:", models=MODELS) as engine, ThreadPoolExecutor() as pool:
        jobs = [
            pool.submit(engine.enroll, "Pat", photo.read_bytes()),
            pool.submit(engine.enroll, "Al", ACTOR, end=1),
            pool.submit(engine.index, PRESENTER, PASSENGER),
            *(pool.submit(engine.identify, photo) for _ in range(4)),
        ]
        assert all(job.result() for job in jobs)
        assert list(engine.run(PRESENTER))[-1].faces[0].name == "Pat"
        assert [one.name for one in engine.find("Pat")] == ["Pat"]
        engine.enroll("Passenger", group=engine.groups()[0].id)
        engine.train()
        assert engine.redact(photo, tmp_path / "copy.png", keep="Pat").shown == ["Pat"]
        engine.export_gallery(tmp_path / "kept.db", sightings=True)
        assert engine.remove("Pat").tracks == 1
        assert engine.identify(photo)[0].name is None
        with facetally.Engine(":memory:", models=MODELS) as second:
            assert second.people == []
            second.import_gallery(tmp_path / "kept.db", sightings=True)
            assert second.identify(photo)[0].name == "Pat" and len(second.files()) == 2
    assert [file for file in home.rglob("*") if file.is_file()] == []
    facetally.Engine(Path(":memory:"), models=MODELS).enroll("Pat", photo)
    assert (home / ":memory:").is_file()


def test_a_photo_is_drawn_on_as_its_pixels_are(engine, photo):
    faces = engine.identify(photo)
    drawn = facetally.draw(cv2.imread(str(photo)), faces)
    assert (facetally.draw(photo, faces) == drawn).all()
    assert (facetally.draw(photo.read_bytes(), faces) == drawn).all()
    with pytest.raises(facetally.MissingFileError):
        facetally.draw("gone.jpg", faces)
    with pytest.raises(facetally.InputError):
        facetally.draw(PRESENTER, faces)


def test_a_fork_works_until_a_network_has_run_and_then_says_what_to_do(user, photo):
    script = """
import facetally, multiprocessing, sys
def name(_):
    return facetally.Engine().identify(sys.argv[1])[0].name
for work in lambda: facetally.Engine().people, lambda: name(0):
    work()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        try:
            print(pool.map(name, [0]))
        except facetally.Error as error:
            print(error)
"""
    env = user.env | {"PYTHONPATH": str(PACKAGE)}
    command = [sys.executable, "-c", script, photo]
    said = subprocess.run(command, env=env, capture_output=True, text=True, timeout=PATIENCE_S)
    before, after = said.stdout.splitlines()
    assert before == "['Presenter']" and "spawn" in after
