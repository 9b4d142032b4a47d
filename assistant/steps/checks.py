"""What a written sentence must pass before it counts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import regex

from assistant.language.identification import is_latin, language_of
from assistant.language.rows import Row
from assistant.language.terms import coverage, terms
from assistant.language.text import join_sentences
from assistant.language.translation import Message
from assistant.run.types import FACTUAL, Claim, Excerpt, Form, Quote
from assistant.steps.prose import (
    DANGLING,
    FIRST_PERSON,
    POINTER,
    first_clause,
    in_third_person,
    is_of_one_study,
    leans_on_the_unnamed,
    unconnected,
    without_pointers,
)
from assistant.steps.research import Research
from assistant.trust.checking import UNSAID
from assistant.trust.fidelity import (
    adds_a_cause,
    drops_a_standard,
    drops_its_year,
    invents_a_long_form,
    is_distorted,
    splits_a_figure,
)
from assistant.trust.hedges import hardens
from assistant.trust.modifiers import with_its_modifiers
from assistant.trust.numbers import changes_a_bound

COMMON_WORD = regex.compile(r"(?<![A-Za-z])[a-z]{5,}")
BENDS = (drops_a_standard, drops_its_year, changes_a_bound, splits_a_figure, hardens, invents_a_long_form)


@dataclass(frozen=True)
class Brief:
    """What the writer is asked for."""

    question: str
    form: Form
    excerpts: Sequence[Excerpt]
    sentences: int  # At most.
    said: Sequence[str] = ()  # What is not to be said again.
    is_for_a_report: bool = False  # Then it speaks in its own voice, and says whose a finding is.


def makes_a_point(research: Research, brief: Brief, claim: Claim) -> bool:
    """An echo of the question does not, unless that is one of yes or no. A title may be the very value asked for."""
    title = "" if brief.form in FACTUAL else research.state.sources[claim.sources[0]].title
    return brief.form == "yes_no" or bool(set(terms(claim.text)) - set(terms(f"{brief.question} {title}")))


def adds_nothing(research: Research, brief: Brief, claim: Claim) -> bool:
    """Entailment models let a true sentence pass with a clause from elsewhere hung on to it."""
    cited = " ".join(map(research.premise, claim.quotes))
    if language_of(claim.text) != language_of(_quotation(claim)):
        return True
    clauses = [clause for clause in claim.text.split(", ") if len(terms(clause)) > 2]
    needed = research.tuning.writing.grounded_from
    known = f"{brief.question} {cited} {in_third_person(cited)}"
    return all(coverage(text, known) >= needed for text in [claim.text, *clauses])


def holds_from_the_start(research: Research, brief: Brief, claim: Claim) -> bool:
    """Entailment models let a wrong main clause pass if the rest has the source's words, as reordering brings about."""
    clause = first_clause(claim.text) if brief.is_for_a_report and not claim.verbatim else ""
    return not clause or research.check(clause, claim.quotes, is_own=True).holds


def names_its_rows(research: Research, _brief: Brief, claim: Claim) -> bool:
    """Without its label, a figure of one region reads as that of the whole."""
    labels = [Row.of(quote.row).own_label for quote in claim.quotes if quote.row]
    comparable = [label for label in labels if terms(label) and is_latin(label) == is_latin(claim.text)]
    return all(coverage(label, claim.text) >= research.tuning.overlap.related for label in comparable)


def stands_alone(research: Research, brief: Brief, claim: Claim) -> bool:
    """A report's reader has neither the source's other sentences nor its figures."""
    leans = DANGLING.match(claim.text) or POINTER.search(claim.text) or FIRST_PERSON.match(claim.text)
    # Code says which study a paper's own method belongs to, and a mere change of wording leaves nothing unnamed.
    is_reworded = not leans_on_the_unnamed(claim.quotes[-1].text, research.state)
    is_unnamed = leans_on_the_unnamed(claim.text, research.state) and not (is_reworded or is_of_one_study(claim.quotes))
    return not (brief.is_for_a_report and (leans or is_unnamed))


def is_translated_whole(research: Research, brief: Brief, claim: Claim) -> bool:
    """A name or a unit may stay in Latin letters, but no common word of the source."""
    is_translation = research.state.language == "zh" and is_latin(_quotation(claim))
    return not (brief.is_for_a_report and is_translation and COMMON_WORD.search(claim.text))


def keeps_the_sense(research: Research, brief: Brief, claim: Claim) -> bool:
    """A report's sentence has no question above it to say what is compared, and its figures are passed on."""
    if brief.is_for_a_report and len(claim.quotes) > 1 and adds_a_cause(claim.text, _quotation(claim)):
        return False
    if brief.is_for_a_report and any(bend(claim.text, _quotation(claim)) for bend in BENDS):
        return False
    return not (research.tuning.is_weak and is_distorted(claim.text, _quotation(claim)))


# What is asked of a sentence beyond entailment, with what the reader is told if it fails.
SENTENCE_CHECKS: dict[Callable[[Research, Brief, Claim], bool], str] = {
    makes_a_point: Message("It makes no point of its own."),
    adds_nothing: UNSAID,
    holds_from_the_start: UNSAID,
    names_its_rows: UNSAID,
    stands_alone: Message("It leans on something that the reader has not seen."),
    is_translated_whole: Message("A word of it was left untranslated."),
    keeps_the_sense: Message("It does not keep the source's sense."),
}


def in_own_voice(brief: Brief, text: str, quote: Quote, known: str) -> str:
    """A draft as it is checked. A report's reader does not see the quotation, and so needs all that narrows it."""
    text = in_third_person(text, known)
    is_prose = brief.is_for_a_report and not quote.row
    return with_its_modifiers(text, unconnected(without_pointers(quote.text))) if is_prose else text


def checked(research: Research, brief: Brief, text: str, excerpts: Sequence[Excerpt]) -> Claim:
    claim = _entailed(research, text, [[quote for quote in each.quotes if not quote.is_code] for each in excerpts])
    for passes, reason in SENTENCE_CHECKS.items() if claim.holds else ():
        if not passes(research, brief, claim):
            return Claim(text=text, verdict="unsupported", reason=reason)
    return claim


def _entailed(research: Research, text: str, passages: list[list[Quote]]) -> Claim:
    """Of several passages, those are cited that each hold the sentence; failing that, each clause needs one."""
    everything = [quote for quotes in passages for quote in quotes]
    claims = [research.check(text, quotes, is_own=True) for quotes in passages]
    if len(passages) > 1 and not any(claim.holds for claim in claims):
        claims.append(research.check(text, everything, is_own=True))
    if not (holding := [claim for claim in claims if claim.holds]):
        return claims[0]
    cited = drawn_on(research, text, [quote for claim in holding for quote in claim.quotes], everything)
    return Claim(text=text, verdict="supported", quotes=cited, verbatim=holding[0].verbatim)


def drawn_on(research: Research, text: str, cited: list[Quote], quotes: list[Quote]) -> tuple[Quote, ...]:
    """`cited`, and the other quotations that the text took words from. The checker stops at one that satisfies it."""
    while True:
        lacking = set(terms(text)) - set(terms(" ".join(map(research.premise, cited))))
        best = max(quotes, key=lambda quote: len(lacking & set(terms(quote.text))))
        if len(lacking & set(terms(best.text))) < 2:
            return tuple(dict.fromkeys(cited))
        cited = [*cited, best]


def _quotation(claim: Claim) -> str:
    return join_sentences([quote.text for quote in claim.quotes])
