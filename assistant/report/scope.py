"""What a report is about: its subject, or the setting in which it compares things ("as sources of electricity")."""

from collections.abc import Sequence
from functools import cached_property
from heapq import nlargest
from itertools import dropwhile, takewhile

from assistant.language.terms import FUNCTION_WORDS, coverage
from assistant.models.prompts import Task
from assistant.report.abbreviations import abbreviations, spelt_out
from assistant.run.state import RunState
from assistant.run.types import Quote
from assistant.steps.research import Research

SPEAK_FOR_A_SOURCE = 4  # Its best sentences.
SUBJECT_TOKENS = 8
SUBJECT = Task(
    "Name the subject of the question in one or two of its own words: the thing that the whole answer must be about.",
    (
        ("Why did the Corvane dynasty fall, and what followed?", "Corvane dynasty"),
        ("How can old steel piers be repainted cheaply?", "repainting"),
        ("How do zinc coatings protect steel piers, and what do they cost?", "zinc coatings"),
        ("How are vaccines for Brill syndrome tested?", "testing"),
        ("What does warmer water do to herring stocks?", "herring stocks"),
    ),
)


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


def whole_setting(setting: str, named: Sequence[str], question: str) -> str:
    """The model may keep only its last words: "sea" of "as ways to cross the sea". It begins with the first
    preposition after what else the question names."""
    before = question[: question.lower().rfind(setting.lower())]
    ends = [before.lower().rfind(each.lower()) + len(each) for each in named if each.lower() in before.lower()]
    if not (setting and ends) or setting.split()[0].lower() in FUNCTION_WORDS:
        return setting
    return " ".join([*dropwhile(lambda word: word not in FUNCTION_WORDS, before[max(ends) :].split()), setting])


def setting_of(state: RunState) -> str:
    return " ".join(dropwhile(FUNCTION_WORDS.__contains__, state.compared.setting.split() if state.compared else ()))


class Scope:
    """Of a question on treating a disease, the model finds any good sentence on that disease important."""

    def __init__(self, research: Research) -> None:
        self._research = research
        self.has_many_sources = len(research.state.sources) >= research.tuning.reports.surveyed

    @cached_property
    def subject(self) -> str:
        """Empty where the checker could not tell what is about it."""
        research, question = self._research, self._research.transcript.question(None)
        if research.state.language != "en" or research.tuning.is_weak or research.hurry.is_set():
            return ""
        named = research.model.unseen(SUBJECT.prompt(question), SUBJECT_TOKENS).rstrip(".")
        # The checker finds nothing about a long subject but what names all of it.
        named = " ".join(takewhile(lambda word: word not in FUNCTION_WORDS, named.removeprefix("the ").split()))
        return named if coverage(named, question) else ""

    def holds(self, quote: Quote) -> bool:
        """A source on the subject does not name it in every sentence. A comparison has its things instead."""
        research = self._research
        # A few sources are all on the subject, or they would not have been chosen.
        if (
            not self.has_many_sources
            or research.state.compared
            or quote.row
            or research.hurry.is_set()
            or not self.subject
        ):
            return True
        return touches(research, self.subject, self._titled(quote)) or any(
            aboutness(research, self.subject, self._titled(each)) >= research.tuning.reports.about_from
            for each in self._best_of(quote.source)
        )

    def _titled(self, quote: Quote) -> Quote:
        return quote.model_copy(
            update={"text": spelt_out(self._research.premise(quote), abbreviations(self._research.state))}
        )

    def _best_of(self, source: int) -> list[Quote]:
        own = (quote for round_ in self._research.state.rounds for quote in round_.relevant if quote.source == source)
        distinct = {quote.text: quote for quote in sorted(own, key=lambda quote: quote.relevance)}
        return nlargest(SPEAK_FOR_A_SOURCE, distinct.values(), key=lambda quote: quote.relevance)
