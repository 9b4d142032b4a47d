"""The sentences in which each paper says what it did and what it found. A review is made of these, but the ranker
prefers whichever sentence has a question's words, and that is often one on the apparatus."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile

from assistant.language.terms import coverage, words
from assistant.report.abbreviations import abbreviations, spelt_out
from assistant.run.state import SearchRound
from assistant.run.types import Quote
from assistant.search.ranking import best_first
from assistant.steps.prose import RESULT, can_be_reported, is_a_paper, is_of_one_study, tells_of_inquiry, unconnected
from assistant.steps.research import Research
from assistant.trust.fidelity import COMPARING, measures_in
from assistant.trust.hedges import HEDGE

SURVEYS = frozenset(["review", "overview"])


class Study:
    """A paper, as far as its passages were read."""

    def __init__(self, research: Research, passages: Sequence[Sequence[Quote]], short: dict[str, str]) -> None:
        state, self._research = research.state, research
        self._title, self._short = state.sources[passages[0][0].source].title, short
        quotes = [q for passage in passages for q in passage if state.is_usable(q) and can_be_reported(q, state)]
        titled = (quote for quote in quotes if self._share_of_title(quote) >= research.tuning.reports.titled_from)
        told = [quote for quote in titled if "we" in words(unconnected(quote.text)) and is_of_one_study([quote])]
        # What was done, without which no result is understood. A survey has no work of its own to tell of.
        is_a_survey = not SURVEYS.isdisjoint(words(" ".join([self._title, *(quote.text for quote in told)])))
        self.opening = None if is_a_survey else self._nearest(self._title, told)
        leading = (takewhile(lambda q: not is_of_one_study([q]), each) for each in passages if self.opening in each)
        self._background = {quote.text for lead in leading for quote in lead}
        found = [q for q in quotes if self.is_own_work(q) and not self.opens_with(q) and _states_a_result(q)]
        firm = [quote for quote in found if not HEDGE.search(quote.text)]
        self.result = self._nearest(f"{self._title}. {state.question}", firm or found)
        # A short abstract has its result in a sentence that leans on the opening: “This method halves the noise.”
        behind = (q for passage in passages for q in passage if self.opening and q.before == self.opening.text)
        leaning = (q for q in behind if q not in quotes and can_be_reported(q, state, q.before))
        self.sequel = None if self.result else next((q for q in leaning if not tells_of_inquiry(q.text)), None)

    def opens_with(self, quote: Quote) -> bool:
        return self.opening is not None and self.opening.text == quote.text

    def is_own_work(self, quote: Quote) -> bool:
        """Whether it belongs behind the opening. What a paper says before its first “we” is others' work."""
        return self.opening is not None and quote.text not in self._background

    def is_chief(self, quote: Quote) -> bool:
        return any(each and each.text == quote.text for each in (self.opening, self.result, self.sequel))

    def is_telling(self, quotes: Sequence[Quote], is_chosen: bool = False) -> bool:
        """A step of the procedure is not. Where nothing says what was done, a sentence must be near the title, unless
        the paper as a whole is chosen."""
        first, *behind = quotes
        if self.opens_with(first):
            return [each.text for each in behind] == ([self.sequel.text] if self.sequel else [])
        is_a_result = self.is_own_work(first) and _states_a_result(first)
        is_titled = is_chosen or self._share_of_title(first) >= self._research.tuning.overlap.related
        return not behind and (is_a_result or (is_titled and not self.opening) or first.text in self._background)

    def _share_of_title(self, quote: Quote) -> float:
        return coverage(self._title, spelt_out(quote.text, self._short))

    def _nearest(self, subject: str, quotes: Sequence[Quote]) -> Quote | None:
        if len(quotes) < 2:
            return next(iter(quotes), None)
        vectors = self._research.embedder.embed([subject, *(quote.text for quote in quotes)])
        return quotes[best_first((vectors[1:] @ vectors[0]).tolist())[0]]


class Studies(dict[int, Study]):
    """By their sources, the best first. An article may say “we” once, of everyone, and an organisation's “we” tells of
    no study."""

    def __init__(self, research: Research, rounds: Sequence[SearchRound]) -> None:
        read, short = defaultdict[int, list[Sequence[Quote]]](list), abbreviations(research.state)
        for passage in (passage for round_ in rounds for passage in round_.excerpts):
            read[passage.quotes[0].source].append(passage.quotes)
        for number, passages in read.items():
            source = research.state.sources[number]
            told = {quote.text for passage in passages for quote in passage if is_of_one_study([quote])}
            if (is_known := is_a_paper(source)) or (told and is_known is None and not source.period):
                study = Study(research, passages, short)
                if is_known or study.opening or len(told) > 1:
                    self[number] = study

    def opening_of(self, quote: Quote) -> Quote | None:
        study = self.get(quote.source)
        return study.opening if study and study.is_own_work(quote) else None

    def is_background(self, quote: Quote) -> bool:
        study = self.get(quote.source)
        return bool(study and study.opening and not study.is_own_work(quote))

    def account_of(self, quote: Quote) -> int | str:
        """The same for sentences that must stay together: those on a paper's own work."""
        return quote.source if quote.source in self and not self.is_background(quote) else quote.text

    def partner_of(self, quote: Quote) -> Quote | None:
        """A result needs what was done, and that its result."""
        study = self.get(quote.source)
        return study.result if study and study.opens_with(quote) else self.opening_of(quote)


def _states_a_result(quote: Quote) -> bool:
    is_found = RESULT.search(quote.text) or COMPARING.search(quote.text) or measures_in(quote.text)
    return bool(is_found) and not tells_of_inquiry(quote.text)
