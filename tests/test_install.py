"""The installed library, used from a folder outside the checkout."""

import subprocess

import pytest
from harness import PRESENTER, PROGRAM, ROOT, run

BUILD = PROGRAM.parent


def test_find_package_builds_the_example_which_names_a_person(user):
    if BUILD.name.endswith("san"):
        pytest.skip("a plain program cannot load a sanitized library")
    prefix, example = user.home / "prefix", user.home / "example"
    run("cmake", "--install", BUILD, "--prefix", prefix)
    run(
        "cmake",
        "-S",
        prefix / "share/doc/facetally/examples",
        "-B",
        example,
        f"-DCMAKE_PREFIX_PATH={prefix}",
    )
    run("cmake", "--build", example)
    assert run(example / "webcam", PRESENTER, env=user.env, cwd=user.home).stdout.endswith(
        " Presenter\n"
    )

    (library,) = prefix.glob("lib*/**/libfacetally.so")
    offered = run("nm", "--dynamic", "--demangle", "--defined-only", library).stdout
    assert "facetally::Engine::Enroll" in offered
    assert "Gallery" not in offered and "sched_setaffinity" not in offered
    assert "mallopt" not in run("nm", "--dynamic", library).stdout


def test_a_missing_library_is_named_with_the_command_that_installs_it(tmp_path):
    command = ["cmake", "-S", ROOT, "-B", tmp_path, "-DCMAKE_DISABLE_FIND_PACKAGE_TBB=ON"]
    done = subprocess.run(command, capture_output=True, text=True)
    said = " ".join(done.stderr.split())
    assert done.returncode != 0 and "cannot be built without" in said and "TBB" in said
    assert "sudo apt-get install g++" in said and "libtbb-dev" in said and "pytest" not in said
    assert "conda create -n facetally -c conda-forge" in said
