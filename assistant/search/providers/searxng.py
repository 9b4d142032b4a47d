"""A SearXNG instance, through its JSON format."""

from collections import defaultdict

from assistant.language.text import tidy
from assistant.reading.document import Block, Document
from assistant.search.providers.base import RESULTS, Blocked, Failed, Query, RateLimiter, Result, TimedOut, iso_date

LIMITERS: defaultdict[str, RateLimiter] = defaultdict(lambda: RateLimiter(0.3))
REFUSALS = ("captcha", "too many requests", "access denied")  # As it words them for an engine that turned it away.


class SearXNG:
    name = "SearXNG"

    def __init__(self, url: str) -> None:
        self._url = url.rstrip("/").removesuffix("/search") + "/search"

    def search(self, query: Query) -> list[Result]:
        # A leading ! or : would pick another engine or language.
        text = " ".join(word.lstrip("!:") for word in query.text.split())
        try:
            reply = LIMITERS[self._url].get(self._url, {"q": text, "format": "json"}, query).json()
        except Blocked as error:
            if error.status == 403:
                raise Blocked("HTTP 403; is json listed under search.formats in its settings.yml?") from error
            raise
        if not reply["results"] and (silent := reply.get("unresponsive_engines")):
            causes = [cause.lower() for _, cause in silent]
            refused = any(refusal in cause for cause in causes for refusal in REFUSALS)
            kind = Blocked if refused else TimedOut if all("timeout" in cause for cause in causes) else Failed
            raise kind("its engines report: " + ", ".join(" ".join(pair) for pair in silent))
        return [
            Result(
                Document(
                    [Block(tidy(item.get("content") or ""))],
                    tidy(item.get("title") or ""),
                    tidy(item["url"]),
                    published=iso_date(item.get("publishedDate")),
                ),
                is_snippet=True,
            )
            for item in reply["results"][: 2 * RESULTS]
            if item.get("url")
        ]
