"""What a why, a how or a comparison needs beyond a fact: its evidence is a passage, and its wording matters."""

import numpy as np
import regex

from assistant.questions import names_in
from assistant.report.prose import can_stand_alone
from assistant.research import Research
from assistant.search.evidence import SECTION_FROM
from assistant.search.ranking import best_first, keyword_scores
from assistant.state import Round
from assistant.text import coverage, language_of, terms
from assistant.trust.fidelity import is_faithful
from assistant.values import Claim, Quote

BEHIND_THE_BEST = 0.9  # In standard deviations.
KEPT_FROM = 0.7  # The share of a quotation's terms. What a summary leaves out is often the reason.
DEFINITION = regex.compile(r"([^\s,]+ ){1,5}(is|was) an? (?!.*\b(because|due to|since|after)\b)")
ASKS_WHAT_IT_IS = regex.compile(r"(?i)^(what (is|are|was|were)|describe|tell me about|summari[sz]e)\b")


def to_the_point(research: Research, round_: Round) -> list[Quote]:
    """The round's best sentences. The ranker alone favours those that name the subject, whatever they say of it."""
    evidence, usable = research.evidence, list(filter(research.state.is_usable, round_.relevant))
    wants_a_definition = ASKS_WHAT_IT_IS.search(round_.query)
    telling = [q for q in usable if can_stand_alone(q) and (wants_a_definition or not DEFINITION.match(q.text))]
    if not (quotes := telling or usable):
        return []
    signals = np.array(
        [
            [evidence.worth(quote) for quote in quotes],
            [SECTION_FROM if quote.section is None else quote.section for quote in quotes],
            [evidence.closeness(quote, round_.query) for quote in quotes],
            keyword_scores(_point_of(round_.query), [f"{quote.place or ''} {quote.text}" for quote in quotes]),
        ]
    ).T
    merits = ((signals - signals.mean(axis=0)) / (signals.std(axis=0) + 1e-6)).mean(axis=1)
    return [quotes[n] for n in best_first(merits.tolist()) if merits[n] >= merits.max() - BEHIND_THE_BEST]


def keeps_the_sense(research: Research, claim: Claim) -> bool:
    """Whether it is true to its quotations, and neither drops what was asked about nor brings it in."""
    state, quoted = research.state, " ".join(quote.text for quote in claim.quotes)
    asked = {term for text in (state.question, *(r.query for r in state.chain())) for term in terms(_point_of(text))}
    is_translation = language_of(claim.text) != language_of(quoted)
    is_on_point = asked & set(terms(quoted)) == asked & set(terms(claim.text))
    is_whole = all(coverage(quote.text, claim.text) >= KEPT_FROM for quote in claim.quotes)
    return (is_translation or (is_on_point and is_whole)) and is_faithful(research.checker, claim.text, quoted)


def _point_of(question: str) -> str:
    for name in names_in(question):
        question = question.replace(name, " ")
    return question
