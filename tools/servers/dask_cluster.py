"""A Dask scheduler and workers on loopback, for the tests and for tools/measure."""

import contextlib
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

import distributed
from ports import free_port

PATIENCE_S = 90


class Cluster:
    def __init__(self, stack: contextlib.ExitStack, folder: Path, env: Mapping[str, str]) -> None:
        self._stack, self._folder, self._env = stack, folder, env
        self.address = f"tcp://127.0.0.1:{free_port()}"
        self.scheduler = self._start("scheduler", ["--host", self.address], env)
        self.client = distributed.Client(self.address, timeout=PATIENCE_S, set_as_default=False)
        stack.callback(self.client.close)

    def _start(
        self, role: str, words: list[str], env: Mapping[str, str]
    ) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *words]
        command += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        with (self._folder / "dask.log").open("a") as log:
            process = subprocess.Popen(command, env=env, stdout=log, stderr=log, cwd=self._folder)
        self._stack.callback(process.wait)
        self._stack.callback(process.kill)
        return process

    def add_worker(self, **env: str) -> subprocess.Popen[bytes]:
        """One with a single thread, which nothing starts again when it is killed."""
        known = set(self.client.nthreads())
        words = [self.address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny"]
        words += ["--local-directory", str(self._folder)]
        process = self._start("worker", words, {**self._env, **env})
        end = time.monotonic() + PATIENCE_S
        while set(self.client.nthreads()) <= known:
            if process.poll() is not None or time.monotonic() > end:
                raise RuntimeError((self._folder / "dask.log").read_text())
            time.sleep(0.05)
        return process

    def has_tasks(self) -> bool:
        return bool(self.client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks)))

    def is_busy(self) -> bool:
        """Whether every worker has a task."""
        return all(self.client.processing().values())


@contextlib.contextmanager
def running_cluster(folder: Path, env: Mapping[str, str]) -> Iterator[Cluster]:
    with contextlib.ExitStack() as stack:
        yield Cluster(stack, folder, env)
