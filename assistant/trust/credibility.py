"""A source's score from its four factors. The formula is explained in docs/trust.md."""

import math
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from itertools import pairwise

from assistant.events import Rated
from assistant.questions import outlook_of
from assistant.search.addresses import host_of, registered_domain
from assistant.state import RunState
from assistant.text import words
from assistant.trust.authority import authority_of
from assistant.trust.figures import figures_in
from assistant.trust.rigour import rigour_of
from assistant.values import Credibility, Factor, Quote, Source

UNKNOWN_AUTHORITY = 0.45
UNKNOWN_RECENCY = 0.7
# By the question's outlook: how much of the score age can take, and the years in which recency falls by a factor e.
AGEING = {"present": (0.5, 2), "open": (0.2, 10), "past": (0.05, 200)}
EXCLUDED = "Excluded by you"
UNCOMPARED = Factor(value=None, reason="No independent source speaks to the same point")


class Rater:
    def __init__(self, state: RunState, overrides: Mapping[str, float], threshold: float) -> None:
        self._state = state
        self._overrides = overrides
        self._threshold = threshold

    @property
    def outlook(self) -> str:
        return outlook_of(self._state.question, self._state.today.year)

    def rate(self, source: Source, text: str, collection_authority: float | None = None) -> Credibility:
        authority = authority_of(source.url, self._overrides)
        if collection_authority is not None:
            authority = Factor(value=collection_authority, reason=f"Your rating of {source.collection}")
        recency = _recency(source.published, self._state.today, self.outlook)
        return self._combine(source, authority, recency, UNCOMPARED, rigour_of(f"{source.title}\n{text}"))

    def own_merit(self, n: int) -> float:
        """The score before consistency, so that sources cannot vote each other up in a circle."""
        old = self._state.credibility[n]
        return self._combine(self._state.sources[n], old.authority, old.recency, UNCOMPARED, old.rigour).score

    def rate_again(self) -> Iterator[Rated]:
        """Brings every source's consistency up to date with who now agrees and disagrees."""
        for n, old in list(self._state.credibility.items()):
            new = self._combine(self._state.sources[n], old.authority, old.recency, self._consistency(n), old.rigour)
            if new != old and old.set_aside != EXCLUDED:
                yield Rated(source=n, credibility=new)

    def independent(self, quotes: Iterable[Quote]) -> list[Quote]:
        """One quotation for each voice, the most credible first: a site, or a text and its copies, counts once."""
        voices: list[Quote] = []
        for quote in sorted(quotes, key=lambda quote: -self.own_merit(quote.source)):
            if not any(self._same_voice(quote, voice) for voice in voices):
                voices.append(quote)
        return voices

    def _same_voice(self, one: Quote, other: Quote) -> bool:
        sites = [registered_domain(host_of(self._state.sources[quote.source].url)) for quote in (one, other)]
        return one.source == other.source or bool(sites[0] and sites[0] == sites[1]) or is_copy(one.text, other.text)

    def _consistency(self, n: int) -> Factor:
        allies: list[Quote] = []
        rivals: list[Quote] = []
        for finding in self._state.findings:
            sides = [(*finding.claim.quotes, *finding.agreeing), finding.opposing] if finding.claim.holds else []
            for side, other_side in zip(sides, reversed(sides), strict=True):
                if own := [quote for quote in side if quote.source == n]:
                    allies += [quote for quote in side if not self._same_voice(quote, own[0])]
                    rivals += other_side
        agree, disagree = (
            [merit for quote in self.independent(side) if (merit := self.own_merit(quote.source)) >= self._threshold]
            for side in (allies, rivals)
        )
        if not agree and not disagree:
            return UNCOMPARED
        # Squared, so that a weak dissenter barely dents a strong source, whose own voice counts on its side.
        weight_for = sum(merit**2 for merit in [self.own_merit(n), *agree])
        value = weight_for / (weight_for + sum(merit**2 for merit in disagree))
        return Factor(
            value=round(value, 2), reason=f"Independent sources: {len(agree)} agree, {len(disagree)} disagree"
        )

    def _combine(
        self, source: Source, authority: Factor, recency: Factor, consistency: Factor, rigour: Factor
    ) -> Credibility:
        freshness = UNKNOWN_RECENCY if recency.value is None else recency.value
        parts = [
            (UNKNOWN_AUTHORITY if authority.value is None else authority.value, authority),
            (1 - AGEING[self.outlook][0] * (1 - freshness), recency),
            (1 if consistency.value is None else 0.6 + 0.45 * consistency.value, consistency),
            (0.5 + 0.5 * (rigour.value or 0), rigour),
        ]
        score = 0.0 if source.retracted else round(min(1, math.prod(part for part, _ in parts)), 2)
        set_aside = "Retracted" if source.retracted else None
        if score < self._threshold and not set_aside:
            weakest = sorted(parts, key=lambda part: part[0])
            set_aside = "; ".join(factor.reason for part, factor in weakest[:2] if part < 0.9) or authority.reason
        return Credibility(
            score=score,
            authority=authority,
            recency=recency,
            consistency=consistency,
            rigour=rigour,
            set_aside=set_aside,
        )


def is_copy(one: str, other: str) -> bool:
    """The same wording and the same figures: two editions that differ in one number are not copies."""
    pairs = [set(pairwise(words(text))) for text in (one, other)]
    if len(pairs[0] & pairs[1]) < 0.75 * max(1, len(pairs[0] | pairs[1])):
        return False
    return figures_in(one) == figures_in(other)


def _recency(published: date | None, today: date, outlook: str) -> Factor:
    if published is None or published > today:
        return Factor(value=None, reason="Date unknown")
    age = (today - published).days / 365.25
    # The first three years count for a tenth of their length.
    value = math.exp(-(min(age, 3) / 10 + max(0, age - 3)) / AGEING[outlook][1])
    remark = {"present": ", and the question is about the present", "past": ", but the question is about the past"}
    return Factor(value=round(value, 2), reason=f"Published {published}{remark.get(outlook, '') if age > 3 else ''}")
