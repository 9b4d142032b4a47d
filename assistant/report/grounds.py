"""Whether a sentence that sums up checked ones follows from them, and from which."""

from collections.abc import Sequence

import regex

from assistant.language.questions import mentions, names_in, possible_names_in
from assistant.language.terms import FUNCTION_WORDS, coverage, terms
from assistant.run.types import Claim
from assistant.steps.research import Research
from assistant.trust.fidelity import (
    COMPARING,
    adds_a_cause,
    adds_a_comparison,
    adopts_an_opinion,
    cuts_a_qualifier,
    drops_a_standard,
    drops_its_year,
    widens_its_subject,
)
from assistant.trust.hedges import drops_a_hedge
from assistant.trust.numbers import changes_a_bound

JOINT = regex.compile(
    r"((?:[,;] (?:and|but|while|whereas|though|although|yet|which|with)\b|;|,(?= (?:\w+ly )?\w+ing )) |[，；])"
)
STATEMENTS = regex.compile(r"[,;] (?:and|but|while|whereas|though|although|yet) |; |[，；]")
BENDS = (
    adds_a_cause,
    adds_a_comparison,
    adopts_an_opinion,
    drops_a_standard,
    drops_a_hedge,
    changes_a_bound,
    drops_its_year,
    widens_its_subject,
)


def inference(text: str, premises: Sequence[Claim]) -> Claim:
    quotes = tuple(dict.fromkeys(quote for claim in premises for quote in claim.quotes))
    return Claim(text=text, verdict="inference", quotes=quotes)


def follows(research: Research, text: str, premise: Claim) -> bool:
    is_bent = any(bends(text, premise.text) for bends in (cuts_a_qualifier, *BENDS))
    return not is_bent and _is_entailed(research, text, premise.text)


def shared_by(research: Research, text: str, premises: Sequence[Claim]) -> list[Claim]:
    """Several that each hold the text, or that hold it together, or none. What one alone says sums nothing up."""
    each = [claim for claim in premises if follows(research, text, claim)]
    several = each if len(each) > 1 else _holding(research, text, premises)
    return several if len(several) > 1 else []


def held_by(research: Research, text: str, premises: Sequence[Claim]) -> list[Claim]:
    """Several, or else one."""
    return shared_by(research, text, premises) or [claim for claim in premises if follows(research, text, claim)]


def _holding(research: Research, text: str, premises: Sequence[Claim]) -> list[Claim]:
    """As few as hold the text, or none. One word in common is mostly chance."""
    tried = (_drawn_on(text, premises, fewest) for fewest in (2, 1))
    return next((drawn for drawn in tried if drawn and _follows_from_all(research, text, drawn)), [])


def _drawn_on(text: str, premises: Sequence[Claim], fewest: int) -> list[Claim]:
    """Those that give it so many words which no other has given."""
    lacking, drawn = set(terms(text)), list[Claim]()
    while True:
        best = max(premises, key=lambda claim: len(lacking.intersection(terms(claim.text))))
        if len(lacking.intersection(terms(best.text))) < fewest:
            return [claim for claim in premises if claim in drawn]
        lacking -= set(terms(best.text))
        drawn.append(best)


def _follows_from_all(research: Research, text: str, premises: Sequence[Claim]) -> bool:
    """Against several premises at once, an entailment model lets one's subject pass with another's predicate. So each
    statement must also follow from one source's, and each clause from those that may speak for it."""
    texts, names = [claim.text for claim in premises], list[str]()
    if not _is_entailed(research, text, " ".join(texts), research.tuning.reports.joined_from):
        return False
    by_source = {" ".join(c.text for c in premises if c.sources == claim.sources) for claim in premises}
    for statement in STATEMENTS.split(text):
        apt = texts if COMPARING.search(statement) else list(by_source)  # What is compared stands in a single one.
        if not any(_is_entailed(research, statement, said) for said in apt):
            return False
    for clause in JOINT.split(text)[::2]:
        names = (possible_names_in if _opens_with_a_name(research, clause) else names_in)(clause) or names
        # They have its names, or the last names before it, and no hedge that it lacks.
        apt = [each for each in texts if not names or any(mentions(each, name) for name in names)]
        apt = [each for each in apt if not any(bends(clause, each) for bends in BENDS)]
        grounds = apt if any(map(str.isdigit, clause)) else [" ".join(apt)]  # A figure stands in a single one.
        if grounds != [" ".join(texts)] and not any(_is_entailed(research, clause, each) for each in grounds):
            return False
    return True


def _is_entailed(research: Research, text: str, evidence: str, needed: float = 0) -> bool:
    tuning = research.tuning.reports
    if coverage(text, evidence) < tuning.grounded_from:
        return False
    judgement = research.checker.judge(text, evidence)
    return judgement.verdict == "supported" and judgement.support >= max(needed, tuning.follows_from)


def _opens_with_a_name(research: Research, clause: str) -> bool:
    """One that the sources capitalise within a sentence too, and never leave small."""
    first, texts = clause.partition(" ")[0].removesuffix("'s"), [quote.text for quote in research.state.evidence()]
    if first.lower() in FUNCTION_WORDS or any(first.lower() in text.split() for text in texts):
        return False
    return any(first in name.split() for text in texts for name in names_in(text))
