"""Threads, dropped files, and what the page keeps, in a real browser."""

import re
import threading
from pathlib import Path

from browsing import DAM, QUESTION, button, serious_faults, submit, wait_for
from documents import pdf
from homes import ask, stock
from playwright.sync_api import expect

from assistant.reading import formats
from assistant.service.application import Application
from benchmarks.loopback import Page

HEIGHT = "How high is the Arlo Dam?"
DROP = """(files) => {
  const dataTransfer = new DataTransfer();
  for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  for (const type of ["dragover", "drop"]) {
    const event = new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true });
    document.querySelector("#question textarea").dispatchEvent(event);
  }
}"""


def drop(page, files):
    page.evaluate(DROP, [[name, list(data)] for name, data in files.items()])


def follow_up(page):
    return page.get_by_placeholder("Ask a follow-up question")


def shows(page, question, status="done"):
    expect(page.locator(".run-head h1")).to_have_text(question)
    wait_for(page, status)


def entry(page, title):
    return page.locator(".history li", has_text=title)


def test_a_thread_from_its_first_answer_to_a_brief(visit, open_home, serve):
    web = serve(
        Page("http://dams.example/arlo", "Arlo Dam", DAM["Arlo Dam"].replace("It is", "The Arlo Dam is")),
        Page("http://weirs.example/arlo", "A visit", "On our walk we learnt that the Arlo Dam is 95 metres high."),
    )
    workspace = open_home(answer="Nessa Quill", restated=HEIGHT, asks={"88 metres": HEIGHT}, plan=[QUESTION])
    ask(workspace, "Is the évaluation of otters done?", sources=("library",))
    model, page = workspace.models.model, visit(workspace, permissions=["clipboard-read"])
    submit(page, QUESTION)
    wait_for(page, "done")
    first = page.url
    assert page.locator(".answer").bounding_box()["y"] < page.locator(".timeline summary").bounding_box()["y"]
    expect(page.locator(".answer")).to_be_in_viewport()
    expect(page.locator(".timeline li").first).to_be_hidden()
    expect(page.locator(".glance summary")).to_have_text(["Unrated sources: 1 of 1"])
    button(page, "Copy with citations").click()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert re.search(r"designed by Nessa Quill\.”? \[1\].*1\. .*http://dams.example/arlo", copied, re.S)

    follow_up(page).fill("And how")
    expect(button(page, HEIGHT)).to_be_visible()
    model.answer, web.pages = "88 metres", web.pages[1:]  # The first page is now only in the earlier evidence.
    button(page, HEIGHT).click()
    shows(page, HEIGHT)
    expect(page.locator(".turn h2").first).to_have_text(QUESTION)
    expect(page.locator(".turn .answer .said")).to_have_text("Nessa Quill")
    expect(page.locator(".sheet .references")).to_contain_text("dams.example")
    page.get_by_text("Disputed points: 1").click()
    expect(page.locator(".glance .caution li:visible")).to_have_count(2)
    page.locator(".turn .cite").first.focus()
    expect(page.locator("#quotation mark")).to_have_text("The Arlo Dam was designed by Nessa Quill.")
    assert serious_faults(page) == []
    with page.expect_download() as started:
        page.get_by_role("group", name="Download the whole thread").get_by_text("Markdown").click()
    exported = Path(started.value.path()).read_text(encoding="utf-8")
    assert re.search(rf"## {QUESTION}.*Nessa Quill.*## {HEIGHT}.*88 metres.*## References", exported, re.S)
    assert exported.count("http://dams.example/arlo") == 1

    page.go_back()
    shows(page, QUESTION)
    assert page.url == first
    expect(follow_up(page)).to_have_value("And how")
    expect(page.locator(".others li")).to_have_text([HEIGHT])
    page.go_forward()
    shows(page, HEIGHT)
    expect(follow_up(page)).to_have_value("")
    button(page, "Grow into a brief").click()
    expect(page.locator(".status")).to_contain_text("Brief · Finished")
    expect(page.locator(".turn")).to_have_count(2)
    expect(page.locator(".history .when")).to_contain_text(["3 questions", "nothing found"])
    button(page, "Delete this answer").click()
    button(page, "OK").click()
    shows(page, HEIGHT)
    expect(page.locator(".history .when")).to_contain_text(["2 questions", "nothing found"])

    button(page, "Rename").click()
    page.locator("dialog input").fill("Dams")
    button(page, "OK").click()
    otters = re.compile("otters")
    for words, found in [
        ("metres designed", "Dams"),
        ("Evaluation", otters),
        ("quill", "Dams"),
        ("évaluation", otters),
    ]:
        page.get_by_placeholder("Search history").fill(words)
        expect(page.locator(".history .title")).to_have_text([found])
    page.get_by_placeholder("Search history").fill("")
    button(page, "Delete").click()
    button(page, "OK").click()
    expect(page.locator(".examples")).to_be_visible()
    assert len(workspace.journal.runs()) == 1
    page.go_back()
    expect(page.locator(".toast-body")).to_contain_text("That run is gone")


def test_dropped_files_are_read_asked_alone_and_kept(visit, open_home, serve, monkeypatch):
    web = serve(Page("http://dams.example/arlo", "Arlo Dam", "The Arlo Dam was designed by Otto Marsh."))
    stock(workspace := open_home(answer="Nessa Quill"), {"Rumour": "The Arlo Dam was designed by Ida Penn."})
    may_read, read = threading.Event(), formats.read
    monkeypatch.setattr(formats, "read", lambda *arguments: may_read.wait(60) and read(*arguments))
    page = visit(workspace)
    drop(page, {"unwanted.txt": b"The Arlo Dam was designed by nobody."})
    button(page, "Stop reading").click()
    expect(page.locator(".attached .notice")).to_contain_text("Reading was stopped")
    may_read.set()
    drop(page, {"notes.txt": b"Otters nest below the weir.", "spare.txt": b"A spare.", "bad.pdf": b"%PDF-"})
    expect(page.locator(".attached .notice")).to_contain_text("bad.pdf is a damaged PDF")
    button(page, "Remove spare.txt").click()
    expect(page.locator(".attached .file bdi")).to_have_text(["notes.txt"])
    page.locator("#question textarea").fill(QUESTION)
    page.reload()
    expect(page.locator(".attached .file bdi")).to_have_text(["notes.txt"])
    expect(page.locator("#question textarea")).to_have_value(QUESTION)

    may_read.clear()
    page.get_by_label("Attach files").set_input_files(
        {"name": "dam.pdf", "mimeType": "application/pdf", "buffer": pdf(f"<p>{DAM['Arlo Dam']}</p>")}
    )
    expect(page.get_by_role("progressbar", name="Reading dam.pdf")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.get_by_text("as soon as the files are read")).to_be_visible()
    assert (serious_faults(page), workspace.journal.runs()) == ([], [])
    may_read.set()
    shows(page, QUESTION)
    expect(page.locator(".confined .quiet")).to_have_text(
        re.compile("Only in: (dam.pdf, notes.txt|notes.txt, dam.pdf)")
    )
    expect(page.locator(".source")).to_have_count(1)
    expect(page.locator(".references")).to_contain_text("dam.pdf, p. 1")
    expect(page.locator("#question textarea")).to_have_value("")
    assert (web.requests, [hit.document.title for hit in workspace.find("Arlo Dam", None, 5)]) == ([], ["Rumour"])

    button(page, "Keep in a collection").click()
    page.locator("dialog input").fill("dams")
    button(page, "OK").click()
    expect(page.locator(".toast-body")).to_contain_text("2 added")
    button(page, "Delete").click()
    button(page, "OK").click()
    expect(page.locator(".examples")).to_be_visible()
    held = {each.name: each.documents for each in workspace.library.catalogue.collections() if each.documents}
    assert held == {"documents": 1, "dams": 2}
    assert workspace.shelved(workspace.find("Quill", ["dams"], 1)[0].document.id).original.path


def test_an_upload_can_be_stopped_on_its_way(visit, open_home):
    page = visit(workspace := open_home())
    network = page.context.new_cdp_session(page)
    slowly = {"offline": False, "latency": 0, "downloadThroughput": -1, "uploadThroughput": 100_000}
    network.send("Network.emulateNetworkConditions", slowly)
    large = {"name": "large.txt", "mimeType": "text/plain", "buffer": b"Otters nest here. " * 500_000}
    page.get_by_label("Attach files").set_input_files(large)
    page.wait_for_function("() => document.querySelector('.transfer').value > 0.01")
    page.locator("#question textarea").fill(QUESTION)
    page.keyboard.press("Enter")
    button(page, "Stop the upload").click()
    expect(page.get_by_text("as soon as the files are read")).to_be_hidden()
    drop(page, {"notes.txt": b"Otters nest below the weir."})
    expect(page.locator(".attached .file bdi")).to_have_text(["notes.txt"])
    expect(page.locator("dialog, .stop-upload")).to_have_count(0)
    expect(page.locator("#question textarea")).to_have_value(QUESTION)
    assert (workspace.journal.runs(), list(workspace.home.glob("uploads/*/large.txt"))) == ([], [])


def test_typed_text_and_true_states_outlast_reloads_and_a_restart(visit, launch, open_home):
    stock(workspace := open_home(plan=["Is the Arlo Dam wet?"], answer="Nessa Quill"), DAM)
    workspace.save_settings({"sources": ["library"]})
    model, page = workspace.models.model, visit(address := launch(Application(workspace)))
    page.get_by_label("Brief", exact=True).check()
    submit(page, topic := "Tell me about the Arlo Dam")
    expect(plan := page.get_by_label("The plan").last).to_have_value("Is the Arlo Dam wet?")
    expect(entry(page, topic)).to_contain_text("waiting for your plan")
    expect(page.locator(".status")).to_contain_text("min left")
    plan.fill(planned := f"{QUESTION}\nDo whales sing?")
    page.get_by_role("tab", name="Table").click()
    page.get_by_label("Columns").fill("height")
    page.wait_for_function("() => JSON.stringify(sessionStorage).includes('height')")
    page.reload()
    page.get_by_role("tab", name="Table").click()
    expect(page.get_by_label("Columns")).to_have_value("height")
    page.get_by_role("tab", name="Research").click()
    expect(plan).to_have_value(planned)

    model.may_write.clear()
    page.locator("#question textarea").click()
    page.get_by_label("Quick answer").check()
    page.get_by_label("Private: store nothing").check()
    submit(page, secret := "Who designed the dam, secretly?")
    expect(entry(page, secret)).to_contain_text("private · running")
    entry(page, topic).locator(".entry").click()
    expect(plan).to_have_value(planned)
    button(page, "Start the research").click()
    expect(entry(page, topic)).to_contain_text("in the queue")
    expect(page.locator(".status")).to_contain_text("number 1 in the queue")
    entry(page, secret).locator(".entry").click()
    shows(page, secret, "running")
    assert "secretly" not in page.evaluate("JSON.stringify(sessionStorage) + document.title")
    button(page, "Stop").click()
    expect(entry(page, secret)).to_contain_text("stopped")
    entry(page, topic).locator(".entry").click()
    button(page, "Write it now").click()
    expect(page.locator(".status")).to_contain_text("No more searches")
    entry(page, secret).locator(".entry").click()
    shows(page, secret, "stopped")
    model.may_write.set()
    expect(entry(page, topic).locator(".standing")).to_have_count(0)

    entry(page, topic).locator(".entry").click()
    page.get_by_text("Parts without an answer: 1").click()
    expect(page.locator(".glance li:visible")).to_have_text(["Do whales sing?"])
    button(page, "Edit text").click()
    expect(text := page.get_by_label("The text")).to_have_value(re.compile("Nessa Quill"))
    expect(text).to_be_focused()
    text.fill(edited := text.input_value() + "\n\nThe Arlo Dam is 95 metres high.")
    page.reload()
    expect(text).to_have_value(edited)
    button(page, "Rename").click()
    page.locator("dialog input").fill("Dams")
    button(page, "OK").click()
    expect(entry(page, "Dams")).to_be_visible()
    expect(page.locator(".next").first).to_contain_text("no further question")

    launch(Application(workspace := open_home(restated=HEIGHT)), replacing=address)
    expect(text).to_have_value(edited)
    button(page, "Check again").click()
    expect(page.locator(".claim.contradicted")).to_contain_text("95 metres")
    expect(page.locator(".glance")).to_contain_text("Sentences that no source backs: 1")
    button(page, "Check again without it").click()
    expect(page.locator("dialog")).to_contain_text("Your text stays as you wrote it")
    button(page, "OK").click()
    expect(page.locator(".source")).to_contain_text("Excluded by you")
    expect(page.locator(".claim.unsupported")).to_contain_text(["Nessa Quill", "95 metres"])
    wait_for(page, "done")
    workspace.models.model.may_write.clear()
    follow_up(page).fill("And how high is it?")
    page.keyboard.press("Enter")
    shows(page, "And how high is it?", "running")
    with workspace.database.writing() as connection:
        connection.execute("UPDATE runs SET process = '1 0'")  # As if that process had ended.
    page.route("**/app_id", lambda route: route.abort())
    expect(page.get_by_text("This page will go on when it is back")).to_be_visible()
    launch(Application(open_home(restated=HEIGHT, answer="88 metres")), replacing=address)
    page.unroute("**/app_id")
    wait_for(page, "interrupted")
    expect(page.locator(".history .current")).to_contain_text("interrupted")
    button(page, "Carry on").click()
    expect(page.locator(".sheet .answer .said")).to_have_text("88 metres")
