"""From words with positions on pages to paragraphs in reading order."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from assistant.language.text import is_whole_sentence, join_lines, sentences
from assistant.reading.document import Block

PAGE_NUMBER = re.compile(r"(?i)\W{0,20}(page |p\. ?|第 ?)?(#|[ivx]{1,5})( ?(of|/) ?#| ?页)?\W{0,20}")


@dataclass(frozen=True)
class Box:
    """Text with its edges, as shares of the page's width, from the top left."""

    text: str
    left: float
    right: float
    top: float
    height: float


Line = list[Box]


def merged(line: Line) -> Box:
    return Box(
        " ".join(word.text for word in line),
        min(word.left for word in line),
        max(word.right for word in line),
        median(word.top for word in line),
        median(word.height for word in line),
    )


def page_blocks(pages: list[list[Line]]) -> list[Block]:
    """The paragraphs of all pages, each page given as its lines in the order they were drawn."""
    pages = _without_running_heads(pages)
    compounds = {
        word.text.lower().strip(".,;:()") for page in pages for line in page for word in line if "-" in word.text
    }
    blocks: list[Block] = []
    for number, page in enumerate(pages, 1):
        texts = [_unhyphenated(lines, compounds) for lines in _paragraphs(_reading_order(page))]
        if blocks and texts and texts[0][:1].islower() and not is_whole_sentence(blocks[-1].text):
            # A sentence that runs over belongs to the page it began on.
            ending, *rest = sentences(texts[0])
            blocks[-1] = Block(_unhyphenated([blocks[-1].text, ending], compounds), blocks[-1].page)
            texts[0] = " ".join(rest)
        blocks += [Block(text, number) for text in texts if text]
    return blocks


def _without_running_heads(pages: list[list[Line]]) -> list[list[Line]]:
    """Drops what stands apart at the top or bottom and is a page number or recurs there on other pages."""
    margins = [{n: re.sub(r"\d+", "#", box.text) for n, box in _marginal(page)} for page in pages]
    counts = Counter(pattern for margin in margins for pattern in set(margin.values()))
    often = 2 if len(pages) <= 4 else 3
    return [
        [
            line
            for n, line in enumerate(page)
            if n not in margin or not (counts[margin[n]] >= often or PAGE_NUMBER.fullmatch(margin[n]))
        ]
        for page, margin in zip(pages, margins, strict=True)
    ]


def _marginal(page: list[Line]) -> list[tuple[int, Box]]:
    boxes = sorted(enumerate(map(merged, page)), key=lambda item: item[1].top)
    gaps = [n + 1 for n, (a, b) in enumerate(pairwise(box for _, box in boxes)) if b.top - a.top > 1.7 * a.height]
    if not gaps:
        return []
    head, foot = boxes[: gaps[0]], boxes[gaps[-1] :]
    # Only what lies near the edge, and is short: a page's one paragraph may differ from the next page's by a number.
    head, foot = (margin if len(margin) <= 3 else [] for margin in (head, foot))
    return [item for item in head if item[1].top < 0.16] + [item for item in foot if item[1].top > 0.65]


def _reading_order(page: list[Line]) -> list[Box]:
    gutter = _gutter(page)
    if gutter is None:
        return [merged(line) for line in page]
    ordered: list[Box] = []
    right_column: list[Box] = []
    for box in sorted((merged(part) for line in page for part in _split_at(line, gutter)), key=lambda box: box.top):
        if box.left > gutter:
            right_column.append(box)
            continue
        if box.right > gutter:  # It spans both columns, and so ends those above it.
            ordered += right_column
            right_column = []
        ordered.append(box)
    return ordered + right_column


def _split_at(line: Line, gutter: float) -> list[Line]:
    for n, (before, after) in enumerate(pairwise(line), 1):
        if before.right <= gutter <= after.left and after.left - before.right > 0.6 * before.height:
            return [line[:n], line[n:]]
    return [line]


def _gutter(page: list[Line]) -> float | None:
    """Where the page divides into two columns of prose. A table's columns do not fill their width as prose does."""
    if len(page) < 3:
        return None
    places = [step / 200 for step in range(80, 121)]
    central = [word for line in page for word in line if word.right > places[0] and word.left < places[-1]]
    gutter = min(places, key=lambda x: (sum(word.left < x < word.right for word in central), abs(x - 0.5)))
    boxes = [merged(part) for line in page for part in _split_at(line, gutter)]
    sides = [[box for box in boxes if box.right <= gutter], [box for box in boxes if box.left >= gutter]]
    prose = [sum(box.right - box.left > 0.22 and len(box.text) > 15 for box in side) for side in sides]
    both_prose = all(count >= max(3, len(side) / 3) for count, side in zip(prose, sides, strict=True))
    return gutter if both_prose else None


def _paragraphs(boxes: list[Box]) -> list[list[str]]:
    pitches = [
        after.top - before.top for before, after in pairwise(boxes) if after.top - before.top > before.height / 2
    ]
    usual = median(pitches) if len(pitches) > 4 else 0
    paragraphs = [[box.text] for box in boxes[:1]]
    for before, box in pairwise(boxes):
        apart = box.top - before.top > max(1.3 * usual, 1.6 * before.height)
        resized = abs(box.height - before.height) > 0.15 * before.height
        short = before.right - before.left < 0.75 * (box.right - box.left) or len(before.text) < 12
        runs_on = box.text[:1].islower() and not is_whole_sentence(before.text)
        if (apart or resized or short) and not runs_on:
            paragraphs.append([])
        paragraphs[-1].append(box.text)
    return paragraphs


def _unhyphenated(lines: list[str], compounds: set[str]) -> str:
    """Joins words broken at a line's end, keeping the hyphen of those the document writes with one elsewhere."""

    def mend(match: re.Match[str]) -> str:
        whole = f"{match[1]}-{match[2]}"
        return match[1] + match[2] if match[2].islower() and whole.lower() not in compounds else whole

    return join_lines(re.sub(r"\b(\w+)-\n(\w+)", mend, "\n".join(lines)).split("\n"))
