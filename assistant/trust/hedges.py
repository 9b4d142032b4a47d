"""Whether a claim states as a fact what its evidence only thinks possible, plans or puts in someone's mouth."""

import regex

from assistant.language.terms import coverage, terms
from assistant.language.text import sentences

HEDGE = regex.compile(
    r"\b(may|(?i:might|could|possibl[ey]|potential(ly)?|perhaps|probably|likely|alleg\w+|reportedly|claim(s|ed)|suspect\w*"
    r"|rumou?r\w*|myth|accus\w+|suggest\w*|(agree[ds]?|plan(s|ned)?|propose[ds]|intend(s|ed)|expect(s|ed)) to))\b"
    r"|可能|或许|也许|或将|疑似|涉嫌|据称|据传|声称|指控|传闻|谣言|计划|预计"
)
# These too keep a statement short of a fact.
GUARD = regex.compile(r"\b(?:can|risks?|threat\w*|believed|thought|expected|projected|predict\w*|estimated)\b")
RESERVE = regex.compile(rf"{HEDGE.pattern}|\b(?:appear(?:s|ed)?|seem(?:s|ed)?|attributed|believed|thought) to\b")
HEDGED_WORDS = 3


def drops_a_hedge(claim: str, evidence: str) -> bool:
    """Only the sentence nearest to the claim counts. This is a suspicion, since the hedge may be on another clause."""
    nearest = max(sentences(evidence), key=lambda sentence: coverage(claim, sentence), default="")
    return bool(HEDGE.search(nearest)) and not HEDGE.search(claim)


def hardens(claim: str, quotation: str) -> bool:
    """Whether it takes up the very words that are hedged, with no hedge of its own. One that it has from the quotation
    does not count: “may threaten” is not “threatens”."""
    if RESERVE.search(claim) or any(guard[:5] not in quotation for guard in GUARD.findall(claim)):
        return False
    hedged = (terms(quotation[hedge.end() :])[:HEDGED_WORDS] for hedge in RESERVE.finditer(quotation))
    return any(set(each) & set(terms(claim)) for each in hedged)
