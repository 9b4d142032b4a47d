"""Deals the evidence out to a report's sections, each sentence to one, and groups each section's into points."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import numpy as np

from assistant.language.terms import coverage
from assistant.language.text import is_forecast
from assistant.report.belonging import Judge, aboutness, touches
from assistant.report.comparison import about, aspect_of, questions_for, thing_of, was_asked, what_is
from assistant.report.grouping import grouped
from assistant.report.main_findings import main_findings
from assistant.report.openings import answers, opening_for
from assistant.report.planning import common_subject
from assistant.report.searching import candidates
from assistant.report.setting import Setting
from assistant.report.things import opening_words, subjects_of, things_in
from assistant.run.state import SearchRound
from assistant.run.tuning import Size
from assistant.run.types import Excerpt, Point, Quote, ReportPart
from assistant.steps.prose import is_a_study, is_fresh, is_of_one_study
from assistant.steps.research import Research, Step


@dataclass(frozen=True)
class Offer:
    """A sentence, for one section."""

    excerpt: Excerpt
    topic: int | None  # None for the background and the outlook.
    question: str
    fit: float  # The ranker's log-odds, with its source's credibility.
    things: tuple[str, ...]  # Those that it speaks of, in a comparison.
    helps: float = 0  # The model's probability that it gives part of the answer.


class Outline:
    def __init__(self, research: Research, size: Size) -> None:
        self._research, self._state, self._tuning, self._size = research, research.state, research.tuning.reports, size
        self._topics = range(len(self._state.topics))
        self._judge = Judge(research, [each for topic in self._topics for each in questions_for(self._state, topic)])
        self._setting = Setting(research)
        self._placed: list[Offer] = []
        self._doubtful: list[Offer] = []
        self._opening: list[Offer] = []
        self._vectors: dict[Excerpt, np.ndarray] = {}
        self._has_many = len(self._state.sources) >= self._tuning.surveyed
        is_broad = self._has_many and not self._state.compared
        self._subject = common_subject(self._state.question, self._state.topics) if is_broad else ""
        self._main = {each.quotes[-1].text: each for each in (main_findings(research) if self._has_many else ())}

    def sort_all(self) -> Step[None]:
        """A thing's own section has what neither its definition nor any respect has taken."""
        if self._state.compared:
            self._opening = self._definitions()
        rounds = [each for each in self._state.rounds if each.purpose != "gap"]
        rest = [each for each in rounds if thing_of(self._state, each.topic)]
        wanted, described = self._size.analysis * len(self._topics), {each.topic for each in rest}
        first = (len(self._topics) - len(described)) * self._size.analysis // 2 if rest else wanted
        yield from self.sort([each for each in rounds if each.topic not in described], first)
        yield from self.sort(rest, wanted - len(self._placed))

    def sort(self, rounds: Sequence[SearchRound], wanted: int) -> Step[None]:
        """The sections take turns to try their best sentence. What one cannot fill the others may have, up to half
        as much again."""
        waiting, goal = self._offers(rounds), len(self._placed) + wanted
        tried = Counter[int | None]()
        while len(self._placed) < goal and tried.total() < self._tuning.tries * wanted:
            if not (waiting := [each for each in waiting if self._has_room(each.topic)]):
                return
            topic = min((each.topic for each in waiting), key=tried.__getitem__)
            key = partial(self._merit, by_contrast=tried[topic] % 2 == 1 and not thing_of(self._state, topic))
            waiting.remove(offer := max((each for each in waiting if each.topic == topic), key=key))
            is_due = not self._has_had_its_say(offer) and self._is_new(offer.excerpt)
            if is_due and not self._judge.is_elsewhere(self._subject, offer.question, offer.excerpt):
                tried[offer.topic] += 1
                offer = self._judged(offer)
                (self._placed if self._is_apt(offer) else self._doubtful).append(offer)
                yield from self._research.clock.tick(0.25)

    def thin_topics(self) -> list[int]:
        counts = Counter(each.topic for each in self._placed)
        return [topic for topic in self._topics if 3 * counts[topic] < self._size.analysis]

    def points(self) -> Iterator[Point]:
        for offer in sorted(self._doubtful, key=self._rank, reverse=True):
            is_near = offer.helps >= self._tuning.bears_from and self._standing(offer) >= 0
            has_room = 2 * sum(each.topic == offer.topic for each in self._placed) < self._size.analysis
            has_room = has_room and (is_near or self._judge.is_on_the_subject(offer.excerpt))
            is_needed = (
                has_room if offer.helps >= self._tuning.belongs_from else is_near and offer.topic in self.thin_topics()
            )
            if is_needed and not self._has_had_its_say(offer) and self._is_new(offer.excerpt):
                self._placed.append(offer)
        yield from self._points("background", None, self._opening or self._background())
        for topic in self._topics:
            own = [each for each in self._placed if each.topic == topic]
            yield from self._points("analysis", topic, sorted(own, key=self._rank, reverse=True))
        yield from self._points("conclusions", None, self._outlook())

    def _offers(self, rounds: Sequence[SearchRound]) -> list[Offer]:
        """A section is offered what its own searches found, the best that the whole question found, and each paper's
        main finding. A sentence is kept from those that it fits far worse than another."""
        research, retrieval, offers = self._research, self._research.tuning.retrieval, list[Offer]()
        for round_ in rounds:
            if round_.topic is not None:
                offers += [self._offer(each, round_.topic) for each in candidates(research, round_)]
            elif round_.number == 0:
                best = [*candidates(research, round_)[: self._tuning.surveyed], *self._main.values()]
                shared = [self._refitted(self._offer(each, topic)) for each in best for topic in self._topics]
                offers += [each for each in shared if each.fit >= retrieval.promising_from or self._is_owed(each)]
        fits = {each.excerpt.quotes[-1].text: each.fit for each in sorted(offers, key=lambda each: each.fit)}
        distinct = {(each.excerpt.quotes[-1].text, each.topic): each for each in sorted(offers, key=lambda e: e.fit)}
        apt = [
            each
            for (text, _), each in distinct.items()
            if (each.fit >= fits[text] - retrieval.behind_the_best or self._is_owed(each))
            and self._names_its_thing(each)
        ]
        # A section's question may have lost what the user's was after.
        texts = list(dict.fromkeys(each.excerpt.quotes[-1].text for each in apt))
        bearing = dict(zip(texts, research.evidence.relevance(self._state.question, texts), strict=True))
        return [replace(e, fit=e.fit + self._tuning.bearing_weight * bearing[e.excerpt.quotes[-1].text]) for e in apt]

    def _is_owed(self, offer: Offer) -> bool:
        """A main finding is tried for each part of the user's question, whatever the ranker thinks. It names the
        particular thing that was found, and the question only its kind."""
        is_asked = coverage(offer.question, self._state.question) >= self._research.tuning.overlap.repeats
        return is_asked and offer.excerpt.quotes[-1].text in self._main

    def _names_its_thing(self, offer: Offer) -> bool:
        thing = thing_of(self._state, offer.topic)
        return thing in offer.things if thing else bool(offer.things) or not self._state.compared

    def _offer(self, excerpt: Excerpt, topic: int | None, question: str = "") -> Offer:
        state, things = self._state, self._things(excerpt)
        aspect = aspect_of(state, topic) if things else ""
        asked = question or (about(state, things[0], aspect) if aspect else state.question_of(topic))
        return Offer(excerpt, topic, self._research.transcript.clipped(asked), excerpt.relevance, things)

    def _refitted(self, offer: Offer) -> Offer:
        evidence, quote = self._research.evidence, offer.excerpt.quotes[-1]
        [relevance] = evidence.relevance(offer.question, [self._research.premise(quote)])
        return replace(offer, fit=relevance + evidence.worth(quote) - quote.relevance)

    def _judged(self, offer: Offer) -> Offer:
        """Without the model, the ranker decides."""
        research, quote = self._research, offer.excerpt.quotes[-1]
        if research.tuning.is_weak or research.hurry.is_set():
            return replace(offer, helps=float(quote.relevance >= research.tuning.retrieval.relevant_from))
        if thing := thing_of(self._state, offer.topic):
            return self._judged_for(thing, offer)
        if self._misses_its_respect(offer):
            return offer
        return self._in_its_respect(offer) or self._put_to_the_model(offer)

    def _judged_for(self, thing: str, offer: Offer) -> Offer:
        """A thing's own search finds what the respects' searches missed, and they have the first claim on it. The rest
        must be about the thing in its setting. The model would deny that any one fact is what is known of a thing."""
        state, quote = self._state, offer.excerpt.quotes[-1]
        lowest = self._research.tuning.retrieval.promising_from if offer.things == (thing,) else math.inf
        if things_in(state, quote.text, "") == (thing,) or thing in subjects_of(state, quote.text):
            moved = (self._offer(offer.excerpt, topic) for topic in self._topics if self._has_room(topic))
            if taken := list(filter(None, map(self._in_its_respect, moved))):
                return max(taken, key=lambda each: each.helps)
            lowest = self._tuning.read_from  # Less is asked than where only the source's title names the thing.
        return replace(offer, helps=float(offer.fit >= lowest and self._setting.holds(quote)))

    def _in_its_respect(self, offer: Offer) -> Offer | None:
        """If it is plainly about how a thing stands in the section's respect."""
        if not (aspect := aspect_of(self._state, offer.topic)) or self._strays(aspect, offer.excerpt.quotes[-1]):
            return None
        helps = aboutness(self._research, f"the {offer.question}", offer.excerpt.quotes[-1])
        return replace(offer, helps=helps, fit=max(0, offer.fit)) if helps >= self._tuning.about_from else None

    def _misses_its_respect(self, offer: Offer) -> bool:
        """The language model grants many a sentence that only names the thing."""
        aspect, quote = aspect_of(self._state, offer.topic), offer.excerpt.quotes[-1]
        if not aspect or quote.row:
            return False
        subjects = (f"the {offer.question}", aspect)
        return self._strays(aspect, quote) or not any(touches(self._research, each, quote) for each in subjects)

    def _strays(self, aspect: str, quote: Quote) -> bool:
        """A respect that the model added matters only within the user's setting."""
        return not (was_asked(self._research, aspect) or quote.row or self._setting.holds(quote))

    def _put_to_the_model(self, offer: Offer) -> Offer:
        """A sentence that gives its answer needs no word of the ranker's. One that gives none must be plainly on
        the section's own theme."""
        research, tuning = self._research, self._tuning
        offer = replace(offer, helps=self._judge.belonging(offer.question, offer.excerpt))
        is_pointed = offer.topic is not None and not offer.excerpt.quotes[-1].row
        is_on_its_theme = not self._state.compared and self._contrast(offer) >= tuning.own_from
        if offer.helps < tuning.tried_from or not (is_pointed and opening_for(research, offer.question)):
            return offer
        if is_on_its_theme and self._is_apt(offer):
            return offer
        if (shown := answers(research, offer.question, offer.excerpt.quotes)) >= tuning.answers_from:
            return replace(offer, helps=offer.helps + shown * (1 - offer.helps), fit=max(0, offer.fit))
        return offer if is_on_its_theme else replace(offer, helps=0)

    def _has_room(self, topic: int | None) -> bool:
        return 2 * sum(each.topic == topic for each in self._placed) < 3 * self._size.analysis

    def _uses(self, offer: Offer) -> int:
        return sum(each.excerpt.quotes[0].source == offer.excerpt.quotes[0].source for each in self._placed)

    def _has_had_its_say(self, offer: Offer) -> bool:
        """Among many sources, a paper gives its findings and not every step of its experiment."""
        is_heard = self._uses(offer) >= self._tuning.most_of_a_study
        return is_heard and self._has_many and is_a_study(self._state, offer.excerpt.quotes[0].source)

    def _is_apt(self, offer: Offer) -> bool:
        return offer.helps >= self._tuning.belongs_from and self._standing(offer) >= self._tuning.stands_from

    def _standing(self, offer: Offer) -> float:
        """The model and the ranker together, in log-odds. Each grants sentences that only share the question's words,
        but seldom the same ones."""
        return math.log((offer.helps + 0.01) / (1.01 - offer.helps)) + self._tuning.fit_weight * offer.fit

    def _rank(self, offer: Offer) -> float:
        return self._standing(offer) + self._tuning.contrast_weight * self._contrast(offer)

    def _contrast(self, offer: Offer) -> float:
        """None in a thing's own section, where it would favour what is beside the user's question."""
        return 0 if thing_of(self._state, offer.topic) else self._judge.contrast(offer.question, offer.excerpt)

    def _merit(self, offer: Offer, by_contrast: bool) -> float:
        """Less for a source that has been heard, and for a thing on which its section has more than on others."""
        uses = self._uses(offer)
        if offer.things and not thing_of(self._state, offer.topic):
            uses += sum((each.topic, each.things) == (offer.topic, offer.things) for each in self._placed)
        worth = self._tuning.contrast_weight * self._contrast(offer) if by_contrast else offer.fit
        worth += self._tuning.main_weight * (offer.excerpt.quotes[-1].text in self._main)
        return worth - self._tuning.reuse_penalty * uses

    def _definitions(self) -> list[Offer]:
        state, found = self._state, list[Offer]()
        for thing in state.compared.things if state.compared else ():
            suits = partial(lambda thing, quote: thing in subjects_of(state, quote.text), thing)
            for round_ in (each for each in state.rounds if each.query == what_is(state, thing)):
                found += self._unplaced(round_, 1, suits)
        return found

    def _background(self) -> list[Offer]:
        """General statements that open with the subject, and open a passage on the whole question."""

        def suits(quote: Quote) -> bool:
            is_general = not (quote.before or is_forecast(quote.text))
            return is_general and coverage(opening_words(quote.text), self._state.question) > 0

        return self._unplaced(self._state.rounds[0], self._size.background, suits, False)

    def _outlook(self) -> list[Offer]:
        rounds = [each for each in self._state.rounds if each.purpose == "outlook"]
        return [
            o for each in rounds[:1] for o in self._unplaced(each, self._size.outlook, lambda q: is_forecast(q.text))
        ]

    def _unplaced(
        self, round_: SearchRound, most: int, suits: Callable[[Quote], bool], must_answer: bool = True
    ) -> list[Offer]:
        """The round's best general statements that no section has taken."""
        excerpts = [
            e for e in candidates(self._research, round_) if suits(e.quotes[-1]) and not is_of_one_study(e.quotes)
        ]
        offers = (self._offer(each, None, round_.query) for each in excerpts if self._is_new(each))
        taken = list[Offer]()
        for offer in islice(
            (each for each in offers if each.things or not self._state.compared), self._tuning.tries * most
        ):
            is_near = offer.fit >= self._research.tuning.retrieval.promising_from
            if is_near and (
                self._judged(offer).helps >= self._tuning.belongs_from if must_answer else self._is_on(offer)
            ):
                taken.append(offer)
                self._placed.append(offer)
            if len(taken) == most:
                break
        return taken

    def _is_on(self, offer: Offer) -> bool:
        """By its own words, without its source's title."""
        [relevance] = self._research.evidence.relevance(offer.question, [offer.excerpt.quotes[-1].text])
        return relevance >= self._research.tuning.retrieval.promising_from

    def _things(self, excerpt: Excerpt) -> tuple[str, ...]:
        state = self._state
        return things_in(state, " ".join(q.text for q in excerpt.quotes), state.sources[excerpt.quotes[0].source].name)

    def _is_new(self, excerpt: Excerpt) -> bool:
        """What only says a point again is cited with it later."""
        research, said = self._research, [quote.text for each in self._placed for quote in each.excerpt.quotes]
        if not all(
            q.text not in said and (q.row or is_fresh(research.tuning.overlap, q.text, said)) for q in excerpt.quotes
        ):
            return False
        nearest = max((float(self._vector(excerpt) @ self._vector(each.excerpt)) for each in self._placed), default=0)
        return bool(excerpt.quotes[-1].row) or research.embedder.calibrated(nearest) < self._tuning.same_point_from

    def _points(self, part: ReportPart, topic: int | None, placed: list[Offer]) -> Iterator[Point]:
        """In a comparison, each thing has its paragraph, after any sentences on several."""
        state = self._state
        things = state.compared.things if state.compared and topic is not None and not thing_of(state, topic) else ()
        for thing in ["", *things]:
            offers = [e for e in placed if not things or (e.things == (thing,) if thing else len(e.things) > 1)]
            own = [e.excerpt.model_copy(update={"relevance": round(self._rank(e), 2)}) for e in offers]
            vectors = np.array([self._vector(each.excerpt) for each in offers])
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
