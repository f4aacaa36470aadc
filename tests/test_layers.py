"""Each folder includes only the folders that the design allows it."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

ALLOWED = {
    "core": set(),
    "elm": set(),
    "media": {"core"},
    "face": {"core"},
    "track": {"core"},
    "gallery": {"core"},
    "identify": {"core", "elm", "gallery"},
}
ALLOWED["pipeline"] = set(ALLOWED)
ALLOWED["sinks"] = {"core", "media", "pipeline"}
ALLOWED["server"] = set(ALLOWED)
ALLOWED["config"] = set(ALLOWED)
TOOLS = {path.parent.name for path in ROOT.glob("tools/*/*.h")}
ALLOWED |= {tool: (set(ALLOWED) - {"server"}) | TOOLS for tool in TOOLS}
ALLOWED["cli"] = set(ALLOWED)


def sources():
    return [
        p
        for pattern in ("*.h", "*.cpp")
        for top in ("src", "tools")
        for p in (ROOT / top).rglob(pattern)
    ]


def test_folders_include_only_the_layers_below():
    assert len(sources()) > 50
    for path in sources():
        included = set(re.findall(r'#include "(\w+)/', path.read_text()))
        assert included <= ALLOWED[path.parent.name] | {path.parent.name, "embedded"}, path


def test_the_maths_needs_only_eigen_and_tbb():
    for path in (ROOT / "src/elm").iterdir():
        assert set(re.findall(r"#include <(\w+)/", path.read_text())) <= {"Eigen", "tbb"}, path
