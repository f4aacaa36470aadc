"""Each folder includes only the folders that the design allows it."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

ALLOWED = {
    "core": set(),
    "elm": set(),
    "media": {"core"},
    "inference": {"core"},
    "face": {"core", "inference"},
    "track": {"core"},
    "store": {"core"},
    "identify": {"core", "elm", "store"},
}
for layer in ("train", "pipeline", "enroll"):
    ALLOWED[layer] = set(ALLOWED)
ALLOWED["sinks"] = {"core", "media", "pipeline"}
ALLOWED["engine"] = set(ALLOWED)
TOOLS = {path.parent.name for path in ROOT.glob("tools/*/*.h")}
ALLOWED |= {tool: set(ALLOWED) | TOOLS for tool in TOOLS}
ALLOWED |= {"server": {"core", "engine"}, "python": set()}
ALLOWED["cli"] = {"core", "engine", "server"} | TOOLS

# Besides the engine, the shells may use what formats or shows its results.
HANDED_OUT = {
    "media/input/camera_devices.h",
    "media/input/source_name.h",
    *(
        f"sinks/{name}.h"
        for name in "archive_text attendance csv json json_lines line_writer narrator window".split()
    ),
}


def sources(*tops):
    return [p for top in tops for suffix in ("h", "cpp") for p in (ROOT / top).rglob(f"*.{suffix}")]


def includes(path):
    return set(re.findall(r'#include "(\w+/.*)"', path.read_text()))


def test_folders_include_only_the_layers_below():
    assert len(sources("src", "tools")) > 50
    for path in sources("src", "tools"):
        layer = path.relative_to(ROOT).parts[1]
        included = includes(path) - (HANDED_OUT if layer in ("cli", "server") else set())
        folders = {header.split("/")[0] for header in included}
        assert folders <= ALLOWED[layer] | {layer, "embedded", "facetally"}, path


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
        assert layer in ("cli", "server") or not re.search(
            r"`facetally|(?<![\w-])--[a-z]", strings
        ), path
