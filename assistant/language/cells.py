"""Which cells of a table's row a text is about, and what they say."""

from collections.abc import Sequence

import regex

from assistant.language.figures import dates_in
from assistant.language.periods import span_meant, span_of, years_in
from assistant.language.rows import Entry, Row, scales_in
from assistant.language.terms import terms
from assistant.language.text import shorten

NEGATIVE = regex.compile(r"(?P<currency>[^\d(]{0,4})\((?P<number>[^()]{1,30})\)(?P<unit>.{0,8})")
BARE = regex.compile(r"[^\d]{0,5}[\d,.]{1,25}")
NUMBER = regex.compile(r"[-+−]?[\d,.]{1,25}")
PER_UNIT = regex.compile(r"(?i)\bper\b|\bEPS\b|%|percent|\brate\b|\bratio\b|\bmargin\b|每股|率")
ASIDE = regex.compile(r" ?[(（][^()（）]{0,150}[)）]")
MARKS = regex.compile(r"(?<=[\p{L})])[⁰¹²³⁴-⁹⁽⁾,]{1,12}(?<!,)(?<!\b[kc]?m[²³])")


def asked_for(row: Row, text: str, with_earlier: bool = False) -> tuple[Entry, ...]:
    """Those whose headings fit the text best: by the length of the period, then by year, then by their other words.
    A change needs the year before too."""
    entries, years = row.entries, years_in(text)
    span = span_meant(text)
    entries = tuple(entry for entry in entries if span and span_of(entry.heading) == span) or entries
    # A fiscal year is often named after another year than it ends in. So all that are asked for must be there.
    if years and years <= {year for entry in entries for year in years_in(entry.heading)}:
        years |= {min(years) - 1} if with_earlier and len(years) == 1 else set()
        entries = tuple(entry for entry in entries if years & years_in(entry.heading) or not years_in(entry.heading))
    wanted = _words(text) - _words(row.label) or _words(text)
    shared = [wanted & _words(entry.heading) or _words(text) & _words(entry.heading) for entry in entries]
    return tuple(entry for entry, own in zip(entries, shared, strict=True) if not any(own < other for other in shared))


def _words(text: str) -> set[str]:
    return {term for term in terms(text) if not years_in(term)} - {"end", "year", "month", "fiscal"}


def names_row(text: str, row: Row, caption: str) -> bool:
    """By a word of its label. One that is only "Total" is known by its table's title or its columns."""
    own = _words(row.label) - {"total"}
    return bool(
        _words(text) & (own or _words(" ".join([title_of(caption), *(e.heading for e in row.entries)])) - {"total"})
    )


def is_misplaced(entry: Entry, row: Row, text: str, cited: Sequence[Entry]) -> bool:
    """Whether the text, which has the figures of the `cited` entries, speaks of another column than this one's."""

    def fit(each: Entry) -> set[object]:
        spans = {span_meant(text)} & {span_of(each.heading)} - {""}
        return {*spans, *years_in(text) & years_in(each.heading), *_words(text) & _words(each.heading)}

    others = [other for other in row.entries if other not in cited]
    is_other_year = bool(years_in(entry.heading)) and years_in(entry.heading).isdisjoint(years_in(text))
    return any(
        fit(entry) < fit(other) or (is_other_year and years_in(text) & years_in(other.heading)) for other in others
    )


def amount(entry: Entry, row: Row, caption: str) -> str:
    """With its sign, and with the scale that the table gives it."""
    value = entry.value
    if negative := NEGATIVE.fullmatch(value):
        value = "-" + "".join(negative.group("currency", "number", "unit"))
    about = f"{row.label} {entry.heading}"
    if "(%)" in about and NUMBER.fullmatch(value):
        return f"{value}%"
    own, general = scales_in(about), scales_in(caption)
    # As in "except per share data and par value".
    exceptions = regex.split(",| and ", caption.lower().partition("except")[2].partition(")")[0])
    excepted = {term for part in exceptions if " per " not in f" {part}" for term in terms(part)} - {"data", "amount"}
    is_exempt = PER_UNIT.search(about) or excepted & set(terms(row.own_label)) or len(set(general)) > 1
    scale = own[0] if own else general[0] if general and not is_exempt else ""
    return f"{value}{' ' * scale.isascii()}{scale}" if scale and BARE.fullmatch(value) else value


def by_date(entries: Sequence[Entry]) -> list[Entry]:
    """Those that have one, the earliest first."""
    dated = [entry for entry in entries if dates_in(entry.heading)]
    return sorted(dated, key=lambda entry: [part or 0 for part in dates_in(entry.heading)[0].parts])


def series_of(entry: Entry) -> tuple[object, ...]:
    """The same for cells that differ in nothing but their dates."""
    heading = entry.heading
    for day in dates_in(heading):
        heading = heading.replace(day.text, "")
    return span_of(heading), "%" in entry.value, frozenset(terms(heading)) - {"unaudit"}


def title_of(caption: str) -> str:
    """Short, and without the scale, which each figure is given with."""
    parts = [" ".join(MARKS.sub("", ASIDE.sub("", part)).split()).strip(":：… ") for part in caption.split(" · ")]
    return shorten(" · ".join(list(filter(None, parts))[-2:]), 140)


def statement(row: Row, entries: Sequence[Entry], caption: str) -> str:
    """Such as "Total assets: 59,268 million (August 29, 2021)."."""
    if not row.label:
        return ", ".join(f"{entry.heading}: {amount(entry, row, caption)}" for entry in entries) + "."
    amounts = ", ".join(f"{amount(entry, row, caption)} ({MARKS.sub('', entry.heading)})" for entry in entries)
    return f"{MARKS.sub('', row.label).replace('; ', ', ')}: {amounts}."
