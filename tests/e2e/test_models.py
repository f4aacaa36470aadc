"""`models`, and downloading, against a loopback server that plays the hub."""

import pytest
from harness import MODELS, PRESENTER


@pytest.fixture
def offline(newcomer, serve):
    """A newcomer who asks for no pack, and whose hub answers 403."""
    del newcomer.env["FACETALLY_MODELS"]
    newcomer.env["HF_ENDPOINT"] = serve(lambda request: request.send_error(403))
    return newcomer


def cached_files(user):
    return [path for path in (user.home / "cache").rglob("*") if path.is_file()]


def test_models_shows_what_is_present_its_licence_and_the_back_end(newcomer):
    shown = newcomer.run("models").stdout
    assert f"yunet-sface in {MODELS}: present, in use" in shown
    assert "yunet-sface: not downloaded" in shown and "classic: present" in shown
    assert "Apache-2.0; its training data is undocumented" in shown
    assert f"Back end: {'OpenCV,' if 'OpenCV 4.' in shown else 'OpenVINO,'}" in shown


def test_fetch_asks_the_endpoint_for_the_published_path_and_keeps_no_wrong_file(offline, serve):
    asked = []

    def answer(request):
        asked.append(request.path)
        request.send_response(200)
        request.end_headers()
        request.wfile.write(b"not the model")

    offline.env["HF_ENDPOINT"] = serve(answer) + "/"
    assert "wrong SHA-256" in offline.refused("models", "fetch")
    assert asked == ["/opencv/face_detection_yunet/resolve/main/face_detection_yunet_2023mar.onnx"]
    assert "wrong SHA-256" in offline.refused(
        "enroll", "Presenter", PRESENTER
    )  # No quiet fallback.
    assert cached_files(offline) == []


def test_a_pack_that_was_asked_for_is_never_swapped(offline):
    assert "HTTP 403" in offline.refused("models", "fetch")
    assert "HTTP 403" in offline.refused(
        "enroll", "Presenter", PRESENTER, "--models", "yunet-sface"
    )
    assert cached_files(offline) == []


def test_without_the_hub_a_new_gallery_starts_on_classic_and_keeps_saying_so(offline):
    for command in (
        ["enroll", "Presenter", PRESENTER],
        ["people", "list"],
        ["identify", PRESENTER],
    ):
        result = offline.run(*command)
        (notice,) = result.stderr.splitlines()
        assert "classic" in notice and "train --models yunet-sface" in notice
        assert "Presenter" in result.stdout


def test_a_folder_without_the_files_or_with_broken_ones(newcomer):
    assert "has no face_detection_yunet_2023mar.onnx" in newcomer.refused("models", "--models", ".")
    for network in MODELS.glob("*.onnx"):
        (newcomer.home / network.name).write_bytes(network.read_bytes()[:1000])
    assert "check that the file is whole" in newcomer.refused(
        "enroll", "A", PRESENTER, "--models", "."
    )
