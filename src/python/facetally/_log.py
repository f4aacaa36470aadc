"""Passes the engine's log on to the logger "facetally", whenever a call returns."""

import logging

from . import _native

_LEVELS = (logging.DEBUG, logging.INFO, logging.WARNING)
_logger = logging.getLogger("facetally")
_logger.addHandler(logging.NullHandler())


def follow_level() -> None:
    _native.keep_log(_logger.isEnabledFor(logging.DEBUG))


def flush() -> None:
    for level, line in _native.take_log():
        _logger.log(_LEVELS[level], "%s", line)


def capture_ffmpeg_log() -> None:
    """Send FFmpeg's log to the logger "facetally", at the debug level.

    This also lets facetally warn of the kinds of damage that FFmpeg reports nowhere else. It is not
    done by default, because a process has only one such log, and PyAV or cv2 may be using it.
    """
    _native.capture_ffmpeg_log()
