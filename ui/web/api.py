"""The HTTP API. Its routes and fields are public."""

import asyncio
import json
from collections.abc import AsyncIterator
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import APIRouter, Depends, Header, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field, StrictInt, model_validator
from sse_starlette import EventSourceResponse, ServerSentEvent

from assistant.errors import OverLimit
from assistant.export.files import export_thread, file_name
from assistant.export.record import passage_of, record_of
from assistant.language.text import well_formed
from assistant.language.translation import Translate, translator
from assistant.run.types import Depth, Route
from assistant.schema import Passage, Record
from assistant.service import jobs
from assistant.service.user import User
from assistant.settings import Language, SourceKind
from ui import uploads
from ui.language import page_language

POLL_SECONDS = 0.05
FILES_FORM = {"properties": {"files": {"type": "array", "items": {"type": "string", "format": "binary"}}}}

router = APIRouter(prefix="/api/v1")


def user_of(request: Request) -> User:
    return request.app.state.application.user(getattr(request.state, "visitor", None))


Own = Annotated[User, Depends(user_of)]


def translator_of(request: Request, user: Own) -> Translate:
    return translator(page_language(request.headers, user.workspace.settings))


InPageLanguage = Annotated[Translate, Depends(translator_of)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _well_formed(cls, body: Any) -> Any:
        return {name: _mended(value) for name, value in body.items()} if isinstance(body, dict) else body


class Where(Body):
    sources: list[SourceKind] | None = None
    collections: list[str] | None = None
    private: bool = False


def _mended(value: Any) -> Any:
    if isinstance(value, list):
        return [well_formed(item) if isinstance(item, str) else item for item in value]
    return well_formed(value) if isinstance(value, str) else value


Documents = Annotated[list[StrictInt | str], Field(max_length=100)] | None


class Question(Where):
    question: str
    depth: Depth = "quick"
    documents: Documents = None
    follows: str | None = None
    language: Language | None = None
    route: Route | None = None
    traces: bool = True


class Draft(Where):
    text: str


class Tabulation(Where):
    columns: list[str]
    documents: Documents = None
    search: str = ""
    limit: int | None = None


class Columns(Body):
    columns: list[str]


class Listed(BaseModel):
    id: str
    question: str
    status: str


class Added(BaseModel):
    added: int
    problems: list[str]
    replaced: list[str]
    renamed: list[str]


@router.post("/runs", status_code=202)
def ask(body: Question, user: Own) -> Record:
    """Queues a research, and gives its record as it stands."""
    options = jobs.options_for(user.workspace, unstored=user.runs.in_memory(), **body.model_dump(exclude={"question"}))
    return read_run(user.runs.ask(body.question, options), user)


@router.post("/checks", status_code=202)
def check(body: Draft, user: Own) -> Record:
    """Queues a check of each sentence of a text. It is a run like any other."""
    options, name = (
        jobs.options_for(user.workspace, **body.model_dump(exclude={"text"})),
        jobs.name_for_check(body.text),
    )
    return read_run(user.runs.submit(lambda: jobs.check_draft(user.workspace, name, body.text, options)), user)


@router.post("/tables", status_code=202)
def tabulate(body: Tabulation, user: Own) -> Record:
    """Queues an evidence table. It is a run like any other."""
    workspace = user.workspace
    options = jobs.table_options(workspace, **body.model_dump(exclude={"columns", "search", "limit"}))
    run_id = user.runs.submit(lambda: jobs.tabulate(workspace, body.columns, options, body.search, body.limit))
    return read_run(run_id, user)


@router.post("/runs/{run_id}/columns", status_code=202)
def add_columns(run_id: str, body: Columns, user: Own) -> Record:
    """Queues a copy of a table with more columns, of which only the new ones are filled."""
    return read_run(user.runs.add_columns(run_id, body.columns), user)


@router.get("/runs")
def list_runs(user: Own) -> list[Listed]:
    return [Listed(id=run.id, question=run.question, status=run.status) for run in user.workspace.journal.runs()]


@router.get("/runs/{run_id}")
def read_run(run_id: str, user: Own) -> Record:
    return record_of(user.runs.state(run_id))


@router.get(
    "/runs/{run_id}/events", response_class=EventSourceResponse, responses={200: {"content": {"text/event-stream": {}}}}
)
def follow(run_id: str, user: Own, last_event_id: Annotated[int, Header(ge=-1)] = -1) -> EventSourceResponse:
    """Server-sent events from the run's beginning, or after Last-Event-ID, until it has finished."""
    session = user.runs.session(run_id)
    events = session.events if session else user.runs.events(run_id)

    async def messages() -> AsyncIterator[ServerSentEvent]:
        sent, typed = last_event_id + 1, 0
        while True:
            is_over = not session or events[-1].kind == "finished"
            typing, news = session.state.typing if session else [], events[sent:]
            for event in news:
                yield ServerSentEvent(event.model_dump_json(), event=event.kind, id=str(sent), sep="\n")
                sent, typed = sent + 1, 0
            for token in [] if news else typing[typed:]:
                yield ServerSentEvent(token.model_dump_json(), event=token.kind, sep="\n")
                typed += 1
            if is_over:
                return
            await asyncio.sleep(POLL_SECONDS)

    return EventSourceResponse(messages(), sep="\n")


@router.post("/runs/{run_id}/stop")
def stop(run_id: str, user: Own) -> Record:
    user.runs.stop(run_id)
    return read_run(run_id, user)


@router.post("/runs/{run_id}/resume", status_code=202)
def resume(run_id: str, user: Own) -> Record:
    return read_run(user.runs.resume(run_id), user)


@router.delete("/runs/{run_id}", status_code=204)
def delete(run_id: str, user: Own) -> None:
    user.runs.delete(user.runs.state(run_id).id)


@router.get("/runs/{run_id}/export/{ending}", response_class=Response)
def download(
    run_id: str,
    ending: Literal["pdf", "md", "html", "docx", "bib", "ris", "csv", "xlsx"],
    user: Own,
    translate: InPageLanguage,
    thread: bool = False,
) -> Response:
    """The report as a file; with `thread`, after those that it follows up.
    The header X-Warnings holds a JSON list of sentences."""
    states = user.runs.thread(run_id) if thread else [user.runs.state(run_id)]
    result = export_thread(states, ending, user.workspace.settings)
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(file_name(states[0].question, ending))}",
        "X-Warnings": json.dumps(list(map(translate, result.warnings))),
    }
    return Response(result.data, media_type="application/octet-stream", headers=headers)


@router.get("/search")
def search(
    user: Own,
    words: Annotated[str, Query(max_length=jobs.LONGEST_QUESTION)],
    limit: Annotated[int, Query(ge=1, le=100)] = 5,
    collection: Annotated[list[str] | None, Query()] = None,
) -> list[Passage]:
    return [passage_of(hit) for hit in user.workspace.look_up(words, collection, limit)]


@router.post("/documents", openapi_extra={"requestBody": {"content": {"multipart/form-data": {"schema": FILES_FORM}}}})
async def add(request: Request, user: Own, collection: str = "documents", replace: bool = True) -> Added:
    """Adds the form's files to the library. They can be found by keyword at once, and by meaning soon after.
    Each replaces an earlier upload of its name, unless `replace` is false."""
    received = await uploads.receive(request, user.workspace)
    try:
        files = [str(uploads.own_upload(user.workspace, name)) for name in received.names]
        result = await asyncio.to_thread(user.workspace.add, files, collection, uploaded=True, keep_both=not replace)
    finally:
        uploads.discard(user.workspace, received.names)
    problems = received.problems + result.problems
    if result.is_over_limit and not result.added + result.unchanged:
        raise OverLimit(" ".join(problems))
    user.indexer.wake()
    return Added(added=result.added, problems=problems, replaced=result.replaced, renamed=result.renamed)
