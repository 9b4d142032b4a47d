"""Trees of HTML, or of trafilatura's XML, as blocks under their headings."""

from itertools import takewhile

from lxml import etree, html

from assistant.language.text import tidy
from assistant.reading.document import Block, heading_place
from assistant.reading.listings import Listings
from assistant.reading.tables import table_blocks

HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6", "head"}
INLINE = {"a", "abbr", "acronym", "b", "bdi", "cite", "code", "del", "em", "font", "hi", "i", "ins", "kbd", "mark"}
INLINE |= {"q", "ref", "s", "samp", "small", "span", "strong", "sub", "sup", "time", "tt", "u", "var"}
SKIPPED = {"script", "style", "template", "noscript", "svg"}
# The classes that DocBook and Sphinx give to links within a manual, and to the boxes beside its text.
NAVIGATION = {"navheader", "navfooter", "headerlink", "id_link", "toc"}
BOXES = {"note", "tip", "warning", "caution", "important", "admonition"}


def html_blocks(tree: html.HtmlElement) -> list[Block]:
    """All the text of a tree that has no menus to be told from it."""
    simplify(tree)
    return list(Listings(tree).restored(tree_blocks(tree)))


def simplify(tree: html.HtmlElement) -> None:
    """Drops a manual's navigation, and puts each defined term at the start of its definition."""
    for element in tree.xpath(".//*[@class][ancestor::body]"):
        if NAVIGATION.intersection(element.classes) and element.find(".//p") is None:
            element.drop_tree()
        elif BOXES.intersection(element.classes):
            for heading in element.iterchildren(*HEADINGS):  # "Note" does not head the text after its box.
                heading.tag = "p"
    for line_break in tree.xpath("//dt//br"):
        line_break.tail = ", " + (line_break.tail or "")
        line_break.drop_tree()
    for definition in list(tree.iter("dd")):
        terms = list(takewhile(lambda sibling: sibling.tag == "dt", definition.itersiblings(preceding=True)))
        opening = definition[0] if len(definition) and not (definition.text or "").strip() else definition
        opening = opening if opening.tag == "p" else definition
        if names := ", ".join(_all_text(term).rstrip(":：") for term in reversed(terms)):
            opening.text = f"{names}: {opening.text or ''}"
            for term in terms:
                term.drop_tree()


def tree_blocks(root: etree._Element) -> list[Block]:
    blocks: list[Block] = []
    pending: list[str] = []
    place: str | None = None

    def flush() -> None:
        if text := tidy("".join(pending)):
            blocks.append(Block(text, place=place))
        pending.clear()

    walker = etree.iterwalk(root, events=("start", "end", "comment"))
    for event, element in walker:
        tag = element.tag if isinstance(element.tag, str) else "span"
        if tag in ("br", "lb"):
            pending.append(" ")
        elif tag not in INLINE:
            flush()
        if event != "start":
            pending.append(element.tail or "")
        elif tag in SKIPPED:
            walker.skip_subtree()
        elif tag == "table" and element.find(".//table") is None:  # One that holds another is only layout.
            rows = (
                [_all_text(cell) for cell in row.iterchildren("td", "th", "cell")] for row in element.iter("tr", "row")
            )
            blocks += [Block(_all_text(caption), place=place) for caption in element.iter("caption")]
            blocks += table_blocks(rows, place)
            walker.skip_subtree()
        else:
            if tag in HEADINGS:
                place = heading_place("".join(element.itertext()))
            pending.append(element.text or "")
    flush()
    return blocks


def _all_text(element: etree._Element) -> str:
    parts = []
    for event, inner in etree.iterwalk(element, events=("start", "end", "comment")):
        gap = "" if inner.tag in INLINE - {"sup"} else " "  # A footnote's mark must not become a figure's last digit.
        parts += [gap, (inner.text if event == "start" else None if inner is element else inner.tail) or ""]
    return tidy("".join(parts))
