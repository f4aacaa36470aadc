"""Has the workers of a Dask cluster do an index's tasks.

Dask places them, and runs again those whose worker died. All that is added here is to keep a task
from the workers that have refused it.
"""

import asyncio
import concurrent.futures
import contextlib
import itertools
import math
import pickle
import pkgutil
import queue
import time
import uuid
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from . import _native
from ._errors import UnavailableError

Client = Any  # distributed.Client, which is an optional dependency.

_CONNECT_S = 10
_LOOK_S = 1  # Between looks at the scheduler's workers.
_FETCH_S = 30
_RETRIES = 2
# Tasks beyond the oldest that is not done. Their results wait in memory until that one is.
_LEAST_AHEAD = 200
_AHEAD_PER_THREAD = 8


class Report(NamedTuple):
    """A task's result or failure, a warning, or only a sign of life."""

    kind: Literal["result", "failure", "warning", "waiting"]
    task: int = 0
    content: bytes = b""


@contextlib.contextmanager
def connected(cluster: Client | str) -> Iterator[Client]:
    """The caller's client, or one of our own for that address."""
    try:
        import distributed
    except ImportError:
        raise UnavailableError(
            "a cluster needs Dask; install it with `pip install distributed bokeh`"
        ) from None
    if isinstance(cluster, distributed.Client):
        yield cluster
        return
    if not isinstance(cluster, str):
        kind = type(cluster).__name__
        raise TypeError(f"a cluster must be a distributed.Client or an address, not {kind}")
    try:
        client = distributed.Client(cluster, timeout=_CONNECT_S, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise UnavailableError(
            f"cannot reach the Dask scheduler {cluster}: {error}; check its address, "
            "as in tcp://scheduler:8786"
        ) from None
    with client:
        yield client


@dataclass
class _Call:
    """A task, pickled as a call of its function by name, since bytecode suits only one Python.

    A worker is asked to unpickle it. So the scheduler needs nothing of this package, and on a worker
    that lacks it, it is the task that fails, not Dask.
    """

    content: bytes

    def __reduce__(self) -> tuple[Any, ...]:
        from ._cluster_worker import do_task

        return do_task, (self.content, _native.version)


@dataclass
class _Task:
    number: int
    content: bytes
    future: Any = None
    kept_to: set[str] = field(default_factory=set)  # Empty if any worker may take it.
    kept_from: set[str] = field(default_factory=set)
    unseen_by: dict[str, str] = field(default_factory=dict)  # With each one's words.


class _Run:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._pending: dict[int, _Task] = {}
        self._finished: queue.SimpleQueue[tuple[_Task, Any]] = queue.SimpleQueue()
        self._threads: dict[str, int] = {}  # Of each worker.
        self._looked_at = -math.inf
        self._unfit: set[str] = set()
        self._warned: set[str] = set()

    def reports(self, tasks: Iterable[bytes]) -> Iterator[Report]:
        numbered: Iterator[_Task] = itertools.starmap(_Task, enumerate(tasks))
        while True:
            if time.monotonic() - self._looked_at > _LOOK_S:
                yield from self._look()
            for task in itertools.islice(numbered, self._room()):
                self._pending[task.number] = task
                yield from self._place(task)
            if not self._pending:
                if (last := next(numbered, None)) is None:
                    return
                numbered = itertools.chain([last], numbered)
                continue
            try:
                task, future = self._finished.get(timeout=_LOOK_S)
            except queue.Empty:
                yield Report("waiting")
                continue
            if task.future is future:
                yield from self._collect(task)

    def cancel(self) -> None:
        for task in self._pending.values():
            self._release(task)

    def _room(self) -> int:
        ahead = max(_LEAST_AHEAD, _AHEAD_PER_THREAD * sum(self._threads.values()))
        return max(0, ahead - max(self._pending, default=0) + min(self._pending, default=0))

    def _lost(self) -> UnavailableError:
        return UnavailableError(
            "lost the Dask scheduler, or it cancelled the tasks; the files that were finished "
            "are kept, so index again to carry on"
        )

    def _warn_once(self, subject: str, cause: str) -> Iterator[Report]:
        if subject not in self._warned:
            self._warned.add(subject)
            yield Report("warning", 0, cause.encode(errors="replace"))

    def _ask_for_workers(self) -> None:
        try:
            self._threads = self._client.nthreads()
        except (
            OSError,
            RuntimeError,
            AttributeError,
        ):  # A client that has closed has no scheduler.
            raise self._lost() from None
        self._looked_at = time.monotonic()

    def _look(self) -> Iterator[Report]:
        self._ask_for_workers()
        if not self._threads:
            yield from self._warn_once("", "the cluster has no workers; waiting for one")
            return
        for task in list(self._pending.values()):
            if task.future is None or (task.kept_to and task.kept_to.isdisjoint(self._threads)):
                yield from self._place(task)

    def _release(self, task: _Task) -> None:
        future, task.future = task.future, None
        if future is not None:
            future.release()

    def _place(self, task: _Task) -> Iterator[Report]:
        self._release(task)
        refusing = task.kept_from = self._unfit | set(task.unseen_by)
        if refusing and refusing >= set(self._threads):
            self._ask_for_workers()
        task.kept_to = set(self._threads) - refusing if refusing else set()
        if task.kept_to or not refusing:
            task.future = self._client.submit(
                pickle.loads,
                pickle.dumps(_Call(task.content)),
                key=f"facetally-index-{uuid.uuid4().hex}",
                workers=sorted(task.kept_to) or None,
                retries=_RETRIES,
                priority=-task.number,
            )
            task.future.add_done_callback(lambda future: self._finished.put((task, future)))
        elif self._threads and self._unfit >= set(self._threads):
            raise UnavailableError(
                "every worker of the cluster was refused; give them this release and this pack"
            )
        elif self._threads:
            yield self._fail(task, f"no worker can see it: {list(task.unseen_by.values())[-1]}")

    def _fail(self, task: _Task, cause: str) -> Report:
        self._release(task)
        del self._pending[task.number]
        return Report("failure", task.number, cause.encode(errors="replace"))

    def _refuse(self, worker: str, cause: str) -> Iterator[Report]:
        self._unfit.add(worker)
        yield from self._warn_once(worker, f"the worker {worker} is refused: {cause}")

    def _refuse_other_releases(self) -> Iterator[Report]:
        """A task that could not be started does not tell on which worker, so all are asked."""
        for name in ("facetally:__version__", "facetally._cluster_worker:do_task"):
            try:
                answers = self._client.run(pkgutil.resolve_name, name, on_error="return")
            except (OSError, RuntimeError):
                raise self._lost() from None
            for worker, answer in answers.items():
                if isinstance(answer, ImportError | AttributeError):
                    yield from self._refuse(worker, f"it lacks this release of facetally: {answer}")
                elif isinstance(answer, str) and answer != _native.version:
                    cause = f"it has facetally {answer}, not {_native.version}"
                    yield from self._refuse(worker, cause)

    def _collect(self, task: _Task) -> Iterator[Report]:
        if task.future.status == "error":
            error = task.future.exception()
            if isinstance(error, ImportError | AttributeError):
                if self._unfit <= task.kept_from:
                    yield from self._refuse_other_releases()
                if not self._unfit <= task.kept_from:
                    yield from self._place(task)
                    return
            yield self._fail(task, f"it failed on the cluster: {type(error).__name__}: {error}")
            return
        try:
            worker, outcome, content = task.future.result(timeout=_FETCH_S)
        except (TimeoutError, asyncio.TimeoutError):  # Its worker has died with the result.
            task.future.add_done_callback(lambda future: self._finished.put((task, future)))
            return
        except (concurrent.futures.CancelledError, OSError):
            raise self._lost() from None
        if outcome == "result":
            self._release(task)
            del self._pending[task.number]
            yield Report("result", task.number, content)
            return
        if outcome == "unfit_worker":
            yield from self._refuse(worker, content)
        else:
            task.unseen_by[worker] = content
            advice = "every worker needs the files at the same paths"
            cause = f"the worker {worker} cannot see the files: {content}; {advice}"
            yield from self._warn_once(worker, cause)
        yield from self._place(task)


def run_tasks(client: Client, tasks: Iterable[bytes]) -> Generator[Report, None, None]:
    """Gives one result or failure for each task, by its number, as they come."""
    run = _Run(client)
    try:
        yield from run.reports(tasks)
    finally:
        run.cancel()
