"""HTML by way of Markdown: the body that the page, the HTML file and the PDF share, and the whole document."""

from functools import cache
from html import escape as escape_html
from itertools import count
from typing import Any

import markdown
import nh3
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

import assets
from assistant.export.markdown import block_markdown, escape
from assistant.language.text import join_sentences
from assistant.report import names
from assistant.report.document import SUMS_UP, Chart, Heading, Listing, Paragraph, Report, Span, Table
from assistant.trust.explanation import explain

TAGS = {"p", "pre", "h2", "h3", "ul", "li", "table", "thead", "tbody", "tr", "th", "td", "a", "span", "div"}
ATTRIBUTES = {"*": {"class", "id", "dir"}, "a": {"href", "data-claim", "data-source"}, "div": {"style"}}


@cache
def templates() -> Environment:
    loader = FileSystemLoader(assets.FOLDER / "templates")
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.globals.update(names=names, explain=explain)
    return environment


def style(name: str) -> Markup:
    return Markup((assets.FOLDER / "styles" / name).read_text(encoding="utf-8"))


def body_html(report: Report, anchor: str = "") -> Markup:
    """`anchor` keeps apart the ids of two reports in one page. Claims are numbered as in `report.claims()`."""
    claim_numbers, by_name = count(), any(reference.label for reference in report.references)
    kind = "cite-by-name" if by_name else "cite"

    def write(span: Span) -> str:
        if not span.claim:
            return escape(span.text)
        number = next(claim_numbers)
        cites = "".join(
            f'<a class="{kind}" href="#{anchor}ref-{n}" '
            f'data-claim="{anchor}claim-{number}" data-source="{n}">{f" {escape(text)}" if by_name else n}</a>'
            for n, text in report.citation(span.claim)
        )
        marks = "".join(
            f'<span class="dagger">{mark}</span>' if mark == SUMS_UP else f' <span class="mark">{escape(mark)}</span>'
            for mark in span.marks
        )
        said = f'<span class="said">{escape(span.text)}</span>'
        return f'<span class="claim {span.claim.verdict}">{said}{cites}{marks}</span>'

    converter = markdown.Markdown(extensions=["tables"])
    parts = []
    for position, block in enumerate(report.blocks):
        if isinstance(block, Heading):
            parts.append(f'<h{block.level} id="{anchor}part-{position}">{escape_html(block.text)}</h{block.level}>')
        elif isinstance(block, Listing):
            code, cites = escape_html("\n".join(block.lines)), write(block.citation) if block.citation else ""
            parts.append(f"<pre>{code}{cites}</pre>")
        elif isinstance(block, Chart):
            figures = [converter.reset().convert(write(bar.figure)) for bar in block.bars]
            parts.append(templates().get_template("chart.html").render(chart=block, figures=list(map(Markup, figures))))
        elif isinstance(block, Paragraph):
            html = converter.reset().convert(join_sentences([write(span) for span in block.spans]))
            parts.append(html.replace("<p>", f'<p class="{block.role}" dir="auto">', 1))
        else:
            html = converter.reset().convert(block_markdown(block, write))
            parts.append(f'<div class="scrolls">{html}</div>' if isinstance(block, Table) else html)
    allowed: dict[str, Any] = {
        "tags": TAGS,
        "attributes": ATTRIBUTES,
        "filter_style_properties": {"width", "margin-left"},
    }
    return Markup(nh3.clean("\n".join(parts), url_schemes=set(), link_rel=None, **allowed))


def to_html(report: Report, appendix: bool = False, paper: str = "a4") -> str:
    """One file that needs nothing from outside itself."""
    headings = [(f"part-{n}", block) for n, block in enumerate(report.blocks) if isinstance(block, Heading)]
    return (
        templates()
        .get_template("report.html")
        .render(
            report=report,
            _=report.translate,
            body=body_html(report),
            contents=headings if report.is_long else [],
            appendix=appendix,
            paper=paper,
            styles=[style("prose.css"), style("print.css")],
        )
    )
