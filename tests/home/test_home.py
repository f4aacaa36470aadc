"""Named sources, visits, MQTT and webhooks."""

import json
import re
import subprocess
import threading
import time

import cv2
import numpy as np
import pytest
from cameras import MjpegCamera
from harness import (
    PASSENGER,
    PRESENTER,
    configure,
    ffmpeg,
    lines_so_far,
    parse_lines,
    still,
    text_of,
    wait_for,
)
from listeners import PASSWORD, Broker
from ports import free_port
from web import serving


def visits_in(user, *args):
    return [(line["event"], line["name"]) for line in user.json("run", *args, "--visits", "-")]


def retained_on(mqtt):
    events = "/visit", "/arrival"
    return {topic: said for topic, said in mqtt.latest().items() if not topic.endswith(events)}


def test_broken_tracks_make_one_visit_a_person(user, visits):
    config = configure(user, visits={"stranger_after": 0.2})
    lines = user.json("run", f"Front door={visits}", "--visits", "-", *config)
    assert [(line["event"], line["name"]) for line in lines] == [
        ("arrived", None),
        ("arrived", "Presenter"),
        ("departed", None),
        ("departed", "Presenter"),
    ]
    assert {line["source"] for line in lines} == {"Front door"}
    assert [line["visit"] for line in lines[:2]] == [line["visit"] for line in lines[2:]]
    assert all(0 < line["distance"] < 2 for line in lines)
    assert [line["distance"] < line["threshold"] for line in lines[:2]] == [False, True]
    # The stranger is never there for long, and is announced on leaving.
    assert sorted(visits_in(user, visits), key=str) == sorted(
        ((line["event"], line["name"]) for line in lines), key=str
    )
    assert len(visits_in(user, visits, *configure(user, visits={"gap": 1}))) == 10


def test_a_stranger_who_nearly_gets_a_name_is_announced_and_kept(user):
    clip = ffmpeg("-i", PASSENGER, "-t", 1.5, "-an", user.home / "near.mp4")
    (face,) = user.json("identify", clip)[0]["faces"]
    near = "--threshold", face["distance"] - 0.09
    assert visits_in(user, clip, *near) == [("arrived", None), ("departed", None)]
    user.run("run", clip, "--listen", 0, *near)
    with serving(user, "serve") as api:
        (visit,) = api.get("/api/visits")
        scene = cv2.imdecode(np.frombuffer(api.get(visit["scene"]), np.uint8), cv2.IMREAD_COLOR)
    rows, columns = np.nonzero(cv2.inRange(scene, (0, 160, 190), (110, 255, 255)))
    x, y, width, height = face["box"]
    assert (columns.mean(), rows.mean()) == pytest.approx((x + width / 2, y + height / 2), abs=15)


def test_a_photo_makes_no_visit_through_noise_and_changing_light(user):
    photo = still(PRESENTER, 2, user.home / "photo.png")
    light = "noise=alls=12:allf=t,eq=brightness='0.1*gt(t,5)-t/300':eval=frame,format=yuv420p"
    clip = ffmpeg(
        "-loop",
        1,
        "-r",
        5,
        "-t",
        30,
        "-i",
        photo,
        "-vf",
        light,
        "-preset",
        "ultrafast",
        "-g",
        10,
        user.home / "wall.mp4",
    )
    assert user.names_in(clip) == ["Presenter"]
    assert visits_in(user, clip) == []


def test_sources_in_the_config_have_their_own_settings(user, scene):
    ffmpeg("-i", scene, "-vf", "transpose=cclock", user.home / "side.mp4")
    polygon = [[0.7, 0], [1, 0], [1, 1], [0.6, 1]]
    sources = {
        "hall": {"url": "side.mp4", "rotate": 90, "ignore": [[0, 0, 0.33, 1]]},
        "yard": {"url": "${CLIP}", "ignore": [polygon]},
        "strict": {"url": "${CLIP}", "threshold": 0.001},
    }
    config = configure(user, sources=sources)
    assert "home.yaml:16: the environment variable CLIP is not set" in user.refused("run", *config)
    user.run("people", "list", *config)
    user.env["CLIP"] = str(scene)
    for name, wanted in ("hall", {"Presenter"}), ("yard", {"Actor"}), ("strict", set()):
        events = user.json("run", name, "--events", "-", *config)
        assert {event["name"] for event in events} - {None} == wanted
        assert all(event["source"] == name and "at" in event for event in events)
    assert {line["source"] for line in user.json("run", "--frames", "-", *config)} == set(sources)
    assert "SOURCE is required" in user.refused("run", status=2)


def test_a_stranger_is_corrected_and_the_api_has_the_history(newcomer, long_scene):
    config = configure(
        newcomer,
        sources={"door": {"url": str(long_scene), "ignore": [[0, 0, 0.66, 1]]}},
        server={"frame_ancestors": "http://home.example:8123"},
    )
    file = newcomer.home / "visits.jsonl"
    with serving(newcomer, "run", "--visits", file, *config) as api:
        (arrival,) = wait_for(lambda: lines_so_far(file))
        assert api.get(arrival["picture"]).startswith(b"\xff\xd8")
        with api.open("GET", "/api/visits", headers={"Accept": "text/event-stream"}) as stream:
            newcomer.run("enroll", "Pat", PRESENTER, "--end", 1.2)
            line = json.loads(next(line for line in stream if line.startswith(b"data"))[5:])
        assert (line["event"], line["visit"], line["name"]) == (
            "corrected",
            arrival["visit"],
            "Pat",
        )
        assert [visit["name"] for visit in api.get("/api/presence")["here"]] == ["Pat"]
        with api.open("GET", "/") as page:
            assert page.headers["Content-Security-Policy"].endswith(
                "ancestors http://home.example:8123"
            )
    assert [line["event"] for line in parse_lines(file.read_text())] == [
        "arrived",
        "corrected",
        "departed",
    ]

    with serving(newcomer, "serve") as api:
        (visit,) = api.get(
            f"/api/visits?source=door&person=1&day={time.strftime('%F', time.localtime(arrival['visit'] / 1e6 - 2))}"
        )
        assert (visit["visit"], visit["present"]) == (arrival["visit"], False)
        assert api.get("/api/visits?source=hall") == api.get("/api/visits?day=2001-01-01") == []
        api.get("/api/visits?day=2001-02-30", status=400)
        assert api.get("/api/presence")["last_seen"][0]["source"] == "door"
        scene = api.get(visit["scene"])
        api.call("DELETE", "/api/people/1", status=204)
        api.get(visit["scene"], status=404)
    assert scene[-200:] not in newcomer.sightings.read_bytes()


def test_a_camera_that_goes_and_comes_is_an_event(user):
    camera, file = MjpegCamera(user.home), user.home / "visits.jsonl"

    def events():
        return [line["event"] for line in lines_so_far(file)]

    with user.running("run", f"door={camera.url}", "--visits", file):
        wait_for(lambda: events() == ["down"])
        with camera.showing(PRESENTER, 320):
            wait_for(lambda: events() == ["down", "up"])
        wait_for(lambda: events() == ["down", "up", "down"])
    assert "secret" not in file.read_text() + text_of(user.log)


def test_mqtt_survives_its_broker_and_forgets_a_removed_person(user, long_scene, certificate):
    broker = Broker(user.home, certificate)
    mqtt = {
        "url": f"mqtts://localhost:{broker.guarded_port}",
        "ca_file": str(certificate),
        "id": "box",
    }
    config = configure(
        user,
        sources={"Front/door #1": str(long_scene)},
        mqtt=mqtt | {"username": "house", "password": "${SECRET}"},
    )
    user.env["SECRET"] = PASSWORD
    door, person = "facetally/Front_door__1", "facetally/machine/box/person/2"
    device = "homeassistant/device/facetally_box_person_2/config"
    with (
        user.log.open("w") as log,
        user.start("run", "--verbose", *config, stdout=log, stderr=log) as process,
    ):
        try:
            wait_for(lambda: "cannot use the MQTT broker" in text_of(user.log))
            with broker.running() as mqtt:
                wait_for(lambda: len(mqtt.json(f"{door}/arrival")) == 3)
                assert {visit["name"] for visit in mqtt.json(f"{door}/visit")} == {
                    "Actor",
                    "Presenter",
                    None,
                }
                state = mqtt.json(f"{door}/state")[-1]
                assert (state["count"], state["stranger"]) == (3, True)
                retained = retained_on(mqtt)
                assert retained[f"{person}/present"] == b"ON" and retained[
                    f"{door}/face"
                ].startswith(b"\xff\xd8")
            with broker.running() as mqtt:
                wait_for(lambda: retained.items() <= mqtt.latest().items())
                mqtt.client.publish("homeassistant/status", "online")
                wait_for(lambda: len(mqtt.json(device)) >= 2)
                user.run("people", "rename", "Presenter", "Pat/#")
                wait_for(lambda: mqtt.json(device)[-1]["device"]["name"] == "Pat/#")
                assert mqtt.json(device)[-1]["components"] == mqtt.json(device)[0]["components"]
                user.run("people", "remove", "Pat/#")
                wait_for(
                    lambda: (
                        not any(
                            "person/2" in topic or "person_2" in topic for topic in mqtt.latest()
                        )
                    )
                )
                process.kill()
                wait_for(lambda: mqtt.latest()["facetally/machine/box/status"] == b"offline")
                assert PASSWORD not in text_of(user.log)

                user.run("people", "remove", "Actor")
                with user.running("run", *config):
                    wait_for(lambda: not any("person" in topic for topic in mqtt.latest()))
                user.env["SECRET"] = "wrong"
                with user.running("run", *config):
                    wait_for(lambda: "not authorised" in text_of(user.log))
        finally:
            process.kill()


def test_a_run_clears_a_removed_person_from_a_camera_that_it_does_not_have(user, scene):
    broker = Broker(user.home)
    config = configure(user, mqtt={"url": f"mqtt://localhost:{broker.port}", "id": "box"})
    alone = ffmpeg("-i", scene, "-vf", "crop=400:360:800:0", user.home / "alone.mp4")
    with broker.running() as mqtt:
        user.run("run", f"old={alone}", *config)
        wait_for(lambda: b"Presenter" in mqtt.latest().get("facetally/old/state", b""))
        assert "facetally/old/face" in mqtt.latest()
        user.run("people", "remove", "Presenter")
        with user.running("run", f"new=http://127.0.0.1:{free_port()}/", *config):
            wait_for(lambda: not any(b"Presenter" in said for said in retained_on(mqtt).values()))
            wait_for(lambda: "facetally/old/face" not in mqtt.latest())
    assert re.search(r" as facetally[0-9a-f]{14} ", broker.log.read_text())


def test_a_removal_reaches_the_broker_when_nothing_runs(user):
    broker = Broker(user.home)
    config = configure(user, mqtt={"url": f"mqtt://127.0.0.1:{broker.port}"})
    with broker.running() as mqtt:
        user.run("run", f"door={PRESENTER}", *config)
        wait_for(lambda: b"Presenter" in mqtt.latest().get("facetally/door/state", b""))
        user.run("people", "remove", "Presenter", *config)
        wait_for(lambda: not any(b"Presenter" in said for said in retained_on(mqtt).values()))
        wait_for(lambda: "facetally/door/face" not in mqtt.latest())
        assert any(b"Actor" in said for said in retained_on(mqtt).values())


def test_every_address_of_the_brokers_name_is_tried(user):
    (user.home / "hosts").write_text("::1 broker.test\n127.0.0.1 broker.test\n")
    user.wrapper = ["unshare", "-rm", "sh", "-c", 'mount --bind hosts /etc/hosts && exec "$@"', "-"]
    if subprocess.run([*user.wrapper, "true"], cwd=user.home, check=False).returncode != 0:
        pytest.skip("needs a mount namespace")
    broker = Broker(user.home)
    config = configure(user, mqtt={"url": f"mqtt://broker.test:{broker.port}"})
    with broker.running(), user.running("run", f"http://127.0.0.1:{free_port()}/", *config):
        wait_for(lambda: "MQTT broker" in text_of(user.log))
    assert "is connected" in text_of(user.log)


def test_a_broker_that_denies_everything_is_not_called_connected(user):
    broker = Broker(user.home, denying=True)
    mqtt = {"url": f"mqtt://127.0.0.1:{broker.guarded_port}", "username": "house"}
    config = configure(user, mqtt=mqtt | {"password": PASSWORD})
    with broker.running(), user.running("run", f"http://127.0.0.1:{free_port()}/", *config):
        wait_for(lambda: "let this user read and write facetally/#" in text_of(user.log))
    assert "is connected" not in text_of(user.log)


def test_webhooks_filter_retry_and_wait_for_no_silent_one(user, long_scene, serve):
    posts, released = [], threading.Event()

    def answer(request):
        body = request.rfile.read(int(request.headers["Content-Length"]))
        if request.path == "/silent-secret":
            released.wait()
            return
        posts.append((request.path, request.headers, body))
        first_try = [path for path, *_ in posts].count(request.path) == 1
        request.send_response(503 if request.path == "/flaky" and first_try else 204)
        request.end_headers()

    url = serve(answer)
    user.run("people", "rename", "Actor", "{source} Zoë")
    hooks = [
        {"url": f"{url}/silent-secret", "timeout": 0.3, "retries": 0},
        {"url": f"{url}/flaky", "events": ["arrived"], "state": "unknown"},
        {
            "url": f"{url}/phone",
            "people": ["{source} zoë"],
            "body": "scene",
            "headers": {"Title": "{name} {event} at {source}"},
        },
    ]
    try:
        with serving(user, "run", f"door={long_scene}", *configure(user, webhooks=hooks)) as api:
            wait_for(lambda: len(posts) == 3 and api.metric("webhook_dropped_total") == 3)
    finally:
        released.set()
    first, second = (json.loads(body) for path, _, body in posts if path == "/flaky")
    assert first == second and (first["event"], first["state"]) == ("arrived", "unknown")
    phone = [
        (headers["Title"].encode("latin-1").decode(), body[:2])
        for path, headers, body in posts
        if path == "/phone"
    ]
    assert phone == [
        (f"{{source}} Zoë {event} at door", b"\xff\xd8") for event in ("arrived", "departed")
    ]
    assert text_of(user.log).count("was not told") == 1 and "secret" not in text_of(user.log)
