"""Each folder includes only the folders that the design allows it."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# Each folder of src, with those that it uses. It may also include whatever those may.
USES = {
    "util": "",
    "core": "util",
    "elm": "",
    "media": "core",
    "inference": "core",
    "face": "inference",
    "track": "core",
    "store": "core",
    "recognition": "elm face store track",
    "pipeline": "media recognition",
    "config": "pipeline",
    "workspace": "config",
    "redact": "workspace",
    "render": "redact",
    "home": "redact",
    "history": "home",
    "gallery": "history",
    "archive": "gallery",
    "engine": "archive render",
    "demo": "media",
    "eval": "gallery",
    "calibration": "eval",
    "bench": "demo engine",
    "server": "engine",
    "cli": "bench calibration server",
    "python": "",
}

# The shells call use cases. They do not reach past those, for the parts that do the work.
SHELLS = ("cli", "server")
PARTS = ("elm/", "inference/", "face/", "track/", "store/", "recognition/", "pipeline/", "media/")
OFFERED = {"media/input/camera_devices.h", "media/input/source_name.h", "pipeline/results.h"}


def allowed(folder):
    return {folder}.union(*map(allowed, USES[folder].split()))


def sources(*tops):
    return [p for top in tops for suffix in ("h", "cpp") for p in (ROOT / top).rglob(f"*.{suffix}")]


def includes(path):
    return set(re.findall(r'#include "(\w+/.*)"', path.read_text()))


def test_the_table_lists_every_folder_below_those_that_it_uses():
    assert {path.name for path in (ROOT / "src").iterdir() if path.is_dir()} == set(USES)
    for place, uses in enumerate(USES.values()):
        assert set(uses.split()) <= set(list(USES)[:place])


def test_the_tests_mirror_the_source():
    folders = {path.parent.name for path in ROOT.glob("tests/*/*test*.*")}
    assert len(folders) > 10 and folders - {"__pycache__", "packages"} <= set(USES)


def test_folders_include_only_the_layers_below():
    assert len(sources("src")) > 50
    for path in sources("src"):
        layer = path.relative_to(ROOT).parts[1]
        folders = {header.split("/")[0] for header in includes(path)}
        assert folders <= allowed(layer) | {"embedded", "facetally"}, path
        if layer in SHELLS:
            assert not [h for h in includes(path) - OFFERED if h.startswith(PARTS)], path


def test_the_public_headers_stand_alone():
    for path in sources("include"):
        assert all(header.startswith("facetally/") for header in includes(path)), path
        assert set(re.findall(r"#include <(\w+)/", path.read_text())) <= {"opencv2"}, path


def test_the_maths_needs_only_eigen_and_tbb():
    for path in sources("src/elm"):
        assert set(re.findall(r"#include <(\w+)/", path.read_text())) <= {"Eigen", "tbb"}, path


def test_only_the_store_knows_sqlite_and_only_the_shells_name_commands_and_flags():
    for path in sources("src"):
        layer, text = path.relative_to(ROOT).parts[1], path.read_text()
        assert layer == "store" or "sqlite" not in text, path
        strings = " ".join(re.findall(r'"(.*)"', text))
        assert layer in (*SHELLS, "bench", "eval") or not re.search(
            r"`facetally|(?<![\w-])--[a-z]", strings
        ), path
