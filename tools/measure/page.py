"""How long the server takes to answer each view of the page, with a large index."""

import json
import shutil
import statistics
import time
import urllib.request
from pathlib import Path
from typing import Any

from house import free_port, started
from program import PROGRAM, Gallery, Row, Tables, new_gallery, run
from speed import DRAMA
from synthetic_index import add_tracks, give_away

TRACKS = 100_000
NAMED = 3
ROUNDS = 5
# The requests that each view makes when it opens, besides its pictures.
VIEWS = {
    "Live": ["sources", "presence", "settings"],
    "Visits": ["sightings?limit=1", "people", "presence", "sightings?folded=1&limit=500"],
    "People": [
        "indexing",
        "people",
        "appearances",
        "groups?hidden=0&faces=4&limit=49",
        "suggestions?limit=0",
    ],
    "Suggestions": ["suggestions?limit=1"],
    "A person": [
        "people/1",
        "appearances",
        "faces?person=1&limit=120",
        "suggestions?limit=0&person=1",
    ],
    "An unnamed person": ["groups/{group}?limit=5", "faces?group={group}&limit=120"],
    "Find one person": ["people", "stretches?order=newest&limit=200&person=1"],
    "Find two together": ["people", "stretches?order=newest&limit=200&person=1,2"],
    "Find any of three": ["people", "stretches?order=newest&limit=200&person=1,2,3&any=1"],
    "Find all since a day": ["people", "stretches?order=newest&limit=200&since=2000-01-01"],
    "Files": ["indexing", "files?order=newest&limit=36"],
    "A file": ["files/1"],
    "Settings": ["settings", "sources"],
}


def get(url: str, body: object = None) -> Any:
    data = json.dumps(body).encode() if body else None
    request = urllib.request.Request(url, data, {"Content-Type": "application/json"})
    with urllib.request.urlopen(request) as reply:
        return json.load(reply)


def seconds_to_open(api: str, view: str, group: int) -> float:
    start = time.monotonic()
    for path in "status", *VIEWS[view]:
        get(api + path.format(group=group))
    return time.monotonic() - start


def large_archive(data: Path, scratch: Path) -> Gallery:
    """The drama's people have names, and share half of the made-up tracks."""
    gallery = new_gallery(scratch)
    run("index", data / DRAMA, *gallery)
    for i, group in enumerate(json.loads(run("groups", "--json", *gallery))[:NAMED]):
        run("enroll", f"Person {i}", "--group", group["id"], *gallery)
    index = Path(f"{gallery[1]}.sightings")
    add_tracks(index, TRACKS)
    run("groups", *gallery)
    give_away(index, NAMED)
    return gallery


def measure(data: Path, part: str, scratch: Path) -> Tables:
    gallery = large_archive(data, scratch)
    rows: list[Row] = [(f"With {TRACKS:,} tracks", "The first time", "Afterwards")]

    def add_row(view: str, times: list[float]) -> None:
        rows.append((view, f"{times[0]:.2f} s", f"{statistics.median(times[1:]):.2f} s"))

    port = free_port()
    api = f"http://127.0.0.1:{port}/api/"
    with started(PROGRAM, "serve", "--listen", port, *gallery, port=port):
        group = get(api + "groups?limit=1")[0]["id"]
        for view in VIEWS:
            add_row(view, [seconds_to_open(api, view, group) for _ in range(1 + ROUNDS)])
        times = []
        for i in range(ROUNDS):
            unnamed = next(lane for lane in get(api + "files/1")["lanes"] if lane["group"])
            get(f"{api}groups/{unnamed['group']}/name", {"name": f"Newcomer {i}"})
            times.append(seconds_to_open(api, "People", group))
        add_row("People, just after naming somebody", times)
    shutil.rmtree(gallery[1].parent)
    yield "page", rows
