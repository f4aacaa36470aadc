"""Folders and names as people really have them."""

import shutil
import unicodedata

import pytest
from harness import ACTOR, PRESENTER, ffmpeg, parse_lines, still

pytestmark = pytest.mark.debian


def test_a_folder_full_of_clutter(newcomer):
    folder = newcomer.home / "100% fotos: 夏 (1)" / "Zoë"
    jpeg = still(ACTOR, 10, newcomer.home / "a.jpg").read_bytes()
    png = still(ACTOR, 14, newcomer.home / "b.png").read_bytes()
    (folder / "@eaDir").mkdir(parents=True)
    wanted = {"IMG %03d.JPG": jpeg, "really a png.jpg": png, "नाम": jpeg + b"\0"}
    clutter = {
        ".DS_Store": b"\0\0\0\1Bud1",
        "._IMG %03d.JPG": b"\0\5\26\7",
        "Thumbs.db": b"\xd0\xcf\x11\xe0" + jpeg,
        "@eaDir/thumb.jpg": jpeg,
        "IMG.xmp": b"<x:xmpmeta/>",
        "IMG.AAE": b"<plist/>",
        "IMG.JPG.json": b"{}",
        "clip.srt": b"1\n00:00:00,000 --> 00:00:01,000\nHello\n",
        "clip.THM": jpeg,
        "IMG.NEF": b"MM\0*\0\0\0\10",
    }
    for name, content in (wanted | clutter).items():
        (folder / name).write_bytes(content)
    (folder / "circle").symlink_to(folder)

    newcomer.run("enroll", "--from", folder.parent)
    assert list(newcomer.people()) == ["Zoë"]
    shutil.copy(PRESENTER, folder / "12:30 clip.dat")
    files = [line["file"] for line in newcomer.json("identify", folder)]
    assert files == sorted(str(folder / name) for name in [*wanted, "12:30 clip.dat"])


def test_a_path_that_looks_like_a_protocol_or_a_pattern_is_a_path(user):
    for name in ("concat:a.mp4", "http:x %d.mp4"):
        shutil.copy(PRESENTER, user.home / name)
        user.run("run", name, "--output", "pipe:1 " + name)
        assert user.names_in("pipe:1 " + name) == ["Presenter"]


def test_another_case_or_unicode_form_is_the_same_person(user):
    user.run("people", "rename", "Actor", "José Straße")
    user.run("enroll", unicodedata.normalize("NFD", "JOSÉ  STRASSE"), ACTOR, "--end", 2)
    assert list(user.people()) == ["José Straße", "Presenter"]


def test_names_and_paths_stay_text(user):
    name = '"}<b>=1+1\\%s{0}'
    user.run("people", "rename", "Presenter", name)
    clip = shutil.copy(PRESENTER, user.home / "a\x1b[31m\n.mp4")
    assert user.json("identify", clip)[0]["file"] == str(clip)
    assert user.names_in(clip) == [name]
    said = user.run("run", clip)
    assert name + " appears" in said.stdout
    assert "\x1b" not in said.stdout + said.stderr


def test_bad_members_of_a_batch_are_reported_and_the_rest_done(user):
    (user.home / "empty").mkdir()
    (user.home / "bad.jpg").write_bytes(b"\xff\xd8\xff\xe0 no more")
    good = still(ACTOR, 15, user.home / "good.jpg")
    result = user.run("identify", "bad.jpg", "empty", "gone.mp4", good, status=1)
    assert [line["file"] for line in parse_lines(result.stdout)] == [str(good)]
    assert all(name in result.stderr for name in ("bad.jpg", "empty", "gone.mp4"))

    before = user.people()["Actor"]
    result = user.run("enroll", "Actor", "bad.jpg", "empty", good, status=1)
    assert "bad.jpg" in result.stderr and "empty" in result.stderr
    assert user.people()["Actor"] == before + 1


def test_bins_snapshots_live_photos_and_proxies_are_not_recordings(user):
    jpeg = still(PRESENTER, 1, user.home / "a.jpg", "scale=64:64")
    short = ffmpeg("-f", "lavfi", "-i", "testsrc=s=64x64:d=0.2", user.home / "a.mov")
    wanted = """IMG_1.JPG IMG_2.MOV DJI_1.MP4 film.mp4 film.jpg A1.mov CLIP/C1.MP4 Proxy/alone.mov
        snapshots/door.jpg""".split()
    others = """IMG_1.MOV DJI_1.LRF GL1.LRV A1_Proxy.mov Proxy/A1.mov SUB/C1S03.MP4 THMBNL/C1T01.JPG
        #recycle/a.jpg #snapshot/GMT/a.jpg @Recycle/a.jpg @Recently-Snapshot/a.jpg ~snapshot/a.jpg
        trashbox/a.jpg""".split()
    folder = user.home / "nas"
    for name in wanted + others:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(jpeg if name.lower().endswith(".jpg") else short, folder / name)
    files = [line["file"] for line in user.json("identify", folder)]
    assert files == sorted(str(folder / name) for name in wanted)
