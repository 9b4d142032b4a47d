"""Assigns the evidence to the report's sections, each quotation to one, before anything is written."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from assistant.report.writing import can_stand_alone, is_fresh
from assistant.research import Research
from assistant.search.evidence import CONVINCING_FROM
from assistant.state import Round
from assistant.text import FORECAST, coverage, language_of, terms
from assistant.values import Quote

# The ranker's log-odds. Below these a section would be padded, not informed.
ANSWERED_FROM = -2.0  # For a search's best sentence.
WORTH_WRITING_FROM = -3.5
FAR_BEHIND = 0.6  # In standard deviations below the average candidate.
REUSE_PENALTY = 0.15  # For each time that its source is already cited.


class Outline:
    def __init__(self, research: Research, already_said: Sequence[Quote]) -> None:
        self._research = research
        self._taken = list(already_said)

    def take(self, rounds: Sequence[Round], most: int, forecasts_only: bool = False) -> list[Quote]:
        """The best unused quotations of these rounds, spread over sources, in an order that reads on."""
        merit = self._merits(rounds)
        pool = [q for q in merit if merit[q] > -FAR_BEHIND and (not forecasts_only or FORECAST.search(q.text))]
        chosen: list[Quote] = []
        while pool and len(chosen) < most:
            uses = Counter(quote.source for quote in self._taken)
            pool.sort(key=lambda quote: merit[quote] - REUSE_PENALTY * uses[quote.source])
            if is_fresh((best := pool.pop()).text, [quote.text for quote in self._taken]):
                chosen.append(best)
                self._taken.append(best)
        return _threaded(chosen)

    def _merits(self, rounds: Sequence[Round]) -> dict[Quote, float]:
        state = self._research.state
        found = [
            (quote, round_.query)
            for round_ in filter(self._is_answered, rounds)
            for quote in round_.relevant
            if quote.relevance >= _needed(quote, round_) and state.is_usable(quote) and can_stand_alone(quote)
        ]
        if not found:
            return {}
        signals = np.array([self._signals(quote, topic) for quote, topic in found])
        standardised = (signals - signals.mean(axis=0)) / (signals.std(axis=0) + 1e-6)
        return {quote: merit for (quote, _), merit in zip(found, standardised.mean(axis=1).tolist(), strict=True)}

    def _is_answered(self, round_: Round) -> bool:
        """Sentences about the report's subject, with none of the words that set this query apart, answer nothing."""
        own = set(terms(round_.query)) - set(terms(self._research.state.question))
        return any(quote.relevance >= ANSWERED_FROM for quote in round_.relevant) and (
            round_.topic is None
            or not own
            or any(own & set(terms(q.text)) or q.relevance >= CONVINCING_FROM for q in round_.relevant)
        )

    def _signals(self, quote: Quote, topic: str) -> list[float]:
        """How well it answers, how near it is to the report's subject and to the section's, and whether it has the
        words that set the section apart."""
        question, evidence = self._research.state.question, self._research.evidence
        own_words = (set(terms(topic)) - set(terms(question))) & set(terms(quote.text))
        return [
            evidence.worth(quote),
            evidence.closeness(quote, question),
            evidence.closeness(quote, topic),
            len(own_words),
        ]


def _needed(quote: Quote, round_: Round) -> float:
    return WORTH_WRITING_FROM if language_of(quote.text) == language_of(round_.query) else CONVINCING_FROM


def _threaded(quotes: list[Quote]) -> list[Quote]:
    """The best first, and after each the one most like it."""
    ordered, rest = quotes[:1], quotes[1:]
    while rest:
        last = ordered[-1]
        ordered.append(
            max(rest, key=lambda quote: coverage(quote.text, last.text) + 0.2 * (quote.source == last.source))
        )
        rest.remove(ordered[-1])
    return ordered
