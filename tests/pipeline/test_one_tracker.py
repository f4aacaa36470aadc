"""A track ends where somebody else takes its place, in every command."""

from harness import PASSENGER, PRESENTER, ffmpeg, still


def test_run_and_index_both_end_a_track_in_a_dissolve(user, dissolve):
    lines = user.json("run", dissolve, "--frames", "-")
    named = [line["time"] for line in lines for face in line["faces"] if face["name"]]
    assert 1.4 < max(named) < 2.6

    user.run("index", dissolve)
    (stretch,) = user.json("find", "Presenter", "--json")
    assert stretch["start"] < 0.3 and 1 < stretch["end"] < 2.6


def test_a_stranger_is_found_when_a_stream_turns_grey_and_small_at_once(user):
    day = ffmpeg("-i", PRESENTER, "-t", 1, "-an", "-r", 25, user.home / "day.ts")
    grey = ["-vf", "scale=240:180,setsar=1,hue=s=0", "-output_ts_offset", 1]
    night = ffmpeg("-i", PASSENGER, "-t", 1.5, "-an", "-r", 25, *grey, user.home / "night.ts")
    (user.home / "both.ts").write_bytes(day.read_bytes() + night.read_bytes())
    lines = user.json("run", "both.ts", "--frames", "-")
    assert [face["name"] for face in lines[20]["faces"]] == ["Presenter"]
    assert all([face["name"] for face in line["faces"]] == [None] for line in lines[27:])


def test_the_faces_of_a_collage_make_one_group(newcomer):
    photo = still(PRESENTER, 1, newcomer.home / "one.png", "crop=400:360")
    collage = ffmpeg(
        "-i", photo, "-filter_complex", "split=3,hstack=3", newcomer.home / "collage.jpg"
    )
    newcomer.run("index", collage)
    assert [group["tracks"] for group in newcomer.json("groups", "--json")[0]] == [3]
