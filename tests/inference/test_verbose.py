"""--verbose, and the cache of compiled networks that it shows at work."""

import pytest
from harness import BACK_END, PRESENTER, still


def test_it_shows_what_ffmpeg_said_but_no_password(user, serve):
    url = serve(lambda request: request.send_error(404)).replace("//", "//me:secret@")
    said = user.run("run", url + "/a.mp4?token=secret", "--verbose", status=1).stderr
    assert "ffmpeg: " in said and "HTTP error 404" in said
    assert "secret" not in said
    assert "ffmpeg: " not in user.refused("run", url + "/a.mp4")


def test_it_shows_what_curl_and_the_back_end_said(newcomer, serve):
    newcomer.env["HF_ENDPOINT"] = serve(lambda request: request.send_error(403))
    fetch = ["models", "fetch", "--models", "yunet-sface", "--verbose"]
    assert "curl: " in newcomer.run(*fetch, status=1).stderr
    for name in ("face_detection_yunet_2023mar", "face_recognition_sface_2021dec"):
        (newcomer.home / f"{name}.onnx").write_text("no network")
    said = newcomer.run("enroll", "A", PRESENTER, "--models", ".", "--verbose", status=1).stderr
    assert "OpenCV: cannot run" in said


@pytest.mark.skipif(BACK_END != "OpenVINO", reason="only OpenVINO's networks are kept")
def test_a_damaged_or_unwritable_cache_changes_no_answer(user):
    photo = still(PRESENTER, 2, user.home / "a.png")
    cache = user.home / "cache/facetally/compiled"
    cache.unlink()
    first = user.json("identify", photo)
    assert user.json("identify", photo) == first
    largest = max(cache.iterdir(), key=lambda file: file.stat().st_size)
    data = bytearray(largest.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 100_000] = bytes(100_000)
    largest.write_bytes(data)
    assert user.json("identify", photo) == first
    user.env["XDG_CACHE_HOME"] = "/dev/null"
    assert user.json("identify", photo) == first
