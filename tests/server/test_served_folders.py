"""The folders of `serve`, uploads, and the long work on their files."""

import json
import shutil

import pytest
from harness import ACTOR, PASSENGER, PRESENTER, ffmpeg, looped, overlap, probe, still, wait_for
from web import serving


def files(api):
    return {file["file"].rpartition("/")[2]: file["id"] for file in api.get("/api/files")}


def finished(api, task):
    task = wait_for(
        lambda: (now := api.get(f"/api/tasks/{task['id']}"))["state"] != "running" and now
    )
    assert task["state"] == "done", task
    return api.get(f"/api/tasks/{task['id']}/result")


@pytest.mark.debian
def test_new_files_are_taken_in_and_nothing_outside_is_reached(archivist, archive):
    served, private = archivist.home / "served", archivist.home / "private"
    secret = still(PASSENGER, 1, private / "secret.jpg")
    shown = still(PRESENTER, 1, served / "shown.jpg")
    (served / "link.jpg").symlink_to(secret)
    (served / "way out").symlink_to(private)
    (served / "list.m3u8").write_text(f"#EXTM3U\n#EXTINF:1,\n{PASSENGER}\n#EXT-X-ENDLIST\n")
    archivist.run("enroll", "Presenter", shown)
    assert "cannot open the folder" in archivist.refused("serve", "absent", "--listen", 0)
    with serving(archivist, "serve", served) as api:
        wait_for(lambda: "shown.jpg" in files(api))
        assert not {"link.jpg", "secret.jpg", "list.m3u8"} & set(files(api))
        assert "secret" not in str(api.get("/api/indexing"))
        outside = files(api)["late.mp4"]
        for route in "content", "frame", "clip", "trail?box=1,1,50,50":
            assert "outside the folders" in api.get(f"/api/files/{outside}/{route}", status=404)
        api.call("POST", f"/api/files/{outside}/plan", {}, status=404)
        api.get(f"/api/stretches?person=1&format=mp4&in={archive}", status=404)
        assert api.upload("/api/sidecars?person=1&format=xmp", a="")["written"] == [f"{shown}.xmp"]
        assert list(archive.glob("*.xmp")) == []

        # A copy that is still under way fails, or is passed over, until it is whole.
        clip = PRESENTER.read_bytes()
        (served / "copied.mp4").write_bytes(clip[:100])
        wait_for(lambda: "copied.mp4" in str(api.get("/api/indexing")["failures"]))
        (served / "copied.mp4").write_bytes(clip)
        wait_for(lambda: "copied.mp4" in files(api))
        assert "copied.mp4" not in str(api.get("/api/indexing")["failures"])

        shown_id = files(api)["shown.jpg"]
        shown.rename(private / "moved.jpg")
        shown.symlink_to(private / "moved.jpg")
        api.get(f"/api/files/{shown_id}/content", status=404)


def test_indexing_tells_its_progress_and_can_be_cancelled(newcomer):
    folder = newcomer.home / "served"
    still(PRESENTER, 1, folder / "a.jpg")
    long = looped(newcomer, PASSENGER).rename(folder / "b.mp4")
    with serving(newcomer, "serve", folder) as api:
        wait_for(lambda: api.get("/api/indexing")["progress"]["seconds_left"])
        assert api.call("DELETE", "/api/indexing")["state"] == "cancelled"
        wait_for(lambda: api.get("/api/indexing")["files"] == 0)
        assert "b.mp4" not in files(api)
        long.unlink()
        shutil.copy(PRESENTER, folder / "c.mp4")
        assert api.call("POST", "/api/indexing")["state"] == "indexing"
        wait_for(lambda: api.get("/api/indexing")["state"] == "idle")
        assert sorted(files(api)) == ["a.jpg", "c.mp4"]


def test_the_configs_folders_may_be_a_list_and_wait_to_be_asked(newcomer):
    for name in "ab":
        still(PRESENTER, ord(name) - 96, newcomer.home / name / f"{name}.jpg")
    (newcomer.home / "home.yaml").write_text("server:\n  archive: [a, b]\n")
    with serving(newcomer, "serve", "--config", "home.yaml") as api:
        assert [folder["watched"] for folder in api.get("/api/indexing")["folders"]] == [
            False,
            False,
        ]
        assert api.call("POST", "/api/files")["indexed"] == 2


@pytest.mark.debian
def test_uploads_stay_in_their_folder_replace_nothing_and_really_go(newcomer):
    uploads = newcomer.gallery.with_suffix(".db.uploads")
    first, second = (
        still(PRESENTER, at, newcomer.home / f"{at}.jpg").read_bytes() for at in (1, 2)
    )
    with serving(newcomer, "serve") as api:
        for path in "../a.jpg", "/tmp/a.jpg", "a/../../a.jpg", ".hidden.jpg", "a/", "a" * 300:
            api.upload("/api/uploads", ("a.jpg", first), path=path, status=400)
        assert (
            api.upload("/api/uploads", ("notes.txt", b"text"), status=422)
            == "notes.txt is neither a photo nor a clip"
        )
        kept = [
            api.upload("/api/uploads", ("a.jpg", data), modified=10**9, status=201)["file"]
            for data in (first, first, second)
        ]
        assert kept == [str(uploads / name) for name in ("a.jpg", "a.jpg", "a (2).jpg")]
        wait_for(lambda: len(files(api)) == 2)
        assert api.get("/api/files")[0]["at"].startswith("2001-09-09")
        assert uploads.stat().st_mode & 0o777 == 0o700

        api.call("DELETE", f"/api/files/{files(api)['a.jpg']}", status=204)
        assert [file.name for file in uploads.iterdir()] == ["a (2).jpg"]
        api.upload("/api/uploads", ("a.jpg", first), modified=10**9, status=201)
        wait_for(lambda: len(files(api)) == 2)
        api.call("DELETE", "/api/uploads", status=204)
        assert files(api) == {} and not uploads.exists() and api.get("/api/groups") == []


@pytest.mark.debian
def test_a_drawn_cover_follows_a_thing_both_ways_and_ends_with_its_shot(newcomer):
    folder = newcomer.home / "served"
    folder.mkdir()
    badge = "color=gray:s=480x270:r=25:d=3[a];testsrc2=s=60x60,trim=end_frame=1,loop=-1:1[b];[a][b]overlay=x=20+120*t:y=100:shortest=1[c];smptebars=s=480x270:r=25:d=1[d];[c][d]concat"
    ffmpeg("-filter_complex", badge, folder / "badge.mp4")
    with serving(newcomer, "serve", folder) as api:
        file = wait_for(lambda: files(api))["badge.mp4"]
        keys = api.get(f"/api/files/{file}/trail?cover=1&time=1.5&box=200,100,60,60")
        assert (keys[0]["time"], keys[-1]["time"]) == pytest.approx((0, 2.98), abs=0.03)
        assert min(overlap(key["box"], [20 + 120 * key["time"], 100, 60, 60]) for key in keys) > 0.7
        for box in "1,2", "9000,9000,50,50", "0,0,0,0":
            api.get(f"/api/files/{file}/trail?time=1&box={box}", status=400)


def test_a_plan_is_made_again_for_other_people_and_rendered_as_a_task(user, scene):
    folder = user.home / "served"
    folder.mkdir()
    shutil.copy(scene, folder / 'a: "b".mp4')
    with serving(user, "serve", folder) as api:
        (file,) = wait_for(lambda: files(api)).values()
        for asked in {}, {"keep": ["Presenter"]}, {"hide": ["Actor"]}:
            plan = finished(api, api.call("POST", f"/api/files/{file}/plan", asked, status=202))
            (user.home / "plan.json").unlink(missing_ok=True)
            user.run(
                "redact",
                scene,
                "--plan",
                "plan.json",
                *(word for key, (name,) in asked.items() for word in (f"--{key}", name)),
            )
            visible = [
                [track["name"] for track in one["tracks"] if not track["covered"]]
                for one in (plan, json.loads((user.home / "plan.json").read_text()))
            ]
            assert visible[0] == visible[1] and ("Presenter" in visible[0]) == bool(asked)

        task = api.upload(f"/api/files/{file}/redact", plan=json.dumps(plan), status=202)
        (user.home / "copy.mp4").write_bytes(finished(api, task))
        assert probe(user.home / "copy.mp4")["nb_read_frames"] == "30"
        assert api.get(f"/api/tasks/{task['id']}")["file"] == "a_ _b_ redacted.mp4"
        assert "Actor" not in user.names_in("copy.mp4")

        wrong = api.upload(f"/api/files/{file}/redact", plan="{}", status=202)
        failure = wait_for(lambda: api.get(f"/api/tasks/{wrong['id']}")["error"])
        assert failure.startswith("the plan: this is not a plan")
        api.call("DELETE", "/api/people/1", status=204)
        api.get(f"/api/tasks/{task['id']}/result", status=404)


def test_only_forgetting_an_upload_itself_deletes_it_and_its_sidecar_goes_too(newcomer):
    photo = still(PRESENTER, 1, newcomer.home / "a.jpg")
    with serving(newcomer, "serve") as api:
        kept = api.upload("/api/uploads", photo, status=201)["file"]
        api.upload("/api/uploads", ("a.jpg.xmp", b"<x/>"), status=201)
        wait_for(lambda: files(api))
    uploads = newcomer.gallery.with_suffix(".db.uploads")
    newcomer.run("index", "--forget", uploads.parent)
    assert len(list(uploads.iterdir())) == 2
    newcomer.run("index", kept)
    newcomer.run("index", "--forget", kept)
    assert list(uploads.iterdir()) == []


def test_a_file_that_comes_back_is_found_and_its_sidecar_loses_a_withdrawn_name(user):
    folder = user.home / "served"
    folder.mkdir()
    photo = still(PRESENTER, 1, folder / "a.jpg")
    still(ACTOR, 10, folder / "linked.jpg")
    (folder / "linked.jpg.xmp").symlink_to(user.home / "outside.xmp")
    with serving(user, "serve", folder) as api:
        wait_for(lambda: "a.jpg" in files(api))
        photo.rename(folder / "b.jpg")
        wait_for(lambda: "b.jpg" in files(api))
        (folder / "b.jpg").rename(photo)
        wait_for(lambda: "a.jpg" in files(api))
        save = f"/api/sidecars?format=xmp&in={folder}"
        assert api.upload(save, nothing="")["written"] == [f"{photo}.xmp"]
        api.call("DELETE", "/api/people/2", status=204)
        assert api.upload(save, nothing="")["written"] == [f"{photo}.xmp"]
    assert "Presenter" not in (folder / "a.jpg.xmp").read_text()
    assert not (user.home / "outside.xmp").exists()
