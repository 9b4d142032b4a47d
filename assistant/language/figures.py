"""Numbers with their units, and dates, as English and Chinese write them."""

import math
import unicodedata
from dataclasses import dataclass

import regex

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
DATE = regex.compile(
    rf"\b{DAY} (?:of )?{MONTH}(?: ?,? {YEAR})?|\b{MONTH} {DAY}(?: ?,? ?{YEAR})?|\b{MONTH},? (?:of )?{YEAR}"
    r"|(?<!\d)(?P<year>\d{4})-(?P<month>[01]\d)-(?P<day>[0-3]\d)(?!\d)"
    r"|(?:(?P<year>\d{3,4}) ?年 ?)?(?P<month>[01]?\d) ?月(?: ?(?P<day>[0-3]?\d) ?[日号])?"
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
SCALES = {"hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12, "bn": 1e9, "mn": 1e6}
SCALES |= {"千": 1e3, "万": 1e4, "萬": 1e4, "百万": 1e6, "千万": 1e7, "亿": 1e8, "億": 1e8, "万亿": 1e12}

# Dimension, size in its base unit, spellings.
UNIT_TABLE = [
    ("percent", 1, "%|percent|per cent"),
    ("points", 1, "percentage point|个百分点"),
    ("length", 1, "m|metre|meter|米"),
    ("length", 1e3, "km|kilometre|kilometer|公里|千米"),
    ("length", 1e-2, "cm|centimetre|centimeter|厘米"),
    ("length", 1e-3, "mm|millimetre|millimeter|毫米"),
    ("length", 0.3048, "ft|feet|foot|英尺"),
    ("length", 0.0254, "inch|inches|英寸"),
    ("length", 1609.344, "mi|mile|英里"),
    ("area", 1, "m2|square metre|square meter|平方米"),
    ("area", 1e6, "km2|square kilometre|square kilometer|平方公里|平方千米"),
    ("area", 2_589_988, "sq mi|square mile"),
    ("area", 1e4, "ha|hectare|公顷"),
    ("area", 4046.86, "acre"),
    ("mass", 1, "kg|kilogram|公斤|千克"),
    ("mass", 1e-3, "g|gram|克"),
    ("mass", 1e-6, "mg|milligram|毫克"),
    ("mass", 1e-9, "μg|mcg|microgram|微克"),
    ("mass", 1e3, "tonne|ton|吨"),
    ("mass", 0.453592, "lb"),
    ("volume", 1, "litre|liter|升"),
    ("volume", 1e-3, "ml|mL|millilitre|milliliter|毫升"),
    ("time", 1, "second|秒"),
    ("time", 60, "minute|min|分钟"),
    ("time", 3600, "hour|小时|个小时"),
    ("time", 86_400, "day|天"),
    ("time", 604_800, "week|周"),
    ("time", 2_629_800, "month|个月"),
    ("time", 31_557_600, "year|岁"),
    ("time", 315_576_000, "decade"),
    ("speed", 1, "km/h"),
    ("speed", 1.609344, "mph"),
    ("power", 1e3, "kW|kilowatt|千瓦"),
    ("power", 1e6, "MW|megawatt|兆瓦"),
    ("power", 1e9, "GW|gigawatt|吉瓦"),
    ("celsius", 1, "°C|° C|degrees Celsius|摄氏度"),
    ("fahrenheit", 1, "°F|° F|degrees Fahrenheit|华氏度"),
    ("dollar", 1, "$|dollar|USD|美元"),
    ("euro", 1, "€|euro|EUR|欧元"),
    ("sterling", 1, "£|GBP|英镑"),
    ("yuan", 1, "yuan|RMB|元"),
]
UNITS = {spelling: (dimension, size) for dimension, size, spellings in UNIT_TABLE for spelling in spellings.split("|")}
QUANTITY = regex.compile(
    r"(?P<sign>(?<![\w)%°.,] ?)[-−]|(?<=\p{L}{2} )[-−](?=\d))?(?P<unit>[$€£] ?)?(?P<percent>百分之)?"
    r"(?:(?<![\d.])(?P<digits>\d{1,3}(?:,\d{3}| 000)+(?:\.\d+)?|\d+(?:\.\d+)?)"
    r"|\b(?P<word>\L<words>)(?:-(?P<word>\L<words>))?\b"
    r"|(?P<han>[零〇一二两三四五六七八九十][零〇一二两三四五六七八九十百千万亿]{0,30}(?<!千(?=[米克瓦]))))"
    r"(?:多? ?(?!千[米克瓦])(?P<scale>\L<scales>)(?![a-z])){0,3}"
    r"(?:多?[ -]?(?P<unit>\L<units>)s?(?![A-Za-z]))?",
    # Spelt out, because ignoring case would also let in "FİVE".
    words=[spelling for word in NUMBER_WORDS for spelling in (word, word.title(), word.upper())],
    scales=list(SCALES),
    units=list(UNITS),
)
ROUGHLY = regex.compile(
    r"(?i)(about|around|roughly|approximately|nearly|almost|some|over|under|more than|less than|约|近|超过|~)\W{0,2}$"
)


@dataclass(frozen=True)
class Quantity:
    text: str
    value: float  # In the dimension's base unit.
    dimension: str | None
    size: float  # Of the unit it was written in.
    step: float  # What its last significant digit is worth.
    rough: bool
    incidental: bool  # "One of them", "first", 一些: more often grammar than a count.

    @property
    def is_year(self) -> bool:
        return self.dimension is None and self.text.isdigit() and 1000 <= self.value <= 2200

    def agrees_with(self, stated: "Quantity") -> bool:
        if max(abs(self.value), abs(stated.value)) == math.inf:
            return self.text == stated.text
        if self.dimension and stated.dimension and self.dimension != stated.dimension:
            return False
        if not (self.dimension and stated.dimension):
            mine, theirs, step = self.value / self.size, stated.value / stated.size, self.step / self.size
        else:
            mine, theirs, step = self.value, stated.value, self.step
        converted = bool(self.dimension and stated.dimension) and self.size != stated.size
        rounded = (
            (self.rough and not self.is_year)
            or converted
            or not self.text.split()[0][-1].isdigit()
            or "illion" in self.text
        )
        return math.isclose(mine, theirs, rel_tol=1e-14) or (
            rounded and abs(mine - theirs) <= min(step / 2, 0.05 * abs(theirs))
        )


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
    text = unicodedata.normalize("NFKC", text)
    days = [_day(match) for match in DATE.finditer(text)]
    rest = DATE.sub(" ; ", text)
    quantities = [_quantity(match, rest) for match in QUANTITY.finditer(rest)]
    return quantities, days


def dates_in(text: str) -> list[Day]:
    """Dates with a year, bare years included, in the order written."""
    quantities, days = figures_in(text)
    found = [day for day in days if day.year] + [Day(q.text, int(q.value)) for q in quantities if q.is_year]
    return sorted(found, key=lambda day: text.find(day.text))


def _day(match: regex.Match[str]) -> Day:
    month = match["month"].lower()
    number = int(month) if month.isdigit() else next(n for n, name in enumerate(MONTHS, 1) if name[:3] == month[:3])
    year, day = (int(match[part]) if match[part] else None for part in ("year", "day"))
    return Day(match[0], year, number, day)


def _quantity(match: regex.Match[str], text: str) -> Quantity:
    if digits := (match["digits"] or "").replace(",", "").replace(" ", ""):
        value = float(digits)
        whole, _, decimals = digits.partition(".")
        step = 10.0 ** (-len(decimals) if decimals else min(20, len(whole) - len(whole.rstrip("0"))))
    else:
        value = (
            _han_number(match["han"]) if match["han"] else sum(NUMBER_WORDS[w.lower()] for w in match.captures("word"))
        )
        step = 1
    scale = math.prod(SCALES[word] for word in match.captures("scale"))
    spelling = "%" if match["percent"] else (match.captures("unit") or [""])[0].strip()
    dimension, size = UNITS.get(spelling, (None, 1))
    if spelling in "$€£" and match.captures("unit")[1:] == ["m"]:
        scale *= 1e6
    vague = (match["word"] or "").lower() in ("one", *ORDINALS.split()) or len(match["han"] or "xx") == 1
    return Quantity(
        text=match[0].strip(),
        value=value * scale * size * (-1 if match["sign"] else 1),
        dimension=dimension,
        size=size,
        step=step * scale * size,
        rough=bool(ROUGHLY.search(text[max(0, match.start() - 16) : match.start()])),
        incidental=vague and not dimension and scale == 1,
    )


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
