"""Picks the evidence that matters most, and deals each sentence to one section."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import numpy as np

from assistant.language.terms import coverage, terms, words
from assistant.language.text import is_forecast
from assistant.report.belonging import Sorter
from assistant.report.guesses import Guess
from assistant.report.importance import importance, standing
from assistant.report.points import points_of
from assistant.report.review import Review, is_a_review
from assistant.report.scope import Scope
from assistant.report.searching import candidates, promising, rebuttal_of
from assistant.report.sections import aspect_of, question_for, takes_the_rest, thing_of, what_is
from assistant.report.studies import Studies
from assistant.report.things import things_about, things_in
from assistant.run.state import SearchRound
from assistant.run.tuning import Size
from assistant.run.types import Excerpt, Point, Quote, ReportPart
from assistant.search.ranking import best_first
from assistant.steps.prose import is_a_paper, is_fresh, is_of_one_study, unconnected
from assistant.steps.research import Research, Step
from assistant.trust.fidelity import measures_in
from assistant.trust.numbers import missing_figures


@dataclass(frozen=True)
class Placed:
    excerpt: Excerpt  # Its relevance is its standing.
    part: ReportPart
    topic: int | None = None
    guess: Guess | None = None  # That it bears out.


class Outline:
    def __init__(self, research: Research, size: Size) -> None:
        state, self._tuning = research.state, research.tuning.reports
        self._research, self._state, self._size = research, state, size
        self._topics = range(len(state.topics))
        self._wanted = size.analysis * max(size.topics, len(state.topics))
        self._placed: list[Placed] = []
        self._vectors: dict[str, np.ndarray] = {}
        self._studies = Studies(research, self._searches())
        self._asking = [topic for topic in self._topics if not takes_the_rest(state, topic)]
        questions = [state.topics[topic] for topic in self._asking]
        self._scope = Scope(research)
        is_one = is_a_review(research, self._studies)
        self._review = Review(research, self._searches(), self._studies) if is_one else None
        headings = [aspect_of(state, n) or state.themes.get(state.topics[n], "") for n in self._asking]
        self._sorter = Sorter(research, questions, headings)

    def sort_all(self, guesses: Mapping[Guess, int]) -> Step[None]:
        """First what bears out the guesses, each given with its section. A third at least is kept for what the
        model did not expect."""
        if self._size.background:
            self._introduce()
        introduced = len(self._placed)
        for more in (2, 1):
            for guess, topic in guesses.items():
                self._back(guess, self._section_of(guess, topic), more)
        wanted = max(self._wanted - (len(self._placed) - introduced), self._wanted // 3)
        rated = yield from (self._review.sentences if self._review else self._rated)(wanted)
        goal = len(self._placed) + wanted
        # The most important first. A source that has been heard must offer something better.
        while rated and len(self._placed) < goal:
            best = max(rated, key=lambda each: each.relevance - self._tuning.reuse_penalty * self._uses(each))
            rated.remove(best)
            if not self._has_had_its_say(best) and self._is_new(best):
                if (section := self._section_for(best)) is not None:
                    self._place(best, section)
                yield from self._research.clock.tick(0.2)

    def thin_topics(self) -> list[int]:
        return [n for n in self._asking if self._lacking(n) or 3 * self._count(n) < self._size.analysis]

    def fill(self, topic: int) -> Step[None]:
        """What matters to a section may not matter to the question, and a section that is nearer to the question wins
        what is on both. So a thin one is offered what is most about its heading, though a full one has taken it."""
        research, tuning, wanted = self._research, self._tuning, self._size.analysis // 2
        goal, question = self._count(topic) + wanted, research.transcript.clipped(question_for(self._state, topic))
        for excerpt, sure in self._most_about(topic)[: round(tuning.tries * wanted)]:
            if self._state.compared and self._section_for(excerpt) != topic:
                continue
            matters = importance(research, question, excerpt)
            is_plain = sure >= tuning.touches_from and matters >= tuning.bears_from and not self._state.compared
            if is_plain and any(each.excerpt == excerpt for each in self._placed):
                self._move(excerpt, topic)
            elif matters >= 0 and self._is_new(excerpt) and (is_plain or self._section_for(excerpt) == topic):
                self._place(self._with_standing(excerpt, matters), topic)
            yield from research.clock.tick(0.3)
            if self._count(topic) >= goal:
                return

    def points(self) -> Iterator[Point]:
        for round_ in [each for each in self._state.rounds if each.purpose == "outlook"][:1]:
            self._take("conclusions", round_, self._size.outlook, lambda quote: is_forecast(quote.text))
        yield from self._aside("background")
        for topic in self._topics:
            own = [(each.excerpt, each.guess) for each in self._placed if each.topic == topic]
            yield from points_of(self._research, topic, own, self._studies)
        yield from self._aside("conclusions")

    def _aside(self, part: ReportPart) -> Iterator[Point]:
        if excerpts := tuple(each.excerpt for each in self._placed if each.part == part):
            yield Point(part=part, topic=None, round=self._state.rounds[0].number, excerpts=excerpts)

    def _section_of(self, guess: Guess, topic: int) -> int:
        """One on the whole question may be on a theme."""
        if guess.thing or topic in self._asking:
            return topic
        said = guess.statement.quotes[0].model_copy(update={"text": guess.statement.text, "place": None})
        return topic if (best := self._best_for(Excerpt(quotes=(said,)), may_stay=True)) is None else best

    def _back(self, guess: Guess, topic: int, more: int) -> None:
        """With sentences that say more than it does, those with a figure first. What is said of a compared thing
        matters, but a guess on a sub-question may have strayed from the user's."""
        research, tuning, said = self._research, self._tuning, guess.statement.text
        fuller = [e for e in guess.support if coverage(e.quotes[-1].text, said) < research.tuning.overlap.related]
        for excerpt in sorted(fuller, key=lambda each: not measures_in(each.quotes[-1].text)):
            excerpt = excerpt.model_copy(update={"things": (guess.thing,) if guess.thing else ()})
            is_wanted = more and self._has_room(topic, excerpt) and not self._placed_with(excerpt)
            if is_wanted and not self._has_had_its_say(excerpt) and self._if_apt(excerpt):
                question = research.transcript.question(None)
                matters = tuning.bears_from if guess.thing else importance(research, question, excerpt)
                if matters >= tuning.enough_from:
                    self._place(self._with_standing(excerpt, matters), topic, guess)
                    more -= 1

    def _place(self, excerpt: Excerpt, topic: int, guess: Guess | None = None) -> None:
        guess = guess or next((each.guess for each in self._placed_with(excerpt) if each.topic == topic), None)
        self._placed.append(Placed(excerpt, "analysis", topic, guess))
        other = self._studies.partner_of(excerpt.quotes[-1])
        if other and self._is_new(partner := excerpt.model_copy(update={"quotes": (other,)})):
            self._placed.append(Placed(partner, "analysis", topic, guess))
        denial = rebuttal_of(self._research, excerpt.quotes[-1], self._searches())
        if denial and not any(denial.text == each.excerpt.quotes[-1].text for each in self._placed):
            self._placed.append(Placed(excerpt.model_copy(update={"quotes": (denial,)}), "analysis", topic, guess))

    def _move(self, excerpt: Excerpt, topic: int) -> None:
        account = self._placed_with(excerpt)
        self._placed = [replace(each, topic=topic) if each in account else each for each in self._placed]

    def _placed_with(self, excerpt: Excerpt) -> list[Placed]:
        """Itself, and the rest of its paper's work."""
        account_of, sorted_ = self._studies.account_of, (each for each in self._placed if each.topic is not None)
        return [each for each in sorted_ if account_of(each.excerpt.quotes[-1]) == account_of(excerpt.quotes[-1])]

    def _searches(self) -> list[SearchRound]:
        return [each for each in self._state.rounds if each.purpose in ("gather", "overview", "belief")]

    def _most_about(self, topic: int) -> list[tuple[Excerpt, float]]:
        """What the full sections have and what none has, each with the probability that it is about the heading."""
        full = [other for other in self._topics if 2 * self._count(other) > self._size.analysis]
        movable = [] if self._state.compared else [each for each in self._placed if not each.guess]
        spare = [each.excerpt for each in movable if each.topic in full]
        offered = promising(self._research, [*self._state.chain(topic)[::-1], *self._searches()])
        if lacking := self._lacking(topic):
            offered = [each for each in offered if lacking & set(things_in(self._state, each.quotes[-1].text, ""))]
        if self._state.compared:  # It takes the checker to tell what each is on.
            offered = offered[: self._tuning.passages]
        unplaced = islice(filter(None, map(self._if_apt, offered)), round(self._tuning.tries * self._wanted))
        n = self._asking.index(topic)
        about = [(each, self._sorter.aboutness(n, each.quotes[-1]) or 0) for each in [*unplaced, *spare]]
        return sorted(about, key=lambda pair: -pair[1])

    def _rated(self, wanted: int) -> Step[list[Excerpt]]:
        """Those that plainly matter, or not far less than the best: a report is not padded to its length."""
        research, tuning, rated, denied = self._research, self._tuning, list[Excerpt](), Counter[int]()
        most, offered = round(tuning.tries * wanted), promising(research, self._searches())
        if self._state.compared:  # Far down, it is not worth asking the checker of one that names no thing.
            offered[most:] = [each for each in offered[most:] if things_in(self._state, each.quotes[-1].text, "")]
        # A paper whose chief sentences do not matter is on something else.
        apt = filter(None, (self._if_apt(each) for each in offered if denied[each.quotes[0].source] < tuning.misses))
        for excerpt in islice(apt, most):
            source = excerpt.quotes[0].source
            if (matters := importance(research, research.transcript.question(None), excerpt)) >= 0:
                rated.append(self._with_standing(excerpt, matters))
            is_heard = any(each.quotes[0].source == source for each in rated)
            denied[source] += self._scope.has_many_sources and source in self._studies and not is_heard
            yield from research.clock.tick(0.2)
        behind = tuning.behind_among_many if self._scope.has_many_sources else tuning.behind_the_best
        needed = min(tuning.enough_from, max((each.relevance for each in rated), default=0) - behind)
        return [each for each in rated if each.relevance >= needed]

    def _with_standing(self, excerpt: Excerpt, matters: float) -> Excerpt:
        if self._review:
            return self._review.with_standing(excerpt)
        return excerpt.model_copy(update={"relevance": standing(self._research, excerpt, matters)})

    def _if_apt(self, excerpt: Excerpt, is_an_aside: bool = False) -> Excerpt | None:
        """With the things that it is about. These tests cost a tenth of the language model's."""
        if not ((is_an_aside or self._is_telling(excerpt)) and self._is_new(excerpt)):
            return None
        quote, review = excerpt.quotes[-1], self._review
        things = things_about(self._research, quote)
        is_apt = things or not self._state.compared
        is_apt = is_apt and (review.takes_in(quote.source) if review else self._scope.holds(quote))
        return excerpt.model_copy(update={"things": things}) if is_apt else None

    def _is_telling(self, excerpt: Excerpt) -> bool:
        quote = excerpt.quotes[-1]
        if is_of_one_study([quote]) and is_a_paper(self._state.sources[quote.source]) is False:
            return False
        if not self._scope.has_many_sources:
            return True
        if not (study := self._studies.get(quote.source)):  # Outside a paper, “our climate” is everyone's.
            return not is_of_one_study([quote]) or "we" in words(unconnected(quote.text))
        return study.is_telling(excerpt.quotes, is_chosen=bool(self._review))

    def _section_for(self, excerpt: Excerpt) -> int | None:
        """Of those with room. A paper's work stays together, unless a sentence plainly belongs elsewhere."""
        rest = (topic for topic in self._topics if topic not in self._asking)
        own = [topic for topic in rest if thing_of(self._state, topic) in ("", *excerpt.things[:1])]
        begun = [each.topic for each in self._placed_with(excerpt) if each.topic is not None]
        own = begun[:1] or own
        best = self._best_for(excerpt, bool(own))
        if self._scope.has_many_sources and self._studies.is_background(excerpt.quotes[-1]):
            own = []  # It tells how things stood before its paper, and so may belie the answer.
        if best is None and not begun and (opening := self._studies.opening_of(excerpt.quotes[-1])):
            best = self._best_for(excerpt.model_copy(update={"quotes": (opening,)}), bool(own))
        chosen = [] if best is None else [best]
        return next((topic for topic in [*chosen, *own] if self._has_room(topic, excerpt)), None)

    def _best_for(self, excerpt: Excerpt, may_stay: bool) -> int | None:
        """Where the sentence has another place, its section must be sure."""
        state, tuning, quote = self._state, self._tuning, excerpt.quotes[-1]
        if (n := self._sorter.limitation(quote)) is not None and not self._studies.opening_of(quote):
            return self._asking[n]
        is_told = state.language == "en" and not quote.row
        respects = {
            n: aspect for n, topic in enumerate(self._asking) if is_told and (aspect := aspect_of(state, topic))
        }
        if respects and (n := self._sorter.respect(quote, excerpt.things[0], respects)) is not None:
            return self._asking[n]
        others = (n for n in range(len(self._asking)) if n not in respects)
        open_ = [n for n in others if not may_stay or self._sorter.may_be_about(n, quote)]
        chances = self._sorter.chances(quote) if open_ else [0]
        # Sections that overlap share its chances, which must not cost it its only place.
        n = best_first(chances)[0]
        is_sure = chances[n] >= tuning.sure_from if may_stay else sum(chances) >= tuning.belongs_from
        return self._asking[n] if is_sure and n in open_ else None

    def _count(self, topic: int, thing: str = "") -> int:
        return sum(each.topic == topic and thing in ("", *each.excerpt.things[:1]) for each in self._placed)

    def _lacking(self, topic: int) -> set[str]:
        """The things on which a respect has nothing."""
        things = self._state.compared.things if self._state.compared and aspect_of(self._state, topic) else ()
        return {thing for thing in things if not self._count(topic, thing)}

    def _has_room(self, topic: int, excerpt: Excerpt) -> bool:
        """What one section cannot fill the others may have, up to half as much again. In a respect, each thing has a
        paragraph."""
        if aspect_of(self._state, topic):
            return 2 * self._count(topic, excerpt.things[0]) < 3 * self._tuning.paragraph
        is_the_answer = self._state.topics[topic] == self._state.question
        return is_the_answer or 2 * self._count(topic) * len(self._topics) < 3 * self._wanted

    def _uses(self, excerpt: Excerpt) -> int:
        return sum(each.excerpt.quotes[0].source == excerpt.quotes[0].source for each in self._placed)

    def _has_had_its_say(self, excerpt: Excerpt) -> bool:
        """Among many sources, a paper gives its findings and not every step of its experiment."""
        most = self._tuning.most_of_a_paper if self._review else self._tuning.most_of_a_study
        is_heard = self._uses(excerpt) >= most
        return is_heard and self._scope.has_many_sources and excerpt.quotes[0].source in self._studies

    def _introduce(self) -> None:
        """With a definition of each compared thing. Or with one of the subject, and what papers begin with."""
        state, most = self._state, self._size.background
        for thing in state.compared.things if state.compared else ():
            for round_ in (each for each in state.rounds if each.query == what_is(state, thing)):
                self._take("background", round_, 1, partial(self._defines, thing))
        if not state.compared:
            if self._scope.subject:
                self._take("background", state.rounds[0], 1, partial(self._defines, self._scope.subject))
            self._take("background", state.rounds[0], most - len(self._placed), self._opens_a_paper)

    def _defines(self, subject: str, quote: Quote) -> bool:
        """The checker grants that of any definition in which it is named."""
        if set(terms(subject)).isdisjoint(terms(quote.text)[:2]):
            return False
        sure = self._research.checker.entailment(f"This is a definition of {subject}.", quote.text)
        return sure >= self._tuning.about_from

    def _opens_a_paper(self, quote: Quote) -> bool:
        return not quote.before and self._studies.is_background(quote)

    def _take(self, part: ReportPart, round_: SearchRound, most: int, suits: Callable[[Quote], bool]) -> None:
        """The round's best general statements that matter, and that no section has taken."""
        research = self._research
        general = [each for each in candidates(research, round_) if not is_of_one_study(each.quotes)]
        suited = (each for each in general[: self._tuning.passages] if suits(each.quotes[-1]))
        for excerpt in islice(
            filter(None, (self._if_apt(each, True) for each in suited)), round(self._tuning.tries * most)
        ):
            matters = importance(research, research.transcript.question(None), excerpt)
            if matters >= self._tuning.aside_from:
                self._placed.append(Placed(self._with_standing(excerpt, matters), part))
                if not (most := most - 1):
                    return

    def _is_new(self, excerpt: Excerpt) -> bool:
        """What only says a point again is cited with it later."""
        research, said = self._research, [quote.text for each in self._placed for quote in each.excerpt.quotes]
        if not all(
            q.text not in said and (q.row or is_fresh(research.tuning.overlap, q.text, said)) for q in excerpt.quotes
        ):
            return False
        nearest = max((float(self._vector(excerpt) @ self._vector(each.excerpt)) for each in self._placed), default=0)
        last = excerpt.quotes[-1]
        adds_a_figure = last.row or (measures_in(last.text) and missing_figures(last.text, " ".join(said)))
        return bool(adds_a_figure) or research.embedder.calibrated(nearest) < self._tuning.same_point_from

    def _vector(self, excerpt: Excerpt) -> np.ndarray:
        if (text := excerpt.quotes[-1].text) not in self._vectors:
            self._vectors[text] = self._research.embedder.embed([text])[0]
        return self._vectors[text]
