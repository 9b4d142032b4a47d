"""Cuts what a user has typed into sections and sentences, and loses none of it but citation marks."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex

from assistant.language.text import sentences
from assistant.reading.document import fenced
from assistant.reading.plain import LIST_ITEM, OPENING_FENCE, paragraphs

HEADING = regex.compile(r"#{1,6} +(.*)")
CHINESE_NUMBER = regex.compile(r"\d{1,3}(?:[、）．]|\.(?=\p{Han}))|（\d{1,3}）")
# At a clause's end. Not an index, as in array[3] or m[1][2], and not an interval that begins at 0.
CITATION = regex.compile(
    r"(?: |(?<![\p{Latin}\d_)\]]))(?:\[[1-9]\d{0,2}(?:[,–-] ?\d{1,3}){0,20}\]){1,20}"
    r"(?=[.,;:!?。，；：！？]| \p{Lu}|$)"
)


@dataclass(frozen=True)
class Piece:
    """A sentence, or a listing with its fences."""

    text: str
    opens_paragraph: bool = True
    marker: str = ""  # The number or bullet of the list item that it opens.
    citations: tuple[str, ...] = ()  # The marks that were taken out of it.


def is_listing(text: str) -> bool:
    return text.startswith("```") and "\n" in text


def without_marker(text: str) -> str:
    item = LIST_ITEM.match(text) or CHINESE_NUMBER.match(text)
    return text[item.end() :] if item and text[item.end() :].strip() else text


def sections_of(text: str) -> list[tuple[str, list[Piece]]]:
    """Each with its heading."""
    sections: list[tuple[str, list[Piece]]] = [("", [])]
    held: list[str] = []
    fence = ""

    def flush() -> None:
        body = "\n".join(held)
        sections[-1][1].extend(map(Piece, filter(None, [fenced(body)])) if fence else _pieces(body))
        held.clear()

    for line in text.replace("\r\n", "\n").split("\n"):
        if fence and line.strip() == fence:
            flush()
            fence = ""
        elif not fence and (opening := OPENING_FENCE.fullmatch(line.strip())):
            flush()
            fence = opening[1]
        elif not fence and (heading := HEADING.match(line)):
            flush()
            sections.append((heading[1].strip(), []))
        else:
            held.append(line)
    flush()
    return [(heading, pieces) for heading, pieces in sections if heading or pieces]


def _pieces(prose: str) -> Iterator[Piece]:
    for block in paragraphs(prose):
        bare = without_marker(block.text)
        marker, marks = block.text.removesuffix(bare), tuple(mark.strip() for mark in CITATION.findall(bare))
        for position, sentence in enumerate(sentences(CITATION.sub("", bare))):
            yield Piece(sentence, True, marker, marks) if position == 0 else Piece(sentence, False)
