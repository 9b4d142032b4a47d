"""A report's searches, which are wider than an answer's, and the sentences that they offer."""

from collections.abc import Sequence

from assistant.language.text import announces
from assistant.report.main_findings import main_findings
from assistant.run import events as ev
from assistant.run.state import SearchRound
from assistant.run.types import Excerpt, Quote
from assistant.search.excerpts import Allowance
from assistant.search.ranking import best_first, fuse, in_turns
from assistant.steps.prose import (
    POINTER,
    can_stand_alone,
    is_prose,
    leans_on_the_unnamed,
    tells_of_inquiry,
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
    standing = {(quote.source, quote.text): quote for quote in round_.relevant if _stands_alone(research, quote)}
    found = []
    for quote in filter(research.state.is_usable, round_.relevant):
        # The sentence before is of use only if it names the thing. Given another, the writer invents a link.
        is_told = is_prose(quote.text) and not leans_on_the_unnamed(quote.text, research.state, quote.before)
        leant_on = standing.get((quote.source, quote.before)) if is_told else None
        is_whole = quote.row or (quote.source, quote.text) in standing
        quotes = (quote,) if is_whole else (leant_on, quote) if leant_on else ()
        is_empty = announces(quote.text) or tells_of_inquiry(quote.text)
        if quotes and not (quote.is_code or is_empty or POINTER.search(without_pointers(quote.text))):
            merit = (2 * research.evidence.worth(quote) + passages.get(quote, quote.relevance)) / 3
            found.append(Excerpt(quotes=quotes, relevance=round(merit, 2)))
    return sorted(found, key=lambda excerpt: -excerpt.relevance)


def promising(research: Research, rounds: Sequence[SearchRound]) -> list[Excerpt]:
    """Their sentences in the order in which they are worth the model's time: each paper's main finding, and then the
    searches in turns. The ranker thinks nothing of a sentence without the query's words, so meaning has a vote too."""
    orders = []
    for round_ in rounds:
        if found := candidates(research, round_):
            vectors = research.embedder.embed([each.quotes[-1].text for each in found])
            nearness = (vectors @ research.embedder.embed([round_.query], "query")[0]).tolist()
            orders.append(fuse([found, [found[n] for n in best_first(nearness)]]))
    offered = in_turns(orders)
    best = {each.quotes[-1].text: each for each in sorted(offered, key=lambda each: each.relevance)}
    ordered = [*main_findings(research, offered), *offered]
    return [best[text] for text in dict.fromkeys(each.quotes[-1].text for each in ordered)]


def _stands_alone(research: Research, quote: Quote) -> bool:
    return can_stand_alone(quote) and not leans_on_the_unnamed(quote.text, research.state)
