"""`demo`, from the build and from the package."""

import re
import shutil
import subprocess
import venv

import pytest
from harness import BACK_END, MODELS, PROGRAM, SAMPLES, probe


def assert_demo_is_right(user, *args):
    result = user.run("demo", *args)
    appearances = re.findall(
        r"0:00\.\d  (Actor|Presenter|An unknown person).* appears", result.stdout
    )
    assert sorted(appearances) == ["Actor", "An unknown person", "Presenter"]
    assert (
        "Saw Actor (6.0 s), Presenter (6.0 s)" in result.stderr
        and "1 unknown face" in result.stderr
    )
    assert "facetally enroll" in result.stdout
    assert probe(user.home / "facetally-demo.mp4")["nb_read_frames"] == "150"


@pytest.mark.parametrize("pack", [MODELS, "classic"], ids=["yunet-sface", "classic"])
def test_the_demo_comes_out_right_and_leaves_the_users_gallery_alone(user, pack):
    shutil.copytree(SAMPLES, user.home / "cache/facetally/samples")
    before = user.gallery_bytes()
    assert_demo_is_right(user, "--models", pack, "--gallery", user.gallery)
    assert user.gallery_bytes() == before


def test_the_demo_says_that_pip_is_missing(newcomer):
    venv.create(newcomer.home / "bare")
    newcomer.env["FACETALLY_PYTHON"] = str(newcomer.home / "bare/bin/python")
    said = newcomer.run("demo", status=1).stderr
    assert "install pip there" in said and "network" not in said


@pytest.mark.debian
def test_the_package_runs_the_demo_from_elsewhere_and_fetches_its_own_samples(newcomer):
    if PROGRAM.parent.name == "conda" or not (
        shutil.which("dpkg-shlibdeps") and shutil.which("file")
    ):
        pytest.skip("needs a build on Debian's libraries, dpkg-dev and file")
    home = newcomer.home
    subprocess.run(
        ["cpack", "--config", PROGRAM.parent / "CPackConfig.cmake"], cwd=home, check=True
    )
    (package,) = home.glob("*.deb")
    subprocess.run(["dpkg-deb", "--raw-extract", package, home / "root"], check=True)
    assert "libopencv-dnn" in (home / "root/DEBIAN/control").read_text()
    assert (home / "root/usr/lib/systemd/system/facetally.service").exists()
    assert (home / "root/usr/share/doc/facetally/home.yaml").exists()
    newcomer.program = home / "root/usr/bin/facetally"
    assert_demo_is_right(newcomer, "--models", "classic")
    newcomer.env["LD_DEBUG"] = "files"
    shown = newcomer.run("models")
    assert f"Back end: {BACK_END}," in shown.stdout and str(PROGRAM.parent) not in shown.stderr
    assert "no display" in newcomer.run("run", SAMPLES / "actor.mp4", "--show", status=1).stderr
