"""Keyword scoring for text that is in no index, and the fusion of rankings."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

from assistant.language.terms import terms

Item = TypeVar("Item", bound=Hashable)


def fuse(rankings: Iterable[Sequence[Item]]) -> list[Item]:
    """Reciprocal rank fusion. The small constant lets either ranking's first choice stay near the top."""
    scores: dict[Item, float] = {}
    for ranking in rankings:
        for rank, item in enumerate(ranking):
            scores[item] = scores.get(item, 0) + 1 / (5 + rank)
    return sorted(scores, key=lambda item: -scores[item])


def in_turns(lists: Sequence[Sequence[Item]]) -> list[Item]:
    return [each[n] for n in range(max(map(len, lists), default=0)) for each in lists if n < len(each)]


def keyword_scores(query: str, texts: Sequence[str]) -> list[float]:
    """BM25, with the texts themselves as the corpus."""
    wanted = set(terms(query))
    bags = [terms(text) for text in texts]
    counts = [Counter(term for term in bag if term in wanted) for bag in bags]
    spread = Counter(term for count in counts for term in count)
    rarity = {term: math.log(1 + (len(texts) - n + 0.5) / (n + 0.5)) for term, n in spread.items()}
    usual_length = sum(map(len, bags)) / max(1, len(bags)) or 1
    return [
        sum(rarity[term] * n / (n + 0.3 + 0.9 * len(bag) / usual_length) for term, n in count.items())
        for bag, count in zip(bags, counts, strict=True)
    ]


def best_first(scores: Sequence[float]) -> list[int]:
    return sorted(range(len(scores)), key=lambda position: -scores[position])
