"""What a search service is to the rest, the ways in which one fails, and the pacing that all of them need."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from email.utils import mktime_tz, parsedate_tz
from typing import Protocol, TypeVar

import httpx
from tenacity import RetryCallState, Retrying, retry_if_exception, sleep_using_event, wait_exponential

from assistant.errors import halt_if
from assistant.language.terms import FUNCTION_WORDS, WORD
from assistant.language.text import shorten, tidy
from assistant.network import asked_to_wait, timed_client
from assistant.reading.document import Document

RESULTS = 6
SEARCH_SECONDS = 45  # For one search of one service, with all its requests, waits and retries.
REQUEST_SECONDS = 15.0
ATTEMPTS = 3
BACK_OFF = wait_exponential(exp_base=3)
LONGEST_WAIT = 10.0  # Beyond it, the research goes on and comes back to the service later.
LONGEST_REST = 900.0  # So that one odd header cannot shut a service off until a restart.
MOST_AUTHORS = 50  # A paper in physics may have thousands.
Reply = TypeVar("Reply")


class SearchError(Exception):
    def __init__(self, reason: str, retry_after: float | None = None, status: int | None = None) -> None:
        super().__init__(reason)
        self.retry_after = retry_after  # Seconds; 0 where the service names none, None where retrying is of no use.
        self.status = status


class Blocked(SearchError):
    """The service works, but turns us away."""


class Failed(SearchError):
    """The service has a fault, or could not make sense of the query."""


class TimedOut(SearchError):
    """The service did not finish its answer in time."""


class Offline(SearchError):
    """The service could not be reached."""


@dataclass(frozen=True)
class Query:
    text: str
    stop: threading.Event
    since: date | None = None
    until: date | None = None
    deadline: float = field(default_factory=lambda: time.monotonic() + SEARCH_SECONDS)

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def keywords(self) -> list[str]:
        """For services that want every word to match, and read punctuation as syntax."""
        words = WORD.findall(self.text.lower())
        return [word for word in words if word not in FUNCTION_WORDS] or words


@dataclass(frozen=True)
class Result:
    document: Document
    is_snippet: bool = False  # If so, the page itself has yet to be fetched.


class Provider(Protocol):
    name: str

    def search(self, query: Query) -> list[Result]:
        """Empty only when the service found nothing. Raises a SearchError otherwise."""


class RateLimiter:
    """Keeps this process's requests to one service apart, waits as long as it asks, and tries a refused one again.

    Turns are handed out in advance, so nobody waits for another's answer.
    """

    def __init__(self, interval: float, per_minute: int = 1000) -> None:
        self._interval = interval
        self._lock = threading.Lock()
        self._free_at = 0.0
        self._rests_until = 0.0
        self._turns = deque([float("-inf")] * per_minute, maxlen=per_minute)

    def spare(self) -> int:
        """How many more requests this minute allows."""
        with self._lock:
            return sum(turn + 60 <= time.monotonic() for turn in self._turns)

    def call(self, request: Callable[[], Reply], query: Query) -> Reply:
        def wait(tried: RetryCallState) -> float:
            return max(BACK_OFF(tried), asked_to_wait(tried))

        def is_too_late(tried: RetryCallState) -> bool:
            took = ((tried.seconds_since_start or 0) - tried.idle_for) / tried.attempt_number
            return tried.upcoming_sleep > min(LONGEST_WAIT, query.seconds_left - took)

        retrying = Retrying(
            retry=retry_if_exception(lambda error: isinstance(error, SearchError) and error.retry_after is not None),
            wait=wait,
            stop=lambda tried: tried.attempt_number == ATTEMPTS or is_too_late(tried),
            sleep=sleep_using_event(query.stop),
            reraise=True,
        )
        return retrying(self._once, request, query)

    def get(self, url: str, parameters: Mapping[str, str | int], query: Query) -> httpx.Response:
        return self.call(lambda: get(url, parameters, min(REQUEST_SECONDS, query.seconds_left)), query)

    def _once(self, request: Callable[[], Reply], query: Query) -> Reply:
        query.stop.wait(self._take_turn(query))
        halt_if(query.stop)
        try:
            return request()
        except SearchError as error:
            with self._lock:
                rest = min(error.retry_after or 0, LONGEST_REST)
                self._rests_until = max(self._rests_until, time.monotonic() + rest)
            raise

    def _take_turn(self, query: Query) -> float:
        """The seconds until it comes."""
        with self._lock:
            now = time.monotonic()
            wait = max(now, self._free_at, self._rests_until, self._turns[0] + 60) - now
            if wait > LONGEST_WAIT:
                raise Blocked(f"its rate limit allows the next request in {wait:.0f} seconds", wait, 429)
            if wait >= query.seconds_left:
                raise TimedOut(f"no whole answer within {SEARCH_SECONDS} seconds")
            self._free_at = now + wait + self._interval
            self._turns.append(now + wait)
            return wait


def get(
    url: str, parameters: Mapping[str, str | int], seconds: float, headers: Mapping[str, str] | None = None
) -> httpx.Response:
    try:
        with timed_client(max(0.01, seconds), follow_redirects=True) as client:
            response = client.get(url, params=dict(parameters), headers=headers)
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, httpx.InvalidURL) as error:
        raise Offline(str(error) or type(error).__name__) from error
    except httpx.TimeoutException as error:
        raise TimedOut(f"no whole answer within {seconds:.0f} seconds") from error
    except httpx.HTTPError as error:
        raise Failed(str(error) or type(error).__name__, retry_after=0) from error
    raise_unless_answered(response.status_code, response.headers.get("retry-after", ""))
    return response


def raise_unless_answered(status: int, retry_after: str) -> None:
    if status in (202, 403, 406, 418, 429):  # DuckDuckGo throttles with 202 and 418, arXiv with 406.
        raise Blocked(f"HTTP {status}", _seconds_in(retry_after), status)
    if status in (401, 451):
        raise Blocked(f"HTTP {status}", None, status)
    if status != 200:
        raise Failed(f"HTTP {status}", _seconds_in(retry_after) if status >= 500 else None, status)


def _seconds_in(retry_after: str) -> float:
    """The header holds either seconds or a time."""
    if retry_after.isdecimal():
        return float(retry_after)
    when = parsedate_tz(retry_after)
    return max(0, mktime_tz(when) - time.time()) if when else 0


def author_list(names: Iterable[str | None]) -> tuple[str, ...]:
    stated = [shorten(name, 200) for name in (tidy(name or "") for name in names) if name]
    return (*stated[:MOST_AUTHORS], "et al.") if len(stated) > MOST_AUTHORS else tuple(stated)


def iso_date(spelling: str | None) -> date | None:
    try:
        return date.fromisoformat((spelling or "")[:10])
    except ValueError:
        return None
