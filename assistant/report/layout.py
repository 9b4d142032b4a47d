"""From a run's state to the report's blocks. Everything here but the checked sentences is written by code."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from assistant.language.terms import coverage, is_verbatim
from assistant.language.text import is_forecast
from assistant.language.translation import Message, translator
from assistant.report.charts import charts_of_claims, charts_of_table
from assistant.report.comparison import left_open
from assistant.report.document import (
    SUMS_UP,
    Block,
    Bullets,
    Heading,
    Listing,
    Paragraph,
    Reference,
    Report,
    Span,
    Table,
)
from assistant.report.firmness import firmness, principal_sources, weighing
from assistant.report.method import method
from assistant.report.names import VERDICTS
from assistant.report.references import cite_all
from assistant.report.sections import aspect_of, the_rest, thing_of
from assistant.report.things import things_in
from assistant.run.events import Disputed
from assistant.run.state import RunState, WrittenSection
from assistant.run.types import SAMPLE, Claim, Quote, Subject, quoted
from assistant.settings import CitationStyle

HEADINGS = {
    "summary": Message("Summary"),
    "background": Message("Background and question"),
    "sources": Message("What the sources say"),
    "analysis": Message("Evidence"),
    "conclusions": Message("Conclusions and outlook"),
}
ENDINGS = {
    "no_evidence": Message("No evidence was found that answers this question. Try other words, or other sources."),
    "stopped": Message("The run was stopped before it finished."),
    "interrupted": Message("The run was interrupted before it finished."),
    "failed": Message("The run failed."),
}
NOT_STATED = Message("not stated")
IF_EMPTY = {
    "analysis": Message("This is a gap: no source that was found answers it."),
    "conclusions": Message("The evidence supports no conclusion beyond the summary."),
}
NOTHING_ELSE = Message("All that was found on it stands in the other sections.")
GROUNDS = {
    "credibility": Message("The first is preferred: its source is more credible."),
    "recency": Message("The first is preferred: its source is newer."),
    "undecided": Message("Neither source is clearly the better one."),
}


def lay_out(state: RunState, style: CitationStyle = "numeric") -> Report:
    _ = translator(state.language)
    is_long = state.options.depth == "deep" and bool(state.sections) and state.route != "reasoning"
    byline = ["Leadline", str(state.today), _("Checked automatically")]
    if state.edited:
        byline.append(_("Edited by the user"))
    report = Report(
        title=state.question,
        byline=" · ".join(byline),
        language=state.language,
        accessed=state.today,
        blocks=list(_Layout(state).blocks(is_long)),
        references_heading=("6. " if is_long else "") + _("References"),
        is_long=is_long,
    )
    quotes = [quote for claim in report.claims() for quote in claim.quotes]
    cited = list(dict.fromkeys(quote.source for quote in quotes))
    report.numbers = {n: number for number, n in enumerate(dict.fromkeys([*cited, *state.sources]), 1)}
    entries = cite_all([state.sources[n] for n in cited], style, state.language, state.today)
    for n, entry in zip(cited, entries, strict=True):
        own = sorted((quote for quote in quotes if quote.source == n), key=lambda quote: quote.page or 0)
        places = [
            place for place in dict.fromkeys(map(report.place_of, own)) if place not in ("", state.sources[n].title)
        ]
        report.references.append(Reference(report.numbers[n], state.sources[n], state.credibility[n], places, *entry))
    return report


def heading_of(state: RunState, section: WrittenSection) -> str:
    if section.topic is not None:
        return state.topics[section.topic]
    if section.title or section.part == "draft":
        return section.title
    return translator(state.language)(HEADINGS[section.part])


def gaps(state: RunState) -> list[str]:
    """The sub-questions without evidence. A thing is none if the respects have taken all that is known of it, nor
    is a respect of the model's own of which other sections speak."""
    analysed = {section.topic for section in state.sections if section.paragraphs}
    empty = [n for n in range(len(state.topics)) if n not in analysed and not state.kept_findings(n)]
    cited = " ".join(claim.text for claim in state.written())
    added = {n: each for n in empty if (each := aspect_of(state, n)) and not coverage(each, state.question)}
    empty = [n for n in empty if not (n in added and is_verbatim(added[n], cited))]
    unanswered = [state.topics[n] for n in empty if thing_of(state, n) not in things_in(state, cited, "")]
    return [question for question in unanswered if question != the_rest(state)]


def distinct_disputes(state: RunState) -> list[Disputed]:
    """A finding and the one that replaced it have the same quarrel; the later word on it counts."""
    by_parties = {}
    for dispute in state.disputes.values():
        sides = (dispute.preferred, dispute.other) if dispute.ground == "undecided" else (dispute.other,)
        by_parties[frozenset((side[0].source, side[0].text) for side in sides)] = dispute
    return list(by_parties.values())


class _Layout:
    def __init__(self, state: RunState) -> None:
        self.state = state
        self._ = translator(state.language)
        written = {claim.text for claim in state.written() if state.topics}
        by_claim = ((state.findings[dispute.finding], dispute) for dispute in distinct_disputes(state))
        self._in_place = {
            finding.claim.text: dispute
            for finding, dispute in by_claim
            if finding.claim.text in written and finding.claim.quotes[0] in dispute.preferred
        }
        # The user's own sentences, on which equal sources disagree. In a list, one has its number before it.
        undecided = [
            each for each in state.disputes.values() if each.ground == "undecided" and (state.draft or state.edited)
        ]
        self._contested = tuple(state.findings[each.finding].claim.text for each in undecided)

    def blocks(self, is_long: bool) -> Iterator[Block]:
        state, _ = self.state, self._
        if SAMPLE in (state.options.collections or ()):
            yield self.note(_("This rests on the sample collection, which is fiction."))
        if state.status in ENDINGS:
            yield self.note(f"{_(ENDINGS[state.status])} {_(state.error)}".strip())
        if state.draft and state.status != "running":
            counts = Counter(claim.verdict for claim in state.written())
            yield self.note(" · ".join(f"{_(VERDICTS[verdict])}: {count}" for verdict, count in counts.most_common()))
        if is_long:
            yield Heading(_("Summary"))
        if state.answer:
            yield Paragraph([self.span(state.answer)], "answer")
        for question in state.unanswered:
            yield self.note(_("The sources do not answer: {}", question))
        if not state.sections and state.status in ("stopped", "interrupted", "failed"):
            found = [[self.span(f.claim)] for f in state.standing_findings()]
            if found:
                yield Heading(_("Found so far"))
                yield Bullets(found)
        yield from self.solution()
        yield from self.six_parts() if is_long else self.short_form()

    def solution(self) -> Iterator[Block]:
        steps, _ = [step for step in self.state.steps if step.is_code or not step.text.startswith("```")], self._
        if steps:
            yield Heading(_("Reasoning"))
        for is_code, run in groupby(steps, key=lambda step: step.is_code):
            lines = [step.text for step in run]
            yield Listing(lines) if is_code else Bullets([[Span(_(line))] for line in lines])
        if steps:
            sums = [Span(_("The arithmetic was computed by code."))] if any(step.calculated for step in steps) else []
            yield Paragraph([Span(_("These steps are the model's reasoning, and are not checked.")), *sums], "note")
            if self.state.written():
                yield Heading(_("Evidence"))

    def short_form(self) -> Iterator[Block]:
        for section in self.state.sections:
            if section.paragraphs and (section.topic is not None or section.title):
                yield Heading(heading_of(self.state, section))
            yield from self.prose(section)
        yield from self.table(2)
        if self.state.status != "no_evidence":
            yield from self.loose_ends(2)
        yield from self.legend()

    def six_parts(self) -> Iterator[Block]:
        state, _ = self.state, self._
        parts: dict[str, list[WrittenSection]] = {part: [] for part in HEADINGS}
        part = "summary"
        for section in state.sections:  # A heading that the user added stays under the part in which they put it.
            part = part if section.part == "draft" else section.part
            parts[part].append(section)

        def body(part: str) -> Iterator[Block]:
            for section in parts[part]:
                if section.topic is not None or section.title:
                    number = "" if section.topic is None else f"4.{section.topic + 1} "
                    yield Heading(number + heading_of(state, section), 3)
                yield from self.prose(section)
                if not section.paragraphs and part in IF_EMPTY and section is not state.sections[-1]:
                    is_gap = section.topic is None or state.topics[section.topic] in gaps(state)
                    yield self.note(_(IF_EMPTY[part] if is_gap else NOTHING_ELSE))

        yield from body("summary")
        for question in gaps(state) if state.status == "done" and not state.edited else ():
            yield self.note(_("The sources do not answer: {}", question))
        yield from self.legend()
        yield Heading("1. " + _("Background and question"))
        yield from body("background")
        yield Paragraph([Span(_("The report takes up these questions:"))])
        yield Bullets([[Span(topic)] for topic in state.topics])
        yield Heading("2. " + _("What the sources say"))
        yield from body("sources")
        yield from principal_sources(state)
        yield from self.table(3)
        yield Heading("3. " + _("Method and sources"))
        yield from method(state)
        yield Heading("4. " + _("Analysis"))
        yield from body("analysis")
        yield Heading("5. " + _("Conclusions and outlook"))
        yield from body("conclusions")
        if parts["conclusions"] and (weighed := weighing(state)):
            yield Paragraph([Span(_(each)) for each in weighed], "note")
        yield from self.loose_ends(3)

    def legend(self) -> Iterator[Block]:
        if self.state.topics and any(claim.verdict == "inference" for claim in self.state.said()):
            meaning = self._("Sums up checked sentences, and was checked against them.")
            yield self.note(f"{SUMS_UP} {meaning}")

    def prose(self, section: WrittenSection) -> Iterator[Block]:
        state, claims_here = self.state, [claim for paragraph in section.paragraphs for claim in paragraph]
        closing = section.paragraphs[-1] if section.closing else []
        for paragraph in section.paragraphs[: -1 if closing else None]:
            for is_code, run in groupby(paragraph, key=lambda claim: claim.is_code):
                claims = [claim for claim in run if claim != state.answer]
                spans = [span for claim in claims for span in [self.span(claim), *self.against(claim)]]
                sources = {n for claim in claims for n in claim.sources}
                if is_code:
                    yield from (Listing(claim.text.splitlines(), Span("", claim)) for claim in claims)
                elif section.part == "sources" and len(sources) == 1:
                    yield Paragraph([Span(self._("From “{}”:", state.sources[sources.pop()].title)), *spans])
                elif spans:
                    yield Paragraph(spans)
        if section.part == "analysis":
            yield from charts_of_claims(claims_here, self._)
        if spans := [span for c in closing if c != state.answer for span in [self.span(c), *self.against(c)]]:
            yield Paragraph(spans, "closing")
        if section.topic is not None and any(claim.holds and claim.quotes for claim in claims_here):
            yield Paragraph([Span(self._(each)) for each in firmness(state, section)], "note")

    def against(self, claim: Claim) -> list[Span]:
        """In a report, the other side follows the sentence that it disputes."""
        if not (dispute := self._in_place.get(claim.text)):
            return []
        return self.both_sides(dispute)[1:]

    def table(self, level: int) -> Iterator[Block]:
        state, _ = self.state, self._
        if not (table := state.table) or not table.rows:
            return
        if not state.tabulates:
            yield Heading(
                _("Comparison") if table.rows[0] == Subject(name=table.rows[0].name) else _("Evidence table"), level
            )

        def cell(row: int, column: int) -> Span:
            if claim := table.cells.get((row, column)):
                return self.span(claim)
            return Span(_(NOT_STATED) if (row, column) in table.cells else "…")

        columns = range(len(table.columns))
        rows = [[Span(row.name), *(cell(n, column) for column in columns)] for n, row in enumerate(table.rows)]
        yield Table([[Span(_("Source") if state.tabulates else ""), *map(Span, table.columns)], *rows])
        if state.status != "running":
            yield from charts_of_table(table)

    def loose_ends(self, level: int) -> Iterator[Block]:
        state, _ = self.state, self._
        if disputes := [each for each in distinct_disputes(state) if each not in self._in_place.values()]:
            yield Heading(_("Where sources disagree"), level)
            yield Bullets([self.both_sides(dispute) for dispute in disputes])
        cited = {quote.text for claim in state.said() for quote in claim.quotes}
        standing = [finding for finding in state.findings if not finding.withdrawn]
        if distinct := {
            q.text: q for f in standing for q in f.distinct[:1] if q.text not in cited and state.is_usable(q)
        }:
            yield Heading(_("For another year, edition or group"), level)
            yield Bullets([[self.span(quoted(quote))] for quote in distinct.values()])
        unanswered = gaps(state)
        if missing := left_open(state):
            unanswered.append(_("Nothing was found on: {}.", "; ".join(missing)))
        if unanswered and state.status == "done":
            yield Heading(_("Open questions"), level)
            yield Bullets([[Span(question)] for question in dict.fromkeys(unanswered)])

    def both_sides(self, dispute: Disputed) -> list[Span]:
        def side(quotes: tuple[Quote, ...], stands: bool) -> Span:
            verdict = "supported" if stands else "contradicted"
            return self.span(
                Claim.model_validate({"text": quotes[0].text, "verdict": verdict, "quotes": quotes, "verbatim": True})
            )

        other = side(dispute.other, dispute.ground == "undecided")
        return [
            side(dispute.preferred, True),
            Span(self._("Against this:")),
            other,
            Span(self._(GROUNDS[dispute.ground])),
        ]

    def span(self, claim: Claim) -> Span:
        marks = [] if claim.verdict == "supported" else [self._(VERDICTS[claim.verdict])]
        if claim is self.state.answer and self.state.steps and claim.verdict == "unchecked":
            marks = [self._("reasoning")]
        elif claim.verdict == "inference" and self.state.topics:
            marks = [SUMS_UP]
        elif claim.reason and not claim.holds:
            marks = [f"{marks[0]}: {self._(claim.reason).rstrip('.。')}"]
        if claim.holds and not claim.verbatim and claim.text.endswith(self._contested):
            marks.append(self._("disputed"))
        if claim.holds and is_forecast(claim.text):
            marks.append(self._("forecast"))
        return Span(f"“{claim.text}”" if claim.verbatim else claim.text, claim, tuple(marks))

    def note(self, text: str) -> Paragraph:
        return Paragraph([Span(text)], "note")
