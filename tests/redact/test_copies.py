"""All else survives in a redacted copy, or is named in a warning. Private metadata does not."""

import json
import subprocess

import cv2
import pytest
from archive_files import exiftool
from harness import PRESENTER, ffmpeg, magick, probe, still
from pictures import frames_of

PICTURE = ["-f", "lavfi", "-i", "smptebars=s=320x240:r=10:d=1"]
COLOURS = "pix_fmt", "color_range", "color_space", "color_transfer", "color_primaries"


def tone(layout="stereo", seconds=1):
    return ["-f", "lavfi", "-i", f"sine=d={seconds},aformat=channel_layouts={layout}"]


def streams(file):
    command = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", file]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["streams"]


def stream_bytes(file, stream, *form):
    return ffmpeg("-i", file, "-map", stream, *form, file.with_name("stream")).read_bytes()


def copy_of(user, file, name):
    """The copy, and the warnings."""
    said = user.run("redact", file, "--output", name).stderr
    return user.home / name, [line for line in said.splitlines() if "warning" in line]


@pytest.mark.debian
def test_every_sound_track_and_the_subtitles_survive_but_no_private_tags(newcomer):
    cues = newcomer.home / "a.srt"
    cues.write_text("1\n00:00:00,200 --> 00:00:00,700\nGrüß dich\n\n")
    inputs = [*PICTURE, *tone(), *tone("5.1"), "-i", cues]
    maps = [arg for number in range(4) for arg in ("-map", number)]
    tags = [
        "-metadata",
        "title=SECRET",
        "-metadata:s:a:0",
        "title=SECRET",
        "-metadata:s:a:1",
        "language=deu",
    ]
    clip = ffmpeg(*inputs, *maps, "-c:a", "aac", "-c:s", "srt", *tags, newcomer.home / "in.mkv")
    for name in ("out.mkv", "out.mp4"):
        copy, warnings = copy_of(newcomer, clip, name)
        assert warnings == [] and b"SECRET" not in copy.read_bytes()
        assert [stream.get("channels") for stream in streams(copy)] == [None, 2, 6, None]
        assert streams(copy)[2]["tags"]["language"] == "deu"
        for track in ("0:a:0", "0:a:1"):
            packets = track, "-c", "copy", "-f", "data"
            assert stream_bytes(copy, *packets) == stream_bytes(clip, *packets)
        assert stream_bytes(copy, "0:s", "-f", "srt").decode().split()[-2:] == ["Grüß", "dich"]
    (warning,) = copy_of(newcomer, clip, "out.ts")[1]
    assert "subtitle track 1 was left out" in warning


@pytest.mark.debian
def test_sound_that_the_container_cannot_hold_is_converted_with_its_channels(newcomer):
    clip = ffmpeg(*PICTURE, *tone("5.1"), "-c:a", "pcm_s16le", newcomer.home / "in.mov")
    copy, (warning,) = copy_of(newcomer, clip, "out.mp4")
    assert (streams(copy)[1]["codec_name"], streams(copy)[1]["channels"]) == ("aac", 6)
    assert "sound track 1 was encoded again" in warning
    clip = ffmpeg(*PICTURE, *tone(), "-c:a", "pcm_mulaw", newcomer.home / "odd.mov")
    clip.write_bytes(clip.read_bytes().replace(b"ulaw", b"zzzz"))
    (warning,) = copy_of(newcomer, clip, "out.mov")[1]
    assert "sound track 1 was left out" in warning


def test_subtitles_keep_their_times_and_styles_but_not_their_authors(newcomer):
    (newcomer.home / "a.srt").write_text(
        "1\n00:00:00,100 --> 00:00:00,900\nOne\n\n2\n00:00:00,400 --> 00:00:00,600\nTwo\n\n"
    )
    script = ffmpeg("-i", newcomer.home / "a.srt", newcomer.home / "a.ass")
    script.write_text(script.read_text().replace("PlayResX", "Title: SECRET\nPlayResX"))
    clip = ffmpeg(*PICTURE, "-i", script, "-c:s", "copy", newcomer.home / "in.mkv")
    copy = copy_of(newcomer, clip, "out.mkv")[0].read_bytes()
    assert b"SECRET" in clip.read_bytes() and b"SECRET" not in copy and b"Style: Default" in copy
    copy, warnings = copy_of(newcomer, clip, "out.mp4")
    assert b"00,400 --> 00:00:00,600" in stream_bytes(copy, "0:s", "-f", "srt")
    assert "overlap" in warnings[-1]


def test_sound_in_packets_shorter_than_a_tick_is_whole(newcomer):
    clip = ffmpeg(*PICTURE, *tone(), "-c:a", "truehd", "-strict", -2, newcomer.home / "in.mkv")
    packets = "0:a", "-c", "copy", "-f", "data"
    assert stream_bytes(copy_of(newcomer, clip, "out.mkv")[0], *packets) == stream_bytes(
        clip, *packets
    )


def test_sound_that_is_switched_off_is_not_published(newcomer):
    clip = ffmpeg(*PICTURE, *tone(), newcomer.home / "in.mp4")
    head, mark, rest = clip.read_bytes().rpartition(b"tkhd")
    clip.write_bytes(head + mark + bytes(4) + rest[4:])
    copy, (warning,) = copy_of(newcomer, clip, "out.mp4")
    assert len(streams(copy)) == 1 and "switched off" in warning


def test_sound_from_before_the_first_picture_and_after_the_last_stays(newcomer):
    late = ["-itsoffset", 1.5, *PICTURE, *tone(seconds=4), "-fps_mode", "passthrough"]
    video, sound = streams(copy_of(newcomer, ffmpeg(*late, newcomer.home / "in.mp4"), "out.mp4")[0])
    assert float(video["start_time"]) == pytest.approx(1.5, abs=0.01)
    assert (float(sound["start_time"]), float(sound["duration"])) == pytest.approx((0, 4), abs=0.03)


@pytest.mark.debian
@pytest.mark.parametrize(
    "form",
    [
        "format=yuv420p",
        "format=yuv420p,setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709",
        "format=yuvj420p,setparams=colorspace=bt470bg",
        "format=yuv420p10,setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc=arib-std-b67",
    ],
    ids=["untagged", "709", "full", "hlg"],
)
def test_colours_and_their_tags_stay(newcomer, form):
    clip = ffmpeg("-i", PRESENTER, "-frames:v", 3, "-an", "-vf", form, newcomer.home / "in.mp4")
    copy, warnings = copy_of(newcomer, clip, "out.mp4")
    assert warnings == []
    assert [probe(copy).get(key) for key in COLOURS] == [probe(clip).get(key) for key in COLOURS]
    before, after = (next(frames_of(file)) for file in (clip, copy))
    assert cv2.PSNR(before[:, -150:], after[:, -150:]) > 34 > cv2.PSNR(before, after)


def test_odd_sizes_and_finer_colours_are_copied_with_a_warning(newcomer):
    odd = ["-vf", "format=yuv444p,crop=319:239"]
    copy, (warning,) = copy_of(
        newcomer, ffmpeg(*PICTURE, *odd, newcomer.home / "in.mkv"), "out.mp4"
    )
    assert (probe(copy)["width"], probe(copy)["nb_read_frames"]) == (
        320,
        "10",
    ) and "yuv444p" in warning


@pytest.mark.debian
@pytest.mark.parametrize("kind", ["jpg", "png", "webp"])
def test_a_photo_keeps_its_profile_and_stays_a_panorama(newcomer, kind):
    photo = still(PRESENTER, 2, newcomer.home / "in.jpg")
    profile = newcomer.home / "p.icc"
    head = (132).to_bytes(4, "big") + b"\0\0\0\0\x02\0\0\0mntrRGB XYZ " + bytes(12) + b"acsp"
    white = bytes.fromhex("0000f6d6000100000000d32d")
    profile.write_bytes((head.ljust(68, b"\0") + white + bytes(range(1, 49))).ljust(132, b"\0"))
    tags = [
        "-ProjectionType=equirectangular",
        "-PoseHeadingDegrees=77",
        "-Artist=SECRET",
        "-XMP:Title=SECRET",
    ]
    exiftool("-overwrite_original", f"-ICC_Profile<={profile}", *tags, photo)
    copy, warnings = copy_of(newcomer, photo, f"out.{kind}")
    assert (
        warnings == []
        and b"SECRET" not in copy.read_bytes()
        and b"Heading" not in copy.read_bytes()
    )
    read = subprocess.run(
        ["exiftool", "-b", "-ProjectionType", "-ICC_Profile", copy], capture_output=True, check=True
    )
    assert read.stdout == b"equirectangular" + profile.read_bytes()
    assert kind != "png" or b"iCCPICC\0" in copy.read_bytes()


def test_what_a_photo_loses_is_named(newcomer):
    photo = magick("-size", "64x64", "gradient:red-none", f"PNG64:{newcomer.home}/in.png")
    warnings = copy_of(newcomer, photo.removeprefix("PNG64:"), "out.png")[1]
    assert ["transparency" in warnings[0], "8 bits" in warnings[1]] == [True, True]
