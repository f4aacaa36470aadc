"""What a gallery in PostgreSQL can take, and what a second Dask worker gains."""

import os
import sys
from pathlib import Path

from program import ROOT, Row, Tables, new_gallery
from speed import DRAMA, bench, timed

WRITERS = 20


def measure(data: Path, part: str, scratch: Path) -> Tables:
    # Imported here, so that the other sections need no Dask.
    sys.path.append(str(ROOT / "tools/servers"))
    from dask_cluster import running_cluster
    from postgres_server import running_postgres

    with running_postgres() as server:
        there = "--people", data / "lfw/enroll", "--gallery", server.new_gallery()
        writing = bench(
            data / DRAMA, "--suite", "writers", "--sources", WRITERS, "--rounds", 1, *there
        )
    clips, seconds = sorted(data.glob(f"video/drama/{part}/*.mp4"))[::2], []
    with running_cluster(scratch, os.environ) as cluster:
        for _ in range(2):
            cluster.add_worker()
            index = "index", *clips, "--cluster", cluster.address
            seconds.append(timed(*index, *new_gallery(scratch))[0])
    rows: list[Row] = [
        ("Test", "Result"),
        (
            f"Tracks that PostgreSQL stores from {WRITERS} machines",
            f"{writing['tracks_per_s']:.0f} a second",
        ),
        ("Time for the web page to read their history", f"{writing['history_s']:.1f} s"),
        (
            "Indexing on two Dask workers, compared with one",
            f"{seconds[0] / seconds[1]:.1f} times as fast",
        ),
    ]
    yield "machines", rows
