"""Groups a section's evidence into points, each of which becomes a paragraph."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import sqrt

import numpy as np

from assistant.report.grouping import grouped
from assistant.report.sections import thing_of
from assistant.report.studies import Studies
from assistant.run.types import Excerpt, Point
from assistant.steps.research import Research


def points_of(research: Research, topic: int, excerpts: Sequence[Excerpt], studies: Studies) -> Iterator[Point]:
    """The best first. In a comparison, each thing has its paragraph, after any sentences on several."""
    state, best = research.state, sorted(excerpts, key=lambda each: -each.relevance)
    rounds = state.chain(topic)
    things = state.compared.things if state.compared and not thing_of(state, topic) else ()
    for thing in ["", *things]:
        own = [e for e in best if not things or (e.things == (thing,) if thing else len(e.things) > 1)]
        for group in _by_meaning(research, own, studies) if own else ():
            found_in = (each for each in rounds if group[0].quotes[-1] in each.relevant)
            round_ = next(found_in, None) or next(iter(rounds), state.rounds[0])
            yield Point(part="analysis", topic=topic, round=round_.number, excerpts=group)


def _by_meaning(research: Research, excerpts: Sequence[Excerpt], studies: Studies) -> Iterator[tuple[Excerpt, ...]]:
    """What a paper did is followed by what it found."""
    by_opening = defaultdict[str, list[Excerpt]](list)
    for each in excerpts:
        account = by_opening[opening := studies.account_of(each.quotes[-1]).text]
        account.insert(0 if opening == each.quotes[-1].text else len(account), each)
    accounts = list(by_opening.values())
    vectors = [research.embedder.embed([each.quotes[-1].text for each in own]).mean(axis=0) for own in accounts]
    # A paragraph on papers has fewer of them, but is longer.
    size = round(research.tuning.reports.paragraph * sqrt(len(accounts) / len(excerpts)))
    for group in grouped(np.array(vectors), size):
        yield tuple(each for n in group for each in accounts[n])
