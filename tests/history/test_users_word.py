"""Names, merges and retentions outlast questions, another pack and a new index."""

import contextlib
import shutil
import sqlite3
import zlib

from archive_files import exiftool, stretches
from harness import GROUP, MODELS, PRESENTER
from web import serving

DAY_S = 86400


def groups_of(user):
    return {group["id"]: group["tracks"] for group in user.json("groups", "--json")[0]}


def group_in(user, file):
    return next(
        g for g in groups_of(user) if user.json("find", "--group", g, "--in", file, "--json")
    )


def in_sightings(user, statement):
    with contextlib.closing(sqlite3.connect(user.sightings)) as file, file:
        return file.execute(statement).fetchall()


def test_a_strict_question_takes_no_name_from_a_cameras_history(watcher):
    before = watcher.json("find", "Presenter", "--json")
    assert len(before) == 2
    assert watcher.json("find", "Presenter", "--json", "--threshold", 0.001) == []
    assert watcher.json("find", "Presenter", "--json") == before


def test_a_weaker_pack_takes_no_name_from_a_cameras_history(watcher):
    before = watcher.json("find", "--json")
    del watcher.env["FACETALLY_MODELS"]
    # With a stranger's crops, the new pack cannot know them again.
    in_sightings(watcher, "UPDATE faces SET jpeg = (SELECT jpeg FROM faces WHERE sighting_id = 1)")
    watcher.run("train", "--models", "classic")
    assert watcher.json("find", "--json") == before


def test_a_cameras_names_move_to_another_pack(newcomer, visits):
    newcomer.env["FACETALLY_MODELS"] = "classic"
    newcomer.run("enroll", "Pat", PRESENTER, "--end", 1.2)
    newcomer.run("run", visits, "--listen", 0)
    before = [line["sighting"] for line in newcomer.json("find", "Pat", "--json")]
    del newcomer.env["FACETALLY_MODELS"]
    newcomer.run("train", "--models", MODELS)
    assert (
        before and [line["sighting"] for line in newcomer.json("find", "Pat", "--json")] == before
    )


def test_merges_and_names_outlast_another_pack_and_an_edit_of_the_file(archivist, archive):
    folder = shutil.copytree(archive, archivist.home / "copy")
    archivist.run("index", folder)
    archivist.run("index", "--forget", archive)
    del archivist.env["FACETALLY_MODELS"]
    pat = group_in(archivist, folder / "photo.jpg")
    archivist.run("enroll", "Pat", "--group", pat, "--models", MODELS)
    (track,) = archivist.json(
        "find", "--like", folder / "car.mp4", "--in", folder / "car.mp4", "--json"
    )
    archivist.run("groups", "split", group_in(archivist, folder / "car.mp4"), track["sighting"])
    actor = next(group for group, tracks in groups_of(archivist).items() if tracks == 1)
    other = group_in(archivist, folder / "car.mp4")
    archivist.run("groups", "merge", actor, other)
    named, groups = set(stretches(archivist, "Pat")), groups_of(archivist)
    files = archivist.json("index", "--list", "--json")[0]
    for pack in "classic", MODELS:
        archivist.run("train", "--models", pack)
        assert set(stretches(archivist, "Pat")) == named
        assert "Indexed 4 files" in archivist.run("index", folder).stdout
        assert set(stretches(archivist, "Pat", "--threshold", 0)) == named
        assert groups_of(archivist)[other] >= groups[other]
    assert archivist.json("index", "--list", "--json")[0] == files

    exiftool("-overwrite_original", "-Artist=Ben", folder / "photo.jpg")
    assert "Indexed 1 file" in archivist.run("index", folder).stdout
    assert set(stretches(archivist, "Pat", "--threshold", 0)) == named
    assert "Removed Pat" in archivist.run("people", "remove", "Pat", "--group", pat).stdout


def test_a_loose_question_does_not_outlast_a_change_of_pack(archivist, archive):
    archivist.run("enroll", "Pat", archive / "photo.jpg")
    right = stretches(archivist, "Pat")
    assert "car.mp4" in archivist.run("find", "Pat", "--threshold", 1.5).stdout
    del archivist.env["FACETALLY_MODELS"]
    archivist.run("train", "--models", "classic")
    assert stretches(archivist, "Pat") == right


def test_a_name_comes_back_with_its_gallery(archivist, archive):
    archivist.run("enroll", "Pat", "--group", group_in(archivist, archive / "photo.jpg"))
    assert len(groups_of(archivist)) == 2
    aside = archivist.gallery.rename(archivist.home / "aside.db")
    assert len(groups_of(archivist)) == 3
    aside.rename(archivist.gallery)
    assert len(stretches(archivist, "Pat", "--threshold", 0)) == 3


def test_a_groups_id_means_one_person_for_good(newcomer, archive):
    newcomer.run("index", archive / "photo.jpg")
    assert groups_of(newcomer) == {1: 1}
    newcomer.run("index", archive / "car.mp4", archive / "late.mp4", archive / "scene.mp4")
    assert group_in(newcomer, archive / "photo.jpg") == 1
    used = set(groups_of(newcomer))
    newcomer.run("index", "--forget", archive)
    newcomer.run("index", archive / "car.mp4")
    assert not used & set(groups_of(newcomer))
    assert "there is no group 1" in newcomer.refused("enroll", "Ada", "--group", 1)


def test_any_command_keeps_to_the_retention_that_the_store_remembers(watcher):
    def age(days, which):
        in_sightings(watcher, f"UPDATE sightings SET at_s = at_s - {days * DAY_S} WHERE id {which}")

    def kept():
        return [id for (id,) in in_sightings(watcher, "SELECT id FROM sightings")]

    (watcher.home / "long.yaml").write_text("sightings: {days: 90}")
    (watcher.home / "short.yaml").write_text("sightings: {days: 1, max: 1}")
    age(30, "> 0")
    with serving(watcher, "serve", "--config", "long.yaml"):
        pass
    with serving(watcher, "serve") as api:
        assert api.get("/api/status")["sighting_days"] == 90
    watcher.run("find", "--config", "short.yaml")
    assert sorted(kept()) == [1, 2, 3, 4, 5]

    watcher.run("gallery", "export", "backup.db", "--sightings")
    watcher.run("gallery", "import", "backup.db", "--sightings", "--gallery", "new.db")
    assert len(watcher.json("find", "Presenter", "--json", "--gallery", "new.db")) == 2

    with contextlib.closing(sqlite3.connect(watcher.home / "backup.db.sightings")) as file, file:
        file.execute("UPDATE sightings SET at_s = at_s - 1e8")
    assert len(watcher.json("find", "Presenter", "--json", "--gallery", "backup.db")) == 2

    age(61, "< 3")
    watcher.run("people", "list")
    assert sorted(kept()) == [3, 4, 5]
    with serving(watcher, "serve", "--config", "short.yaml"):
        assert "Dropped 3 sightings" in watcher.log.read_text() and kept() == []


def test_too_few_strangers_do_not_loosen_a_calibrated_threshold(user):
    def threshold():
        return user.json("identify", PRESENTER, "--end", 0.5)[0]["faces"][0]["threshold"]

    usual = threshold()
    with contextlib.closing(sqlite3.connect(user.gallery)) as file, file:
        text = b"threshold: 0.3\npeople: 2\n"
        sealed = text + zlib.crc32(text).to_bytes(4, "little")
        file.execute("INSERT INTO settings VALUES ('calibration', ?)", [sealed])
    (user.home / "strangers").mkdir()
    shutil.copy(GROUP, user.home / "strangers")
    assert "was not loosened" in user.run("train", "--strangers", "strangers").stderr
    assert threshold() == 0.3 < usual


def test_an_older_index_is_put_on_the_right_clock_and_keeps_its_names(archivist, archive):
    archivist.run("enroll", "Pat", "--group", group_in(archivist, archive / "photo.jpg"))
    right = stretches(archivist, "Pat")
    in_sightings(archivist, "UPDATE files SET clock_checked = 0, at_s = 1 WHERE at_s < 1.4e9")
    late = f"= {right['late.mp4']['file_id']}"
    in_sightings(archivist, f"UPDATE files SET length_s = 3600 WHERE id {late}")
    in_sightings(archivist, f"UPDATE sightings SET time_s = time_s + 3500 WHERE file_id {late}")
    assert "Indexed 1 file" in archivist.run("index", archive).stdout
    now = stretches(archivist, "Pat", "--threshold", 0)
    assert now == right | {
        "late.mp4": right["late.mp4"] | {"sighting": now["late.mp4"]["sighting"]}
    }
