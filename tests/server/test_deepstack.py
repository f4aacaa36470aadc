"""The DeepStack face API, through an unmodified client from PyPI."""

import pytest
import requests
from deepstack.core import DeepstackException, DeepstackFace
from harness import NO_FACE, PASSENGER, PRESENTER, still
from web import TOKEN, serving

FORM = {"Content-Type": "application/x-www-form-urlencoded"}


def test_a_real_client_registers_lists_and_recognises(newcomer):
    newcomer.env["FACETALLY_TOKEN"] = TOKEN
    first, second, probe, stranger, wall = (
        still(clip, time, newcomer.home / f"{clip.stem}{time}.jpg").read_bytes()
        for clip, time in [
            (PRESENTER, 0),
            (PRESENTER, 1),
            (PRESENTER, 2),
            (PASSENGER, 1),
            (NO_FACE, 0),
        ]
    )
    with serving(newcomer, "serve") as api:

        def post(route, files=None, **fields):
            reply = requests.post(
                f"{api.url}/v1/vision/face/{route}", {"api_key": TOKEN} | fields, files=files
            )
            assert int(reply.headers["Content-Length"]) > 0
            assert reply.json()["success"] == (reply.status_code == 200)
            return reply.json() | {"status": reply.status_code}

        client = DeepstackFace("127.0.0.1", api.port, TOKEN, timeout=60)
        assert [face["userid"] for face in client.recognize(probe)] == ["unknown"]
        assert [client.register("Zoë & Co", photo) for photo in (first, second)] == [
            "face added",
            "face updated",
        ]
        assert client.get_registered_faces() == ["Zoë & Co"]
        (face,) = client.recognize(probe)
        assert face["userid"] == "Zoë & Co" and 0.8 <= face["confidence"] < 1
        assert [(face["userid"], face["confidence"]) for face in client.recognize(stranger)] == [
            ("unknown", 0)
        ]
        assert client.recognize(wall) == []
        (found,) = client.detect(probe)
        assert "userid" not in found and found["x_min"] == face["x_min"] < found["x_max"]

        assert (
            post("recognize", {"image": probe}, min_confidence=1)["predictions"][0]["userid"]
            == "unknown"
        )
        assert post("match", {"a": first, "b": probe})["similarity"] > 0.8
        assert post("match", {"a": first, "b": stranger})["similarity"] < 0.45
        assert post("register", {"image": wall}, userid="Wall")["status"] == 400
        assert post("recognize", {"image": b"not a picture"})["status"] == 400
        assert post("list", api_key="wrong")["status"] == 401
        with pytest.raises(DeepstackException, match="401"):
            DeepstackFace("127.0.0.1", api.port).recognize(probe)
        assert post("delete", userid="Zoë & Co")["success"]
        assert client.get_registered_faces() == []


def test_deleting_takes_back_only_what_was_registered(watcher):
    photos = {
        name: still(clip, 2, watcher.home / f"{name}.jpg").read_bytes()
        for name, clip in [("Presenter", PRESENTER), ("Kim", PASSENGER)]
    }
    enrolled = watcher.people()
    with serving(watcher, "serve") as api:
        client = DeepstackFace("127.0.0.1", api.port, timeout=60)

        def start_up():
            for name in client.get_registered_faces():
                api.call("POST", "/v1/vision/face/delete", f"userid={name}", FORM)
            assert watcher.people().items() >= enrolled.items()
            assert "Kim" not in client.get_registered_faces()
            assert client.recognize(photos["Kim"])[0]["userid"] == "unknown"
            api.get("/api/sightings")
            for name, photo in photos.items():
                client.register(name, photo)
            return api.get("/api/people"), [(s["id"], s["name"]) for s in api.get("/api/sightings")]

        first = start_up()
        assert [name for _, name in first[1]] == ["Kim", "Presenter"] * 2 + ["Kim"]
        assert start_up() == first

        api.call("POST", "/api/sightings/1/reject", status=204)
        start_up()
        assert len(api.get("/api/people/3")["rejections"]) == 1


def test_a_face_too_small_to_read_is_registered_without_a_sample(newcomer):
    photo = still(PRESENTER, 1, newcomer.home / "poor.jpg", "scale=-2:32")
    assert "the face is" in newcomer.refused("enroll", "Pat", photo)
    with serving(newcomer, "serve") as api:
        client = DeepstackFace("127.0.0.1", api.port, timeout=60)
        assert len(client.detect(photo.read_bytes())) == 1
        assert client.register("Pat", photo.read_bytes()) == "face added"
        assert client.get_registered_faces() == ["Pat"]
    assert newcomer.people() == {"Pat": 0}


def test_a_face_too_poor_to_enroll_gives_a_sample_if_it_can_be_read(newcomer):
    """Which of these are too poor differs between CPUs."""
    photos = [
        still(PRESENTER, 1, newcomer.home / f"{width}.jpg", f"scale=iw*{width}/100:ih")
        for width in range(38, 43)
    ]
    said = newcomer.run("enroll", "Strict", *photos, PRESENTER, "--end", 0.2).stdout
    poor = [photo for photo in photos if f"{photo.name}: skipped, the face is" in said]
    assert poor, said
    with serving(newcomer, "serve") as api:
        client = DeepstackFace("127.0.0.1", api.port, timeout=60)
        for photo in poor:
            assert client.register("Pat", photo.read_bytes()) in ("face added", "face updated")
    assert newcomer.people()["Pat"] > 0
