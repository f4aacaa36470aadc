"""Cameras, the broker and webhooks that are set up through the API."""

import json
import re
from urllib.parse import quote

import pytest
from cameras import MjpegCamera, send
from harness import ACTOR, PRESENTER, configure, lines_so_far, still, text_of, wait_for
from listeners import PASSWORD, Broker
from ports import free_port
from web import TOKEN, read_jpeg, serving

DOOR = "/api/settings/sources/door"
NOWHERE = "rtsp://127.0.0.1:9/main"


def settings_file(user):
    return user.gallery.with_suffix(".db.settings")


def sources(api):
    return {source["source"]: source for source in api.get("/api/sources")}


def names_at(api, name):
    return [face["name"] for face in sources(api)[name]["faces"]]


@pytest.mark.debian
def test_a_camera_is_added_changed_and_removed_and_no_other_is_disturbed(user):
    door, yard = MjpegCamera(user.home), MjpegCamera(user.home)
    config = configure(user, liveness=False)
    with (
        door.showing(PRESENTER, 480),
        yard.showing(PRESENTER, 480),
        serving(user, "serve", *config) as api,
    ):
        for name, camera in ("yard", yard), ("door", door):
            api.call("PUT", f"/api/settings/sources/{name}", {"url": camera.url})
            wait_for(lambda name=name: names_at(api, name) == ["Presenter"])
        before = sources(api)
        with api.open("GET", "/api/sources/1/stream") as stream:
            read_jpeg(stream)
            keys = api.get("/api/settings")["sources"][1]["keys"]
            api.call("PUT", DOOR, keys | {"ignore": [[0, 0, 1, 1]], "rotate": 90})
            wait_for(lambda: sources(api)["door"]["height"] == 480)
            assert sources(api)["door"]["index"] == 1 and names_at(api, "door") == []
            read_jpeg(stream)
            api.call("DELETE", DOOR, status=204)
            stream.read()  # It ends.
        after = sources(api)
        assert list(after) == ["yard"] and after["yard"]["frames"] > before["yard"]["frames"]
        assert after["yard"]["faces"][0]["track"] == before["yard"]["faces"][0]["track"]
        assert "yard: " not in text_of(user.log)
        api.call("DELETE", DOOR, status=404)
    assert settings_file(user).stat().st_mode & 0o777 == 0o600


def test_run_reads_them_and_only_one_process_watches(user):
    door, events = MjpegCamera(user.home), user.home / "events.jsonl"
    config = configure(user, liveness=False)
    with door.showing(PRESENTER, 480):
        with serving(user, "serve", *config) as api:
            api.call("PUT", DOOR, {"url": door.url})
            second = user.start("run", *config, "--events", events, "--output", "{source}.mp4")
            assert "Another facetally watches" in second.stderr.readline()
            assert lines_so_far(events) == []
        with second:
            try:
                wait_for(
                    lambda: any(line.get("name") == "Presenter" for line in lines_so_far(events))
                )
                with serving(user, "serve", *config) as api:
                    assert api.get("/api/settings")["elsewhere"] and sources(api) == {}
                    api.call("PUT", DOOR, {"url": door.url, "threshold": 0.5})
                    wait_for((user.home / "door-2.mp4").exists)
            finally:
                second.terminate()
        assert second.returncode == 0 and (user.home / "door.mp4").stat().st_size > 0
        with user.running("run", "door", *config):
            wait_for(lambda: "Presenter" in text_of(user.log))
    assert "overwrite" in user.refused("run", PRESENTER, "--events", settings_file(user))


@pytest.mark.debian
def test_wrong_keys_are_refused_by_name_and_nothing_is_saved(newcomer):
    newcomer.env["SECRET"] = "of the environment"
    local = [
        ACTOR,
        "a.mp4",
        f"file://{ACTOR}",
        "FILE:///etc/passwd",
        "concat://a|b",
        "-",
        "/dev/stdin",
        "/dev/v4l/../../etc/passwd",
        "rtsp://",
        "${HOME}/a.mp4",
    ]
    cases = [(DOOR, {"url": str(url)}, "url") for url in local] + [
        (DOOR, {}, "url"),
        (DOOR, {"url": NOWHERE, "substream": f"file://{ACTOR}"}, "substream"),
        (DOOR, {"url": NOWHERE, "rotate": 45}, "rotate"),
        (DOOR, {"url": NOWHERE, "ignore": [[0, 0, 2, 1]]}, "ignore"),
        (DOOR, {"url": NOWHERE, "stream": {"ca_file": "/etc/passwd"}}, "stream.ca_file"),
        (DOOR, {"url": NOWHERE, "colour": "red"}, None),
        (DOOR, b"[1]", None),
        (DOOR, b'{"url":' + b"[" * 3000 + b"]" * 3000 + b"}", None),
        ("/api/settings/sources/%20", {"url": NOWHERE}, "name"),
        ("/api/settings/webhooks/a", {"url": "file:///etc/passwd"}, "url"),
        ("/api/settings/webhooks/a", {"url": "http://127.0.0.1:9", "events": ["test"]}, "events"),
        ("/api/settings/mqtt", {"url": "http://127.0.0.1:9"}, "url"),
        ("/api/settings/mqtt", {"url": "mqtts://127.0.0.1:9", "ca_file": "/etc/passwd"}, "ca_file"),
    ]
    with serving(newcomer, "serve") as api:
        for path, keys, field in cases:
            for method, route in ("PUT", path), ("POST", path + "/try"):
                with api.open(method, route, keys) as reply:
                    assert (reply.status, reply.headers["Facetally-Field"]) == (400, field), keys
        assert not list(newcomer.home.glob("data/**/*settings*"))

        # As it is pasted, and under a name that is only text.
        name = 'Tür & "gate": #1'
        api.call(
            "PUT",
            f"/api/settings/sources/{quote(name, safe='')}",
            {"url": f" {NOWHERE}?a=${{SECRET}}\n", "substream": ""},
        )
        assert list(sources(api)) == [name]
    assert json.loads(settings_file(newcomer).read_text())["sources"] == {
        name: {"url": NOWHERE + "?a=${SECRET}"}
    }
    settings_file(newcomer).write_text("{")
    assert "is damaged" in newcomer.refused("serve", "--listen", 0)
    assert settings_file(newcomer).read_text() == "{"


def test_secrets_never_come_back_and_go_to_no_other_host(newcomer, serve):
    heard = []

    def hook(request):
        heard.append((request.path, request.headers["Authorization"]))
        send(request, b"")

    first, second = serve(hook), serve(hook)
    saved = {
        DOOR: {
            "url": "rtsp://admin:s3cret/@x@127.0.0.1:9/main?pwd=s3cret",
            "substream": "rtsp://127.0.0.1:9/user=a&password=s3cret",
        },
        "/api/settings/webhooks/phone": {
            "url": first + "/s3cret@s3cret",
            "headers": {"Authorization": "s3cret"},
        },
        "/api/settings/mqtt": {
            "url": "mqtt://127.0.0.1:9",
            "username": "house",
            "password": "s3cret",
        },
    }
    newcomer.env["FACETALLY_TOKEN"] = TOKEN
    with serving(newcomer, "serve") as api:
        for path, keys in saved.items():
            api.call("PUT", path, keys, status=401)
            foreign = {"Authorization": f"Bearer {TOKEN}", "Origin": "http://other.example"}
            api.call("PUT", path, keys, foreign, status=403)
        api.headers["Authorization"] = f"Bearer {TOKEN}"
        for path, keys in saved.items():
            shown = api.call("PUT", path, keys)
        before = settings_file(newcomer).read_text()
        masked = [shown["sources"][0]["keys"], shown["webhooks"][0]["keys"], shown["mqtt"]["keys"]]
        for path, keys in zip(saved, masked, strict=True):
            api.call("PUT", path, keys)
            moved = keys | {
                "url": re.sub(r":\d+", second[second.rindex(":") :], keys["url"]).removesuffix(
                    "/***"
                )
            }
            assert "typed again" in api.call("PUT", path, moved, status=400)
            assert "typed again" in api.call("POST", path + "/try", moved, status=400)
        assert settings_file(newcomer).read_text() == before
        api.call("POST", "/api/settings/webhooks/phone/try", masked[1], status=204)
        assert ("/s3cret@s3cret", "s3cret") in heard
        failure = api.call("POST", DOOR + "/try", masked[0], status=422)
        everything = [shown, failure, api.get("/api/sources"), api.get("/metrics")]
    assert "s3cret" not in str(everything) + text_of(newcomer.log)


def test_what_the_config_sets_is_locked_and_that_file_is_left_alone(newcomer):
    config = configure(
        newcomer,
        sources={"Door": "rtsp://a:s3cret@127.0.0.1:9/1"},
        mqtt={"url": "mqtt://127.0.0.1:9", "password": "s3cret"},
        webhooks=["http://127.0.0.1:9/s3cret"],
    )
    before = (newcomer.home / "home.yaml").read_bytes()
    with serving(newcomer, "run", *config) as api:
        for path, url in (DOOR, NOWHERE), ("/api/settings/mqtt", "mqtt://127.0.0.1:9"):
            assert "config file" in api.call("PUT", path, {"url": url}, status=409)
            assert "config file" in api.call("DELETE", path, status=409)
        shown = api.call("PUT", "/api/settings/sources/yard", {"url": NOWHERE})
        assert [source["locked"] for source in shown["sources"]] == [True, False]
        assert (
            shown["mqtt"]["locked"]
            and shown["webhooks"][0]["locked"]
            and "s3cret" not in str(shown)
        )
        assert list(sources(api)) == ["Door", "yard"]
    assert (newcomer.home / "home.yaml").read_bytes() == before


def test_a_snapshot_is_polled_and_its_certificate_can_be_trusted(user, serve):
    jpeg = still(PRESENTER, 2, user.home / "snapshot.jpg").read_bytes()
    url = (
        serve(
            lambda request: send(
                request, jpeg, Content_Type="image/jpeg", Content_Length=len(jpeg)
            ),
            tls=True,
        )
        + "/a.jpg"
    )
    with serving(user, "serve") as api:
        assert "could not be verified" in api.call("POST", DOOR + "/try", {"url": url}, status=422)
        keys = {"url": url, "stream": {"trust": [api.last_error["trust"]]}}
        assert api.call("POST", DOOR + "/try", keys)["picture"].startswith("data:image/jpeg")
        api.call("PUT", DOOR, {"url": url})
        wait_for(lambda: sources(api)["door"]["state"] == "failed")
        api.call("PUT", DOOR, keys)
        wait_for(lambda: sources(api)["door"]["frames"] > 1)
        api.call("PUT", "/api/settings/sources/unplugged", {"url": 99})
        wait_for(lambda: sources(api)["unplugged"]["trouble"])
        assert sources(api)["unplugged"]["state"] == "connecting"


def test_a_saved_broker_is_cleared_of_whoever_is_removed_and_when_it_is_left(user, serve):
    broker, door, posts = Broker(user.home), MjpegCamera(user.home), []
    mqtt = {
        "url": f"mqtt://127.0.0.1:{broker.guarded_port}",
        "username": "house",
        "password": PASSWORD,
    }
    with broker.running() as heard:
        with door.showing(PRESENTER, 480), serving(user, "serve") as api:
            api.call(
                "POST",
                "/api/settings/mqtt/try",
                {"url": f"mqtt://127.0.0.1:{free_port()}"},
                status=422,
            )
            api.call("PUT", DOOR, {"url": door.url})
            api.call("PUT", "/api/settings/mqtt", mqtt)
            wait_for(lambda: "Actor" in str(heard.latest()))
            api.call("DELETE", "/api/settings/mqtt", status=204)
            wait_for(
                lambda: (
                    "Actor" not in str(heard.latest())
                    and "facetally/door/state" not in heard.latest()
                )
            )
            api.call("PUT", "/api/settings/mqtt", mqtt)
            wait_for(lambda: "Actor" in str(heard.latest()))
        user.run("people", "remove", "Actor")
        wait_for(lambda: "Actor" not in str(heard.latest()))

        # Going through a file tells neither the broker nor a webhook.
        document = json.loads(settings_file(user).read_text())
        document["webhooks"] = {"bell": {"url": serve(posts.append)}}
        settings_file(user).write_text(json.dumps(document))
        before = len(heard.heard)
        user.run("run", PRESENTER, "--visits", "visits.jsonl", "--listen", 0)
        assert posts == [] and len(heard.heard) == before


def test_a_webhook_follows_its_people_and_adding_overwrites_none(user):
    keys = {"url": "http://127.0.0.1:9/hook", "people": ["presenter", "Actor"]}
    with serving(user, "serve") as api:
        new = {"If-None-Match": "*"}
        api.call("PUT", "/api/settings/webhooks/Phone", keys, new)
        assert "this name" in api.call("PUT", "/api/settings/webhooks/phone", keys, new, status=409)
        user.run("people", "rename", "Presenter", "Pat")
        api.call("DELETE", "/api/people/1", status=204)
        assert api.get("/api/settings")["webhooks"][0]["keys"]["people"] == ["Pat", "(removed)"]


def test_one_saved_camera_runs_alone_and_an_edit_does_not_end_its_recording(user):
    camera = MjpegCamera(user.home)
    with camera.showing(PRESENTER, 320):
        with serving(user, "serve") as api:
            for name in "door", "hall":
                api.call("PUT", f"/api/settings/sources/{name}", {"url": camera.url})
        with serving(user, "run", "door") as api:
            assert [source["source"] for source in api.get("/api/sources")] == ["door"]
            api.call("DELETE", "/api/settings/sources/hall", status=204)
        with serving(user, "run", "--output", "seen.mp4") as api:
            wait_for(lambda: api.names() == ["Presenter"])
            api.call("PUT", "/api/settings/sources/door", {"url": camera.url, "liveness": False})
            wait_for(lambda: api.names() == ["Presenter"])
    assert sorted(file.name for file in user.home.glob("seen*")) == ["seen-door-2.mp4", "seen.mp4"]
