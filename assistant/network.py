"""The one place where HTTP clients are made."""

import socket
import ssl
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import httpx
import truststore
from tenacity import RetryCallState

PRODUCT = "Leadline/0.1"
USER_AGENT = f"Mozilla/5.0 (compatible; {PRODUCT}; local research assistant)"


def http_client(timeout: float, follow_redirects: bool = False, use_proxies: bool = True) -> httpx.Client:
    """A client that honours the proxy variables and trusts the system's certificates."""
    return httpx.Client(
        verify=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
        timeout=httpx.Timeout(timeout, connect=min(timeout, 10)),
        follow_redirects=follow_redirects,
        trust_env=use_proxies,
        headers={"User-Agent": USER_AGENT},
    )


@contextmanager
def timed_client(seconds: float, follow_redirects: bool = False, use_proxies: bool = True) -> Iterator[httpx.Client]:
    """A client for so long in all, after which it raises ReadTimeout.

    The timeouts of httpx start anew with every byte, so a trickle never meets them. Here the connections are cut.
    """
    overdue = threading.Event()
    connections: list[socket.socket] = []

    def cut() -> None:
        overdue.set()
        for connection in connections:
            with suppress(OSError):  # Already closed.
                connection.shutdown(socket.SHUT_RDWR)

    def note(event: str, details: dict[str, Any]) -> None:
        if event.endswith("connect_tcp.complete"):
            # A copy, because TLS takes the original over.
            connections.append(stack.enter_context(details["return_value"].get_extra_info("socket").dup()))
            if overdue.is_set():
                cut()

    with ExitStack() as stack:
        client = stack.enter_context(http_client(seconds, follow_redirects, use_proxies))
        client.event_hooks = {"request": [lambda request: request.extensions.update(trace=note)]}
        timer = threading.Timer(seconds, cut)
        timer.daemon = True
        timer.start()
        stack.callback(timer.cancel)
        try:
            yield client
        except httpx.TransportError as error:
            if not overdue.is_set() or isinstance(error, httpx.ConnectTimeout):
                raise
        if overdue.is_set():  # Even without an error: a reply of no stated length looks whole when it is cut.
            raise httpx.ReadTimeout(f"no whole answer within {seconds:.0f} seconds")


def asked_to_wait(tried: RetryCallState) -> float:
    """The seconds that a failed attempt's error names as its `retry_after`."""
    return getattr(tried.outcome and tried.outcome.exception(), "retry_after", None) or 0
