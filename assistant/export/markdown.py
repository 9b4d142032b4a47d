"""Markdown, in which no text of a page, a user or the model can become markup."""

import re
from collections.abc import Callable, Iterator
from urllib.parse import quote as percent_encode

from assistant.language.text import join_sentences, tidy
from assistant.report.document import SUMS_UP, Block, Bullets, Chart, Heading, Listing, Paragraph, Report, Span, Table
from assistant.run.types import Quote

SYNTAX = re.compile(r"[\\`*\[\]|]|(?<![^\W_])_|_(?![^\W_])|^[#>+-]|#$")
NOT_ESCAPABLE = re.compile(r"<(?=\S)|&(?=#?\w+;)|~(?=~)|^=")  # Not every reader honours a backslash before these.
ENTITIES = {"<": "&lt;", "&": "&amp;", "~": "&#126;", "=": "&#61;"}
LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")


def escape(text: str) -> str:
    text = NOT_ESCAPABLE.sub(lambda match: ENTITIES[match[0]], tidy(text))
    return LIST_NUMBER.sub(r"\1\\\2", SYNTAX.sub(r"\\\g<0>", text))


def to_markdown(report: Report, appendix: bool = False) -> str:
    def write(span: Span) -> str:
        cites = "".join(text if text == f"[{n}]" else f" {escape(text)}" for n, text in report.citation(span.claim))
        marks = (mark if mark == SUMS_UP else f"_({escape(mark)})_" for mark in span.marks)
        return " ".join(filter(None, [escape(span.text), cites.strip(), *marks]))

    parts = [f"# {escape(report.title)}", f"*{escape(report.byline)}*"]
    parts += [block_markdown(block, write) for block in report.blocks]
    if report.references:
        parts += [f"## {report.references_heading}", "\n".join(_references(report))]
    if appendix and report.references:
        parts += [f"## {report.translate('Appendix: quotations')}", *_quotations(report)]
    return "\n\n".join(parts) + "\n"


def block_markdown(block: Block, write: Callable[[Span], str]) -> str:
    if isinstance(block, Heading):
        return f"{'#' * block.level} {escape(f'. {block.text}')[2:]}"  # Nothing is special at a heading's start.
    if isinstance(block, Listing):
        fence = "`" * max(3, 1 + max(map(len, re.findall("`*", " ".join(block.lines)))))
        return "\n".join([fence, *block.lines, fence, *([write(block.citation)] if block.citation else [])])
    if isinstance(block, Chart):
        bars = [[Span(bar.label), bar.figure] for bar in block.bars]
        return block_markdown(Table([[Span(block.title), Span("")], *bars]), write)
    if isinstance(block, Bullets):
        return "\n".join(f"- {join_sentences([write(span) for span in item])}" for item in block.items)
    if isinstance(block, Paragraph):
        text = join_sentences([write(span) for span in block.spans])
        return {"answer": f"**{text}**", "note": f"> {text}"}.get(block.role, text)
    width = max(map(len, block.rows))
    header, *rows = [[*map(write, row), *[""] * (width - len(row))] for row in block.rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * width, *rows])


def _references(report: Report) -> Iterator[str]:
    for reference in report.bibliography:
        link = reference.source.link
        address = f"<{percent_encode(link, safe=':/?#@!$&()*+,;=%~')}>"
        entry = ""
        for text, is_italic in reference.entry:
            inner = address.join(map(_escape_inside, text.split(tidy(link)))) if link else _escape_inside(text)
            entry += f"*{inner}*" if is_italic else inner
        details = [
            escape(each) for each in [*report.details_of(reference), report.translate(reference.credibility.label)]
        ]
        yield f"{'-' if reference.label else f'{reference.n}.'} {' · '.join([entry, *details])}"


def _escape_inside(text: str) -> str:
    """Keeps the spaces that join it to its neighbours."""
    return f"{' ' * text.startswith(' ')}{escape(text)}{' ' * text.endswith(' ')}"


def _cited_as(report: Report, quote: Quote) -> str:
    text = report.cited_as(quote)
    return text if text.startswith("[") else escape(text)


def _quotations(report: Report) -> Iterator[str]:
    for claim in report.claims(with_charts=False):
        if claim.quotes:
            yield escape(claim.text)
            yield "\n>\n".join(
                f"> {escape(quote.printed)} — {escape(report.origin_of(quote))} {_cited_as(report, quote)}"
                for quote in claim.quotes
            )
