"""A table's row as text: "Total assets; 2021: 59,268; 2020: 55,556". What its cells hold, and how it is taken apart."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import regex

from assistant.language.units import SCALES, UNITS, UNITS_IN_ANY_CASE

Kind = Literal["blank", "year", "date", "figure", "text"]
LONGEST_FIGURE = 40  # Characters.
MARKS = r"(?: ?[⁰¹²³⁴-⁹⁻⁽*†‡][⁰¹²³⁴-⁹⁻⁽⁾*†‡,]{0,11})?(?:\^\(?\w{1,3}\)?|\[\w{1,3}\])?"
NUMBER = r"\.?\d(?:[\d,.'’ ]{0,25}\d)?(?:[eE][-+]?\d{1,3}|[×x] ?10)?"
KINDS: dict[Kind, regex.Pattern[str]] = {
    "blank": regex.compile(r"(?i)\p{Sc}? ?(?:[-–—−‒*.…?]{0,4}|n[/.]?[am]\.?|nil|null|none|不适用) ?%?"),
    "year": regex.compile(rf"(?:19|20)\d\d(?:[-–/](?:19|20)?\d\d)?(?:年度?|[AEF]| \p{{Sc}} ?\w{{0,8}})?{MARKS}"),
    "date": regex.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}(?:[ T][\d:]{4,8})?|\d\d?:\d\d(?::\d\d)?"),
    "figure": regex.compile(
        rf"[(<>≤≥~≈±+−–-]{{0,2}} ?(?:[A-Z]{{0,3}}\p{{Sc}}|[A-Z]{{3}} )? ?[(+−–-]? ?{NUMBER}{MARKS}\)? ?"
        rf"(?:(?:\L<units>|[xkKmMbB]|pt|bp|\p{{Sc}})s? ?){{0,2}}\)?(?: ?(?:± ?{NUMBER}|\([^()]{{1,20}}\)))?{MARKS}",
        units=[*UNITS, *UNITS_IN_ANY_CASE, *SCALES],
    ),
}
SCALE = regex.compile(
    r"(?i)(?:\bin (?:(?:US ?)?(?:\p{Sc}|USD|EUR|GBP|RMB) ?)?|(?:\p{Sc}|\bUSD|\bEUR|\bGBP|\bRMB) ?|\()"
    r"(?P<scale>thousand|[mb]illion)s?\b|(?:\p{Sc}|\((?:in )?)['’]?(?P<scale>000)s?\b|\p{Sc} ?(?P<scale>m[mn]?|bn)\b"
    r"|(?:单位[:：] ?|[(（])(?:人民币)?(?P<scale>百?万|千|亿)"
)
TOTAL = regex.compile(r"(?i)(?:sub-?)?total\b|.{0,20}[合总小]计")
SCALE_WORDS = {"000": "thousand", "m": "million", "mm": "million", "mn": "million", "bn": "billion"}


@lru_cache(maxsize=10_000)
def kind_of(cell: str) -> Kind:
    fitting = (kind for kind, pattern in KINDS.items() if pattern.fullmatch(cell))
    return next(fitting, "text") if len(cell) <= LONGEST_FIGURE else "text"


def scales_in(text: str) -> list[str]:
    """Such as "million", where a caption or a heading says what a table's figures are counted in."""
    return [SCALE_WORDS.get(scale := match["scale"].lower(), scale) for match in SCALE.finditer(text)]


@dataclass(frozen=True)
class Entry:
    """A figure under its column's heading."""

    heading: str
    value: str


@dataclass(frozen=True)
class Row:
    label: str  # All that is no figure.
    entries: tuple[Entry, ...]

    @classmethod
    def of(cls, text: str) -> "Row":
        label, entries = [], []
        for piece in text.split("; "):
            heading, _, value = piece.rpartition(": ")
            if heading and kind_of(value) == "figure":
                entries.append(Entry(heading, value))
            elif kind_of(value) != "blank":
                label.append(piece)
        return cls("; ".join(label), tuple(entries))

    @property
    def section(self) -> str:
        opening, _, rest = self.label.partition("; ")
        return opening if rest and ": " not in opening else ""

    @property
    def own_label(self) -> str:
        """Without its section's title, its column's heading and its other cells of words."""
        return self.label.removeprefix(f"{self.section}; " * bool(self.section)).partition("; ")[0].rpartition(": ")[2]

    @property
    def short_label(self) -> str:
        """Without what qualifies it, as in "Receivables, net"."""
        return self.own_label.partition(", ")[0].partition("(")[0]


def row_text(cells: list[tuple[str, str]]) -> str:
    return "; ".join(f"{heading}: {value}" if heading else value for heading, value in cells if value)
