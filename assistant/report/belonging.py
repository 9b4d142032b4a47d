"""Whether a sentence belongs under a question of a report."""

from collections.abc import Sequence

import numpy as np

from assistant.models.bounded import as_text
from assistant.models.prompts import Task
from assistant.run.types import Claim, Excerpt, Quote
from assistant.search.ranking import best_first
from assistant.steps.prose import is_a_study, is_of_one_study, without_pointers
from assistant.steps.research import Research

_DAM, _FISHING = "How did the dam harm the herring?", "How did fishing harm the herring?"
_KNOWN = "What is known of the {}?"


def _request(sentence: str, question: str, does: str = "answer this question") -> str:
    """The question comes last. Asked first, the model grants any sentence on its subject."""
    return f"Sentence: {sentence}\nQuestion: {question}\nDoes the sentence {does}?"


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


def best_of(research: Research, claims: Sequence[Claim], question: str = "") -> list[Claim]:
    """By how surely their evidence belongs, and how well they answer the question. Without one they are of one theme,
    and those that are most like the rest sum it up best. A quotation, or what one study did, bears shortening less
    well than a general statement."""
    points, tuning = research.state.points or (), research.tuning.reports
    standing = {quote: each.relevance for point in points for each in point.excerpts for quote in each.quotes}
    is_particular = np.array([claim.verbatim or is_of_one_study(claim.quotes[:1]) for claim in claims])
    worth = np.array([standing.get(claim.quotes[0], 0) for claim in claims]) - tuning.study_penalty * is_particular
    if question and claims:
        bearing = research.evidence.relevance(question, [claim.quotes[-1].text for claim in claims])
        worth = worth + tuning.bearing_weight * np.array(bearing)
    elif len(claims) > 2:
        vectors = research.embedder.embed([claim.text for claim in claims])
        likeness = ((vectors @ vectors.T).sum(axis=1) - 1) / (len(claims) - 1)
        worth = worth + tuning.typical_weight * np.array(list(map(research.embedder.calibrated, likeness)))
    return [claims[n] for n in best_first(worth.tolist())]


def aboutness(research: Research, subject: str, quote: Quote) -> float:
    """The entailment model as a classifier of topics. It sees that "variability" is about reliability, which the
    language model denies. Only in English, as the checker of other languages grants too much."""
    is_english = research.state.language == "en"
    return research.checker.entailment(f"This is about {subject}.", quote.text) if is_english else 0


def touches(research: Research, subject: str, quote: Quote) -> bool:
    """True where that cannot be told."""
    return (
        research.state.language != "en" or aboutness(research, subject, quote) >= research.tuning.reports.touches_from
    )


class Judge:
    """For one report's questions. Each may be a mere subject, such as "cost of barges"."""

    def __init__(self, research: Research, questions: Sequence[str]) -> None:
        self._research, self._tuning = research, research.tuning.reports
        self._questions = [research.state.question, *questions]
        self._vectors: dict[tuple[str, str], np.ndarray] = {}

    def belonging(self, question: str, excerpt: Excerpt) -> float:
        """The model's probability. It is literal, and denies that fewer birds are a change in an ecosystem. So it is
        asked more loosely of a sentence that is on the user's subject, and nearer to this question than to any."""
        sure = self._asked(question, excerpt, "answer this question")
        if sure >= self._tuning.belongs_from or not self.is_on_the_subject(excerpt):
            return sure
        is_nearest = all(self._cosine(question, excerpt) >= self._cosine(other, excerpt) for other in self._questions)
        if not is_nearest or self.contrast(question, excerpt) < self._tuning.particular_from:
            return sure
        beyond = self._asked(question, excerpt, "give part of the answer") - self._tuning.part_from
        return self._tuning.belongs_from + beyond if beyond >= 0 else sure

    def contrast(self, question: str, excerpt: Excerpt) -> float:
        """How much nearer it is to the question than to the user's. The ranker goes by the words that those share,
        and thinks nothing of a sentence that lacks them, so the two take turns to propose sentences."""
        calibrated = self._research.embedder.calibrated
        return calibrated(self._cosine(question, excerpt)) - calibrated(self._cosine(self._questions[0], excerpt))

    def is_elsewhere(self, subject: str, question: str, excerpt: Excerpt) -> bool:
        """On another subject than the report's. Of a question on treating a disease, the model grants any sentence on
        that disease. A paper names its subject, if only in its title; other sources may be plainly on the question
        and leave it unsaid."""
        research, quote = self._research, excerpt.quotes[-1]
        if not subject or quote.row or research.hurry.is_set():
            return False
        if not is_a_study(research.state, quote.source) and self.contrast(question, excerpt) >= self._tuning.own_from:
            return False
        return not touches(research, subject, quote.model_copy(update={"text": research.premise(quote)}))

    def _asked(self, question: str, excerpt: Excerpt, does: str) -> float:
        model = self._research.model
        said = model.clip(as_text(without_pointers(excerpt.quotes[-1].text)), self._research.budget.quote)
        asked = question if question.endswith(("?", "？")) else _KNOWN.format(question)
        return model.choose(BELONGS.prompt(_request(said, asked, does), "Verdict:"), [" yes", " no"])[0]

    def is_on_the_subject(self, excerpt: Excerpt) -> bool:
        """Whether the search for the user's own question found its source."""
        return any(
            each.quotes[0].source == excerpt.quotes[0].source for each in self._research.state.rounds[0].excerpts
        )

    def _cosine(self, question: str, excerpt: Excerpt) -> float:
        quote = excerpt.quotes[-1]
        said = ": ".join(filter(None, [quote.place, quote.text]))
        return float(self._vector(question, "query") @ self._vector(said, "document"))

    def _vector(self, text: str, role: str) -> np.ndarray:
        if (text, role) not in self._vectors:
            self._vectors[text, role] = self._research.embedder.embed([text], role)[0]
        return self._vectors[text, role]
