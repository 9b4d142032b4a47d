"""Lets Stop and Ctrl-C end a long computation of llama.cpp's. Cutting it into short ones would cost a tenth more."""

import ctypes
import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

import llama_cpp

POLL_SECONDS = 0.05


class Interrupter:
    def __init__(self, context: llama_cpp.llama_context_p) -> None:
        # llama.cpp asks at every operation whether to give up. A callback in Python would wait for the interpreter's
        # lock each time, so C's strlen is asked instead, of a string that is empty until the answer is yes.
        self._flag = ctypes.create_string_buffer(2)
        strlen = ctypes.CDLL("msvcrt" if os.name == "nt" else None).strlen
        llama_cpp.llama_set_abort_callback(context, ctypes.cast(strlen, llama_cpp.ggml_abort_callback), self._flag)
        self._thread = ThreadPoolExecutor(1)  # Always the same: each caller gets a team of OpenMP threads of its own.

    def run(self, compute: Callable[[], int], stop: threading.Event | None) -> int:
        """In another thread, since a signal is not handled while this one is inside C."""
        status = self._thread.submit(compute)
        try:
            while not wait([status], POLL_SECONDS).done and not (stop and stop.is_set()):
                pass
        finally:
            self._flag.value = b"!"
            wait([status])
            self._flag.value = b""
        return status.result()
