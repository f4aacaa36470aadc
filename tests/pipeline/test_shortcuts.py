"""The shortcuts lose nothing, and a name stays with its face."""

import re
import threading

import pytest
from harness import PASSENGER, PATIENCE_S, PRESENTER, ffmpeg, parse_lines

HEADS = (
    "[0]fps=25,tpad=stop_mode=clone:stop_duration=5,crop=220:280:190:40,setsar=1[presenter];"
    "[1]fps=25,tpad=stop_mode=clone:stop_duration=5,scale=660:495,crop=220:280:190:80,setsar=1[passenger];"
)


def compose(user, graph, seconds):
    inputs = ["-i", PRESENTER, "-t", 1, "-i", PASSENGER]
    return ffmpeg(
        *inputs, "-filter_complex", HEADS + graph, "-an", "-t", seconds, user.home / "made.mp4"
    )


def middle(face):
    return face["box"][0] + face["box"][2] / 2


def test_a_name_stays_with_its_face_through_a_crossing(user):
    graph = "color=gray:960x320:25[wall];[wall][presenter]overlay=40+200*t:20[one];[one][passenger]overlay=700-200*t:20"
    frames = user.json("run", compose(user, graph, 3.3), "--frames", "-")
    for frame in frames:
        presenter_x, passenger_x = 150 + 200 * frame["time"], 810 - 200 * frame["time"]
        for face in frame["faces"]:
            if face["name"]:
                assert abs(middle(face) - presenter_x) < abs(middle(face) - passenger_x), frame
                assert abs(presenter_x - passenger_x) > 40, "the presenter is hidden here"
    assert [face["name"] for face in sorted(frames[-1]["faces"], key=middle)] == [None, "Presenter"]


@pytest.mark.parametrize("fps", [5, 10, 15, 25])
def test_someone_who_walks_past_is_one_track_and_is_named_at_any_frame_rate(user, fps):
    graph = (
        "[passenger]nullsink;[presenter]scale=110:140[head];color=gray:1280x360:150[wall];"
        f"[wall][head]overlay=550*t:100,fps={fps}"
    )
    frames = user.json("run", compose(user, graph, 2), "--frames", "-")
    assert [[face["track"] for face in frame["faces"]] for frame in frames] == [[1]] * len(frames)
    assert frames[-1]["faces"][0]["name"] == "Presenter"


def test_a_name_does_not_outlast_a_dissolve(user):
    graph = "[presenter]settb=1/25[a];[passenger]settb=1/25[b];[a][b]xfade=fade:duration=1:offset=3"
    frames = user.json("run", compose(user, graph, 6), "--frames", "-")
    assert [face["name"] for face in frames[70]["faces"]] == ["Presenter"]
    assert {face["name"] for frame in frames if frame["time"] > 4.5 for face in frame["faces"]} == {
        None
    }


def test_a_face_that_enters_a_still_scene_is_found_as_soon_as_by_the_exhaustive_run(user):
    graph = "color=gray:640x320:25[wall];[wall][presenter]overlay=20:20[one];[one][passenger]overlay=400:20:enable='gt(t,0.85)'"
    (report,) = user.json("bench", compose(user, graph, 1.6), "--suite", "agreement", "--json")
    assert report["tracks"] == report["tracks_found_in_time"] == 2
    assert report["found_percent"] > 90
    assert (report["same_names"], report["name_clashes"]) == (1, 0)


def test_a_dead_stream_does_not_hold_up_a_file(user, serve):
    release = threading.Event()
    url = serve(lambda request: release.wait(PATIENCE_S))
    (user.home / "c.yaml").write_text("stream:\n  timeout: 600\n  give_up: 0.1\n")
    with user.start("run", url, PRESENTER, "--events", "-", "--config", "c.yaml") as process:
        next(line for line in process.stdout if '"left"' in line and "Presenter" in line)
        release.set()
        out, messages = process.communicate(timeout=PATIENCE_S)
    assert process.returncode == 1
    assert "gave up after 0.1 s: cannot open the stream" in messages
    assert parse_lines(out) == []


def test_a_device_that_the_build_lacks_is_refused(user):
    (user.home / "c.yaml").write_text("device: cuda\n")
    assert "no CUDA back end" in user.refused("run", PRESENTER, "--config", "c.yaml")


def test_frames_of_any_size_are_searched_in_the_same_few_shapes(user):
    """Each shape of the detector's input costs memory for as long as it is in use."""
    clips = [
        ffmpeg("-i", PRESENTER, "-s", size, "-frames:v", 3, "-an", user.home / f"{size}.mp4")
        for size in ("320x200", "500x300", "700x420", "900x500", "1300x700")
    ]
    log = user.run("identify", *clips, "--verbose").stderr
    shapes = set(re.findall(r"readied .*yunet.* for (\d+x\d+)", log))
    assert shapes == {"96x96", "192x192", "320x320", "352x192"}
