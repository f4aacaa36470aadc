"""A file has one clock, the one that players show, and it carries the recording's date."""

import os
import struct
from collections import defaultdict

import pytest
from archive_files import exiftool, stretches
from harness import PASSENGER, PRESENTER, ffmpeg, magick, probe

pytestmark = pytest.mark.debian

STEP_S = 0.04
EVEN = [i * STEP_S for i in range(100)]


def card(output, *options, seconds=4, sound=False):
    """A small test card at 25 frames a second, which the encoder sends out of order."""
    inputs = ["-f", "lavfi", "-i", f"testsrc=s=96x64:r=25:d={seconds},format=yuv420p"]
    inputs += ["-f", "lavfi", "-i", f"sine=d={sound}"] if sound else []
    return ffmpeg(*inputs, "-fps_mode", "passthrough", *options, output)


def two_halves(first, second, sound=False):
    def make(output):
        halves = (
            card(output, "-output_ts_offset", at, seconds=2, sound=sound and 2).read_bytes()
            for at in (first, second)
        )
        output.write_bytes(b"".join(halves))

    return make


def leap(seconds, **more):
    return lambda output: card(output, "-vf", rf"setpts=PTS+gte(N\,50)*{seconds}/TB", **more)


def bad_stamp(seconds, packet=40):
    stamps = rf"setts=pts=PTS+eq(N\,{packet})*{seconds}/TB:dts=DTS"
    return lambda output: card(output, "-bsf:v", stamps)


def early_stamp(output):
    """No muxer writes one, so the top bits of one stamp are cleared afterwards."""
    data = bytearray(card(output, "-bf", 0, "-output_ts_offset", 20000).read_bytes())
    headers = [at for at in range(len(data)) if data.startswith(b"\0\0\1\xe0", at)]
    data[headers[40] + 9] &= 0xF1
    output.write_bytes(data)


def paused(seconds):
    return EVEN[:50] + [time + seconds for time in EVEN[50:]]


CLOCKS = {
    "back.ts": (two_halves(100, 0), EVEN),
    "ahead.ts": (two_halves(0, 3600), EVEN),
    "ahead-with-sound.ts": (two_halves(0, 3600, sound=True), [time + 0.011 for time in EVEN]),
    "ahead-within-a-group.ts": (leap(3600), EVEN),
    "bad-stamp.ts": (bad_stamp(3600), EVEN),
    "bad-first-stamp.ts": (bad_stamp(3600, packet=0), EVEN),
    "slightly-bad-stamp.ts": (bad_stamp(5), EVEN),
    "stamp-a-second-ahead.ts": (bad_stamp(1), EVEN),
    "bad-stamp.mkv": (bad_stamp(3600), EVEN),
    "bad-stamp.mp4": (bad_stamp(3600), EVEN),
    "early-stamp.ts": (early_stamp, EVEN),
    "pause.ts": (leap(5), paused(5)),
    "pause-with-sound.ts": (leap(20, sound=24), [time + 0.011 for time in paused(20)]),
    "pause.mkv": (leap(60), paused(60)),
    "pause.mp4": (leap(60), paused(60)),
    "late.mp4": (
        lambda output: card(output, "-vf", "setpts=PTS+38", sound=5),
        [time + 1.52 for time in EVEN],
    ),
}


@pytest.fixture(scope="module")
def times(reader, tmp_path_factory):
    folder = tmp_path_factory.mktemp("clocks")
    for name, (make, _) in CLOCKS.items():
        make(folder / name)
    by_name = defaultdict(list)
    for line in reader.json("run", *folder.iterdir(), "--frames", "-"):
        by_name[os.path.basename(line["source"])].append(line["time"])
    return by_name


@pytest.mark.parametrize("name", CLOCKS)
def test_every_frame_has_the_time_that_a_player_shows(times, name):
    wrong = [a for a, b in zip(times[name], CLOCKS[name][1], strict=True) if abs(a - b) > 0.003]
    assert len(wrong) <= (name == "bad-stamp.mp4")  # That frame's time is a guess.


def test_the_sound_crosses_a_join_with_the_picture(reader, tmp_path):
    two_halves(0, 3600, sound=True)(tmp_path / "a.ts")
    reader.run("run", tmp_path / "a.ts", "--output", tmp_path / "out.mp4")
    for stream in (0, 1):
        assert float(probe(tmp_path / "out.mp4", stream)["duration"]) == pytest.approx(4, abs=0.1)


def shot(clip, seconds):
    shape = "fps=5,scale=320:240,setsar=1,trim=duration=1,tpad=stop_mode=clone:stop_duration=99"
    return f"[{clip}:v]{shape},trim=duration={seconds}"


def test_a_start_is_found_across_joins_and_far_from_a_key_frame(user):
    def recording(name, *shots):
        graph = "".join(f"{shot(*one)}[v{i}];" for i, one in enumerate(shots))
        graph += "".join(f"[v{i}]" for i in range(len(shots))) + f"concat={len(shots)}"
        inputs = ["-i", PASSENGER, "-i", PRESENTER, "-filter_complex", graph]
        return ffmpeg(*inputs, "-an", "-g", 50, "-sc_threshold", 0, user.home / name).read_bytes()

    (user.home / "joined.ts").write_bytes(
        recording("a.ts", (0, 22), (1, 2)) + recording("b.ts", (0, 28), (1, 2))
    )
    for start, names in (22, ["Presenter"]), (25, [None]), (52, ["Presenter"]):
        (answer,) = user.json("identify", "joined.ts", "--start", start, "--end", start + 2)
        assert [(face["name"], face["start"]) for face in answer["faces"]] == [(*names, start)]
    user.run("index", "joined.ts")
    assert user.json("index", "--list", "--json")[0][0]["seconds"] == pytest.approx(54)
    user.run("find", "Presenter", "--cut", "cut.mp4")
    assert set(user.names_in("cut.mp4")) == {"Presenter"}
    assert float(probe(user.home / "cut.mp4")["duration"]) == pytest.approx(4, abs=0.5)


def test_subtitles_wait_for_a_picture_that_starts_late(user):
    late = ["-vf", "fps=25,setpts=PTS+38", "-fps_mode", "passthrough"]
    inputs = ["-t", 1, "-i", PRESENTER, "-f", "lavfi", "-i", "sine=d=3", "-map", "0:v", "-map", "1"]
    user.run("index", ffmpeg(*inputs, *late, user.home / "late.mp4"))
    assert stretches(user, "Presenter")["late.mp4"]["start"] == 1.52
    assert "00:00:01,520 -->" in user.run("find", "--format", "srt").stdout


def avchd(output):
    """With the camcorder's note of its clock, two hours ahead of UTC, before the first slice."""
    raw = card(output.with_suffix(".h264"), "-bf", 0, seconds=0.2)
    note = bytes.fromhex("17ee8c60f84d11d98cd60800200c9a66") + b"MDPM"
    note += bytes.fromhex("02 1804201906 1915140130")
    sei = b"\0\0\1\6\5" + struct.pack("B", len(note)) + note + b"\x80"
    raw.write_bytes(raw.read_bytes().replace(b"\0\0\1\x65", sei + b"\0\0\1\x65", 1))
    ffmpeg("-r", 25, "-i", raw, "-c", "copy", "-bsf:v", "setts=ts=N*3600", "-f", "mpegts", output)
    raw.unlink()


def test_every_format_gives_its_date(newcomer):
    folder = newcomer.home / "dates"
    folder.mkdir()
    noon, old = "2019-06-15T12:01:30", "1965-06-15T12:01:30"
    expected = {}

    def clip(name, date, *options):
        card(folder / name, *options, seconds=0.2)
        expected[name] = date

    def photo(name, date, *tags):
        exiftool("-overwrite_original", *tags, magick("-size", "64x64", "xc:gray", folder / name))
        expected[name] = date

    written = ["-metadata", f"creation_time={noon}Z"]
    for name in ("a.mp4", "a.mkv", "a.wmv"):
        clip(name, noon, *written)
    clip("a.mxf", noon, *written)
    clip("a.dv", noon, "-s", "720x576", "-metadata", "creation_time=2019-06-15T14:01:30Z")
    clip("a.avi", noon, "-metadata", "date=2019-06-15 14:01:30")
    clip("old.mkv", old, "-metadata", f"creation_time={old}Z")
    clip("old.mp4", old, "-metadata", f"creation_time={old}Z")
    exported = ["-metadata", "creation_time=2025-03-01T09:00:00Z", "-movflags", "use_metadata_tags"]
    shot_at = "com.apple.quicktime.creationdate=2019-06-15T05:01:30-0700"
    clip("exported.mov", noon, *exported, "-metadata", shot_at)
    avchd(folder / "00001.MTS")
    expected["00001.MTS"] = noon
    for kind in ("jpg", "heic", "webp", "tif"):
        photo(f"p.{kind}", noon, "-DateTimeOriginal=2019:06:15 14:01:30")
    photo("zoned.jpg", noon, "-DateTimeOriginal=2019:06:15 21:01:30", "-OffsetTimeOriginal=+09:00")
    photo("xmp.png", noon, "-XMP:DateCreated=2019:06:15 12:01:30Z")
    photo("scan.jpg", old, "-DateTimeOriginal=1965:06:15 14:01:30")

    newcomer.env["TZ"] = "EET-2"
    newcomer.run("index", folder)
    (files,) = newcomer.json("index", "--list", "--json")
    found = {os.path.basename(file["file"]): file["at"] for file in files}
    assert found == {name: date + ".000Z" for name, date in expected.items()}
