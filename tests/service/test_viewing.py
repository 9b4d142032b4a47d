"""What the viewer is given, and the originals behind it."""

import io

import pypdfium2
import pytest
from browsing import QUESTION
from documents import pdf, with_table
from fastapi import FastAPI
from fastapi.testclient import TestClient
from homes import ask
from lxml import html
from PIL import Image

from assistant.admin.backup import back_up, restore
from assistant.reading import pdf_pictures
from assistant.service.application import Application
from assistant.service.workspace import Workspace
from ui.web import viewer
from ui.web.errors import explain_errors

DESIGNED = "The Arlo Dam was designed by Nessa Quill."
NEW_PAGE = "<p style='break-before: page'>"


@pytest.fixture(scope="module")
def minutes():
    return pdf(f"<p>Apologies were read.{NEW_PAGE}Work began in spring. {DESIGNED}")


def client(application, visitor=None):
    """The viewer's routes, as that visitor. It does without the page, which takes seconds to build."""
    app = FastAPI()
    app.state.application = application
    app.include_router(viewer.router)
    explain_errors(app)

    async def as_visitor(scope, receive, send):
        await app(scope | {"state": {"visitor": visitor}}, receive, send)

    return TestClient(as_visitor)


def shown(client, **place):
    return html.fromstring(client.get("/viewer", params=place).text)


def texts(page, path):
    return [element.text_content() for element in page.xpath(path)]


def add(workspace, file, data, collection="documents", uploaded=True):
    file.write_bytes(data)
    assert workspace.add([str(file)], collection, uploaded=uploaded).problems == []
    return workspace.library.catalogue.documents(workspace.library.catalogue.collection(collection).id)[0].id


def copies(home, data):
    return sum(file.read_bytes() == data for file in home.rglob("*") if file.is_file())


def test_an_original_is_kept_once_is_in_backups_and_goes_with_its_last_document(open_home, minutes, models, tmp_path):
    workspace, file = open_home(), tmp_path / "minutes.pdf"
    first, _ = (add(workspace, file, minutes, collection) for collection in ("one", "two"))
    file.unlink()
    assert copies(workspace.home, minutes) == 1
    back_up(workspace.home, tmp_path / "all.zip")
    restore(tmp_path / "all.zip", tmp_path / "new")
    assert Workspace(tmp_path / "new", models).shelved(first).original.path.read_bytes() == minutes
    workspace.delete_documents([first])
    assert copies(workspace.home, minutes) == 1
    add(workspace, file, minutes + b"\n", "two")  # It replaces its namesake.
    assert (copies(workspace.home, minutes), copies(workspace.home, minutes + b"\n")) == (0, 1)
    workspace.delete_documents(collection="two")
    assert workspace.library.originals.digests() == set()


def test_a_file_that_changed_or_went_is_said_to_and_its_stored_text_is_shown(open_home, minutes, tmp_path):
    workspace, file = open_home(answer="Nessa Quill"), tmp_path / "minutes.pdf"
    add(workspace, file, minutes, uploaded=False)
    run, own = ask(workspace, QUESTION, sources=["library"])["id"], client(Application(workspace))

    def opened():
        page = shown(own, run=run, source=1)
        has_file = bool(page.xpath("//img") and page.xpath("//a[@data-download]"))
        return " ".join(texts(page, "//*[@class='notice']")), has_file, texts(page, "//p/mark|//blockquote")

    assert opened() == ("", True, [])
    with pdf_pictures.PDFIUM_LOCK, pytest.MonkeyPatch.context() as patch:
        patch.setattr(pdf_pictures, "PATIENCE", 0)
        assert opened()[0].startswith("Pages cannot be drawn while") and opened()[2] == [DESIGNED]
    file.write_bytes(pdf(f"<p>Apologies were read.{NEW_PAGE}The designer is unknown."))
    assert opened() == ("minutes.pdf has changed since it was read. This is the stored text.", False, [DESIGNED])
    assert own.get("/viewer/documents/1/original").status_code == 404
    away = file.rename(tmp_path / "away")
    assert opened() == ("minutes.pdf has been moved or deleted. This is the stored text.", False, [DESIGNED])
    anew = add(workspace, file, away.read_bytes(), uploaded=False)
    assert opened() == ("The document has changed since this run, and no longer says this:", True, [DESIGNED])
    workspace.delete_documents([anew])
    notice, has_file, marked = opened()
    assert (notice.startswith("This document is no longer in the library."), has_file, marked) == (
        True,
        False,
        [DESIGNED],
    )
    for place in ({"run": run, "source": 9}, {"run": "none", "source": 1}, {"document": anew}, {"document": 10**30}):
        assert own.get("/viewer", params=place).status_code == 404


def test_an_original_counts_toward_storage_and_no_other_visitor_opens_it(open_home, minutes, monkeypatch, tmp_path):
    host, file = open_home(answer="Nessa Quill"), tmp_path / "minutes.pdf"
    offered, secret = (add(host, file, minutes, collection) for collection in ("offered", "secret"))
    monkeypatch.setenv("LEADLINE_SHARED_COLLECTIONS", "offered")
    monkeypatch.setenv("LEADLINE_STORAGE_MB", "1")
    application = Application(host, True)
    workspace, owner, other = application.user("a").workspace, client(application, "a"), client(application, "b")
    heavy, room = minutes + b" " * 500_000, workspace.room()
    document = add(workspace, tmp_path / "heavy.pdf", heavy)
    assert room - workspace.room() > len(heavy)
    (tmp_path / "more.pdf").write_bytes(heavy + b"\n")
    assert workspace.add([str(tmp_path / "more.pdf")], "documents", uploaded=True).is_over_limit
    run = ask(workspace, QUESTION, sources=["library"], collections=["documents"])["id"]

    def statuses(visitor, document):
        routes = [f"?document={document}", f"/documents/{document}/pages/2", f"/documents/{document}/original"]
        return [visitor.get(f"/viewer{route}").status_code for route in routes]

    assert (statuses(owner, document), statuses(other, document)) == ([200] * 3, [404] * 3)
    assert [each.get(f"/viewer?run={run}&source=1").status_code for each in (owner, other)] == [200, 404]
    assert (statuses(other, -offered), statuses(other, -secret)) == ([200, 200, 404], [404] * 3)
    workspace.delete_documents([document])
    assert room - workspace.room() < len(heavy) / 2


@pytest.mark.parametrize("turn", [0, 90])
def test_the_mark_covers_the_quotation_and_runs_on_to_the_next_page(turn, tmp_path):
    said = "<span style='color: red'>The ﬁnal efﬂuent fell by 10<sup>3</sup> litres a day after the re&shy;"
    source = f"<p style='width: 14em'>Apologies were read. {said}building of</span>"
    source += f"{NEW_PAGE}<span style='color: red'>the northern weir.</span> The meeting then closed."
    document = pypdfium2.PdfDocument(pdf(source))
    for page in document:
        page.set_rotation(turn)
    document.save(file := tmp_path / "weir.pdf")
    quotation = "The final effluent fell by 10³ litres a day after the rebuilding of the northern weir."
    for number in (1, 2):
        picture = Image.open(io.BytesIO(pdf_pictures.picture(file, number))).convert("RGB")
        assert _inks(picture) == (True, True)
        for area in pdf_pictures.marked_page(file, number, 1, [[quotation]]).areas:
            box = [round(share * size) for share, size in zip(vars(area).values(), picture.size * 2, strict=True)]
            assert _inks(picture.crop(box)) == (True, False)
            picture.paste("white", [edge + margin for edge, margin in zip(box, (-3, -3, 3, 3), strict=True)])
        assert _inks(picture) == (False, True)


def _inks(picture):
    """Whether it has red in it, and whether it has black."""
    colours = [colour for _, colour in picture.getcolors(1 << 20)]
    return any(red > 200 and green < 80 for red, green, _ in colours), any(max(each) < 80 for each in colours)


def test_a_table_is_a_grid_again_whatever_its_cells_hold(open_home, tmp_path):
    rows = [
        ["Site", "Note", "2021"],
        ["Arlo", "Wet; see: annex", "12"],
        ["Brill", "", "<b>7</b>"],
        ["Cole", "Dry", "9"],
    ]
    document = add(workspace := open_home(), tmp_path / "sites.xlsx", with_table(rows, "xlsx"))
    page = shown(client(Application(workspace)), document=document)
    assert [texts(row, "th|td") for row in page.xpath("//tr")] == rows
