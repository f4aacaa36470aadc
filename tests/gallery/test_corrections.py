"""Corrections that could do harm, their undoing, and sightings that outlast their gallery."""

import contextlib
import sqlite3

from harness import ACTOR, PRESENTER, still, text_of, wait_for
from web import serving


def names(api):
    return [sighting["name"] for sighting in api.get("/api/sightings")]


def correct(api, path, body=None):
    """Returns the path that undoes it."""
    with api.open("POST", path, body) as reply:
        assert reply.status < 300, reply.read()
        return "/api/undo/" + reply.headers["Facetally-Undo"]


def state(api):
    people = [api.get(f"/api/people/{person['id']}") for person in api.get("/api/people")]
    faces = {p["name"]: (p["samples"], len(p["rejections"])) for p in people}
    return faces, [(s["name"], s["visits"], s["corrected"]) for s in api.get("/api/sightings")]


def test_rejecting_a_persons_own_face_asks_first_and_can_be_undone(watcher):
    with serving(watcher, "serve") as api:
        before = state(api)
        path = f"/api/sightings/{api.get('/api/sightings?person=2')[0]['id']}"
        for verb, body in (("/reject", {}), ("/name", {"name": "Photo"})):
            said = api.call("POST", path + verb, body | {"ask": True}, status=428)
            assert "real faces of Presenter" in said and state(api) == before
            undo = correct(api, path + verb, body)
            assert state(api) != before
            api.call("POST", undo, status=204)
            assert state(api) == before
            api.call("POST", undo, status=404)
    assert watcher.names_in(PRESENTER) == ["Presenter"]


def test_a_stranger_named_as_somebody_is_warned_of_marked_and_undone_as_one(watcher):
    with serving(watcher, "serve") as api:
        before = state(api)
        path = f"/api/sightings/{api.get('/api/sightings?person=0')[0]['id']}/name"
        api.call("POST", correct(api, path, {"name": "Actor"}), status=204)
        assert state(api) == before
        assert "do not look like" in api.call("POST", path, {"name": "Actor"})["warnings"][0]
        for face in api.get("/api/people/1")["faces"]:
            assert face["suspicious"] == (face["source"] != str(ACTOR))


def test_undo_brings_back_nobody_who_was_removed(watcher):
    with serving(watcher, "serve") as api:
        path = f"/api/sightings/{api.get('/api/sightings?person=0')[0]['id']}"
        named = correct(api, path + "/name", {"name": "Pat"})
        before = state(api)
        api.call("POST", correct(api, path + "/reject"), status=204)
        assert state(api) == before
        api.call("DELETE", f"/api/people/{api.get('/api/people')[-1]['id']}", status=204)
        api.call("POST", named, status=409)


def test_sightings_outlast_a_gallery_that_is_moved_away_and_restored(watcher):
    watcher.run("gallery", "export", "backup.db")
    with serving(watcher, "serve") as api:
        before = names(api)
        watcher.gallery.rename(watcher.home / "away.db")
        assert names(api) == [None] * 3
        watcher.run("gallery", "import", "backup.db")
        assert names(api) == before and "Presenter" in before


def test_a_new_person_does_not_inherit_the_sightings_of_one_whom_a_backup_lacks(watcher):
    backup = watcher.gallery_bytes()
    with serving(watcher, "serve") as api:
        correct(api, f"/api/sightings/{api.get('/api/sightings')[0]['id']}/name", {"name": "Pat"})
    watcher.gallery.write_bytes(backup)
    watcher.run("enroll", "Somebody new", ACTOR, "--end", 1)
    with serving(watcher, "serve") as api:
        assert names(api) == ["Presenter"] * 2


def test_rejections_travel_in_an_export_that_asks_for_them(watcher):
    with serving(watcher, "serve") as api:
        correct(api, f"/api/sightings/{api.get('/api/sightings?person=2')[0]['id']}/reject")
    assert "--rejections" in watcher.run("gallery", "export", "plain.db").stderr
    watcher.run("gallery", "export", "whole.db", "--rejections")
    for _ in range(2):
        watcher.run("gallery", "import", "whole.db", "--gallery", "new.db")
    assert watcher.names_in(PRESENTER, "--gallery", "new.db") == [None]
    with contextlib.closing(sqlite3.connect(watcher.home / "new.db")) as file:
        assert file.execute("SELECT count(*) FROM rejections").fetchone() == (1,)


def test_sightings_that_could_not_be_written_are_stored_later(user, scene, long_scene):
    blocked = user.gallery.with_name("gallery.db.sightings")
    blocked.symlink_to(user.home / "file/sightings")
    (user.home / "file").touch()
    with serving(user, "run", scene, long_scene) as api:
        wait_for(lambda: "not being kept" in text_of(user.log) and "Saw " in text_of(user.log))
        blocked.unlink()
        wait_for(lambda: len(names(api)) == 6)


def test_a_group_photo_offers_its_faces(user, scene):
    tiles = "crop=400:360:800:0,split[a][b];[a][b]hstack"
    twins = still(scene, 0, user.home / "twins.jpg", tiles)
    with serving(user, "serve") as api:
        api.upload("/api/people", twins, name="Ada", status=422)
    faces = api.last_error["faces"]
    assert [face["face"] for face in faces] == [1, 2]
    assert all(face["picture"].startswith("data:image/jpeg;base64,/9j/") for face in faces)


def test_behind_a_proxy(user):
    proxied = {"Host": "localhost", "Origin": "https://localhost:8443"}
    with serving(user, "serve") as api:
        with api.open("POST", "/api/session", headers=proxied) as reply:
            assert reply.status == 204 and reply.headers["Set-Cookie"].endswith("; Secure")
        with api.open("POST", "/api/session") as reply:
            assert "Secure" not in reply.headers["Set-Cookie"]
        api.get("/api/people", headers={"Origin": "http://127.0.0.1:1"}, status=403)
        with api.open("GET", "/api/events") as events:
            assert events.headers["X-Accel-Buffering"] == "no"
