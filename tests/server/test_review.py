"""Going through the faces that were seen: many corrections at once, suggestions, and undoing."""

import shutil

import pytest
from harness import ACTOR, PASSENGER, PRESENTER, configure, ffmpeg
from web import serving


@pytest.fixture(params=["file", "database"])
def curator(request, newcomer, archive):
    """The arguments for a gallery with the archive, in which the presenter has a name."""
    if request.param == "file":
        request.getfixturevalue("archivist")
        where = []
    else:
        where = ["--gallery", request.getfixturevalue("database")]
        newcomer.run("index", archive, *where)
    newcomer.run("enroll", "Presenter", PRESENTER, "--end", 1.2, *where)
    return where


def change(api, path, body, status=204):
    """Makes it, and returns what undoes it."""
    with api.open("POST", path, body) as reply:
        assert reply.status == status, reply.read()
        undo = reply.headers["Facetally-Undo"]
    return lambda: api.call("POST", f"/api/undo/{undo}", status=204)


def faces(api, query):
    return [face["sighting"] for face in api.get(f"/api/faces?{query}")]


def test_wrong_faces_come_first_and_many_are_corrected_as_one_step(newcomer, curator):
    with serving(newcomer, "serve", *curator) as api:
        right = faces(api, "person=1")
        group = api.get("/api/groups")[0]["id"]
        wrong = faces(api, f"group={group}")
        change(api, f"/api/groups/{group}/name", {"name": "Presenter"}, 200)
        people = api.get("/api/people")
        assert len(wrong) == len(right) == 3
        assert sorted(faces(api, "person=1&limit=3")) == sorted(wrong)
        assert api.get("/api/appearances") == [{"person": 1, "faces": 6, "files": 4, "visits": 0}]

        undo = change(api, "/api/sightings/reject", {"sightings": wrong[:1]})
        assert sorted(faces(api, f"person=1&like={wrong[0]}")) == sorted(wrong[1:])
        undo()
        moved = api.call(
            "POST", "/api/sightings/name", {"sightings": wrong, "name": "Passenger"}, status=201
        )
        assert moved["warnings"] == []
        assert sorted(faces(api, "person=1")) == sorted(right)
        assert len(api.get("/api/people/1")["rejections"]) == 1
        assert newcomer.names_in(PASSENGER, *curator) == ["Passenger"]
        assert api.get("/api/people")[0]["samples"] < people[0]["samples"]

        undo = change(
            api, "/api/sightings/name", {"sightings": right[:1], "name": "Presenter"}, 200
        )
        assert [(face["sighting"], face["confirmed"]) for face in api.get("/api/faces?person=1")][
            -1
        ] == (right[0], True)
        undo()
        assert faces(api, "person=1") == right
        for sightings, status in ([], 400), (list(range(501)), 400), ([right[0], 999], 404):
            api.call("POST", "/api/sightings/reject", {"sightings": sightings}, status=status)
        assert faces(api, "person=1") == right


def test_groups_are_hidden_merged_and_split_and_each_is_undone(newcomer, curator):
    with serving(newcomer, "serve", *curator) as api:
        before = api.get("/api/groups")
        passenger, actor = (group["id"] for group in before)
        undo = change(api, "/api/groups/hide", {"groups": [passenger]})
        later = newcomer.home / "later.mp4"
        newcomer.run("index", shutil.copy(PASSENGER, later), *curator)
        assert [(group["id"], group["tracks"]) for group in api.get("/api/groups?hidden=1")] == [
            (passenger, 4)
        ]
        assert [group["id"] for group in api.get("/api/groups?hidden=0")] == [actor]
        newcomer.run("index", "--forget", later, *curator)
        undo()
        assert api.get("/api/groups?hidden=0") == before

        apart = api.get("/api/stretches?group=" + str(passenger))[0]
        assert apart["file"].endswith("car.mp4")
        undo_split = change(
            api, f"/api/groups/{passenger}/split", {"sightings": [apart["sighting"]]}, 201
        )
        split = api.get("/api/groups")
        (alone,) = {group["id"] for group in split} - {passenger, actor}
        assert "different people" in api.call(
            "POST", "/api/groups/merge", {"groups": [alone], "into": actor, "ask": True}, status=428
        )
        change(api, "/api/groups/merge", {"groups": [alone], "into": passenger, "ask": True})()
        assert api.get("/api/groups") == split
        undo_split()
        assert api.get("/api/groups") == before


def test_a_suggestion_that_was_refused_is_not_made_again(archivist):
    archivist.run("enroll", "Presenter", PRESENTER, "--end", 1.2)
    with serving(archivist, "serve", *configure(archivist, threshold=0.001)) as api:
        (suggestion,) = api.get("/api/suggestions")
        assert suggestion["name"] == "Presenter" and api.get("/api/suggestions?person=2") == []
        undo = change(api, f"/api/groups/{suggestion['id']}/reject", {"person": 1})
        assert api.get("/api/suggestions") == []
        undo()
        change(api, "/api/groups/hide", {"groups": [suggestion["id"]]})
        assert api.get("/api/suggestions") == []


def test_yes_to_a_suggestion_names_poor_faces_but_does_not_enroll_them(newcomer):
    newcomer.run("enroll", "Presenter", PRESENTER, "--end", 1.2)
    poor = ffmpeg(
        "-ss",
        1.2,
        "-i",
        PRESENTER,
        "-vf",
        "scale=-2:110,gblur=sigma=1.7",
        newcomer.home / "poor.mp4",
    )
    newcomer.run("index", poor)
    before = newcomer.people()
    with serving(newcomer, "serve", *configure(newcomer, threshold=0.001)) as api:
        (group,) = api.get("/api/groups")
        said = api.call("POST", f"/api/groups/{group['id']}/confirm", {"person": 1}, status=200)
        assert (said["added"], said["warnings"]) == (0, [])
        assert len(faces(api, "person=1")) == group["tracks"]
        api.call("POST", f"/api/groups/{group['id']}/confirm", {"person": 9}, status=404)
    assert newcomer.people() == before


def test_a_name_for_faces_that_are_unlike_its_owner_raises_a_question(archivist):
    archivist.run("enroll", "Presenter", PRESENTER, "--end", 1.2)
    before = archivist.people()
    with serving(archivist, "serve") as api:
        group = api.get("/api/groups")[0]["id"]
        members = faces(api, f"group={group}")
        body = {"name": "Presenter", "sightings": members, "ask": True}
        for path in f"groups/{group}", f"sightings/{members[0]}", "sightings":
            assert "do not look like" in api.call("POST", f"/api/{path}/name", body, status=428)
        assert faces(api, f"group={group}") == members
    assert archivist.people() == before


def test_merging_people_who_look_unlike_raises_a_question(user):
    user.run("enroll", "Again", ACTOR, "--start", 13)
    with serving(user, "serve") as api:
        assert "two people" in api.call(
            "POST", "/api/people/1/merge", {"into": 2, "ask": True}, status=428
        )
        api.call("POST", "/api/people/3/merge", {"into": 1, "ask": True})
    assert "look like two people" in user.run("people", "merge", "Actor", "Presenter").stderr


def test_any_dates_and_handles_on_the_command_line(archivist):
    archivist.run("enroll", "Presenter", PRESENTER, "--end", 1.2)
    archivist.run("enroll", "Passenger", PASSENGER)

    def found(*args):
        return [
            (line["name"], line["start"], line["end"])
            for line in archivist.json("find", *args, "--json")
        ]

    assert (
        len(found("Presenter", "Passenger")) == 1
        and len(found("Presenter", "Passenger", "--any")) == 6
    )
    day = ["--since", "2011-07-08", "--until", "2011-07-08"]
    ((_, start, end),) = found("Presenter", *day)
    assert found("Presenter", *day, "--handles", 0.5) == [
        ("Presenter", pytest.approx(start - 0.5), pytest.approx(end + 0.5))
    ]
    assert found("Presenter", *day, "--handles", 60) == [
        ("Presenter", 0, pytest.approx(4, abs=0.1))
    ]
    for wrong in (
        ["--since", "8/7/2011"],
        ["--since", "2011-02-30"],
        ["--since", "2012-01-01", *day[2:]],
        ["--handles", "-1"],
    ):
        assert wrong[0][2:] in archivist.refused("find", *wrong, status=2)
