"""What the page's viewer shows. Every route goes through the user's own workspace, and no document's markup is sent."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import quote, urlencode

from fastapi import APIRouter, Query, Response
from fastapi.responses import FileResponse, HTMLResponse
from pydantic import BaseModel, Field

from assistant.errors import LeadlineError, NotFound
from assistant.export.html import templates
from assistant.language.translation import Message
from assistant.reading.document import Unreadable
from assistant.report.layout import lay_out
from assistant.service import viewing
from assistant.service.user import User
from assistant.service.viewing import Opened
from ui.web.api import InPageLanguage, Own
from ui.web.viewer_text import Grid, Text, laid_out

if TYPE_CHECKING:
    from assistant.reading.pdf_pictures import MarkedPage

PASSAGES_A_PART = 40  # Of a document without pages.
DRAWN = {"X-Viewer": "drawn", "Cache-Control": "no-store"}  # Tells it from a proxy's page of error.

router = APIRouter(prefix="/viewer", include_in_schema=False)


class Place(BaseModel):
    """A citation of a run, or a document of the library."""

    run: str | None = None
    source: int | None = None  # Its number in the report.
    claim: int = Field(0, ge=0)
    citation: int | None = Field(None, ge=0)  # Among those of the source, in place of `claim`.
    document: int | None = None
    passage: int | None = None
    part: int | None = None  # A page, or a stretch of passages. Unless given, the one that is meant.
    as_text: bool = False

    def changed(self, **changes: Any) -> str:
        return urlencode(self.model_copy(update=changes).model_dump(exclude_defaults=True))


@dataclass(frozen=True)
class Part:
    number: int
    count: int
    is_page: bool
    is_meant: bool  # Whether the place that is meant lies in it.
    pieces: list[Text | Grid]
    page: "MarkedPage | None" = None


@router.get("")
def show(user: Own, translate: InPageLanguage, place: Annotated[Place, Query()]) -> Response:
    macros: Any = templates().get_template("viewer.html").make_module({"_": translate})
    try:
        opened, citations = _open(user, place)
        return HTMLResponse(macros.viewer(opened, place, citations, _part(opened, place)), headers=DRAWN)
    except LeadlineError as error:
        return HTMLResponse(macros.failure(str(error)), 404 if isinstance(error, NotFound) else 400, DRAWN)


@router.get("/documents/{document}/pages/{number}")
def page_picture(document: int, number: int, user: Own) -> Response:
    from assistant.reading.pdf_pictures import picture

    if not (pdf := user.workspace.shelved(document).pdf):
        raise NotFound("That document has no pages to show.")
    return Response(picture(pdf, number), media_type="image/png", headers={"Cache-Control": "no-store"})


@router.get("/documents/{document}/original")
def original(document: int, user: Own, translate: InPageLanguage) -> Response:
    shelved = user.workspace.shelved(document)
    if shelved.is_lent or not shelved.original.path:
        raise NotFound(translate("The original of that document is no longer at hand."))
    name = shelved.original.name
    name += ".pdf" if shelved.pdf and not name.lower().endswith(".pdf") else ""  # An address may lack the ending.
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, errors='replace')}",
        "Cache-Control": "no-store",
    }
    return FileResponse(shelved.original.path, media_type="application/octet-stream", headers=headers)


def _open(user: User, place: Place) -> tuple[Opened, int]:
    """Also how many citations the run has of it. It settles which of them the place means."""
    if place.run is None or place.source is None:
        return viewing.open_document(user.workspace, place.document or 0, place.passage), 0
    run = user.runs.state(place.run)
    report = lay_out(run, user.workspace.settings.citation_style)
    cited = viewing.citations_of(report, place.source)
    if place.citation is None or place.citation >= len(cited):
        place.citation = viewing.position_of(report, place.source, place.claim)
    return viewing.open_citation(user.workspace, run, cited, place.citation), len(cited)


def _part(opened: Opened, place: Place) -> Part:
    from assistant.reading.pdf_pictures import marked_page

    passages, at = opened.passages, opened.at
    is_page = bool(passages) and all(passage.page for passage in passages)
    numbers = [(is_page and passage.page) or n // PASSAGES_A_PART + 1 for n, passage in enumerate(passages)]
    meant = None if at is None else numbers[at]
    wanted = place.part if place.part is not None else meant or (is_page and opened.quote and opened.quote.page) or 1
    count, page = max(numbers, default=1), None
    if opened.shelved and (pdf := opened.shelved.pdf):
        try:
            is_placed = meant and place.part is None and not place.as_text
            page = marked_page(pdf, None if is_placed else wanted, meant, [] if place.as_text else opened.as_printed())
            wanted, count = page.number, page.count
        except Unreadable as error:
            opened.notices.append(Message("{} This is the stored text.", error))
    number = max(1, min(wanted, count))
    shown = [(passage, n == at) for n, passage in enumerate(passages) if numbers[n] == number]
    is_meant = number == meant or bool(page and page.areas)
    return Part(number, count, is_page, is_meant, laid_out(shown, opened.quote), page)
