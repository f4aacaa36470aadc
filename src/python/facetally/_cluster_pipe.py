"""Dask's client for the command line, which starts this with a scheduler's address.

It reads tasks, each a line with its size and then its bytes. It writes reports, each a line with a
kind, a task's number and a size, and then its bytes. The last has the kind "done" or "error".
"""

import os
import signal
import sys
from collections.abc import Iterator

from ._cluster import connected, run_tasks
from ._errors import Error


def _tasks() -> Iterator[bytes]:
    while size := sys.stdin.buffer.readline():
        yield sys.stdin.buffer.read(int(size))


def main(address: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The command line hears it too, and ends this.
    reports = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What Dask prints is no report.

    def write(kind: str, task: int = 0, content: bytes = b"") -> None:
        reports.write(f"{kind} {task} {len(content)}\n".encode() + content)
        reports.flush()

    try:
        with connected(address) as client:
            for report in run_tasks(client, _tasks()):
                write(*report)
            write("done")
    except Error as error:
        write("error", 0, str(error).encode(errors="replace"))


if __name__ == "__main__":
    main(sys.argv[1])
