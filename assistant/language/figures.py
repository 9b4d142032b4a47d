"""Numbers with their units, and dates, as English and Chinese write them."""

import math
import unicodedata
from dataclasses import dataclass
from typing import Literal

import regex

from assistant.language.units import CURRENCIES, SCALE_LETTERS, SCALES, UNITS, UNITS_IN_ANY_CASE, unit_of

MONTHS = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
]
MONTH = r"(?P<month>" + "|".join(f"{name[:3].title()}(?:{name[3:]})?" for name in MONTHS) + r"|Sept)\b\.?"
DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?\b"
YEAR = r"(?P<year>\d{3,4})\b"
# After a month, a number that counts something is no day and no early year: "by March 400 people".
NO_COUNT = r"(?![.,]?\d| ?%| (?:people|men|women|children|staff|percent|\p{Ll}+illion|\p{Ll}{3,}[^\Wsu]s)\b)"
DATE = regex.compile(
    rf"\b{DAY} (?:of )?{MONTH}(?: ?,? {YEAR})?|\b{MONTH} {DAY}(?: ?,? ?{YEAR}|{NO_COUNT})"
    rf"|\b{MONTH},? (?:of )?(?:(?P<year>1\d{{3}}|20\d\d)\b|(?P<year>\d{{3}})\b{NO_COUNT})"
    r"|(?<!\d)(?P<year>\d{4})-(?P<month>[01]\d)-(?P<day>[0-3]\d)(?!\d)"
    r"|(?:(?P<year>\d{3,4}) ?年 ?)?(?P<month>[01]?\d) ?月(?: ?(?P<day>[0-3]?\d) ?[日号])?|(?<![\d.])(?P<day>[0-3]?\d)日"
)

SMALL_NUMBERS = (
    "zero one two three four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
)
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
NUMBER_WORDS = {word: n for words in (SMALL_NUMBERS, ORDINALS) for n, word in enumerate(words.split())}
NUMBER_WORDS |= {word: 10 * n for n, word in enumerate(TENS.split(), 2)}
HAN_DIGITS = {digit: n for n, digit in enumerate("零一二三四五六七八九")} | {"两": 2, "〇": 0}
HAN_POWERS = {"十": 10, "百": 100, "千": 1000}
PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "tenth": 10}
MULTIPLES = {"doubl": 2, "twice as": 2, "tripl": 3, "trebl": 3, "quadrupl": 4, "halv": 0.5, "翻倍": 2, "翻了一番": 2}

# Left on the line, these would run into the digits before them: a power, a footnote's mark, a base, a fraction.
EXPONENT = regex.compile(r"(?<=\d[.,]?)[⁻⁺]?[⁰¹²³⁴-⁹]{1,3}")
AFTER_A_DIGIT = regex.compile(r"(?<=\d)(?=[₀-₉¼-¾⅐-⅞])")
QUANTITY = regex.compile(
    r"(?P<share>\b(?:(?P<over>(?i:an?|one|two|three|four|nine))[ -](?P<parts>third|quarter|fifth|tenth)s?(?= of\b)"
    r"|(?<!(?i:first|second|latter|other|top|bottom|\ba|ern) )(?P<parts>[Hh]alf)(?= (?:of|the|its|their)\b)"
    r"|(?<=\bby )(?P<parts>half)\b)"
    r"|(?P<parts>[二三四五十])分之(?P<over>[一二三四九])|一(?P<parts>半)"
    r"|(?<![\d十第统])(?P<over>[一两二三四五六七八九\d])成(?![立员为不功果本]))"
    r"|(?P<multiple>\b(?:doubl|tripl|trebl|quadrupl|halv)(?=ed\b)|\btwice as(?= )|翻倍|翻了一番)(?:ed)?"
    r"|(?P<sign>(?<![\w)%°.,] ?)[-−]|(?<=\p{L}{2} )[-−](?=\d))?"
    r"(?:(?P<unit>[$€£]|\b(?:USD|EUR|GBP|RMB|CNY)) ?)?(?P<percent>百分之)?"
    r"(?:(?<![\d.])(?:(?:(?P<digits>\d+(?:\.\d+)?) ?[×x*·] ?)?10\^(?P<power>[-−+]?\d{1,2})"
    r"|(?P<digits>\d{1,3}(?:,\d{3}| 000)+(?:\.\d+)?|\d+(?:\.\d+)?)(?:[eE](?P<power>[-−+]?\d{1,2})\b)?)"
    # "Three hundred and six" is one number, but not "one hundred and two hundred" or "six hundred first-years".
    r"|\b(?P<hundreds>\L<words>)[ -]hundred(?: and)?[ -](?P<word>\L<words>)(?:-(?P<word>\L<words>))?+\b(?!-| hundred)"
    r"|\b(?P<word>\L<words>)(?:-(?P<word>\L<words>))?\b"
    r"|(?P<han>[零〇一二两三四五六七八九十][零〇一二两三四五六七八九十百千万亿]{0,30}(?<!千(?=[米克瓦]))))"
    r"(?:(?P<more>[多余])? ?(?!千[米克瓦])(?P<scale>\L<scales>)(?![A-Za-z])){0,3}"
    r"(?:(?P<letter>[kKmMbBtT])(?![A-Za-z\d]))?"
    r"(?P<more>[多余+](?!\d))?(?:[ -]?(?P<unit>\L<units>)s?(?![A-Za-z]))?",
    # Spelt out, because ignoring case would also let in "FİVE".
    words=[spelling for word in NUMBER_WORDS for spelling in (word, word.title(), word.upper())],
    scales=[spelling for word in SCALES for spelling in (word, word.title(), word.upper())],
    units=[*UNITS, *(spelling for unit in UNITS_IN_ANY_CASE for spelling in (unit, unit.title(), unit.upper()))],
)
Bound = Literal["exactly", "about", "above", "from", "below", "up to"]
# What stands before a figure, and after it. The first that fits counts.
HEDGES: dict[Bound, tuple[str, str]] = {
    "up to": (r"\b(up to|at most|not? more than|not exceed)|不超过|至多|最多|≤", r" or (less|fewer)|\w?(以下|以内)"),
    "from": (r"\b(at least|not? (less|fewer) than)|至少|不[少低]于|≥", r" or (more|older)|\w?以上"),
    "above": (r"\b((more|greater|higher) than|over|above|exceed\w*|in excess of)|超过?了?|[高大多]于|逾|>", ""),
    "below": (r"\b((less|fewer|lower) than|under|below)|不[足到]|[低小少]于|<", ""),
    "about": (r"\b(about|around|roughly|approx\S*|nearly|almost|some|close to|estimated)|[约近]为?|[~≈]", r"\w?左右"),
}
ROUNDING = 0.1  # The most by which a hedged figure may be off, as a share of itself.


@dataclass(frozen=True)
class Quantity:
    text: str
    value: float  # In the dimension's base unit.
    dimension: str | None
    size: float = 1  # Of the unit it was written in.
    step: float = 0  # What its last significant digit is worth.
    bound: Bound = "exactly"
    incidental: bool = False  # "One of them", "first", 一些: more often grammar than a count.
    hedge: str = ""  # The words before it that bound it.
    is_share: bool = False  # Such as "a third", which no number of digits gives exactly.

    @property
    def phrase(self) -> str:
        return self.hedge + self.text

    @property
    def is_year(self) -> bool:
        return self.dimension is None and self.text.isdigit() and 1000 <= self.value <= 2200

    @property
    def is_span(self) -> bool:
        """Such as "over 12 weeks", which may as well be "in 12 weeks"."""
        return self.dimension == "time" and self.hedge.lower() == "over "

    def agrees_with(self, stated: "Quantity") -> bool:
        """Whether the stated figure bears this one out. A round number is exact unless it is hedged."""
        if max(abs(self.value), abs(stated.value)) == math.inf:
            return self.text == stated.text
        are_measures = bool(self.dimension and stated.dimension)
        if self.dimension != stated.dimension and (are_measures or "times" in (self.dimension, stated.dimension)):
            return False
        # Where only one has a unit, as in a table, the bare numbers are compared.
        size, stated_size = (1, 1) if are_measures else (self.size, stated.size)
        mine, theirs = self.value / size, stated.value / stated_size
        is_equal = math.isclose(mine, theirs, rel_tol=1e-12)
        is_near = abs(mine - theirs) <= min(self.step / size / 2, ROUNDING * abs(mine))
        upward, downward = ("above", "from"), ("below", "up to")
        if self.is_year or stated.is_year:
            return is_equal
        if self.bound in upward + downward:
            same_way, other_way = (upward, downward) if self.bound in upward else (downward, upward)
            if is_equal:
                return stated.bound in same_way or (self.bound == same_way[1] and stated.bound not in other_way)
            low, high = (mine, theirs) if self.bound in upward else (theirs, mine)
            # A figure far beyond the bound is more likely that of another thing.
            return stated.bound not in other_way and self.dimension == stated.dimension and low < high <= 2 * low
        if self.bound == "about":
            return is_equal or is_near
        is_converted = are_measures and not math.log10(self.size / stated.size).is_integer()
        is_rounded = (is_converted and is_near) or (self.is_share and abs(mine - theirs) < 0.7)
        return stated.bound in ("exactly", "about") and (is_equal or is_rounded)


@dataclass(frozen=True)
class Day:
    text: str
    year: int | None
    month: int | None = None
    day: int | None = None

    @property
    def parts(self) -> tuple[int | None, ...]:
        return self.year, self.month, self.day

    def agrees_with(self, stated: "Day") -> bool:
        """It may say less than was stated, never more."""
        return all(mine in (None, theirs) for mine, theirs in zip(self.parts, stated.parts, strict=True))


def figures_in(text: str) -> tuple[list[Quantity], list[Day]]:
    """A year on its own is among the quantities, since nothing tells 1500 metres' worth from the year 1500."""
    text = plain(text)
    days = [_day(match) for match in DATE.finditer(text)]
    rest = DATE.sub(" ; ", text)
    quantities = [_quantity(match, rest) for match in QUANTITY.finditer(rest)]
    return quantities, days


def plain(text: str) -> str:
    """Without wide or raised characters, and with 10⁶ still a power."""
    return unicodedata.normalize("NFKC", EXPONENT.sub(r"^\g<0>", AFTER_A_DIGIT.sub(" ", text)))


def dates_in(text: str) -> list[Day]:
    """Dates with a year, bare years included, in the order written."""
    quantities, days = figures_in(text)
    found = [day for day in days if day.year] + [Day(q.text, int(q.value)) for q in quantities if q.is_year]
    return sorted(found, key=lambda day: text.find(day.text))


def _day(match: regex.Match[str]) -> Day:
    month = (match["month"] or "").lower()
    number = (
        int(month) if month.isdigit() else next((n for n, name in enumerate(MONTHS, 1) if name[:3] == month[:3]), None)
    )
    year, day = (int(match[part]) if match[part] else None for part in ("year", "day"))
    return Day(match[0], year, number, day)


def _quantity(match: regex.Match[str], text: str) -> Quantity:
    written, (bound, hedge) = match[0].strip(), _bound(match, text)
    if match["multiple"]:
        return Quantity(written, MULTIPLES[match["multiple"]], "times", step=0.5, bound=bound, incidental=True)
    if match["share"]:
        return Quantity(written, _share(match), "percent", step=10, bound=bound, hedge=hedge, is_share=True)
    value, step = _number(match)
    scale = math.prod(SCALES[word.lower()] for word in match.captures("scale"))
    dimension, size = unit_of("%" if match["percent"] else (match.captures("unit") or [""])[0])
    # Only after a currency's sign is "m" a million.
    if (letter := match["letter"]) and (dimension in CURRENCIES or letter in "kKMBT"):
        scale *= SCALE_LETTERS[letter.lower()]
    elif letter == "m":
        dimension, size = unit_of(letter)
    if dimension == "time" and text[: match.start()].lower().endswith("over "):  # "Over 12 weeks" is a span.
        bound = "about"
    vague = (match["word"] or "").lower() in ("one", *ORDINALS.split()) or len(match["han"] or "xx") == 1
    return Quantity(
        text=written,
        value=value * scale * size * (-1 if match["sign"] else 1),
        dimension=dimension,
        size=size,
        step=step * scale * size,
        bound=bound,
        hedge=hedge,
        incidental=vague and not dimension and scale == 1,
    )


def _number(match: regex.Match[str]) -> tuple[float, float]:
    """Its value, and what its last significant digit is worth."""
    if match["han"]:
        return _han_number(match["han"]), 1
    if match["word"]:
        hundreds = NUMBER_WORDS[(match["hundreds"] or "zero").lower()]
        return 100 * hundreds + sum(NUMBER_WORDS[word.lower()] for word in match.captures("word")), 1
    digits = (match["digits"] or "1").replace(",", "").replace(" ", "")
    whole, _, decimals = digits.partition(".")
    power = 10.0 ** int((match["power"] or "0").replace("−", "-"))
    step = 10.0 ** (-len(decimals) if decimals else min(20, len(whole) - len(whole.rstrip("0"))))
    return float(digits) * power, step * power


def _share(match: regex.Match[str]) -> float:
    over, parts = (match["over"] or "one").lower(), (match["parts"] or "十").lower().replace("半", "half")
    count = int(over) if over.isdigit() else NUMBER_WORDS.get(over) or HAN_DIGITS.get(over, 1)
    return 100 * count / (PARTS.get(parts) or _han_number(parts))


def _bound(match: regex.Match[str], text: str) -> tuple[Bound, str]:
    lead_in = text[max(0, match.start() - 20) : match.start()]
    for bound, (before, after) in HEDGES.items():
        hedge = regex.search(rf"(?i)(?:{before}) ?(?:US)?$", lead_in)
        if hedge or (after and regex.match(after, text, pos=match.end())):
            return bound, hedge[0] if hedge else ""
    return "above" if match["more"] else "exactly", ""


def _han_number(numeral: str) -> float:
    for mark in "亿万":
        if mark in numeral:
            above, _, below = numeral.rpartition(mark)
            return _han_number(above) * SCALES[mark] + _han_number(below)
    total = digits = 0
    for character in numeral:
        if character in HAN_POWERS:
            total, digits = total + (digits or 1) * HAN_POWERS[character], 0
        else:
            digits = digits * 10 + HAN_DIGITS[character]  # Years are written digit by digit.
    return total + digits
