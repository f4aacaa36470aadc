"""Whether `redact` covers the faces that it should, and what else it covers."""

import statistics
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from drama import Box, Drama, Label
from numpy.typing import NDArray
from program import Gallery, Row, Tables, new_gallery, percent, run

MOST_DETAIL_IF_COVERED = 0.5
LEAST_DETAIL_IF_CLEAR = 0.9
FACE_PX, BORDER_PX = 48, 6
BLOCK_PX = 16
CODING_NOISE = 5  # Grey levels by which a block may differ without having been covered.

Grey = NDArray[np.float32]


def labelled_frames(clip: Path, labels: list[Label]) -> Iterator[Grey]:
    """The frames that have a label, in order."""
    wanted = {label.frame for label in labels}
    video = cv2.VideoCapture(str(clip))
    for number in range(max(wanted) + 1):
        read, image = video.read()
        if not read:
            raise SystemExit(f"{clip} has no frame {number}")
        if number in wanted:
            yield np.asarray(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), np.float32)


def detail_left(before: Grey, after: Grey, box: Box) -> float:
    """How much of a face's eyes, nose and mouth is still there: 1 for all, and 0 for none."""
    left, top, width, height = (max(0, int(value)) for value in box)
    patterns = []
    for image in (before, after):
        crop = image[top : top + height, left : left + width]
        face = cv2.resize(crop, (FACE_PX, FACE_PX), interpolation=cv2.INTER_AREA)
        fine, coarse = (cv2.GaussianBlur(face, (0, 0), sigma) for sigma in (1, 3))
        patterns.append((fine - coarse)[BORDER_PX:-BORDER_PX, BORDER_PX:-BORDER_PX])
    return float(np.vdot(*patterns) / np.vdot(patterns[0], patterns[0]))


def share_changed(before: Grey, after: Grey) -> float:
    rows, columns = (side // BLOCK_PX for side in before.shape)
    change = np.abs(before - after)[: rows * BLOCK_PX, : columns * BLOCK_PX]
    blocks = change.reshape(rows, BLOCK_PX, columns, BLOCK_PX).mean(axis=(1, 3))
    return float(np.mean(blocks > CODING_NOISE))


def redaction_row(title: str, drama: Drama, kept: str | None, gallery: Gallery) -> Row:
    output = gallery[1].with_name("redacted.mp4")
    covered, clear, changed = [], [], []
    for file in sorted({label.file for label in drama.labels}):
        clip, labels = drama.folder / file, [one for one in drama.labels if one.file == file]
        run("redact", clip, *(("--keep", kept) if kept else ()), "--output", output, *gallery)
        numbers = sorted({label.frame for label in labels})
        videos = labelled_frames(clip, labels), labelled_frames(output, labels)
        for number, before, after in zip(numbers, *videos, strict=True):
            changed.append(share_changed(before, after))
            for label in (label for label in labels if label.frame == number):
                detail = detail_left(before, after, label.box)
                if label.name == kept:
                    clear.append(detail > LEAST_DETAIL_IF_CLEAR)
                else:
                    covered.append(detail < MOST_DETAIL_IF_COVERED)
    return (
        title,
        f"{sum(covered)} of {len(covered)}",
        f"{percent(sum(clear), len(clear))} of {len(clear)}" if kept else "",
        f"{statistics.mean(changed):.1%}",
        f"{np.quantile(changed, 0.95):.0%}",
    )


def measure(data: Path, part: str, scratch: Path) -> Tables:
    drama = Drama(data, part)
    gallery = new_gallery(scratch, drama.enroll)
    head = "", "Faces covered", "A's faces left clear", "Picture covered", "In the worst frames"
    hiding = redaction_row("Hiding everyone", drama, None, gallery)
    yield "redaction", [head, hiding, redaction_row("`--keep A`", drama, "A", gallery)]
