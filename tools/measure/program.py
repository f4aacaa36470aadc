"""Runs the facetally program for the measuring scripts."""

import argparse
import json
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("FACETALLY", str(ROOT / "facetally"))

Json = dict[str, Any]


def run(*args: object, check: bool = True) -> str:
    result = subprocess.run([PROGRAM, *map(str, args)], capture_output=True, text=True, check=False)
    if check and result.returncode != 0:
        raise SystemExit(result.stderr)
    return result.stdout


def json_lines(*args: object) -> list[Json]:
    return [json.loads(line) for line in run(*args).splitlines()]


def run_checks(checks: Callable[[Path, bool, Path], object], usage: str | None) -> None:
    """Runs the `check_` methods of a class that the command line names, or all of them."""
    names = [name.removeprefix("check_") for name in vars(checks) if name.startswith("check_")]
    parser = argparse.ArgumentParser(description=usage)
    parser.add_argument("data", type=Path)
    parser.add_argument("checks", nargs="*", help=", ".join(names))
    parser.add_argument("--tune", action="store_true")
    args = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as scratch:
        instance = checks(args.data, args.tune, Path(scratch))
        for name in args.checks or names:
            print(name, flush=True)
            getattr(instance, f"check_{name}")()
