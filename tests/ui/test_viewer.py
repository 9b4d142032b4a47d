"""The viewer and the Library, in a real browser with real files."""

from pathlib import Path

from browsing import button, serious_faults, submit, wait_for
from documents import pdf, with_table
from homes import stock
from playwright.sync_api import expect

from benchmarks.loopback import Page, Reply

ASKED = "What is known about the Arlo Dam?"
DESIGNED, OPENED = "The Arlo Dam was designed by Nessa Quill.", "The Arlo Dam was opened in 1961."
OTTERS, GRANITE = "Otters nest below the Arlo Dam.", "The Arlo Dam is built of granite."


def pages(*texts):
    return pdf("".join(f"<p style='break-before: page'>{text}" for text in texts))


def upload(page, files):
    chosen = [{"name": name, "mimeType": "application/octet-stream", "buffer": data} for name, data in files.items()]
    page.locator(".drop input:visible").set_input_files(chosen)


def expect_marked_page(viewer, number):
    expect(viewer.get_by_label("Page", exact=True)).to_have_value(str(number))
    expect(viewer.locator(".leaf mark").first).to_be_in_viewport()
    expect(viewer.locator("img")).not_to_have_js_property("naturalWidth", 0)


def test_a_citation_opens_each_kind_of_source_at_its_place(visit, open_home, serve, tmp_path):
    web = serve(Page("http://dams.example/arlo", "Building materials", f"Quarries lie near. {GRANITE}"))
    hostile = f"<img src='{web.address}/picture'><script src='{web.address}/script'></script><script>boom()</script>"
    walks = "".join(f"<p>Walk {n} follows the old towpath, and is muddy after rain.</p>" for n in range(40))
    walks += f"<h2>About the Arlo Dam</h2><p>{OTTERS}</p>"
    heights = [["Dam", "Height in metres"], ["Brill Dam", "41"], ["Arlo Dam", "88"], ["Cole Dam", "17"]]
    files = {
        "minutes.pdf": pages("Apologies were read.", f"Work began in spring. {DESIGNED}", "Tea was served.", OPENED),
        "heights.xlsx": with_table(heights, "xlsx"),
        "walks.html": f"<html><title>Walks</title><article>{hostile}{walks}</article></html>".encode(),
    }
    said = [DESIGNED, OPENED, "The Arlo Dam has a height of 88 metres.", OTTERS, GRANITE]
    workspace = open_home(form="list", says={ASKED: said}, answered=True)
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    workspace.add([str(tmp_path / name) for name in files], "documents", uploaded=True)
    submit(page := visit(workspace, viewport={"width": 1400, "height": 700}), ASKED)
    wait_for(page, "done")
    web.pages = []
    workspace.web_cache.remove()
    viewer = page.locator("#viewer")

    def citation(words):
        return page.locator(".report .claim", has_text=words).last.locator(".cite").first

    citation("Nessa Quill").press("Enter")
    expect_marked_page(viewer, 2)
    answer = page.locator(".report").bounding_box()
    assert answer["x"] + answer["width"] <= viewer.bounding_box()["x"]
    button(viewer, "Next citation").click()
    expect_marked_page(viewer, 4)
    page.keyboard.press("ArrowLeft")
    expect(viewer.get_by_label("Page", exact=True)).to_have_value("3")
    expect(viewer.locator("mark")).to_have_count(0)
    button(viewer, "Back to the passage").click()
    expect_marked_page(viewer, 4)
    assert serious_faults(page) == []
    button(viewer, "As text").click()
    expect(viewer.locator("mark")).to_have_text(OPENED)
    with page.expect_download() as started:
        viewer.get_by_role("link", name="Download the original").click()
    assert (started.value.suggested_filename, Path(started.value.path()).read_bytes()) == next(iter(files.items()))
    page.keyboard.press("Escape")
    expect(viewer).to_be_hidden()
    expect(citation("Nessa Quill")).to_be_focused()

    citation("88").click()
    expect(viewer.locator("tr.marked td")).to_have_text(["Arlo Dam", "88"])
    citation("Otters").click()
    expect(viewer.locator("mark")).to_have_text(OTTERS)
    expect(viewer.locator("mark")).to_be_in_viewport()
    expect(viewer.locator("img, script")).to_have_count(0)
    assert not [request for request in web.requests if request.endswith(("picture", "script"))]
    page.locator(".source", has_text="Building materials").get_by_role("button", name="Open the source").click()
    expect(viewer.locator("mark")).to_have_text(GRANITE)
    expect(viewer.locator(".notice")).to_have_count(0)
    page.set_viewport_size({"width": 380, "height": 700})
    expect(viewer).to_have_js_property("offsetWidth", 380)
    button(viewer, "Close").click()

    workspace.delete_documents(collection="documents")
    citation("Nessa Quill").click()
    expect(viewer.locator(".notice")).to_contain_text("no longer in the library")
    expect(viewer.locator("mark")).to_have_text(DESIGNED)
    workspace.delete_run(workspace.journal.runs()[0].id)
    assert b"Quarries" not in (workspace.home / "leadline.sqlite").read_bytes()


def test_the_library_from_an_upload_to_a_deleted_collection(visit, open_home, serve):
    notes = Reply(pages(f"{OPENED} It cost a fortune."), headers={"Content-Type": "application/pdf"})
    serve(Page("http://dams.example/notes", "", "", reply=notes))
    workspace = open_home(answer="Nessa Quill", parts={"Summarise “notes”": "summary"})
    workspace.save_settings({"sources": ["library"]})
    stock(workspace, {"Tides": "The moon raises the tides."}, "named")
    page = visit(workspace)
    viewer, rows, search = page.locator("#viewer"), page.locator(".listing .rows li:visible"), "Search this collection"

    def look_for(words):
        page.get_by_placeholder(search).fill(words)
        page.keyboard.press("Enter")

    def is_told_of_the_cut_connection(attempt):
        page.route("**/{upload,original,viewer?*}", lambda route: route.abort())
        attempt()
        expect(page.get_by_role("alertdialog")).to_contain_text("Leadline cannot be reached")
        button(page, "OK").click()
        page.unroute_all()

    page.get_by_role("tab", name="Library").click()
    expect(rows).to_contain_text(["Tides"])
    page.get_by_label("Collection", exact=True).fill("Spaced ")
    page.keyboard.press("Enter")
    long = {"log.pdf": pages(*(DESIGNED if n == 102 else f"Gauge {n} was dry." for n in range(1, 104)))}
    is_told_of_the_cut_connection(lambda: upload(page, long))
    upload(page, long)
    expect(rows).to_contain_text(["log.pdf"])

    workspace.index()
    look_for("zzqxv")
    expect(rows).to_have_text(["Nothing found."])
    look_for("Nessa")
    expect(rows).to_contain_text(["p. 102"])
    button(rows, "Preview").click()
    expect_marked_page(viewer, 102)
    is_told_of_the_cut_connection(viewer.get_by_role("link", name="Download the original").click)
    is_told_of_the_cut_connection(button(viewer, "Next page").click)
    viewer.get_by_label("Page", exact=True).fill("999")
    page.keyboard.press("Enter")
    expect(viewer.get_by_label("Page", exact=True)).to_have_value("103")
    look_for("")

    place = page.get_by_label("Or a folder, file or web address")
    place.fill("http://dams.example/none")
    button(page, "Add").click()
    expect(page.locator(".outcome").first).to_contain_text("HTTP 404")
    expect(place).to_have_value("http://dams.example/none")
    place.fill("http://dams.example/notes")
    button(page, "Add").click()
    expect(rows).to_contain_text(["dams.example/notes", "log.pdf"])
    button(rows.first, "Preview").click()
    expect(viewer).to_contain_text("dams.example/notes")
    with page.expect_download() as started:
        viewer.get_by_role("link", name="Download the original").click()
    assert (started.value.suggested_filename, Path(started.value.path()).read_bytes()) == ("notes.pdf", notes.body)

    button(rows.first, "Summarise").click()
    wait_for(page, "done")
    expect(viewer).to_be_hidden()
    page.get_by_role("tab", name="Library").click()
    button(rows.last, "Ask this document").click()
    expect(page.locator("#question textarea")).to_be_focused()
    submit(page, "Who designed the Arlo Dam?")
    wait_for(page, "done")
    runs = [workspace.run(entry.id) for entry in workspace.journal.runs()]
    assert [(run.options.documents, len(run.sources)) for run in runs] == [((2,), 1), ((3,), 1)]

    page.get_by_role("tab", name="Library").click()
    for left in (1, 0):
        button(rows.first, "Delete").click()
        button(page, "OK").click()
        expect(rows).to_have_count(left)
    expect(page.locator(".outcome").first).not_to_contain_text("added")
    assert workspace.library.originals.digests() == set()
    button(page, "Delete collection").click()
    button(page, "OK").click()
    expect(rows).to_contain_text(["Tides"])
    assert [each.name for each in workspace.library.catalogue.collections()] == ["named"]
