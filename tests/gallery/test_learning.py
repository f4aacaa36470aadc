"""`run --learn` adds views of the people it is sure of, and they can be taken back."""

import pytest
from harness import ACTOR, PASSENGER, ffmpeg, still


@pytest.fixture
def later(newcomer):
    """The actor is known from one photo, and this clip shows other views."""
    newcomer.run("enroll", "Actor", still(ACTOR, 10, newcomer.home / "a.jpg"))
    return ffmpeg("-ss", 12, "-t", 5, "-i", ACTOR, "-an", newcomer.home / "later.mp4")


def test_nothing_is_learnt_unasked_or_from_a_stranger(newcomer, later):
    before = newcomer.gallery_bytes()
    newcomer.run("run", later)
    assert "Learnt 0 new views" in newcomer.run("run", PASSENGER, "--learn").stderr
    assert newcomer.gallery_bytes() == before


def test_learnt_views_bring_the_person_nearer_and_are_taken_back_whole(newcomer, later):
    def distance():
        return newcomer.json("identify", later)[0]["faces"][0]["distance"]

    before = distance()
    newcomer.run("run", later, "--learn")
    learnt = newcomer.people()["Actor"] - 1
    assert learnt > 0
    assert distance() < before
    assert f"{learnt} learnt" in newcomer.run("people", "show", "Actor").stdout
    assert f"Took back {learnt} learnt" in newcomer.run("people", "unlearn").stdout
    assert (newcomer.people(), distance()) == ({"Actor": 1}, before)


def test_what_was_learnt_goes_with_the_photo_that_it_was_judged_by(newcomer, later):
    (newcomer.home / "c.yaml").write_text("learn: true\n")
    newcomer.run("run", later, "--config", "c.yaml")
    assert newcomer.people()["Actor"] > 1
    newcomer.run("people", "remove", "Actor", "--source", "a.jpg")
    assert newcomer.people() == {}
