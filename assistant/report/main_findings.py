"""The sentence in which each paper says what it found. A review is made of these, but the ranker prefers whichever
sentence has a question's words, and that is often one on the apparatus."""

from collections import defaultdict
from collections.abc import Sequence

from assistant.language.terms import coverage
from assistant.run.types import Excerpt, Quote
from assistant.search.ranking import best_first
from assistant.steps.prose import RESULT, is_of_one_study
from assistant.steps.research import Research


def main_findings(research: Research, offered: Sequence[Excerpt]) -> list[Excerpt]:
    """Of the results that a paper states, that which is nearest to its title."""
    state, own = research.state, defaultdict[int, dict[str, Excerpt]](dict)
    for each in offered:
        if len(each.quotes) == 1 and _states_a_result(research, quote := each.quotes[0]):
            own[quote.source].setdefault(quote.text, each)
    found = []
    for number, said in own.items():
        vectors = research.embedder.embed([state.sources[number].title, *said])
        found.append(list(said.values())[best_first((vectors[1:] @ vectors[0]).tolist())[0]])
    return found


def _states_a_result(research: Research, quote: Quote) -> bool:
    """In the first person, as something found or in the title's words. An organisation's “we” tells of no study."""
    source = research.state.sources[quote.source]
    is_found = RESULT.search(quote.text) or coverage(source.title, quote.text) >= research.tuning.overlap.related
    return bool(is_found) and is_of_one_study([quote]) and not source.period
