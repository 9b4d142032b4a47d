"""The page, in a real browser."""

import json
import zipfile
from pathlib import Path

import httpx
import pypdfium2
from browsing import DAM, QUESTION, button, download, serious_faults, submit, wait_for
from homes import stock
from lxml import html
from playwright.sync_api import expect
from starlette.datastructures import Headers

from assistant.models.adapters import Adapter
from benchmarks.loopback import Page
from ui.web.gate import names_a_file, refusal


def test_the_real_model_from_an_example_to_a_downloaded_pdf(visit, open_home):
    page = visit(open_home())
    assert serious_faults(page) == []
    page.locator(".examples button").first.click()
    expect(page.locator(".timeline li").first).to_be_attached()
    wait_for(page, "done")
    file = download(page, "PDF")
    assert file.suggested_filename == "Where-was-the-designer-of-Skarrow-Light-born.pdf"
    assert "References" in pypdfium2.PdfDocument(file.path())[0].get_textpage().get_text_range()


def test_citations_and_downloads(visit, open_home):
    workspace = open_home(queries=[QUESTION], answer="Nessa Quill")
    stock(workspace, DAM)
    page = visit(workspace)
    submit(page, f"{QUESTION} <img src=x onerror=boom()>")
    wait_for(page, "done")
    expect(page.locator(".timeline li").first).to_be_hidden()
    page.locator(".cite").first.focus()
    expect(page.locator("#quotation")).to_contain_text("Work began in spring.")
    expect(page.locator("#quotation mark")).to_have_text("The Arlo Dam was designed by Nessa Quill.")
    page.keyboard.press("Escape")
    expect(page.locator("#quotation")).to_be_hidden()
    for name, opening in {
        "PDF": b"%PDF",
        "Markdown": b"# Who",
        "HTML": b"<!doctype",
        "DOCX": b"PK",
        "BibTeX": b"@misc",
    }.items():
        assert Path(download(page, name).path()).read_bytes().lstrip().startswith(opening)
    page.locator(".timeline summary").click()
    for _theme in ("light", "dark"):
        assert serious_faults(page) == []
        button(page, "Light or dark").click()


def test_the_library_check_and_settings_tabs(visit, open_home):
    page = visit(workspace := open_home())
    page.get_by_role("tab", name="Library").click()
    files = [
        {"name": name, "mimeType": "text/plain", "buffer": data}
        for name, data in {"dam.txt": DAM["Arlo Dam"].encode(), "bad.pdf": b"%PDF-"}.items()
    ]
    page.locator(".drop input").set_input_files(files)
    expect(page.locator(".outcome").first).to_contain_text("bad.pdf is a damaged PDF")
    button(page, "Preview").click()
    expect(page.locator(".passage")).to_contain_text("Nessa Quill")
    assert serious_faults(page) == []
    assert not list((workspace.home / "uploads").rglob("*.txt"))
    page.get_by_role("tab", name="Check").click()
    page.locator("#draft textarea").fill("Nessa Quill designed the Arlo Dam. Otters nest there.")
    button(page, "Check the draft").click()
    expect(page.locator(".claim.unsupported:visible")).to_contain_text("Otters")
    page.get_by_role("tab", name="Settings").click()
    expect(page.get_by_label("Embedding model")).to_have_value(workspace.settings.embedder)
    page.get_by_label("Letter").check()
    page.get_by_label("中文").check()
    button(page, "Save settings").click()
    expect(page.get_by_role("tab", name="设置")).to_be_visible()
    assert open_home().settings.paper == "letter"


def test_routing_rating_traces_adapters_and_carrying_on(visit, open_home, tmp_path):
    hostile = "<img src=x onerror=boom()>"
    stock(workspace := open_home(queries=[QUESTION], answer="Nessa Quill", steps=[hostile, "Answer: 2"]), DAM)
    workspace.adapters.install(
        Adapter(name=hostile, kind="search", original="other/model", is_on=False), Path(__file__)
    )
    workspace.models.model.may_write.clear()
    workspace.save_settings({"sources": ["library"]})
    submit(page := visit(workspace), QUESTION)
    button(page, "Stop").click()
    wait_for(page, "stopped")
    page.wait_for_timeout(1000)  # The stream that followed the run has ended by now, and must not have redrawn it.
    workspace.models.model.may_write.set()
    button(page, "Carry on").click()
    wait_for(page, "done")
    button(page, "Reasoning").click()
    expect(page.locator(".answer .mark")).to_have_text("reasoning")
    expect(page.locator(".timeline details")).to_contain_text("Recalled")
    button(page, "Bad").click()
    expect(page.locator(".run-foot").first).to_contain_text("No trace is kept")
    page.get_by_role("tab", name="Traces").click()
    button(page, "Edit").click()
    page.get_by_label("Core idea").fill(hostile)
    button(page, "Save and approve").click()
    expect(page.locator(".rows .passage:visible")).to_have_text(hostile)
    line = json.dumps({"question": "Why tides?", "reasoning": "The moon.", "answer": "Gravity"}).encode()
    page.get_by_label("Import traces").set_input_files({"name": "t.jsonl", "mimeType": "text/plain", "buffer": line})
    expect(page.locator(".rows li:visible")).to_have_count(2)
    assert [trace.standing for trace in workspace.memory.search()] == ["imported", "approved"]
    assert serious_faults(page) == []
    page.get_by_role("tab", name="Settings").click()
    page.get_by_role("switch").click()
    expect(page.locator(".toast-body.error")).to_contain_text("trained on other/model")
    page.locator(".adapter").get_by_label("Strength").fill("0.5")
    page.keyboard.press("Tab")
    expect(page.locator('.adapter [value="0.5"]')).to_be_visible()
    assert [(adapter.is_on, adapter.strength) for adapter in workspace.adapters.everything()] == [(False, 0.5)]


def test_markup_from_anywhere_stays_text_and_loads_nothing(visit, open_home, serve):
    web = serve()
    tag = {
        place: f"<img src='{web.address}/{place}'><script>boom('{place}')</script>"
        for place in ("question", "title", "text", "model")
    }
    web.pages = [
        Page(
            f"{web.address}/dam", f"Arlo Dam {tag['title']}", f"The Arlo Dam was designed by Nessa Quill {tag['text']}."
        )
    ]
    question = f"{QUESTION} {tag['question']}"
    workspace = open_home(answer="Nessa Quill", says={question: f"{tag['model'].partition('</')[0]} did."})
    (file := workspace.home.with_name(name := "<img src=name onerror=boom()>.txt")).write_text(
        "The Arlo Dam was designed in 1950."
    )
    workspace.add([str(file)], "documents")
    submit(page := visit(workspace), question)
    wait_for(page, "done")
    shown = page.locator("#main").text_content()
    assert [place for place in tag if f"{web.address}/{place}'>" not in shown] == [] and name[:-4] in shown
    files = {kind: Path(download(page, kind).path()) for kind in ("HTML", "PDF", "DOCX")}
    assert html.fromstring(files["HTML"].read_bytes()).xpath("//img|//script") == []
    assert "boom('question')" in pypdfium2.PdfDocument(files["PDF"])[0].get_textpage().get_text_range()
    assert b"External" not in zipfile.ZipFile(files["DOCX"]).read("word/_rels/document.xml.rels")
    assert page.locator(".panel img, .panel script").count() == 0
    assert not [request for request in web.requests if request.rpartition("/")[2] in tag]


def test_a_chinese_phone_stays_chinese_and_another_engine_is_one_click_away(visit, open_home, serve, monkeypatch):
    from ddgs.engines import ENGINES

    web = serve(Page("http://dams.example/", "Arlo Dam", DAM["Arlo Dam"]))
    for name in ("LEADLINE_ENGINE", "LEADLINE_SEARXNG_URL"):
        monkeypatch.delenv(name)
    for key, engine in ENGINES["text"].items():
        monkeypatch.setattr(engine, "search_url", f"{web.address}/{key}")
    workspace = open_home(queries=[QUESTION])
    page = visit(workspace, locale="zh-CN", viewport={"width": 380, "height": 800})
    workspace.models.model.may_write.clear()
    submit(page, QUESTION)
    expect(button(visit(page.url, shows=".run-head h1"), "Stop")).to_be_visible()  # An English browser.
    workspace.models.model.may_write.set()
    button(page, "改用 Mojeek").click()
    expect(page.locator(".notice")).to_contain_text("Mojeek 出现故障（HTTP 404）")
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    assert httpx.get(page.url, headers={"Host": "other.example"}).status_code == 403


def test_other_sites_and_relays_are_refused():
    own = {"host": "127.0.0.1:7860"}
    assert refusal(Headers(own | {"origin": "http://127.0.0.1:7860"}), "/config", True) is None
    assert refusal(Headers(own | {"origin": "http://other.example"}), "/upload", True)
    assert refusal(Headers(own), "/gradio_api/file=HTTPS%3A//site.example/a", True)
    assert names_a_file({"data": ["a", [{"path": "http://site.example/a"}]]})
    assert not names_a_file({"data": ["path", {"value": ["a/b.txt"]}]})
