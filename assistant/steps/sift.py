"""The model picks the sentences that answer. Shown whole passages, it restates their openings, whatever is asked."""

from collections.abc import Sequence

from assistant.models.bounded import as_text
from assistant.models.prompts import Task
from assistant.run.types import Excerpt, Quote
from assistant.steps.prose import DANGLING
from assistant.steps.research import Research

_WHY = "Why did the herring decline in Halvik Bay?"
_HOW = "What are the ways to prevent rust on steel piers?"
_WHETHER = "Does a bypass alter trade?"
HELPS = Task(
    "Say whether the sentence gives part of the answer to the question. Background on the subject does not.",
    tuple(
        (f"Question: {question}\nSentence: {sentence}", f"Answers: {verdict}")
        for question, sentence, verdict in (
            (_WHY, "Herring are an important fish in all northern seas.", "no"),
            (_WHY, "Silt from the dam had buried most of the spawning gravel.", "yes"),
            (_HOW, "Steel piers are widely used, and rust is a major challenge.", "no"),
            (_HOW, "Shipworm weakens oak piles within a decade.", "no"),
            (_HOW, "A zinc wax cut corrosion on test piles by 70%.", "yes"),
            (_WHETHER, "The aim was to evaluate the effect of a bypass on trade.", "no"),
            (_WHETHER, "Takings did not change.", "yes"),
            (_WHY, "We mapped the herring of Halvik Bay in 1972.", "no"),
            (_WHY, "Catches exceeded the advised quota in 9 of 12 years.", "yes"),
        )
    ),
)


def sifted(research: Research, question: str, most: int, excerpts: Sequence[Excerpt]) -> tuple[Excerpt, ...]:
    """The passages, best first, cut to `most` helpful sentences in all. Unchanged if none helps."""
    tuning = research.tuning.judging
    helps = {q: helpfulness(research, question, q) for each in excerpts for q in each.quotes if not q.is_code}
    bests = [max(each.quotes, key=lambda quote: helps.get(quote, 0)) for each in excerpts]
    # No passage gets a second sentence before each has had its first.
    ranked = sorted(helps, key=lambda quote: (quote not in bests, -helps[quote]))
    chosen = [quote for quote in ranked if helps[quote] >= tuning.helps_from][:most]
    if not chosen:
        return tuple(excerpts)
    cut = [_cut(each, chosen) for each in excerpts]
    return tuple(sorted((each for each in cut if each.quotes), key=lambda e: -max(helps.get(q, 0) for q in e.quotes)))


def helpfulness(research: Research, question: str, quote: Quote) -> float:
    sentence = research.model.clip(as_text(quote.text), research.budget.quote)
    prompt = HELPS.prompt(f"Question: {question}\nSentence: {sentence}", "Answers:")
    return research.model.choose(prompt, [" yes", " no"])[0]


def _cut(excerpt: Excerpt, chosen: Sequence[Quote]) -> Excerpt:
    """With the sentence that a chosen one leans on, and the listing that it introduces."""
    own = [quote for quote in excerpt.quotes if quote in chosen]
    leant_on, texts = [quote.before for quote in own if DANGLING.match(quote.text)], [quote.text for quote in own]
    kept = [q for q in excerpt.quotes if q in own or q.text in leant_on or (q.is_code and q.before in texts)]
    return excerpt.model_copy(update={"quotes": tuple(kept)})
