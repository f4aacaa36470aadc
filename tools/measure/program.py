"""What all the measurements share: running facetally, and the tables that they give."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("FACETALLY", str(ROOT / "facetally"))

Json = dict[str, Any]
Gallery = tuple[str, Path]  # The flag that names one, and its file.
Row = Sequence[object]
# Each table comes with the name of its place in docs/figures.md. Its first row is its head.
Tables = Iterator[tuple[str, Sequence[Row]]]


def run(*args: object, check: bool = True) -> str:
    result = subprocess.run([PROGRAM, *map(str, args)], capture_output=True, text=True, check=False)
    if check and result.returncode != 0:
        raise SystemExit(result.stderr)
    return result.stdout


def json_lines(*args: object) -> list[Json]:
    return [json.loads(line) for line in run(*args).splitlines()]


def ffmpeg(*args: object) -> None:
    subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, args)], check=True)


def new_gallery(scratch: Path, people: Path | None = None, *flags: object) -> Gallery:
    """An empty gallery, or one with everyone in the folder `people` who has a usable face."""
    gallery = "--gallery", Path(tempfile.mkdtemp(dir=scratch)) / "gallery.db"
    if people:
        run("enroll", "--from", people, *gallery, *flags, check=False)
        if not gallery[1].exists():
            raise SystemExit(f"nobody could be enrolled from {people}")
    return gallery


def percent(count: float, total: float) -> str:
    return f"{100 * count / total:.1f}%"
