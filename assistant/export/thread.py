"""A thread as one report: each question is a heading, and all share one list of references."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from assistant.report.document import Block, Bullets, Chart, Heading, Listing, Paragraph, Reference, Report, Span, Table
from assistant.report.layout import lay_out
from assistant.report.references import cite_all
from assistant.run.state import RunState
from assistant.settings import CitationStyle


def lay_out_thread(states: Sequence[RunState], style: CitationStyle) -> Report:
    """A source that several answers cite has the rating that the first of them gave it."""
    reports = [lay_out(state, style) for state in states]
    references: dict[tuple[str, str], Reference] = {}
    blocks: list[Block] = []
    for report in reports:
        numbers = {}
        for each in report.references:
            key = (each.source.url, each.source.title)
            first = references.get(key) or replace(each, n=len(references) + 1)
            references[key] = replace(first, places=list(dict.fromkeys([*first.places, *each.places])))
            numbers[each.source.n] = first.n
        blocks += [Heading(report.title), *(_nested(block, _renumbering(numbers)) for block in report.blocks)]
    last = reports[-1]
    entries = cite_all([each.source for each in references.values()], style, last.language, last.accessed)
    return replace(
        last,
        title=reports[0].title,
        byline=next((report for report, state in zip(reports, states, strict=True) if state.edited), last).byline,
        blocks=blocks,
        references_heading=last.translate("References"),
        is_long=any(report.is_long for report in reports),
        numbers={each.n: each.n for each in references.values()},
        references=[
            replace(each, entry=cited.entry, label=cited.label)
            for each, cited in zip(references.values(), entries, strict=True)
        ],
    )


def _renumbering(numbers: dict[int, int]) -> Callable[[Span], Span]:
    def renumber(span: Span) -> Span:
        if not span.claim:
            return span
        quotes = tuple(quote.model_copy(update={"source": numbers[quote.source]}) for quote in span.claim.quotes)
        return replace(span, claim=span.claim.model_copy(update={"quotes": quotes}))

    return renumber


def _nested(block: Block, renumber: Callable[[Span], Span]) -> Block:
    """The block as it stands under its question."""
    match block:
        case Heading():
            return replace(block, level=3)
        case Paragraph():
            return replace(block, spans=list(map(renumber, block.spans)))
        case Bullets():
            return replace(block, items=[list(map(renumber, item)) for item in block.items])
        case Table():
            return replace(block, rows=[list(map(renumber, row)) for row in block.rows])
        case Listing():
            return replace(block, citation=block.citation and renumber(block.citation))
        case Chart():
            return replace(block, bars=[replace(bar, figure=renumber(bar.figure)) for bar in block.bars])
