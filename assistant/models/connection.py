"""Requests to a model server: patient with a busy one, and never taking half a reply for a whole."""

import json
import queue
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any
from urllib.parse import urlsplit

import httpx
from tenacity import RetryCallState, Retrying, sleep_using_event, stop_after_attempt, wait_exponential

from assistant.errors import LeadlineError
from assistant.language.translation import Message
from assistant.network import asked_to_wait, timed_client

LISTING_DEADLINE = 20  # Seconds.
REPLY_DEADLINE = 600  # A busy server may keep a request waiting, or have a model to load.
ATTEMPTS = 7
BACK_OFF = wait_exponential(max=30)
LONGEST_PAUSE = 120  # That a server may ask for.
BUSY = (408, 429, 502, 503, 504, 529)
Heed = Callable[[], None]  # Called while waiting. It may raise to give up.


class Refused(LeadlineError):
    """The server understood the request and declined it."""

    def __init__(self, message: str, said: str = "") -> None:
        super().__init__(message)
        self.said = said


class BrokeOff(LeadlineError):
    """The reply began, and ended before it was whole."""


class _Failure(Exception):
    def __init__(self, status: int, said: str, retry_after: str = "") -> None:
        self.status, self.said = status, " ".join(said.split())
        self.retry_after = int(retry_after) if retry_after.isdecimal() else 0


class Connection:
    def __init__(self, url: str, key: str | None) -> None:
        parts = urlsplit(url)
        self.address = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
        self._is_local = parts.hostname in ("127.0.0.1", "localhost", "::1")
        self._base = httpx.URL(url if parts.path.strip("/") else f"{url.rstrip('/')}/v1")
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}

    def models(self, heed: Heed) -> dict[str, dict[str, Any]]:
        """What the server says of each of its models, by name."""

        def request() -> Iterator[dict[str, Any]]:
            with self._client(LISTING_DEADLINE) as client:
                response = client.get("models")
            listed = _checked(response).json()["data"]
            yield {model["id"]: model for model in listed or []}

        [models] = self._in_background(request, heed)
        return models

    def choices(self, path: str, body: dict[str, Any], heed: Heed) -> Generator[Any, None, None]:
        """The chunks of a streamed completion."""

        def request() -> Iterator[Any]:
            is_whole = False
            with self._client(REPLY_DEADLINE) as client, client.stream("POST", path, json=body) as response:
                for line in _checked(response).iter_lines():
                    if not line.startswith("data:"):
                        continue
                    if (data := line[5:].strip()) == "[DONE]":
                        return
                    for choice in _choices_in(json.loads(data)):
                        is_whole = is_whole or bool(choice.get("finish_reason"))
                        yield choice
            if not is_whole:  # When its model fails, Ollama ends the stream in good order and says nothing.
                raise BrokeOff(
                    Message(
                        "The model server at {} broke off its reply. Check its log, and resume the run.", self.address
                    )
                )

        return self._in_background(request, heed)

    @contextmanager
    def _client(self, seconds: float) -> Iterator[httpx.Client]:
        """One for each request: after an error a server may drop a kept connection unannounced."""
        with timed_client(seconds, use_proxies=not self._is_local) as client:
            client.base_url = self._base
            client.headers.update(self._headers)
            yield client

    def _in_background(self, request: Callable[[], Iterator[Any]], heed: Heed) -> Generator[Any, None, None]:
        """Another thread does the waiting, so that Stop is heard while the server is silent."""
        arrived: queue.SimpleQueue[Any] = queue.SimpleQueue()
        abandoned = threading.Event()

        def listen() -> None:
            try:
                for item in self._patiently(request, abandoned):
                    arrived.put(item)
                    if abandoned.is_set():
                        break  # Closing the connection is what makes a server stop.
            except LeadlineError as error:
                arrived.put(error)
            finally:
                arrived.put(None)

        threading.Thread(target=listen, daemon=True).start()
        try:
            while True:
                heed()
                try:
                    item = arrived.get(timeout=0.2)
                except queue.Empty:
                    continue
                if isinstance(item, LeadlineError):
                    raise item
                if item is None:
                    return
                yield item
        finally:
            abandoned.set()

    def _patiently(self, request: Callable[[], Iterator[Any]], abandoned: threading.Event) -> Iterator[Any]:
        """Tries again for as long as nothing of a reply has been passed on."""

        def begin() -> tuple[list[Any], Iterator[Any]]:
            items = iter(()) if abandoned.is_set() else request()
            return list(islice(items, 1)), items

        retrying = Retrying(
            retry=_may_pass,
            wait=lambda tried: max(BACK_OFF(tried), asked_to_wait(tried)),
            stop=stop_after_attempt(ATTEMPTS),
            sleep=sleep_using_event(abandoned),
            reraise=True,
        )
        try:
            yield from chain(*retrying(begin))
        except _Failure as failure:
            raise self._explained(failure) from None
        except httpx.HTTPError as error:
            raise LeadlineError(
                Message(
                    "The model server at {} does not answer ({}). Start it, or correct LEADLINE_SERVER_URL, "
                    "and resume the run.",
                    self.address,
                    error or type(error).__name__,
                )
            ) from error
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise LeadlineError(f"{self.address} is no OpenAI-compatible server. Check LEADLINE_SERVER_URL.") from error

    def _explained(self, failure: _Failure) -> LeadlineError:
        server, cause = f"The model server at {self.address}", f"HTTP {failure.status}: {failure.said[:300]}"
        if failure.status in BUSY:
            return LeadlineError(
                Message(
                    "The model server at {} is busy or over its quota ({}). Resume the run later.", self.address, cause
                )
            )
        if failure.status in (401, 403):
            return LeadlineError(f"{server} refused ({cause}). Check LEADLINE_SERVER_KEY.")
        return Refused(f"{server} refused ({cause}). Check the server's log.", failure.said)


def _may_pass(tried: RetryCallState) -> bool:
    failure = tried.outcome and tried.outcome.exception()
    if not isinstance(failure, _Failure) or failure.retry_after > LONGEST_PAUSE:
        return False
    # Some servers refuse with 500, so that status gets only one more try.
    return failure.status in BUSY or (failure.status == 500 and tried.attempt_number == 1)


def _checked(response: httpx.Response) -> httpx.Response:
    if not response.is_success:
        is_a_page = response.headers.get("content-type", "").startswith("text/html")  # A proxy's, which says no more.
        said = response.reason_phrase if is_a_page else response.read().decode(errors="replace")
        raise _Failure(response.status_code, said, response.headers.get("retry-after", ""))
    return response


def _choices_in(event: dict[str, Any]) -> list[Any]:
    if error := event.get("error"):
        code = error.get("code") if isinstance(error, dict) else None
        raise _Failure(code if isinstance(code, int) else 500, str(error))
    return event.get("choices") or []
