"""Publication dates, taken only where they are stated."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date, datetime

from assistant.reading.document import Block

LONGEST_DATE = 80  # Characters. The reader of spelt-out dates is slow.
YEAR_FIRST = re.compile(r"(\d{4})(?:\s*[-/.年]\s*(\d\d?)(?:\s*[-/.月]\s*(\d\d?))?)?\s*[年月日]?(?:[T ]\d\d?:.*)?")
YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?: \d\d?:.*)?")
DATE_LABEL = re.compile(
    r"(?i)^(?:(?:first )?published(?: on| online)?|publication date|dated?|posted(?: on)?"
    r"|发布(?:日期|时间)|出版日期|日期)"
    r"\s*+[:：]?\s*+(?P<date>.{4,30})$"
)
BARE_DATE = re.compile(r"(?:\d\d?\.? )?[^\W\d]{3,9}\.? (?:\d\d?,? )?\d{4}|\d{4}\s?[-/年].{1,7}")


def parse_date(spelling: str) -> date:
    """A year or a month alone gives its first day. Raises ValueError, with the reason, rather than guess."""
    text = unicodedata.normalize("NFKC", spelling).strip()
    if len(text) > LONGEST_DATE:
        raise ValueError("it is too long for a date")
    if re.fullmatch(r"\d{8}", text):
        return date.fromisoformat(text)
    if match := YEAR_FIRST.fullmatch(text):
        return date(*(int(part or 1) for part in match.groups()))
    if match := YEAR_LAST.fullmatch(text):
        first, second, year = map(int, match.groups())
        if year < 100:
            raise ValueError("its year has only two digits")
        if first != second and max(first, second) <= 12 and "." not in text[:3]:  # Dots are always day first.
            raise ValueError("its day and month could be either way round")
        return date(year, first, second) if second > 12 else date(year, second, first)
    if re.search(r"\b\d{4}\b", text):
        import dateparser

        parsed = dateparser.parse(
            text,
            languages=["en", "de", "fr", "es", "it", "pt", "ru"],
            settings={
                "RELATIVE_BASE": datetime(2000, 1, 1),
                "REQUIRE_PARTS": ["month", "year"],
                "PARSERS": ["absolute-time"],
            },
        )
        if parsed:
            return parsed.date()
    raise ValueError("it is not a date with a four-digit year")


def stated_date(lines: Iterable[str]) -> date | None:
    """The first line that is nothing but a date, with or without a label. A copyright line is not one."""
    for line in map(str.strip, lines):
        labelled = DATE_LABEL.match(line)
        if labelled or BARE_DATE.fullmatch(line):
            try:
                return parse_date(labelled["date"] if labelled else line)
            except ValueError:
                continue
    return None


def opening_date(blocks: list[Block]) -> date | None:
    return stated_date(block.text for block in blocks[:6])
