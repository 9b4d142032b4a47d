"""From a query to the few sentences worth the model's time: hybrid retrieval of passages, then ranking by sentence."""

import math
import threading
from collections.abc import Generator, Sequence
from dataclasses import dataclass

from assistant.language.periods import years_in
from assistant.language.terms import terms
from assistant.language.text import shorten
from assistant.reading.document import TABLE, Block
from assistant.run import events as ev
from assistant.run.events import Event
from assistant.run.state import RunState, SearchRound
from assistant.run.tuning import Breadth, Tuning
from assistant.run.types import Quote
from assistant.search.identity import series_of
from assistant.search.lookup import Hit
from assistant.search.passages import Passage, library_passage, prose_in, web_passages
from assistant.search.privacy import public_query
from assistant.search.ranking import best_first, fuse, keyword_scores
from assistant.search.rating import Rater
from assistant.search.resources import SearchResources
from assistant.search.web import Web
from assistant.trust.credibility import is_copy


@dataclass(frozen=True)
class Wanted:
    """What a search is after, which follows the stage of the work."""

    question: str
    breadth: Breadth
    purpose: ev.Purpose
    passed_over: set[str]  # Addresses. To check a source takes others.

    def admits(self, passage: Passage) -> bool:
        return not (passage.source.link and passage.source.url in self.passed_over)

    def suits(self, quote: Quote) -> bool:
        """An overview is in a paragraph's opening, and a worked example has an equation."""
        return {"overview": not quote.before, "lookup": "=" in quote.text}.get(self.purpose, False)


class Evidence:
    def __init__(
        self,
        workspace: SearchResources,
        state: RunState,
        earlier: list[RunState],
        rater: Rater,
        tuning: Tuning,
        stop: threading.Event,
    ) -> None:
        self._workspace = workspace
        self._state = state
        self._earlier = earlier
        self._rater = rater
        self._tuning, self._breadths = tuning.retrieval, tuning.breadths
        self._stop = stop
        self._ranker = workspace.models.ranker()
        self._ranked: dict[tuple[str, tuple[str, ...]], list[float]] = {}
        options = state.options
        self._collections = options.collections if "library" in options.sources else ()
        cache = None if options.private else workspace.web_cache
        self._web = Web(workspace.settings, cache, stop) if "web" in options.sources else None

    @property
    def has_sources(self) -> bool:
        return bool(self._web or self._earlier) or any(
            c.documents for c in self._workspace.collections(self._collections)
        )

    def search(
        self,
        opening: ev.Searched,
        breadth: Breadth | None = None,
        shown: int = 3,
        apart_from: Sequence[int] = (),
    ) -> Generator[Event, None, SearchRound]:
        """One round, which shows the best sentences. `apart_from` are sources to pass over."""
        if earlier := self._state.already_searched(opening):
            return earlier
        yield opening
        round_, query = self._state.rounds[-1], opening.query
        passed_over = {self._state.sources[n].url for n in apart_from}
        wanted = Wanted(query, breadth or self._breadths.narrow, opening.purpose, passed_over)
        relevant, passages = [], (yield from self.passages(query, wanted))
        for passage, quote in self._best_sentences(passages, wanted):
            n = yield from self.number(passage)
            relevant.append(quote.model_copy(update={"source": n}))
        yield ev.Read(round=round_.number, shown=self.choose(relevant, shown), relevant=tuple(relevant))
        return round_

    def hits(self, query: str, limit: int) -> list[Hit]:
        """A later query of an answer stays with the reports that it has drawn on, unless it names others."""
        state = self._state
        hits = self._workspace.find(query, self._collections, limit, state.options.documents)
        cited = [state.sources[n] for finding in state.kept_findings() for n in finding.claim.sources]
        reports = {series_of(source.url): source for source in cited if source.period}
        if not reports or any(hit.is_named for hit in hits):
            return hits
        names = dict.fromkeys(w for each in reports.values() for w in each.known_as.split() if not years_in(w))
        hits = self._workspace.find(" ".join([query, *names]), self._collections, limit, state.options.documents)
        return [hit for hit in hits if not hit.period or series_of(hit.document.url) in reports]

    def passages(self, query: str, wanted: Wanted) -> Generator[Event, None, list[Passage]]:
        """What the earlier runs, the library and the web have, best first."""
        breadth = wanted.breadth
        rankings = [self._from_earlier_runs(query, breadth)]
        rankings.append([library_passage(hit) for hit in self.hits(query, breadth.passages)])
        passages = yield from self.from_the_web(query)
        rankings.append(self.best_passages(query, list(filter(wanted.admits, passages)), breadth))
        return list(filter(wanted.admits, fuse(rankings)))

    def from_the_web(self, query: str) -> Generator[Event, None, list[Passage]]:
        """The whole of each page that is found."""
        if not self._web:
            return []
        public, held = public_query(query, self._state, self._earlier)
        if held:
            yield ev.HeldBack(words=tuple(held))
        results, warnings = self._web.search(public) if terms(public) else ([], [])
        yield from warnings
        return [passage for result in results for passage in web_passages(result)]

    def choose(self, quotes: Sequence[Quote], most: int) -> tuple[Quote, ...]:
        """What the model gets to read: usable, distinct and close to the best."""
        ranked = sorted(filter(self._state.is_usable, quotes), key=lambda quote: -self.worth(quote))
        chosen: list[Quote] = []
        for quote in ranked:
            near_the_best = self.worth(quote) >= self.worth(ranked[0]) - self._tuning.behind_the_best
            if near_the_best and not any(is_copy(quote.text, other.text) for other in chosen):
                chosen.append(quote)
        return tuple(chosen[:most])

    def worth(self, quote: Quote) -> float:
        return quote.relevance + self._tuning.credibility_weight * math.log(
            max(0.01, self._state.credibility[quote.source].score)
        )

    def relevance(self, query: str, texts: Sequence[str]) -> list[float]:
        """A report asks the same again: when it tries a sub-question, and after each search for a gap."""
        if (key := (query, tuple(texts))) not in self._ranked:
            self._ranked[key] = self._ranker.relevance(shorten(query, 400), texts, self._stop)
        return list(self._ranked[key])

    def best_passages(self, query: str, passages: list[Passage], breadth: Breadth) -> list[Passage]:
        """Keywords pick from everything; meaning ranks their picks and each page's opening, in any language."""
        if len(passages) <= breadth.passages:
            return passages
        scores = keyword_scores(query, [passage.body for passage in passages])
        by_keyword = [passages[n] for n in best_first(scores) if scores[n]]
        best_of_each = {passage.source.url: passage for passage in [*reversed(passages), *reversed(by_keyword)]}
        pool = list(dict.fromkeys([*by_keyword[: 2 * breadth.passages], *best_of_each.values()]))
        pool += [passage for passage in passages if passage not in pool][: max(0, 2 * breadth.passages - len(pool))]
        embedder = self._workspace.embedder()
        closeness = embedder.embed([p.body for p in pool], stop=self._stop) @ embedder.embed([query], "query")[0]
        ranked = fuse([by_keyword[: len(pool)], [pool[n] for n in best_first(closeness.tolist())]])
        # Every page gets a hearing, or one long page would crowd out those that contradict it.
        hearing = {passage.source.url: passage for passage in reversed(ranked)}
        return list(dict.fromkeys([*ranked[: breadth.passages], *hearing.values()]))

    def _best_sentences(self, passages: list[Passage], wanted: Wanted) -> list[tuple[Passage, Quote]]:
        query, breadth = wanted.question, wanted.breadth
        candidates = [
            (rank, passage, quote) for rank, passage in enumerate(passages) for quote in prose_in(passage, query)
        ]
        texts = [f"{p.source.title}: {quote.text}" for _, p, quote in candidates]
        keyword = keyword_scores(query, texts)
        top = max(keyword, default=0) or 1
        promise = [
            score / top + 1 / (1 + rank) + wanted.suits(quote) / 2
            for score, (rank, _, quote) in zip(keyword, candidates, strict=True)
        ]
        order = best_first(promise)
        best_of_each = {candidates[n][0]: n for n in reversed(order)}
        shortlist = list(dict.fromkeys([*best_of_each.values(), *order]))[: max(breadth.sentences, len(passages))]
        scores = self.relevance(query, [texts[n] for n in shortlist])
        return [
            (
                candidates[shortlist[n]][1],
                candidates[shortlist[n]][2].model_copy(update={"relevance": round(scores[n], 2)}),
            )
            for n in best_first(scores)[: breadth.passages * 2]
            if scores[n] >= self._tuning.relevant_from
        ]

    def _from_earlier_runs(self, query: str, breadth: Breadth) -> list[Passage]:
        """A follow-up starts with what the questions before it found."""
        passages = [
            Passage(run.sources[quote.source].model_copy(update={"n": 0}), _block_of(quote))
            for run in self._earlier
            if self._state.options.documents in ((), run.options.documents)
            for round_ in run.rounds
            for quote in filter(run.is_usable, round_.relevant)
            if not quote.is_code
        ]
        return self.best_passages(query, list(dict.fromkeys(passages)), breadth)

    def number(self, passage: Passage) -> Generator[Event, None, int]:
        source = passage.source
        for known in self._state.sources.values():
            if (known.url, known.title) == (source.url, source.title):
                return known.n
        source = source.model_copy(update={"n": len(self._state.sources) + 1})
        credibility = self._rater.rate(source, passage.whole_text or passage.block.text, passage.authority)
        yield ev.Found(source=source, credibility=credibility)
        return source.n


def _block_of(quote: Quote) -> Block:
    return Block(f"{TABLE} {quote.before}\n{quote.row}" if quote.row else quote.text, quote.page, quote.place)
