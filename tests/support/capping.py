"""A cap on how long a test's code may compute."""

import signal
from contextlib import contextmanager

import pytest


@contextmanager
def time_cap(seconds):
    """Raises TimeoutError. It counts processor time, so a busy machine does not matter."""
    if not hasattr(signal, "setitimer"):
        pytest.skip("this system has no timer of processor time")

    def interrupt(*_):
        raise TimeoutError

    previous = signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
