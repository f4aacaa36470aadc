"""What `find` writes, read back by other people's programs."""

import csv
import html
import io
import json
import os
import shutil
import subprocess

import opentimelineio as otio
import pytest
import srt
import webvtt
from archive_files import ARRIVES_S, LEAVES_S, exiftool, late_arrival, stretches
from harness import PRESENTER, User, ffmpeg, probe, still

NAME = '=SUM(1,2) <b>"Zoë"</b> &amp; {\\an8} --> ;'
TIMINGS = {
    "film": ("fps=24000/1001", 24000 / 1001),
    "pal": ("fps=25", 25),
    "varied": ("select='if(lt(t,2),not(mod(n,5)),1)'", 50),  # 10 fps, and then 50.
}


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    user = User(tmp_path_factory.mktemp("editor"))
    still(PRESENTER, 2, user.home / "a, b/photo.jpg")
    for name, (timing, _) in TIMINGS.items():
        late_arrival(user.home / f"a, b/{name}.mp4", "-fps_mode", "vfr", timing=timing)
    user.run("index", "a, b")
    user.run("enroll", NAME, PRESENTER, "--end", 1.2)
    return user


@pytest.mark.parametrize("clip", TIMINGS)
def test_every_format_has_the_right_times_and_keeps_the_name(editor, clip):
    def exported(format):
        return editor.run("find", NAME, "--in", f"a, b/{clip}.mp4", "--format", format).stdout

    found = stretches(editor, NAME)[f"{clip}.mp4"]
    span = found["start"], found["end"]
    assert span == pytest.approx((ARRIVES_S, LEAVES_S), abs=0.25)

    (row,) = csv.DictReader(io.StringIO(exported("csv")[1:]))
    assert (row["name"], row["file"]) == ("'" + NAME, found["file"])
    assert (float(row["start"]), float(row["end"])) == span

    (caption,) = webvtt.from_string(exported("vtt"))
    assert html.unescape(caption.text) == NAME
    assert (caption.start, caption.end) == tuple(f"00:00:{time:06.3f}" for time in span)
    (cue,) = srt.parse(exported("srt"))
    assert (cue.start.total_seconds(), cue.end.total_seconds()) == span
    command = "ffmpeg -v error -f srt -i - -f webvtt -".split()
    played = subprocess.run(command, input=exported("srt"), capture_output=True, text=True).stdout
    assert NAME.split(" &")[0] in played.replace("\u2060", "")
    assert cue.content.replace("\u2060", "") == NAME

    (part,) = otio.adapters.read_from_string(exported("otio")).video_tracks()[0]
    rate = part.source_range.duration.rate
    assert part.name == NAME and rate == pytest.approx(TIMINGS[clip][1])
    assert otio.url_utils.filepath_from_url(part.media_reference.target_url) == found["file"]
    (event,) = otio.adapters.read_from_string(
        exported("edl"), "cmx_3600", rate=rate
    ).video_tracks()[0]
    assert event.name == f"{clip}.mp4"
    for times in part.source_range, event.source_range:
        ends = times.start_time.to_seconds(), times.end_time_exclusive().to_seconds()
        assert ends == pytest.approx(span, abs=0.6 / rate)


def test_sidecars_hold_names_and_regions_and_overwrite_nobody_elses(editor):
    theirs = editor.home / "a, b/pal.mp4.xmp"
    theirs.write_text("somebody's captions")
    for _ in range(2):
        said = editor.run("find", "--format", "xmp").stderr
        assert said.count("Wrote") == 3 and "pal.mp4.xmp is there already" in said
    assert theirs.read_text() == "somebody's captions"
    sidecars = (editor.home / "a, b" / name for name in ("photo.jpg.xmp", "film.mp4.xmp"))
    photo, film = json.loads(exiftool("-json", *sidecars))
    assert photo["PersonInImage"] == photo["RegionName"] == film["PersonInImage"] == NAME
    x, _, width, _ = stretches(editor, NAME)["photo.jpg"]["box"]
    assert photo["RegionAreaX"] * photo["RegionAppliedToDimensionsW"] == pytest.approx(
        x + width / 2, abs=0.1
    )


def test_subtitles_for_several_clips_need_a_folder_and_a_cut_holds_every_stretch(editor):
    assert "--output FOLDER/" in editor.refused("find", "--format", "srt")
    editor.run("find", NAME, "--format", "srt", "--output", "subs/", "--cut", "all.mp4")
    assert sorted(path.name for path in (editor.home / "subs").iterdir()) == [
        f"{clip}.mp4.srt" for clip in TIMINGS
    ]
    seconds = sum(one["end"] - one["start"] for one in stretches(editor, NAME).values())
    assert float(probe(editor.home / "all.mp4")["duration"]) == pytest.approx(seconds + 2, abs=0.15)


def original(output, rate, *options):
    """A second of the presenter, after one of black."""
    timing = f"scale=320:-2,fps={rate},tpad=start_duration=1"
    return ffmpeg("-t", 1, "-i", PRESENTER, *options, "-vf", timing, output)


def test_timelines_count_from_the_timecode_of_camera_originals(user):
    sound = ["-f", "lavfi", "-i", "sine=d=2", "-map", "0:v", "-map", 1, "-ac", 2]
    (user.home / "cards").mkdir()
    originals = {
        "pal.mov": (25, "14:09:42:00", 25, sound),
        "drop.mov": (30000 / 1001, "01:00:59;00", 30000 / 1001, ["-an"]),
        "fast.mov": (120, "02:00:00:00", 60, ["-an"]),
    }
    for name, (rate, timecode, _, options) in originals.items():
        original(user.home / "cards" / name, rate, *options, "-timecode", timecode)
    user.run("index", "cards")
    for name, found in stretches(user, "Presenter").items():
        rate, timecode, edl_rate, options = originals[name]
        said = user.run("find", "--in", f"cards/{name}", "--format", "edl")
        assert ("FCM: DROP FRAME" in said.stdout) == (name == "drop.mov")
        assert ("at 60 fps" in said.stderr) == (name == "fast.mov")
        text = user.run("find", "--in", f"cards/{name}", "--format", "otio").stdout
        start_s = otio.opentime.from_timecode(timecode, edl_rate).to_seconds() + found["start"]
        for timeline in (
            otio.adapters.read_from_string(text),
            otio.adapters.read_from_string(said.stdout, "cmx_3600", rate=edl_rate),
        ):
            assert bool(timeline.audio_tracks()) == (options is sound)
            for clip in timeline.find_clips():
                assert clip.source_range.start_time.to_seconds() == pytest.approx(start_s, abs=0.03)


def test_a_cut_passes_over_a_deleted_file_and_shrinks_no_clip(user):
    folder = user.home / "clips"
    folder.mkdir()
    for name, width in ("a-small.mp4", 200), ("b-gone.mp4", 320), ("c-large.mp4", 640):
        ffmpeg(
            "-t",
            1,
            "-i",
            PRESENTER,
            "-vf",
            f"scale={width}:{width * 3 // 4},setsar=1",
            folder / name,
        )
    user.run("index", folder)
    (folder / "b-gone.mp4").unlink()
    assert "b-gone.mp4 was moved" in user.run("find", "--cut", "all.mp4").stderr
    video = probe(user.home / "all.mp4")
    assert video["height"] == 480 and float(video["duration"]) == pytest.approx(2, abs=0.1)


def test_a_name_that_is_not_utf8_comes_out_as_a_path_that_opens(user):
    clip = os.fsencode(user.home) + b"/caf\xe9.mp4"
    shutil.copy(PRESENTER, clip)
    user.run("index", os.fsdecode(clip))

    def exported(format):
        return user.run("find", "--format", format, text=False).stdout

    assert os.fsencode(user.json("find", "--json")[0]["file"]) == clip
    assert b'"%s"' % clip in exported("csv")
    assert b"* FROM CLIP: %s\n" % clip in exported("edl")
    assert b"/caf%E9.mp4" in exported("otio")
