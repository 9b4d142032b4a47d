"""Groups a section's evidence into points, each of which becomes a paragraph."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from statistics import fmean

import numpy as np

from assistant.report.grouping import grouped
from assistant.report.guesses import Guess
from assistant.report.sections import thing_of
from assistant.report.studies import Studies
from assistant.run.types import Excerpt, Point
from assistant.steps.research import Research


def points_of(
    research: Research, topic: int, evidence: Sequence[tuple[Excerpt, Guess | None]], studies: Studies
) -> Iterator[Point]:
    """Those that bear out a guess, and then the rest, the best first. In a respect, thing after thing."""
    state, rounds = research.state, research.state.chain(topic)
    things = state.compared.things if state.compared and not thing_of(state, topic) else ("",)
    for thing in things:
        by_guess = defaultdict[Guess | None, list[Excerpt]](list)
        for each, guess in evidence:
            if not thing or each.things[0] == thing:
                by_guess[guess].append(each)
        rest = sorted(by_guess.pop(None, []), key=lambda each: -each.relevance)
        groups = [(tuple(chain(*_accounts(own, studies))), g.statement if g else None) for g, own in by_guess.items()]
        groups += [(group, None) for group in _by_meaning(research, _accounts(rest, studies))] if rest else []
        for group, statement in groups:
            found_in = (each for each in rounds if group[0].quotes[-1] in each.relevant)
            round_ = next(found_in, None) or next(iter(rounds), state.rounds[0])
            yield Point(part="analysis", topic=topic, round=round_.number, excerpts=group, statement=statement)


def _accounts(excerpts: Sequence[Excerpt], studies: Studies) -> list[list[Excerpt]]:
    """What a paper did is followed by what it found."""
    by_account = defaultdict[int | str, list[Excerpt]](list)
    for each in excerpts:
        account, opening = by_account[studies.account_of(each.quotes[-1])], studies.opening_of(each.quotes[-1])
        account.insert(0 if opening and opening.text == each.quotes[0].text else len(account), each)
    return list(by_account.values())


def _titled(research: Research, excerpt: Excerpt) -> str:
    """What a source says under one heading belongs together."""
    quote = excerpt.quotes[-1]
    return ": ".join(filter(None, [research.state.sources[quote.source].title, quote.place, quote.text]))


def _by_meaning(research: Research, accounts: Sequence[list[Excerpt]]) -> list[tuple[Excerpt, ...]]:
    """A long account is a point by itself, and short ones share theirs with those most like them. The best come
    first."""
    size = research.tuning.reports.paragraph
    found, short = [tuple(own) for own in accounts if len(own) >= size], [own for own in accounts if len(own) < size]
    if short:
        vectors = np.array([research.embedder.embed([_titled(research, e) for e in own]).mean(axis=0) for own in short])
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        together = max(2, round((size - 1) / fmean(map(len, short))))
        found += [tuple(each for n in group for each in short[n]) for group in grouped(vectors, together)]
    return sorted(found, key=lambda group: -max(each.relevance for each in group))
