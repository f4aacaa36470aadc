"""Adds made-up files and tracks to a sightings file, as if they had just been indexed."""

import sqlite3
import zlib
from pathlib import Path

import numpy as np

TRACKS_A_FILE = 100
TRACKS_A_PERSON = 100
LENGTH = 128
# Two tracks of one person are then 0.4 apart, as SFace's are in a drama.
SPREAD = 0.82


def sealed(data: bytes) -> bytes:
    return data + zlib.crc32(data).to_bytes(4, "little")


def add_tracks(index: Path, tracks: int) -> int:
    """Some people are seen far more often than others. Returns how many there are."""
    random = np.random.default_rng(1)
    people = random.normal(size=(tracks // TRACKS_A_PERSON, LENGTH))
    shares = 1 / (np.arange(len(people)) + 20)
    with sqlite3.connect(index) as database:
        last_file, pack = database.execute("SELECT max(id), pack FROM files").fetchone()
        (last_track,) = database.execute("SELECT max(id) FROM sightings").fetchone()
        for file in range(last_file + 1, last_file + 1 + tracks // TRACKS_A_FILE):
            database.execute(
                "INSERT INTO files VALUES (?1, ?1, ?2, 1e9, 300, 25, 1280, 720, 0, '', 0, 1)",
                (file, pack),
            )
            database.execute("INSERT INTO paths VALUES (?, ?, '')", (f"/made-up/{file}.mp4", file))
            faces = people[random.choice(len(people), TRACKS_A_FILE, p=shares / shares.sum())]
            faces = faces + SPREAD * random.normal(size=faces.shape)
            faces = (faces / np.linalg.norm(faces, axis=1, keepdims=True)).astype("<f4")
            centres = np.round(127 * faces / np.abs(faces).max(axis=1, keepdims=True)).astype("i1")
            ids = range(last_track + 1, last_track + 1 + TRACKS_A_FILE)
            last_track = ids[-1]
            database.executemany(
                "INSERT INTO sightings (id, visit, source, at_s, time_s, length_s, person, centre, file_id, stage)"
                " VALUES (?1, ?1, 'made up', 1e9, ?2, 2, 0, ?3, ?4, 0)",
                [(id, 3 * i, sealed(b""), file) for i, id in enumerate(ids)],
            )
            for values, table in (
                (centres, "centres VALUES (?, 1, ?)"),
                (faces, "features VALUES (?, 1, 1, 1, ?)"),
            ):
                rows = [(id, sealed(row.tobytes())) for id, row in zip(ids, values, strict=True)]
                database.executemany(f"INSERT INTO {table}", rows)
    database.close()
    return len(people)


def give_away(index: Path, people: int) -> None:
    """Deals half of the made-up groups to the gallery's first people, as if the user had."""
    with sqlite3.connect(index) as database:
        database.execute(
            "UPDATE sightings SET person = 1 + group_id / 2 % ?, corrected = 1,"
            " former_group = group_id, group_id = NULL,"
            " gallery_id = (SELECT gallery_id FROM sightings WHERE person LIMIT 1)"
            " WHERE source = 'made up' AND group_id % 2",
            (people,),
        )
    database.close()
