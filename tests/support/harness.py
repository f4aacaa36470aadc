"""Runs the built program as a user would, in a home of its own."""

import contextlib
import json
import os
import shutil
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ["FACETALLY"])
PACKAGE = PROGRAM.parent / "python"
BACK_END = "OpenCV" if PROGRAM.parent.name.endswith("san") else "OpenVINO"
MODELS = ROOT / "build/test-models"
SAMPLES = ROOT / "build/test-samples"
ACTOR, PRESENTER, PASSENGER, NO_FACE = (
    SAMPLES / f"{name}.mp4" for name in ("actor", "presenter", "passenger", "no_face")
)
GROUP = SAMPLES / "group.jpg"
PATIENCE_S = int(os.environ.get("FACETALLY_PATIENCE_S", 90))
COMPILED = ROOT / "build/test-cache/facetally/compiled"


class User:
    def __init__(self, home):
        self.home = home
        self.program = PROGRAM
        self.wrapper = []  # A command that runs it.
        self.log = home / "log.txt"
        self.gallery = home / "data/facetally/gallery.db"
        self.sightings = home / "data/facetally/gallery.db.sightings"
        hidden = ("DISPLAY", "WAYLAND_DISPLAY", "FACETALLY_LAUNCHER")
        self.env = {key: value for key, value in os.environ.items() if key not in hidden}
        self.env |= {
            "XDG_DATA_HOME": str(home / "data"),
            "XDG_CACHE_HOME": str(home / "cache"),
            "FACETALLY_MODELS": str(MODELS),
            "HF_ENDPOINT": "http://127.0.0.1:9",  # No test asks the real hub.
        }
        # Everyone shares the compiled networks, which saves each command a second.
        link = home / "cache/facetally/compiled"
        for folder in (COMPILED, link.parent):
            folder.mkdir(parents=True, exist_ok=True)
        if not link.is_symlink():
            link.symlink_to(COMPILED)

    def start(self, *args, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
        return subprocess.Popen(
            [*self.wrapper, self.program, *map(str, args)], env=self.env, cwd=self.home, **options
        )

    def run(self, *args, status=0, **options):
        with self.start(*args, **options) as process:
            try:
                out, err = process.communicate(timeout=PATIENCE_S)
            finally:
                process.kill()
        assert process.returncode == status, err
        return subprocess.CompletedProcess(args, status, out, err)

    def json(self, *args, **options):
        return parse_lines(self.run(*args, **options).stdout)

    def refused(self, *args, status=1):
        """The one line of a refusal, which must leave the gallery as it was."""
        before = self.gallery_bytes()
        result = self.run(*args, status=status)
        assert result.stdout == ""
        assert len(result.stderr.splitlines()) == 1, result.stderr
        assert self.gallery_bytes() == before
        return result.stderr

    @contextlib.contextmanager
    def running(self, *args):
        """A command in the background, with its messages in `self.log`. It must stop cleanly."""
        with self.log.open("w") as log, self.start(*args, stdout=log, stderr=log) as process:
            try:
                yield process
                process.terminate()
                assert process.wait(PATIENCE_S) == 0, self.log.read_text()
            finally:
                process.kill()

    def gallery_bytes(self):
        return self.gallery.read_bytes() if self.gallery.exists() else None

    def people(self):
        return {p["name"]: p["samples"] for p in self.json("people", "list", "--json")[0]}

    def names_in(self, file, *args):
        return [face["name"] for face in self.json("identify", file, *args)[0]["faces"]]


def run(*command, **options):
    """Runs another program, which must succeed."""
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def parse_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def ffmpeg(*args):
    """Runs ffmpeg, and returns its last argument: the output."""
    subprocess.run(
        ["ffmpeg", "-v", "error", "-y", *map(str, args)], check=True, stdin=subprocess.DEVNULL
    )
    return args[-1]


def still(clip, time_s, output, filters="null"):
    Path(output).parent.mkdir(parents=True, exist_ok=True)
    return ffmpeg("-ss", time_s, "-i", clip, "-vf", filters, "-frames:v", 1, output)


def magick(*args):
    """Runs ImageMagick, and returns its last argument: the output."""
    subprocess.run([shutil.which("magick") or "convert", *map(str, args)], check=True)
    return args[-1]


def looped(user, clip):
    return ffmpeg("-stream_loop", 100, "-i", clip, "-c", "copy", "-an", user.home / "long.mp4")


def text_of(path):
    return path.read_text() if path.exists() else ""


def lines_so_far(path):
    """The JSON lines of a file that is still being written, less an unfinished last one."""
    return parse_lines(text_of(path).rpartition("\n")[0])


def overlap(a, b):
    """Intersection over union of two boxes."""
    width = min(a[0] + a[2], b[0] + b[2]) - max(a[0], b[0])
    height = min(a[1] + a[3], b[1] + b[3]) - max(a[1], b[1])
    shared = max(width, 0) * max(height, 0)
    return shared / (a[2] * a[3] + b[2] * b[3] - shared)


def probe(video, stream=0):
    command = ["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json", video]
    output = subprocess.run(command, check=True, capture_output=True).stdout
    return json.loads(output)["streams"][stream]


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return result


def configure(user, **config):
    (user.home / "home.yaml").write_text(json.dumps(config, indent=1))
    return "--config", "home.yaml"
