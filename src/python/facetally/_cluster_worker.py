"""What a task runs on a worker of the cluster."""

import functools
import threading

from . import _native

_lock = threading.Lock()
_worker_for = functools.cache(_native.IndexWorker)  # It keeps the models between tasks.


def read(task: bytes, threads: int) -> tuple[str, bytes | str]:
    """The word "result" and that, or the kind of a refusal and its cause."""
    with _lock:
        worker = _worker_for(threads)
    try:
        return "result", worker.read(task)
    except _native.Error as error:
        kind, cause, *_ = error.args
        if kind.name not in ("unfit_worker", "unseen_file"):
            raise RuntimeError(cause) from None
        return kind.name, cause
