"""Lay out two sets of people who share a camera, for `facetally models calibrate`.

The strangers of each set are the people of the other. docs/figures.md describes DATA.
"""

import argparse
from pathlib import Path

from program import ffmpeg

SECOND_CLIP_OF_ONE_TALKER = "id2_vcd_swwp2s"


def grid_talkers(data: Path) -> list[Path]:
    clips = sorted((data / "video/grid").iterdir())
    return [clip for clip in clips if clip.stem != SECOND_CLIP_OF_ONE_TALKER]


def stills(clip: Path, folder: Path, start_s: float, count: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    names = folder / f"{clip.parent.name}-{clip.stem}-%d.png"
    ffmpeg("-i", clip, "-ss", start_s, "-vf", "fps=3", "-frames:v", count, names)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", metavar="DATA", type=Path)
    parser.add_argument("output", metavar="OUT", type=Path)
    args = parser.parse_args()
    studio, webcam = args.output / "studio", args.output / "webcam"
    for clip in grid_talkers(args.data):
        stills(clip, studio / "enroll" / clip.stem, 0, 3)
        stills(clip, studio / "probe" / clip.stem, 1, 6)
        stills(clip, webcam / "strangers", 0, 1)
    for clip in sorted(args.data.glob("held_up/enroll/*/*")):
        stills(clip, webcam / "enroll" / clip.parent.name, 0, 3)
        stills(clip, studio / "strangers", 0, 1)
    for clip in sorted(args.data.glob("held_up/real/*/*")):
        stills(clip, webcam / "probe" / clip.parent.name, 0, 3)


if __name__ == "__main__":
    main()
