"""The wheels of `tools/package wheel`, in a Debian that has Python and nothing else."""

import os
import re
import signal
import subprocess
import urllib.request
import zipfile

import cv2
import pytest
from bare_debian import DEBIAN_ROOT, PACKAGES, Debian, built, do_the_main_job, names
from harness import GROUP, PRESENTER, ROOT, ffmpeg, run

pytestmark = [pytest.mark.package, pytest.mark.wheel]

NEIGHBOURS = {"cv2": "opencv-python-headless", "av": "av", "numpy": "numpy", "pandas": "pandas"}
VERSIONS = [re.search(r"-cp3(\d+)-", file.name)[1] for file in PACKAGES.glob("*.whl")]


@pytest.fixture(scope="module")
def debian(tmp_path_factory):
    return Debian.fresh(tmp_path_factory.mktemp("wheel") / "debian", "python3-venv")


@pytest.fixture(scope="module", params=sorted(VERSIONS) or ["11"], ids="3.{}".format)
def venv(request, debian):
    """Debian's Python, or one that conda made in build/python-3.N. It serves as a home too."""
    version = f"3.{request.param}"
    python = "python3" if version == "3.11" else ROOT / f"build/python-{version}/bin/python"
    (wheel,) = built(f"*-cp3{request.param}-*.whl")
    folder = f"/opt/{version}"
    debian.run(python, "-m", "venv", folder)
    # From outside, since the root has none of this machine's settings for pip.
    host = "/usr/bin/python3" if version == "3.11" else python
    downloads = f"{folder}/downloads"
    wanted = ["--only-binary", ":all:", wheel, "mypy", *NEIGHBOURS.values()]
    run(host, "-m", "pip", "download", "--dest", f"{debian.folder}{downloads}", *wanted)
    debian.run(
        f"{folder}/bin/pip", "install", "--no-compile", "--no-index", "-f", downloads, *wanted
    )
    do_the_main_job(lambda *args: debian.run(f"{folder}/bin/facetally", *args, home=folder))
    return folder


def test_a_folder_of_the_users_is_not_taken_for_a_root(tmp_path):
    (tmp_path / "work").write_text("mine")
    assert subprocess.run([DEBIAN_ROOT, "make", tmp_path], capture_output=True).returncode == 1
    assert (tmp_path / "work").read_text() == "mine"


def test_it_is_small_and_says_what_it_brings():
    for file in built("*.whl"):
        assert "manylinux_2_35_" in file.name and file.stat().st_size < 100_000_000
        with zipfile.ZipFile(file) as wheel:
            contents = {name: wheel.read(name) for name in wheel.namelist()}
        assert [name for name, data in contents.items() if os.fsencode(ROOT) in data] == []
        texts = {name.rpartition("/")[2]: data for name, data in contents.items()}
        assert b"Requires-Dist: openvino==" in texts["METADATA"] and b"GPL-3" in texts["METADATA"]
        assert b"\nx264=" in texts["SOURCES.txt"] and b"GPL" in texts["x264.txt"]
        assert "py.typed" in texts and "NOTICES.md" in texts


def test_names_are_drawn_with_no_font_installed(debian, venv):
    assert not (debian.folder / "usr/share/fonts").exists()
    script = (
        "import cv2, dataclasses, facetally, sys; picture = cv2.imread(sys.argv[1]);"
        "face = facetally.Engine().identify(picture)[0]\n"
        "for name in 'iiii', 'WWWW':\n"
        "  drawn = facetally.draw(picture, [dataclasses.replace(face, name=name, state='known')])\n"
        "  cv2.imwrite(f'/tmp/{name}.png', drawn)"
    )
    assert debian.run(f"{venv}/bin/python", "-c", script, GROUP, home=venv).stderr == ""
    narrow, wide = (
        (cv2.imread(f"{debian.folder}/tmp/{name}.png") != cv2.imread(str(GROUP))).sum()
        for name in ("iiii", "WWWW")
    )
    assert narrow < wide  # The boxes that stand for missing letters are all as wide.


@pytest.mark.parametrize("first", [True, False], ids=["before", "after"])
@pytest.mark.parametrize("module", NEIGHBOURS)
def test_it_works_whichever_is_imported_first(debian, venv, module, first):
    imports = f"import {module}, facetally" if first else f"import facetally, {module}"
    uses = {
        "cv2": "cv2.VideoCapture(sys.argv[1]).read()[1]",
        "av": "next(av.open(sys.argv[1]).decode(video=0)).to_ndarray(format='bgr24')",
    }
    script = (
        f"{imports}, sys; engine = facetally.Engine();"
        "print(engine.identify(sys.argv[1], start=1.2, end=2)[0].name,"
        f" engine.identify({uses.get(module, 'sys.argv[1], end=1')})[0].name)"
    )
    done = debian.run(f"{venv}/bin/python", "-c", script, PRESENTER, home=venv)
    assert (done.stdout, done.stderr) == ("Zoë Zoë\n", "")


@pytest.mark.parametrize("threads", [3, 16])
def test_it_runs_on_more_threads_than_openvino_has_slots_for(debian, venv, threads):
    for command in ["run", PRESENTER], ["identify", GROUP, PRESENTER, GROUP, GROUP]:
        said = debian.run(f"{venv}/bin/facetally", *command, "--threads", threads, home=venv)
        assert "Zoë" in said.stdout


def test_openvino_may_lie_in_another_folder(debian, venv):
    (openvino,) = debian.folder.glob(f"{venv[1:]}/lib/*/site-packages/openvino")
    moved = openvino.rename(debian.folder / "srv/openvino")
    python = ["PYTHONPATH=/srv", f"{venv}/bin/python"]
    try:
        said = debian.run(*python, "-m", "facetally", "identify", PRESENTER, "--end", 1, home=venv)
    finally:
        moved.rename(openvino)
    assert names(said.stdout) == ["Zoë"]


def test_the_type_hints_take_what_opencv_reads(debian, venv):
    script = (
        "import cv2, facetally; engine = facetally.Engine(); _, frame = cv2.VideoCapture(0).read()\n"
        "facetally.draw(frame, engine.identify(frame)); engine.tracker().update(frame)\n"
        "engine.enroll('Ada', [frame]); engine.compare(frame, frame); engine.identify_many([frame])"
    )
    checked = debian.run(
        f"{venv}/bin/mypy", "--strict", "--config-file=", "--cache-dir=/dev/null", "-c", script
    )
    assert "Success" in checked.stdout


def test_the_page_the_classic_pack_and_a_redacted_copy(debian, venv):
    program = f"{venv}/bin/facetally"
    command = debian.command(program, "serve", "--listen", 0, home=venv)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://\S+", server.stderr.readline())[0]
            assert "Zoë" in urllib.request.urlopen(url + "api/people").read().decode()
            assert b"app.js" in urllib.request.urlopen(url).read()
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 0

    classic = ["--models", "classic", "--gallery", f"{venv}/classic.db"]
    debian.run(program, "enroll", "Ada", PRESENTER, *classic, home=venv)
    assert "Ada" in names(debian.run(program, "identify", PRESENTER, *classic, home=venv).stdout)

    for codec in "libaom-av1 -cpu-used 8", "libx265":
        options = ["-t", 0.5, "-pix_fmt", "yuv420p10le", "-c:v", *codec.split()]
        ffmpeg("-i", PRESENTER, *options, debian.folder / "tmp/deep.mkv")
        copy = f"{venv}/{codec[:6]}.mp4"
        debian.run(program, "redact", "/tmp/deep.mkv", "--output", copy, home=venv)
        assert "Zoë" not in names(debian.run(program, "identify", copy, home=venv).stdout)


def test_the_wheel_that_pip_builds_from_the_source_works_on_this_machine(newcomer):
    venv = newcomer.home / "venv"
    run("/usr/bin/python3", "-m", "venv", "--system-site-packages", venv)
    (wheel,) = (ROOT / "build/plain-wheel").glob("*-cp311-*.whl")
    run(venv / "bin/pip", "install", "--no-index", "--no-deps", wheel)
    newcomer.program = venv / "bin/facetally"
    newcomer.run("enroll", "Ada", PRESENTER, "--end", 1.2)
    script = "import facetally, sys; print(facetally.Engine().identify(sys.argv[1])[0].name)"
    env = newcomer.env | {"PYTHONPATH": ""}
    assert run(venv / "bin/python", "-c", script, PRESENTER, env=env).stdout == "Ada\n"
    assert "Back end: OpenVINO," in newcomer.run("models").stdout
    assert "no display" in newcomer.refused("run", PRESENTER, "--show")
    assert f"facetally-{newcomer.run('--version').stdout.split()[1]}-" in wheel.name
