"""The time that a report, a column or a question is about."""

import regex

YEAR = regex.compile(r"(?<![\d,.])(?:19|20)\d\d(?![\d]|[,.]\d)|(?<=(?i:FY) ?'?)\d\d(?!\d)")
QUARTER = regex.compile(r"(?i)(?<![a-z])Q[1-4](?!\d)|(?<!\d)[1-4]Q|quarter|\b(?:three|3) months|\b1[34] weeks|季度")
HALF = regex.compile(r"(?i)\b(?:six|6) months|\b2[67] weeks|half[- ]year|first half|\bH[12]\b|半年")
NINE_MONTHS = regex.compile(r"(?i)\b(?:nine|9) months|\b39 weeks|前三季度")
WHOLE_YEAR = regex.compile(
    r"(?i)\b(?:twelve|12) months|\b5[23] weeks|\byears? end|full[- ]year|\bannual|\bFY|全年|年度"
)
SPANS = {"nine months": NINE_MONTHS, "half": HALF, "quarter": QUARTER, "year": WHOLE_YEAR}
STATED = regex.compile(
    r"(?i)(?:(?:fiscal|financial|quarterly|\w{3,6} months?|\d\d weeks?) )?(?:year|period|quarter|months|weeks) "
    r"end(?:ed|ing) (?:on )?(?:\w{3,9} \d\d?,?|\d\d? \w{3,9},?|\w{3,9}) (?:19|20)\d\d"
    r"|(?:annual|interim|quarterly) report,? (?:for )?(?:19|20)\d\d(?:[-–/]\d\d(?:\d\d)?)?"
    r"|(?:19|20)\d\d(?:[-–/]\d\d(?:\d\d)?)? (?:annual|interim|quarterly) report"
    r"|(?:(?:first|second|third|fourth) quarter |Q[1-4] )?(?:fiscal|financial|full)[- ](?:year )?(?:19|20)\d\d"
    r"|(?:reporting|report) period:? .{0,40}(?:19|20)\d\d"
    r"|(?:19|20)\d\d ?年 ?(?:年度|半年度|度|第?[一二三四]季度)"
)


def years_in(text: str) -> set[int]:
    return {int(year) + 2000 * (len(year) == 2) for year in YEAR.findall(text)}


def span_of(text: str) -> str:
    """The shortest that it names: "Q4 of FY2023" is a quarter."""
    return next((span for span, pattern in SPANS.items() if pattern.search(text)), "")


def span_meant(text: str) -> str:
    """A bare year means the whole of it."""
    return span_of(text) or ("year" if years_in(text) else "")


def stated_period(opening: str) -> str:
    """What a document says that it covers, such as "fiscal year ended August 29, 2021"."""
    near_years = (opening[max(0, year.start() - 70) : year.end() + 20] for year in YEAR.finditer(opening))
    return next((match[0] for text in near_years if (match := STATED.search(text))), "")
