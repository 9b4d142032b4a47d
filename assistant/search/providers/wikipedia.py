"""Wikipedia, through the MediaWiki Action API.

Wikimedia allows 10 requests a minute, or 200 if the User-Agent says how to reach whoever runs the program. One request
gives the openings of all the articles found, but each whole article costs another.
"""

import re
from contextlib import suppress
from typing import Any

import httpx

from assistant.language.identification import is_latin, language_of
from assistant.network import PRODUCT
from assistant.reading.document import Block, Document, heading_place
from assistant.search.providers.base import (
    REQUEST_SECONDS,
    Blocked,
    Failed,
    Query,
    RateLimiter,
    Result,
    SearchError,
    get,
    iso_date,
)

URL = "https://{language}.wikipedia.org/w/api.php"
ANONYMOUS_LIMITER, IDENTIFIED_LIMITER = RateLimiter(0.1, per_minute=10), RateLimiter(0.1, per_minute=200)
ARTICLES = 3
KEPT_FOR_SEARCHES = 2  # Of a minute's requests.


class Wikipedia:
    name = "Wikipedia"

    def __init__(self, contact: str | None = None) -> None:
        self._contact = contact
        self._limiter = IDENTIFIED_LIMITER if contact else ANONYMOUS_LIMITER
        self._whole: dict[str, str] = {}  # By address. A run's searches often find the same article.

    def search(self, query: Query) -> list[Result]:
        words = " ".join(query.keywords()) if is_latin(query.text) else query.text.replace("?", " ")
        search: dict[str, str | int] = {"generator": "search", "gsrsearch": words[:300], "gsrlimit": ARTICLES}
        try:
            pages = self._pages(
                query, **search, prop="extracts|info|revisions", exintro=1, inprop="url", rvprop="timestamp"
            )
        except Blocked as error:
            if self._contact:
                raise
            raise Blocked(
                f"{error}; it allows more with your address in LEADLINE_CONTACT", error.retry_after
            ) from error
        pages.sort(key=lambda page: page["index"])
        unread = [page for page in pages if page["fullurl"] not in self._whole]
        with suppress(SearchError):  # The openings are still worth having.
            for page in unread[: ARTICLES if self._contact else 1]:
                if self._limiter.spare() > KEPT_FOR_SEARCHES:
                    [whole] = self._pages(query, pageids=page["pageid"], prop="extracts")
                    self._whole[page["fullurl"]] = whole.get("extract", "")
        return [
            Result(
                Document(
                    _blocks(text), page["title"], page["fullurl"], published=iso_date(page["revisions"][0]["timestamp"])
                )
            )
            for page in pages
            if (text := self._whole.get(page["fullurl"]) or page.get("extract"))
        ]

    def _pages(self, query: Query, **parameters: str | int) -> list[dict[str, Any]]:
        url = URL.format(language=language_of(query.text))
        parameters |= {"action": "query", "format": "json", "formatversion": 2, "explaintext": 1}
        headers = {"User-Agent": f"{PRODUCT} ({self._contact or 'local research assistant'}) httpx/{httpx.__version__}"}

        def request() -> list[dict[str, Any]]:
            reply = get(url, parameters, min(REQUEST_SECONDS, query.seconds_left), headers).json()
            if error := reply.get("error"):  # Sent with status 200.
                raise (Blocked if error["code"] == "ratelimited" else Failed)(error.get("info") or error["code"])
            return reply.get("query", {}).get("pages", [])  # A search that finds nothing has neither.

        return self._limiter.call(request, query)


def _blocks(extract: str) -> list[Block]:
    blocks, place = [], None
    for line in filter(None, extract.splitlines()):
        if heading := re.fullmatch(r"=+ (.+?) =+", line):
            place = heading_place(heading[1])
        else:
            blocks.append(Block(line, place=place))
    return blocks
