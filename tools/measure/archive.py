"""Measure the index, for docs/archives.md.

usage: archive.py DATA [--tune] [CHECK ...]

DATA is laid out as docs/accuracy.md says. It needs NumPy and OpenCV for Python.
"""

import csv
import os
import shutil
import sqlite3
import statistics
import subprocess
import tempfile
import time
import urllib.request
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from footage import SAME_BOX, overlap
from house import free_port, started
from program import PROGRAM, Json, json_lines, run, run_checks
from synthetic_index import add_tracks

REGULARS = "ABCDEF"
NEAR_S = 0.17  # Every eighth frame is labelled.


@dataclass
class Label:
    file: str
    frame: int
    time: float
    name: str
    box: list[float]


def read_labels(clips: Path) -> dict[str, list[Label]]:
    rates = {
        clip.name: cv2.VideoCapture(clip).get(cv2.CAP_PROP_FPS) for clip in clips.glob("*.mp4")
    }
    labels = defaultdict(list)
    with (clips / "labels.csv").open() as table:
        for row in csv.DictReader(table):
            box = [float(row[key]) for key in ("x", "y", "width", "height")]
            file, frame = row["file"], int(row["frame"])
            labels[file].append(Label(file, frame, frame / rates[file], row["label"], box))
    return labels


def timed(*args: object) -> tuple[float, float]:
    """The seconds that a command takes, and the most megabytes that it holds."""
    start = time.monotonic()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen([PROGRAM, *map(str, args)], stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{args} failed")
    return time.monotonic() - start, usage.ru_maxrss / 1000


def time_page(gallery: tuple[str, Path], group: int) -> None:
    """What the page asks for."""
    port = free_port()
    routes = "status", "people", "groups?limit=24", f"groups/{group}?limit=120"
    with started(PROGRAM, "serve", "--listen", port, *gallery, port=port):
        for route in (*routes, "stretches?person=1", "sightings", "visits", "presence"):
            start = time.monotonic()
            urllib.request.urlopen(f"http://127.0.0.1:{port}/api/{route}").read()
            print(f"    {time.monotonic() - start:.2f} s: /api/{route}")


def is_covered(before: cv2.typing.MatLike, after: cv2.typing.MatLike, box: list[float]) -> bool:
    """Whether the middle of a face has lost its detail."""
    x, y, width, height = box
    rows = slice(max(0, int(y + height / 5)), int(y + height * 0.8))
    columns = slice(max(0, int(x + width / 5)), int(x + width * 0.8))
    faces = [
        cv2.resize(image[rows, columns], (24, 24), interpolation=cv2.INTER_AREA)
        for image in (before, after)
    ]
    detail = [cv2.Laplacian(face, cv2.CV_32F).ravel() for face in faces]
    return bool(detail[0] @ detail[1] < 0.5 * (detail[0] @ detail[0]))


class Checks:
    def __init__(self, data: Path, tune: bool, scratch: Path) -> None:
        self.video = data / "video"
        self.clips = self.video / "drama" / ("tune" if tune else "test")
        self.labels = read_labels(self.clips)
        self.totals = Counter(label.name for file in self.labels.values() for label in file)
        self.scratch = scratch

    def new_gallery(self) -> tuple[str, Path]:
        return "--gallery", Path(tempfile.mkdtemp(dir=self.scratch)) / "gallery.db"

    def who_is_at(self, file: str, time: float, box: list[float]) -> str | None:
        near = [label for label in self.labels[Path(file).name] if abs(label.time - time) <= NEAR_S]
        best = max(near, key=lambda label: overlap(label.box, box), default=None)
        return best.name if best and overlap(best.box, box) >= SAME_BOX else None

    def covered(self, name: str, stretches: list[Json]) -> int:
        return sum(
            label.name == name
            and any(
                Path(s["file"]).name == file and s["start"] <= label.time <= s["end"]
                for s in stretches
            )
            for file, labels in self.labels.items()
            for label in labels
        )

    def score_names(self, gallery: tuple[str, Path]) -> None:
        found = {
            name: json_lines("find", name, "--json", *gallery)
            for name in REGULARS
            if self.totals[name]
        }
        share = sum(self.covered(name, found[name]) for name in found) / sum(
            self.totals[name] for name in REGULARS
        )
        stretches = [stretch for some in found.values() for stretch in some]
        wrong = [
            s
            for s in stretches
            if self.who_is_at(s["file"], s["time"], s["box"]) not in (None, s["name"])
        ]
        print(f"  find covers {share:.1%}; {len(wrong)} of {len(stretches)} stretches are wrong")
        for stretch in wrong:
            print("   ", *(stretch[key] for key in ("file", "time", "name", "box")))

    def check_people(self) -> None:
        """Groups with an empty gallery, then names from the enrollment clips, then from groups."""
        gallery, copy = self.new_gallery(), self.new_gallery()
        print(" ", run("index", self.clips, *gallery).strip())
        shutil.copy(f"{gallery[1]}.sightings", f"{copy[1]}.sightings")
        groups = json_lines("groups", "--json", *gallery)[0]
        members: dict[int, Counter[str | None]] = defaultdict(Counter)
        for group, file, at, *box in sqlite3.connect(f"{gallery[1]}.sightings").execute(
            "SELECT group_id, path, best_s, x, y, width, height FROM sightings JOIN paths USING (file_id) WHERE group_id"
        ):
            members[group][self.who_is_at(file, at, box)] += 1
        tracks = others = 0
        for name in filter(self.totals.get, REGULARS):
            group = max(members, key=lambda group: members[group][name])
            covered = self.covered(name, json_lines("find", "--group", group, "--json", *gallery))
            print(f"  {name}: group {group} has {covered / self.totals[name]:.1%}")
            tracks += members[group].total()
            others += members[group].total() - members[group][name] - members[group][None]
            run("enroll", name, "--group", group, *copy)
        print(f"  {len(groups)} groups; in those six, {others} of {tracks} tracks are someone else")
        run("enroll", "--from", self.video / "drama/enroll", *gallery)
        self.score_names(gallery)
        self.score_names(copy)

    def check_speed(self) -> None:
        video = self.video / "scenes/drama_720p.mp4"
        rounds = []
        for _ in range(5):
            gallery = self.new_gallery()
            first, again = timed("index", video, *gallery), timed("index", video, *gallery)
            disk = Path(f"{gallery[1]}.sightings").stat().st_size / 1e6
            run("enroll", "--from", self.video / "drama/enroll", *gallery)
            rounds.append(
                (
                    timed("run", video, *gallery)[0],
                    first[0],
                    again[0],
                    timed("--version")[0],
                    first[1],
                    disk,
                )
            )
        words = "run {:.2f} s, index {:.2f} s, again {:.3f} s, --version {:.3f} s; {:.0f} MB of memory, {:.2f} MB of disk"
        print(" ", words.format(*map(statistics.median, zip(*rounds, strict=True))))

    def check_redact(self) -> None:
        gallery = self.new_gallery()
        run("enroll", "--from", self.video / "drama/enroll", *gallery)
        output = self.scratch / "redacted.mp4"
        covered: dict[bool, list[bool]] = {True: [], False: []}
        for file, labels in self.labels.items():
            run("redact", self.clips / file, "--keep", "A", "--output", output, *gallery)
            videos = cv2.VideoCapture(self.clips / file), cv2.VideoCapture(output)
            for frame in range(max(label.frame for label in labels) + 1):
                before, after = (video.read()[1] for video in videos)
                for label in (label for label in labels if label.frame == frame):
                    covered[label.name == "A"].append(is_covered(before, after, label.box))
        print(f"  {np.mean(covered[False]):.2%} of {len(covered[False])} other faces covered")
        print(f"  {1 - np.mean(covered[True]):.1%} of A's {len(covered[True])} clear")

    def check_scale(self) -> None:
        """Adds made-up tracks to a real index, so that there is a real group to name."""
        real = self.new_gallery()
        run("index", self.clips, *real)
        for tracks in (100_000, 1_000_000):
            gallery = self.new_gallery()
            index = Path(shutil.copy(f"{real[1]}.sightings", f"{gallery[1]}.sightings"))
            people = add_tracks(index, tracks)
            seconds, megabytes = timed("groups", *gallery)
            count = len(json_lines("groups", "--json", *gallery)[0])
            print(
                f"  {tracks} tracks of {people} people: {count} groups in {seconds:.1f} s, {megabytes:.0f} MB"
            )
            query = "SELECT group_id FROM sightings WHERE source = '' GROUP BY 1 HAVING group_id ORDER BY count(*) DESC"
            first, second, third, *_ = (row[0] for row in sqlite3.connect(index).execute(query))
            for args in (
                ("groups",), ("enroll", "X", "--group", first), ("find", "X"), ("find", "X"),
                ("find", "--group", second), ("enroll", "Y", "--group", second), ("find", "Y"),
            ):  # fmt: skip
                print("    {1:.2f} s, {2:.0f} MB: {0}".format(args, *timed(*args, *gallery)))
            time_page(gallery, third)
            shutil.rmtree(index.parent)


if __name__ == "__main__":
    run_checks(Checks, __doc__)
