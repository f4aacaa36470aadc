"""Whether prints arrive by name at a camera, and what the check costs real people."""

import json
import os
import resource
import shutil
from pathlib import Path

from accuracy import frames_by_run, video_row
from drama import Drama
from program import Gallery, Row, Tables, ffmpeg, json_lines, new_gallery, percent

NETWORK = "minifasnet_v2.onnx"
AT_ONCE = 6  # Paced clips.


def folder_with_network(data: Path, scratch: Path) -> Path:
    """The networks that FACETALLY_MODELS names, with DATA's for liveness."""
    folder = scratch / "models"
    shutil.copytree(os.environ["FACETALLY_MODELS"], folder)
    shutil.copyfile(data / "models" / NETWORK, folder / NETWORK)
    return folder


def arrivals(clips: list[Path], flags: tuple[object, ...]) -> str:
    named: set[str] = set()
    for first in range(0, len(clips), AT_ONCE):
        lines = json_lines(
            "run", *clips[first : first + AT_ONCE], "--paced", "--visits", "-", *flags
        )
        named |= {line["source"] for line in lines if line["name"]}
    return f"{len(named)} of {len(clips)}"


def at_quarter_size(clips: list[Path], scratch: Path) -> list[Path]:
    small = [scratch / "-".join(clip.parts[-3:]) for clip in clips]
    for clip, copy in zip(clips, small, strict=True):
        ffmpeg("-i", clip, "-vf", "scale=iw/4:ih/4", copy)
    return small


def held_up(data: Path, models: Path, scratch: Path) -> list[Row]:
    flags = *new_gallery(scratch, data / "held_up/enroll"), "--models", models
    kinds = [sorted(data.glob(f"held_up/{kind}/*/*")) for kind in ("real", "print")]
    return [
        ("Clips that arrive by name", "People", "Prints"),
        ("At 640×480", *(arrivals(clips, flags) for clips in kinds)),
        (
            "At a quarter of that",
            *(arrivals(at_quarter_size(clips, scratch), flags) for clips in kinds),
        ),
    ]


def cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cost_row(checks: bool, data: Path, part: str, gallery: Gallery, models: Path) -> Row:
    config = gallery[1].with_name("config.yaml")
    config.write_text(json.dumps({"liveness": checks}))
    flags = "--models", models, "--config", config
    drama, start_s = Drama(data, part), cpu_s()
    named = video_row("", drama, frames_by_run(drama, gallery, *flags))[1]
    seconds = cpu_s() - start_s
    lines = json_lines("run", data / "video/scenes/office.avi", "--frames", "-", *gallery, *flags)
    faces = [face["liveness"] for line in lines for face in line["faces"]]
    return (
        "On" if checks else "Off",
        named,
        f"{seconds:.0f} s",
        percent(faces.count("picture"), len(faces)),
    )


def measure(data: Path, part: str, scratch: Path) -> Tables:
    models = folder_with_network(data, scratch)
    yield "held-up", held_up(data, models, scratch)
    gallery = new_gallery(scratch, data / "video/drama/enroll")
    head = (
        "The check",
        "Named in the drama",
        "Its CPU time",
        "Faces in `office.avi` taken for pictures",
    )
    yield (
        "liveness-cost",
        [head, *(cost_row(checks, data, part, gallery, models) for checks in (False, True))],
    )
