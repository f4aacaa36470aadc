"""What a task runs on a worker of the cluster."""

import functools
import threading

import distributed

from . import _native

_lock = threading.Lock()
_worker_for = functools.cache(_native.IndexWorker)  # It keeps the models between tasks.


def do_task(task: bytes, version: str) -> tuple[str, str, bytes | str]:
    """The worker's address, then the word "result" and that, or a refusal's kind and cause."""
    own = distributed.get_worker()
    if _native.version != version:
        return own.address, "unfit_worker", f"it has facetally {_native.version}, not {version}"
    with _lock:
        worker = _worker_for(own.state.nthreads)
    try:
        return own.address, "result", worker.read(task)
    except _native.Error as error:
        kind, cause, *_ = error.args
        if kind.name not in ("unfit_worker", "unseen_file"):
            raise RuntimeError(cause) from None
        return own.address, kind.name, cause
