"""How often people are named, and strangers are not, in video and in photos."""

import itertools
import math
import sqlite3
from collections import Counter
from collections.abc import Sequence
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
)
from shared_camera import grid_talkers

COSINE_THRESHOLD = 0.554
LFW_CENTRE = (125, 125)
HARD_PHOTOS = {
    "masks": "Face masks",
    "light": "Light from the side",
    "profile": "Profiles",
    "cctv": "Security cameras, from above",
}

Frames = dict[tuple[str, int], list[Json]]  # The faces, by file and frame.


def frames_by_run(drama: Drama, gallery: Gallery, *flags: object) -> Frames:
    lines = json_lines("run", *drama.clips, "--frames", "-", *gallery, *flags)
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
        if distance > COSINE_THRESHOLD:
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
    yield "video", [head, enrolled, learnt, cosine]


def names_in(folder: Path, flags: Sequence[object], centred: bool) -> list[tuple[str | None, str]]:
    """The name given to each photo's largest or central face, and the name of its folder."""

    def off_centre(face: Json) -> float:
        x, y, width, height = face["box"]
        return math.dist((x + width / 2, y + height / 2), LFW_CENTRE)

    names = []
    for line in json_lines("identify", folder, *flags):
        faces = sorted(line["faces"], key=off_centre) if centred else line["faces"]
        names.append((faces[0]["name"] if faces else None, Path(line["file"]).parent.name))
    return names


def photo_counts(folder: Path, scratch: Path, *pack: object, centred: bool = False) -> Counter[str]:
    flags = *new_gallery(scratch, folder / "enroll", *pack), *pack
    probes = names_in(folder / "probe", flags, centred)
    strangers = names_in(folder / "strangers", flags, centred)
    return Counter(
        probes=len(probes),
        right=sum(name == truth for name, truth in probes),
        wrong=sum(name not in (None, truth) for name, truth in probes),
        strangers=len(strangers),
        named=sum(name is not None for name, _ in strangers),
    )


def photo_row(title: str, counts: Counter[str]) -> Row:
    share = f"{percent(counts['right'], counts['probes'])} of {counts['probes']:,}"
    return title, share, counts["wrong"], f"{counts['named']} of {counts['strangers']:,}"


def photos(data: Path, part: str, scratch: Path) -> Tables:
    head = "Named right", "Named wrong", "Strangers named"
    lfw = data / ("lfw/tune" if part == "tune" else "lfw")
    households = {
        folder.name.replace("_", " ").capitalize(): photo_counts(folder, scratch)
        for folder in sorted((data / "households" / part).iterdir())
    }
    rows: list[Row] = [
        ("Photos", *head),
        photo_row("Press photos (LFW)", photo_counts(lfw, scratch, centred=True)),
        photo_row("People of one sex and ethnicity", sum(households.values(), Counter())),
    ]
    if part == "test":  # The hard photos have no part to tune on.
        for name, title in HARD_PHOTOS.items():
            rows.append(photo_row(title, photo_counts(data / "hard" / name, scratch)))
        buffalo = photo_counts(data / "hard/profile", scratch, "--models", data / "models")
        rows.append(photo_row("Profiles, with `buffalo-s`", buffalo))
    yield "photos", rows
    yield "households", [("Household", *head), *(photo_row(*one) for one in households.items())]


def shared_camera(data: Path, scratch: Path) -> Tables:
    """Each half of the people is enrolled in turn, and the other half are the strangers."""
    webcam = data / "held_up"
    studio = [[clip] for clip in grid_talkers(data)]
    sitters = [
        sorted(webcam.glob(f"[er]*/{folder.name}/*")) for folder in sorted(webcam.glob("enroll/*"))
    ]
    named: Counter[str] = Counter()
    clips: Counter[str] = Counter()
    for people, half in itertools.product((studio, sitters), (0, 1)):
        gallery = new_gallery(scratch)
        for number, own in enumerate(people[half::2]):
            run("enroll", f"P{number}", own[0], *gallery)
        strangers = [clip for own in people[1 - half :: 2] for clip in own]
        for method in ("DELM", "GELML21"):
            run("train", "--method", method.lower(), *gallery)
            events = json_lines("run", *strangers, "--events", "-", *gallery)
            named[method] += len({event["source"] for event in events if event["name"]})
            clips[method] += len(strangers)
    rows = [(method, f"{named[method]} of {count}") for method, count in clips.items()]
    yield "shared-camera", [("Method", "Strangers' clips with a name in any frame"), *rows]


def measure(data: Path, part: str, scratch: Path) -> Tables:
    yield from video(data, part, scratch)
    yield from shared_camera(data, scratch)
    yield from photos(data, part, scratch)
