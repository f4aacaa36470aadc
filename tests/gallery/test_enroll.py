"""`enroll`, `people` and `train`."""

import shutil

from harness import ACTOR, GROUP, MODELS, NO_FACE, PASSENGER, PRESENTER, ffmpeg, still


def test_a_clip_gives_a_few_varied_faces_and_gives_them_once(newcomer):
    report = newcomer.run("enroll", "Presenter", PRESENTER).stdout
    kept = newcomer.people()["Presenter"]
    assert 3 <= kept <= 20
    assert f"took {kept} faces; skipped" in report and "too like those kept" in report

    before = newcomer.gallery_bytes()
    copy = shutil.copy(PRESENTER, newcomer.home / "copy.mov")
    assert "enrolled already" in newcomer.run("enroll", "PRESENTER", copy).stdout
    assert "nothing new" in newcomer.run("enroll", "Presenter", copy, "--start", 1).stdout
    assert newcomer.gallery_bytes() == before


def test_another_part_of_the_same_clip_is_added(user):
    before = user.people()["Actor"]
    user.run("enroll", "Actor", ACTOR, "--start", 11, "--end", 14)
    assert user.people()["Actor"] > before


def test_one_photo_of_one_person_is_a_gallery(newcomer):
    newcomer.run("enroll", "Actor", still(ACTOR, 12, newcomer.home / "a.png"))
    assert newcomer.names_in(ACTOR, "--start", 14, "--end", 16) == ["Actor"]
    assert newcomer.names_in(GROUP) == [None] * 5


def test_equals_are_refused_until_one_is_chosen(newcomer, scene):
    refusal = newcomer.refused("enroll", "Middle", scene)
    assert "3 people" in refusal and "--face N" in refusal
    assert "5 people" in newcomer.refused("enroll", "Someone", GROUP)
    assert "no face 4" in newcomer.refused("enroll", "Middle", scene, "--face", 4)
    assert "2 other people" in newcomer.run("enroll", "Middle", scene, "--face", 2).stdout
    assert newcomer.names_in(PASSENGER, "--start", 2) == ["Middle"]
    assert newcomer.names_in(PRESENTER) == [None]


def test_the_person_who_dominates_a_clip_is_taken(newcomer):
    inset = ["-filter_complex", "[0][1]overlay=0:0:shortest=1", "-an", "-t", 1.5]
    clip = ffmpeg("-i", PRESENTER, "-i", PASSENGER, *inset, newcomer.home / "inset.mp4")
    assert "1 other person" in newcomer.run("enroll", "Presenter", clip).stdout
    assert newcomer.names_in(PRESENTER, "--start", 1.5) == ["Presenter"]
    assert newcomer.names_in(PASSENGER) == [None]


def test_a_folder_says_what_it_skipped_and_a_second_time_adds_nothing(newcomer):
    folder = newcomer.home / "photos"
    for name, clip, time_s in [
        ("1", ACTOR, 12),
        ("2", ACTOR, 15),
        ("other", PRESENTER, 1),
        ("sky", NO_FACE, 1),
    ]:
        still(clip, time_s, folder / f"{name}.jpg")
    (folder / "notes.txt").write_text("not a photo")
    result = newcomer.run("enroll", "Actor", folder)
    assert "other.jpg: skipped, it seems to show someone else" in result.stdout
    assert "sky.jpg: skipped, no face found" in result.stdout
    assert "notes.txt" in result.stderr
    newcomer.run("enroll", "Actor", folder)
    assert newcomer.people() == {"Actor": 2}


def test_from_enrolls_each_folder_and_reports_the_ones_it_cannot(newcomer):
    for name, clip in [("अभिनेत्री", ACTOR), ("Presenter", PRESENTER), ("Sky", NO_FACE)]:
        still(clip, 0.5, newcomer.home / "all" / name / "photo.jpg")
    assert "cannot enroll Sky" in newcomer.run("enroll", "--from", "all", status=1).stderr
    assert newcomer.people() == {"Presenter": 1, "अभिनेत्री": 1}


def test_a_face_under_a_second_name_is_warned_of_and_can_be_merged(user):
    warning = user.run("enroll", "Host", PRESENTER, "--start", 1.2).stderr
    assert "already belongs to Presenter" in warning
    before = user.people()
    user.run("people", "merge", "Host", "Presenter")
    assert user.people() == {
        "Actor": before["Actor"],
        "Presenter": before["Host"] + before["Presenter"],
    }
    user.run("people", "rename", "presenter", 'The "<b>Host</b>"')
    assert user.names_in(PRESENTER) == ['The "<b>Host</b>"']


def test_a_bad_enrolment_can_be_taken_back_even_when_its_file_is_gone(user):
    before = user.people()
    wrong = shutil.copy(PASSENGER, user.home / "wrong.mp4")
    assert "do not look like" in user.run("enroll", "Actor", wrong, "--end", 2).stderr
    assert "wrong.mp4 (0:00.0 to 0:02.0)" in user.run("people", "show", "Actor").stdout
    wrong.unlink()
    assert "people show" in user.refused("people", "remove", "Actor", "--source", "other.mp4")
    user.run("people", "remove", "Actor", "--source", "wrong.mp4")
    assert user.people() == before
    assert user.names_in(PASSENGER) == [None]


def test_a_removed_person_is_a_stranger_and_leaves_no_name_behind(user):
    user.run("people", "remove", "Presenter")
    assert user.names_in(PRESENTER) == [None]
    assert b"presenter" not in user.gallery_bytes().lower()
    assert list(user.gallery.parent.iterdir()) == [user.gallery]


def test_only_train_changes_the_pack_and_it_loses_no_crop(user):
    before = user.people()
    assert "train --models classic" in user.refused("identify", PRESENTER, "--models", "classic")
    del user.env["FACETALLY_MODELS"]
    assert user.names_in(PRESENTER) == ["Presenter"]  # The gallery remembers its folder.

    user.run("train", "--models", "classic")
    assert user.names_in(PRESENTER)[0] == "Presenter"
    assert "classic" in user.run("people", "list").stderr
    user.run("train", "--models", MODELS)
    assert user.people() == before
    assert user.names_in(ACTOR, "--start", 14, "--end", 16) == ["Actor"]


def test_a_folder_can_bring_its_own_manifest(newcomer):
    folder = newcomer.home / "pack"
    folder.mkdir()
    (folder / "finder.onnx").symlink_to(next(MODELS.glob("*yunet*.onnx")))
    (folder / "net.onnx").symlink_to(next(MODELS.glob("*sface*.onnx")))
    (folder / "manifest.yaml").write_text(
        "name: mine\ndetector: {type: yunet, file: finder.onnx}\n"
        "features: {type: onnx, file: net.onnx, mean: 0, std: 1}\ndistances: {threshold: 0.4}\n"
    )
    newcomer.env["FACETALLY_MODELS"] = str(folder)
    newcomer.run("enroll", "Presenter", PRESENTER, "--end", 1)
    face = newcomer.json("identify", PRESENTER, "--start", 1)[0]["faces"][0]
    assert (face["name"], face["threshold"]) == ("Presenter", 0.4)
