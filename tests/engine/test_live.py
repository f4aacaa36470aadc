"""Live sources, Ctrl-C, the terminal and the window. A paced file stands in for a camera."""

import os
import pty
import shutil
import signal
import subprocess
import time

import pytest
from harness import (
    ACTOR,
    PASSENGER,
    PATIENCE_S,
    PRESENTER,
    looped,
    parse_lines,
    probe,
    text_of,
    wait_for,
)


def test_a_paced_file_is_live_and_accounts_for_every_frame(user):
    result = user.run("run", PASSENGER, "--paced", "--frames", "-")
    frames = parse_lines(result.stdout)
    assert all(frame["at"].endswith("Z") for frame in frames)
    assert frames[-1]["frame"] == 119
    assert f"{120 - len(frames)} dropped" in result.stderr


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
