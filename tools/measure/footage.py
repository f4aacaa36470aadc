"""Measure the naming of people who move, for docs/accuracy.md.

usage: footage.py DATA [--tune] [CHECK ...]

DATA is laid out as docs/accuracy.md says. --tune scores DATA/video/drama/tune, the only clips that
settings may be chosen on. The cosine check needs the facetally package and NumPy.
"""

import csv
import sqlite3
import tempfile
from collections import Counter
from pathlib import Path

from program import Json, json_lines, run, run_checks

SAME_BOX = 0.3
THRESHOLD = 0.555
Frames = dict[tuple[str, int], list[Json]]


def overlap(one: list[float], other: list[float]) -> float:
    shared = 1.0
    for axis in (0, 1):
        end = min(one[axis] + one[axis + 2], other[axis] + other[axis + 2])
        shared *= max(0.0, end - max(one[axis], other[axis]))
    return shared / (one[2] * one[3] + other[2] * other[3] - shared)


def report(title: str, clips: Path, frames: Frames, enrolled: str = "ABCDEF") -> None:
    """Each labelled face counts as the reported face that overlaps it most."""
    states: Counter[str] = Counter()
    wrong = 0
    with (clips / "labels.csv").open() as labels:
        for row in csv.DictReader(labels):
            box = [float(row[key]) for key in ("x", "y", "width", "height")]
            faces = frames[row["file"], int(row["frame"])]
            ranked = sorted((overlap(face["box"], box), i) for i, face in enumerate(faces))
            found = faces[ranked[-1][1]] if ranked and ranked[-1][0] >= SAME_BOX else {}
            mistaken = found.get("name") not in (None, row["label"])
            wrong += mistaken
            if row["label"] in set(enrolled):
                states["wrong" if mistaken else found.get("state", "missed")] += 1
    names = ([face["name"] for face in faces if face["name"]] for faces in frames.values())
    twice = sum(len(set(in_frame)) < len(in_frame) for in_frame in names)
    total = states.total()
    shares = ", ".join(f"{state} {100 * n / total:.1f}%" for state, n in states.most_common())
    print(f"  {title}: of {total} faces, {shares}; {wrong} wrong names; {twice} names twice")


class Checks:
    def __init__(self, data: Path, tune: bool, scratch: Path) -> None:
        self.drama = data / "video/drama"
        self.clips = self.drama / ("tune" if tune else "test")
        self.scratch = scratch

    def gallery_of(self, people: str) -> Path:
        gallery = Path(tempfile.mkdtemp(dir=self.scratch)) / "gallery.db"
        for name in people:
            run("enroll", name, self.drama / "enroll" / name, "--gallery", gallery)
        return gallery

    def frames(self, gallery: Path) -> Frames:
        lines = json_lines("run", *self.clips.glob("*.mp4"), "--frames", "-", "--gallery", gallery)
        return {(Path(line["source"]).name, line["frame"]): line["faces"] for line in lines}

    def learn(self, gallery: Path) -> None:
        run("run", *sorted(self.drama.glob("tune/*.mp4")), "--learn", "--gallery", gallery)

    def check_names(self) -> None:
        gallery = self.gallery_of("ABCDEF")
        report("as enrolled", self.clips, self.frames(gallery))
        self.learn(gallery)
        report("after learning", self.clips, self.frames(gallery))

    def check_drift(self) -> None:
        gallery = self.gallery_of("ABC")
        report("three enrolled", self.clips, self.frames(gallery), "ABC")
        for _ in range(10):
            self.learn(gallery)
        report("after ten passes", self.clips, self.frames(gallery), "ABC")

    def check_cosine(self) -> None:
        """Names the same tracks by the cosine between their mean and each person's."""
        import facetally
        import numpy as np

        gallery = self.gallery_of("ABCDEF")
        rows = sqlite3.connect(gallery).execute(
            "SELECT name, centre FROM models JOIN people ON id = person_id"
        )
        means = {name: np.frombuffer(blob[:-4], "<f4") for name, blob in rows}

        def by_cosine(face: facetally.Face) -> Json:
            if face.embedding is None:
                return {"box": face.box, "state": "pending", "name": None}
            distance, name = min((1 - mean @ face.embedding, name) for name, mean in means.items())
            near = distance <= THRESHOLD
            state = "known" if near else "unknown"
            return {"box": face.box, "state": state, "name": name if near else None}

        with facetally.Engine(gallery) as engine:
            frames = {
                (clip.name, frame.frame): [by_cosine(face) for face in frame.faces]
                for clip in self.clips.glob("*.mp4")
                for frame in engine.run(clip)
            }
        report("plain cosine", self.clips, frames)


if __name__ == "__main__":
    run_checks(Checks, __doc__)
