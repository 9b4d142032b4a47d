"""Where a run stands: nothing but its events, folded together."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date

from assistant.run import events as ev
from assistant.run.types import (
    Claim,
    Credibility,
    Excerpt,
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


@dataclass
class Finding:
    id: int
    round: int
    claim: Claim
    point: int | None = None
    agreeing: tuple[Quote, ...] = ()
    opposing: tuple[Quote, ...] = ()
    distinct: tuple[Quote, ...] = ()
    withdrawn: str | None = None  # Why.


@dataclass
class SearchRound:
    number: int
    thought: str
    query: str
    purpose: ev.Purpose
    topic: int | None
    phase: str | None
    unsure: tuple[str, ...] = ()
    part: int = 0
    recalled: bool = False
    widened: list[str] = field(default_factory=list)
    is_read: bool = False
    held_back: tuple[str, ...] = ()
    retrieved: list[int] = field(default_factory=list)
    shown: tuple[Quote, ...] = ()
    relevant: tuple[Quote, ...] = ()
    excerpts: tuple[Excerpt, ...] = ()
    rows: tuple[Quote, ...] = ()
    findings: list[Finding] = field(default_factory=list)
    dropped: bool = False

    @property
    def kept(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.withdrawn]


@dataclass
class WrittenSection:
    part: ReportPart
    topic: int | None
    title: str
    paragraphs: list[list[Claim]] = field(default_factory=list)
    closing: Claim | None = None  # The last of its sentences, where that sums up the others.


@dataclass
class EvidenceTable:
    columns: tuple[str, ...]
    rows: tuple[Subject, ...]
    cells: dict[tuple[int, int], Claim | None] = field(default_factory=dict)  # By row and column, once filled.


@dataclass
class RunState:
    id: str
    asked: str = ""  # As the user typed it.
    question: str = ""  # As it is researched.
    problem: str = ""
    draft: str = ""
    tabulates: ev.Started | None = None  # The request, in a run that is only an evidence table.
    options: Options = field(default_factory=Options)
    today: date = field(default_factory=date.today)
    language: str = "en"
    status: ev.Status = "running"
    error: str = ""
    usage: Usage = field(default_factory=Usage)
    warnings: list[ev.Warned] = field(default_factory=list)
    understood: tuple[Part, ...] = ()
    route: Route = "knowledge"
    hints: tuple[Hint, ...] = ()
    steps: list[ev.Reasoned] = field(default_factory=list)
    plan: ev.Planned | None = None
    themes: dict[str, str] = field(default_factory=dict)  # By sub-question.
    compared: ev.Compared | None = None
    points: tuple[Point, ...] | None = None
    phase: str | None = None
    seconds_left: float | None = None
    supposed: dict[int, str] = field(default_factory=dict)
    revised: dict[int, Claim] = field(default_factory=dict)
    rounds: list[SearchRound] = field(default_factory=list)
    sources: dict[int, Source] = field(default_factory=dict)
    credibility: dict[int, Credibility] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    disputes: dict[int, ev.Disputed] = field(default_factory=dict)
    answer: Claim | None = None
    unanswered: list[str] = field(default_factory=list)
    sections: list[WrittenSection] = field(default_factory=list)
    table: EvidenceTable | None = None
    revision: ev.Cleared | None = None
    suggestions: list[ev.Suggested] = field(default_factory=list)
    working: ev.Working | None = None
    typing: list[ev.Token] = field(default_factory=list)

    @classmethod
    def of(cls, run_id: str, events: Iterable[ev.Event]) -> "RunState":
        state = cls(run_id)
        for event in events:
            state.apply(event)
        return state

    @property
    def awaits_review(self) -> bool:
        return self.status == "running" and bool(self.plan and self.plan.awaiting_review)

    @property
    def edited(self) -> bool:
        return bool(self.revision and self.revision.edited)

    @property
    def needs_language_model(self) -> bool:
        """Checking a text does without it."""
        return not (self.draft or self.edited)

    @property
    def topics(self) -> tuple[str, ...]:
        return self.plan.topics if self.plan else ()

    @property
    def parts(self) -> tuple[Part, ...]:
        """A run that has no record of its parts asks for one value."""
        return self.understood or (Part(question=self.question, form="value"),)

    def already_searched(self, opening: ev.Searched) -> SearchRound | None:
        """A run that is carried on repeats no search."""
        same = (opening.query, opening.purpose, opening.topic)
        return next((each for each in self.rounds if (each.query, each.purpose, each.topic) == same), None)

    def rounds_of(self, part: int) -> list[SearchRound]:
        return [round_ for round_ in self.chain() if round_.part == part]

    def found_for(self, part: int) -> list[Claim]:
        return [finding.claim for round_ in self.rounds_of(part) for finding in round_.kept]

    def question_of(self, topic: int | None) -> str:
        return self.question if topic is None else self.topics[topic]

    def chain(self, topic: int | None = None) -> list[SearchRound]:
        """The rounds of reasoning about a topic, without the side searches that checked them."""
        return [r for r in self.rounds if r.topic == topic and r.purpose in ("gather", "gap") and not r.dropped]

    def kept_findings(self, topic: int | None = None) -> list[Finding]:
        return [finding for round_ in self.chain(topic) for finding in round_.kept]

    def standing_findings(self) -> list[Finding]:
        """Of the whole run, those that hold and were not withdrawn."""
        return [finding for finding in self.findings if finding.claim.holds and not finding.withdrawn]

    def is_a_statement(self, finding: Claim) -> bool:
        """A point's topic sentence."""
        return any(point.statement and point.statement.text == finding.text for point in self.points or ())

    def excerpt_of(self, finding: Claim) -> Excerpt | None:
        """That it was written from, or a topic sentence's first. None if it took the place of a withdrawn finding."""
        stated = [p.excerpts[0] for p in self.points or () if p.statement and p.statement.text == finding.text]
        excerpts = [each for point in self.points or () for each in point.excerpts if each.quotes[-1] in finding.quotes]
        return next(iter(stated + excerpts), None)

    def written(self) -> list[Claim]:
        return [claim for section in self.sections for paragraph in section.paragraphs for claim in paragraph]

    def said(self) -> list[Claim]:
        return [*filter(None, [self.answer]), *self.written()]

    def cells(self) -> list[Claim]:
        return [cell for cell in self.table.cells.values() if cell] if self.table else []

    def has_read_private(self) -> bool:
        read = (self.sources[quote.source] for round_ in self.rounds for quote in round_.relevant)
        return any(source.confidential for source in read) or any(hint.confidential for hint in self.hints)

    def evidence(self) -> list[Quote]:
        """Every quotation that may be reasoned from."""
        quotes = {(quote.source, quote.text): quote for round_ in self.rounds for quote in round_.relevant}
        return list(filter(self.is_usable, quotes.values()))

    def is_usable(self, quote: Quote) -> bool:
        """Whether it may be reasoned from: its source is not set aside, and it has not lost a dispute."""
        lost = (other for dispute in self.disputes.values() if dispute.ground != "undecided" for other in dispute.other)
        return not self.credibility[quote.source].set_aside and all(
            (other.source, other.text) != (quote.source, quote.text) for other in lost
        )

    def apply(self, event: ev.Event) -> None:
        if isinstance(event, ev.Token):
            self.typing.append(event)
            return
        self.typing, self.working = [], None
        match event:
            case ev.Working():
                self.working = event
            case ev.Started():
                self.asked = self.question = event.question
                self.problem, self.draft = event.problem, event.draft
                self.options, self.today, self.language = event.options, event.today, event.language
                self.tabulates = event if event.columns else None
            case ev.Loaded():
                self.usage = Usage(model=event.model)
            case ev.Restated():
                self.question = event.question
            case ev.Understood():
                self.understood = event.parts
            case ev.Routed():
                self.route = event.route
            case ev.Recalled():
                self.hints = event.hints
            case ev.Warned() if event not in self.warnings:
                self.warnings.append(event)
            case ev.Planned():
                self.plan = event
                self.themes.update(event.themes)
            case ev.Compared():
                self.compared = event
            case ev.Outlined():
                self.points = event.points
            case ev.Phase():
                self.phase = event.name
            case ev.Estimated():
                self.seconds_left = event.seconds_left
            case ev.Suggested():
                self.suggestions.append(event)
            case ev.Finished():
                self.status, self.usage, self.error = event.status, event.usage, event.error
            case _:
                self._apply_research(event)
                self._apply_writing(event)

    def _apply_research(self, event: ev.Event) -> None:
        match event:
            case ev.Supposed():
                self.supposed[event.topic] = event.text
            case ev.Searched():
                self.rounds.append(
                    SearchRound(
                        len(self.rounds),
                        event.thought,
                        event.query,
                        event.purpose,
                        event.topic,
                        self.phase,
                        event.unsure,
                        event.part,
                        event.recalled,
                    )
                )
            case ev.Widened():
                self.rounds[-1].widened.append(event.query)
            case ev.HeldBack():
                self.rounds[-1].held_back += event.words
            case ev.Found():
                self.sources[event.source.n] = event.source
                self.credibility[event.source.n] = event.credibility
                self.rounds[-1].retrieved.append(event.source.n)
            case ev.Rated():
                self.credibility[event.source] = event.credibility
            case ev.Read():
                round_ = self.rounds[event.round]
                round_.shown, round_.relevant, round_.is_read = event.shown, event.relevant, True
                round_.excerpts = event.excerpts or tuple(Excerpt(quotes=(quote,)) for quote in event.shown)
                round_.rows = event.rows or round_.rows
                round_.retrieved = list(dict.fromkeys([quote.source for quote in event.relevant] + round_.retrieved))
            case ev.Noted():
                self.findings.append(Finding(len(self.findings), event.round, event.claim, event.point))
                self.rounds[event.round].findings.append(self.findings[-1])
            case ev.Weighed():
                self.findings[event.finding].agreeing = event.agreeing
                self.findings[event.finding].opposing = event.opposing
                self.findings[event.finding].distinct = event.distinct
            case ev.Disputed():
                self.disputes[event.finding] = event
            case ev.Withdrawn():
                self.findings[event.finding].withdrawn = event.reason
                self.rounds[self.findings[event.finding].round].dropped |= event.with_round

    def _apply_writing(self, event: ev.Event) -> None:
        match event:
            case ev.Reasoned():
                self.steps.append(event)
            case ev.Answered():
                self.answer = event.claim
            case ev.Unanswered():
                self.unanswered.append(event.question)
            case ev.Section():
                self.sections.append(WrittenSection(event.part, event.topic, event.title))
            case ev.Wrote():
                paragraphs = self.sections[-1].paragraphs
                if event.new_paragraph or not paragraphs:
                    paragraphs.append([])
                paragraphs[-1].append(event.claim)
                self.sections[-1].closing = event.claim if event.sums_up else None
            case ev.Revised():
                self.revised[event.topic] = event.claim
            case ev.Framed():
                self.table = EvidenceTable(event.columns, event.rows, self.table.cells if self.table else {})
            case ev.Filled() if self.table:
                self.table.cells[event.row, event.column] = event.claim
            case ev.Tabled():
                cells = {(r, c): cell for r, (_, row) in enumerate(event.rows) for c, cell in enumerate(row)}
                self.table = EvidenceTable(event.columns, tuple(Subject(name=name) for name, _ in event.rows), cells)
            case ev.Cleared():
                self.status, self.error, self.revision = "running", "", event
                self.answer, self.sections = None, []
                if not event.edited:  # The user edits the prose; the rest stands.
                    self.revised, self.steps, self.unanswered = {}, [], []
                if event.edited or self.draft:  # No cross-examination follows that would settle these anew.
                    self.disputes = {
                        finding: each
                        for finding, each in self.disputes.items()
                        if all({q.source for q in side} != {event.without} for side in (each.preferred, each.other))
                    }
                if self.table:
                    filled = self.table.cells.items()
                    self.table.cells = {
                        at: cell for at, cell in filled if not cell or event.without not in cell.sources
                    }
