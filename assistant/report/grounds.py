"""Whether a sentence that sums up checked ones may stand. It is held against one of them at a time: given several, an
entailment model lets one's subject pass with another's predicate."""

from collections.abc import Sequence

import regex

from assistant.language.identification import language_of
from assistant.language.terms import coverage, holds_phrase, terms, words
from assistant.language.text import capitalised, join_sentences
from assistant.report.things import things_in
from assistant.run.types import Claim
from assistant.steps import checks
from assistant.steps.prose import DANGLING, is_of_one_study, leans_on_the_unnamed
from assistant.steps.research import Research
from assistant.trust.fidelity import (
    COMPARING,
    adds_a_comparison,
    adopts_an_opinion,
    cuts_a_qualifier,
    drops_a_count,
    drops_its_place,
    keeps_a_concession,
    widens_its_subject,
)
from assistant.trust.modifiers import with_its_modifiers

BENDS = (
    *checks.BENDS,
    adds_a_comparison,
    adopts_an_opinion,
    cuts_a_qualifier,
    drops_a_count,
    drops_its_place,
    keeps_a_concession,
    widens_its_subject,
)
VAGUE = frozenset(terms("affect alter impact influence"))  # True of any finding, and no news.
FILLER = "change expected likely"  # No news by themselves.
THE_STUDY = regex.compile(r"(?i)\bthe (?:same )?(?:authors|researchers|study|paper)\b(?! of| by| “)")


def inference(text: str, premises: Sequence[Claim]) -> Claim:
    quotes = tuple(dict.fromkeys(quote for claim in premises for quote in claim.quotes))
    return Claim(text=text, verdict="inference", quotes=quotes)


def makes_a_point(text: str, question: str) -> bool:
    return bool(set(terms(text)) - set(terms(f"{question} {FILLER}"))) and VAGUE.isdisjoint(terms(text))


def as_a_sentence(research: Research, clause: str, premises: Sequence[Claim]) -> str:
    """With the modifiers of the premise that has most of its words. Its first word may lose its capital again."""
    research.common_words.update(clause.split()[:1])
    nearest = max((each.text for each in premises), key=lambda said: coverage(clause, said))
    return with_its_modifiers(capitalised(clause), nearest)


def is_bent(text: str, premise: str) -> bool:
    return any(bends(text, premise) for bends in BENDS)


def follows(research: Research, text: str, premise: Claim, beside: str = "") -> bool:
    """It may take words from the findings `beside`, which have the same subject."""
    tuning, worded = research.tuning.reports, f"{premise.text} {beside}"
    if coverage(text, worded) < tuning.grounded_from or is_bent(text, premise.text):
        return False
    known = " ".join([worded, research.state.question, *research.state.topics])
    if coverage(text, known) < tuning.accounted_from:
        return False  # The rest may be another finding's.
    named = set(things_in(research.state, premise.text, ""))
    if not all(each in named or holds_phrase(premise.text, each) for each in things_in(research.state, text, "")):
        return False  # The checker lets a thing pass for its cause or its effect.
    return is_entailed(research, text, premise.text) and _follows_from_its_source(research, text, premise)


def is_entailed(research: Research, text: str, premise: str) -> bool:
    judgement = research.checker.judge(text, premise)
    return judgement.verdict == "supported" and judgement.support >= research.tuning.reports.follows_from


def _follows_from_its_source(research: Research, text: str, premise: Claim) -> bool:
    """Two small steps away from a quotation may make a large one. Across languages that cannot be told."""
    own = [quote for quote in premise.quotes if quote.source == premise.sources[0] and not quote.row]
    quoted = join_sentences([research.premise(own[0]), *(quote.text for quote in own[1:])]) if own else ""
    is_told = quoted and language_of(quoted) == language_of(text) == "en"
    return not is_told or research.checker.entailment(text, quoted) >= research.tuning.checking.sure_from


def grounds_within(research: Research, text: str, findings: Sequence[Claim]) -> list[Claim]:
    """Of a paragraph on one compared thing. It must follow from them all together too."""
    whole = join_sentences([each.text for each in findings])
    if research.checker.entailment(text, whole) < research.tuning.reports.follows_from:
        return []
    return [each for each in findings if follows(research, text, each, whole)]


def grounds_for(research: Research, text: str, premises: Sequence[Claim]) -> list[Claim]:
    """All that it follows from. What is said of several compared things must hold of each, unless a source says it."""
    found = [each for premise in premises for each in _held_by(research, text, premise)]
    things = [thing for thing in things_in(research.state, text, "") if thing.lower() in text.lower()]
    if found or len(things) < 2 or COMPARING.search(text):
        return found
    predicate = text[max(text.lower().index(thing.lower()) + len(thing) for thing in things) :]
    subject = text.removesuffix(predicate)
    if coverage(subject, " ".join(things)) < 1:
        return []
    sides = [grounds_for(research, capitalised(thing) + predicate.replace(" all ", " "), premises) for thing in things]
    return [premise for side in sides for premise in side] if all(sides) else []


def _held_by(research: Research, text: str, premise: Claim) -> list[Claim]:
    """A paper's result is read with the sentence that says what was done."""
    if follows(research, text, premise):
        return [premise]
    own = (f.claim for f in research.state.standing_findings() if f.claim.sources[:1] == premise.sources[:1])
    opening = next((claim for claim in own if is_of_one_study(claim.quotes)), premise)
    both = inference(join_sentences([opening.text, premise.text]), [opening, premise])
    is_needed = opening.text != premise.text and not follows(research, text, opening)
    return [opening, premise] if is_needed and follows(research, text, both) else []


def is_its_own(research: Research, text: str, said: Sequence[str], may_copy: bool = False) -> bool:
    """Whether it is new, and can be read away from its findings."""
    is_said = not may_copy and any(words(text) == words(claim.text) for claim in research.state.written())
    is_copy = any(min(coverage(text, each), coverage(each, text)) >= research.tuning.overlap.contains for each in said)
    is_foreign = (language_of(text) == "zh") != (research.state.language == "zh")
    leans = DANGLING.match(text) or leans_on_the_unnamed(text, research.state) or THE_STUDY.search(text)
    return not (is_said or is_copy or is_foreign or leans)
