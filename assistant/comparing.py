"""Comparisons made by code. With both facts in front of it, a small model still compares no better than a coin."""

import re
from collections.abc import Sequence
from itertools import pairwise

from assistant.questions import mentions, names_in
from assistant.text import terms
from assistant.trust.figures import dates_in, figures_in
from assistant.values import Claim

EARLIER = re.compile(r"(?i)\b(first|earl(y|ier|iest)|old(er|est)|elder|sooner|before)\b|[更较最]早|先|年长|更老")
LATER = re.compile(r"(?i)\b(last|lat(er|est)|(young|new)(er|est)|recent(ly)?|after)\b|[更较最][晚新]|年轻")
MORE = re.compile(
    r"(?i)\b(more|most|(larg|bigg|high|tall|long|great|deep|wid|heavi|fast)(er|est))\b|[更较最][多大高长深重快]"
)
LESS = re.compile(r"(?i)\b(less|least|(few|small|low|short|light|slow|cheap)(er|est))\b|[更较最][少小低短浅轻慢矮]")
BOTH = re.compile(r"(?i)(are|were|do|did|have|can)\b.*\bboth\b")
SAMENESS = re.compile(r"(?i)\bsame ([a-z]+(?: of [a-z]+)?)|(?:同一个?|相同的)(\w{1,4}?)(?:吗|[？?]|$)")


def sides_of(things: Sequence[str], claims: Sequence[Claim], titles: Sequence[str]) -> list[list[Claim]]:
    """The findings about each thing: those that name it, and those about whatever these led to."""
    sides: list[list[Claim]] = [[] for _ in things]
    for claim, title in zip(claims, titles, strict=True):
        about = [n for n, thing in enumerate(things) if mentions(claim.text, thing)]
        about = about or [n for n, thing in enumerate(things) if mentions(title, thing)]
        names = [title, *names_in(claim.text)[:1]]
        led_from = [n for n, side in enumerate(sides) if any(mentions(c.text, name) for c in side for name in names)]
        if len(owners := about or led_from) == 1:
            sides[owners[0]].append(claim)
    return sides


def compare(question: str, things: Sequence[str], sides: Sequence[Sequence[Claim]]) -> int | None:
    """Which of two sides the question's comparative picks, or None if their values cannot be compared."""
    for thing in things:  # "First" or "Young" in a name is no comparative.
        question = question.replace(thing, " ")
    # A value must come from the last finding: an earlier one is about a step on the way there.
    last = [_without(side[-1].text, things) if side else "" for side in sides]
    earlier, later, more, less = (bool(rule.search(question)) for rule in (EARLIER, LATER, MORE, LESS))
    if earlier != later:
        quoted = [_without(side[-1].quotes[0].text, things) if side and side[-1].quotes else "" for side in sides]
        dates = [dates_in(text) or dates_in(fuller) for text, fuller in zip(last, quoted, strict=True)]
        if not all(dates):
            return None
        # Of a life's two dates, the question may mean the second.
        first, second = (
            days[-1 if re.search(r"(?i)\b(die[ds]?|death)\b|去世|逝世", question) else 0].parts for days in dates
        )
        known = [(a, b) for a, b in zip(first, second, strict=True) if a and b and a != b]
        return int((known[0][0] < known[0][1]) != earlier) if known else None
    if more != less:
        amounts = [[q for q in figures_in(text)[0] if not q.is_year and not q.incidental] for text in last]
        for one in amounts[0]:
            for other in amounts[1]:
                if one.dimension == other.dimension and one.value != other.value:
                    return int((one.value > other.value) != more)
    return None


def shared_attribute(question: str) -> str | None:
    """What a question such as "… the same country?" asks two things to share."""
    match = SAMENESS.search(question)
    return match and (match[1] or match[2])


def of_each(question: str) -> dict[str, str]:
    """For "Are A and B both red?", the statements "A is red." and "B is red." by their subjects."""
    match, names = BOTH.match(question), names_in(question)
    pairs = [(a, b) for a, b in pairwise(names) if re.search(f"{re.escape(a)},? and (the )?{re.escape(b)}", question)]
    if not match or not pairs:
        return {}
    rest = re.sub(r"\bboth\b", "", question.partition(pairs[0][1])[2]).strip(" ,?")
    verb = {"are": "is", "were": "was", "do": "does", "have": "has"}.get(match[1].lower(), match[1].lower())
    return {name: f"{name} {verb} {rest}." for name in pairs[0]} if rest else {}


def are_alike(one: str, other: str) -> bool:
    return bool(set(terms(one)) & set(terms(other))) and not (
        set(terms(one)) - set(terms(other)) and set(terms(other)) - set(terms(one))
    )


def _without(text: str, things: Sequence[str]) -> str:
    for thing in things:
        text = re.sub(re.escape(re.sub(r" ?\(.*?\)", "", thing)), " ", text, flags=re.I)
    return text
