"""The types of what Leadline hands to other programs. Fields may be added, never renamed or removed."""

from typing import Literal

from typing_extensions import TypedDict  # Before Python 3.12, pydantic can describe only this one.

from assistant.run.events import Status
from assistant.run.types import Route, Verdict

CellStatus = Literal["stated", "not_stated", "pending"]


class Quote(TypedDict):
    source: int
    text: str
    page: int | None
    place: str | None


class Claim(TypedDict):
    text: str
    verdict: Verdict
    sources: list[int]
    quote: str
    page: int | None
    quotes: list[Quote]


class Cell(TypedDict):
    status: CellStatus
    claim: Claim | None


class TableRow(TypedDict):
    name: str
    cells: list[Cell]


class Table(TypedDict):
    columns: list[str]
    rows: list[TableRow]


class Credibility(TypedDict):
    """Where `unrated` is true, the publisher is unknown: report the source as unrated, not by its `score`."""

    score: float
    authority: float | None
    recency: float | None
    consistency: float | None
    rigour: float | None
    unrated: bool
    reason: str


class Source(TypedDict):
    n: int
    title: str
    url: str
    cited: bool
    set_aside: bool
    snippet: bool
    credibility: Credibility


class Round(TypedDict):
    thought: str
    query: str
    sources: list[int]
    purpose: str


class Conflict(TypedDict):
    summary: str
    sources: list[int]


class Withdrawal(TypedDict):
    text: str
    reason: str


class TraceUsed(TypedDict):
    id: str
    question: str
    similarity: float


class Usage(TypedDict):
    model: str
    prompt_tokens: int
    generated_tokens: int
    seconds: float


class Record(TypedDict):
    """A run: its answer, its report, and everything that they rest on."""

    format: int
    id: str
    question: str
    status: Status
    answer: str
    answer_verdict: Verdict | None
    unanswered: list[str]
    route: Route
    reasoning: list[str]
    traces: list[TraceUsed]
    markdown: str
    claims: list[Claim]
    table: Table | None
    sources: list[Source]
    rounds: list[Round]
    conflicts: list[Conflict]
    withdrawn: list[Withdrawal]
    warnings: list[str]
    usage: Usage


class Passage(TypedDict):
    """A passage of the library."""

    title: str
    text: str
    url: str
    page: int | None
    place: str | None
