"""Slips that users make, and what they are told."""

import os
import resource
import subprocess

import pytest
from harness import ACTOR, PRESENTER, ROOT, ffmpeg, magick, still


def test_a_mistyped_command_or_flag_gets_a_suggestion_and_help_explains(newcomer):
    assert "did you mean enroll?" in newcomer.refused("enrol", "Ada", status=2)
    assert "did you mean remove?" in newcomer.refused("people", "remvoe", "Ada", status=2)
    assert "did you mean --output?" in newcomer.refused("run", "a.mp4", "--ouptut", status=2)
    assert newcomer.run("help").stdout == newcomer.run("--help").stdout
    assert "--source" in newcomer.run("help", "people", "remove").stdout


def test_a_name_without_its_quotes(user):
    assert '"Ada King Lovelace"' in user.refused("enroll", "Ada", "King", "Lovelace", PRESENTER)


def test_a_flat_folder_of_named_photos(newcomer):
    still(PRESENTER, 0, newcomer.home / "faces/Ada Lovelace.jpg")
    still(ACTOR, 10, newcomer.home / "faces/Grace.png")
    newcomer.run("enroll", "--from", "faces")
    assert newcomer.people() == {"Ada Lovelace": 1, "Grace": 1}


def test_what_is_not_there_is_not_called_empty(user):
    assert "typo.db does not exist" in user.refused("run", PRESENTER, "--gallery", "typo.db")
    assert "does not exist" in user.run("people", "list", "--gallery", "typo.db").stderr
    assert "*.mp4" in user.refused("run", ".")


def test_a_recording_under_another_kind_of_name(user, scene):
    assert "x.srt will be an MP4" in user.run("run", scene, "--output", "x.srt").stderr


def test_a_full_disk_under_an_export_is_not_the_gallerys_fault(user):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    said = user.run("gallery", "export", "backup.db", status=1, preexec_fn=limit).stderr
    assert "cannot write backup.db" in said and "gallery.db" not in said


def test_nothing_changes_the_direction_of_writing(user):
    photo = still(PRESENTER, 0, user.home / "a\u202egpj.jpg")
    user.run("people", "rename", "Presenter", "\u202aAda\u202e\u202c")
    said = user.run("identify", photo).stdout
    assert '"name":"Ada"' in said and "a\\u202egpj" in said
    assert "\u202e" not in user.refused("identify", "b\u202e.jpg")


def test_the_main_picture_or_track_is_read_and_the_rest_is_told(user):
    photo = still(PRESENTER, 0, user.home / "a.png")
    other = still(ACTOR, 10, user.home / "b.png", "scale=320:-2")
    pages = magick(other, photo, user.home / "pages.tif")
    animations = [ffmpeg("-t", 0.2, "-i", PRESENTER, user.home / "a.apng")]
    animations.append(magick(photo, "(", photo, "-flop", ")", user.home / "a.webp"))
    tracks = ["-map", "0:v", "-map", "1:v", "-filter:v:0", "scale=320:-2", "-t", 1]
    video = ffmpeg("-ss", 10, "-i", ACTOR, "-i", PRESENTER, *tracks, user.home / "tracks.mp4")
    for line in user.json("identify", pages, *animations, video):
        assert [face["name"] for face in line["faces"]] == ["Presenter"]
        assert "and only " in line["warning"]


def test_cover_art_is_no_video(user):
    cover = still(PRESENTER, 0, user.home / "cover.jpg")
    inputs = ["-f", "lavfi", "-i", "sine=d=1", "-i", cover, "-map", 0, "-map", 1, "-c:v", "copy"]
    assert "only sound" in user.refused("run", ffmpeg(*inputs, user.home / "song.mp3"))


@pytest.mark.parametrize(
    ("system", "cause"), [("Darwin", "runs on Linux"), ("Linux", "Ubuntu 22.04 are too old")]
)
def test_the_set_up_checks_the_system_before_it_installs(tmp_path, system, cause):
    for name, line in (("uname", f"echo {system}"), ("apt-get", "exit 9"), ("cmake", "exit 9")):
        (tmp_path / name).write_text(f"#!/bin/sh\n{line}\n")
        (tmp_path / name).chmod(0o755)
    (tmp_path / "release").write_text('ID=ubuntu\nVERSION_ID="22.04"\nPRETTY_NAME="Ubuntu 22.04"\n')
    env = {"PATH": f"{tmp_path}:{os.defpath}", "OS_RELEASE": tmp_path / "release"}
    said = subprocess.run(
        [ROOT / "facetally"],
        env=env | {"FACETALLY_TOOLCHAIN": "apt"},
        capture_output=True,
        text=True,
    )
    assert said.returncode == 1 and cause in said.stderr
