"""Measures the server and --blur: python3 tools/measure/web.py DATA

docs/web.md has the figures. FACETALLY names the program, and FACETALLY_MODELS the pack.
"""

import re
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from program import PROGRAM, json_lines, run

VIEWERS, STALLED, SECONDS = 10, 2, 25
REQUEST = b"GET /api/sources/0/stream HTTP/1.1\r\nHost: localhost\r\n\r\n"


def connect(port: int) -> socket.socket:
    viewer = socket.create_connection(("127.0.0.1", port), timeout=10)
    viewer.sendall(REQUEST)
    return viewer


def watch(port: int) -> float:
    """The frames a second that one viewer gets."""
    frames, end = 0, time.monotonic() + SECONDS
    with connect(port) as viewer:
        while time.monotonic() < end:
            frames += viewer.recv(1 << 20).count(b"Content-Type: image/jpeg")
    return frames / SECONDS


def stall(port: int) -> None:
    """Never reads, and comes back before the server would drop it."""
    for _ in range(SECONDS // 5):
        with connect(port):
            time.sleep(5)


def viewers(data: Path, gallery: Path) -> None:
    scene = data / "video/scenes/four_720p.mp4"
    command = [PROGRAM, "run", scene, "--paced", "--listen", "0", "--gallery", gallery]
    with subprocess.Popen(
        [*map(str, command)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as server:
        assert server.stderr
        said = next(filter(None, (re.search(r":(\d+)/ in a", line) for line in server.stderr)))
        port = int(said[1])
        with ThreadPoolExecutor(VIEWERS + STALLED) as pool:
            for _ in range(STALLED):
                pool.submit(stall, port)
            rates = list(pool.map(watch, [port] * VIEWERS))
        metrics = urllib.request.urlopen(f"http://127.0.0.1:{port}/metrics").read().decode()
        server.terminate()
    done, dropped = (
        int(re.findall(rf"^facetally_{name}_total.* (\d+)$", metrics, re.M)[0])
        for name in ("frames", "frames_dropped")
    )
    print(
        f"{VIEWERS} viewers and {STALLED} stalled: dropped {dropped} of {done + dropped} frames;",
        end=" ",
    )
    print(f"the slowest viewer got {min(rates):.1f} fps")


def blur(data: Path, gallery: Path) -> None:
    def faces(video: Path) -> int:
        lines = json_lines("run", video, "--exhaustive", "--frames", "-", "--gallery", gallery)
        return sum(len(line["faces"]) for line in lines)

    office, hidden = data / "video/scenes/office.avi", gallery.with_name("hidden.mp4")
    run("run", office, "--blur", "all", "--output", hidden, "--gallery", gallery)
    print(f"office.avi: {faces(office)} faces before --blur all, {faces(hidden)} after")


def main(data: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        gallery = Path(folder) / "gallery.db"
        for name in ("bbaf2n", "brbk7n", "lbax4n"):
            run("enroll", name, data / f"video/grid/{name}.mpg", "--end", 1.4, "--gallery", gallery)
        viewers(data, gallery)
        blur(data, gallery)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
