"""What can happen in a run. The journal stores these, so a field is never renamed and a new one has a default."""

import json
from datetime import date
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from assistant.language.translation import MESSAGES, Translatable, for_storage
from assistant.run.types import (
    Claim,
    Credibility,
    Excerpt,
    Frozen,
    Hint,
    Options,
    Part,
    Point,
    Quote,
    ReportPart,
    Route,
    Source,
    Subject,
    Usage,
)

Status = Literal["done", "no_evidence", "stopped", "interrupted", "running", "failed"]
Purpose = Literal[
    "gather",
    "gap",
    "belief",
    "settle",
    "confirm",
    "check",
    "compare",
    "overview",
    "outlook",
    "unsure",
    "lookup",
    "table",
]


class Token(Frozen):
    """A piece of the text being written. Not journalled: the event that follows holds the whole."""

    kind: Literal["token"] = "token"
    slot: Literal["thought", "query", "finding", "answer", "sentence", "step"]
    text: str


class Working(Frozen):
    """What is being waited for, such as a download. Not journalled."""

    kind: Literal["working"] = "working"
    text: Translatable
    fraction: float | None = None


class Started(Frozen):
    kind: Literal["started"] = "started"
    question: str
    options: Options
    today: date
    language: str
    problem: str = ""  # The question with its line breaks, where it has any.
    draft: str = ""  # The user's own text, when the run is to check it and `question` only names it.
    columns: tuple[str, ...] = ()  # When the run is to fill an evidence table, which `question` only names.
    rows: tuple[int, ...] = ()  # That table's documents,
    search: str = ""  # or the search whose results they are.
    most_rows: int = 0


class Loaded(Frozen):
    kind: Literal["loaded"] = "loaded"
    model: str


class Restated(Frozen):
    """A follow-up question, made to stand alone."""

    kind: Literal["restated"] = "restated"
    question: str


class Understood(Frozen):
    kind: Literal["understood"] = "understood"
    parts: tuple[Part, ...]


class Routed(Frozen):
    kind: Literal["routed"] = "routed"
    route: Route


class Recalled(Frozen):
    kind: Literal["recalled"] = "recalled"
    hints: tuple[Hint, ...]


class Warned(Frozen):
    kind: Literal["warned"] = "warned"
    text: Translatable
    search_failed: bool = False
    minor: bool = False  # About one page or one query, not about the run.


class Planned(Frozen):
    kind: Literal["planned"] = "planned"
    topics: tuple[str, ...]
    awaiting_review: bool = False
    themes: tuple[tuple[str, str], ...] = ()  # A sub-question, and the few words that it was made from.


class Compared(Frozen):
    """What a report compares, and in which respects."""

    kind: Literal["compared"] = "compared"
    things: tuple[str, ...]
    aspects: tuple[str, ...]
    setting: str = ""  # Such as "for moving grain".


class Outlined(Frozen):
    """The evidence, dealt out to a report's paragraphs. Points are numbered from 0."""

    kind: Literal["outlined"] = "outlined"
    points: tuple[Point, ...]


class Phase(Frozen):
    kind: Literal["phase"] = "phase"
    name: Literal["search", "gaps", "cross-check", "compare", "write", "solve", "sort", "note", "table"]


class Estimated(Frozen):
    kind: Literal["estimated"] = "estimated"
    seconds_left: float


class Supposed(Frozen):
    """What the model expected before it searched. Never evidence."""

    kind: Literal["supposed"] = "supposed"
    topic: int
    text: str


class Searched(Frozen):
    """Opens a round. Rounds are numbered from 0 in the order of these events."""

    kind: Literal["searched"] = "searched"
    thought: str
    query: str
    purpose: Purpose = "gather"
    topic: int | None = None
    unsure: tuple[str, ...] = ()  # The words whose doubt set it off.
    part: int = 0  # Of a quick question.
    recalled: bool = False  # It follows a trace, in place of a thought.


class Widened(Frozen):
    """The round's query found little, so this one was tried too."""

    kind: Literal["widened"] = "widened"
    query: str


class HeldBack(Frozen):
    """Words of the round's query that were kept from the web."""

    kind: Literal["held_back"] = "held_back"
    words: tuple[str, ...]


class Found(Frozen):
    kind: Literal["found"] = "found"
    source: Source
    credibility: Credibility


class Rated(Frozen):
    kind: Literal["rated"] = "rated"
    source: int
    credibility: Credibility


class Read(Frozen):
    kind: Literal["read"] = "read"
    round: int
    shown: tuple[Quote, ...]  # The best sentences, best first.
    relevant: tuple[Quote, ...]  # All that bears on the query, from set-aside sources too.
    excerpts: tuple[Excerpt, ...] = ()  # What the writer reads, where that is more than the best sentences.
    rows: tuple[Quote, ...] = ()  # Of the tables that were found, whether or not they bear on the query.


class Noted(Frozen):
    """One sentence of what a round found, checked."""

    kind: Literal["noted"] = "noted"
    round: int
    claim: Claim
    point: int | None = None  # Of a report.


class Weighed(Frozen):
    """Who else speaks for and against a finding. Findings are numbered from 0 in the order noted."""

    kind: Literal["weighed"] = "weighed"
    finding: int
    agreeing: tuple[Quote, ...]
    opposing: tuple[Quote, ...]
    distinct: tuple[Quote, ...] = ()  # On another year, edition or group.


class Disputed(Frozen):
    kind: Literal["disputed"] = "disputed"
    finding: int
    preferred: tuple[Quote, ...]
    other: tuple[Quote, ...]
    ground: Literal["credibility", "recency", "undecided"]


class Withdrawn(Frozen):
    kind: Literal["withdrawn"] = "withdrawn"
    finding: int
    reason: Translatable
    with_round: bool = False  # The whole round was built on something withdrawn.


class Reasoned(Frozen):
    """One line of a worked solution."""

    kind: Literal["reasoned"] = "reasoned"
    text: Translatable
    calculated: tuple[str, ...] = ()  # The results in it that code computed.
    is_code: bool = False


class Answered(Frozen):
    kind: Literal["answered"] = "answered"
    claim: Claim


class Unanswered(Frozen):
    """Something that was asked, and that the sources do not say."""

    kind: Literal["unanswered"] = "unanswered"
    question: str


class Section(Frozen):
    kind: Literal["section"] = "section"
    part: ReportPart
    topic: int | None = None
    title: str = ""  # Of a section that the user wrote, or that answers one part of a question.


class Wrote(Frozen):
    """A checked sentence of the open section."""

    kind: Literal["wrote"] = "wrote"
    claim: Claim
    new_paragraph: bool = False
    sums_up: bool = False  # It closes the section with what the evidence shows.


class Revised(Frozen):
    """What was supposed, checked against the evidence."""

    kind: Literal["revised"] = "revised"
    topic: int
    claim: Claim


class Framed(Frozen):
    """An evidence table's headings. A later one adds columns, and the cells stay."""

    kind: Literal["framed"] = "framed"
    columns: tuple[str, ...]
    rows: tuple[Subject, ...]


class Filled(Frozen):
    kind: Literal["filled"] = "filled"
    row: int
    column: int
    claim: Claim | None  # None for "not stated".


class Tabled(Frozen):
    """A whole table at once, as stored runs may have it."""

    kind: Literal["tabled"] = "tabled"
    columns: tuple[str, ...]
    rows: tuple[tuple[str, tuple[Claim | None, ...]], ...]


class Cleared(Frozen):
    """The text is about to be written or checked again."""

    kind: Literal["cleared"] = "cleared"
    edited: bool = False
    text: str = ""  # As the user edited it.
    without: int | None = None  # The source that the user excluded.


class Suggested(Frozen):
    """A question that a passage answers, and that has not been asked. Not journalled."""

    kind: Literal["suggested"] = "suggested"
    question: str
    source: int


class Finished(Frozen):
    kind: Literal["finished"] = "finished"
    status: Status
    usage: Usage
    error: Translatable = ""


Event = Annotated[
    Token
    | Working
    | Started
    | Loaded
    | Restated
    | Understood
    | Routed
    | Recalled
    | Warned
    | Planned
    | Compared
    | Outlined
    | Phase
    | Estimated
    | Supposed
    | Searched
    | Widened
    | HeldBack
    | Found
    | Rated
    | Read
    | Noted
    | Weighed
    | Disputed
    | Withdrawn
    | Reasoned
    | Answered
    | Unanswered
    | Section
    | Wrote
    | Revised
    | Framed
    | Filled
    | Tabled
    | Cleared
    | Suggested
    | Finished,
    Field(discriminator="kind"),
]
EVENT: TypeAdapter[Event] = TypeAdapter(Event)


def to_journal(event: Event) -> str:
    return json.dumps(for_storage(event), ensure_ascii=False, separators=(",", ":"))


def from_journal(body: str) -> Event:
    stored = json.loads(body)
    return EVENT.validate_python(stored, context=stored.get(MESSAGES))
