"""A report's searches, which are wider than an answer's, and the sentences that they offer."""

from assistant.language.text import announces
from assistant.run import events as ev
from assistant.run.state import SearchRound
from assistant.run.types import Excerpt, Quote
from assistant.search.excerpts import Allowance
from assistant.steps.prose import (
    POINTER,
    SHELL_NOUN,
    can_stand_alone,
    is_prose,
    tells_of_inquiry,
    unconnected,
    without_pointers,
)
from assistant.steps.research import Research, Step

TOKENS_A_PASSAGE = 200  # Only the ranker reads these, so there is room for most sentences.


def search(research: Research, opening: ev.Searched, shares: int = 1) -> Step[SearchRound]:
    """`shares` is how many searches serve one section."""
    if earlier := research.state.already_searched(opening):
        return earlier
    tuning = research.tuning.reports
    passages = tuning.passages // min(3, shares)
    allowance = Allowance(TOKENS_A_PASSAGE * passages, passages, research.model.count, True, lowest=tuning.read_from)
    return (yield from research.reader.read(opening, allowance, opening.query))


def candidates(research: Research, round_: SearchRound) -> list[Excerpt]:
    """Each sentence that a report could use, best first, behind the one that it leans on."""
    # A sentence in a passage on the very point bears on it, though it may not name it.
    passages = {quote: passage.relevance for passage in round_.excerpts for quote in passage.quotes}
    standing = {(quote.source, quote.text): quote for quote in round_.relevant if _stands_alone(quote)}
    found = []
    for quote in filter(research.state.is_usable, round_.relevant):
        leant_on = standing.get((quote.source, quote.before)) if is_prose(quote.text) else None
        quotes = (quote,) if quote.row or _stands_alone(quote) else (leant_on, quote) if leant_on else ()
        is_empty = announces(quote.text) or tells_of_inquiry(quote.text)
        if quotes and not (quote.is_code or is_empty or POINTER.search(without_pointers(quote.text))):
            merit = (2 * research.evidence.worth(quote) + passages.get(quote, quote.relevance)) / 3
            found.append(Excerpt(quotes=quotes, relevance=round(merit, 2)))
    return sorted(found, key=lambda excerpt: -excerpt.relevance)


def _stands_alone(quote: Quote) -> bool:
    return can_stand_alone(quote) and not SHELL_NOUN.match(unconnected(quote.text))
