"""A broker, cameras and facetally itself on loopback, for the check of Home Assistant."""

import contextlib
import json
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from program import PROGRAM, ffmpeg, run

OFFICE_PEOPLE = ("Left", "Middle", "Right")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


def wait_for(condition: Callable[[], object], seconds: float = 60) -> None:
    end = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > end:
            raise TimeoutError
        time.sleep(0.1)


def is_listening(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def started(*command: object, port: int = 0) -> Iterator[subprocess.Popen[bytes]]:
    """Runs a program for the length of the block, which waits until it listens on `port`."""
    with subprocess.Popen([*map(str, command)], stdout=subprocess.DEVNULL) as process:
        try:
            wait_for(lambda: not port or is_listening(port))
            yield process
        finally:
            process.terminate()


class House:
    """The three people of office.avi are enrolled from its first three seconds."""

    def __init__(self, data: Path, scratch: Path) -> None:
        self.office, self.scratch = data / "video/scenes/office.avi", scratch
        self.gallery = "--gallery", scratch / "gallery.db"
        self.broker_port, self.port = free_port(), free_port()
        for number, name in enumerate(OFFICE_PEOPLE, 1):
            run("enroll", name, self.office, "--end", 3, "--face", number, *self.gallery)

    def broker(self) -> contextlib.AbstractContextManager[object]:
        """mosquitto, which forgets everything when it stops."""
        config = self.scratch / "mosquitto.conf"
        config.write_text(
            f"listener {self.broker_port} 127.0.0.1\nallow_anonymous true\nlog_dest none\n"
        )
        return started("mosquitto", "-c", config, port=self.broker_port)

    @contextlib.contextmanager
    def cameras(self) -> Iterator[dict[str, str]]:
        """Two RTSP cameras, on which those people come for four seconds in every nine."""
        port, config = free_port(), self.scratch / "mediamtx.yml"
        config.write_text(
            f"rtspAddress: 127.0.0.1:{port}\nrtspTransports: [tcp]\n"
            "rtmp: no\nhls: no\nwebrtc: no\nsrt: no\npaths: {door: {}, hall: {}}\n"
        )
        urls = {name: f"rtsp://127.0.0.1:{port}/{name}" for name in ("door", "hall")}
        with contextlib.ExitStack() as stack:
            stack.enter_context(started("mediamtx", config, port=port))
            for (name, url), start in zip(urls.items(), (7, 18), strict=True):
                clip = self.scratch / f"{name}.mp4"
                coding = "-vf", "fps=25,tpad=start_duration=5:color=gray", "-g", 25, "-bf", 0, "-an"
                ffmpeg("-ss", start, "-t", 4, "-i", self.office, *coding, clip)
                loop = "-v", "error", "-nostdin", "-re", "-stream_loop", -1, "-i", clip
                publish = "-c", "copy", "-f", "rtsp", "-rtsp_transport", "tcp", url
                stack.enter_context(started("ffmpeg", *loop, *publish))
            yield urls

    def watching(
        self, sources: dict[str, str]
    ) -> contextlib.AbstractContextManager[subprocess.Popen[bytes]]:
        config = self.scratch / "home.yaml"
        mqtt = {"url": f"mqtt://127.0.0.1:{self.broker_port}", "id": "house"}
        usual = {"sources": sources, "visits": {"gap": 2}, "server": {"listen": self.port}}
        config.write_text(json.dumps(usual | {"mqtt": mqtt}))
        return started(PROGRAM, "run", "--config", config, *self.gallery, port=self.port)
