"""Live sources, Ctrl-C, the terminal and the window. A paced file stands in for a camera."""

import os
import pty
import shutil
import signal
import subprocess
import threading
import time

import pytest
from harness import (
    ACTOR,
    PASSENGER,
    PATIENCE_S,
    PRESENTER,
    ffmpeg,
    parse_lines,
    probe,
    still,
    wait_for,
)


def text_of(path):
    return path.read_text() if path.exists() else ""


def looped(user, clip):
    return ffmpeg("-stream_loop", 100, "-i", clip, "-c", "copy", "-an", user.home / "long.mp4")


@pytest.fixture
def camera(serve, tmp_path):
    """An MJPEG camera that shows the presenter until the client hangs up."""
    jpeg = still(PRESENTER, 2, tmp_path / "frame.jpg").read_bytes()

    def answer(request):
        request.send_response(200)
        request.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        request.end_headers()
        head = (
            f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n".encode()
        )
        try:
            for _ in range(25 * PATIENCE_S):
                request.wfile.write(head + jpeg + b"\r\n")
                time.sleep(0.04)
        except ConnectionError:
            pass

    return serve(answer).replace("//", "//admin:secret@") + "/video"


def test_a_paced_file_is_live_and_accounts_for_every_frame(user):
    result = user.run("run", PASSENGER, "--paced", "--frames", "-")
    frames = parse_lines(result.stdout)
    assert all(frame["at"].endswith("Z") for frame in frames)
    assert frames[-1]["frame"] == 119
    assert f"{120 - len(frames)} dropped" in result.stderr


def test_enrolling_from_and_running_on_a_stream_keeps_its_password_secret(newcomer, camera):
    said = newcomer.run("enroll", "Presenter", camera, "--end", 3)
    events = newcomer.home / "events.jsonl"
    process = newcomer.start("run", camera, "--events", events)
    wait_for(lambda: "Presenter" in text_of(events))
    process.send_signal(signal.SIGINT)
    _, messages = process.communicate(timeout=PATIENCE_S)
    assert process.returncode == 0
    assert "secret" not in said.stdout + said.stderr + messages + text_of(events)
    assert b"secret" not in newcomer.gallery_bytes()


def test_a_silent_server_times_out(user, serve):
    release = threading.Event()
    url = serve(lambda request: release.wait(PATIENCE_S))
    (user.home / "c.yaml").write_text("stream:\n  timeout: 0.5\n")
    assert "no answer in time" in user.refused("run", url, "--config", "c.yaml")
    release.set()


def test_ctrl_c_closes_every_output(user):
    events, frames = user.home / "events.jsonl", user.home / "frames.jsonl"
    process = user.start(
        "run",
        looped(user, PRESENTER),
        "--output",
        "out.mp4",
        "--events",
        events,
        "--frames",
        frames,
    )
    wait_for(lambda: "Presenter" in text_of(events))
    process.send_signal(signal.SIGINT)
    process.communicate(timeout=PATIENCE_S)
    assert process.returncode == 0
    assert parse_lines(text_of(events))[-1]["event"] == "left"
    assert (
        int(probe(user.home / "out.mp4")["nb_read_frames"])
        == len(parse_lines(text_of(frames)))
        < 7000
    )


def test_a_terminal_gets_a_progress_bar_and_ctrl_c_enrolls_nothing(newcomer):
    screen, terminal = pty.openpty()
    process = newcomer.start("enroll", "Actor", looped(newcomer, ACTOR), stderr=terminal)
    os.close(terminal)
    shown = b""
    while b"%" not in shown:
        shown += os.read(screen, 1000)
    process.send_signal(signal.SIGINT)
    process.communicate(timeout=PATIENCE_S)
    os.close(screen)
    assert b"Enrolling Actor [" in shown
    assert process.returncode == 1
    assert not newcomer.gallery.exists()


def test_a_running_run_learns_of_an_enrolment_and_a_removal(user):
    events = user.home / "events.jsonl"
    process = user.start("run", looped(user, PASSENGER), "--paced", "--events", events)
    try:
        wait_for(lambda: '"unknown"' in text_of(events))
        user.run("enroll", "Passenger", PASSENGER, "--end", 2)
        wait_for(lambda: '"Passenger"' in text_of(events))
        user.run("people", "remove", "Passenger")
        wait_for(lambda: '"unknown"' in text_of(events).rpartition('"Passenger"')[2])
    finally:
        process.terminate()
    process.communicate(timeout=PATIENCE_S)
    assert process.returncode == 0


@pytest.fixture
def desktop(user):
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    with subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"], stdout=subprocess.PIPE, text=True
    ) as server:
        user.env["DISPLAY"] = ":" + server.stdout.readline().strip()
        yield (
            lambda *args: (
                subprocess.run(
                    ["xdotool", *args], env=user.env, capture_output=True, text=True
                ).stdout
            )
        )
        server.terminate()


def test_the_window_pauses_and_quits(user, desktop):
    frames = user.home / "frames.jsonl"
    process = user.start("run", looped(user, PRESENTER), "--show", "--frames", frames)

    def advances():
        before = text_of(frames)
        time.sleep(1)
        return text_of(frames) != before

    try:
        window = wait_for(
            lambda: desktop("search", "--onlyvisible", "--name", "Space pauses")
        ).split()[0]
        desktop("windowfocus", "--sync", window)
        wait_for(lambda: "Presenter" in text_of(frames))
        desktop("key", "space")
        wait_for(lambda: not advances())
        desktop("key", "space")
        wait_for(advances)
        desktop("key", "q")
        process.communicate(timeout=PATIENCE_S)
    finally:
        process.kill()
    assert process.returncode == 0
    assert len(text_of(frames).splitlines()) < 7000
