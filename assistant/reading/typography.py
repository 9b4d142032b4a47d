"""Writes into a page's text what its tags and styles show: struck-out and raised text, equations, list numbers."""

import re

from lxml import html

from assistant.reading.counters import numeral, whole_number
from assistant.reading.equations import equation_text
from assistant.reading.marks import Position, Span, in_font, set_apart

STRUCK = re.compile(r"(?i)text-decoration(?:-line)? ?: ?[^;]{0,40}line-through")
SHIFTED = re.compile(r"(?i)vertical-align ?: ?(super|sub)\b")
FONT = re.compile(r"(?i)font-family ?: ?([^;,]{1,40})")
BOLD = re.compile(r"(?i)font-weight ?: ?(?:bold|[6-9]00)")
LIST_STYLES = {"decimal-leading-zero": "01", "decimal": "1", "lower-roman": "i", "upper-roman": "I"}
LIST_STYLES |= {"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A"}
LIST_STYLES |= {"cjk-ideographic": "一", "simp-chinese-informal": "一"}
LIST_STYLE = re.compile(rf"list-style(?:-type)? ?: ?[^;]{{0,40}}?({'|'.join(LIST_STYLES)})")
CLASS_SELECTOR = re.compile(r"\w{0,20}\.([\w-]{1,80})")
POSITIONS: dict[str, Position] = {"sup": "raised", "super": "raised", "sub": "lowered"}


def spell_out(tree: html.HtmlElement, css: str = "") -> None:
    classes = _class_styles(css + "".join(style.text or "" for style in tree.iter("style")))
    for element in tree.xpath("//*[self::math or substring-after(name(), ':') = 'math']"):
        _replace(element, Span(equation_text(element), "equation"))
    for element in reversed(tree.xpath("//*[@class or @style or @face] | //s | //del | //strike | //sup | //sub")):
        style = _style(element, classes)
        font, shift = FONT.search(style), SHIFTED.search(style)
        if element.tag in ("s", "del", "strike") or STRUCK.search(style) or "katex-html" in element.classes:
            if element.tag not in ("html", "body"):
                _replace(element, Span(""))
            continue
        if element.tag in ("font", "span") and element.text:
            element.text = in_font(element.text, element.get("face") or (font[1] if font else None))
        if position := POSITIONS.get(
            shift[1].lower() if shift and element.tag in ("span", "font", "a") else element.tag
        ):
            _replace(element, Span(element.text_content(), position))
        elif BOLD.search(style):
            element.set("data-bold", "")
    for listing in tree.iter("ol"):
        _number(listing, classes)


def _style(element: html.HtmlElement, classes: dict[str, str]) -> str:
    return ";".join([*(classes.get(name, "") for name in element.classes), element.get("style", "")])


def _class_styles(css: str) -> dict[str, str]:
    """Word processors export their formatting as rules for a single class."""
    styles: dict[str, str] = {}
    for rule in css.split("}"):
        selectors, _, declarations = rule.rpartition("{")
        for match in filter(None, (CLASS_SELECTOR.fullmatch(each.strip()) for each in selectors.split(","))):
            styles[match[1]] = f"{styles.get(match[1], '')};{' '.join(declarations.split())}"[-2000:]
    return styles


def _replace(element: html.HtmlElement, span: Span) -> None:
    previous, parent = element.getprevious(), element.getparent()
    before = previous.tail if previous is not None else parent.text if parent is not None else ""
    # What stands in another element may be a digit.
    text = set_apart(span, (before or "0")[-1:], (element.tail or "")[:1])
    spans = {name: value for name, value in element.items() if name in ("rowspan", "colspan")}
    element.clear(keep_tail=True)
    element.tag, element.text = element.tag if element.tag in ("td", "th", "tr") else "span", text
    element.attrib.update(spans)


def _number(listing: html.HtmlElement, classes: dict[str, str]) -> None:
    styled = LIST_STYLE.findall(_style(listing, classes).lower())
    style = LIST_STYLES[styled[-1]] if styled else listing.get("type", "1")
    items = listing.findall("li")
    step = -1 if "reversed" in listing.attrib else 1
    number = whole_number(listing.get("start"), len(items) if step < 0 else 1)
    for item in items:
        number = whole_number(item.get("value"), number)
        opening = item[0] if len(item) and item[0].tag == "p" and not (item.text or "").strip() else item
        if (item.text or "").strip() or any(child.tag != "a" or (child.tail or "").strip() for child in item):
            opening.text = f"{numeral(number, style)}. {opening.text or ''}"  # Not a mere link.
        number += step
