import json

import httpx
import pytest
from ddgs.engines import ENGINES
from homes import ask, stock

from assistant.reading.document import Unreadable
from assistant.search.fetch import Fetcher
from assistant.search.guard import permitted_addresses
from assistant.search.providers import pubmed
from benchmarks.loopback import Page, Reply

FACT = "The Arlo Dam was designed by Nessa Quill."
QUESTION = "Who designed the Arlo Dam?"
SCRIPT = {"queries": [QUESTION], "answer": "Nessa Quill"}


def article(**changes):
    return Page(**{"url": "http://dams.example/a%20b", "title": "Arlo Dam", "text": FACT} | changes)


@pytest.fixture(params=["searxng", "duckduckgo"])
def engine(request, serve, monkeypatch):
    """A loopback web behind either protocol; DuckDuckGo's is spoken by the real ddgs client."""

    def start(*pages):
        web = serve(*pages)
        if request.param == "duckduckgo":
            monkeypatch.setattr(ENGINES["text"]["duckduckgo"], "search_url", f"{web.address}/html/")
            monkeypatch.delenv("LEADLINE_SEARXNG_URL")
            monkeypatch.setenv("LEADLINE_ENGINE", "duckduckgo")
        return web

    return start


def test_pages_are_read_in_full_dated_and_cached(engine, open_home):
    web = engine(article(text=f"{'The valley is quiet in spring. ' * 20}\n{FACT}", published="2024-02-03"))
    record = ask(open_home(**SCRIPT), QUESTION)
    assert (record["answer_verdict"], record["sources"][0]["url"]) == ("supported", "http://dams.example/a%20b")
    assert "2024-02-03" in record["markdown"]
    asked = len(web.requests)
    assert ask(open_home(**SCRIPT), QUESTION)["answer_verdict"] == "supported"
    assert len(web.requests) == asked


@pytest.mark.parametrize(
    ("trouble", "message"), [(403, "blocked"), (429, "blocked"), ("off", "reached"), ("empty", "found nothing")]
)
def test_blocked_offline_and_empty_differ_and_the_library_carries_on(engine, open_home, pauses, trouble, message):
    web = engine()
    if trouble == "off":
        web.__exit__()
    elif trouble != "empty":
        web.routes = dict.fromkeys(web.routes, lambda _: Reply("", trouble))
    stock(workspace := open_home(**SCRIPT), {"Arlo Dam": FACT})
    record = ask(workspace, QUESTION)
    assert record["answer"] == "Nessa Quill"
    assert [message in warning for warning in record["warnings"]] == [True]
    assert len(web.requests) == {"off": 0, "empty": 1}.get(trouble, 3)


@pytest.mark.parametrize(
    "reply",
    [
        Reply("no", 403),
        Reply("later", 429),
        Reply("<html><body><article><p>Subscribe to continue reading about the Arlo Dam.</p></article></body></html>"),
        Reply("<html><body><p>We use cookies to improve the Arlo Dam site. Accept all?</p></body></html>"),
        Reply("<html><title>Just a moment...</title><body><p>Verifying you are human.</p></body></html>"),
        Reply("<html><body><div id=app></div><script>draw()</script></body></html>"),
    ],
)
def test_a_wall_is_never_cited_and_the_snippet_is_labelled(serve, open_home, reply):
    serve(article(reply=reply))
    record = ask(open_home(**SCRIPT), QUESTION)
    assert [claim["quote"] for claim in record["claims"]] == [FACT]
    assert "Search snippet only" in record["markdown"]
    assert "snippet stands in" in record["warnings"][0]


@pytest.mark.parametrize(
    "setting",
    [{"blocked_sites": "www.dams.example"}, {"allowed_sites": "other.example"}, {"published_since": "2025-01-01"}],
)
def test_site_lists_and_the_date_range(serve, open_home, setting):
    serve(article(published="2024-02-03"))
    (workspace := open_home(**SCRIPT)).save_settings(setting)
    assert ask(workspace, QUESTION)["sources"] == []


def test_cited_pages_can_be_kept(serve, open_home):
    serve(article())
    workspace = open_home(**SCRIPT)
    workspace.keep_cited_pages(workspace.run(ask(workspace, QUESTION)["id"]))
    assert [hit.document.url for hit in workspace.search("Arlo", None, 5)] == ["http://dams.example/a%20b"]


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "10.1.2.3",
        "192.168.0.9",
        "169.254.0.7",
        "100.64.0.1",
        "::1",
        "::ffff:10.0.0.1",
        "fd00::1",
        "0.0.0.0",
    ],
)
def test_the_guard_refuses_a_name_with_any_private_address(address):
    url = httpx.URL("http://site.example/")
    with pytest.raises(Unreadable, match="LEADLINE_ALLOW_HOSTS"):
        permitted_addresses(url, [], False, lambda _: ["93.184.216.34", address])
    assert permitted_addresses(url, [], False, lambda _: ["93.184.216.34"]) == ["93.184.216.34"]


def test_fetching_keeps_its_limits_at_every_hop(serve):
    web = serve()
    hops = {"/loop": "/loop", "/scheme": "ftp://127.0.0.1/x", "/private": f"http://localhost:{web.server_port}/big"}
    web.routes = {path: lambda _, to=to: Reply("", 302, {"Location": to}) for path, to in hops.items()}
    web.routes["/big"] = lambda _: Reply("word " * 1000)
    causes = {"/loop": "redirects", "/scheme": "not an http", "/private": "private address", "/big": "larger than"}
    for path, cause in causes.items():
        with pytest.raises(Unreadable, match=cause):
            Fetcher(["127.0.0.1"], max_bytes=1000).fetch(web.address + path)
    assert web.requests.count("/big") == 1


def test_a_paper_that_pubmed_calls_retracted_is_set_aside(serve, open_home, monkeypatch):
    web = serve()
    monkeypatch.setattr(pubmed, "URL", web.address)
    web.routes["/esearch.fcgi"] = lambda _: Reply(json.dumps({"esearchresult": {"idlist": ["7"]}}))
    web.routes["/efetch.fcgi"] = lambda _: Reply(
        "<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>7</PMID>"
        "<Article><ArticleTitle>Arlo Dam.</ArticleTitle>"
        "<Journal><JournalIssue><PubDate><Year>2022</Year><Month>Mar</Month></PubDate></JournalIssue></Journal>"
        f"<Abstract><AbstractText>{FACT}</AbstractText></Abstract><PublicationTypeList><PublicationType>"
        "Retracted Publication</PublicationType></PublicationTypeList></Article></MedlineCitation></PubmedArticle>"
        "</PubmedArticleSet>"
    )
    (workspace := open_home(**SCRIPT)).save_settings({"services": ["pubmed"]})
    record = ask(workspace, QUESTION)
    assert (record["status"], record["sources"][0]["set_aside"]) == ("no_evidence", True)
