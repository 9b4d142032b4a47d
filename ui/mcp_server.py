"""`leadline mcp`: research, library search and claim checking for any MCP client, over standard input and output.

Common clients allow ten seconds for start-up and a minute for a call, whatever progress it reports. So the engine is
loaded only by the first call, and long work can be started by one call and fetched by another.
"""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Literal, TypeVar

import anyio
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field
from typing_extensions import TypedDict

from assistant.errors import LeadlineError, describe
from assistant.run.events import Status
from assistant.run.types import Depth
from assistant.schema import Claim, Passage, Record

if TYPE_CHECKING:
    from assistant.api import Leadline, Run

Sources = list[Literal["web", "library"]] | None
Names = list[str] | None
Documents = Annotated[
    list[str | int] | None, Field(description="Read only these documents of the library, by file name or title.")
]
Follows = Annotated[str | None, Field(description="The id of the run that this question follows up.")]
Outcome = TypeVar("Outcome")
LONGEST_WAIT = 45  # Seconds.
POLL_SECONDS = 0.5
REMEMBERED = 20  # Finished runs, for the list. Their records stay in the journal.


class Progress(TypedDict):
    id: str
    question: str
    status: Status
    searches: int
    sentences: int
    doing: str


class Engine:
    """The home, opened when it is first needed, and the runs that were started to be fetched later."""

    def __init__(self) -> None:
        self._leadline: Leadline | None = None
        self._lock = threading.Lock()
        self.runs: dict[str, Run] = {}

    @property
    def leadline(self) -> "Leadline":
        from assistant.api import Leadline

        with self._lock:
            self._leadline = self._leadline or Leadline()
            return self._leadline

    def keep(self, run: "Run") -> Progress:
        with self._lock:
            finished = [old.id for old in self.runs.values() if old.record()["status"] != "running"][:-REMEMBERED]
            self.runs = {old.id: old for old in [*self.runs.values(), run] if old.id not in finished}
        return self.progress(run.id)

    def record(self, run_id: str) -> Record:
        return run.record() if (run := self.runs.get(run_id)) else self.leadline.record(run_id)

    def progress(self, run_id: str) -> Progress:
        record, run = self.record(run_id), self.runs.get(run_id)
        is_searching = record["status"] == "running" and record["rounds"]
        return {
            "id": record["id"],
            "question": record["question"],
            "status": record["status"],
            "searches": len(record["rounds"]),
            "sentences": len(record["claims"]),
            "doing": (run and run.doing) or (f"Latest search: {record['rounds'][-1]['query']}" if is_searching else ""),
        }


def build_server() -> MCPServer:
    server, engine = MCPServer("Leadline", log_level="WARNING"), Engine()
    _add_waiting_tools(server, engine)
    _add_long_work_tools(server, engine)
    return server


def _add_waiting_tools(server: MCPServer, engine: Engine) -> None:
    @server.tool()
    async def research(
        question: str,
        context: Context,
        depth: Depth = "quick",
        sources: Sources = None,
        collections: Names = None,
        documents: Documents = None,
        follows: Follows = None,
    ) -> Record:
        """Research a question in the user's library and on the web, and wait for the answer and a cited report in
        which every sentence has been checked. Cancelling stops it, so prefer start_research unless your calls may
        take minutes."""
        run = await _call(
            lambda: engine.leadline.ask(
                question, depth=depth, sources=sources, collections=collections, documents=documents, follows=follows
            )
        )
        return await _finish(run, context)

    @server.tool()
    async def search_library(words: str, limit: int = 5, collections: Names = None) -> list[Passage]:
        """Find passages in the user's own documents, by keyword and by meaning."""
        return await _call(lambda: engine.leadline.search(words, limit=limit, collections=collections))

    @server.tool()
    async def check_claims(
        text: str, context: Context, sources: Sources = None, collections: Names = None
    ) -> list[Claim]:
        """Look up each sentence of a text, and give its verdict with the quotation that it rests on. For more than a
        few sentences, use start_check."""
        run = await _call(lambda: engine.leadline.check(text, sources=sources, collections=collections))
        return (await _finish(run, context))["claims"]


def _add_long_work_tools(server: MCPServer, engine: Engine) -> None:
    @server.tool()
    async def start_research(
        question: str,
        depth: Depth = "quick",
        sources: Sources = None,
        collections: Names = None,
        documents: Documents = None,
        follows: Follows = None,
    ) -> Progress:
        """Start researching a question in the user's library and on the web, and return at once. Give the id to
        run_result for the answer and a cited, checked report. "standard" (a brief) and "deep" take many minutes."""
        return await _call(
            lambda: engine.keep(
                engine.leadline.ask(
                    question,
                    depth=depth,
                    sources=sources,
                    collections=collections,
                    documents=documents,
                    follows=follows,
                )
            )
        )

    @server.tool()
    async def start_check(text: str, sources: Sources = None, collections: Names = None) -> Progress:
        """Start checking each sentence of a text, and return at once. The verdicts are the claims of run_result."""
        return await _call(lambda: engine.keep(engine.leadline.check(text, sources=sources, collections=collections)))

    @server.tool()
    async def start_table(
        columns: list[str],
        collections: Names = None,
        documents: Documents = None,
        search: str = "",
        limit: int | None = None,
        sources: Sources = None,
    ) -> Progress:
        """Start an evidence table, and return at once: a row for each document, or for each result of `search`, and
        a checked cell for each column, named in plain words such as "sample size". It is the table of run_result."""
        return await _call(
            lambda: engine.keep(
                engine.leadline.table(
                    columns, collections=collections, documents=documents, search=search, limit=limit, sources=sources
                )
            )
        )

    @server.tool()
    async def add_columns(run_id: str, columns: list[str]) -> Progress:
        """Start a copy of an evidence table with more columns. The cells that it has are not filled again."""
        return await _call(lambda: engine.keep(engine.leadline.add_columns(run_id, columns)))

    @server.tool()
    async def run_status(run_id: str | None = None) -> list[Progress]:
        """How far a run has got. Without an id, the latest runs that were started here, oldest first."""
        return await _call(lambda: [engine.progress(each) for each in ([run_id] if run_id else engine.runs)])

    @server.tool()
    async def run_result(run_id: str, wait_seconds: Annotated[float, Field(ge=0)] = LONGEST_WAIT) -> Record:
        """Wait up to 45 seconds for a run, and give its record. While the status is "running", the record is
        unfinished: call again. Cancelling this call does not stop the run."""
        deadline = anyio.current_time() + min(wait_seconds, LONGEST_WAIT)
        while (record := await _call(lambda: engine.record(run_id)))["status"] == "running":
            if anyio.current_time() >= deadline:
                break
            await anyio.sleep(POLL_SECONDS)
        return _unless_failed(record)

    @server.tool()
    async def stop_run(run_id: str) -> Progress:
        """Stop a run that was started here. run_result then gives what it had found."""
        if run := engine.runs.get(run_id):
            run.stop()
        return await _call(lambda: engine.progress(run_id))


async def _call(work: Callable[[], Outcome]) -> Outcome:
    try:
        return await anyio.to_thread.run_sync(work, abandon_on_cancel=True)
    except (LeadlineError, OSError) as error:
        raise ToolError(describe(error) if isinstance(error, OSError) else str(error)) from error


async def _finish(run: "Run", context: Context) -> Record:
    """Reports each search as progress. Cancelling is Stop."""
    events, steps = iter(run), 0
    try:
        while event := await _call(lambda: next(events, None)):
            if event["kind"] in ("searched", "wrote", "reasoned"):
                await context.report_progress(steps := steps + 1, message=event.get("query"))
    finally:
        run.stop()
    return _unless_failed(await _call(run.result))


def _unless_failed(record: Record) -> Record:
    if record["status"] == "failed":
        raise ToolError(record["warnings"][-1])
    return record
