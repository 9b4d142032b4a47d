"""Fetches a page or a file from the web and reads it, within limits."""

import time
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.request import getproxies, proxy_bypass

import httpx

from assistant.language.addresses import doi_in, is_within
from assistant.language.text import tidy
from assistant.network import timed_client
from assistant.reading import formats
from assistant.reading.document import Document, Unreadable
from assistant.run.types import Signs
from assistant.search.guard import permitted_addresses
from assistant.search.walls import wall_in

MAX_REDIRECTS = 5
ENDING_OF_TYPE = {"text/html": ".html", "application/xhtml+xml": ".html", "text/csv": ".csv", "text/markdown": ".md"}


@dataclass(frozen=True)
class Fetcher:
    allowed_hosts: Collection[str]
    blocked_sites: Collection[str] = ()
    max_bytes: int = 25_000_000
    seconds: float = 20
    use_ocr: bool = False  # Minutes of OCR are right for an import, not for a search result.

    def fetch(self, url: str) -> Document:
        """The page under the address where it was finally found, which is the one to rate it by."""
        return self.fetch_with_file(url)[0]

    def fetch_with_file(self, url: str) -> tuple[Document, bytes]:
        """Also what was downloaded, unless that is only the markup of a web page."""
        try:
            final, response, data = self._download(httpx.URL(url))
        except httpx.ConnectTimeout as error:
            raise Unreadable("did not answer in time") from error
        except httpx.TimeoutException as error:
            raise Unreadable(f"did not finish within {self.seconds:g} seconds") from error
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise Unreadable(f"could not be fetched ({error})") from error
        content_type = response.headers.get("content-type", "").partition(";")[0].strip().lower()
        file_name = PurePosixPath(final.path).name
        name = "page" + ENDING_OF_TYPE[content_type] if content_type in ENDING_OF_TYPE else file_name
        documents = formats.read(data, name, str(final), self.use_ocr)
        page = documents[0]
        page.blocks = [block for document in documents for block in document.blocks]
        page.url, page.title = str(final), page.title or tidy(file_name) or final.host
        if doi := doi_in(url):
            page.signs = (page.signs or Signs()).model_copy(update={"reached_by": doi})
        if wall := wall_in(page):
            raise Unreadable(f"showed only {wall}")
        return page, b"" if name == "page.html" else data

    def _download(self, url: httpx.URL) -> tuple[httpx.URL, httpx.Response, bytes]:
        deadline = time.monotonic() + self.seconds
        for _ in range(MAX_REDIRECTS + 1):
            if is_within(url.host, self.blocked_sites):
                raise Unreadable("leads to a site on the block list")
            with self._open(url, deadline) as response:
                if response.has_redirect_location:
                    url = url.join(response.headers["location"])
                    continue
                if response.status_code != 200:
                    raise Unreadable(f"answered HTTP {response.status_code} {response.reason_phrase}".strip())
                data = bytearray()
                for chunk in response.iter_bytes():
                    data += chunk
                    if len(data) > self.max_bytes:
                        raise Unreadable(f"is larger than the limit of {self.max_bytes / 1e6:g} MB")
                return url, response, bytes(data)
        raise Unreadable(f"redirects more than {MAX_REDIRECTS} times")

    @contextmanager
    def _open(self, url: httpx.URL, deadline: float) -> Iterator[httpx.Response]:
        proxied = bool({url.scheme, "all"} & getproxies().keys()) and not proxy_bypass(url.host)
        addresses = permitted_addresses(url, self.allowed_hosts, proxied)
        headers = {"Host": url.netloc.decode(), "Accept-Encoding": "gzip"}
        with timed_client(max(0.01, deadline - time.monotonic()), use_proxies=proxied) as client:
            request = client.build_request(
                "GET",
                url.copy_with(host=addresses[0]) if addresses else url,
                headers=headers,
                extensions={"sni_hostname": url.raw_host.decode()} if addresses else {},
            )
            with closing(client.send(request, stream=True)) as response:
                yield response
