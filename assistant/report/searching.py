"""A report's searches, which are wider than an answer's, and the sentences that they offer."""

from collections.abc import Sequence

from assistant.language.joining import DENIALS
from assistant.language.terms import coverage, words
from assistant.report.studies import Studies
from assistant.run import events as ev
from assistant.run.state import SearchRound
from assistant.run.types import Excerpt, Quote
from assistant.search.excerpts import Allowance
from assistant.search.ranking import best_first, fuse, in_turns
from assistant.steps.prose import can_be_reported, tells_of_inquiry
from assistant.steps.research import Research, Step
from assistant.trust.fidelity import OPINION

TOKENS_A_PASSAGE = 300  # Only the ranker reads these, so there is room for most sentences.


def search(research: Research, opening: ev.Searched, passages: int, is_whole: bool = False) -> Step[SearchRound]:
    """What a paper found seldom has the question's words, so the chief searches read their passages whole."""
    if earlier := research.state.already_searched(opening):
        return earlier
    tokens, lowest = TOKENS_A_PASSAGE * passages, research.tuning.reports.read_from
    allowance = Allowance(tokens, passages, research.model.count, True, lowest, is_whole)
    return (yield from research.reader.read(opening, allowance, opening.query))


def candidates(research: Research, round_: SearchRound) -> list[Excerpt]:
    """Each sentence that a report could use, best first, behind the one that it leans on."""
    # A sentence in a passage on the very point bears on it, though it may not name it.
    passages = {quote: passage.relevance for passage in round_.excerpts for quote in passage.quotes}
    state, found = research.state, []
    standing = {(quote.source, quote.text): quote for quote in round_.relevant if can_be_reported(quote, state)}
    for quote in filter(state.is_usable, round_.relevant):
        # The sentence before is of use only if it names the thing. Given another, the writer invents a link.
        leant_on = standing.get((quote.source, quote.before)) if can_be_reported(quote, state, quote.before) else None
        is_whole = quote.row or (quote.source, quote.text) in standing
        quotes = (quote,) if is_whole else (leant_on, quote) if leant_on else ()
        if quotes and not tells_of_inquiry(quote.text):
            merit = (2 * research.evidence.worth(quote) + passages.get(quote, quote.relevance)) / 3
            found.append(Excerpt(quotes=quotes, relevance=round(merit, 2)))
    return sorted(found, key=lambda excerpt: -excerpt.relevance)


def promising(research: Research, rounds: Sequence[SearchRound]) -> list[Excerpt]:
    """Their sentences in the order in which they are worth the model's time: what each paper did and found, then the
    searches in turns. The ranker thinks nothing of a sentence without the query's words, so meaning has a vote too."""
    orders = []
    for round_ in rounds:
        if found := candidates(research, round_):
            vectors = research.embedder.embed([each.quotes[-1].text for each in found])
            nearness = (vectors @ research.embedder.embed([round_.query], "query")[0]).tolist()
            orders.append(fuse([found, [found[n] for n in best_first(nearness)]]))
    offered = in_turns(orders)
    best = {each.quotes[-1].text: each for each in sorted(offered, key=lambda each: each.relevance)}
    told = [
        q.text
        for study in Studies(research, rounds).values()
        for q in (study.result or study.sequel, study.opening)
        if q
    ]
    return [best[text] for text in dict.fromkeys([*told, *(e.quotes[-1].text for e in offered)]) if text in best]


def rebuttal_of(research: Research, quote: Quote, rounds: Sequence[SearchRound]) -> Quote | None:
    """What someone claims must not stand without what its source says against that. Other sources are heard when the
    findings are cross-checked."""
    if not (opinion := OPINION.search(quote.text)):
        return None
    claimed = quote.text[opinion.end() :].strip().removeprefix("that ")
    read = (each.quotes for round_ in rounds for each in candidates(research, round_) if len(each.quotes) == 1)
    own = {each.text: each for [each] in read if each.source == quote.source and each.text != quote.text}
    denying = [each for each in own.values() if DENIALS.intersection(words(each.text))]
    near = sorted(denying, key=lambda each: -coverage(quote.text, each.text))
    tried = near[: research.tuning.reports.tried_sentences]
    return next((each for each in tried if research.checker.opposes(claimed, each.text)), None)
