"""Broken inputs, failing outputs, and input past the limits."""

import os
import random
import resource
import struct
import subprocess
import zlib

import pytest
from harness import PATIENCE_S, PRESENTER, ffmpeg, magick, parse_lines, still

pytestmark = pytest.mark.debian

CONTAINERS = {
    "a.mp4": ["-movflags", "faststart"],
    "a.mkv": ["-cluster_time_limit", 300],
    "a.webm": [
        "-c:v",
        "libvpx-vp9",
        "-deadline",
        "realtime",
        "-cpu-used",
        8,
        "-cluster_time_limit",
        300,
    ],
    "a.avi": ["-c:v", "mjpeg"],
    "a.ts": [],
    "a.h264": [],
}


def clip(user, name):
    options = ["-an", "-threads", 1, "-g", 12, "-b:v", "1M", *CONTAINERS.get(name, [])]
    return ffmpeg("-stream_loop", 1, "-i", PRESENTER, *options, user.home / name)


def cut_short(file, share):
    data = file.read_bytes()
    file.write_bytes(data[: int(len(data) * share)])
    return file


@pytest.mark.parametrize("name", CONTAINERS)
def test_a_truncated_video_gives_what_it_has_and_says_where_it_stopped(user, name):
    result = user.run("run", cut_short(clip(user, name), 0.6), "--frames", "-")
    last = parse_lines(result.stdout)[-1]
    assert last["faces"][0]["name"] == "Presenter"
    assert f"warning: {user.home / name} is damaged or cut short" in result.stderr
    assert f"ends at 0:{last['time'] + 1e-6:04.1f}" in result.stderr


@pytest.mark.parametrize("name", CONTAINERS)
def test_a_video_that_is_corrupt_midway_is_read_to_its_end(user, name):
    data = bytearray(clip(user, name).read_bytes())
    data[len(data) // 3 : len(data) // 3 + 30000] = random.Random(1).randbytes(30000)
    (user.home / name).write_bytes(data)
    # On several threads, the H.264 decoder can lose its own mark on a damaged frame.
    (answer,) = user.json("identify", name, "--threads", 1)
    assert "is damaged" in answer["warning"]
    assert {face["name"] for face in answer["faces"]} - {None} == {"Presenter"}
    assert max(face["end"] for face in answer["faces"]) > 4


def test_enrolling_from_a_truncated_video_warns(newcomer):
    said = newcomer.run("enroll", "Ada", cut_short(clip(newcomer, "a.mkv"), 0.6))
    assert "warning" in said.stderr and "cut short" in said.stderr
    assert newcomer.people()["Ada"] > 0


def test_what_cannot_be_opened_says_why(user):
    assert "index is missing" in user.refused("run", cut_short(clip(user, "late.mp4"), 0.6))
    assert "is empty" in user.refused("run", cut_short(clip(user, "a.ts"), 0))
    assert "only sound" in user.refused(
        "run", ffmpeg("-f", "lavfi", "-i", "sine=d=1", user.home / "a.m4a")
    )
    assert "is damaged" in user.refused("run", cut_short(clip(user, "a.mkv"), 0.0002))


@pytest.mark.parametrize("kind", ["jpg", "png", "webp", "heic"])
def test_a_truncated_photo_is_refused(user, kind):
    photo = magick(still(PRESENTER, 1, user.home / "whole.png"), user.home / f"a.{kind}")
    assert "damaged, cut short" in user.refused("identify", cut_short(photo, 0.5))


def test_a_closed_pipe_is_a_failure(user):
    for args in (
        ["run", PRESENTER],
        ["run", PRESENTER, "--frames", "-"],
        ["run", PRESENTER, "--output", "-"],
        ["identify", PRESENTER],
        ["people", "list"],
        ["gallery", "export", "-"],
    ):
        reading, writing = os.pipe()
        os.close(reading)
        assert "standard output" in user.run(*args, stdout=writing, status=1).stderr
        os.close(writing)


def disk_of(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize("args", [["--output", "o.mp4"], ["--output", "o.mkv"], ["--frames", "o"]])
def test_a_disk_that_fills_up_midway_is_a_failure(user, args):
    result = user.run("run", PRESENTER, *args, preexec_fn=disk_of(4000), status=1)
    assert "cannot write" in result.stderr and "Wrote" not in result.stderr


def test_a_full_disk_loses_nothing_of_the_gallery_or_the_last_backup(user):
    before = user.people()
    user.run(
        "enroll", "Third", PRESENTER, preexec_fn=disk_of(user.gallery.stat().st_size), status=1
    )
    assert user.people() == before
    user.run("gallery", "export", "backup.db")
    backup = (user.home / "backup.db").read_bytes()
    user.run("gallery", "export", "backup.db", preexec_fn=disk_of(20000), status=1)
    assert (user.home / "backup.db").read_bytes() == backup


def peak_mb_of_refusal(user, *args):
    with user.start(*args) as process:
        message = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) == 1
    assert "limit of" in message and "megapixels" in message
    return usage.ru_maxrss / 1024


def test_too_many_pixels_are_refused_before_they_are_allocated(user):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    side = 30000
    packer = zlib.compressobj(1)
    rows = b"".join(packer.compress(bytes(1 + side // 8)) for _ in range(side)) + packer.flush()
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0))
    png = b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", rows) + chunk(b"IEND", b"")
    (user.home / "a.png").write_bytes(png)

    jpeg = bytearray(still(PRESENTER, 1, user.home / "a.jpg").read_bytes())
    struct.pack_into(">HH", jpeg, jpeg.index(b"\xff\xc0") + 5, side, side)
    (user.home / "a.jpg").write_bytes(jpeg)
    (user.home / "a.y4m").write_bytes(b"YUV4MPEG2 W12000 H12000 F25:1\nFRAME\n")

    for name in ("a.png", "a.jpg", "a.y4m"):
        assert peak_mb_of_refusal(user, "identify", name) < 1500  # The pixels would take 2,700.


def test_long_names_and_large_or_deep_configs_are_refused(user):
    assert "at most 200 characters" in user.refused("enroll", "a" * 201, PRESENTER)
    for text, reason in [("#" * 2**21, "1 MiB"), ("vote: " + "[" * 500_000, "c.yaml:1")]:
        (user.home / "c.yaml").write_text(text)
        assert reason in user.refused("people", "list", "--config", "c.yaml")


def test_a_local_playlist_cannot_open_the_network(user, serve):
    asked = []
    url = serve(lambda request: (asked.append(request.path), request.send_error(404)))
    hls = f"#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{url}/a.ts\n#EXT-X-ENDLIST\n"
    for name, text in [
        ("a.m3u8", hls),
        ("a.mp4", hls),
        ("a.ffconcat", f"ffconcat version 1.0\nfile {url}/a.ts\n"),
    ]:
        (user.home / name).write_text(text)
        assert "may not open the network" in user.refused("run", name)
    with user.start("run", "-", stdin=subprocess.PIPE) as process:
        process.communicate(hls, timeout=PATIENCE_S)
    assert process.returncode == 1
    assert asked == []
