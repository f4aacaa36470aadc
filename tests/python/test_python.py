"""The Python package, in one process with cv2."""

import dataclasses
import logging
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import cv2
import liveness
import numpy as np
import pytest
from harness import (
    ACTOR,
    GROUP,
    MODELS,
    NO_FACE,
    PASSENGER,
    PATIENCE_S,
    PRESENTER,
    ROOT,
    ffmpeg,
    looped,
    still,
)
from package import PACKAGE, facetally
from pictures import frames_of

BLANK = np.zeros((48, 64, 3), np.uint8)


@pytest.fixture
def engine(user):
    with facetally.Engine(user.gallery, models=MODELS) as opened:
        yield opened


def decoded(clip):
    capture = cv2.VideoCapture(str(clip))
    while (image := capture.read()[1]) is not None:
        yield image


def from_the_left(faces):
    return [face.name or face.state for face in sorted(faces, key=lambda face: face.box)]


def python(user, script, *args):
    environment = user.env | {"PYTHONPATH": str(PACKAGE)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, *script, *map(str, args)], env=environment, **pipes)


def test_a_newcomer_enrolls_from_paths_and_arrays_and_the_command_line_agrees(newcomer):
    photos = [cv2.imread(str(still(ACTOR, t, newcomer.home / f"{t}.png"))) for t in (10, 12, 15)]
    with facetally.Engine(gallery=newcomer.gallery, models=MODELS) as engine:
        assert engine.identify(photos[2])[0].state == "unknown"
        assert engine.enroll("Actor", photos[:2]).added == 2
        assert engine.enroll("Actor", photos[0]).added == 0
        assert engine.enroll("Zoë", PRESENTER, end=1.2).id == 2
        assert engine.identify(photos[2])[0].name == "Actor"
        assert {person.name: person.samples for person in engine.people} == newcomer.people()
    assert newcomer.names_in(PRESENTER, "--start", 1.2) == ["Zoë"]


@pytest.mark.parametrize("file", [GROUP, PRESENTER])
def test_faces_carry_the_fields_of_the_json_output(user, engine, file):
    faces, expected = engine.identify(file), user.json("identify", file)[0]["faces"]
    for face, fields in zip(faces, expected, strict=True):
        ours = dataclasses.asdict(face) | {"box": list(face.box)}
        assert {key: ours[key] for key in fields} == pytest.approx(fields, abs=1e-3)
        x, y, width, height = face.box
        assert face.landmarks.shape == (5, 2)
        assert ((face.landmarks > (x, y)) & (face.landmarks < (x + width, y + height))).all()
        assert np.linalg.norm(face.embedding) == pytest.approx(1, abs=1e-3)


def test_an_array_in_any_memory_layout_gives_what_its_file_does(user, engine):
    file = still(ACTOR, 15, user.home / "a.png")
    rgb = cv2.cvtColor(cv2.imread(str(file)), cv2.COLOR_BGR2RGB)
    frozen = np.ascontiguousarray(rgb[:, :, ::-1])
    frozen.flags.writeable = False
    for image in (rgb[:, :, ::-1], np.asfortranarray(frozen), frozen):
        assert engine.identify(image) == engine.identify(file)


def test_compare_is_the_distance_between_embeddings(user, engine):
    actor, again, other = (
        still(clip, t, user.home / f"{t}.png")
        for clip, t in [(ACTOR, 12), (ACTOR, 15), (PRESENTER, 1)]
    )
    # Under a manifest with only a threshold, nothing corrects the cosine.
    plain = user.home / "plain"
    shutil.copytree(MODELS, plain)
    named = (ROOT / "models/yunet-sface.yaml").read_text()
    (plain / "manifest.yaml").write_text(
        named[: named.index("distances:")] + "distances: {threshold: 0.5}"
    )
    cosine = engine.identify(actor)[0].embedding @ engine.identify(again)[0].embedding
    with facetally.Engine(user.home / "other.db", models=plain) as uncorrected:
        assert uncorrected.compare(actor, cv2.imread(str(again))) == pytest.approx(
            1 - cosine, abs=1e-4
        )
    assert engine.compare(actor, again) == pytest.approx(1 - cosine, abs=0.04)
    assert engine.compare(actor, actor) < 1e-4
    assert engine.compare(actor, again) < 0.5 < 0.7 < engine.compare(actor, other)
    with pytest.raises(facetally.NoFaceError, match="second picture"):
        engine.compare(actor, BLANK)


def test_run_gives_the_frames_of_the_command_and_their_pictures(user, engine, scene):
    frames = list(engine.run(scene))
    for frame, line in zip(frames, user.json("run", scene, "--frames", "-"), strict=True):
        assert (frame.frame, round(frame.time, 3), frame.at) == (line["frame"], line["time"], None)
        ours = [
            {
                "track": f.track,
                "box": list(f.box),
                "state": f.state,
                "name": f.name,
                "liveness": f.liveness,
            }
            for f in frame.faces
        ]
        assert ours == line["faces"]
    assert np.abs(frames[0].image.astype(int) - next(decoded(scene))).mean() < 3
    cv2.rectangle(frames[0].image, frames[0].faces[0].box, (0, 255, 0))


@pytest.mark.filterwarnings("ignore:a photo held up")
def test_a_slow_loop_over_a_live_source_gets_the_newest_frame(engine, long_scene):
    frames = engine.run(long_scene, paced=True)
    first = next(frames)
    engine.identify(GROUP)
    threading.Event().wait(1)
    assert next(frames).frame > first.frame + 10 and first.at is not None


def test_the_tracker_names_your_own_frames_and_follows_the_gallery(engine, scene):
    tracker = engine.tracker()
    images = list(decoded(scene))
    for n, image in enumerate(images):
        faces = tracker.update(image, time=n / 25)
    assert from_the_left(faces) == ["Actor", "unknown", "Presenter"]
    engine.enroll("Passenger", PASSENGER, start=2)
    engine.remove("Actor")
    assert from_the_left(tracker.update(images[-1], time=1.2)) == [
        "unknown",
        "Passenger",
        "Presenter",
    ]


def test_people_are_renamed_merged_trained_exported_and_imported(user, engine):
    with pytest.warns(facetally.FacetallyWarning, match="belongs to Presenter.*Engine.merge"):
        engine.enroll("Host", PRESENTER, start=1.2)
    with pytest.raises(facetally.InputError, match="Engine.merge"):
        engine.rename("Host", "presenter")
    total = sum(person.samples for person in engine.people[1:])
    assert engine.merge("Host", into="Presenter").samples == total
    assert engine.rename("Actor", "Ada").name == "Ada"
    assert engine.train(method="gelml21") == pytest.approx(0.554)
    engine.export_gallery(user.home / "backup.db")
    with facetally.Engine(user.home / "new.db") as other:
        assert other.import_gallery(user.home / "backup.db") > total
        assert other.people == engine.people


@pytest.mark.parametrize(
    ("image", "error", "words"),
    [
        (BLANK.astype(np.float32), TypeError, "uint8.*float32"),
        (BLANK[0, :, 0], ValueError, r"\(64,\)"),
        (np.zeros((48, 64, 4), np.uint8), ValueError, "height, width, 3"),
        (BLANK.transpose(2, 0, 1), ValueError, "height, width, 3"),
        (BLANK[:0], ValueError, r"\(0, 64, 3\)"),
        (None, TypeError, "cv2.imread"),
    ],
)
def test_an_array_of_the_wrong_type_or_shape(engine, image, error, words):
    for call in (engine.identify, engine.tracker().update, lambda bad: engine.enroll("A", bad)):
        with pytest.raises(error, match=words):
            call(image)


def test_a_time_that_goes_back_and_a_closed_engine(engine, long_scene):
    tracker, frames = engine.tracker(), engine.run(long_scene)
    tracker.update(BLANK, time=2)
    with pytest.raises(ValueError, match="went back, from 2 to 1.5"):
        tracker.update(BLANK, time=1.5)
    with pytest.raises(ValueError, match="nan"):
        tracker.update(BLANK, time=float("nan"))
    assert tracker.update(BLANK, time=2) == []
    engine.close()
    for call in (
        lambda: tracker.update(BLANK, 3),
        frames.__next__,
        engine.tracker,
        lambda: engine.people,
    ):
        with pytest.raises(facetally.ClosedError, match="engine is closed"):
            call()


def test_mistakes_are_ordinary_exceptions_with_advice_for_python(user, engine):
    (user.home / "notes.txt").write_text("words\n" * 999)
    for call, error, words in [
        (lambda: engine.identify("gone\udcff.jpg"), FileNotFoundError, "gone"),
        (lambda: engine.run("gone.mp4"), FileNotFoundError, "gone.mp4"),
        (lambda: engine.run(GROUP), ValueError, "Engine.identify"),
        (lambda: engine.run(250), OSError, "no camera"),
        (lambda: engine.enroll("A", GROUP), facetally.SeveralFacesError, "face=N"),
        (lambda: engine.enroll("A", GROUP, face=0), ValueError, "no face 0"),
        (lambda: engine.enroll("A", NO_FACE, end=0.3), facetally.NoFaceError, "no face found"),
        (lambda: engine.enroll("A"), ValueError, "at least one"),
        (lambda: engine.identify(PRESENTER, start=2, end=1), ValueError, "later than the start"),
        (lambda: engine.remove("Nobody"), LookupError, "Engine.people"),
        (lambda: facetally.Engine(user.home / "notes.txt"), OSError, "gallery="),
        (lambda: facetally.Engine(user.gallery, threshold=3), ValueError, "from 0 to 2"),
    ]:
        with pytest.raises(error, match=words) as raised:
            call()
        assert isinstance(raised.value, facetally.Error) and "--" not in str(raised.value)


def test_threads_share_an_engine_and_python_runs_meanwhile(engine, long_scene):
    with ThreadPoolExecutor(4) as pool:
        endless = pool.submit(engine.identify, long_scene)
        names = pool.map(lambda _: engine.identify(PRESENTER, end=0.5)[0].name, range(3))
        assert list(names) == ["Presenter"] * 3 and not endless.done()
        engine.close()
        assert isinstance(endless.exception(PATIENCE_S), facetally.ClosedError)


@pytest.mark.parametrize(
    "call", ["engine.enroll('New', source)", "engine.identify(source)", "list(engine.run(url))"]
)
def test_ctrl_c_stops_a_call_and_changes_nothing(user, serve, call):
    release = threading.Event()
    url = serve(lambda request: release.wait(PATIENCE_S))
    script = f"""
import os, signal, sys, threading, facetally
signal.signal(signal.SIGINT, signal.default_int_handler)
source, url = sys.argv[1:]
engine = facetally.Engine()
threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
{call}
"""
    before = user.gallery_bytes()
    with python(user, ["-c", script], looped(user, ACTOR), url) as process:
        _, said = process.communicate(timeout=PATIENCE_S)
    release.set()
    assert process.returncode == -signal.SIGINT and said.endswith("KeyboardInterrupt\n")
    assert user.gallery_bytes() == before


def test_a_program_may_end_while_its_threads_are_at_work(user, long_scene):
    script = """
import sys, threading, facetally
engine = facetally.Engine()
unread = engine.run(sys.argv[1])
seen = threading.Event()
def watch():
    try:
        for _ in engine.run(sys.argv[1]):
            seen.set()
    except facetally.ClosedError:
        pass
threading.Thread(target=watch, daemon=True).start()
seen.wait()
"""
    with python(user, ["-c", script], long_scene) as process:
        assert (process.communicate(timeout=PATIENCE_S), process.returncode) == (("", ""), 0)


@pytest.mark.filterwarnings("ignore:a photo held up")
def test_the_host_is_left_alone(user, capfd, caplog):
    def state():
        return os.sched_getaffinity(0), cv2.getNumThreads(), signal.getsignal(signal.SIGINT)

    before = state()
    broken = user.home / "broken.mp4"
    broken.write_bytes(PRESENTER.read_bytes()[:5000])
    caplog.set_level(logging.DEBUG, "facetally")
    with facetally.Engine(user.gallery, models=MODELS) as engine:
        engine.identify(GROUP)
        engine.tracker().update(next(decoded(PRESENTER)))
        with pytest.raises(facetally.InputError):
            engine.identify(broken)
    assert state() == before
    assert capfd.readouterr() == ("", "")
    assert "readied" in caplog.text and "ffmpeg" not in caplog.text


def test_the_example_names_a_person(user):
    with python(user, [ROOT / "examples/webcam.py"], PRESENTER) as process:
        lines = process.communicate(timeout=PATIENCE_S)[0].splitlines()
    assert (lines[0].split()[0], lines[-1].split()[1:]) == ("0.00", ["Presenter"])


def test_an_archive_from_python(archivist, archive, tmp_path):
    with facetally.Engine(archivist.gallery, models=MODELS) as engine:
        assert engine.index(archive) == facetally.IndexReport(0, 4, 0, 0)
        photo = archive / "photo.jpg"
        group = next(g for g in engine.groups() if engine.find(group=g.id, within=photo))
        assert engine.enroll("Pat", group=group.id).added > 0
        found = engine.find("Pat")
        assert [(one.name, one.at.year) for one in found[:2]] == [("Pat", 2011), ("Pat", 2009)]
        assert found == engine.find(like=photo)
        assert [period.absent for period in engine.report()] == [["Pat"], [], [], []]
        assert len(engine.export_stretches(format="vtt", output=tmp_path)) == 2
        assert engine.redact(photo, plan=tmp_path / "plan.json", keep="Pat").left_out == []
        report = engine.redact(
            photo, tmp_path / "kept.png", plan=tmp_path / "plan.json", style="solid"
        )
        assert report == facetally.RedactReport(["Pat"], [], [])
        with pytest.raises(ValueError, match="'mosaic'"):
            engine.redact(photo, tmp_path / "kept.png", style="pixels")
        assert engine.identify(tmp_path / "kept.png")[0].name == "Pat"
        assert engine.forget(photo) == 1 and len(engine.files()) == 3
        with pytest.raises(facetally.InputError, match="no group"):
            engine.merge_groups(98, 99)


def test_the_library_prints_nothing_and_tells_of_a_file_that_is_cut_short(user):
    photo = still(PRESENTER, 1, user.home / "a.jpg")
    clips = [user.home / name for name in ("a.mkv", "piped.webm", "a.ts", "a.flv")]
    for clip in clips:
        live = ["-live", 1, "-c:v", "libvpx", "-deadline", "realtime"] * (clip.suffix == ".webm")
        # FFmpeg 5's MPEG-2 decoder logs past the context that keeps it quiet.
        codec = ["-c:v", "libx264"] * (clip.suffix == ".ts")
        whole = ffmpeg("-t", 1, "-i", PRESENTER, "-an", *live, *codec, clip).read_bytes()
        clip.write_bytes(whole[: len(whole) * 4 // 5])
    script = """
import sys, warnings, facetally
with facetally.Engine() as engine, warnings.catch_warnings(record=True) as said:
    for file in sys.argv[1:]:
        engine.identify(file)
print(*(warning.message for warning in said), sep="\\n")
"""
    out, err = python(user, ["-c", script], photo, *clips).communicate(timeout=PATIENCE_S)
    assert err == ""
    assert [line.split(" is damaged or cut short")[0] for line in out.splitlines()] == [
        str(clip) for clip in clips
    ]


def test_a_tracker_checks_liveness_unless_it_is_given_times(user):
    models = liveness.use_folder(user)
    frames = list(frames_of(liveness.clip(user, "print.mp4", seconds=1)))
    with facetally.Engine(user.gallery, models=models) as engine:
        camera, file = engine.tracker(), engine.tracker()
        for number, image in enumerate(frames):
            (seen,), (played,) = camera.update(image), file.update(image, time=number / 10)
            time.sleep(0.05)
    assert (seen.name, seen.liveness, seen.shows) == (None, "picture", "Presenter")
    assert (played.name, played.liveness, played.shows) == ("Presenter", "unchecked", None)
