"""The ways in which work ends early."""

import errno
import threading

from storage.errors import DiskError, LeadlineError, NotFound

__all__ = ["DiskError", "LeadlineError", "NotFound", "OverLimit", "Stopped", "describe", "halt_if"]


class OverLimit(LeadlineError):
    """A visitor has used all that the host allows."""


class Stopped(Exception):
    """The user pressed Stop."""


def halt_if(stop: threading.Event) -> None:
    if stop.is_set():
        raise Stopped


def describe(error: OSError) -> str:
    place = f" ({error.filename})" if error.filename else ""
    is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    step = "Free some space and try again" if is_full else "Check the path and its permissions"
    return f"A file could not be used{place}: {error.strerror or error}. {step}; what was stored before is intact."
