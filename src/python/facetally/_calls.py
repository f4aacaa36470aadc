"""What goes round every call into the native module."""

import contextlib
import os
from collections.abc import Generator

from . import _log, _native
from ._errors import Error, as_error

_lost_its_threads = False


def _note_fork() -> None:
    global _lost_its_threads
    _lost_its_threads = not _native.may_fork()


os.register_at_fork(after_in_child=_note_fork)


@contextlib.contextmanager
def translated() -> Generator[None, None, None]:
    """Passes its errors and its log on as Python's."""
    if _lost_its_threads:  # It would wait for them for ever.
        raise Error(
            "this process was forked after facetally had started its threads; use identify_many, "
            'threads, or multiprocessing.get_context("spawn")'
        )
    _log.follow_level()
    try:
        yield
    except _native.Error as error:
        raise as_error(*error.args) from None
    finally:
        _log.flush()
