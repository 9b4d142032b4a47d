"""`leadline mcp`: research, library search and claim checking for any MCP client, over standard input and output."""

from collections.abc import Callable
from typing import Literal, TypeVar

from anyio import to_thread
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from assistant.api import Leadline, Run
from assistant.errors import LeadlineError
from assistant.schema import Claim, Passage, Record
from assistant.values import Depth

Sources = list[Literal["web", "library"]] | None
Outcome = TypeVar("Outcome")


def build_server(leadline: Leadline) -> MCPServer:
    server = MCPServer("Leadline", log_level="WARNING")

    @server.tool()
    async def research(
        question: str,
        context: Context,
        depth: Depth = "quick",
        sources: Sources = None,
        collections: list[str] | None = None,
        documents: list[str | int] | None = None,
        follows: str | None = None,
    ) -> Record:
        """Research a question in the user's library and on the web. Gives the answer and a cited report in which
        every sentence has been checked. "quick" takes up to a minute; "standard" and "deep" take several.
        `documents` confines it to those of the library, by file name or title. `follows` is an earlier run's id."""
        run = await _call(
            lambda: leadline.ask(
                question, depth=depth, sources=sources, collections=collections, documents=documents, follows=follows
            )
        )
        return await _finish(run, context)

    @server.tool()
    async def search_library(words: str, limit: int = 5, collections: list[str] | None = None) -> list[Passage]:
        """Find passages in the user's own documents, by keyword and by meaning."""
        return await _call(lambda: leadline.search(words, limit=limit, collections=collections))

    @server.tool()
    async def check_claims(
        text: str, context: Context, sources: Sources = None, collections: list[str] | None = None
    ) -> list[Claim]:
        """Look up each sentence of a text, and give its verdict with the quotation that it rests on."""
        run = await _call(lambda: leadline.check(text, sources=sources, collections=collections))
        return (await _finish(run, context))["claims"]

    return server


async def _call(work: Callable[[], Outcome]) -> Outcome:
    try:
        return await to_thread.run_sync(work, abandon_on_cancel=True)
    except LeadlineError as error:
        raise ToolError(str(error)) from error


async def _finish(run: Run, context: Context) -> Record:
    """Reports each search as progress, which also keeps a client from timing out. Cancelling is Stop."""
    events, steps = iter(run), 0
    try:
        while event := await _call(lambda: next(events, None)):
            if event["kind"] in ("searched", "wrote", "reasoned"):
                await context.report_progress(steps := steps + 1, message=event.get("query"))
    finally:
        run.stop()
    if (record := await _call(run.result))["status"] == "failed":
        raise ToolError(record["warnings"][-1])
    return record
