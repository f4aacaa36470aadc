"""Faces that lean, lie, are small or cannot be read, and names that must end with their face."""

import pytest
from harness import PASSENGER, PRESENTER, ffmpeg, parse_lines, still


def filmed(user, filters, name="made.mp4"):
    """A part of the presenter's clip that was not enrolled from."""
    source = ["-ss", 1.2, "-t", 0.8, "-i", PRESENTER]
    return ffmpeg(*source, "-vf", filters, "-an", user.home / name)


@pytest.mark.parametrize("degrees", [35, -45, 60])
def test_a_leaning_head_is_named(user, degrees):
    clip = filmed(user, f"rotate={degrees}*PI/180:ow=600:oh=600:c=gray")
    assert user.names_in(clip) == ["Presenter"]
    assert user.names_in(still(clip, 0, user.home / "a.jpg")) == ["Presenter"]


@pytest.mark.parametrize(
    ("filters", "degrees"), [("transpose=1", 270), ("transpose=2", 90), ("hflip,vflip", 180)]
)
def test_a_photo_may_lie_any_way_and_a_video_gets_the_hint_that_works(user, filters, degrees):
    clip = filmed(user, filters)
    assert user.names_in(still(clip, 0, user.home / "a.jpg")) == ["Presenter"]
    assert user.run("run", clip).stderr.count(f"try --rotate {degrees}") == 1
    turned = user.run("run", clip, "--rotate", degrees)
    assert "Presenter appears" in turned.stdout
    assert "--rotate" not in turned.stderr


def test_a_clip_that_lies_on_its_side_is_enrolled_with_the_advised_rotation(newcomer):
    clip = filmed(newcomer, "transpose=1")
    newcomer.run("enroll", "Presenter", clip, "--rotate", 270)
    assert newcomer.names_in(PRESENTER) == ["Presenter"]
    assert "try --rotate 270" in newcomer.run("identify", clip).stderr


def test_upside_down_people_do_not_match_each_other(newcomer):
    flip = "hflip,vflip"
    newcomer.run("enroll", "Presenter", still(PRESENTER, 0.5, newcomer.home / "a.jpg", flip))
    assert newcomer.names_in(still(PASSENGER, 0.5, newcomer.home / "b.jpg", flip)) == [None]
    assert newcomer.names_in(PRESENTER) == ["Presenter"]


@pytest.mark.parametrize("size", ["1920:1080", "3840:2160", "4608:1728"])
def test_a_small_face_is_found_in_a_large_frame(user, size):
    (large,) = user.json("identify", still(PRESENTER, 1.2, user.home / "a.png"))[0]["faces"]
    shrink = 33 / large["box"][3]
    clip = filmed(user, f"scale=iw*{shrink}:-2,pad={size}:ow*0.7:oh*0.6:gray,trim=end_frame=4")
    (face,) = user.json("identify", clip)[0]["faces"]
    assert (face["nearest"], face["start"]) == ("Presenter", 0)


def test_a_blur_is_never_called_unknown_and_never_enrolled(user):
    clip = ffmpeg("-i", PRESENTER, "-vf", "gblur=sigma=15", "-an", user.home / "blur.mp4")
    events = user.json("run", clip, "--events", "-")
    tracks = user.json("identify", clip)[0]["faces"]
    assert {line["state"] for line in events + tracks} == {"pending"}
    assert "cannot enroll" in user.run("enroll", "Blur", clip, status=1).stderr


def test_one_frame_of_a_stranger_stays_undecided(user):
    clip = ffmpeg("-i", PASSENGER, "-frames:v", 1, "-an", user.home / "one.mp4")
    assert [face["state"] for face in user.json("identify", clip)[0]["faces"]] == ["pending"]


@pytest.mark.parametrize("transition", ["fade", "wipeleft", "fadeblack"])
def test_a_name_and_its_time_end_with_a_transition(user, transition):
    hold = "fps=25,tpad=stop_mode=clone:stop_duration=9"
    graph = (
        f"[0]{hold},crop=220:280:190:40,setsar=1,settb=1/25[a];"
        f"[1]{hold},scale=660:495,crop=220:280:190:80,setsar=1,settb=1/25[b];"
        f"[a][b]xfade={transition}:duration=1:offset=5,format=yuv420p"
    )
    inputs = ["-i", PRESENTER, "-t", 1, "-i", PASSENGER, "-filter_complex", graph]
    clip = ffmpeg(*inputs, "-an", "-t", 7, user.home / "made.mp4")
    frames = parse_lines(user.run("run", clip, "--frames", "-").stdout)
    assert 4.9 < max(f["time"] for f in frames if any(face["name"] for face in f["faces"])) < 6
    tracks = user.json("identify", clip)[0]["faces"]
    assert 4.9 < max(track["end"] for track in tracks if track["name"]) < 6
