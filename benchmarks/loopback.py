"""A small web on 127.0.0.1, for benchmarks and tests.

It answers searches as SearXNG and as DuckDuckGo do. It is also an HTTP proxy that forwards nothing and serves
every host itself, so that its pages can have the addresses by which credibility is judged.
"""

import json
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape
from http.client import responses
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Literal
from urllib.parse import parse_qs, urlsplit

from assistant.search.ranking import best_first, keyword_scores

# Flags with which Chromium reaches nothing but this computer.
OFFLINE_BROWSER = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
OFFLINE_BROWSER += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]


@dataclass
class Reply:
    body: bytes | str = ""
    status: int = 200
    headers: dict[str, str] = field(default_factory=lambda: {"Content-Type": "text/html; charset=utf-8"})
    stall: float = 0  # Seconds of silence before it.
    trickle: Literal["headers", "body", None] = None  # From where on it comes a byte at a time.


def as_json(value: object, status: int = 200) -> Reply:
    return Reply(json.dumps(value), status, {"Content-Type": "application/json"})


@dataclass
class Page:
    url: str
    title: str
    text: str
    published: str = ""
    found_from: int = 1  # The first search that may list it.
    reply: Reply | None = None  # Served in place of the article.

    def html(self) -> str:
        dated = f'<meta property="article:published_time" content="{self.published}">' if self.published else ""
        paragraphs = "".join(f"<p>{escape(line)}</p>" for line in self.text.splitlines())
        title = escape(self.title)
        return (
            f"<!doctype html><html><head><title>{title}</title>{dated}</head><body><nav><a href='/'>Home</a></nav>"
            f"<article><h1>{title}</h1>{paragraphs}</article></body></html>"
        )


class LoopbackWeb(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self, pages: Iterable[Page] = ()) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.pages = list(pages)
        self.queries: list[str] = []
        self.requests: list[str] = []
        self.user_agent = ""  # Of the latest request.
        self.routes: dict[str, Callable[[dict[str, str]], Reply]] = {
            "/search": self._searxng,
            "/html/": self._duckduckgo,
        }
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def environment(self) -> dict[str, str]:
        """With these, Leadline searches and fetches here and nowhere else, and looks up no name."""
        hosts = {"127.0.0.1", *(urlsplit(page.url).hostname or "" for page in self.pages)}
        proxies = dict.fromkeys(["http_proxy", "HTTP_PROXY"], self.address) | dict.fromkeys(
            ["no_proxy", "NO_PROXY"], "127.0.0.1"
        )
        return proxies | {"LEADLINE_SEARXNG_URL": self.address, "LEADLINE_ALLOW_HOSTS": ",".join(hosts)}

    def answer(self, target: str, form: str) -> Reply:
        self.requests.append(target)
        url = self.address + target if target.startswith("/") else target
        for page in self.pages:
            if page.url == url:
                return page.reply or Reply(page.html())
        parts = urlsplit(url)
        route = self.routes.get(parts.path)
        return (
            route({key: values[0] for key, values in parse_qs(parts.query or form).items()})
            if route
            else Reply("", 404)
        )

    def _find(self, query: str) -> list[Page]:
        self.queries.append(query)
        listed = [page for page in self.pages if page.found_from <= len(self.queries)]
        scores = keyword_scores(query, [f"{page.title} {page.text[:5000]}" for page in listed])
        return [listed[n] for n in best_first(scores) if scores[n]][:10]

    def _searxng(self, parameters: dict[str, str]) -> Reply:
        if parameters.get("format") != "json":
            return Reply("<html><body>Results for people</body></html>")
        results = [
            {"url": page.url, "title": page.title, "content": page.text[:200]} for page in self._find(parameters["q"])
        ]
        return as_json({"results": results, "unresponsive_engines": []})

    def _duckduckgo(self, parameters: dict[str, str]) -> Reply:
        results = "".join(
            f'<div class="result__body"><h2>{escape(page.title)}</h2>'
            f'<a href="{escape(page.url)}">{escape(page.text[:200])}</a></div>'
            for page in self._find(parameters["q"])
        )
        return Reply(f"<html><body>{results}</body></html>")


class _Handler(BaseHTTPRequestHandler):
    server: LoopbackWeb

    def do_GET(self) -> None:
        self.server.user_agent = self.headers.get("user-agent", "")
        reply = self.server.answer(self.path, self.rfile.read(int(self.headers.get("content-length", 0))).decode())
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        headers = {"Content-Length": str(len(body))} | reply.headers
        lines = [f"HTTP/1.0 {reply.status} {responses.get(reply.status, '')}"]
        lines += [f"{name}: {value}" for name, value in headers.items() if value]
        head = "\r\n".join([*lines, "", ""]).encode("latin-1")
        whole = head + body
        at_once = {"headers": 0, "body": len(head), None: len(whole)}[reply.trickle]
        time.sleep(reply.stall)
        with suppress(ConnectionError):  # The client may have had enough.
            self.wfile.write(whole[:at_once])
            for position in range(at_once, len(whole)):
                self.wfile.write(whole[position : position + 1])
                time.sleep(0.05)

    do_POST = do_GET

    def log_message(self, *_: object) -> None:
        """Silent."""
