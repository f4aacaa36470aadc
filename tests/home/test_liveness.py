"""A picture that is held up makes no visit."""

import json
import shutil

import cv2
import liveness
import pytest
from harness import (
    ACTOR,
    MODELS,
    PASSENGER,
    configure,
    ffmpeg,
    lines_so_far,
    looped,
    still,
    text_of,
    wait_for,
)
from listeners import Broker
from pictures import frames_of
from web import serving


@pytest.fixture
def door(user):
    liveness.use_folder(user)
    return user


def told(user, clip, *flags):
    lines = user.json("run", clip, "--visits", "-", *flags)
    return [(line["event"], line["name"], line.get("shows"), line["liveness"]) for line in lines]


def visit(checked):
    return [(event, "Presenter", None, checked) for event in ("arrived", "departed")]


PICTURE = ("picture", None, "Presenter", "picture")


def test_it_is_on_for_a_camera_and_off_for_a_file_unless_the_config_says(door):
    held_up = liveness.clip(door, "print.mp4")
    assert told(door, held_up, "--paced") == [PICTURE]
    assert told(door, held_up) == visit("unchecked")
    assert told(door, held_up, *configure(door, liveness=True)) == [PICTURE]
    sources = {"hall": {"url": str(held_up), "liveness": False}}
    assert told(door, "hall", *configure(door, liveness=True, sources=sources)) == visit(
        "unchecked"
    )
    assert door.names_in(held_up, *configure(door, liveness=True)) == ["Presenter"]


@pytest.mark.debian
def test_a_person_is_named_only_once_checked_and_at_most_a_moment_later(door):
    clip = liveness.clip(door, "real.mp4", held_up="0")

    def first_name(*flags):
        return next(
            event for event in door.json("run", clip, "--events", "-", *flags) if event["name"]
        )

    plain, checked = first_name(), first_name(*configure(door, liveness=True))
    assert (plain["liveness"], checked["liveness"]) == ("unchecked", "live")
    assert checked["time"] - plain["time"] <= 0.3


def test_a_grey_face_is_unchecked_and_arrives(door):
    night = liveness.clip(
        door,
        "night.mp4",
        held_up="0",
        after="format=gray,format=rgb24,lutrgb=b=val*0.5+110,format=yuv420p",
    )
    assert told(door, night, *configure(door, liveness=True)) == visit("unchecked")


def test_a_swap_is_noticed_both_ways(door):
    config = configure(door, liveness=True)
    to_picture = liveness.clip(door, "a.mp4", held_up="gt(t,1)", after="hflip", seconds=3)
    assert told(door, to_picture, *config) == [visit("live")[0], PICTURE, visit("live")[1]]
    to_person = liveness.clip(door, "b.mp4", held_up="lt(t,1)", seconds=3)
    assert told(door, to_person, *config) == [PICTURE, *visit("live")]


def test_a_person_does_not_inherit_the_name_of_a_picture_that_they_put_down(door):
    held_up = liveness.clip(door, "print.mp4", seconds=1.5)
    graph = "[0]settb=1/10[a];[1]fps=10,scale=480:360,setsar=1,crop=400:360,settb=1/10[b];[a][b]xfade=wipeleft:1:0.5,trim=duration=2.5"
    clip = ffmpeg(
        "-i", held_up, "-i", PASSENGER, "-filter_complex", graph, "-an", door.home / "a.mp4"
    )
    events = told(door, clip, *configure(door, liveness=True))
    assert PICTURE in events and not any(name for _, name, _, _ in events)


def test_nothing_is_learnt_from_a_picture(newcomer):
    liveness.use_folder(newcomer)
    newcomer.run("enroll", "Actor", still(ACTOR, 10, newcomer.home / "a.jpg"))
    bluish = ["-vf", "lutrgb=b=val+130,drawbox=h=25:color=blue:t=fill"]
    held_up = ffmpeg("-ss", 12, "-t", 3, "-i", ACTOR, "-an", *bluish, newcomer.home / "a.mp4")
    newcomer.run("run", held_up, "--learn", *configure(newcomer, liveness=True))
    assert newcomer.people() == {"Actor": 1}
    newcomer.run("run", held_up, "--learn")
    assert newcomer.people()["Actor"] > 1


def test_a_picture_is_nobodys_presence_and_opens_no_door(door, serve):
    posts = []

    def note(request):
        posts.append((request.path, request.headers["Title"]))
        request.send_response(204)
        request.end_headers()

    url, title = serve(note), {"Title": "{name}: {liveness}"}
    filters = {
        "all": {},
        "lock": {"people": ["Presenter"]},
        "known": {"state": "known"},
        "live": {"liveness": "live"},
        "asks": {"people": ["Presenter"], "events": ["picture"]},
    }
    hooks = [
        {"url": f"{url}/{path}", "headers": title} | wanted for path, wanted in filters.items()
    ]
    clip = looped(door, liveness.clip(door, "print.mp4"))
    broker = Broker(door.home)
    with broker.running() as mqtt:
        config = configure(
            door,
            sources={"door": str(clip)},
            webhooks=hooks,
            mqtt={"url": f"mqtt://127.0.0.1:{broker.port}"},
        )
        with serving(door, "run", *config) as api:
            (picture,) = wait_for(lambda: api.get("/api/presence")["pictures"])
            assert (picture["name"], picture["shows"]) == (None, "Presenter")
            assert api.get(picture["scene"]).startswith(b"\xff\xd8")
            assert api.get("/api/presence")["here"] == api.get("/api/presence")["last_seen"] == []
            assert api.get("/api/sightings") == []
            event = json.loads(wait_for(lambda: mqtt.latest().get("facetally/door/picture")))
            assert (event["event_type"], event["shows"]) == ("picture", "Presenter")
            state = json.loads(mqtt.latest()["facetally/door/state"])
            assert state == {"count": 0, "stranger": False, "last_person": None}
            wait_for(lambda: len(posts) >= 2)
    assert sorted(posts) == [
        (path, "A picture of Presenter: picture") for path in ("/all", "/asks")
    ]


def test_without_the_network_naming_goes_on_until_it_comes(user):
    folder = liveness.use_folder(user, with_network=False)
    (folder / liveness.FILE).write_text("broken")
    frames = user.home / "frames.jsonl"

    def seen():
        return {
            (face["name"], face["liveness"])
            for line in lines_so_far(frames)[-1:]
            for face in line["faces"]
        }

    with user.running(
        "run", looped(user, liveness.clip(user, "print.mp4")), "--paced", "--frames", frames
    ):
        wait_for(lambda: seen() == {("Presenter", "unchecked")})
        (folder / liveness.FILE).write_bytes(liveness.network())
        wait_for(lambda: seen() == {(None, "picture")})
    assert text_of(user.log).count("will be named like a person") == 1


def test_the_page_is_told_while_the_network_is_missing(user):
    folder = user.home / "models"
    shutil.copytree(MODELS, folder, ignore=shutil.ignore_patterns(liveness.FILE))
    user.env["FACETALLY_MODELS"] = str(folder)
    with serving(user, "run", looped(user, liveness.clip(user, "print.mp4")), "--paced") as api:
        wait_for(lambda: api.get("/api/status")["liveness_missing"])
        (folder / liveness.FILE).write_bytes(liveness.network())
        wait_for(lambda: not api.get("/api/status")["liveness_missing"])


def test_a_named_pack_asks_the_hub_for_it_and_works_without(user, serve):
    asked = []
    cache = user.home / "cache/facetally/models/yunet-sface"
    shutil.copytree(MODELS, cache)
    user.env["FACETALLY_MODELS"] = "yunet-sface"
    user.env["HF_ENDPOINT"] = serve(lambda got: (asked.append(got.path), got.send_error(403)))
    result = user.run("run", liveness.clip(user, "print.mp4", seconds=1), "--paced")
    assert "Presenter appears" in result.stdout
    assert result.stderr.count("cannot download minifasnet_v2.onnx") == 1
    assert asked[0].startswith("/garciafido/minifasnet-v2-anti-spoofing-onnx/resolve/d29c875")


def test_the_overlay_marks_a_picture(door):
    door.run(
        "run",
        liveness.clip(door, "print.mp4", seconds=1),
        "--output",
        "out.mp4",
        *configure(door, liveness=True),
    )
    *_, last = frames_of(door.home / "out.mp4")
    assert cv2.countNonZero(cv2.inRange(last, (230, 125, 200), (255, 175, 250))) > 1000
