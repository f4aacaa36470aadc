"""Streams from servers on loopback that start late, stall, restart and change size."""

import contextlib
import shutil
import signal
import subprocess
import threading
import time

import pytest
from cameras import MjpegCamera
from harness import (
    ACTOR,
    PATIENCE_S,
    PRESENTER,
    ffmpeg,
    lines_so_far,
    parse_lines,
    probe,
    text_of,
    wait_for,
)
from ports import free_port, is_listening
from recordings import beep_in


class RtspCamera:
    """mediamtx, with ffmpeg publishing a clip and G.711 sound to it."""

    def __init__(self, folder):
        if not shutil.which("mediamtx"):
            pytest.skip("needs mediamtx")
        self.folder, self.port = folder, free_port()
        self.url = f"rtsp://admin:secret@127.0.0.1:{self.port}/door"
        (folder / "mediamtx.yml").write_text(
            f"rtspAddress: 127.0.0.1:{self.port}\nrtspTransports: [tcp]\n"
            "rtmp: no\nhls: no\nwebrtc: no\nsrt: no\npaths: {door: {}}\n"
            "authInternalUsers:\n- user: admin\n  pass: secret\n"
            "  permissions: [{action: read}, {action: publish}]\n"
        )

    @contextlib.contextmanager
    def showing(self, clip, width):
        coding = ["-vf", f"scale={width}:-2", "-g", 12, "-bf", 0, "-an"]
        video = ffmpeg("-t", 2, "-i", clip, *coding, self.folder / "shown.mp4")
        publish = [
            "-re",
            "-stream_loop",
            "-1",
            "-i",
            video,
            "-re",
            "-f",
            "lavfi",
            "-i",
            "sine=r=8000,volume=4",
        ]
        publish += ["-c:v", "copy", "-c:a", "pcm_alaw", "-f", "rtsp", "-rtsp_transport", "tcp"]
        with contextlib.ExitStack() as stack:

            def start(*command):
                process = subprocess.Popen(command, cwd=self.folder, stdin=subprocess.DEVNULL)
                stack.enter_context(process)
                stack.callback(process.kill)
                return process

            self.server = start("mediamtx", "mediamtx.yml")
            wait_for(lambda: is_listening(self.port))
            start("ffmpeg", "-v", "error", *publish, self.url)
            yield

    @contextlib.contextmanager
    def stalled(self):
        self.server.send_signal(signal.SIGSTOP)
        yield
        self.server.send_signal(signal.SIGCONT)


@pytest.fixture(params=[MjpegCamera, RtspCamera])
def camera(request, tmp_path):
    return request.param(tmp_path)


def test_a_camera_that_is_late_stalls_and_comes_back_at_another_size(user, camera):
    (user.home / "c.yaml").write_text("stream:\n  timeout: 3\n")
    events, frames = user.home / "events.jsonl", user.home / "frames.jsonl"

    def latest():
        lines = lines_so_far(events)
        return (lines[-1]["event"], lines[-1]["name"]) if lines else None

    def outages():
        return text_of(user.log).count("Trying again")

    outputs = ["--events", events, "--frames", frames, "--output", "out.mp4"]
    with user.running("run", camera.url, "--config", "c.yaml", *outputs):
        wait_for(outages)
        time.sleep(1)  # Several tries.
        with camera.showing(PRESENTER, 640):
            wait_for(lambda: latest() == ("identified", "Presenter"))
            with camera.stalled():
                wait_for(lambda: latest() == ("left", "Presenter") and outages() == 2)
            wait_for(lambda: latest() == ("identified", "Presenter"))
        wait_for(lambda: outages() == 3 and latest() == ("left", "Presenter"))
        with camera.showing(ACTOR, 960):
            wait_for(lambda: latest() == ("identified", "Actor"))
            # A name can come with the first frame, before any sound has.
            named_s = lines_so_far(events)[-1]["time"]
            wait_for(lambda: lines_so_far(frames)[-1]["time"] > named_s + 2)
            assert outages() == text_of(user.log).count("is connected") == 3

    lines = parse_lines(text_of(frames))
    for key in ("frame", "time"):
        assert [line[key] for line in lines] == sorted(line[key] for line in lines)
    recording = probe(user.home / "out.mp4")
    assert float(recording["duration"]) >= lines[-1]["time"] - 0.1
    assert "secret" not in text_of(user.log) + text_of(events) + text_of(frames)
    assert b"secret" not in (user.home / "out.mp4").read_bytes()
    if isinstance(camera, RtspCamera):
        sound = probe(user.home / "out.mp4", 1)
        assert float(sound["duration"]) == pytest.approx(lines[-1]["time"], abs=1)
        _, heard_until_s, _ = beep_in(user.home / "out.mp4")
        assert heard_until_s == pytest.approx(lines[-1]["time"], abs=1)


def test_enrolling_from_a_stream_keeps_its_password_secret(newcomer, camera):
    with camera.showing(PRESENTER, 640):
        time.sleep(1)
        said = newcomer.run("enroll", "Presenter", camera.url, "--end", 3)
    assert "secret" not in said.stdout + said.stderr
    assert b"secret" not in newcomer.gallery_bytes()
    assert "secret" not in newcomer.refused("people", "list", camera.url, status=2)


def test_enroll_does_not_wait_for_a_silent_server(user, serve):
    release = threading.Event()
    url = serve(lambda request: release.wait(PATIENCE_S))
    (user.home / "c.yaml").write_text("stream:\n  timeout: 0.5\n")
    assert "no answer in time" in user.refused("enroll", "Ada", url, "--config", "c.yaml")
    release.set()


@pytest.mark.parametrize(("status", "advice"), [(401, "password"), (404, "check the address")])
def test_a_mistake_in_the_url_ends_the_run_and_wipes_nothing(user, serve, status, advice):
    (user.home / "events").write_text("yesterday's")
    url = serve(lambda request: request.send_error(status))
    assert advice in user.refused("run", url, "--events", "events")
    assert (user.home / "events").read_text() == "yesterday's"


def test_a_file_on_a_web_server_is_read_once_even_without_a_duration(user, serve, scene):
    data = ffmpeg("-i", scene, user.home / "a.h264").read_bytes()

    def answer(request):
        request.send_response(200)
        request.send_header("Content-Length", len(data))
        request.end_headers()
        request.wfile.write(data)

    assert len(user.json("run", serve(answer) + "/a.h264", "--frames", "-")) == 30
