"""The image of `tools/package image`, run by buildah in a chroot, which needs no container engine."""

import contextlib
import json
import os
import re
import signal
import subprocess
import urllib.error
import urllib.request

import pytest
from bare_debian import built, do_the_main_job
from harness import MODELS, ROOT, run, wait_for

pytestmark = pytest.mark.package


@pytest.fixture
def container():
    archive = built("facetally-image.tar")[0]
    name = run("buildah", "from", "--quiet", f"docker-archive:{archive}").stdout.strip()
    yield name
    run("buildah", "rm", name)


def test_it_starts_with_a_token_and_keeps_all_its_state_in_the_volume(container, tmp_path):
    config = json.loads(run("buildah", "inspect", container).stdout)["Docker"]["config"]
    assert list(config["Volumes"]) == ["/data"]
    volume = tmp_path / "data"
    volume.mkdir()
    os.chown(volume, int(config["User"]), -1)
    inside = ["buildah", "run", "--isolation", "chroot", "-v", f"{volume}:/data"]
    inside += ["-v", f"{ROOT}/build:{ROOT}/build:ro", "-e", f"FACETALLY_MODELS={MODELS}"]
    inside += ["-e", "HF_ENDPOINT=http://127.0.0.1:9", container, "--"]
    health = [*inside, *config["Healthcheck"]["Test"][1:]]

    def healthy():
        return subprocess.run(health, capture_output=True).returncode == 0

    @contextlib.contextmanager
    def started():
        # A chroot has this machine's network, so the server is kept to loopback.
        command = [*inside[:-2], "-e", "FACETALLY_LISTEN=8080", *inside[-2:], *config["Entrypoint"]]
        with (tmp_path / "log").open("w") as log:
            server = subprocess.Popen(command, stdout=log, stderr=log, start_new_session=True)
        try:
            wait_for(healthy)
            yield (tmp_path / "log").read_text()
        finally:
            os.killpg(server.pid, signal.SIGTERM)
            server.wait()
        wait_for(lambda: not healthy())

    assert run(*inside, "id", "-u").stdout != "0\n"
    assert run(*inside, "sh", "-c", "! command -v cc && ! command -v c++").stdout == ""
    assert not healthy()
    with started() as said:
        address, token = re.search(r"(http://\S+/)\?token=(\w{32})", said).groups()
        with pytest.raises(urllib.error.HTTPError, match="401"):
            urllib.request.urlopen(f"{address}api/people")
        do_the_main_job(lambda *args: run(*inside, "facetally", *args))
    with started() as said:
        assert token not in said
        people = json.load(urllib.request.urlopen(f"{address}api/people?token={token}"))
        assert {person["name"] for person in people} == {"Zoë", "Actor"}

    files = run("buildah", "mount", container).stdout.strip()
    newer = ["-xdev", "-type", "f", "-uid", config["User"]]
    assert run("find", files, *newer).stdout == f"{files}/tmp/named.mp4\n"
    assert (volume / "token").stat().st_mode & 0o777 == 0o600
