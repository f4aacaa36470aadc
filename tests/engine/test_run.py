"""`run` and `identify` on recorded video."""

import json
import subprocess

import pytest
from harness import ACTOR, GROUP, NO_FACE, PASSENGER, PRESENTER, ffmpeg, parse_lines, probe, still

CAST = ["Actor", None, "Presenter"]


def truth(face):
    x, _, width, _ = face["box"]
    return CAST[(x + width // 2) // 400]


def test_everyone_is_named_soon_rightly_and_steadily(user, scene):
    frames = user.json("run", scene, "--frames", "-", "--events", "events.jsonl")
    assert [frame["frame"] for frame in frames] == list(range(30))
    assert frames[25]["time"] == 1.0
    for frame in frames:
        assert [face["track"] for face in frame["faces"]] == [1, 2, 3]
        for face in frame["faces"]:
            assert face["name"] in (None, truth(face))
            if frame["time"] >= 0.5:
                assert face["state"] == ("known" if truth(face) else "unknown")

    events = parse_lines((user.home / "events.jsonl").read_text())
    for track in (1, 2, 3):
        assert [e["event"] for e in events if e["track"] == track] == [
            "appeared",
            "identified",
            "left",
        ]
    assert all((e["distance"] <= e["threshold"]) == (e["state"] == "known") for e in events[3:])


def test_the_thread_count_changes_nothing(user, scene):
    one, four = (
        user.run("run", scene, "--frames", "-", "--events", "-", "--threads", n) for n in (1, 4)
    )
    assert "Actor" in one.stdout
    assert one.stdout == four.stdout


def test_a_name_does_not_pass_to_a_stranger_at_a_cut(user):
    same_place = (
        "[0]fps=25,trim=end_frame=20,crop=300:300:180:0,setsar=1[a];"
        "[1]fps=25,trim=end_frame=20,scale=480:360,crop=300:300:90:20,setsar=1[b];[a][b]concat"
    )
    clip = ffmpeg(
        "-i",
        PRESENTER,
        "-i",
        PASSENGER,
        "-filter_complex",
        same_place,
        "-an",
        user.home / "cut.mp4",
    )
    frames = user.json("run", clip, "--frames", "-")
    assert [face["name"] for face in frames[19]["faces"]] == ["Presenter"]
    assert {face["name"] for frame in frames[20:] for face in frame["faces"]} == {None}
    assert [face["state"] for face in frames[39]["faces"]] == ["unknown"]


def test_with_no_output_flag_it_says_who_appears(user, scene):
    result = user.run("run", scene)
    assert "0:00.0  Actor appears" in result.stdout
    assert "An unknown person" in result.stdout
    assert "30 frames" in result.stderr and "1 unknown face" in result.stderr


def test_the_recording_is_browser_video_with_names_drawn(user, scene):
    user.run("run", scene, "--output", "out.mp4")
    video = probe(user.home / "out.mp4")
    assert (video["codec_name"], video["pix_fmt"]) == ("h264", "yuv420p")
    assert (video["width"], video["nb_read_frames"], float(video["duration"])) == (1200, "30", 1.2)
    data = (user.home / "out.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")

    last = ffmpeg(
        "-ss",
        1.1,
        "-i",
        user.home / "out.mp4",
        "-frames:v",
        1,
        "-pix_fmt",
        "rgb24",
        user.home / "f.rgb",
    )
    rgb = last.read_bytes()
    green = [0, 0, 0]
    for at in range(0, len(rgb), 3):
        green[at // 3 % 1200 // 400] += (
            rgb[at + 1] > rgb[at] + 70 and rgb[at + 1] > rgb[at + 2] + 40
        )
    assert green[0] > 500 and green[1] < 50 and green[2] > 500


def test_several_sources_get_their_own_recordings(user):
    events = user.json("run", PRESENTER, NO_FACE, "--output", "{source}-out.mp4", "--events", "-")
    assert {(e["source"], e["name"]) for e in events if e["event"] == "left"} == {
        (str(PRESENTER), "Presenter")
    }
    assert probe(user.home / "presenter-out.mp4")["width"] == 640
    assert probe(user.home / "no_face-out.mp4")["width"] == 960


def test_video_comes_in_and_goes_out_through_pipes(user):
    stream = ffmpeg("-i", PRESENTER, "-c", "copy", user.home / "in.ts")
    with (
        subprocess.Popen(["cat", stream], stdout=subprocess.PIPE) as cat,
        open(user.home / "out.mp4", "wb") as out,
    ):
        result = user.run("run", "-", "--output", "-", stdin=cat.stdout, stdout=out)
    assert "Presenter" in result.stderr
    assert probe(user.home / "out.mp4")["nb_read_frames"] == probe(PRESENTER)["nb_read_frames"]


@pytest.mark.parametrize(
    "degrees, stored_as", [(90, "transpose=1"), (180, "hflip,vflip"), (270, "transpose=2")]
)
def test_phone_video_is_turned_upright(user, degrees, stored_as):
    sideways = ffmpeg(
        "-i", PRESENTER, "-t", 0.6, "-vf", stored_as, "-an", user.home / "sideways.mp4"
    )
    modern = (
        b"display_rotation" in subprocess.run(["ffmpeg", "-h", "full"], capture_output=True).stdout
    )
    before, after = (
        (["-display_rotation", degrees], [])
        if modern
        else ([], ["-metadata:s:v", f"rotate={degrees}"])
    )
    phone = ffmpeg(*before, "-i", sideways, "-c", "copy", *after, user.home / "phone.mp4")
    turned, clean = (
        line["faces"][0] for line in user.json("identify", phone, PRESENTER, "--end", 0.6)
    )
    assert turned["name"] == "Presenter"
    assert turned["box"] == pytest.approx(clean["box"], abs=20)


def test_identify_gives_one_line_a_file_and_the_largest_face_first(user):
    photo = still(ACTOR, 15, user.home / "actor.jpg")
    lines = user.json("identify", photo, GROUP, PASSENGER, NO_FACE)
    assert [line["file"] for line in lines] == [str(f) for f in (photo, GROUP, PASSENGER, NO_FACE)]
    assert [[face["name"] for face in line["faces"]] for line in lines] == [
        ["Actor"],
        [None] * 5,
        [None],
        [],
    ]
    areas = [face["box"][2] * face["box"][3] for face in lines[1]["faces"]]
    assert areas == sorted(areas, reverse=True)
    assert lines[1]["faces"][0]["nearest"] in ("Actor", "Presenter")


def test_a_flag_overrides_the_config_which_overrides_the_default(user):
    photo = still(ACTOR, 15, user.home / "actor.jpg")
    (user.home / "strict.yaml").write_text("threshold: 0.001\n")
    assert user.names_in(photo, "--config", "strict.yaml") == [None]
    assert user.names_in(photo, "--config", "strict.yaml", "--threshold", 0.5) == ["Actor"]


def test_one_bad_file_does_not_stop_the_rest(user):
    result = user.run("identify", "gone.jpg", GROUP, status=1)
    assert json.loads(result.stdout)["file"] == str(GROUP)
    assert "gone.jpg" in result.stderr


def test_bench_reports_its_figures_from_one_run(newcomer, scene):
    (report,) = newcomer.json("bench", scene, "--rounds", 1, "--json")
    assert report["frames"] == 30
    assert report["pipeline_fps"] > 0 and report["decoding_fps"] > 0
    assert (report["stock_fps"] is None) == ("OpenCV 4.6" in newcomer.run("models").stdout)
    assert not newcomer.gallery.exists()
