"""What a removal takes, what it leaves, and what it says."""

import json
import resource
import shutil

from archive_files import stretches
from harness import ACTOR, PASSENGER, PRESENTER
from stored import rows
from web import serving


def count_tracks(user):
    return sum(group["tracks"] for group in user.json("groups", "--json")[0])


def test_strangers_stay_even_under_a_pack_that_finds_everyone_alike(newcomer, archive):
    newcomer.env["FACETALLY_MODELS"] = "classic"
    newcomer.run("index", archive)
    newcomer.run("enroll", "Pat", PRESENTER, "--end", 1.2)
    strangers = count_tracks(newcomer)
    assert strangers > 1 and "indexed track" in newcomer.run("people", "remove", "Pat").stdout
    assert count_tracks(newcomer) == strangers


def test_a_name_that_is_taken_back_leaves_its_tracks_in_their_group(archivist):
    groups = archivist.json("groups", "--json")[0]
    archivist.run("enroll", "Wrong", PRESENTER, "--end", 1.2)
    assert len(stretches(archivist, "Wrong")) == 3
    said = archivist.run("people", "remove", "Wrong", "--source", PRESENTER).stdout
    assert "took the name off 3 sightings" in said
    assert archivist.people() == {} and archivist.json("groups", "--json")[0] == groups


def test_naming_a_group_is_taken_back_by_its_id(archivist):
    archivist.run("enroll", "Al", ACTOR, "--start", 9, "--end", 10)
    groups, people = archivist.json("groups", "--json")[0], archivist.people()
    archivist.run("enroll", "Al", "--group", groups[0]["id"])
    archivist.run("people", "remove", "Al", "--group", groups[0]["id"])
    assert archivist.people() == people and archivist.json("groups", "--json")[0] == groups


def test_they_are_covered_in_the_scenes_of_other_visits(user, scene):
    user.run("run", scene, "--listen", 0)
    with serving(user, "serve") as api:

        def names_in_scenes():
            visits = {one["visit"]: one["name"] for one in api.get("/api/visits")}
            files = {user.home / f"{visit}.jpg": name for visit, name in visits.items()}
            for file in files:
                file.write_bytes(api.get(f"/api/visits/{file.stem}/scene"))
            return {name: set(user.names_in(file)) - {None} for file, name in files.items()}

        assert names_in_scenes()["Actor"] == {"Actor", "Presenter"}
        others = len(api.get("/api/visits")) - 1
        with api.open("DELETE", "/api/people/2") as reply:
            gone = json.loads(reply.headers["Facetally-Removed"])
        assert (gone["sightings"], gone["tracks"], gone["scenes"]) == (1, 0, others)
        user.run("enroll", "Presenter", PRESENTER, "--end", 1.2)
        after = names_in_scenes()
    assert len(after) == others and all(names == {"Actor"} for names in after.values())


def test_no_room_to_rewrite_the_file_does_not_fail_what_is_done(archivist, archive):
    archivist.run("enroll", "Pat", archive / "photo.jpg", "--models", "classic")
    del archivist.env["FACETALLY_MODELS"]
    archivist.run("find")
    # A rewrite needs a journal as large as the file, which a limit on sizes refuses.
    limit = archivist.sightings.stat().st_size
    done = archivist.run(
        *["people", "remove", "Pat"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        restore_signals=False,
    )
    assert "the change is stored" in done.stderr and "try again" not in done.stderr
    assert done.stdout.startswith("Removed Pat")


def test_a_stranger_at_the_camera_stays(watcher):
    assert "2 sightings" in watcher.run("people", "remove", "Presenter").stdout
    # Their stretches are in the time of day, so on a fast machine they run into each other.
    assert watcher.json("find", "--like", PASSENGER, "--json")
    assert rows(watcher.sightings, "SELECT count(*) FROM sightings") == [(3,)]


def test_a_backup_brings_a_removed_persons_tracks_back(archivist):
    archivist.run("enroll", "Pat", PRESENTER, "--end", 1.2)
    before = {name: line["start"] for name, line in stretches(archivist, "Pat").items()}
    archivist.run("gallery", "export", "backup.db", "--sightings")
    archivist.run("people", "remove", "Pat")
    for _ in range(2):
        archivist.run("gallery", "import", "backup.db", "--sightings")
        assert {name: line["start"] for name, line in stretches(archivist, "Pat").items()} == before
    assert count_tracks(archivist) == 4
    refusal = archivist.refused("find", "--format", "csv", "--output", "backup.db")
    assert "is a gallery" in refusal


def test_no_export_replaces_an_indexed_file(archivist, archive):
    archivist.run("enroll", "Pat", archive / "photo.jpg")
    copy = shutil.copy(archive / "car.mp4", archivist.home)
    archivist.run("index", copy)
    assert "is in the index" in archivist.refused("find", "Pat", "--json", "--output", copy)
