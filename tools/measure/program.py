"""Runs the facetally program for the measuring scripts."""

import json
import os
import subprocess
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
