"""Deals the evidence out to a report's sections, each sentence to one, and groups each section's into points."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

import numpy as np

from assistant.language.text import is_forecast
from assistant.report.comparison import about, aspect_of, things_in
from assistant.report.grouping import grouped
from assistant.report.searching import candidates
from assistant.report.sorting import BACKGROUND, headings_of, section_weights
from assistant.run.state import SearchRound
from assistant.run.tuning import Size
from assistant.run.types import Excerpt, Point, ReportPart
from assistant.search.ranking import best_first
from assistant.steps.prose import FIRST_PERSON, is_fresh
from assistant.steps.research import Research, Step
from assistant.steps.sift import helpfulness


@dataclass(frozen=True)
class Placed:
    excerpt: Excerpt
    topic: int | None  # None for the background.
    merit: float
    things: tuple[str, ...]  # Those that it speaks of, in a comparison.


class Outline:
    def __init__(self, research: Research, size: Size) -> None:
        self._research, self._state, self._tuning, self._size = research, research.state, research.tuning.reports, size
        topics = range(len(self._state.topics))
        aspects = [aspect_of(self._state, topic) for topic in topics]
        unnamed = iter(headings_of(research, [self._state.topics[topic] for topic in topics if not aspects[topic]]))
        self.headings = [aspect or next(unnamed) for aspect in aspects]
        self._weights: dict[Excerpt, list[float]] = {}
        self._placed: list[Placed] = []
        self._vectors: dict[Excerpt, np.ndarray] = {}

    def sort(self, rounds: Sequence[SearchRound], most: int) -> Step[None]:
        """The rounds take turns to offer their best sentence, until the model has read `most`."""
        research, offers = self._research, zip_longest(*(candidates(self._research, round_) for round_ in rounds))
        headings, known = [*self.headings, BACKGROUND], len(self._weights)
        for excerpt in filter(None, chain.from_iterable(offers)):
            if len(self._weights) >= known + most:
                break
            if self._is_new(excerpt) and self._is_on_a_thing(excerpt):
                is_judged = not (research.tuning.is_weak or research.hurry.is_set())
                self._weights[excerpt] = section_weights(research, headings, excerpt) if is_judged else []
                yield from research.clock.tick(0.25)
        # A broad heading is likely for everything, which must not win it everything.
        usual = np.mean([each for each in self._weights.values() if each] or [[1] * (len(headings) + 1)], axis=0)
        placed = (self._place(excerpt, weights, usual) for excerpt, weights in self._weights.items())
        self._placed = sorted(filter(None, placed), key=lambda each: -each.merit)

    def thin_topics(self) -> list[int]:
        counts = Counter(each.topic for each in self._placed)
        return [topic for topic in range(len(self.headings)) if 3 * counts[topic] < self._size.analysis]

    def points(self) -> Iterator[Point]:
        """What one section cannot fill, the others may have, up to half as much again."""
        size, placed = self._size, self._placed
        thin = self.thin_topics()  # These need their forecasts themselves.
        outlook = [each for each in placed if is_forecast(each.excerpt.quotes[-1].text) and each.topic not in thin]
        outlook = self._spread(outlook, size.outlook)
        general = [each for each in placed if each.topic is None and each not in outlook]
        yield from self._points("background", None, self._spread(general, size.background))
        ranked = [
            self._spread(
                [each for each in placed if each.topic == topic and each not in outlook], 3 * size.analysis // 2
            )
            for topic in range(len(self.headings))
        ]
        kept = list(filter(None, chain.from_iterable(zip_longest(*ranked))))[: size.analysis * len(ranked)]
        for topic in range(len(ranked)):
            yield from self._points("analysis", topic, [each for each in kept if each.topic == topic])
        yield from self._points("conclusions", None, outlook)

    def _place(self, excerpt: Excerpt, weights: list[float], usual: np.ndarray) -> Placed | None:
        """Under a heading that the model finds likelier than none, or that the ranker is sure of."""
        research, tuning, things = self._research, self._tuning, self._things(excerpt)
        retrieval, background = research.tuning.retrieval, len(self.headings)
        if weights and weights[-1] >= tuning.none_from:
            return None
        logs = np.log(np.array(weights[:-1]) / np.sqrt(usual[:-1] + 1e-9) + 1e-9) if weights else np.zeros(background)
        # Its source's title would lend all of its sentences one section. Without the model, it tells the subject.
        text = " ".join(quote.text if weights else research.premise(quote) for quote in excerpt.quotes)
        likeliest = best_first(logs.tolist())[: 4 if weights else None]
        fits = {n: research.evidence.relevance(self._question(n, things), [text])[0] for n in likeliest}

        def is_apt(n: int) -> bool:
            if n == background:  # Anything may pass for background, and one study's own work is none.
                is_wanted = self._size.background and not FIRST_PERSON.search(text)
                return bool(is_wanted) and weights[n] > weights[-1] and fits[n] >= retrieval.on_topic_from
            is_likely = bool(weights) and weights[n] >= max(weights[-1], tuning.likely_from)
            return is_likely or fits[n] >= (retrieval.promising_from if weights else retrieval.relevant_from)

        def votes(n: int) -> float:
            """The ranker's low scores tell nothing apart."""
            return logs[n] + tuning.ranker_weight * max(fits[n], retrieval.on_topic_from)

        if (best := max(filter(is_apt, fits), key=lambda n: (n != background, votes(n)), default=None)) is None:
            return None
        is_asked = weights and best != background
        helps = helpfulness(research, self._question(best, things), excerpt.quotes[-1]) if is_asked else 1
        if helps < tuning.helps_from:
            return None
        credibility = research.evidence.worth(excerpt.quotes[-1]) - excerpt.quotes[-1].relevance
        merit = logs[best] + np.log(helps) + tuning.ranker_weight * (fits[best] + credibility)
        return Placed(excerpt, None if best == background else best, merit, things)

    def _question(self, section: int, things: Sequence[str]) -> str:
        state = self._state
        if section >= len(state.topics):
            return state.question
        return about(state, things[0], aspect) if (aspect := aspect_of(state, section)) else state.topics[section]

    def _things(self, excerpt: Excerpt) -> tuple[str, ...]:
        state = self._state
        return things_in(state, " ".join(q.text for q in excerpt.quotes), state.sources[excerpt.quotes[0].source].name)

    def _is_on_a_thing(self, excerpt: Excerpt) -> bool:
        return not self._state.compared or bool(self._things(excerpt))

    def _is_new(self, excerpt: Excerpt) -> bool:
        said, overlap = [quote.text for each in self._weights for quote in each.quotes], self._research.tuning.overlap
        return all(q.text not in said and (q.row or is_fresh(overlap, q.text, said)) for q in excerpt.quotes)

    def _spread(self, placed: list[Placed], most: int) -> list[Placed]:
        """The best, over several sources and things. What only says a point again is cited with it later."""
        chosen, rest = list[Placed](), list(placed)
        while rest and len(chosen) < most:
            sources, things = Counter(e.excerpt.quotes[0].source for e in chosen), Counter(e.things for e in chosen)
            uses = [sources[each.excerpt.quotes[0].source] + things[each.things] * bool(each.things) for each in rest]
            best = rest.pop(
                best_first([e.merit - self._tuning.reuse_penalty * n for e, n in zip(rest, uses, strict=True)])[0]
            )
            cosines = [float(self._vector(best.excerpt) @ self._vector(each.excerpt)) for each in chosen]
            is_alike = self._research.embedder.calibrated(max(cosines, default=0)) >= self._tuning.same_point_from
            if best.excerpt.quotes[-1].row or not is_alike:
                chosen.append(best)
        return chosen

    def _points(self, part: ReportPart, topic: int | None, placed: list[Placed]) -> Iterator[Point]:
        """In a comparison, each thing has its paragraph, after any sentences on several."""
        state = self._state
        things = state.compared.things if state.compared and topic is not None else ()
        for thing in ["", *things]:
            own = [e.excerpt for e in placed if not things or (e.things == (thing,) if thing else len(e.things) > 1)]
            vectors = np.array(list(map(self._vector, own)))
            for group in grouped(vectors, len(own) if topic is None else self._tuning.paragraph) if own else ():
                excerpts = tuple(own[n] for n in group)
                rounds = state.chain(topic) if topic is not None else []
                round_ = next((each for each in rounds if excerpts[0].quotes[-1] in each.relevant), None)
                number = (round_ or next(iter(rounds), state.rounds[0])).number
                yield Point(part=part, topic=topic, round=number, excerpts=excerpts)

    def _vector(self, excerpt: Excerpt) -> np.ndarray:
        if excerpt not in self._vectors:
            self._vectors[excerpt] = self._research.embedder.embed([excerpt.quotes[-1].text])[0]
        return self._vectors[excerpt]
