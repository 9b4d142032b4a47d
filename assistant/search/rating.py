"""Rates a run's sources as they are found, and again as they agree and disagree."""

from collections.abc import Iterable, Iterator, Mapping

from assistant.language.addresses import host_of, registered_domain
from assistant.language.questions import outlook_of
from assistant.language.translation import Message
from assistant.run.events import Rated
from assistant.run.state import RunState
from assistant.run.types import Credibility, Factor, Quote, Signs, Source
from assistant.trust.authority import authority_of, own_rating
from assistant.trust.credibility import EXCLUDED, UNCOMPARED, Factors, combine, consistency_of, is_copy, recency_of
from assistant.trust.papers import holds_papers, paper_authority
from assistant.trust.public_list import lowered
from assistant.trust.rigour import rigour_of
from assistant.trust.signs import with_signs


class Rater:
    def __init__(
        self,
        state: RunState,
        overrides: Mapping[str, float],
        threshold: float,
        public_ratings: Mapping[str, float] | None = None,
    ) -> None:
        self._public_ratings = public_ratings or {}
        self._state = state
        self._overrides = overrides
        self._threshold = threshold

    @property
    def outlook(self) -> str:
        return outlook_of(self._state.question, self._state.today.year)

    def rate(self, source: Source, text: str, collection_authority: float | None = None) -> Credibility:
        authority = self._authority(source)
        if collection_authority is not None:
            authority = Factor(value=collection_authority, reason=Message("Your rating of {}", source.collection))
        recency = recency_of(source.published, self._state.today, self.outlook)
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
        """One for each origin, the most credible first: a site, an author's papers, or a text and its copies."""
        kept: list[Quote] = []
        for quote in sorted(quotes, key=lambda quote: -self.own_merit(quote.source)):
            if not any(self._same_origin(quote, other) for other in kept):
                kept.append(quote)
        return kept

    def _authority(self, source: Source) -> Factor:
        """The user's word comes first, then what others know of the venue or the site, and last the page's own."""
        if rated := own_rating(host_of(source.url), self._overrides):
            return rated
        authority = paper_authority(source.url, source.signs or Signs(), self._overrides)
        authority = lowered(authority or authority_of(source.url, {}), source.url, self._public_ratings)
        return with_signs(authority, source) if authority.value is None else authority

    def _same_origin(self, one: Quote, other: Quote) -> bool:
        sites = [_origin_of(self._state.sources[quote.source]) for quote in (one, other)]
        return one.source == other.source or bool(sites[0] and sites[0] == sites[1]) or is_copy(one.text, other.text)

    def _consistency(self, n: int) -> Factor:
        allies: list[Quote] = []
        rivals: list[Quote] = []
        for finding in self._state.findings:
            sides = [(*finding.claim.quotes, *finding.agreeing), finding.opposing] if finding.claim.holds else []
            for side, other_side in zip(sides, reversed(sides), strict=True):
                if own := [quote for quote in side if quote.source == n]:
                    allies += [quote for quote in side if not self._same_origin(quote, own[0])]
                    rivals += other_side
        agree, disagree = (
            [merit for quote in self.independent(side) if (merit := self.own_merit(quote.source)) >= self._threshold]
            for side in (allies, rivals)
        )
        return consistency_of(self.own_merit(n), agree, disagree)

    def _combine(self, source: Source, *factors: *Factors) -> Credibility:
        return combine(source, factors, self.outlook, self._threshold)


def _origin_of(source: Source) -> str:
    """A journal or an archive publishes the work of many, and so is no origin itself."""
    if holds_papers(source.url):
        return next(iter(source.authors), source.author or source.title).casefold()
    return registered_domain(host_of(source.url))
