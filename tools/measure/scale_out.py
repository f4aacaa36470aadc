"""Measure a gallery in PostgreSQL and indexing on Dask, for docs/scale-out.md.

usage: scale_out.py DATA [CHECK ...]

DATA is laid out as docs/accuracy.md says. It needs PostgreSQL's programs on the PATH, the Python
package with Dask, and for the silent link the right to make network namespaces.
"""

import contextlib
import itertools
import os
import statistics
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path

from house import ffmpeg, free_port, lines_of, started, wait_for
from program import PROGRAM, ROOT, Json, json_lines, run, run_checks

sys.path.append(str(ROOT / "tools/servers"))
from dask_cluster import running_cluster  # noqa: E402
from postgres_server import Postgres, running_postgres  # noqa: E402
from two_hosts import SERVER, two_hosts  # noqa: E402

AWAY_S = 30
ROUNDS = 3


def clock_of(line: Json) -> float:
    return datetime.fromisoformat(line["at"].replace("Z", "+00:00")).timestamp()


def seconds_for(*commands: Sequence[object]) -> float:
    """Runs facetally with each list of arguments, all at once."""
    start = time.monotonic()
    quiet = subprocess.DEVNULL
    processes = [
        subprocess.Popen([PROGRAM, *map(str, args)], stdout=quiet, stderr=quiet)
        for args in commands
    ]
    if any(process.wait() for process in processes):
        raise SystemExit(f"{commands} failed")
    return time.monotonic() - start


class Checks:
    def __init__(self, data: Path, tune: bool, scratch: Path) -> None:
        self.data, self.scratch = data, scratch
        self.clips = data / "video/drama" / ("tune" if tune else "test")
        self.drama = data / "video/scenes/drama_720p.mp4"
        self.people = scratch / "people.db"
        self.numbers = itertools.count()
        run("enroll", "--from", data / "video/drama/enroll", "--gallery", self.people)

    def looped(self, clip: Path) -> Path:
        output = self.scratch / f"looped{next(self.numbers)}.mkv"
        ffmpeg("-stream_loop", 5, "-fflags", "+genpts", "-i", clip, "-c", "copy", "-an", output)
        return output

    def check_enrollment(self) -> None:
        """From the answer to an enrollment on one machine to the name on the two others."""
        office, clip = self.data / "video/scenes/office.avi", self.scratch / "enrolled.mp4"
        one_person = "-vf", "crop=iw/3:ih:0:0"
        ffmpeg("-t", 3, "-i", office, *one_person, "-an", clip)
        ffmpeg("-ss", 3, "-t", 2, "-i", office, *one_person, "-an", self.scratch / "seen.mp4")
        bounce = "split[a][b];[b]reverse[c];[a][c]concat,loop=30:200"
        ffmpeg(
            "-i", self.scratch / "seen.mp4", "-filter_complex", bounce, self.scratch / "door.mp4"
        )
        head = '--b\r\nContent-Disposition: form-data; name="name"\r\n\r\nAda\r\n'
        head += '--b\r\nContent-Disposition: form-data; name="file"; filename="a.mp4"\r\n\r\n'
        body = head.encode() + clip.read_bytes() + b"\r\n--b--\r\n"
        delays = []
        with running_postgres() as server, contextlib.ExitStack() as stack:
            there, port = ("--gallery", server.new_gallery()), free_port()
            run("gallery", "import", self.people, *there)
            watch = PROGRAM, "run", self.scratch / "door.mp4", "--paced", *there
            stack.enter_context(started(*watch, "--listen", port, port=port))
            files = [self.scratch / f"machine{number}.jsonl" for number in (2, 3)]
            for file in files:
                stack.enter_context(started(*watch, "--events", file))
            wait_for(lambda: all(file.exists() for file in files))
            url, kind = f"http://127.0.0.1:{port}/api/people", "multipart/form-data; boundary=b"
            for _ in range(10):
                time.sleep(3)
                asked = time.time()
                urllib.request.urlopen(urllib.request.Request(url, body, {"Content-Type": kind}))
                answered = time.time()
                time.sleep(3)
                for file in files:
                    named = [clock_of(line) for line in lines_of(file) if line["name"] == "Ada"]
                    delays.append(min(at for at in named if at > asked) - answered)
                run("people", "remove", "Ada", *there)
        middle, most = statistics.median(delays), max(delays)
        print(f"  {len(delays)} times: median {middle:.2f} s, at most {most:.2f} s")

    def outage(
        self,
        server: Postgres,
        away: Callable[[], contextlib.AbstractContextManager[None]],
        inside: Sequence[str] = (),
    ) -> None:
        url = server.new_gallery()
        program, there = [*inside, PROGRAM], ["--gallery", url]
        subprocess.run([*program, "gallery", "import", self.people, *there], check=True)
        events, frames = (self.scratch / f"{next(self.numbers)}.jsonl" for _ in range(2))
        outputs = "--events", events, "--frames", frames
        with started(*program, "run", self.looped(self.drama), "--paced", *outputs, *there):
            time.sleep(AWAY_S + 5)
            began = time.time()
            with away():
                time.sleep(AWAY_S)
            time.sleep(10)
        for title, start in (("before", began - AWAY_S), ("during", began)):
            part = [line for line in lines_of(frames) if 0 <= clock_of(line) - start < AWAY_S]
            dropped = part[-1]["frame"] - part[0]["frame"] + 1 - len(part)
            named = sum(face["state"] == "known" for line in part for face in line["faces"])
            print(f"  {title}: {len(part)} frames, {dropped} dropped, {named} faces named")
        decided = {line["track"] for line in lines_of(events) if line["state"] != "pending"}
        query = r"SELECT substring(encode(visit, 'escape') FROM '#(\d+)\.') FROM sightings"
        stored = [int(track) for track in server.sql(query, url)]
        missing, twice = len(decided - set(stored)), len(stored) - len(set(stored))
        print(f"  {len(decided)} tracks decided, {missing} not stored, {twice} stored twice")

    def check_stopped(self) -> None:
        with running_postgres() as server:
            self.outage(server, server.stopped)

    def check_silent(self) -> None:
        with two_hosts() as hosts:
            if hosts is None:
                raise SystemExit("cannot make network namespaces")
            with running_postgres(host=SERVER, inside=hosts.on_server) as server:
                self.outage(server, hosts.silent, hosts.on_client)

    def bench(self, *args: object) -> None:
        with running_postgres() as server:
            people = "--people", self.data / "lfw/enroll"
            print(run("bench", self.drama, *people, "--gallery", server.new_gallery(), *args))

    def check_people(self) -> None:
        self.bench("--suite", "shared", "--rounds", 7)

    def check_writers(self) -> None:
        self.bench("--suite", "writers", "--sources", 50)

    def new_gallery(self) -> tuple[str, Path]:
        gallery = "--gallery", self.scratch / f"{next(self.numbers)}.db"
        run("gallery", "import", self.people, *gallery)
        return gallery

    def check_cluster(self) -> None:
        """Each worker and each plain process has one thread."""
        files = sorted(self.clips.glob("*.mp4"))
        plain = "index", "--threads", 1
        times: list[list[float]] = []
        same = []
        for _ in range(ROUNDS):
            local, *remote = (self.new_gallery() for _ in range(4))
            halves = [(*plain, *files[i::2], *self.new_gallery()) for i in (0, 1)]
            times.append([seconds_for((*plain, *files, *local)), seconds_for(*halves)])
            with running_cluster(self.scratch, os.environ) as cluster:
                index = "index", *files, "--cluster", cluster.address
                for gallery in remote[:2]:
                    worker = cluster.add_worker()
                    times[-1].append(seconds_for((*index, *gallery)))
                with started(PROGRAM, *index, *remote[2]) as process:
                    time.sleep(times[-1][-1] / 2)
                    worker.kill()
                    process.wait()
            answers = [
                (json_lines("find", "--json", *gallery), run("groups", "--json", *gallery))
                for gallery in (local, *remote)
            ]
            same.append([answer == answers[0] for answer in answers[1:]])
            print("  one and two processes, and workers:", *(f"{s:.1f} s" for s in times[-1]))
        for title, one, two in (("processes", 0, 1), ("workers", 2, 3)):
            gain = statistics.median(row[one] / row[two] for row in times)
            print(f"  two {title}: {gain:.2f} times one")
        print(
            f"  {len(answers[0][0])} stretches; the same with one, two and a killed worker: {same}"
        )


if __name__ == "__main__":
    run_checks(Checks, __doc__)
