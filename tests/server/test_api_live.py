"""The HTTP API on a running source: streams, naming, corrections and sightings."""

import contextlib
import csv
import io
import json
import socket
import sqlite3
import time

import pytest
from harness import ACTOR, PASSENGER, PRESENTER, lines_so_far, wait_for
from web import read_jpeg, serving

EVERYONE = ["Actor", "unknown", "Presenter"]


def test_a_track_is_named_at_once_and_a_correction_sticks(user, long_scene, scene):
    with serving(user, "run", long_scene, "--paced", "--events", "events") as api:
        wait_for(lambda: api.names() == EVERYONE)
        actor, stranger, _ = (f"/api/sources/0/tracks/{face['track']}" for face in api.faces())
        assert api.get(stranger + "/face").startswith(b"\xff\xd8")
        api.call("POST", stranger + "/reject", status=409)
        with api.open("GET", "/api/events") as events:
            api.call("POST", stranger + "/name", {"name": "Passenger"}, status=201)
            while b"Passenger" not in (line := events.readline()):
                assert line
        event = json.loads(line.removeprefix(b"data: "))
        assert stranger.endswith(f"/{event['track']}")

        api.call("POST", actor + "/reject", status=204)
        wait_for(lambda: api.names() == ["unknown", "Passenger", "Presenter"])
        assert event in lines_so_far(user.home / "events")
        user.run("train")
        assert set(user.names_in(scene)) == {None, "Passenger", "Presenter"}

        rejected = api.get("/api/people/1/rejections/1")
        assert "leaves out 1 rejected face" in user.run("gallery", "export", "backup.db").stderr
        assert rejected[-200:] not in (user.home / "backup.db").read_bytes()

        api.call("POST", actor + "/name", {"name": "Actor"})
        wait_for(lambda: api.names() == ["Actor", "Passenger", "Presenter"])
        api.call("POST", stranger + "/name", {"name": "Better name"}, status=201)
        wait_for(lambda: api.names() == ["Actor", "Better name", "Presenter"])
    assert list(user.people()) == ["Actor", "Presenter", "Better name"]


def names(api, query=""):
    return [sighting["name"] for sighting in api.get("/api/sightings" + query)]


def test_sightings_explain_the_vote_and_export_as_text(watcher):
    watcher.run("people", "rename", "Presenter", '=SUM(1,"é")')
    with serving(watcher, "serve") as api:
        assert names(api) == [None, '=SUM(1,"é")', None, '=SUM(1,"é")', None]
        sighting, older = api.get("/api/sightings?person=2")
        assert sighting["distance"] < sighting["threshold"] < sighting["runner_up_distance"]
        assert sighting["runner_up"] == "Actor" and 2 * sighting["votes"] > sighting["samples"]
        assert sighting["at"] > older["at"] and sighting["time"] == pytest.approx(5.7, abs=0.2)
        assert api.get(f"/api/sightings?before={sighting['id']}&limit=2")[1] == older
        rows = list(
            csv.DictReader(io.StringIO(api.get("/api/sightings.csv?person=2").decode("utf-8-sig")))
        )
    assert [(row["name"], row["source"]) for row in rows] == [('\'=SUM(1,"é")', "'=a.mp4")] * 2
    assert float(rows[0]["distance"]) == sighting["distance"]


def test_an_unknown_persons_visits_are_one_group_and_naming_it_enrolls_them(watcher):
    with serving(watcher, "serve") as api:
        (group,) = api.get("/api/sightings?person=0&grouped=1")
        assert group["visits"] == 3
        api.call("POST", f"/api/sightings/{group['id']}/name", {"name": "Pat"}, status=201)
        assert names(api) == ["Pat", "Presenter", "Pat", "Presenter", "Pat"]
        assert set(watcher.names_in(PASSENGER)) == {"Pat"}
        api.call("POST", "/api/people/3/merge", {"into": 1})
        assert names(api, "?person=1") == ["Actor"] * 3


def test_not_this_person_on_a_sighting_and_its_undoing(watcher):
    with serving(watcher, "serve") as api:
        sighting = api.get("/api/sightings?person=2")[0]
        api.call("POST", f"/api/sightings/{sighting['id']}/reject", status=204)
        assert names(api) == [None] * 5  # The earlier sighting has the same face.
        assert api.upload("/api/identify", PRESENTER)["faces"][0]["name"] is None
        api.call("DELETE", "/api/people/2/rejections/1", status=204)
        assert api.upload("/api/identify", PRESENTER)["faces"][0]["name"] == "Presenter"
        assert names(api) == [None, None, None, "Presenter", None]


def test_removing_a_person_removes_their_sightings_even_from_before_they_had_a_name(watcher):
    with serving(watcher, "serve") as api:
        crops = [
            api.get(f"/api/sightings/{s['id']}/face")[-200:] for s in api.get("/api/sightings")
        ]
        api.call("DELETE", "/api/people/2", status=204)
        assert names(api) == [None] * 3
        assert "Presenter" not in json.dumps(api.get("/api/sightings"))
    watcher.run("enroll", "Pat", PASSENGER)
    watcher.run("people", "remove", "Pat")
    assert not any(crop in watcher.sightings.read_bytes() for crop in crops)


def test_the_ids_of_a_new_gallery_do_not_name_old_sightings(watcher):
    watcher.gallery.unlink()
    for name in ("One", "Two"):
        watcher.run("enroll", name, ACTOR, "--end", 0.5)
    with serving(watcher, "serve") as api:
        assert [(s["name"], s["nearest"]) for s in api.get("/api/sightings")] == [(None, None)] * 3


@pytest.mark.parametrize(("config", "kept"), [("{}", 4), ("{max: 2}", 2), ("{days: 0}", 0)])
def test_sightings_expire(watcher, config, kept):
    with contextlib.closing(sqlite3.connect(watcher.sightings)) as file, file:
        file.execute(
            "UPDATE sightings SET at_s = at_s - 86400 * (CASE id WHEN 1 THEN 7.1 ELSE 6.9 END)"
        )
    (watcher.home / "c.yaml").write_text(f"sightings: {config}\n")
    with serving(watcher, "serve", "--config", "c.yaml") as api:
        assert len(names(api)) == kept


def test_nothing_is_kept_without_the_server_or_when_keeping_is_off(user, scene):
    (user.home / "c.yaml").write_text("sightings: {days: 0}\n")
    user.run("run", scene)
    user.run("run", scene, "--listen", 0, "--config", "c.yaml")
    assert list(user.gallery.parent.iterdir()) == [user.gallery]


def test_viewers_share_one_encoding_and_a_stuck_one_holds_nothing_up(user, long_scene):
    def encoded():
        return api.metric("frames_encoded_total")

    with serving(user, "run", long_scene, "--paced") as api:
        wait_for(lambda: api.names() == EVERYONE)
        assert encoded() == 0
        with contextlib.ExitStack() as stack:
            stuck = stack.enter_context(socket.create_connection(("127.0.0.1", api.port)))
            stuck.sendall(b"GET /api/sources/0/stream HTTP/1.1\r\nHost: localhost\r\n\r\n")
            viewers = [
                stack.enter_context(api.open("GET", "/api/sources/0/stream")) for _ in range(10)
            ]
            for _ in range(50):
                picture = [read_jpeg(viewer) for viewer in viewers][0]
            assert encoded() <= api.metric("frames_total")
        assert api.upload("/api/identify", ("a.jpg", picture))["faces"]
        wait_for(lambda: api.metric("viewers") == 0)
        before = encoded()
        time.sleep(0.5)
        assert encoded() == before


def test_a_dead_stream_shows_its_state_and_no_password(user):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"rtsp://admin:secret@127.0.0.1:{closed.getsockname()[1]}/a?channel="
        with serving(user, "run", url + "1", url + "2") as api:
            wait_for(lambda: all(source["trouble"] for source in api.get("/api/sources")))
            first, second = api.get("/api/sources")
            assert first["state"] == "connecting" and second["source"] == first["source"] + "#2"
            assert b"secret" not in api.get("/metrics") + json.dumps([first, second]).encode()
            assert api.get("/api/sources/0/frame").startswith(b"\xff\xd8")
