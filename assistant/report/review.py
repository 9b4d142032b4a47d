"""A review chooses its papers, and only then their sentences. Of a sentence alone, the model finds any result
important, and the checker finds it about the subject of any other paper in its field."""

from collections.abc import Sequence
from functools import cached_property
from heapq import nlargest
from itertools import islice
from statistics import fmean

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
from assistant.search.ranking import in_turns
from assistant.steps.research import Research, Step

BEST = 5  # Papers, against which the others are held.
TOLD = 2  # Sentences: what a paper did, and what it found.


def is_a_review(research: Research, studies: Studies) -> bool:
    return len(studies) >= research.tuning.reports.surveyed and not research.state.compared


class Review:
    def __init__(self, research: Research, rounds: Sequence[SearchRound], studies: Studies) -> None:
        self._research, self._rounds, self._studies = research, rounds, studies
        self._tuning, self._question = research.tuning.reports, research.transcript.question(None)
        self._passed_over, self._titles = set[int](), dict[int, float]()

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
        sure = fmean(nlargest(BEST, self._papers.values()) or [0]) - tuning.behind_the_best_papers / 2
        for n, paper in enumerate(papers):
            most = min(tuning.most_of_a_paper, max(TOLD, (wanted - sum(map(len, told))) // (len(papers) - n)))
            own = self._of(paper, [each for each in offered if each.quotes[-1].source == paper], most)
            if n < BEST or self._papers[paper] >= sure or (yield from self._answers(paper, own)):
                told.append(own)
            else:
                self._passed_over.add(paper)
            yield from self._research.clock.tick(0.6)
        return in_turns(told)

    def _answers(self, paper: int, excerpts: Sequence[Excerpt]) -> Step[bool]:
        """Whether they answer one of the report's questions. True where that cannot be told."""
        research, state = self._research, self._research.state
        is_doubtful = self._titles[paper] < self._tuning.doubtful_below
        findings = [quoted(quote) for each in excerpts for quote in each.quotes]
        for question in (each for each in state.topics if findings and each != limitations(state)):
            stem = "" if research.hurry.is_set() else (yield from stem_for(research, question))
            if not stem or (yield from answer(research, question, stem, findings, is_doubtful)):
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
        tried = nlargest(tuning.papers, fits, key=fits.__getitem__)
        self._titles = {source: self._by_title(best[source]) for source in tried}
        odds = {source: self._titles[source] + tuning.passage_weight * fits[source] for source in tried}
        leading = nlargest(BEST, odds.values()) or [0]
        needed = min(leading[-1], max(tuning.reviewed_from, fmean(leading) - tuning.behind_the_best_papers))
        return {source: odds[source] for source in sorted(odds, key=lambda n: -odds[n]) if odds[source] >= needed}

    def _fit(self, passage: Excerpt) -> float:
        """To the user's question, whichever search has found it."""
        title = self._research.state.sources[passage.quotes[0].source].title
        text = f"{title}\n{' '.join(quote.text for quote in passage.quotes)}"
        return self._research.evidence.relevance(self._question, [text])[0]

    def _by_title(self, passage: Excerpt) -> float:
        """A word or two, as a file's name is, tell nothing, and get the passage's best sentence."""
        research, quote = self._research, max(passage.quotes, key=lambda quote: quote.relevance)
        if research.tuning.is_weak or research.hurry.is_set():
            return 0
        title = spelt_out(research.state.sources[quote.source].title, abbreviations(research.state))
        paper = research.model.clip(as_text(title), research.budget.quote)
        paper += f": {shown(research, quote)}" if len(terms(title)) <= 2 else ""
        return granted(research, f"Paper: {paper}", f'Is this paper about the question "{self._question}"?')
