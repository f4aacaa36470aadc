"""Whether `redact` covers faces that are hard to find."""

from pathlib import Path

import cv2
import numpy as np
from accuracy import HARD_PHOTOS
from program import Row, Tables, ffmpeg, new_gallery, percent, run
from redaction import MOST_DETAIL_IF_COVERED, detail_left

PHOTOS = 40  # Of each set.
FRAMES = 10  # For which each is shown.
WIDTH, HEIGHT = 640, 360
PHOTO_HEIGHTS = (300, 140, 220)
FACE_OF_PHOTO = 0.45  # The middle, which surely is face.


def clip_of(photos: list[Path], scratch: Path) -> Path:
    """Each photo drifts across the middle of a grey picture, with a cut to the next."""
    frames = scratch / "frames.bgr"
    with frames.open("wb") as file:
        for number, photo in enumerate(photos):
            image = np.asarray(cv2.imread(str(photo)))
            scale = PHOTO_HEIGHTS[number % 3] / image.shape[0]
            image = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            for step in range(FRAMES):
                left = (WIDTH - image.shape[1] - FRAMES) // 2 + step
                top = (HEIGHT - image.shape[0]) // 2
                frame = np.full((HEIGHT, WIDTH, 3), (30, 110)[number % 2], np.uint8)
                frame[top : top + image.shape[0], left : left + image.shape[1]] = image
                file.write(frame.tobytes())
    raw = "-f", "rawvideo", "-pix_fmt", "bgr24", "-s", f"{WIDTH}x{HEIGHT}", "-i", frames
    ffmpeg(*raw, "-pix_fmt", "yuv420p", "-preset", "veryfast", scratch / "hard.mp4")
    return scratch / "hard.mp4"


def hard_row(title: str, folder: Path, scratch: Path) -> Row:
    every = sorted(folder.glob("probe/*/*"))
    photos = [every[number * len(every) // PHOTOS] for number in range(PHOTOS)]
    clip, output = clip_of(photos, scratch), scratch / "covered.mp4"
    run("redact", clip, "--output", output, *new_gallery(scratch))
    videos = [cv2.VideoCapture(str(file)) for file in (clip, output)]
    covered = np.zeros((PHOTOS, FRAMES), bool)
    for number, step in np.ndindex(covered.shape):
        before, after = (np.asarray(video.read()[1][..., 1], np.float32) for video in videos)
        side = PHOTO_HEIGHTS[number % 3] * FACE_OF_PHOTO
        box = (WIDTH - side) / 2, (HEIGHT - side) / 2, side, side
        covered[number, step] = detail_left(before, after, box) < MOST_DETAIL_IF_COVERED
    return title, f"{covered.all(axis=1).sum()} of {PHOTOS}", percent(covered.sum(), covered.size)


def measure(data: Path, part: str, scratch: Path) -> Tables:
    rows = [hard_row(title, data / "hard" / name, scratch) for name, title in HARD_PHOTOS.items()]
    yield "hard-redaction", [("Clips made of", "Faces covered throughout", "Frames covered"), *rows]
