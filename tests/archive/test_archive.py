"""index, groups, find and report, on a small archive of clips and photos."""

import contextlib
import csv
import io
import json
import os
import random
import shutil
import sqlite3
import subprocess

import pytest
from archive_files import ARRIVES_S, LEAVES_S, stretches
from harness import ACTOR, PASSENGER, PRESENTER, User, still
from web import serving


def tables(user):
    with contextlib.closing(sqlite3.connect(user.sightings)) as file:
        names = "files paths sightings faces features centres together".split()
        return {name: file.execute(f"SELECT * FROM {name}").fetchall() for name in names}


def group_in(user, photo):
    """The group that holds a photo's only face."""
    groups = [group["id"] for group in user.json("groups", "--json")[0]]
    return next(g for g in groups if user.json("find", "--group", g, "--in", photo, "--json"))


def test_an_empty_gallery_gives_a_group_for_each_person(archivist, archive):
    groups = archivist.json("groups", "--json")[0]
    assert [(group["files"], group["tracks"]) for group in groups] == [(3, 3), (3, 3), (1, 1)]
    assert groups[0]["seconds"] >= groups[1]["seconds"] > 1
    assert not archivist.gallery.exists()
    assert archivist.sightings.stat().st_mode & 0o777 == 0o600

    archivist.run("enroll", "Pat", "--group", group_in(archivist, archive / "photo.jpg"))
    assert len(archivist.json("groups", "--json")[0]) == 2
    assert set(stretches(archivist, "Pat")) == {"late.mp4", "scene.mp4", "photo.jpg"}
    assert archivist.names_in(PRESENTER) == ["Pat"]
    assert "there is no group 99" in archivist.refused("enroll", "Kim", "--group", 99)


def test_names_follow_the_gallery_and_removal_leaves_nothing(archivist, archive):
    archivist.run("enroll", "Pat", PRESENTER, "--end", 1.2)
    archivist.run("enroll", "Al", ACTOR, "--start", 9, "--end", 12)
    late = stretches(archivist, "Pat")["late.mp4"]
    assert (late["start"], late["end"]) == pytest.approx((ARRIVES_S, LEAVES_S), abs=0.25)
    assert stretches(archivist, "Pat", "Al")["scene.mp4"]["names"] == ["Pat", "Al"]
    assert list(stretches(archivist, "Pat", "Al")) == ["scene.mp4"]
    stranger = still(PASSENGER, 3, archivist.home / "stranger.png")
    assert set(stretches(archivist, "--like", stranger)) == {"late.mp4", "scene.mp4", "car.mp4"}

    report = {os.path.basename(p["file"]): p for p in archivist.json("report", "--json")[0]}
    assert report["car.mp4"]["absent"] == ["Al", "Pat"]
    assert report["late.mp4"]["people"][0]["first"] == late["start"]
    days = archivist.json("report", "--by", "day", "--json")[0]
    assert [(day["day"], day["absent"]) for day in days[:2]] == [
        ("2009-05-06", ["Al"]),
        ("2011-07-08", ["Al"]),
    ]
    rows = list(csv.DictReader(io.StringIO(archivist.run("report", "--csv").stdout[1:])))
    assert [row["present"] for row in rows].count("true") == 4 and len(rows) == 8

    archivist.run("people", "merge", "Al", "Pat")
    assert archivist.json("find", "Pat", "--in", archive / "scene.mp4", "--json")
    before = tables(archivist)
    archivist.run("people", "remove", "Pat")
    after = tables(archivist)
    assert len(after["sightings"]) == 3
    stored = archivist.sightings.read_bytes()
    gone = [
        row[-1]
        for name in ("faces", "features", "centres")
        for row in before[name]
        if row not in after[name]
    ]
    assert gone and not any(blob[-100:] in stored for blob in gone)
    assert "Indexed 0 files" in archivist.run("index", archive).stdout


def test_files_are_known_by_content_and_a_bad_one_stops_nothing(archivist, archive):
    folder = shutil.copytree(archive, archivist.home / "copy")
    (folder / "broken.mp4").write_bytes(b"not a video")
    listed = {path: path.stat().st_mtime_ns for path in folder.rglob("*")}
    said = archivist.run("index", folder, status=1)
    assert "broken.mp4" in said.stderr and "Indexed 0 files" in said.stdout
    assert listed == {path: path.stat().st_mtime_ns for path in folder.rglob("*")}
    assert "Forgot 0 files" in archivist.run("index", "--forget", archive).stdout

    (folder / "broken.mp4").unlink()
    for old, new in ("car", "swap"), ("scene", "car"), ("swap", "scene"):
        (folder / f"{old}.mp4").rename(folder / f"{new}.mp4")
    moved = folder.rename(archivist.home / "moved")
    assert "Indexed 0 files" in archivist.run("index", moved).stdout
    widths = {
        file["file"]: file["width"] for file in archivist.json("index", "--list", "--json")[0]
    }
    assert len(widths) == 4 and widths[str(moved / "car.mp4")] == 1200
    assert "nothing from" in archivist.refused("index", "--forget", f"{moved}/ca")
    assert "Forgot 4 files" in archivist.run("index", "--forget", moved).stdout
    assert not any(tables(archivist).values())
    assert "facetally index" in archivist.refused("find")


@pytest.mark.parametrize("kills", [4, pytest.param(50, marks=pytest.mark.slow)])
def test_kills_leave_the_same_index_in_the_end(archivist, archive, tmp_path, kills):
    unlucky = User(tmp_path / "unlucky")
    chance = random.Random(1)
    while kills > 0:
        unlucky.sightings.unlink(missing_ok=True)
        while kills > 0:
            with unlucky.start("index", archive) as process:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(chance.uniform(0.3, 2))
                    break
                process.kill()
            kills -= 1
        unlucky.run("index", archive)
        assert tables(unlucky) == tables(archivist)
        kills -= 1 if process.returncode == 0 else 0


def test_a_split_and_a_merge_last_and_faces_in_one_frame_stay_apart(archivist, archive):
    group = group_in(archivist, archive / "photo.jpg")
    photo = stretches(archivist, "--group", group)["photo.jpg"]["sighting"]
    assert "in one picture together" in archivist.refused("groups", "merge", 1, 2)
    assert "group 4" in archivist.run("groups", "split", group, photo).stdout
    archivist.run("index", still(PRESENTER, 0.5, archivist.home / "new.jpg"))
    assert "photo.jpg" not in stretches(archivist, "--group", group)
    archivist.run("groups", "merge", 4, group)
    assert len(stretches(archivist, "--group", group)) == 4

    twins = still(PRESENTER, 1, archivist.home / "twins.png", "split,hstack")
    archivist.run("index", twins)
    assert len(archivist.json("find", "--group", group, "--in", twins, "--json")) == 2  # A mirror.


def test_the_api_offers_the_archive_and_serves_only_what_is_indexed(archivist, archive):
    folder = archivist.home / "more"
    photo = still(PRESENTER, 0.5, folder / "new.png")
    (archivist.home / "c.yaml").write_text("server: {archive: more}\n")
    with serving(archivist, "serve", "--config", "c.yaml") as api:
        assert api.call("POST", "/api/files")["indexed"] == 1
        group = max(api.get("/api/groups"), key=lambda group: group["tracks"])["id"]
        faces = api.get(f"/api/groups/{group}")["sightings"]
        assert api.get(f"/api/sightings/{faces[0]['sighting']}/face").startswith(b"\xff\xd8")
        with api.open("POST", f"/api/groups/{group}/name", {"name": "Pat"}) as reply:
            person, undo = json.load(reply)["id"], reply.headers["Facetally-Undo"]
        found = api.get(f"/api/stretches?person={person}")
        assert len(found) == len(api.upload("/api/stretches", photo)) == 4
        assert api.get("/api/sightings") == []
        assert len(api.get("/api/report")) == 5
        assert api.upload("/api/redact", photo, keep="Pat").startswith(b"\xff\xd8")

        ids = {os.path.basename(file["file"]): file["id"] for file in api.get("/api/files")}
        content, whole = (
            f"/api/files/{ids['late.mp4']}/content",
            (archive / "late.mp4").read_bytes(),
        )
        assert api.get(content) == whole
        assert api.get(content, headers={"Range": "bytes=10-19"}, status=206) == whole[10:20]
        assert b"ftyp" in api.get(f"/api/files/{ids['late.mp4']}/clip?start=1&seconds=1")
        api.get("/api/files/99/content", status=404)
        photo.write_text("something private")
        assert "changed" in api.get(f"/api/files/{ids['new.png']}/content", status=404)
        api.call("DELETE", f"/api/files/{ids['new.png']}", status=204)

        api.call("POST", f"/api/undo/{undo}", status=204)
        assert api.get(f"/api/groups/{group}")["tracks"] == 3


def test_a_cameras_sightings_follow_the_gallery_too(watcher):
    assert len(watcher.json("find", "Presenter", "--json")) == 2
    watcher.run("enroll", "Rider", PASSENGER, "--start", 2)
    assert len(watcher.json("find", "Rider", "--json")) == 3
    assert watcher.json("groups", "--json") == [[]]


def test_a_snapshot_that_was_indexed_before_no_longer_hides_the_live_file(archivist, archive):
    folder = archivist.home / "share"
    (folder / "#snapshot").mkdir(parents=True)
    old, live = (
        shutil.copy(archive / "car.mp4", place) for place in (folder / "#snapshot", folder)
    )
    archivist.run("index", old)
    archivist.run("index", folder)
    archivist.run("index", "--forget", archive)
    assert [file["file"] for file in archivist.json("index", "--list", "--json")[0]] == [live]
