"""Settings, traces and the user's own text, in a real browser and in the terminal."""

import json
import re

import pytest
from browsing import DAM, QUESTION, button, serious_faults, wait_for
from hub import Hub
from playwright.sync_api import expect

from assistant.errors import LeadlineError
from assistant.settings import check_typed
from benchmarks.loopback import Page

DRAFT = "1. The trial enrolled 480.\n2. The trial enrolled 900."


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()


def refusal(page, save="Save settings"):
    button(page, save).click()
    text = page.locator(".toast-body.error").inner_text()
    page.locator(".toast-body.error .toast-close").click()
    expect(page.locator(".toast-body.error")).to_have_count(0)
    return text


def test_settings_traces_and_a_draft_from_typing_through_a_reload_to_their_use(
    visit, open_home, serve, monkeypatch, tmp_path
):
    """One page for all three, since loading it is the costly part."""
    serve(Page("http://dams.example/arlo", "Arlo Dam", DAM["Arlo Dam"]))
    monkeypatch.delenv("LEADLINE_MODEL")
    workspace = open_home(answer="Nessa Quill")
    for name, count in (("registry.txt", 480), ("press.txt", 900)):
        (tmp_path / name).write_text(f"The trial enrolled {count} patients.")
        workspace.add([str(tmp_path / name)], "documents")
    workspace.index()
    page, before = visit(workspace), workspace.settings
    with Hub() as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.address)
        typed = have_bad_settings_refused(page, before.embedder)
    assert open_home().settings == before
    import_traces_and_begin_to_edit_one(page, tmp_path / "traces.jsonl")
    open_tab(page, "Check")
    page.locator("#draft textarea").fill(DRAFT)

    page.reload()
    save_the_trace(page)
    check_and_edit_the_draft(page)
    open_tab(page, "Settings")
    for field, text in typed.items():
        expect(field).to_have_value(text)
        field.fill("")
    rate_a_site_in_chinese(page)
    page.get_by_role("tab").first.click()
    page.locator("#question textarea").fill(QUESTION)
    page.locator("#ask").click()
    wait_for(page, "done")
    expect(page.locator(".source:visible", has_text="Arlo Dam")).to_contain_text("你对 dams.example 的评分")
    ratings = workspace.run(workspace.journal.runs()[0].id).credibility.values()
    assert 0.93 in [rating.authority.value for rating in ratings]


def have_bad_settings_refused(page, embedder):
    open_tab(page, "Settings")
    expect(page.get_by_label("Embedding model")).to_have_value(embedder)
    typed = {
        page.get_by_placeholder("default", exact=True): "nobody/nothing",
        page.get_by_label("Embedding model"): "nonsense",
        page.locator(".share input[type=number]").first: "45",
        page.get_by_label("Use only these sites"): "World Health Organization",
        page.get_by_label("Web pages published since"): "2020",
        page.get_by_label("Your e-mail or web address"): "me at home",
    }
    for field, text in typed.items():
        field.fill(text)
    page.locator(".share input[type=range]").last.press("End")
    said = refusal(page)
    for fault in [
        "“Model”: The model hub refused nobody/nothing",
        "“Embedding model”: There is no embedding model “nonsense”",
        "“Set sources aside below this credibility” cannot be “45”. Type a number from 0 to 1",
        "“Strictness of the claim check” cannot be “1”. Type a number above 0 and below 1",
        "“Use only these sites” cannot be “World Health Organization”. Type the sites' addresses",
        "“Web pages published since” cannot be “2020”. Type a whole date",
        "“Your e-mail or web address” cannot be “me at home”. Type an e-mail address",
    ]:
        assert fault in said
    return typed


def rate_a_site_in_chinese(page):
    (strictness := page.locator(".share input[type=number]").last).fill("0.15")
    page.get_by_label("中文").check()
    button(page, "Save settings").click()
    expect(page.get_by_role("tab", name="设置")).to_be_visible()
    strictness.fill("0")
    assert "不能是“0”。请输入大于 0 且小于 1 的数" in refusal(page, "保存设置")

    page.get_by_placeholder("example.org").fill("https://www.dams.example/about")
    page.get_by_placeholder("0.8").fill("45")
    page.keyboard.press("Enter")
    expect(page.locator(".toast-body.error")).to_contain_text("请输入 0 到 1 之间的数")
    page.get_by_placeholder("0.8").fill("0.93")
    page.keyboard.press("Enter")
    expect(page.locator(".ratings li")).to_contain_text(re.compile(r"dams\.example\s+0\.93"))


def import_traces_and_begin_to_edit_one(page, file):
    traces = [{"question": f"Why {n}?", "reasoning": "Because.", "answer": "So"} for n in range(40)]
    traces[3] |= {"steps": "Weigh the évaluation.", "pitfalls": "Mind the tide."}
    file.write_text("\n".join([*map(json.dumps, traces), *["{", "[]", '{"question": "Why?"}', "no"] * 2]))
    open_tab(page, "Traces")
    page.get_by_label("Import traces").set_input_files(file)
    expect(page.locator(".imported p")).to_have_text("Traces imported: 40. Lines left out: 8.")
    expect(page.locator(".imported li")).to_contain_text([f"Line {n} " for n in range(41, 49)])

    row, editor = page.locator(".rows li:visible").nth(30), page.locator("#trace-editor")
    row.get_by_role("button", name="Edit").click()
    expect(question := editor.get_by_label("Question")).to_be_focused()
    expect(question).to_be_in_viewport()
    expect(question).to_have_value(row.locator("strong").inner_text())
    editor.get_by_label("Core idea").fill("Half a thought")
    page.get_by_placeholder("Search traces").fill("evaluation TIDE")
    expect(page.locator(".rows li:visible strong")).to_have_text(["Why 3?"])


def save_the_trace(page):
    open_tab(page, "Traces")
    expect(page.get_by_label("Core idea")).to_have_value("Half a thought")
    assert serious_faults(page) == []
    row = page.locator(".rows li:visible").nth(30)
    button(page, "Save and approve").click()
    expect(row.locator(".passage")).to_have_text("Half a thought")
    expect(row.get_by_role("button", name="Edit")).to_be_focused()


def check_and_edit_the_draft(page):
    open_tab(page, "Check")
    expect(page.locator("#draft textarea")).to_have_value(DRAFT)
    button(page, "Check the draft").click()
    wait_for(page, "done")
    report = page.locator(".report:visible")
    expect(report).to_contain_text(re.compile(r"1\. The trial enrolled 480\..*2\. The trial", re.S))
    expect(report).to_contain_text(re.compile("Where sources disagree.*900 patients.*Against this.*480 pat", re.S))
    expect(page.locator(".source", has_text="press")).to_contain_text("other sources disagree")

    button(page, "Edit text").click()
    expect(text := page.get_by_label("The text").locator("visible=true")).to_have_value(re.compile("enrolled 900"))
    text.fill(text.input_value() + "\n\n## My notes\n\n3. The count is in array[3].")
    button(page, "Check again").click()
    expect(report).to_contain_text("3. The count is in array[3].")
    wait_for(page, "done")
    page.locator(".source", has_text="press").get_by_role("button", name="without it").click()
    button(page, "OK").click()
    expect(report.locator(".claim.contradicted")).to_contain_text(["2. The trial enrolled 900."])
    expect(report).to_contain_text(re.compile(r"My notes\s+3\. The count is in array\[3\]\."))
    expect(report).not_to_contain_text("Where sources disagree")
    wait_for(page, "done")


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("EMBEDDER", "nonsense", "There is no embedding model “nonsense”"),
        ("CREDIBILITY_THRESHOLD", "45", "LEADLINE_CREDIBILITY_THRESHOLD cannot be “45”. Type a number from 0 to 1"),
        ("BLOCKED_SITES", "World Health Organization", "Type the sites' addresses"),
        ("PUBLISHED_SINCE", "2020", "LEADLINE_PUBLISHED_SINCE cannot be “2020”. Type a whole date"),
        ("SEARXNG_URL", "my server", "Type an address that begins with http://"),
        ("ENGINE", "altavista", "Choose from: duckduckgo, brave"),
    ],
)
def test_a_bad_variable_is_refused_before_anything_is_added(leadline, monkeypatch, name, value, said):
    monkeypatch.setenv(f"LEADLINE_{name}", value)
    status, _, errors = leadline("add", "dam.md")
    assert (status, said in errors) == (1, True)
    monkeypatch.delenv(f"LEADLINE_{name}")
    assert "dam" not in leadline("search", "Arlo")[1].lower()


def test_what_counts_as_a_site_and_that_an_old_home_with_others_opens(open_home):
    check_typed("allowed_sites", "who.int，https://www.gov.uk/a edu .museum http://intranet 例子.中国")
    for text in ("WHO", "who.int, Nature", "me@who.int", "who..int", "http://"):
        with pytest.raises(LeadlineError):
            check_typed("allowed_sites", text)
    open_home().save_settings({"blocked_sites": "World Health Organization"})
    assert len(open_home().settings.blocked_sites) == 3
