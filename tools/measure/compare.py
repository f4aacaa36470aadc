"""Compare the speed and the memory of two builds, which take turns, and print the ratios.

With ONEDNN_MAX_CPU_ISA=AVX2 in the environment, the networks are held to AVX2.

usage: compare.py DATA OLD_PROGRAM NEW_PROGRAM
"""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from program import new_gallery
from speed import DRAMA, timed

ROUNDS = 3
PHOTO_ROUNDS = 9


def main(data: Path, programs: list[str], scratch: Path) -> None:
    os.environ["XDG_CACHE_HOME"] = str(scratch / "cache")
    galleries = {program: new_gallery(scratch) for program in programs}
    for program, gallery in galleries.items():
        enroll = [program, "enroll", "--from", data / "video/drama/enroll", *gallery]
        subprocess.run(list(map(str, enroll)), check=True, capture_output=True)
    jobs: dict[str, tuple[int, tuple[object, ...]]] = {
        "A photo of 250 pixels": (PHOTO_ROUNDS, ("identify", min(data.glob("lfw/strangers/*")))),
        "run": (ROUNDS, ("run", data / DRAMA, "--events", os.devnull)),
        "index": (ROUNDS, ("index", data / DRAMA)),
    }
    for title, (rounds, command) in jobs.items():
        results: dict[str, list[tuple[float, float]]] = {program: [] for program in programs}
        for _ in range(rounds):
            for program, gallery in galleries.items():
                own = new_gallery(scratch) if title == "index" else gallery
                results[program].append(timed(*command, *own, program=program))
        (old_s, old_mb), (new_s, new_mb) = (
            map(statistics.median, zip(*runs, strict=True)) for runs in results.values()
        )
        print(
            f"{title}: {old_s:.2f} s and {old_mb:.0f} MB, then {new_s:.2f} s and {new_mb:.0f} MB;"
            f" {old_s / new_s:.2f} times as fast",
            flush=True,
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), sys.argv[2:4], Path(folder))
