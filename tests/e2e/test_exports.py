"""What `find` writes, read back by other people's programs."""

import csv
import html
import io
import json
import subprocess

import opentimelineio as otio
import pytest
import srt
import webvtt
from archive_files import ARRIVES_S, LEAVES_S, exiftool, late_arrival, stretches
from harness import PRESENTER, User, probe, still

NAME = '=SUM(1,2) <b>"Zoë"</b> &amp; {\\an8} --> ;'
TIMINGS = {
    "film": ("fps=24000/1001", 24000 / 1001),
    "pal": ("fps=25", 25),
    "varied": ("select='if(lt(t,2),not(mod(n,5)),1)'", None),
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

    (part,) = otio.adapters.read_from_string(exported("otio")).find_clips()
    rate = part.source_range.duration.rate
    assert part.name == NAME and rate == pytest.approx(TIMINGS[clip][1] or rate)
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
