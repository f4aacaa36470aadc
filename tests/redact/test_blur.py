"""--blur leaves nothing for the detector to find."""

import pytest
from harness import wait_for
from web import serving


def places(user, video):
    """For each frame, the thirds of the picture that have a face."""
    lines = user.json("run", video, "--exhaustive", "--frames", "-")
    return [{face["box"][0] // 400 for face in line["faces"]} for line in lines]


@pytest.mark.parametrize(("whom", "shown"), [("all", set()), ("known", {1}), ("unknown", {0, 2})])
def test_a_recording_shows_only_the_other_kind_and_nobody_before_the_verdict(
    user, scene, whom, shown
):
    user.run("run", scene, "--blur", whom, "--output", "out.mp4")
    found = places(user, "out.mp4")
    assert found[0] == set()
    assert found[-1] == set().union(*found) == shown


def test_the_stream_is_hidden_too_and_no_gallery_is_needed(newcomer, long_scene):
    with serving(newcomer, "run", long_scene, "--paced", "--blur", "all") as api:
        wait_for(lambda: len(api.faces()) == 3)
        visit = wait_for(lambda: api.get("/api/presence")["here"])[0]
        sighting = wait_for(lambda: api.get("/api/sightings"))[0]
        pictures = [f"/api/sources/0/frame?small={small}" for small in (0, 1)]
        pictures += [visit["picture"], visit["scene"]]
        pictures += [f"/api/sources/0/tracks/{face['track']}/face" for face in api.faces()]
        for path in [*pictures, f"/api/sightings/{sighting['id']}/face"]:
            assert api.upload("/api/identify", ("a.jpg", api.get(path)))["faces"] == [], path


@pytest.mark.parametrize("whom", ["known", "unknown"])
def test_a_mistyped_gallery_hides_everyone(user, scene, whom):
    said = user.run("run", scene, "--blur", whom, "--gallery", "typo.db", "--output", "out.mp4")
    assert "typo.db does not exist" in said.stderr and "every face is hidden" in said.stderr
    assert set().union(*places(user, "out.mp4")) == set()


def test_a_gallery_that_vanishes_hides_everyone(user, long_scene):
    def shown():
        return api.upload("/api/identify", ("a.jpg", api.get("/api/sources/0/frame")))["faces"]

    with serving(user, "run", long_scene, "--paced", "--blur", "known") as api:
        wait_for(lambda: len(shown()) == 1)
        user.gallery.unlink()
        wait_for(lambda: api.names() == ["unknown"] * 3)
        assert shown() == []
