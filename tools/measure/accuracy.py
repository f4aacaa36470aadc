"""How often people are named, and strangers are not, in video and in photos."""

import math
import sqlite3
from collections import Counter
from pathlib import Path

import facetally
import numpy as np
from drama import REGULARS, SAME_BOX, Drama, overlap
from program import (
    Gallery,
    Json,
    Row,
    Tables,
    json_lines,
    new_gallery,
    percent,
    run,
    without_bfloat16,
)

THRESHOLD = 0.555  # The default for ten people or fewer.
LFW_CENTRE = (125, 125)
HARD_PHOTOS = {
    "masks": "Face masks",
    "light": "Light from the side",
    "profile": "Profiles",
    "cctv": "Security cameras, from above",
}

Frames = dict[tuple[str, int], list[Json]]  # The faces, by file and frame.


def frames_by_run(drama: Drama, gallery: Gallery) -> Frames:
    lines = json_lines("run", *drama.clips, "--frames", "-", *gallery)
    return {(Path(line["source"]).name, line["frame"]): line["faces"] for line in lines}


def frames_by_cosine(drama: Drama, gallery: Gallery) -> Frames:
    """Names the same tracks by the cosine between their mean and each person's."""
    query = "SELECT name, centre FROM models JOIN people ON id = person_id"
    rows = sqlite3.connect(gallery[1]).execute(query)
    means = {name: np.frombuffer(blob[:-4], "<f4") for name, blob in rows}

    def judged(face: facetally.Face) -> Json:
        if face.embedding is None:
            return {"box": face.box, "state": "pending", "name": None}
        distance, name = min((1 - mean @ face.embedding, name) for name, mean in means.items())
        if distance > THRESHOLD:
            return {"box": face.box, "state": "unknown", "name": None}
        return {"box": face.box, "state": "known", "name": name}

    with facetally.Engine(gallery[1]) as engine:
        return {
            (clip.name, frame.frame): [judged(face) for face in frame.faces]
            for clip in drama.clips
            for frame in engine.run(clip)
        }


def video_row(title: str, drama: Drama, frames: Frames) -> Row:
    """Each labelled face counts as the reported face that overlaps it most."""
    states: Counter[str] = Counter()
    wrong = 0
    for label in drama.labels:
        faces = frames[label.file, label.frame]
        near = [face for face in faces if overlap(face["box"], label.box) >= SAME_BOX]
        found = max(near, key=lambda face: overlap(face["box"], label.box), default={})
        mistaken = found.get("name") not in (None, label.name)
        wrong += mistaken
        if label.name in REGULARS:
            states["wrong" if mistaken else found.get("state", "pending")] += 1
    shares = (percent(states[state], states.total()) for state in ("known", "unknown", "pending"))
    return title, *shares, f"{wrong} of {len(drama.labels):,}"


def video(data: Path, part: str, scratch: Path) -> Tables:
    drama = Drama(data, part)
    gallery = new_gallery(scratch, drama.enroll)
    head = "", "Named", 'Called "unknown"', "Undecided or missed", "Faces with a wrong name"
    enrolled = video_row("As enrolled", drama, frames_by_run(drama, gallery))
    cosine = video_row("For comparison: plain cosine", drama, frames_by_cosine(drama, gallery))
    run("run", *Drama(data, "tune").clips, "--learn", *gallery)
    learnt = video_row("After `--learn` on other clips", drama, frames_by_run(drama, gallery))
    with without_bfloat16():
        frames = frames_by_run(drama, new_gallery(scratch, drama.enroll))
    plain_cpu = video_row("As enrolled, without bfloat16", drama, frames)
    yield "video", [head, enrolled, plain_cpu, learnt, cosine]


def names_in(folder: Path, gallery: Gallery, centred: bool) -> list[tuple[str | None, str]]:
    """The name given to each photo's largest or central face, and the name of its folder."""

    def off_centre(face: Json) -> float:
        x, y, width, height = face["box"]
        return math.dist((x + width / 2, y + height / 2), LFW_CENTRE)

    names = []
    for line in json_lines("identify", folder, *gallery):
        faces = sorted(line["faces"], key=off_centre) if centred else line["faces"]
        names.append((faces[0]["name"] if faces else None, Path(line["file"]).parent.name))
    return names


def photo_row(title: str, folders: list[Path], scratch: Path, centred: bool = False) -> Row:
    """Each folder has its own gallery, and their results are added up."""
    probes, strangers = [], []
    for folder in folders:
        gallery = new_gallery(scratch, folder / "enroll")
        probes += names_in(folder / "probe", gallery, centred)
        strangers += names_in(folder / "strangers", gallery, centred)
    right = sum(name == truth for name, truth in probes)
    wrong = sum(name not in (None, truth) for name, truth in probes)
    named = sum(name is not None for name, _ in strangers)
    share = f"{percent(right, len(probes))} of {len(probes):,}"
    return title, share, wrong, f"{named} of {len(strangers):,}"


def photos(data: Path, part: str, scratch: Path) -> Tables:
    lfw = data / ("lfw/tune" if part == "tune" else "lfw")
    households = sorted((data / "households" / part).iterdir())
    rows: list[Row] = [
        ("Photos", "Named right", "Named wrong", "Strangers named"),
        photo_row("Press photos (LFW)", [lfw], scratch, centred=True),
        photo_row("People of one sex and ethnicity", households, scratch),
    ]
    if part == "test":  # The hard photos have no part to tune on.
        rows += [photo_row(title, [data / "hard" / n], scratch) for n, title in HARD_PHOTOS.items()]
    yield "photos", rows


def measure(data: Path, part: str, scratch: Path) -> Tables:
    yield from video(data, part, scratch)
    yield from photos(data, part, scratch)
