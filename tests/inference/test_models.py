"""`models`, and downloading, against a loopback server that plays the hub."""

import re
import time

import pytest
from harness import BACK_END, MODELS, PRESENTER

PATH = "/opencv/face_detection_yunet/resolve/{}/face_detection_yunet_2023mar.onnx"
REVISION = "3cc26e7f1014a5ee5d74a42acee58bafc9d0a310"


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
    assert f"Back end: {BACK_END}," in shown


def test_fetch_asks_the_endpoint_for_the_published_path_and_keeps_no_wrong_file(offline, serve):
    asked = []

    def answer(request):
        asked.append(request.path)
        request.send_response(200)
        request.end_headers()
        request.wfile.write(b"not the model")

    offline.env["HF_ENDPOINT"] = serve(answer) + "/"
    assert "wrong SHA-256" in offline.refused("models", "fetch")
    assert asked == [PATH.format(REVISION)]
    assert "wrong SHA-256" in offline.refused(
        "enroll", "Presenter", PRESENTER
    )  # No quiet fallback.
    assert cached_files(offline) == []


def test_choosing_buffalo_s_says_whom_it_is_for_and_asks_for_its_own_path(offline, serve):
    asked = []
    offline.env["HF_ENDPOINT"] = serve(lambda got: (asked.append(got.path), got.send_error(403)))
    folder = offline.home / "cache/facetally/models/buffalo-s"
    folder.mkdir(parents=True)
    for detector in MODELS.glob("*yunet*.onnx"):
        (folder / detector.name).symlink_to(detector)
    for command in (["models", "fetch"], ["enroll", "Presenter", PRESENTER]):
        said = offline.run(*command, "--models", "buffalo-s", status=1).stderr
        assert "non-commercial research" in said and "w600k_mbf.onnx" in said
    assert re.fullmatch(r"/immich-app/buffalo_s/resolve/\w{40}/recognition/model.onnx", asked[0])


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


def hub_that_answers(user, serve, *replies):
    """Each reply is a status and its headers; the last repeats. Returns the list of requests."""
    asked = []

    def answer(request):
        status, headers = replies[min(len(asked), len(replies) - 1)]
        asked.append((request.path, request.headers, time.monotonic()))
        request.send_response(status)
        for name, value in headers.items():
            request.send_header(name, value)
        request.end_headers()

    user.env["HF_ENDPOINT"] = serve(answer)
    return asked


@pytest.mark.parametrize("told", [{"Retry-After": "2"}, {"RateLimit": '"resolvers";r=0;t=2'}])
def test_a_rate_limit_is_waited_out_before_classic_is_taken(offline, serve, told):
    asked = hub_that_answers(offline, serve, (429, told), (403, {"X-Error-Message": "Blocked"}))
    said = offline.run("enroll", "Presenter", PRESENTER).stderr
    assert "(HTTP 429). Trying again in 2 s" in said and "HTTP 403: Blocked" in said
    assert len(asked) == 2 and asked[1][2] - asked[0][2] >= 2


def test_a_stale_token_is_dropped_and_a_missing_revision_becomes_main(offline, serve):
    offline.env["HF_TOKEN"] = "hf_secret\n"
    asked = hub_that_answers(offline, serve, (401, {}), (404, {}))
    said = offline.run("models", "fetch", "--verbose", status=1).stderr
    assert "HTTP 404" in said and "hf_secret" not in said
    assert [(path, headers["Authorization"]) for path, headers, _ in asked] == [
        (PATH.format(REVISION), "Bearer hf_secret"),
        (PATH.format(REVISION), None),
        (PATH.format("main"), None),
    ]
    assert asked[0][1]["User-Agent"].startswith("facetally/")


def test_offline_means_no_request(offline, serve):
    offline.env["HF_HUB_OFFLINE"] = "1"
    asked = hub_that_answers(offline, serve, (500, {}))
    assert "HF_HUB_OFFLINE" in offline.refused("models", "fetch")
    assert asked == []


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "CURL_CA_BUNDLE"])
def test_a_hub_behind_its_own_authority(offline, serve, certificate, variable):
    offline.env["HF_ENDPOINT"] = serve(lambda request: request.send_error(403), tls=True)
    assert "SSL_CERT_FILE" in offline.refused("models", "fetch")
    offline.env.pop("CURL_CA_BUNDLE", None)
    offline.env[variable] = str(certificate)
    assert "HTTP 403" in offline.refused("models", "fetch")
