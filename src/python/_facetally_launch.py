"""Starts what pip has installed: the `facetally` command, or the package's native module.

It is apart from the package, since importing that would load every library a second time.
"""

import importlib.util
import os
import sys

PACKAGE = os.path.join(os.path.dirname(os.path.abspath(__file__)), "facetally")


def _distant_openvino() -> str | None:
    """The portable wheel looks for OpenVINO beside itself, but pip may have found it elsewhere."""
    if not os.path.isdir(f"{PACKAGE}/bundled") or os.path.isdir(f"{PACKAGE}/../openvino/libs"):
        return None
    found = importlib.util.find_spec("openvino")
    return os.path.join(os.path.dirname(found.origin), "libs") if found and found.origin else None


def load_openvino() -> None:
    if folder := _distant_openvino():
        import ctypes
        import glob

        for name in glob.glob("libopenvino.so.*", root_dir=folder):
            ctypes.CDLL(os.path.join(folder, name))


def main() -> None:
    environment = os.environ | {"FACETALLY_PYTHON": sys.executable}
    if folder := _distant_openvino():
        paths = [folder, os.environ.get("LD_LIBRARY_PATH")]
        environment["LD_LIBRARY_PATH"] = ":".join(filter(None, paths))
    program = os.path.join(PACKAGE, "facetally")
    os.execve(program, [program, *sys.argv[1:]], environment)
