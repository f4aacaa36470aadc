"""A plan is written, edited and followed."""

import json
import shutil

import pytest
from harness import PRESENTER, still
from pictures import covered_frames
from web import serving

SPOT = [420, 250, 80, 80]  # No face is there.


@pytest.fixture(scope="module")
def written(reader, scene, tmp_path_factory):
    file = tmp_path_factory.mktemp("plan") / "plan.json"
    reader.run("redact", scene, "--keep", "Actor", "--plan", file)
    return file.read_text()


@pytest.fixture
def plan(written):
    return json.loads(written)


def save(user, plan):
    (user.home / "plan.json").write_text(plan if isinstance(plan, str) else json.dumps(plan))
    return "--plan", "plan.json", "--output", "out.mp4"


def track_of(plan, name):
    return max(
        (track for track in plan["tracks"] if track["name"] == name),
        key=lambda track: track["boxes"][-1]["time"] - track["boxes"][0]["time"],
    )


def test_a_plan_lists_who_is_covered(plan):
    faces = {
        (track["name"], track["covered"]) for track in plan["tracks"] if "doubtful" not in track
    }
    assert faces == {("Actor", False), ("Presenter", True), (None, True)}
    assert plan["file"] | {"fingerprint": ""} == {
        "name": "scene.mp4",
        "fingerprint": "",
        "width": 1200,
        "height": 360,
        "seconds": 1.2,
    }


def test_an_edited_plan_is_followed_without_models_or_people(newcomer, scene, plan):
    actor, presenter = track_of(plan, "Actor"), track_of(plan, "Presenter")
    actor["covered"], presenter["covered"] = True, False
    plan["tracks"].append({"boxes": [{"time": 0.21, "box": SPOT}, {"time": "0:00.6", "box": SPOT}]})
    newcomer.env["FACETALLY_MODELS"] = "nowhere"
    text = "\ufeff// Mine\r\n" + json.dumps(plan, indent=1).replace("\n", "\r\n")
    newcomer.run("redact", scene, *save(newcomer, text), "--style", "solid", "--keep", "actor")
    out = newcomer.home / "out.mp4"
    assert all(covered_frames(scene, out, actor["boxes"][0]["box"]))
    assert not any(covered_frames(scene, out, presenter["boxes"][0]["box"]))
    assert [n for n, covered in enumerate(covered_frames(scene, out, SPOT)) if covered] == list(
        range(5, 16)
    )
    assert (newcomer.home / "plan.json").read_bytes() == text.encode()


def test_a_plan_is_never_overwritten_nor_used_for_something_else(user, scene, written):
    flags = save(user, written)
    assert "may hold your edits" in user.refused("redact", scene, "--plan", "plan.json")
    assert "made for another file" in user.refused("redact", PRESENTER, *flags)
    assert "other people" in user.refused("redact", scene, *flags, "--hide", "Actor", status=2)
    shutil.copy(scene, user.home / "in.mp4")
    assert "in.mp4" in user.refused("redact", "in.mp4", "--plan", "in.mp4", "--output", "out.mp4")
    assert "nothing would be searched" in user.refused(
        "redact", scene, *flags, "--exhaustive", status=2
    )
    assert "give an output" in user.refused("redact", scene, status=2)
    assert (user.home / "plan.json").read_text() == written and not (user.home / "out.mp4").exists()


def keys(*times, box=SPOT):
    return json.dumps({"boxes": [{"time": time, "box": box} for time in times]})


def test_a_malformed_plan_is_refused_with_its_place(newcomer, scene, plan):
    head = json.dumps(plan | {"tracks": []})[:-2]
    for track, words in {
        '{"coverd": true}': 'tracks[0] must have no key "coverd"',
        '{"covered": "no"}': "tracks[0].covered must be true or false",
        '{"covered": true, "covered": false}': '"covered" is given twice',
        keys(0.5): "two boxes at least",
        keys(0.5, 0.2): "tracks[0].boxes[1].time must not be earlier",
        keys(20, 25): "before the clip ends, at 1.2 seconds",
        keys(0, 25): "before the clip ends",
        keys("0,5", 1): "must be a time",
        keys(0, 1, box=[0.1, 0.1, 0.2, 0.2]): "not in shares",
        keys(0, 1, box=[1300, 0, 50, 50]): "reach into the picture, which is 1200x360",
        keys(0, 1, box=[0, 0, 1e8, 50]): "near the picture",
        keys(0, 1, box=[1, 2, 3]): "[left, top, width, height]",
        keys(0, 1) + ",": "not valid JSON at line 1",
        "[" * 100_000: "nested deeper",
    }.items():
        assert words in newcomer.refused("redact", scene, *save(newcomer, head + track + "]}"))
    slabs = ",".join([keys(0, 1, box=[0, 0, 1200, 360])] * 51)
    assert "over 50 times" in newcomer.refused(
        "redact", scene, *save(newcomer, head + slabs + "]}")
    )
    assert "not a plan" in newcomer.refused("redact", scene, *save(newcomer, "[]"))
    assert not (newcomer.home / "out.mp4").exists()


def test_the_api_gives_a_plan_and_follows_it(user):
    photo = still(PRESENTER, 2, user.home / "a.png")
    with serving(user, "serve") as api:
        plan = api.upload("/api/redact/plan", photo, keep="Presenter")
        (track,) = (track for track in plan["tracks"] if "doubtful" not in track)
        assert (plan["file"]["name"], track["name"], track["covered"]) == (
            "a.png",
            "Presenter",
            False,
        )
        for covered, names in (False, ["Presenter"]), (True, []):
            track["covered"] = covered
            text = json.dumps(plan) + " " * 10_000
            copy = api.upload("/api/redact", photo, plan=text, style="solid")
            assert [
                face["name"] for face in api.upload("/api/identify", ("b.jpg", copy))["faces"]
            ] == names
