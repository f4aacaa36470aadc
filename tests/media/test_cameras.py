"""Cameras, against a stand-in for Video4Linux."""

import time

import pytest
from harness import PRESENTER, PROGRAM, still, text_of, wait_for


@pytest.fixture
def plug(user):
    """plug(number, "KIND NAME BUS") connects a camera, and returns the file that stands for it."""
    stand_in = PROGRAM.with_name("libfake_v4l2.so")
    if not stand_in.exists():
        pytest.skip("needs a build without sanitizers")
    folder = still(PRESENTER, 2, user.home / "v4l/picture.jpg", "scale=640:360").parent
    user.env |= {"LD_PRELOAD": str(stand_in), "FAKE_V4L2": str(folder)}

    def connect(number, description):
        (folder / "next").write_text(description)
        return (folder / "next").replace(folder / f"video{number}")

    return connect


def frames(user):
    return text_of(user.home / "frames").count("Presenter")


def test_empty_buffers_are_skipped(user, plug):
    plug(0, "flaky Webcam usb-1")
    with user.running("run", 0, "--frames", "frames"):
        wait_for(lambda: frames(user) > 20)
    assert "Trying again" not in text_of(user.log)


def test_the_list_has_every_camera_and_says_which_need_help(user, plug):
    for number, kind in enumerate(["mjpeg", "metadata", "planes", "h264", "controller"]):
        plug(number, f"{kind} {kind} usb-{number}")
    said = user.run("cameras")
    names = [line.split()[-1] for line in said.stdout.splitlines()]
    assert names == ["mjpeg", "planes", "h264", "controller"]
    assert "/dev/video3 sends only H.264" in said.stderr


@pytest.mark.parametrize(
    ("kind", "cause"),
    [("metadata", "only metadata"), ("h264", "H.264"), ("controller", "libcam"), ("busy", "busy")],
)
def test_a_device_that_gives_no_pictures_says_why(user, plug, kind, cause):
    plug(0, f"{kind} Webcam usb-1")
    said = user.refused("run", 0)
    assert cause in said and (kind == "busy" or "busy" not in said)


def test_a_camera_under_an_alias_is_found_again_under_another_number(user, plug):
    device = plug(0, "mjpeg Webcam usb-1")
    plug(1, "mjpeg Webcam usb-2")  # Its twin, which must not stand in for it.
    (user.home / "frontcam").symlink_to("/dev/video0")
    with user.running("run", "frontcam", "--frames", "frames"):
        wait_for(lambda: frames(user))
        device.unlink()
        wait_for(lambda: "Trying again" in text_of(user.log))
        time.sleep(1)
        assert "is connected" not in text_of(user.log)
        before = frames(user)
        plug(4, "mjpeg Webcam usb-1")
        wait_for(lambda: frames(user) > before)


def test_a_stalled_camera_does_not_hold_up_the_end(user, plug):
    plug(0, "mjpeg Webcam usb-1")
    with user.running("run", 0, "--frames", "frames"):  # A slow stop would end with status 1.
        wait_for(lambda: frames(user))
        plug(0, "stalled Webcam usb-1")
        time.sleep(0.3)
