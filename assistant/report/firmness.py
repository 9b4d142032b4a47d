"""How firm the evidence is, told by code: how many independent sources, how credible, and whether they agree."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from assistant.language.text import shorten
from assistant.language.translation import Message, translator
from assistant.report.document import Block, Paragraph, Span, Table
from assistant.report.things import things_of
from assistant.run.state import Finding, RunState, WrittenSection
from assistant.run.types import Quote
from assistant.search.rating import Rater

FIRM_FROM = 3  # Independent sources,
CREDIBLE_FROM = 0.5  # of this credibility.
PRINCIPAL = 8  # Sources that are listed.
Grade = Literal["firm", "moderate", "single"]
UNRANKED = Message("No finding measures one of them against another, so this report does not rank them.")
GRADES = {
    "firm": Message("The evidence is firm."),
    "moderate": Message("The evidence is moderate."),
    "single": Message("The evidence has one origin."),
}


def firmness(state: RunState, section: WrittenSection) -> list[Message]:
    quotes = _cited(section)
    sources, origins = {quote.source for quote in quotes}, _independent(state, quotes)
    rated = sorted(state.credibility[n].score for n in sources if not state.credibility[n].is_unrated)
    confirmed = sum(bool(finding.agreeing) for finding in _findings(state, section) if not finding.withdrawn)
    scores = "–".join(dict.fromkeys(f"{score:.2f}" for score in rated[:1] + rated[-1:]))
    said = {
        GRADES[_grade(state, section)]: True,
        Message("Sources: {}; independent of each other: {}.", len(sources), len(origins)): len(sources) > 1,
        Message("Credibility: {}.", scores): rated,
        Message("Unrated: {}.", len(sources) - len(rated)): len(rated) < len(sources),
        Message("Findings that a second source confirms: {}.", confirmed): confirmed,
        Message("They disagree in part."): (disputed := _is_disputed(state, section)),
        Message("No disagreement was found."): len(origins) > 1 and not disputed,
    }
    return [message for message, applies in said.items() if applies]


def weighing(state: RunState) -> list[Message]:
    """Which of a full report's sections can be leant on, and how far a comparison goes."""
    graded = defaultdict[str, list[str]](list)
    for section in state.sections:
        if section.topic is not None and _cited(section):
            graded[_grade(state, section)].append(f"4.{section.topic + 1}")
    joint = "、" if state.language == "zh" else ", "
    said = {
        "firm": Message("The evidence is firm in {}.", joint.join(graded["firm"])),
        "moderate": Message("The sources are few, weak or at odds in {}.", joint.join(graded["moderate"])),
        "single": Message("There is a single origin, which wants confirming, in {}.", joint.join(graded["single"])),
    }
    findings = (claim for claim in state.written() if claim.verdict == "supported" and claim.quotes)
    is_unranked = state.compared and not any(len(things_of(state, claim)) > 1 for claim in findings)
    return [message for grade, message in said.items() if graded[grade]] + ([UNRANKED] if is_unranked else [])


def _grade(state: RunState, section: WrittenSection) -> Grade:
    ratings = [state.credibility[n] for n in _independent(state, _cited(section))]
    credible = sum(rating.score >= CREDIBLE_FROM and not rating.is_unrated for rating in ratings)
    if credible >= FIRM_FROM and not _is_disputed(state, section):
        return "firm"
    return "moderate" if len(ratings) > 1 else "single"


def _findings(state: RunState, section: WrittenSection) -> list[Finding]:
    return [finding for finding in state.findings if state.rounds[finding.round].topic == section.topic]


def _is_disputed(state: RunState, section: WrittenSection) -> bool:
    return any(finding.id in state.disputes for finding in _findings(state, section))


def principal_sources(state: RunState) -> Iterator[Block]:
    """Which sources the analysis rests on most, and for which of its questions."""
    _, topics, quotes = translator(state.language), defaultdict[int, list[int]](list), list[Quote]()
    for section in state.sections:
        for quote in _cited(section) if section.topic is not None else ():
            topics[quote.source].append((section.topic or 0) + 1)
            quotes.append(quote)
    if not quotes:
        return
    counts = len(topics), len(_independent(state, quotes))
    yield Paragraph(
        [Span(_("Sources cited in the analysis: {} (independent origins: {}). It rests most on these.", *counts))]
    )
    rows = [[_("Source"), _("Year"), _("Credibility"), _("Statements"), _("Sections")]]
    for n in sorted(topics, key=lambda n: -len(topics[n]))[:PRINCIPAL]:
        source, rating = state.sources[n], state.credibility[n]
        score = _("Unrated") if rating.is_unrated else f"{rating.score:.2f}"
        sections = ", ".join(f"4.{topic}" for topic in sorted(set(topics[n])))
        year = str(source.published.year) if source.published else "–"
        rows.append([shorten(source.name, 110), year, score, str(len(topics[n])), sections])
    shown = [column for column in zip(*rows, strict=True) if set(column[1:]) != {"–"}]
    yield Table([list(map(Span, row)) for row in zip(*shown, strict=True)])


def _cited(section: WrittenSection) -> list[Quote]:
    claims = (claim for paragraph in section.paragraphs for claim in paragraph if claim.holds)
    return list(dict.fromkeys(quote for claim in claims for quote in claim.quotes))


def _independent(state: RunState, quotes: list[Quote]) -> list[int]:
    return [quote.source for quote in Rater(state, {}, 0).independent(quotes)]
