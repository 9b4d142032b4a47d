"""Carries code listings unharmed through the steps that reflow a page's text."""

import re
import secrets
from collections.abc import Iterable, Iterator

from lxml import html

from assistant.reading.document import Block, fenced

LINE_NUMBERS = {"linenos", "lineno", "gutter", "line-numbers-rows", "ln", "lnt"}  # Classes that highlighters use.


class Listings:
    """Swaps each `<pre>` of a tree for a paragraph of one marker, and swaps the markers in blocks back."""

    def __init__(self, tree: html.HtmlElement) -> None:
        self._marker = f"listing{secrets.token_hex(6)}n"
        self._fenced: list[str] = []
        for element in tree.xpath("//pre//*[@class] | //td[@class][.//pre]"):
            if LINE_NUMBERS.intersection(element.classes):
                element.clear(keep_tail=True)
        for element in tree.xpath("//pre[not(ancestor::pre)]"):
            code = fenced(_lines_of(element))
            element.clear(keep_tail=True)
            # As long as the code, since the main text of a page is told by its amount.
            element.tag, element.text = "p", f"{self._marker}{len(self._fenced)}{'x' * min(len(code), 2000)}z"
            self._fenced.append(code)

    def restored(self, blocks: Iterable[Block]) -> Iterator[Block]:
        for block in blocks:
            for position, part in enumerate(re.split(rf"{self._marker}(\d+)x*z", block.text)):
                if text := self._fenced[int(part)] if position % 2 else part.strip():
                    yield Block(text, place=block.place)


def _lines_of(pre: html.HtmlElement) -> str:
    """Highlighters may end a line with an element in place of a line break."""
    for button in list(pre.iter("button")):
        button.drop_tree()
    for line_break in pre.iter("br"):
        line_break.text = "\n"
    for line in reversed(list(pre.iter("div"))):
        if not line.text_content().endswith("\n") and not (line.tail or "").startswith("\n"):
            line.tail = "\n" + (line.tail or "")
    return pre.text_content()
