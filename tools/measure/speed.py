"""How fast one machine is: on a file, on live cameras, and with many people or tracks."""

import json
import os
import shutil
import sqlite3
import statistics
import subprocess
import sys
import time
from pathlib import Path

from program import (
    PROGRAM,
    Gallery,
    Json,
    Row,
    Tables,
    ffmpeg,
    json_lines,
    new_gallery,
    run,
)
from synthetic_index import add_tracks

ROUNDS = 3
DRAMA = "video/scenes/drama_720p.mp4"
EXCERPT_S = 20
AS_REDACT_ENCODES = "-c:v", "libx264", "-preset", "veryfast", "-crf", 20, "-bf", 0
CAMERAS = 8
TRACKS = (100_000, 1_000_000)


def timed(*args: object, program: str = PROGRAM) -> tuple[float, float]:
    """The seconds that a command takes, and the most megabytes that it holds."""
    start = time.monotonic()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen([program, *map(str, args)], stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{args} failed")
    return time.monotonic() - start, usage.ru_maxrss / 1000


def bench(*args: object) -> Json:
    return json_lines("bench", *args, "--json")[0]


def face_recognition_rates(video: Path) -> Json:
    other = os.environ.get("FACE_RECOGNITION_PYTHON")
    python = [other, "-E"] if other else [sys.executable]  # PYTHONPATH is meant for this Python.
    command = [*python, str(Path(__file__).with_name("face_recognition_loop.py")), str(video)]
    done = subprocess.run([*command, "1280", "720"], check=True, stdout=subprocess.PIPE)
    return dict(json.loads(done.stdout))


def frame_rates(data: Path, gallery: Gallery) -> list[Row]:
    result = bench(data / DRAMA, "--rounds", ROUNDS, *gallery)
    theirs = face_recognition_rates(data / DRAMA)
    ours = result["pipeline_fps"]
    rows: list[Row] = [
        ("The drama at 720p", "Frames a second", "facetally is faster by"),
        ("facetally", f"{ours:.0f}", ""),
    ]
    baselines = {"The usual OpenCV loop": result["stock_fps"]} | {
        f"face_recognition's {name} example, finding {rate['faces']:.2f} faces a frame": rate["fps"]
        for name, rate in theirs.items()
    }
    for title, fps in baselines.items():
        if fps:
            rows.append((title, f"{fps:.{1 if fps < 10 else 0}f}", f"{ours / fps:.0f} times"))
    return rows


def commands(data: Path, gallery: Gallery, scratch: Path) -> list[Row]:
    video, output = data / DRAMA, scratch / "output.mp4"
    indexes = [new_gallery(scratch) for _ in range(ROUNDS)]
    index_s = statistics.median(timed("index", video, *index)[0] for index in indexes)
    video_s = json.loads(run("index", "--list", "--json", *indexes[0]))[0]["seconds"]
    stored, hours = Path(f"{indexes[0][1]}.sightings"), video_s / 3600
    (tracks,) = sqlite3.connect(stored).execute("SELECT count(*) FROM sightings").fetchone()
    megabytes = stored.stat().st_size / 1e6
    size = f"{round(tracks / hours, -2):,.0f} tracks in {megabytes / hours:.0f} MB"
    rows: list[Row] = [
        ("Command", "An hour of the drama takes"),
        ("`index`", f"{60 * index_s / video_s:.1f} minutes, and makes {size}"),
    ]
    for title, flags in ("`run`", ()), ("`run --output`", ("--output", output)):
        seconds, held_mb = timed("run", video, *flags, *gallery)
        minutes = 60 * seconds / video_s
        time_taken = f"{minutes:.{1 if minutes < 10 else 0}f} minutes"
        rows.append((title, f"{time_taken}, and {held_mb:.0f} MB of memory"))
    return rows


def redaction_speed(data: Path, gallery: Gallery, scratch: Path) -> list[Row]:
    video, excerpt, output = data / DRAMA, scratch / "excerpt.mp4", scratch / "output.mp4"
    ffmpeg("-t", EXCERPT_S, "-i", video, "-c", "copy", excerpt)
    plan = "--plan", scratch / "plan.json"
    rows: list[Row] = [("", "Seconds", "Times encoding alone", "Memory")]
    encoding_s = {}
    for clip in (video, excerpt):
        start = time.monotonic()
        ffmpeg("-i", clip, *AS_REDACT_ENCODES, output)
        encoding_s[clip] = time.monotonic() - start
    for title, clip, flags in (
        ("Hiding everyone", video, ()),
        (f"The same on the first {EXCERPT_S} seconds", excerpt, ()),
        ("`--keep A` on those", excerpt, ("--keep", "A", *plan)),
        ("Following that plan", excerpt, plan),
    ):
        seconds, megabytes = timed("redact", clip, *flags, "--output", output, *gallery)
        rows.append(
            (title, f"{seconds:.0f}", f"{seconds / encoding_s[clip]:.1f}", f"{megabytes:.0f} MB")
        )
    return rows


def measure_files(data: Path, part: str, scratch: Path) -> Tables:
    gallery = new_gallery(scratch, data / "video/drama/enroll")
    yield "frame-rates", frame_rates(data, gallery)
    yield "commands", commands(data, gallery, scratch)
    yield "redaction-speed", redaction_speed(data, gallery, scratch)


def measure_cameras(data: Path, part: str, scratch: Path) -> Tables:
    gallery = new_gallery(scratch, data / "video/drama/enroll")
    result = bench(data / DRAMA, "--suite", "live", "--sources", CAMERAS, *gallery)
    rows = [
        (f"With {CAMERAS} cameras", "Result"),
        ("Frames dropped", f"{result['dropped_percent']:.1f}%"),
        ("Delay from a frame to its names, for 95% of frames", f"{result['delay_95_ms']:.0f} ms"),
        ("Faces named", f"{result['named_percent']:.0f}%"),
        ("Faces named when the same parts are files", f"{result['named_from_file_percent']:.0f}%"),
    ]
    yield "cameras", rows


def measure_quiet_cameras(data: Path, part: str, scratch: Path) -> Tables:
    people = data / "video/drama/enroll"
    visitor = min(people.glob("A/*"))
    result = bench(visitor, "--suite", "cameras", *new_gallery(scratch, people))
    all_of_them = f"{result['cameras']} cameras, while somebody passes two of them"
    rows = [
        ("", "Result"),
        (
            "Decoding one quiet camera's large stream",
            f"{result['decoding_percent']:.1f}% of a core",
        ),
        ("Watching it with its substream", f"{result['quiet_percent']:.1f}% of a core"),
        (
            all_of_them,
            f"{result['cameras_percent']:.0f}% of a core, {result['resident_mb']:.0f} MB",
        ),
        ("Visits announced", f"{result['visits']} of {result['visits_without']}"),
        (
            "Their delay",
            f"{result['delay_s']:.2f} s, and {result['longest_delay_s']:.2f} s at most",
        ),
    ]
    yield "quiet-cameras", rows


def many_people(data: Path, scratch: Path) -> list[Row]:
    people = "--people", data / "lfw/enroll", *new_gallery(scratch)
    result = bench(data / "video/scenes/office.avi", "--suite", "scale", *people)
    return [
        ("With 10,000 people", "Compared with 10 people"),
        ("Frame rate", f"{result['fps_percent']:.0f}%"),
        ("Time to start", f"{result['start_times']:.1f} times"),
        ("Time to enroll one more", f"{result['enrol_times']:.1f} times"),
    ]


def many_tracks(data: Path, scratch: Path) -> list[Row]:
    """Adds made-up tracks to a real index, so that there is a real group to name."""
    real = new_gallery(scratch)
    run("index", data / DRAMA, *real)
    rows: list[Row] = [
        ("Tracks", "Grouping them, once", "People", "Groups", "`enroll --group`", "The next `find`")
    ]
    for tracks in TRACKS:
        gallery = new_gallery(scratch)
        index = Path(shutil.copy(f"{real[1]}.sightings", f"{gallery[1]}.sightings"))
        people = add_tracks(index, tracks)
        grouping = "{:.0f} s, {:.0f} MB".format(*timed("groups", *gallery))
        groups = len(json_lines("groups", "--json", *gallery)[0])
        (largest,) = sqlite3.connect(index).execute(
            "SELECT group_id FROM sightings WHERE source = '' AND group_id"
            " GROUP BY 1 ORDER BY count(*) DESC LIMIT 1"
        )
        steps = ("enroll", "X", "--group", *largest), ("find", "X")
        times = [f"{timed(*step, *gallery)[0]:.1f} s" for step in steps]
        rows.append((f"{tracks:,}", grouping, f"{people:,}", f"{groups:,}", *times))
        shutil.rmtree(index.parent)
    return rows


def measure_scale(data: Path, part: str, scratch: Path) -> Tables:
    yield "people", many_people(data, scratch)
    yield "tracks", many_tracks(data, scratch)
