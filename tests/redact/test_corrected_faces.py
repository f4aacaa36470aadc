"""What the user said of a file's faces counts when that file is redacted."""

import contextlib
import json
import sqlite3

import pytest
from archive_files import ARRIVES_S
from harness import ACTOR, PASSENGER, PRESENTER, configure, ffmpeg, overlap
from web import serving


@pytest.fixture
def editor(archivist):
    archivist.run("enroll", "Presenter", PRESENTER, "--end", 1.2)
    return archivist


def clear_tracks(user, file, *flags):
    """The boxes of each face that a new plan does not cover."""
    plan = user.home / "plan.json"
    plan.unlink(missing_ok=True)
    user.run("redact", file, "--plan", plan, *flags)
    tracks = json.loads(plan.read_text())["tracks"]
    return [
        track["boxes"] for track in tracks if not track["covered"] and not track.get("doubtful")
    ]


def left_clear(*args):
    return [boxes[0]["box"] for boxes in clear_tracks(*args)]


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


def test_confirming_a_track_that_ran_over_two_people_shows_only_the_one_who_was_seen(
    editor, archive
):
    clip = archive / "late.mp4"
    with serving(editor, "serve") as api:
        (face,) = (face for face in api.get("/api/faces?person=1") if face["time"] > 0.5)
        confirm(api, [face], "Presenter")
    # The index misses a handover only between small faces, so the passenger's part is added here.
    with contextlib.closing(sqlite3.connect(editor.sightings)) as database, database:
        database.execute(
            "UPDATE sightings SET (time_s, length_s, best_s, x, y, width, height) = (SELECT 0, 3,"
            " best_s, x, y, width, height FROM sightings WHERE file_id = ?1 AND id != ?2)"
            " WHERE id = ?2",
            (face["file_id"], face["sighting"]),
        )
    (boxes,) = clear_tracks(editor, clip, "--keep", "Presenter")
    assert boxes[0]["time"] >= ARRIVES_S - 0.05
    editor.run("enroll", "Passenger", PASSENGER, "--start", 2)
    (boxes,) = clear_tracks(editor, clip, "--hide", "Passenger")
    assert boxes[0]["time"] >= ARRIVES_S - 0.05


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
    editor.run("enroll", "Actor", ACTOR, "--end", 2)
    assert len(left_clear(editor, clip, "--hide", "Actor")) == 1


def test_a_rejected_face_is_kept_only_as_who_it_really_is(editor, archive):
    clip = archive / "late.mp4"
    assert len(left_clear(editor, clip, "--keep", "Presenter")) == 1
    with serving(editor, "serve") as api:
        sightings = [face["sighting"] for face in api.get("/api/faces?person=1")]
        api.call("POST", "/api/sightings/reject", {"sightings": sightings}, status=204)
    assert left_clear(editor, clip, "--keep", "Presenter") == []
    editor.run("enroll", "Twin", PRESENTER, "--start", 1.2)
    assert len(left_clear(editor, clip, "--keep", "Twin")) == 1


def test_a_rejected_face_stays_covered_when_one_like_it_is_confirmed(editor, archive):
    clip = archive / "late.mp4"
    with serving(editor, "serve") as api:
        faces = api.get("/api/faces?person=1")
        (rejected,) = (face for face in faces if face["time"] > 0.5)
        api.call("POST", "/api/sightings/reject", {"sightings": [rejected["sighting"]]}, status=204)
        confirm(api, [face for face in faces if face != rejected], "Presenter")
    assert "Presenter" in editor.names_in(clip)
    assert left_clear(editor, clip, "--keep", "Presenter") == []


def test_covering_everyone_needs_no_sightings(editor, archive):
    editor.sightings.write_bytes(b"damaged" * 1000)
    editor.run("redact", archive / "photo.jpg", "--output", "out.jpg")
    assert editor.names_in(editor.home / "out.jpg") in ([], [None])
    keep = ["--keep", "Presenter", "--output", "kept.jpg"]
    assert editor.sightings.name in editor.refused("redact", archive / "photo.jpg", *keep)
