"""One run's use of the web: searching every chosen service, and reading the pages in parallel."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from dataclasses import replace
from functools import partial
from typing import TypeVar
from xml.etree.ElementTree import ParseError

from pydantic import TypeAdapter

from assistant.errors import halt_if
from assistant.language.addresses import host_of, is_within
from assistant.language.text import shorten, tidy
from assistant.language.translation import Message
from assistant.reading.document import Document, Unreadable
from assistant.run.events import Warned
from assistant.search.fetch import Fetcher
from assistant.search.providers import arxiv, engines, openalex, pubmed, searxng, wikipedia
from assistant.search.providers.base import (
    RESULTS,
    Blocked,
    Failed,
    Offline,
    Provider,
    Query,
    Result,
    SearchError,
    TimedOut,
)
from assistant.settings import Settings
from storage.key_values import KeyValueStore

PAGE_LIFETIME = 24 * 3600
SEARCH_LIFETIME = 3600
FOUND_AT = "found at "
STORED_RESULTS = TypeAdapter(list[Result])
Value = TypeVar("Value")


def providers(settings: Settings) -> list[Provider]:
    services: dict[str, Provider] = {
        "wikipedia": wikipedia.Wikipedia(settings.contact),
        "arxiv": arxiv.Arxiv(),
        "pubmed": pubmed.PubMed(),
        "openalex": openalex.OpenAlex(settings.openalex_key),
    }
    chosen = [services[name] for name in settings.services]
    if settings.searxng_url:
        return [searxng.SearXNG(settings.searxng_url), *chosen]
    return chosen if settings.engine == "none" else [engines.Engine(settings.engine), *chosen]


class Web:
    def __init__(self, settings: Settings, cache: KeyValueStore | None, stop: threading.Event) -> None:
        self._settings = settings
        self._cache = cache
        self._stop = stop
        self._providers = providers(settings)
        self._fetcher = Fetcher(settings.allow_hosts, settings.blocked_sites)
        self._pages: dict[str, Result] = {}
        self._back_at: dict[str, float] = {}  # When each service that has failed may be asked again.

    def search(self, text: str) -> tuple[list[Result], list[Warned]]:
        query = Query(tidy(text), self._stop, self._settings.published_since, self._settings.published_until)
        found: dict[str, Result] = {}
        warnings = []
        asked = [provider for provider in self._providers if self._back_at.get(provider.name, 0) <= time.monotonic()]
        asks = [partial(self._ask, provider, query) for provider in asked]
        for provider, reply in zip(asked, in_parallel(asks, query.seconds_left + 1, self._stop), strict=True):
            try:
                if not reply.done():
                    raise TimedOut("no answer")
                results = reply.result()
            except SearchError as error:
                if provider.name not in self._back_at:
                    warnings.append(_failure(provider.name, error))
                # It has had its retries. Unless it named a time, waiting again each round helps nobody.
                self._back_at[provider.name] = time.monotonic() + (error.retry_after or math.inf)
                continue
            kept = [result for result in results if self._admits(result.document)][:RESULTS]
            if not kept:
                nothing = (
                    Message("{} found nothing for “{}” within your site and date limits.", provider.name, text)
                    if results
                    else Message("{} found nothing for “{}”.", provider.name, text)
                )
                warnings.append(Warned(text=nothing, minor=True))
            for result in kept:
                found.setdefault(result.document.url, result)
        unread = [result for url, result in found.items() if result.is_snippet and url not in self._pages]
        warnings += self._read_pages(unread)
        pages = [self._pages.get(url, result) for url, result in found.items()]
        pages = [page for page in pages if self._admits(page.document)]
        # These came with the search, or from another address than the one asked for.
        elsewhere = [page for page in pages if not page.is_snippet and page.document.url not in self._pages]
        if self._cache and elsewhere:
            self._cache.put({FOUND_AT + page.document.url: _stored([page]) for page in elsewhere}, PAGE_LIFETIME)
        return pages, warnings

    def probe(self) -> list[str]:
        """Sends each service one harmless query, and says which failed."""
        failures = []
        for provider in self._providers:
            try:
                self._ask(provider, Query("tide", self._stop))
            except SearchError as error:
                failures.append(_failure(provider.name, error).text)
        return failures

    def _read_pages(self, snippets: list[Result]) -> list[Warned]:
        warnings = []
        fetches = [partial(self._read, snippet.document.url) for snippet in snippets]
        for snippet, reply in zip(snippets, in_parallel(fetches, self._fetcher.seconds + 5, self._stop), strict=True):
            url = snippet.document.url
            try:
                page = reply.result(timeout=0)
                self._pages[url] = Result(replace(page, published=page.published or snippet.document.published))
            except (Unreadable, TimeoutError) as error:
                self._pages[url] = snippet
                cause = str(error) or "did not finish in time"
                warnings.append(
                    Warned(
                        text=Message("{} {}; its search snippet stands in.", shorten(tidy(url), 120), cause), minor=True
                    )
                )
        return warnings

    def _ask(self, provider: Provider, query: Query) -> list[Result]:
        key = f"{provider.name} {self._settings.searxng_url} {query.since} {query.until} {query.text}"
        try:
            return self._cached(key, SEARCH_LIFETIME, lambda: provider.search(query))
        except (ValueError, LookupError, TypeError, AttributeError, ParseError) as error:
            raise Failed("its reply was not in the expected format") from error

    def _read(self, url: str) -> Document:
        return self._cached(url, PAGE_LIFETIME, lambda: [Result(self._fetcher.fetch(url))])[0].document

    def _cached(self, key: str, lifetime: float, get: Callable[[], list[Result]]) -> list[Result]:
        if self._cache and (stored := self._cache.get(key)):
            return STORED_RESULTS.validate_python(stored)
        results = get()
        if self._cache and results:
            self._cache.put({key: _stored(results)}, lifetime)
        return results

    def _admits(self, document: Document) -> bool:
        """Whether it is within the user's site lists and date range. A page without a date passes."""
        settings, host, day = self._settings, host_of(document.url), document.published
        return bool(
            host
            and not is_within(host, settings.blocked_sites)
            and (not settings.allowed_sites or is_within(host, settings.allowed_sites))
            and (not day or (settings.published_since or day) <= day <= (settings.published_until or day))
        )


def cached_page(cache: KeyValueStore, url: str) -> Document | None:
    """What was lately read under the address by which it is cited."""
    stored = cache.get(url) or cache.get(FOUND_AT + url)
    return STORED_RESULTS.validate_python(stored)[0].document if stored else None


def _stored(results: list[Result]) -> object:
    return STORED_RESULTS.dump_python(results, mode="json")


def _failure(name: str, error: SearchError) -> Warned:
    what, advice = {
        Blocked: (Message("{} blocked the search", name), Message("Wait a while")),
        Failed: (Message("{} failed", name), Message("Try again later")),
        TimedOut: (Message("{} timed out", name), Message("Check the connection or try later")),
        Offline: (Message("{} could not be reached", name), Message("Check the connection or proxy")),
    }[type(error)]
    return Warned(
        text=Message(
            "{} ({}), so the research went on without it. {}, or choose another engine (LEADLINE_ENGINE, or Settings).",
            what,
            shorten(tidy(str(error)), 300),
            advice,
        ),
        search_failed=True,
    )


def in_parallel(tasks: Sequence[Callable[[], Value]], seconds: float, stop: threading.Event) -> list[Future[Value]]:
    """Waits for the tasks until time is up or Stop is pressed. Unlike a pool's, these threads never delay an exit."""

    def settle(task: Callable[[], Value], future: Future[Value]) -> None:
        try:
            future.set_result(task())
        except Exception as error:  # noqa: BLE001 - raised again by whoever reads the future
            future.set_exception(error)

    futures: list[Future[Value]] = [Future() for _ in tasks]
    for task, future in zip(tasks, futures, strict=True):
        threading.Thread(target=settle, args=(task, future), daemon=True).start()
    deadline = time.monotonic() + seconds
    while wait(futures, timeout=0.1).not_done and time.monotonic() < deadline:
        halt_if(stop)
    return futures
