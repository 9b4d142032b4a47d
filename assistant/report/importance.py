"""How much a sentence matters to a question. The ranker knows only whether it has the question's words, and rates a
paper's apparatus or a star's spectral class above what was found."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import combinations, product
from statistics import fmean

import numpy as np

from assistant.language.terms import words
from assistant.models.bounded import as_text
from assistant.models.prompts import Task
from assistant.report.abbreviations import abbreviations, spelt_out
from assistant.report.scope import setting_of
from assistant.report.sections import known_of
from assistant.run.state import RunState
from assistant.run.types import Claim, Excerpt, Quote
from assistant.search.ranking import best_first
from assistant.steps.prose import is_a_study, is_of_one_study, unconnected, without_pointers
from assistant.steps.research import Research
from assistant.trust.fidelity import measures_in
from assistant.trust.hedges import HEDGE

# Without examples, which make the model either literal or indiscriminate.
MATTERS = Task("You are an editor who picks sentences for a research report.", ())
SUREST = 0.997


def importance(research: Research, question: str, excerpt: Excerpt) -> float:
    """In log-odds. Without the model, the ranker decides."""
    quote = excerpt.quotes[-1]
    if research.tuning.is_weak or research.hurry.is_set():
        return min(quote.relevance - research.tuning.retrieval.relevant_from, _log_odds(1))
    asked = f'Would this sentence be an important point in a report on "{question}"?'
    # Asked that of a comparison, the model takes any news of a thing, and misses the setting.
    if excerpt.things and setting_of(research.state):
        asked = (
            f'Does this sentence help to answer the question "{as_text(known_of(research.state, excerpt.things[0]))}"?'
        )
    return granted(research, f"Sentence: {shown(research, quote)}", asked)


def granted(research: Research, text: str, asked: str) -> float:
    """In log-odds. The question comes last. Asked first, the model grants any text on its subject."""
    prompt = MATTERS.prompt(f"{text}\n\n{asked} Answer yes or no.")
    return _log_odds(research.model.choose(prompt, ["Yes", "No"])[0])


def standing(research: Research, excerpt: Excerpt, matters: float) -> float:
    """For ordering sentences. Of two that matter alike, the fuller is more often clear by itself. One that measures
    compared things against each other is rare, and is what was asked for."""
    tuning, quote = research.tuning.reports, excerpt.quotes[-1]
    fullness = math.log(min(len(words(quote.text)), tuning.full_words) / tuning.full_words)
    matters += tuning.ranking_worth * (len(excerpt.things) > 1)
    return round(matters + tuning.fullness_weight * fullness + tuning.fit_weight * excerpt.relevance, 2)


def best_of(research: Research, claims: Sequence[Claim], question: str = "") -> list[Claim]:
    """By the standing of their evidence. Those that are most like the rest sum it up best, and a general statement
    does so better than one study's result or what someone suggests. To answer a question, it counts how well they do,
    and how many sentences bear them out."""
    tuning, excerpts = research.tuning.reports, map(research.state.excerpt_of, claims)
    worth = np.array([each.relevance if each else 0.0 for each in excerpts])
    worth -= tuning.particular_penalty * np.array([_is_particular(research.state, claim.quotes[0]) for claim in claims])
    if question and claims:
        fits = np.array(research.evidence.relevance(question, [claim.text for claim in claims]))
        worth += tuning.answer_weight * fits + tuning.support_weight * np.log([len(claim.quotes) for claim in claims])
    if len(claims) > 2:
        vectors = research.embedder.embed([claim.text for claim in claims])
        likeness = ((vectors @ vectors.T).sum(axis=1) - 1) / (len(claims) - 1)
        worth += tuning.typical_weight * np.array(list(map(research.embedder.calibrated, likeness)))
    return [claims[n] for n in best_first(worth.tolist())]


def _is_particular(state: RunState, quote: Quote) -> bool:
    """A paper's figures are those of its own experiment, though it may not say “we”."""
    is_a_result = measures_in(quote.text) and is_a_study(state, quote.source)
    return bool(is_a_result or is_of_one_study([quote]) or HEDGE.search(quote.text))


def counterparts(research: Research, sides: Sequence[Sequence[Claim]]) -> Sequence[Claim]:
    """One of each side's best findings: those that are most alike, and so measure their things in the same way. What
    has a figure can be weighed against another."""
    tuning, offered = research.tuning.reports, [side[: research.tuning.reports.matched] for side in sides]
    claims = [claim for side in offered for claim in side]
    vectors = research.embedder.embed([claim.text for claim in claims])
    ranks = [rank for side in offered for rank in range(len(side))]

    @cache
    def likeness(one: int, other: int) -> float:
        shares_a_unit = bool(measures_in(claims[one].text) & measures_in(claims[other].text))
        return (
            research.embedder.calibrated(float(vectors[one] @ vectors[other])) + tuning.same_unit_worth * shares_a_unit
        )

    def worth(chosen: Sequence[int]) -> float:
        alike = fmean(likeness(*pair) for pair in combinations(chosen, 2))
        return alike - tuning.rank_penalty * fmean(ranks[n] for n in chosen)

    return [claims[n] for n in max(product(*(map(claims.index, side) for side in offered)), key=worth)]


def measured_alike(research: Research, sides: Sequence[Sequence[Claim]]) -> bool:
    """A unit is not enough: percentages may be of anything."""
    texts = [claim.text for claim in counterparts(research, sides)]
    vectors = research.embedder.embed(texts)
    are_alike = research.embedder.calibrated(float((vectors @ vectors.T).min())) >= research.tuning.reports.alike_from
    return are_alike and bool(set.intersection(*map(measures_in, texts)))


def shown(research: Research, quote: Quote) -> str:
    text = spelt_out(unconnected(without_pointers(quote.text)), abbreviations(research.state))
    return research.model.clip(as_text(text), research.budget.quote)


def _log_odds(probability: float) -> float:
    return math.log((probability + 1 - SUREST) / (2 - SUREST - probability))
