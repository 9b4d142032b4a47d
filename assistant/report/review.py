"""A review chooses its papers, and only then their sentences. Of a sentence alone, the model finds any result
important, and the checker finds it about the subject of any other paper in its field."""

from collections.abc import Sequence
from functools import cached_property
from heapq import nlargest
from itertools import islice

import numpy as np

from assistant.language.terms import terms
from assistant.models.bounded import as_text
from assistant.report.abbreviations import abbreviations, spelt_out
from assistant.report.answers import answer
from assistant.report.importance import granted, importance, shown
from assistant.report.searching import promising
from assistant.report.sections import limitations
from assistant.report.stems import stem_for
from assistant.report.studies import Studies
from assistant.run.state import SearchRound
from assistant.run.types import Excerpt, quoted
from assistant.search.ranking import best_first, in_turns
from assistant.steps.research import Research, Step

BEST = 3  # Papers, against which the others are held.
TOLD = 2  # Sentences: what a paper did, and what it found.


def is_a_review(research: Research, studies: Studies) -> bool:
    return len(studies) >= research.tuning.reports.surveyed and not research.state.compared


class Review:
    def __init__(self, research: Research, rounds: Sequence[SearchRound], studies: Studies) -> None:
        self._research, self._rounds, self._studies = research, rounds, studies
        self._tuning, self._question = research.tuning.reports, research.transcript.question(None)
        self._passed_over = set[int]()

    def takes_in(self, source: int) -> bool:
        return source in self._papers and source not in self._passed_over

    def with_standing(self, excerpt: Excerpt) -> Excerpt:
        """A sentence stands as high as its paper."""
        stands = self._papers[excerpt.quotes[-1].source] * self._tuning.paper_weight
        return excerpt.model_copy(update={"relevance": round(stands, 2)})

    def sentences(self, wanted: int) -> Step[list[Excerpt]]:
        """The papers take turns, and a doubtful one must have an answer. Where there are few, each says more."""
        tuning, offered, told = self._tuning, promising(self._research, self._rounds), list[list[Excerpt]]()
        papers = list(self._papers)[: wanted // TOLD]
        self._passed_over = set(self._papers).difference(papers)
        for n, paper in enumerate(papers):
            most = min(tuning.most_of_a_paper, max(TOLD, (wanted - sum(map(len, told))) // (len(papers) - n)))
            own = self._of(paper, [each for each in offered if each.quotes[-1].source == paper], most)
            if n < BEST or self._papers[paper] >= tuning.reviewed_from or (yield from self._answers(own)):
                told.append(own)
            else:
                self._passed_over.add(paper)
            yield from self._research.clock.tick(0.6)
        return in_turns(told)

    def _answers(self, excerpts: Sequence[Excerpt]) -> Step[bool]:
        """Whether they answer one of the report's questions. True where that cannot be told."""
        research, state = self._research, self._research.state
        findings = [quoted(quote) for each in excerpts for quote in each.quotes]
        for question in (each for each in state.topics if findings and each != limitations(state)):
            stem = "" if research.hurry.is_set() else (yield from stem_for(research, question))
            if not stem or (yield from answer(research, question, stem, findings, is_doubtful=True)):
                return True
        return False

    def _of(self, paper: int, offered: Sequence[Excerpt], most: int) -> list[Excerpt]:
        """What it did and found, and then what the model rates best. Any further sentence must plainly matter."""
        study = self._studies.get(paper)
        apt = [each for each in offered if not study or study.is_telling(each.quotes, is_chosen=True)]
        apt = [each for each in apt if not self._studies.is_background(each.quotes[-1])]
        chief = [each for each in apt if study and study.is_chief(each.quotes[-1])]
        room = most - len(chief)
        tried = islice((each for each in apt if each not in chief), room and room + 1)
        rated = {each: importance(self._research, self._question, each) for each in tried}
        ranked = enumerate(nlargest(room, rated, key=rated.__getitem__), len(chief))
        best = [each for n, each in ranked if rated[each] >= (0 if n < TOLD else self._tuning.bears_from)]
        return [self.with_standing(each) for each in [*chief, *best]]

    @cached_property
    def _papers(self) -> dict[int, float]:
        """Those that bear on the question, with the log-odds of that, the best first."""
        research, tuning, best = self._research, self._tuning, dict[int, Excerpt]()
        for passage in (passage for round_ in self._rounds for passage in round_.excerpts):
            if research.state.is_usable(passage.quotes[0]):
                best.setdefault(passage.quotes[0].source, passage)
        fits = {source: self._fit(passage) for source, passage in best.items()}
        if not (tried := nlargest(tuning.papers, fits, key=fits.__getitem__)):
            return {}
        odds = np.array([self._by_title(best[source]) + tuning.passage_weight * fits[source] for source in tried])
        leading = best_first(odds.tolist())[:BEST]
        odds += tuning.likeness_weight * self._likeness([best[each] for each in tried], leading)
        ranked = enumerate(best_first(odds.tolist()))
        return {tried[n]: float(odds[n]) for rank, n in ranked if rank < BEST or odds[n] >= tuning.doubtful_from}

    def _likeness(self, passages: Sequence[Excerpt], leading: Sequence[int]) -> np.ndarray:
        """Of each to the leading ones, in what sets them apart from their field. The model and the ranker are both
        taken in by the words that a question shares with all of that."""
        vectors = self._research.embedder.embed(list(map(self._titled, passages)))
        vectors = vectors - vectors.mean(axis=0)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6
        others = np.arange(len(passages))[:, None] != np.array(leading)
        return (others * (vectors @ vectors[list(leading)].T)).sum(axis=1) / others.sum(axis=1).clip(1)

    def _fit(self, passage: Excerpt) -> float:
        """To the user's question, whichever search has found it."""
        return self._research.evidence.relevance(self._question, [self._titled(passage)])[0]

    def _titled(self, passage: Excerpt) -> str:
        title = self._research.state.sources[passage.quotes[0].source].title
        return f"{title}\n{' '.join(quote.text for quote in passage.quotes)}"

    def _by_title(self, passage: Excerpt) -> float:
        """A word or two, as a file's name is, tell nothing, and get the passage's best sentence."""
        research, quote = self._research, max(passage.quotes, key=lambda quote: quote.relevance)
        if research.tuning.is_weak or research.hurry.is_set():
            return 0
        title = spelt_out(research.state.sources[quote.source].title, abbreviations(research.state))
        paper = research.model.clip(as_text(title), research.budget.quote)
        paper += f": {shown(research, quote)}" if len(terms(title)) <= 2 else ""
        return granted(research, f"Paper: {paper}", f'Is this paper about the question "{self._question}"?')
