"""--output keeps the sound, the timing and the duration."""

import pytest
from harness import PRESENTER, ffmpeg, probe, text_of, wait_for
from recordings import beep_in, times_of

BEEP = "aevalsrc='sin(880*PI*t)*between(t,1,1.5)/2':s={}:d={}"


def with_beep(output, *options, rate=44100, seconds=2):
    """Two seconds of the presenter, with a tone from 1 to 1.5 s."""
    inputs = ["-t", 2, "-i", PRESENTER, "-f", "lavfi", "-i", BEEP.format(rate, seconds)]
    return ffmpeg(*inputs, "-map", "0:v", "-map", "1:a", *options, output)


@pytest.mark.parametrize(
    ("source", "options", "rate", "output"),
    [
        ("a.mp4", [], 44100, "out.mp4"),
        ("a.mkv", ["-c:a", "libopus"], 48000, "out.mkv"),
        ("a.mov", ["-c:a", "pcm_alaw"], 8000, "out.mp4"),
        ("a.ts", ["-c:a", "ac3", "-ac", 6, "-output_ts_offset", 100], 48000, "out.MOV"),
        ("a.avi", ["-c:v", "mjpeg", "-c:a", "pcm_s16le"], 22050, "out.ts"),
    ],
)
@pytest.mark.debian
def test_sound_stays_in_step(user, source, options, rate, output):
    user.run("run", with_beep(user.home / source, *options, rate=rate), "--output", output)
    assert beep_in(user.home / output) == pytest.approx([1, 1.5, 2], abs=0.05)


def test_sound_that_outlasts_the_picture_is_kept(user):
    user.run("run", with_beep(user.home / "a.mp4", seconds=3), "--output", "out.mp4")
    assert beep_in(user.home / "out.mp4")[2] == pytest.approx(3, abs=0.05)


def test_uneven_times_and_the_duration_are_kept(user):
    uneven = ["-vf", "select='lt(n,10)+gt(n,40)'", "-fps_mode", "passthrough", "-an"]
    source = ffmpeg("-i", PRESENTER, *uneven, user.home / "a.mp4")
    user.run("run", source, "--output", "out.mp4")
    assert times_of(user.home / "out.mp4") == pytest.approx(times_of(source), abs=0.001)
    durations = [float(probe(video)["duration"]) for video in (source, user.home / "out.mp4")]
    assert durations[0] == pytest.approx(durations[1], abs=0.01)


@pytest.mark.parametrize("output", ["out.mp4", "out.mkv", "out.ts"])
def test_a_live_recording_plays_after_a_kill(user, output):
    source = ffmpeg(
        "-stream_loop",
        50,
        "-i",
        with_beep(user.home / "a.mp4"),
        "-c",
        "copy",
        user.home / "long.mp4",
    )
    frames = user.home / "frames.jsonl"
    with user.start("run", source, "--paced", "--output", output, "--frames", frames) as process:
        wait_for(lambda: text_of(frames).count("\n") > 110)
        process.kill()
    assert int(probe(user.home / output)["nb_read_frames"]) > 60
    assert beep_in(user.home / output)[0] == pytest.approx(1, abs=0.15)
