"""Several processes that watch cameras with one gallery in PostgreSQL, also while that is away."""

import contextlib
import json
import time

import pytest
from harness import PASSENGER, PATIENCE_S, PRESENTER, User, lines_so_far, looped, text_of, wait_for
from listeners import Broker
from postgres_server import running_postgres
from two_hosts import SERVER, two_hosts
from web import serving


def count_warnings(user):
    """Besides the one that the test models have no liveness network."""
    lines = text_of(user.log).splitlines()
    return sum("warning" in line and "minifasnet" not in line for line in lines)


def events_of(user):
    return lines_so_far(user.home / "events.jsonl")


def sees(user, name):
    return any(event["name"] == name for event in events_of(user)[-1:])


def test_three_machines_share_names_and_history_and_nothing_collides(
    database, postgres, tmp_path_factory
):
    users = [User(tmp_path_factory.mktemp("machine")) for _ in range(4)]
    *machines, desk = users
    there = "--gallery", database
    clip, broker = looped(desk, PRESENTER), Broker(desk.home)
    with contextlib.ExitStack() as stack:
        listener = stack.enter_context(broker.running())
        for number, user in enumerate(machines):
            mqtt = {"url": f"mqtt://127.0.0.1:{broker.port}", "id": f"box{number}"}
            (user.home / "site.yaml").write_text(json.dumps({"gallery": database, "mqtt": mqtt}))
            run = ["run", f"door={clip}", "--paced", "--events", "events.jsonl", "--threads", 1]
            stack.enter_context(user.running(*run, "--config", "site.yaml"))
        wait_for(lambda: all(map(events_of, machines)))
        desk.run("enroll", "Ada", PRESENTER, "--end", 1.2, *there)
        wait_for(lambda: all(sees(user, "Ada") for user in machines))
        desk.run("people", "rename", "Ada", "Eve", *there)
        wait_for(lambda: all(sees(user, "Eve") for user in machines))

        with serving(desk, "serve", *there) as client:

            def visits():
                return {one["visit"] for one in client.get("/api/visits") if one["name"] == "Eve"}

            wait_for(lambda: len({visit % 1000 for visit in visits()}) == 3)
            assert visits() <= {event["visit"] for event in listener.json("facetally/door/visit")}
        devices = [
            json.loads(payload)["components"]
            for topic, payload in listener.latest().items()
            if topic.endswith("_door/config")
        ]
        states = {device["last_person"]["state_topic"] for device in devices}
        assert len(states) == 3 and states <= set(listener.latest())
    assert all(count_warnings(user) == 0 for user in users)


@pytest.fixture
def fault(request):
    """A server, the way in which it goes away, and how a command is started beside it."""
    if request.param != "silent":
        with running_postgres("fsync=off") as server:
            yield server, getattr(server, request.param), []
        return
    with two_hosts() as hosts:
        if hosts is None:
            pytest.skip("needs iproute2, and the right to make network namespaces")
        with running_postgres("fsync=off", host=SERVER, inside=hosts.on_server) as server:
            yield server, hosts.silent, hosts.on_client


LONG = [pytest.param(way, 30, marks=pytest.mark.slow) for way in ("stopped", "frozen", "silent")]


@pytest.mark.parametrize(("fault", "away_s"), [("stopped", 0), *LONG], indirect=["fault"])
def test_cameras_go_on_while_it_is_away_and_every_sighting_arrives_once(
    user, visits, fault, away_s
):
    server, away, inside = fault
    database = server.new_gallery()
    there = "--gallery", database
    user.wrapper = inside
    user.run("gallery", "import", user.gallery, *there)

    def named():
        return {event["track"] for event in events_of(user) if event["name"] == "Presenter"}

    def stored():
        query = r"SELECT substring(encode(visit, 'escape') FROM '#(\d+)\.') FROM sightings"
        return sorted(map(int, server.sql(query, database)))

    with user.running("run", looped(user, visits), "--paced", "--events", "events.jsonl", *there):
        wait_for(stored)
        with away():
            until = time.monotonic() + away_s
            write = user.start("people", "rename", "Actor", "Ada", *there)
            wait_for(lambda: "cannot reach the gallery" in text_of(user.log))
            before = named()
            wait_for(lambda: named() > before and time.monotonic() > until)
            assert "cannot reach the gallery" in write.communicate(timeout=PATIENCE_S)[1]
            assert write.returncode == 1
        wait_for(lambda: named() <= set(stored()))
        user.run("people", "rename", "Presenter", "Eve", *there)
        wait_for(lambda: any(event["name"] == "Eve" for event in events_of(user)))
    decided = {event["track"] for event in events_of(user) if event["state"] != "pending"}
    assert stored() == sorted(decided)
    assert count_warnings(user) == text_of(user.log).count("is back.") == 1


def test_the_server_names_from_memory_refuses_writes_and_stops_at_once(user, postgres, database):
    user.run("gallery", "import", user.gallery, "--gallery", database)
    with contextlib.ExitStack() as outage, serving(user, "serve", "--gallery", database) as client:
        with postgres.stopped():
            wait_for(lambda: client.metric("gallery_up") == 0)
            assert "Presenter" in json.dumps(client.upload("/api/identify", PRESENTER))
            assert "cannot reach" in client.upload("/api/people", PASSENGER, name="Ada", status=503)
            assert client.get("/api/status")["people"] == 2
        assert len(client.get("/api/people")) == 2
        outage.enter_context(postgres.frozen())
        time.sleep(0.6)


def test_a_camera_starts_while_it_is_away_and_its_sightings_wait_on_disk(
    user, visits, postgres, database
):
    there = "--gallery", database
    user.run("gallery", "import", user.gallery, *there)
    with serving(user, "serve", *there):
        pass
    with postgres.stopped():
        run = user.run("run", f"door={visits}", "--listen", 0, "--events", "events.jsonl", *there)
        assert "last copy" in run.stderr and "5 waiting sightings" in run.stderr
        assert any(event["name"] == "Presenter" for event in events_of(user))
        assert "cannot reach" in user.refused("identify", PRESENTER, *there)
    elsewhere = User(user.home / "elsewhere")
    elsewhere.run("people", "merge", "Presenter", "Actor", *there)
    assert len(user.json("find", "Actor", "--json", *there)) == 2
    kept = "SELECT count(*), EXISTS (SELECT 1 FROM scenes) FROM sightings"
    assert postgres.sql(kept, database) == ["5|t"]

    def copied():
        return b"".join(file.read_bytes() for file in (user.gallery.parent / "shared").iterdir())

    assert b"Actor" in copied() and b"JFIF" not in copied()
    user.run("people", "remove", "Actor", *there)
    assert b"Actor" not in copied()
