"""How well the index groups people, and how much of them `find` then gives."""

import shutil
import sqlite3
from collections import Counter, defaultdict
from pathlib import Path

from drama import REGULARS, SAME_BOX, Box, Drama, overlap
from program import Gallery, Json, Row, Tables, json_lines, new_gallery, percent, run

NEAR_S = 0.17  # Every eighth frame is labelled.


def who_is_at(drama: Drama, path: str, time: float, box: Box) -> str | None:
    file = Path(path).name
    near = [one for one in drama.labels if one.file == file and abs(one.time - time) <= NEAR_S]
    best = max(near, key=lambda label: overlap(label.box, box), default=None)
    return best.name if best and overlap(best.box, box) >= SAME_BOX else None


def find_row(title: str, drama: Drama, found: dict[str, list[Json]]) -> Row:
    """`found` has the stretches that were given for each person."""
    labels = [label for label in drama.labels if label.name in found]
    covered = sum(
        any(
            Path(stretch["file"]).name == label.file
            and stretch["start"] <= label.time <= stretch["end"]
            for stretch in found[label.name]
        )
        for label in labels
    )
    wrong = [
        who_is_at(drama, stretch["file"], stretch["time"], stretch["box"]) not in (None, name)
        for name, stretches in found.items()
        for stretch in stretches
    ]
    return title, percent(covered, len(labels)), f"{sum(wrong)} of {len(wrong)}"


def main_groups(drama: Drama, gallery: Gallery) -> dict[str, int]:
    """For each regular, the group that has most of their tracks."""
    groups: dict[str | None, Counter[int]] = defaultdict(Counter)
    for group, path, time, *box in sqlite3.connect(f"{gallery[1]}.sightings").execute(
        "SELECT group_id, path, best_s, x, y, width, height"
        " FROM sightings JOIN paths USING (file_id) WHERE group_id"
    ):
        groups[who_is_at(drama, path, time, box)][group] += 1
    return {name: groups[name].most_common(1)[0][0] for name in REGULARS if groups[name]}


def measure(data: Path, part: str, scratch: Path) -> Tables:
    drama = Drama(data, part)
    by_group, by_clip = new_gallery(scratch), new_gallery(scratch)
    run("index", drama.folder, *by_group)
    shutil.copy(f"{by_group[1]}.sightings", f"{by_clip[1]}.sightings")
    groups = main_groups(drama, by_group)

    def find(gallery: Gallery, *query: object) -> list[Json]:
        return json_lines("find", *query, "--json", *gallery)

    unnamed = {name: find(by_group, "--group", group) for name, group in groups.items()}
    rows: list[Row] = [
        ("", "Labelled faces found", "Stretches that show somebody else"),
        find_row("Each person's largest group, with nobody enrolled", drama, unnamed),
        min(
            (find_row("The least of those", drama, {name: unnamed[name]}) for name in unnamed),
            key=lambda row: float(str(row[1]).rstrip("%")),
        ),
    ]
    for name, group in groups.items():
        run("enroll", name, "--group", group, *by_group)
    run("enroll", "--from", drama.enroll, *by_clip)
    for title, gallery in (
        ("After naming those groups", by_group),
        ("After enrolling a three-second clip of each instead", by_clip),
    ):
        rows.append(find_row(title, drama, {name: find(gallery, name) for name in groups}))
    yield "archive", rows
