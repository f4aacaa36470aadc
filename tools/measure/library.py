"""Time Python's tracker on decoded frames against the pipeline, for docs/library.md.

usage: library.py DATA

Run it with a Python that has facetally and cv2. DATA is laid out as docs/accuracy.md says.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import cv2
import facetally
import numpy as np

ROUNDS = 5


def main(data: Path) -> None:
    video = data / "video/scenes/four_720p.mp4"
    capture = cv2.VideoCapture(str(video))
    fps = capture.get(cv2.CAP_PROP_FPS)
    images = []
    while (read := capture.read())[0]:
        images.append(np.asarray(read[1], np.uint8))

    with (
        tempfile.TemporaryDirectory() as scratch,
        facetally.Engine(Path(scratch, "g.db")) as engine,
    ):
        for name in ("bbaf2n", "brbk7n", "lbax4n"):
            engine.enroll(name, data / f"video/grid/{name}.mpg", end=1.4)
        piped, stepped = [], []
        for _ in range(ROUNDS):
            start = time.perf_counter()
            engine.identify(video)
            middle = time.perf_counter()
            tracker = engine.tracker()
            faces = [tracker.update(image, time=n / fps) for n, image in enumerate(images)]
            piped.append(len(images) / (middle - start))
            stepped.append(len(images) / (time.perf_counter() - middle))

    print("names:", sorted({face.name for frame in faces for face in frame if face.name}))
    pipeline_fps, tracker_fps = statistics.median(piped), statistics.median(stepped)
    print(f"pipeline {pipeline_fps:.0f} fps, tracker {tracker_fps:.0f} fps", end=" ")
    print(f"({tracker_fps / pipeline_fps:.0%})")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
