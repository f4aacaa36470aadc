"""A Debian with next to nothing installed, in which a package is tried."""

import json
import os

import pytest
from harness import ACTOR, MODELS, PASSENGER, PRESENTER, ROOT, run

PACKAGES = ROOT / "build/package"
DEBIAN_ROOT = ROOT / "tools/packaging/debian-root"


def built(pattern):
    files = sorted(PACKAGES.glob(pattern))
    assert files, f"build/package has no {pattern}; tools/package builds it"
    return files


class Debian:
    def __init__(self, folder):
        self.folder = folder

    @classmethod
    def fresh(cls, folder, *packages):
        if os.geteuid() != 0:
            pytest.skip("needs root")
        run(DEBIAN_ROOT, "make", folder, *packages)
        return cls(folder)

    def command(self, *command, home="/root"):
        settings = [f"HOME={home}", f"FACETALLY_MODELS={MODELS}", "HF_ENDPOINT=http://127.0.0.1:9"]
        clean = ["env", "-i", "PATH=/usr/sbin:/usr/bin", "LANG=C.UTF-8", *settings]
        return [*map(str, (DEBIAN_ROOT, "run", self.folder, *clean, *command))]

    def run(self, *command, **options):
        return run(*self.command(*command, **options))

    def install(self, *packages):
        for step in ["update"], ["install", "-y", "--no-install-recommends", *packages]:
            run(DEBIAN_ROOT, "run", self.folder, "apt-get", *step)


def names(output):
    return [face["name"] for face in json.loads(output)["faces"]]


def do_the_main_job(facetally):
    """Enrolls two people, and names a clip. `facetally` runs the command, and gives its result."""
    facetally("enroll", "Zoë", PRESENTER, "--end", 1.2)
    facetally("enroll", "Actor", ACTOR, "--start", 9, "--end", 11)
    done = facetally("run", PRESENTER, "--output", "/tmp/named.mp4", "--events", "-")
    assert json.loads(done.stdout.splitlines()[-1])["name"] == "Zoë"
    assert "onfig" not in done.stderr and "arning" not in done.stderr, done.stderr
    assert names(facetally("identify", PASSENGER, "--end", 1).stdout) == [None]
    assert "Back end: OpenVINO," in facetally("models").stdout
