"""The package of `tools/package deb arm64`, under qemu-user in the Debian that built it."""

import shutil
import tempfile
from pathlib import Path

import pytest
from bare_debian import Debian, built, do_the_main_job
from harness import PASSENGER, PRESENTER, ROOT, parse_lines, still

pytestmark = pytest.mark.package

DEBIAN = Debian(ROOT / "build/arm64-root")
# A Raspberry Pi 4's processor, and a Pi 5's, on which OpenVINO computes in half precision.
PROCESSORS = ["cortex-a72", "cortex-a76"]


@pytest.fixture(scope="module")
def program():
    DEBIAN.run("dpkg-deb", "--extract", built("*_arm64.deb")[-1], "/opt/package")
    return "/opt/package/usr/bin/facetally"


@pytest.fixture
def home():
    with tempfile.TemporaryDirectory(dir=DEBIAN.folder / "tmp") as folder:
        yield Path(folder)


def inside(path):
    return str(path).removeprefix(str(DEBIAN.folder))


def emulated(processor, *command, home="/root"):
    return DEBIAN.run("qemu-aarch64-static", "-cpu", processor, *command, home=home)


def test_it_needs_only_what_debian_has_for_arm():
    package = built("*_arm64.deb")[-1]
    assert DEBIAN.run("dpkg-deb", "--field", package, "Architecture").stdout == "arm64\n"
    assert "libavcodec" in DEBIAN.run("dpkg-deb", "--field", package, "Depends").stdout


def test_the_unit_tests_pass():
    DEBIAN.run("cmake", "--build", "build/arm64", "--target", "unit_tests")
    assert "0 failed" in emulated(PROCESSORS[0], "build/arm64/unit_tests").stdout


def test_it_enrolls_and_names_a_clip(program, home):
    do_the_main_job(lambda *args: emulated(PROCESSORS[0], program, *args, home=inside(home)))


@pytest.mark.parametrize("processor", PROCESSORS)
def test_a_gallery_from_either_side_gives_the_same_names_on_the_other(
    user, program, processor, home
):
    def on_arm(*args):
        return emulated(processor, program, *map(inside, args), home=inside(home)).stdout

    enrolled = still(PRESENTER, 0.5, home / "enrolled.png")
    on_arm("enroll", "Presenter", enrolled, "--gallery", home / "arm.db")
    shutil.copy(user.gallery, home / "intel.db")
    photos = still(PRESENTER, 2, home / "known.png"), still(PASSENGER, 1, home / "stranger.png")
    for gallery in "intel.db", "arm.db":
        question = ["identify", *photos, "--gallery", home / gallery]
        here, there = (
            [line["faces"][0] for line in lines]
            for lines in (user.json(*question), parse_lines(on_arm(*question)))
        )
        assert [face["name"] for face in here + there] == ["Presenter", None] * 2
        distances = [face["distance"] for face in here]
        assert [face["distance"] for face in there] == pytest.approx(distances, abs=0.05)
        print(processor, gallery, distances, [face["distance"] for face in there])
