"""What a table is about and what it counts in, from the text above it."""

from collections.abc import Sequence

import regex

from assistant.language.cells import ASIDE, title_of
from assistant.language.rows import scales_in
from assistant.language.terms import coverage
from assistant.language.text import is_whole_sentence, sentences, tidy

CONTINUED = "…"  # The caption of a table in the columns of the one before.
LONGEST_CAPTION = 240  # Characters.
FOOTNOTE = regex.compile(r"[⁽¹²³⁴-⁹*†]|\(\w\) |Notes?:|Sources?:")
GOES_ON = regex.compile(r"(?i)\bcont(?:inued|'d|\.)|续")
# As in "Notes to the accounts (amounts in millions)", which is said once for many pages.
DECLARATION = regex.compile(r"(?i)[(（](?=[^()（）]*+[)）]$)[^()（）]*(?:amounts|figures|dollars|unless|except|金额).*")
DIVISION = regex.compile(
    r"(?i)(?:item|part|chapter|exhibit|appendix|annex) (?:\d|[IVX]+\b|[A-Z]\b)|第.{1,4}[章节]|附[件录]"
)
CURRENCY = regex.compile(r"\p{Sc}")


class Captions:
    """Is told a document's paragraphs and tables in their order."""

    def __init__(self) -> None:
        self._last = ""
        self._declared = ""  # The scale under the latest heading: its table's, if one follows before any sentence.
        self._standing = ""

    def note(self, paragraph: str) -> None:
        text = tidy(paragraph[: 2 * LONGEST_CAPTION])
        if (declared := DECLARATION.search(text)) and scales_in(declared[0]):
            self._declared = declared[0]
        elif is_whole_sentence(text) or len(text) > LONGEST_CAPTION:
            self._declared, self._standing = "", self._declared or self._standing
        elif DIVISION.match(text):
            self._declared = self._standing = ""

    def of(self, own: str, above: Sequence[str], rows: Sequence[str]) -> str:
        """`own` is the caption that the table itself holds."""
        caption, scale = _with_its_titles(own.removeprefix(CONTINUED), above), ""
        # Many tables have the same years for columns, so a sentence or a new title begins a new one.
        if own == CONTINUED and not any(is_whole_sentence(text) and not FOOTNOTE.match(text) for text in above[-1:]):
            if not caption or GOES_ON.search(caption) or coverage(caption, self._last) == 1:
                return self._last
            scale = _scale_of(self._last) if not caption.endswith((":", "：")) else ""
        printed = " ".join([caption, *rows[:3]])
        if CURRENCY.search(printed):  # A count of staff is not in millions.
            scale = scale or self._standing
        self._last, self._declared = " · ".join(filter(None, [caption, "" if scales_in(printed) else scale])), ""
        return self._last


def _scale_of(caption: str) -> str:
    parts = [*ASIDE.findall(caption), *caption.split(" · ")]
    return next((part.strip() for part in parts if scales_in(part)), "")


def _with_its_titles(own: str, above: Sequence[str]) -> str:
    """Those just above the table, or else the sentence that leads up to it."""
    titles: list[str] = []
    for text in filter(None, map(tidy, reversed(above))):
        if FOOTNOTE.match(text):  # Of the table before.
            break
        if len(text) > LONGEST_CAPTION / 2 or is_whole_sentence(text) or text.endswith((":", "：")):
            last = sentences(text[-2 * LONGEST_CAPTION :])[-1]
            is_about_it = not is_whole_sentence(last) or scales_in(last) or regex.search(r"(?i)\btable\b|下表", last)
            titles += [last] if is_about_it and not title_of(" · ".join([*titles, own])) else []
            break
        titles += [] if text in own else [text]
    whole = " · ".join(filter(None, [*reversed(titles[:4]), own]))
    return whole if len(whole) <= LONGEST_CAPTION else "…" + whole[-LONGEST_CAPTION:].split(" ", 1)[-1]
