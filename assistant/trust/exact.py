"""The checks that need no model: a claim's numbers, units, dates and names must stand in its evidence."""

import unicodedata

import regex

from assistant.language.figures import MONTHS, Day, Quantity, figures_in
from assistant.language.identification import is_latin, language_of
from assistant.language.questions import names_in
from assistant.language.terms import FUNCTION_WORDS, fold, words

LACKS_A_SUBJECT = regex.compile(
    r"(He|She|It|They|His|Her|Its|Their)\b|The \p{Ll}+ (is|was|are|were|has|had|\w+ed)\b|\p{Ll}"
)
ADJECTIVE = regex.compile(r"(an|ese|ish|i|ic|al|ist|ism|s)$")
POINTS_BACK = regex.compile(r"\b(?i:he|she|it|they|his|her|its|their)\b|\b[Tt]h(e|is) \p{Ll}")


def missing_figures(claim: str, evidence: str) -> list[str]:
    return [figure.text for figure, match in _matches(claim, evidence) if match is None]


def with_evidence_spelling(claim: str, evidence: str) -> str:
    """Entailment models cannot tell that 3.2亿 is 320 million, so a figure that agrees is spelt as in the evidence."""
    claim = unicodedata.normalize("NFKC", claim)
    for figure, match in _matches(claim, evidence):
        if isinstance(match, Quantity) and _kind(figure) == _kind(match) and figure.text != match.text:
            claim = regex.sub(rf"(?<![\d.,]){regex.escape(figure.text)}(?![.,]?\d)", match.text, claim, count=1)
    return claim


def with_other_figure(claim: str, evidence: str) -> list[str]:
    """The claim, with a figure that the evidence lacks swapped for one of its kind that the evidence gives."""
    claim = unicodedata.normalize("NFKC", claim)
    stated = [figure for kind in figures_in(evidence) for figure in kind if figure.text not in claim]
    lacking = [figure for figure, match in _matches(claim, evidence) if match is None]
    return [
        claim.replace(mine.text, other.text) for mine in lacking for other in stated if _kind(mine) == _kind(other)
    ][:2]


def _kind(figure: Quantity | Day) -> str | None:
    return "date" if isinstance(figure, Day) or figure.is_year else "word" if figure.incidental else figure.dimension


def _matches(claim: str, evidence: str) -> list[tuple[Quantity | Day, Quantity | Day | None]]:
    quantities, days = figures_in(claim)
    stated, stated_days = figures_in(evidence)
    stated += [year for day in stated_days if day.year for year in figures_in(str(day.year))[0]]
    # "1998–99" states 1999.
    for century, ending in regex.findall(r"\b(\d\d)\d\d ?[-–/] ?(\d\d)\b(?!-)", evidence):
        stated += figures_in(century + ending)[0]
    years = {quantity.value for quantity in stated if quantity.is_year}
    # "In 1986 … on 26 April": the year of a date may stand apart from it.
    stated_days += [
        Day(day.text, int(year), day.month, day.day) for day in stated_days if not day.year for year in years
    ]
    matches: list[tuple[Quantity | Day, Quantity | Day | None]] = []
    for quantity in quantities:
        agreeing = sorted(filter(quantity.agrees_with, stated), key=lambda match: match.text != quantity.text)
        if agreeing or not quantity.incidental:
            matches.append((quantity, next(iter(agreeing), None)))
    return matches + [(day, next(filter(day.agrees_with, stated_days), None)) for day in days]


def missing_names(claim: str, evidence: str, is_titled: bool) -> list[str]:
    """Across scripts a name is spelt differently, and is left to the entailment model."""
    if not (is_latin(claim) and is_latin(evidence)):
        return []
    known = set(words(evidence)) | set(words(evidence.replace(".", "")))
    initials = "".join(regex.findall(r"\b\p{Lu}", evidence)).lower()
    missing = [name for name in names_in(claim) if not _is_named(name, known, initials)]
    return [] if len(missing) == 1 and not is_titled and _leaves_its_subject_unnamed(evidence) else missing


def needs_title(claim: str, quotation: str) -> bool:
    """Whether only the source's title can say whom or what the quotation is about."""
    known = set(words(quotation))
    return (
        language_of(claim + quotation) != "en"
        or bool(LACKS_A_SUBJECT.match(quotation))
        or any(not known.issuperset(words(name)) for name in names_in(claim))
    )


def _leaves_its_subject_unnamed(evidence: str) -> bool:
    """As in "She taught…" or "The film was…". One name in the claim may then stand for that subject."""
    opening = evidence[:200]
    for name in names_in(opening):
        opening = opening.partition(name)[0]
    return bool(POINTS_BACK.search(opening))


def _is_named(name: str, known: set[str], initials: str) -> bool:
    parts = [part for part in words(name.replace(".", "")) if part not in FUNCTION_WORDS and part not in MONTHS]
    parts = [part for part in parts if not part[0].isdigit()]  # Those are the number check's.
    abbreviation = "".join(part[0] for part in parts)
    if len(parts) > 1 and abbreviation in known:
        return True

    def is_known(part: str) -> bool:
        shortened = part.upper() in name.replace(".", "") and part in initials
        # A shared beginning lets "Italian" stand for "Italy".
        stem = part[: max(4, len(part) - 3)]
        return (
            part in known or len(part) == 1 or shortened or (len(part) > 4 and any(w.startswith(stem) for w in known))
        )

    if any(_is_miscopied(part, known) for part in parts):
        return False
    found = [is_known(fold(part)) for part in parts]
    # A surname alone may stand for the whole name, unless the evidence gives it another first name.
    return all(found) or (found[-1] and sum(found) >= len(found) / 2)


def _is_miscopied(part: str, known: set[str]) -> bool:
    """As "Skarp" is of "Skarrow": it begins alike and then parts ways, and neither is the other's adjective."""
    near = [word for word in known if len(part) > 4 and word[:4] == part[:4]]
    return bool(near) and not any(
        word.startswith(part) or part.startswith(word) or ADJECTIVE.search(part) or ADJECTIVE.search(word)
        for word in near
    )
