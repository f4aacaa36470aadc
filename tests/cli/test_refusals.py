"""Each mistake gets one line that says what to do, and changes nothing."""

import os
import shutil

import pytest
from harness import NO_FACE, PRESENTER


@pytest.mark.parametrize("command", [["run"], ["identify"], ["enroll", "Ada"]])
def test_sources_that_cannot_be_read(user, command):
    assert "No such file or directory; check the path" in user.refused(*command, "gone.mp4")
    assert "facetally cameras" in user.refused(*command, "250")
    for name, content in [
        ("notes.txt", "words\n" * 999),
        ("fake.mp4", "words"),
        ("fake.jpg", "x"),
    ]:
        (user.home / name).write_text(content)
        assert "not a video or a photo" in user.refused(*command, name)


def test_a_clip_with_no_face_does_not_even_create_a_gallery(newcomer):
    assert "no face found" in newcomer.refused("enroll", "Ada", NO_FACE)
    assert "no frames between" in newcomer.refused("enroll", "Ada", PRESENTER, "--start", 100)
    assert "nobody is called" in newcomer.refused("people", "remove", "Ada")
    assert not newcomer.gallery.exists()


@pytest.mark.parametrize("command", [["run", PRESENTER], ["identify", PRESENTER], ["train"]])
def test_an_empty_gallery(newcomer, command):
    assert "facetally enroll" in newcomer.refused(*command)


@pytest.mark.parametrize("display", [None, "no such display"])
def test_no_display(user, display):
    user.env |= {"DISPLAY": display} if display else {}
    assert "--output" in user.refused("run", PRESENTER, "--show")


@pytest.mark.parametrize("flag", ["--output", "--events", "--frames"])
def test_unwritable_outputs(user, flag):
    for path in ("no/such/folder.mp4", ".", "/dev/full"):
        assert "cannot write" in user.refused("run", PRESENTER, flag, path)


@pytest.mark.parametrize("flag", ["--output", "--events", "--frames"])
def test_an_output_never_overwrites_an_input(user, flag):
    clip = shutil.copy(PRESENTER, user.home / "clip.mp4")
    (user.home / "soft.mp4").symlink_to(clip)
    os.link(clip, user.home / "hard.mp4")
    for path in ("./clip.mp4", "soft.mp4", "hard.mp4", user.gallery):
        assert "would overwrite" in user.refused("run", "clip.mp4", flag, path)
    assert clip.read_bytes() == PRESENTER.read_bytes()


def test_a_refused_run_leaves_earlier_outputs_alone(user):
    (user.home / "events.jsonl").write_text("yesterday's")
    user.refused("run", "gone.mp4", "--events", "events.jsonl")
    user.refused("run", PRESENTER, "--events", "events.jsonl", "--output", "no/such/folder.mp4")
    assert (user.home / "events.jsonl").read_text() == "yesterday's"


@pytest.mark.parametrize(
    "args",
    [
        ["dance"],
        ["run"],
        ["enroll", "Ada"],
        ["enroll", "Ada", PRESENTER, "--start", 2, "--end", 1],
        ["run", PRESENTER, "--threshold", "nan"],
        ["run", PRESENTER, NO_FACE, "--output", "one.mp4"],
        ["run", PRESENTER, "--events", "same", "--frames", "same"],
        ["people", "rename", "Actor"],
    ],
)
def test_wrong_usage_exits_with_two(user, args):
    assert user.refused(*args, status=2).startswith("facetally: ")


def test_a_bad_config_names_the_file_the_line_and_the_rule(user):
    (user.home / "c.yaml").write_text("vote:\n  set_size: 0\n")
    message = user.refused("people", "list", "--config", "c.yaml")
    assert "c.yaml:2: vote.set_size must be a whole number from 1 to 100" in message
