"""Galleries and sightings as earlier releases wrote them; see fixtures/drawn_faces.py."""

import contextlib
import gzip
import json
import shutil
import sqlite3
import subprocess
import time

import pytest
from drawn_faces import NAMES, draw
from harness import ROOT
from web import serving

pytestmark = pytest.mark.debian

FIXTURES = ROOT / "tests/fixtures"


@pytest.fixture
def owner(newcomer):
    del newcomer.env["FACETALLY_MODELS"]
    newcomer.gallery.parent.mkdir(parents=True)
    shutil.copy(FIXTURES / "gallery-v2.db", newcomer.gallery)
    sightings = shutil.copy(FIXTURES / "sightings-v1.db", f"{newcomer.gallery}.sightings")
    with contextlib.closing(sqlite3.connect(sightings)) as file, file:  # Or they would expire.
        file.execute("UPDATE sightings SET at_s = ? + time_s", [time.time() - 60])
    return newcomer


def stored(file, query):
    with contextlib.closing(sqlite3.connect(f"file:{FIXTURES / file}?immutable=1", uri=True)) as db:
        return [blob[:-4] for (blob,) in db.execute(query)]


def test_the_gallery_names_its_people_and_keeps_its_rejection(owner):
    lines = owner.json("identify", *(draw(name, 3, owner.home) for name in NAMES))
    assert [line["faces"][0]["name"] for line in lines] == ["Circle", None, None]
    assert owner.people() == {"Circle": 3, "Lozenge": 3}
    assert owner.gallery_bytes() == (FIXTURES / "gallery-v2.db").read_bytes()
    with serving(owner, "serve") as api:
        crops = [api.get(f"/api/people/{(n + 2) // 3}/samples/{n}") for n in range(1, 7)]
        assert crops == stored("gallery-v2.db", "SELECT jpeg FROM crops ORDER BY sample_id")
        rejected = stored("gallery-v2.db", "SELECT jpeg FROM rejections")
        assert [api.get("/api/people/2/rejections/1")] == rejected
        api.call("DELETE", "/api/people/2/rejections/1", status=204)
    assert owner.names_in(draw("Lozenge", 3, owner.home)) == ["Lozenge"]


def test_the_sightings_are_all_there_and_can_be_named(owner):
    with serving(owner, "serve") as api:
        seen = api.get("/api/sightings")
        assert [
            (s["id"], s["time"], s["name"], s["nearest"], s["group"], s["corrected"]) for s in seen
        ] == [
            (5, 7.6, "Circle", "Circle", None, False),
            (4, 5.7, None, "Circle", 2, False),
            (3, 3.8, None, "Lozenge", 3, True),
            (2, 1.9, None, "Lozenge", 2, False),
            (1, 0.0, "Circle", "Circle", None, False),
        ]
        assert (seen[0]["distance"], seen[0]["runner_up"], seen[0]["votes"]) == (
            0.0503,
            "Lozenge",
            3,
        )
        crops = stored("sightings-v1.db", "SELECT jpeg FROM faces")
        assert all(api.get(f"/api/sightings/{s['id']}/face") in crops for s in seen)
        api.call("POST", "/api/sightings/2/name", {"name": "Oval"}, status=201)
        assert [s["id"] for s in api.get("/api/sightings?person=3")] == [4, 2]


@pytest.mark.parametrize("fixture", ["sightings-v2", "sightings-v3", "postgres-v1"])
def test_every_answer_is_what_its_own_release_gave(owner, request, fixture):
    owner.env["TZ"] = "UTC"
    there = ()
    if fixture == "postgres-v1":
        server, database = map(request.getfixturevalue, ["postgres", "database"])
        dump = gzip.decompress((FIXTURES / "postgres-v1.sql.gz").read_bytes())
        subprocess.run([*server.psql(database), "-v", "ON_ERROR_STOP=1"], input=dump, check=True)
        server.sql("UPDATE cameras SET keep_s = 1e12", database)  # Or they would expire one day.
        there = "--gallery", database
    else:
        shutil.copy(FIXTURES / f"{fixture}.db", owner.sightings)
    answers = json.loads((FIXTURES / f"{fixture}.json").read_text())
    with serving(owner, "serve", *there) as api:
        for path, rows in answers.items():
            now = api.get(path)
            assert rows and len(now) == len(rows)
            assert [
                {key: new[key] for key in old} for old, new in zip(rows, now, strict=True)
            ] == rows
        pictures = [f"/api/sightings/{row['id']}/face" for row in answers["/api/sightings"]]
        pictures += [f"/api/visits/{row['visit']}/scene" for row in answers.get("/api/visits", [])]
        assert all(api.get(path).startswith(b"\xff\xd8") for path in pictures)
    if fixture != "sightings-v2":  # The merge holds when everything is grouped afresh.
        merged = next(group for group in answers["/api/groups"] if group["files"])
        owner.run("index", draw("Circle", 4, owner.home), *there)
        assert merged in owner.json("groups", "--json", *there)[0]


def test_a_history_with_no_remembered_retention_is_kept_whole(owner):
    with contextlib.closing(sqlite3.connect(owner.sightings)) as file, file:
        file.execute("UPDATE sightings SET at_s = at_s - id * 15 * 86400")
    owner.run("people", "list")
    with serving(owner, "serve") as api:
        assert len(api.get("/api/sightings")) == 5
        assert api.get("/api/status")["sighting_days"] == 76


def test_importing_an_older_backup_leaves_it_as_it_is(owner):
    before = owner.sightings.read_bytes()
    owner.run("gallery", "import", owner.gallery, "--sightings", "--gallery", "new.db")
    assert len(owner.json("find", "Circle", "--json", "--gallery", "new.db")) == 2
    assert owner.sightings.read_bytes() == before
