"""What the user said of a file's faces counts when that file is redacted."""

import json

import pytest
from harness import PRESENTER, configure, ffmpeg, overlap
from web import serving


@pytest.fixture
def editor(archivist):
    archivist.run("enroll", "Presenter", PRESENTER, "--end", 1.2)
    return archivist


def left_clear(user, file, *flags):
    """The first box of each face that a new plan does not cover, from left to right."""
    plan = user.home / "plan.json"
    plan.unlink(missing_ok=True)
    user.run("redact", file, "--plan", plan, *flags)
    tracks = json.loads(plan.read_text())["tracks"]
    return sorted(
        track["boxes"][0]["box"]
        for track in tracks
        if not track["covered"] and not track.get("doubtful")
    )


def ids(things):
    return {thing["id"] for thing in things}


def confirm(api, faces, name):
    sightings = [face["sighting"] for face in faces]
    api.call("POST", "/api/sightings/name", {"sightings": sightings, "name": name})


@pytest.mark.parametrize("name", ["scene.mp4", "photo.jpg"])
def test_a_confirmed_face_is_kept_though_the_vote_is_unsure(editor, archive, name):
    keep = ["--keep", "Presenter", *configure(editor, threshold=0.0001)]
    assert left_clear(editor, archive / name, *keep) == []
    with serving(editor, "serve") as api:
        faces = api.get("/api/faces?person=1")
        confirm(api, faces, "Presenter")
    (box,) = left_clear(editor, archive / name, *keep)
    assert max(overlap(box, face["box"]) for face in faces) > 0.4


def test_confirming_one_twin_does_not_show_the_other(newcomer):
    twice = ["-filter_complex", "crop=400:360,split[a][b];[a][b]hstack", "-an"]
    clip = ffmpeg("-ss", 1.2, "-i", PRESENTER, *twice, "-t", 1, newcomer.home / "twins.mp4")
    newcomer.run("enroll", "Presenter", PRESENTER, "--end", 1.2)
    newcomer.run("index", clip)
    with serving(newcomer, "serve") as api:
        owners = ["person=1", *(f"group={group['id']}" for group in api.get("/api/groups"))]
        faces = [face for owner in owners for face in api.get(f"/api/faces?{owner}")]
        assert len(faces) == 2
        confirm(api, [max(faces, key=lambda face: face["box"][0])], "Presenter")
    (box,) = left_clear(
        newcomer, clip, "--keep", "Presenter", *configure(newcomer, threshold=0.0001)
    )
    assert box[0] > 400


def test_a_face_of_a_named_group_is_hidden_by_its_name_but_not_shown_by_it(editor, archive):
    clip = archive / "car.mp4"
    assert len(left_clear(editor, clip, "--hide", "Presenter")) == 1
    with serving(editor, "serve") as api:
        group = api.get("/api/groups")[0]["id"]
        own = api.get("/api/people/1")["faces"]
        api.call("POST", f"/api/groups/{group}/name", {"name": "Presenter"})
        # Without these samples, only the user's word says who the passenger is.
        for sample in ids(api.get("/api/people/1")["faces"]) - ids(own):
            api.call("DELETE", f"/api/people/1/samples/{sample}", status=204)
        assert len(api.get("/api/faces?person=1")) == 6
    assert editor.names_in(clip) == [None]
    assert left_clear(editor, clip, "--hide", "Presenter") == []
    assert left_clear(editor, clip, "--keep", "Presenter") == []


def test_a_rejected_face_is_kept_only_as_who_it_really_is(editor, archive):
    clip = archive / "late.mp4"
    assert len(left_clear(editor, clip, "--keep", "Presenter")) == 1
    with serving(editor, "serve") as api:
        sightings = [face["sighting"] for face in api.get("/api/faces?person=1")]
        api.call("POST", "/api/sightings/reject", {"sightings": sightings}, status=204)
    assert left_clear(editor, clip, "--keep", "Presenter") == []
    editor.run("enroll", "Twin", PRESENTER, "--start", 1.2)
    assert len(left_clear(editor, clip, "--keep", "Twin")) == 1


def test_covering_everyone_needs_no_sightings(editor, archive):
    editor.sightings.write_bytes(b"damaged" * 1000)
    editor.run("redact", archive / "photo.jpg", "--output", "out.jpg")
    assert editor.names_in(editor.home / "out.jpg") in ([], [None])
    keep = ["--keep", "Presenter", "--output", "kept.jpg"]
    assert editor.sightings.name in editor.refused("redact", archive / "photo.jpg", *keep)
