"""DuckDuckGo, or the one other engine that the user chose, through ddgs."""

import math
import os
from collections import defaultdict
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

from assistant.language.identification import language_of
from assistant.reading.document import Block, Document
from assistant.search.providers.base import (
    RESULTS,
    Blocked,
    Failed,
    Offline,
    Query,
    RateLimiter,
    Result,
    TimedOut,
    raise_unless_answered,
)

NAMES = {"duckduckgo": "DuckDuckGo", "brave": "Brave", "mojeek": "Mojeek", "startpage": "Startpage", "yahoo": "Yahoo"}
SECONDS = 10  # For the whole of a request, in the client that ddgs uses.
LIMITERS: defaultdict[str, RateLimiter] = defaultdict(lambda: RateLimiter(1.5))


class Engine:
    """Uses the engine's class directly: `DDGS.text` falls back to other companies and hides why it found nothing."""

    def __init__(self, key: str) -> None:
        self.name = NAMES[key]
        self._key = key

    def search(self, query: Query) -> list[Result]:
        return LIMITERS[self._key].call(lambda: self._search(query), query)

    def _search(self, query: Query) -> list[Result]:
        from ddgs.engines import ENGINES
        from ddgs.exceptions import DDGSException, TimeoutException

        if self._key not in ENGINES["text"]:
            raise Failed("the installed ddgs no longer has this engine")
        engine_class: Any = ENGINES["text"][self._key]
        seconds = math.ceil(min(SECONDS, query.seconds_left))
        engine = engine_class(proxy=_proxy_for(engine_class.search_url), timeout=seconds)
        pages: list[str] = []

        def request(*arguments: Any, **options: Any) -> str:
            response = engine.http_client.request(*arguments, **options)
            raise_unless_answered(response.status_code, response._resp.headers.get("retry-after", ""))
            pages.append(response.text)
            return response.text

        engine.request = request
        try:
            found = engine.search(query.text, region="cn-zh" if language_of(query.text) == "zh" else "us-en") or []
        except TimeoutException as error:
            raise TimedOut(f"no whole answer within {seconds} seconds") from error
        except DDGSException as error:
            raise (Offline("no connection") if "Connect" in str(error) else Failed("its reply broke off", 0)) from error
        found = [result for result in found if result.href]
        if not found and any(sign in pages[-1].lower() for sign in ("anomaly-modal", "challenge-form", "captcha")):
            raise Blocked("a bot check", retry_after=0)
        links = (
            {unquote(link).replace(" ", "+"): link for link in engine.extract_tree(pages[-1]).xpath("//a/@href")}
            if found
            else {}
        )
        return [
            # ddgs decodes the address, which breaks some; the page still has it as it was.
            Result(Document([Block(result.body)], result.title, _target(links.get(result.href, result.href))), True)
            for result in found[: 2 * RESULTS]
        ]


def _target(link: str) -> str:
    return parse_qs(urlsplit(link).query).get("uddg", [link])[0] if "duckduckgo.com/l/?" in link else str(link)


def _proxy_for(url: str) -> str | None:
    parts, proxies = urlsplit(url), getproxies()
    system = None if proxy_bypass(parts.netloc) else proxies.get(parts.scheme) or proxies.get("all")
    return os.environ.get("DDGS_PROXY") or system
