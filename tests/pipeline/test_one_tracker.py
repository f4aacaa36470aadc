"""A track ends where somebody else takes its place, in every command."""

from harness import PASSENGER, PRESENTER, ffmpeg, still


def test_run_and_index_both_end_a_track_in_a_dissolve(user):
    grey = "fps=25,setsar=1,hue=s=0,settb=1/25"
    graph = (
        f"[0]crop=400:360,{grey}[a];[1]scale=480:360,crop=400:360,{grey}[b];"
        "[a][b]xfade=duration=1:offset=1.5,trim=duration=4.5"
    )
    inputs = ["-i", PRESENTER, "-i", PASSENGER, "-filter_complex", graph, "-an"]
    clip = ffmpeg(*inputs, user.home / "dissolve.mp4")
    lines = user.json("run", clip, "--frames", "-")
    named = [line["time"] for line in lines for face in line["faces"] if face["name"]]
    assert 1.4 < max(named) < 2.6

    user.run("index", clip)
    (stretch,) = user.json("find", "Presenter", "--json")
    assert stretch["start"] < 0.3 and 1 < stretch["end"] < 2.6


def test_the_faces_of_a_collage_make_one_group(newcomer):
    photo = still(PRESENTER, 1, newcomer.home / "one.png", "crop=400:360")
    collage = ffmpeg(
        "-i", photo, "-filter_complex", "split=3,hstack=3", newcomer.home / "collage.jpg"
    )
    newcomer.run("index", collage)
    assert [group["tracks"] for group in newcomer.json("groups", "--json")[0]] == [3]
