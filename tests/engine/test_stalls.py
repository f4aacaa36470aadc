"""An output, a source, a client or a writer that stalls holds up only itself."""

import contextlib
import os
import socket
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import PATIENCE_S, PRESENTER, ffmpeg, parse_lines, probe, still, text_of, wait_for
from web import BOUNDARY, serving


@contextlib.contextmanager
def unread_pipe(path, opened):
    os.mkfifo(path)
    reader = os.open(path, os.O_RDONLY | os.O_NONBLOCK) if opened else None
    yield
    if opened:
        os.close(reader)


@pytest.mark.parametrize("opened", [False, True])
def test_an_unread_recording_stops_no_other_output_nor_the_end(user, long_scene, opened):
    for name in ("a.mp4", "b.mp4"):
        (user.home / name).symlink_to(long_scene)
    command = ["run", "a.mp4", "b.mp4", "--paced", "--output", "{source}.mkv", "--frames", "frames"]

    def named(source):
        lines = text_of(user.home / "frames").splitlines()
        return sum(source in line and "Presenter" in line for line in lines)

    with unread_pipe(user.home / "a.mkv", opened), user.start(*command) as process:
        try:
            wait_for(lambda: min(named("a.mp4"), named("b.mp4")) > 100)
        finally:
            process.terminate()
        said = process.communicate(timeout=PATIENCE_S)[1]
    assert process.returncode == 1 and "gave up on a.mkv" in said and "in time" not in said
    assert int(probe(user.home / "b.mkv")["nb_read_frames"]) > 50


def test_an_unread_json_output_leaves_the_recording_whole(user, long_scene):
    command = ["run", long_scene, "--events", "events", "--frames", "pipe", "--output", "out.mp4"]
    with unread_pipe(user.home / "pipe", False), user.start(*command) as process:
        wait_for(lambda: text_of(user.home / "events"))
        process.terminate()
        assert "gave up on pipe" in process.communicate(timeout=PATIENCE_S)[1]
    assert int(probe(user.home / "out.mp4")["nb_read_frames"]) > 0
    assert parse_lines(text_of(user.home / "events"))[-1]["event"] == "left"


def test_piped_jpegs_are_answered_one_by_one(user):
    jpeg = still(PRESENTER, 2, user.home / "a.jpg").read_bytes()
    with user.start("run", "-", "--frames", "frames", stdin=subprocess.PIPE, text=False) as process:
        for count in range(1, 13):
            process.stdin.write(jpeg)
            process.stdin.flush()
            wait_for(lambda: text_of(user.home / "frames").count("\n") == count)  # noqa: B023
        process.communicate(timeout=PATIENCE_S)
    assert parse_lines(text_of(user.home / "frames"))[-1]["faces"][0]["name"] == "Presenter"


def test_a_jump_in_the_timestamps_is_told_and_not_waited_for(user, scene):
    jump = ["-vf", r"setpts=PTS+gte(N\,15)*3600/TB", "-vsync", "passthrough"]
    clip = ffmpeg("-i", scene, *jump, user.home / "jump.mkv")
    said = user.run("run", clip, "--paced", "--frames", "-")
    assert "jump ahead by 3600 s" in said.stderr
    assert parse_lines(said.stdout)[-1]["time"] > 3600


def test_reads_go_on_while_a_write_waits_for_another_process(user):
    with serving(user, "serve") as api, ThreadPoolExecutor() as pool:
        with contextlib.closing(sqlite3.connect(user.gallery)) as other:
            other.execute("BEGIN IMMEDIATE")
            rename = pool.submit(api.call, "PATCH", "/api/people/1", {"name": "Ada"})
            for _ in range(10):
                assert api.get("/api/people/1")["name"] == "Actor"
                assert api.get("/api/sightings") == []
            assert not rename.done()
        assert rename.result()["name"] == "Ada"


def test_slow_clients_keep_nobody_out_and_are_dropped(user):
    upload = "POST /api/identify HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9999999\r\n"
    upload += f"Content-Type: multipart/form-data; boundary={BOUNDARY}\r\n\r\n"
    photo = still(PRESENTER, 2, user.home / "a.jpg")

    def dropped(client):
        try:
            client.send(b"a")
        except OSError:
            return True
        return False

    with serving(user, "serve") as api, contextlib.ExitStack() as stack:
        slow = []
        for start in ["GET /"] * 250 + [upload] * 8:
            slow.append(stack.enter_context(socket.create_connection(("127.0.0.1", api.port))))
            slow[-1].sendall(start.encode())
        assert api.upload("/api/identify", photo)["faces"][0]["name"] == "Presenter"
        assert not dropped(slow[-1])
        wait_for(lambda: dropped(slow[-1]) & dropped(slow[-9]))


def test_many_files_are_read_a_few_at_a_time(user, scene):
    names = [f"{number}.mp4" for number in range(9)]
    for name in names:
        (user.home / name).symlink_to(scene)
    sources = [line["source"] for line in user.json("run", *names, "--frames", "-")]
    assert [sources.count(name) for name in names] == [30] * 9
    at_once = [len(set(sources[:i]) & set(sources[i:])) for i in range(len(sources))]
    assert max(at_once) <= 3
