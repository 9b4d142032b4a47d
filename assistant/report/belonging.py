"""Whether a sentence belongs under a question of a report."""

from collections.abc import Sequence

from assistant.models.bounded import as_text
from assistant.models.prompts import Task
from assistant.run.state import RunState
from assistant.run.types import Claim, Excerpt
from assistant.steps.prose import is_of_one_study, without_pointers
from assistant.steps.research import Research

_DAM, _FISHING = "How did the dam harm the herring?", "How did fishing harm the herring?"
_KNOWN = "What is known of the {}?"


def _request(sentence: str, question: str) -> str:
    """The question comes last. Asked first, the model grants any sentence on its subject."""
    return f"Sentence: {sentence}\nQuestion: {question}\nDoes the sentence answer this question?"


BELONGS = Task(
    "Say whether the sentence answers the very question, so that a report would put it under that heading. One that "
    "only names the subject, is on another side of it, or says what a paper covers does not.",
    tuple(
        (_request(sentence, question if question.endswith("?") else _KNOWN.format(question)), f"Verdict: {verdict}")
        for question, sentence, verdict in (
            (_DAM, "Silt from the dam had buried most of the spawning gravel.", "yes"),
            (_DAM, "The dam supplies power to 9,000 homes.", "no"),
            (_FISHING, "This review discusses the effects of trawling and other fishing on herring.", "no"),
            (_FISHING, "Catches exceeded the advised quota in 9 of 12 years.", "yes"),
            (_FISHING, "Warmer water kills many herring eggs.", "no"),
            ("cost of barges", "Barges are slow, and low water can halt them.", "no"),
            ("cost of barges", "A tonne of grain goes 100 km by barge for about $3.", "yes"),
            ("speed of trains", "The train reached Orlen at noon on the 12th.", "no"),
            ("safety of trains", "Derailments have halved since 1990.", "yes"),
            ("emissions of barges", "The institute studies barges, trains, emissions and trade.", "no"),
            ("reliability of trains", "Trains are expected to carry more grain as fuel grows dearer.", "no"),
            ("reliability of barges", "Low water halted barges for 40 days in 2018.", "yes"),
        )
    ),
)


def best_of(state: RunState, claims: Sequence[Claim]) -> list[Claim]:
    """By how surely their evidence belongs. General statements come before what one study did, which does not bear
    shortening."""
    standing = {q: each.relevance for point in state.points or () for each in point.excerpts for q in each.quotes}
    return sorted(claims, key=lambda claim: (is_of_one_study(claim.quotes[:1]), -standing.get(claim.quotes[0], 0)))


def belonging(research: Research, question: str, excerpt: Excerpt) -> float:
    """The model's probability. The question may be a mere subject, such as "cost of barges"."""
    said = research.model.clip(as_text(without_pointers(excerpt.quotes[-1].text)), research.budget.quote)
    asked = question if question.endswith(("?", "？")) else _KNOWN.format(question)
    return research.model.choose(BELONGS.prompt(_request(said, asked), "Verdict:"), [" yes", " no"])[0]
