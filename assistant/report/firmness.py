"""How firm the evidence is, told by code: how many independent sources, how credible, and whether they agree."""

from collections import defaultdict
from collections.abc import Iterator

from assistant.language.text import shorten
from assistant.language.translation import Message, translator
from assistant.report.document import Block, Paragraph, Span, Table
from assistant.run.state import RunState, WrittenSection
from assistant.run.types import Quote
from assistant.search.rating import Rater

FIRM_FROM = 3  # Independent sources,
CREDIBLE_FROM = 0.5  # of this credibility.
PRINCIPAL = 8  # Sources that are listed.


def firmness(state: RunState, section: WrittenSection) -> list[Message]:
    quotes = _cited(section)
    sources, origins = {quote.source for quote in quotes}, _independent(state, quotes)
    rated = sorted(state.credibility[n].score for n in sources if not state.credibility[n].is_unrated)
    findings = [finding for finding in state.findings if state.rounds[finding.round].topic == section.topic]
    disputed = any(finding.id in state.disputes for finding in findings)
    confirmed = sum(bool(finding.agreeing) for finding in findings if not finding.withdrawn)
    credible = [
        n for n in origins if state.credibility[n].score >= CREDIBLE_FROM and not state.credibility[n].is_unrated
    ]
    if len(credible) >= FIRM_FROM and not disputed:
        grade = Message("The evidence is firm.")
    else:
        grade = Message("The evidence is moderate.") if len(origins) > 1 else Message("The evidence has one origin.")
    scores = "–".join(dict.fromkeys(f"{score:.2f}" for score in rated[:1] + rated[-1:]))
    return [
        grade,
        Message("Sources: {}; independent of each other: {}.", len(sources), len(origins)),
        *([Message("Credibility: {}.", scores)] if rated else []),
        *([Message("Unrated: {}.", len(sources) - len(rated))] if len(rated) < len(sources) else []),
        *([Message("Findings that a second source confirms: {}.", confirmed)] if confirmed else []),
        Message("They disagree in part.") if disputed else Message("No disagreement was found."),
    ]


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
        [Span(_("The analysis cites {} sources (independent origins: {}). It rests most on these.", *counts))]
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
