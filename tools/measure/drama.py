"""The labelled clips of a television drama, on which video is scored."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2

REGULARS = tuple("ABCDEF")
SAME_BOX = 0.3

Box = Sequence[float]  # x, y, width and height.


@dataclass(frozen=True)
class Label:
    file: str
    frame: int
    time: float
    name: str
    box: Box


class Drama:
    def __init__(self, data: Path, part: str) -> None:
        self.enroll = data / "video/drama/enroll"
        self.folder = data / "video/drama" / part
        self.clips = sorted(self.folder.glob("*.mp4"))
        fps = {clip.name: cv2.VideoCapture(str(clip)).get(cv2.CAP_PROP_FPS) for clip in self.clips}
        self.labels = []
        with (self.folder / "labels.csv").open() as table:
            for row in csv.DictReader(table):
                box = [float(row[key]) for key in ("x", "y", "width", "height")]
                file, frame = row["file"], int(row["frame"])
                self.labels.append(Label(file, frame, frame / fps[file], row["label"], box))


def overlap(one: Box, other: Box) -> float:
    """The area that two boxes share, over the area that they cover together."""
    shared = 1.0
    for axis in (0, 1):
        end = min(one[axis] + one[axis + 2], other[axis] + other[axis + 2])
        shared *= max(0.0, end - max(one[axis], other[axis]))
    return shared / (one[2] * one[3] + other[2] * other[3] - shared)
