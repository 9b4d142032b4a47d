"""Groups a section's evidence into points, each of which becomes a paragraph."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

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
    by_opening = defaultdict[str, list[Excerpt]](list)
    for each in excerpts:
        account = by_opening[opening := studies.account_of(each.quotes[-1]).text]
        account.insert(0 if opening == each.quotes[-1].text else len(account), each)
    return list(by_opening.values())


def _titled(research: Research, excerpt: Excerpt) -> str:
    """What a source says under one heading belongs together."""
    quote = excerpt.quotes[-1]
    return ": ".join(filter(None, [research.state.sources[quote.source].title, quote.place, quote.text]))


def _by_meaning(research: Research, accounts: Sequence[list[Excerpt]]) -> list[tuple[Excerpt, ...]]:
    """A paper's work is a point by itself, and takes in a lone sentence that is nearer to it than to any other. The
    best come first."""
    size, groups = research.tuning.reports.paragraph, [list(own) for own in accounts]
    vectors = np.array([research.embedder.embed([_titled(research, e) for e in own]).mean(axis=0) for own in accounts])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines = vectors @ vectors.T - 2 * np.eye(len(accounts))
    nearest, needed = cosines.argmax(axis=1), research.tuning.reports.goes_with_from
    alone = list[int]()
    for n in (n for n, own in enumerate(accounts) if len(own) == 1):
        is_near = research.embedder.calibrated(float(cosines[n].max())) >= needed
        if is_near and len(accounts[nearest[n]]) > 1 and len(groups[nearest[n]]) <= size:
            groups[nearest[n]] += accounts[n]
        else:
            alone.append(n)
    found = [tuple(accounts[alone[n]][0] for n in group) for group in grouped(vectors[alone], size - 1)]
    found += [tuple(group) for group in groups if len(group) > 1]
    return sorted(found, key=lambda group: -max(each.relevance for each in group))
