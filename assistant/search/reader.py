"""From a query to what the writer reads: passages that are ranked whole, and then trimmed."""

from collections.abc import Generator, Sequence
from dataclasses import replace
from itertools import groupby, takewhile
from typing import TYPE_CHECKING

import regex

from assistant.language.terms import coverage, is_verbatim, terms
from assistant.language.text import announces
from assistant.reading.document import Block, table_in
from assistant.run import events as ev
from assistant.run.state import RunState, SearchRound
from assistant.run.tuning import Breadth, Tuning
from assistant.run.types import Excerpt, Quote
from assistant.search import scope
from assistant.search.evidence import Evidence, Wanted
from assistant.search.excerpts import Allowance, trimmed
from assistant.search.identity import series_of
from assistant.search.lookup import Hit, spread
from assistant.search.passages import Passage, library_passage, quotes_in
from assistant.search.ranking import best_first
from assistant.search.resources import SearchResources
from assistant.search.rows import naming

if TYPE_CHECKING:
    from storage.passages import StoredPassage


class Reader:
    def __init__(self, workspace: SearchResources, state: RunState, evidence: Evidence, tuning: Tuning) -> None:
        self._tuning, self._breadths, self._overlap = tuning.retrieval, tuning.breadths, tuning.overlap
        self._workspace, self._state, self._evidence = workspace, state, evidence

    def read(self, opening: ev.Searched, allowance: Allowance, question: str) -> Generator[ev.Event, None, SearchRound]:
        """One round. A query that finds little is tried again together with the question."""
        yield opening
        query = opening.query
        breadth = self._breadths.account if allowance.is_broad else self._breadths.fact
        wanted = Wanted(query, Breadth(max(breadth.passages, allowance.passages)), opening.purpose, set())
        scores = self._scores(query, (yield from self._evidence.passages(query, wanted)))
        if query != question and max(scores.values(), default=self._tuning.relevant_from) < self._tuning.promising_from:
            yield ev.Widened(query=(wider := f"{query} {question}"))
            scores |= self._scores(query, (yield from self._evidence.passages(wider, wanted)))
        return (yield from self._read_best(scores, allowance))

    def read_document(
        self, whole: Sequence[Passage], opening: ev.Searched, allowance: Allowance
    ) -> Generator[ev.Event, None, SearchRound]:
        """A round on what bears on the query in one document."""
        yield opening
        query, breadth = opening.query, self._breadths.fact
        if hit := whole[0].hit:
            hits = self._workspace.find(query, self._state.options.collections, breadth.passages, [hit.document.id])
            passages = list(map(library_passage, hits))
        else:
            passages = self._evidence.best_passages(query, list(whole), breadth)
        return (yield from self._read_best(self._scores(query, passages), allowance))

    def read_whole(self, whole: Sequence[Passage], opening: ev.Searched) -> Generator[ev.Event, None, SearchRound]:
        """A round on all of a short document."""
        yield opening
        round_, excerpts = self._state.rounds[-1], []
        for passage in whole:
            excerpts.append((yield from self._excerpt(passage, 0, None)))
        quotes = tuple(quote for excerpt in excerpts for quote in excerpt.quotes)
        read = tuple(excerpt for excerpt in excerpts if excerpt.quotes)
        yield ev.Read(round=round_.number, shown=quotes[:1], relevant=quotes, excerpts=read)
        return round_

    def on_the_subject(self, query: str, passages: Sequence[Passage]) -> list[Passage]:
        """Best first. An index gives its nearest passages for any query, however far they are."""
        return self._relevant(self._scores(query, passages))

    def _relevant(self, scores: dict[Passage, float], lowest: float | None = None) -> list[Passage]:
        sources = {passage.source.url for passage in scores if lowest is not None and scores[passage] >= lowest}
        apt = (p for p in scores if scores[p] >= self._tuning.relevant_from or p.source.url in sources)
        return sorted(apt, key=lambda p: -scores[p])

    def passages_of(self, document: int) -> list[Passage]:
        """None, if it has been deleted."""
        return list(map(library_passage, self._workspace.read(self._state.options.collections, [document])))

    def _read_best(self, scores: dict[Passage, float], allowance: Allowance) -> Generator[ev.Event, None, SearchRound]:
        round_ = self._state.rounds[-1]
        query = round_.query
        best = self._relevant(scores, allowance.lowest)
        best = _of_one_issuer(best) if allowance.is_on_one_subject else best
        found, best_table = [], next((passage for passage in best if table_in(passage.block.text)), None)
        for passage in best[: allowance.passages + self._tuning.spare_passages]:
            whole = self._extended(passage) if passage in (best[0], best_table) else passage
            found.append((yield from self._excerpt(whole, scores[passage], query, allowance.with_earlier)))
        yield self._reading(round_, [excerpt for excerpt in found if excerpt.quotes], allowance)
        return round_

    def read_about(
        self, name: str, opening: ev.Searched, allowance: Allowance
    ) -> Generator[ev.Event, None, SearchRound]:
        """A round on the passage that best defines a command's name, and the best that shows it in a listing."""
        yield opening
        query, round_ = opening.query, self._state.rounds[-1]
        passages = yield from self._evidence.passages(
            query, Wanted(query, self._breadths.account, opening.purpose, set())
        )
        passages += map(library_passage, self._evidence.hits(name, self._breadths.name.passages))
        holding = [passage for passage in dict.fromkeys(passages) if _holds(passage.block.text, name)]
        defining = [passage for passage in holding if _defines(passage, name)] or holding
        definitions = self._scores(query, defining[: self._breadths.fact.passages])
        uses = [(p, q) for p in holding for q in quotes_in(p) if q.is_code and _holds(q.text, name)]
        # Other pages use it on the way to something else.
        page = max(definitions, key=definitions.__getitem__).source.url if definitions else ""
        uses = ([use for use in uses if use[0].source.url == page] or uses)[: self._breadths.name.sentences]
        fits = self._evidence.relevance(query, [f"{passage.label}: {q.before} {q.text}" for passage, q in uses])
        using = {uses[n][0]: fits[n] for n in best_first(fits)[:1]}
        found = {}
        for scores in filter(None, [definitions, using]):
            if scores[best := max(scores, key=scores.__getitem__)] >= self._tuning.relevant_from and best not in found:
                found[best] = _around(name, (yield from self._excerpt(best, scores[best], query)))
        yield self._reading(round_, [each for each in found.values() if each.quotes], allowance, keeps_order=True)
        return round_

    def read_through(self, opening: ev.Searched, allowance: Allowance) -> Generator[ev.Event, None, SearchRound | None]:
        """A round on the openings of sections from end to end of what the question names. None if it names nothing."""
        if not (hits := self._named(opening.query)):
            return None
        yield opening
        round_ = self._state.rounds[-1]
        sections = [list(run) for _, run in groupby(hits, lambda hit: (hit.document.id, hit.passage.place))]
        sizes = spread([len(section) for section in sections], allowance.passages)
        excerpts = []
        for hit in (section[n] for section, positions in zip(sections, sizes, strict=True) for n in positions):
            excerpts.append((yield from self._excerpt(library_passage(hit), 0, None)))
        yield self._reading(round_, [excerpt for excerpt in excerpts if excerpt.quotes], allowance, keeps_order=True)
        return round_

    def library_relevance(self, question: str) -> float:
        """The log-odds that the library's best passage answers the question. It leaves no trace in the run."""
        passages = [library_passage(hit) for hit in self._evidence.hits(question, self._breadths.narrow.passages)]
        return max(self._scores(question, passages).values(), default=self._tuning.relevant_from)

    def _named(self, question: str) -> list[Hit]:
        """The chosen documents, else a document or a collection whose name is in the question, else those chosen."""
        options, workspace = self._state.options, self._workspace
        if "library" not in options.sources:
            return []
        hits = [] if options.documents else self._evidence.hits(question, self._breadths.account.passages)
        # A chapter is named without its number.
        titled = [
            hit.document
            for hit in hits
            if coverage(hit.document.title.lstrip("0123456789. "), question) > self._overlap.most
        ]
        longest = sorted(titled, key=lambda document: -len(document.title))[:1]
        if documents := options.documents or [document.id for document in longest]:
            return workspace.read(options.collections, documents)
        names = options.collections or scope.collections_named_in(question, workspace)
        return workspace.read(names) if names else []

    def _scores(self, query: str, passages: Sequence[Passage]) -> dict[Passage, float]:
        """A table is as good as its best row."""
        tables = {passage: self._rows(passage, query)[: self._tuning.rows_ranked] for passage in passages}
        prose = [passage for passage, rows in tables.items() if not rows]
        scores = dict(
            zip(prose, self._evidence.relevance(query, [f"{p.label}: {p.block.text}" for p in prose]), strict=True)
        )
        return {p: max(self._row_scores(p, rows, query)) if rows else scores[p] for p, rows in tables.items()}

    def _rows(self, passage: Passage, query: str) -> list[Quote]:
        rows = [quote for quote in quotes_in(passage, query) if quote.row] if table_in(passage.block.text) else []
        weights = self._tuning.naming
        return sorted(
            rows, key=lambda quote: -naming(query, quote, weights) - weights.label * coverage(query, quote.text)
        )

    def _row_scores(self, passage: Passage, rows: Sequence[Quote], query: str) -> list[float]:
        scores = self._evidence.relevance(query, [f"{passage.label}: {row.before} {row.text}" for row in rows])
        return [
            score + (naming(query, row, self._tuning.naming) if row.row else 0)
            for score, row in zip(scores, rows, strict=True)
        ]

    def _extended(self, passage: Passage) -> Passage:
        if not passage.hit:
            return passage
        key = passage.hit.passage.id
        document = self._workspace.read(self._state.options.collections, [passage.hit.document.id])
        near = [hit.passage for hit in document if abs(hit.passage.id - key) <= self._tuning.sequels]
        block = passage.block
        text = (
            _whole_table(block, near) if table_in(block.text) else _with_sequel(block, [n for n in near if n.id > key])
        )
        return replace(passage, block=replace(block, text=text))

    def _excerpt(
        self, passage: Passage, relevance: float, query: str | None, with_earlier: bool = False
    ) -> Generator[ev.Event, None, Excerpt]:
        """The whole passage with its sentences ranked. Without a query, the earlier a sentence the better."""
        if not (quotes := quotes_in(passage, query or "", with_earlier)):
            return Excerpt(quotes=())
        source = yield from self._evidence.number(passage)
        texts = [f"{passage.source.name}: {quote.before if quote.is_code else ''} {quote.text}" for quote in quotes]
        if not query:
            scores = [-n / len(quotes) for n in range(len(quotes))]
        elif table_in(passage.block.text):
            scores = self._row_scores(passage, quotes, query)
        else:
            scores = self._evidence.relevance(query, texts)
        ranked = zip(quotes, scores, strict=True)
        numbered = tuple(q.model_copy(update={"source": source, "relevance": round(s, 2)}) for q, s in ranked)
        return Excerpt(quotes=numbered, relevance=round(relevance, 2))

    def _reading(
        self, round_: SearchRound, found: list[Excerpt], allowance: Allowance, keeps_order: bool = False
    ) -> ev.Read:
        state = self._state
        # A fact's next hop may lie in a passage that was read for the last. An account has no use for it twice.
        earlier = state.chain() if allowance.is_broad else []
        cited = {quote.text for other in earlier for finding in other.kept for quote in finding.claim.quotes}
        # A row has no use for its neighbours, as a sentence has.
        needed = (
            max((q.relevance for each in found for q in each.quotes if q.row), default=0) - self._tuning.rows_within
        )
        apt_ones = [[q for q in each.quotes if not q.row or keeps_order or q.relevance >= needed] for each in found]
        fresh = [tuple(q for q in quotes if state.is_usable(q) and q.text not in cited) for quotes in apt_ones]
        usable = [each.model_copy(update={"quotes": q}) for each, q in zip(found, fresh, strict=True) if q]
        if not keeps_order:
            apt = usable if allowance.is_broad else self._without_namesakes(usable, round_.query)
            usable = self._worth_reading(apt, allowance)
        excerpts = tuple(allowance.sift(trimmed(usable[: allowance.passages], allowance, self._tuning.filled_within)))
        shown = tuple(max(excerpt.quotes, key=lambda quote: quote.relevance) for excerpt in excerpts)
        relevant = {quote: None for excerpt in excerpts for quote in excerpt.quotes}
        relevant |= {
            quote: None for each in found for quote in each.quotes if quote.relevance >= self._tuning.relevant_from
        }
        rows = tuple(dict.fromkeys(quote for each in found for quote in each.quotes if quote.row))
        by_relevance = tuple(sorted(relevant, key=lambda quote: -quote.relevance))
        return ev.Read(round=round_.number, shown=shown, relevant=by_relevance, excerpts=excerpts, rows=rows)

    def _without_namesakes(self, found: list[Excerpt], query: str) -> list[Excerpt]:
        """A query that names "The Salt Tithe Affair" by its title is not about "The Salt Tithe (1951 film)"."""
        titles = [self._state.sources[each.quotes[0].source].title for each in found]
        named = [title for title in titles if is_verbatim(title, query)]

        def is_namesake(title: str) -> bool:
            own = set(terms(title.partition(" (")[0]))
            return any(
                own < set(terms(other)) and own.isdisjoint(terms(query.lower().replace(other.lower(), "")))
                for other in named
            )

        return [each for each, title in zip(found, titles, strict=True) if not (terms(title) and is_namesake(title))]

    def _worth_reading(self, found: list[Excerpt], allowance: Allowance) -> list[Excerpt]:
        """Best first. Where there are too many, no source gets a second passage before each has had one."""
        worths = [self._evidence.worth(e.quotes[0].model_copy(update={"relevance": e.relevance})) for e in found]
        needed = max(worths, default=0) - (
            self._tuning.behind_for_an_account if allowance.is_broad else self._tuning.behind_for_a_fact
        )
        if allowance.is_broad:  # A second cause is worth reading, however well the first fits.
            needed = min(needed, self._tuning.promising_from)
        ranked = [found[n] for n in best_first(worths) if worths[n] >= needed or allowance.lowest is not None]
        if not allowance.is_broad:
            ranked[1:] = [excerpt for excerpt in ranked[1:] if excerpt.relevance >= self._tuning.on_topic_from]
        firsts = {excerpt.quotes[0].source: excerpt for excerpt in reversed(ranked)}.values()
        chosen = sorted(ranked, key=lambda excerpt: allowance.is_broad and excerpt not in firsts)[: allowance.passages]
        return [excerpt for excerpt in ranked if excerpt in chosen]


def _of_one_issuer(passages: Sequence[Passage]) -> list[Passage]:
    """Every company's report has "SG&A fell", and none says whose. Those named count, or else the best one's."""
    reports = [passage for passage in passages if passage.source.period]
    named = [passage for passage in reports if passage.hit and passage.hit.is_named]
    series = {series_of(passage.source.url) for passage in named or reports[:1]}
    return [passage for passage in passages if not passage.source.period or series_of(passage.source.url) in series]


def _whole_table(block: Block, near: Sequence["StoredPassage"]) -> str:
    """The pieces of one table share their first line, which is its caption."""
    opening = block.text.partition("\n")[0] + "\n"
    pieces = [each.text for each in near if each.text.startswith(opening) and each.page == block.page]
    return opening + "\n".join(piece.removeprefix(opening) for piece in pieces) if len(opening) > 2 else block.text


def _with_sequel(block: Block, following: Sequence["StoredPassage"]) -> str:
    """A section that announces an answer often gives it in its next passages, which name the question less."""
    same_page = [each.text for each in following if (each.place, each.page) == (block.place, block.page)]
    return "\n".join([block.text, *takewhile(lambda text: not table_in(text), same_page)])


def _holds(text: str, name: str) -> bool:
    return bool(regex.search(rf"(?i)(?<![a-z\d_]){regex.escape(name)}(?![a-z\d_])", text))


def _defines(passage: Passage, name: str) -> bool:
    """As a manual does: under a heading of that name, or in an entry that begins with it."""
    return _holds(passage.label, name) or f"\n{name} " in f"\n{passage.block.text}"


def _around(name: str, excerpt: Excerpt) -> Excerpt:
    """The sentences and listings that hold the name, with their neighbours."""
    holds = [_holds(quote.text, name) for quote in excerpt.quotes]
    near = [quote for n, quote in enumerate(excerpt.quotes) if any(holds[max(0, n - 1) : n + 2])]
    is_cut_off = near and announces(near[-1].text)  # Its listing is not among them.
    return excerpt.model_copy(update={"quotes": tuple(near[:-1] if is_cut_off else near)})
