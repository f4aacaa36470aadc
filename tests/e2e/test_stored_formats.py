"""A gallery of format 2 and a sightings file of format 1, as the release 98f5d25 wrote them."""

import contextlib
import shutil
import sqlite3
import sys
import time

import pytest
from harness import ROOT
from web import serving

FIXTURES = ROOT / "tests/fixtures"
sys.path.append(str(FIXTURES))
from drawn_faces import NAMES, draw  # noqa: E402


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
