"""The points that a section's paragraphs make, and the sentences with which those open them and close the section."""

from collections.abc import Sequence

from assistant.language.joining import make_one_clause
from assistant.language.terms import coverage
from assistant.language.translation import Message
from assistant.report.gists import gists
from assistant.report.importance import best_of
from assistant.report.lessons import lesson
from assistant.report.sections import about, aspect_of, question_for, what_is_known
from assistant.report.takeaways import accounts, drawn_from, takeaways
from assistant.report.things import things_of
from assistant.report.weighing import JOINED, together, unspent
from assistant.run.state import RunState
from assistant.run.types import Claim
from assistant.steps.prose import is_a_study, is_of_one_study
from assistant.steps.research import Research, Step
from assistant.trust.fidelity import OPINION, measures_in

FEWEST = 3  # Findings. Fewer speak for themselves.
FEWEST_POINTS = 2  # Of a paragraph on several things. A brief has fewer paragraphs, and wants one more.
TRIES = 3  # At a paragraph's takeaways.


class Framer:
    """A paragraph's points are made once, and serve its section, the conclusions and the summary."""

    def __init__(self, research: Research) -> None:
        self._research, self._state = research, research.state
        self._points: dict[tuple[Claim, ...], list[Claim]] = {}
        self._in_general: dict[Claim, Claim] = {}  # Of a point that is no mere gist, its wording without figures.

    def points_of(self, topic: int, paragraph: Sequence[Claim]) -> Step[list[Claim]]:
        """Short sentences, the best first: the guesses that it bears out, what each of its papers shows, or its
        takeaways. Gists make up for those that fail."""
        findings = tuple(claim for claim in paragraph if claim.verdict == "supported")
        if findings and findings not in self._points:
            stated = list(filter(self._state.is_a_statement, findings))
            # What someone only claims is no point of the report's.
            own = [claim for claim in findings if not OPINION.search(claim.quotes[0].text)]
            self._points[findings] = stated or (yield from self._drawn_from(topic, own))
            yield from self._research.clock.tick(2)
        return self._points.get(findings, [])

    def framed(self, topic: int, paragraphs: Sequence[Sequence[Claim]]) -> Step[tuple[list[list[Claim]], list[Claim]]]:
        """A section's paragraphs, and its closing. One paragraph that has but one point ends in that."""
        opened = yield from self._opened(topic, paragraphs)
        closing = yield from self._closing(topic, opened)
        if not closing and len(opened) == 1 and opened[0][0].verdict == "inference":
            return [opened[0][1:]], opened[0][:1]
        return opened, closing

    def _opened(self, topic: int, paragraphs: Sequence[Sequence[Claim]]) -> Step[list[list[Claim]]]:
        """Each with its topic sentence. Papers that show the same, or things that can be said in one clause, come
        together under that."""
        groups = list[tuple[list[Claim], list[Claim]]]()
        for claims in paragraphs:
            points = yield from self.points_of(topic, claims)
            if group := next((each for each in groups if self._goes_with(*each, claims, points)), None):
                group[0].extend(claims)
                group[1].extend(each for each in points if not drawn_from(group[1][0], claims))
            else:
                groups.append((list(claims), list(points)))
        opened = []
        for claims, points in groups:
            self._points[tuple(claim for claim in claims if claim.verdict == "supported")] = points
            opened.append([*self._topic_sentence(claims, points), *claims])
        return opened

    def _topic_sentence(self, claims: Sequence[Claim], points: Sequence[Claim]) -> list[Claim]:
        """A point that several sources bear out, or those of several joined, or what its one paper shows, unless the
        first finding says that."""
        state, general = self._state, [self._in_general.get(claim, claim) for claim in points]
        if len(claims) < 2 or state.is_a_statement(claims[0]):
            return []
        if shared := [claim for claim in general if len(accounts(state, drawn_from(claim, claims))) > 1]:
            return shared[:1]
        # A gist would only say its finding twice.
        own = [
            self._in_general[c] for c in points if c in self._in_general and not _copies(self._in_general[c], claims)
        ]
        own = unspent(self._research, own)[:JOINED]
        own.sort(key=lambda claim: claims.index(drawn_from(claim, claims)[0]))
        if len(own) != 1:
            return together(self._research, own)[:1] if len(claims) > len(own) else []
        is_new = coverage(own[0].text, claims[0].text) < self._research.tuning.overlap.repeats
        is_the_firsts = _is_a_papers(state, own[0]) and claims[0].sources[0] in own[0].sources
        return own if is_the_firsts and (is_new or len(own[0].sources) > 1) else []

    def _goes_with(
        self, claims: Sequence[Claim], points: Sequence[Claim], others: Sequence[Claim], theirs: Sequence[Claim]
    ) -> bool:
        state = self._state
        are_papers = all(_is_a_papers(state, each) and not state.is_a_statement(each) for each in (*claims, *others))
        if not (are_papers and points) or len(accounts(state, [*claims, *others])) > JOINED:
            return False
        if len(points) == 1 and drawn_from(points[0], others):
            return True
        return bool(theirs) and _are_alike(state, [*points, *theirs])

    def _closing(self, topic: int, paragraphs: Sequence[Sequence[Claim]]) -> Step[list[Claim]]:
        """What the section shows: a point of each paragraph, which in a respect is one of each thing. A single
        paragraph has made its first point, and ends in further ones, or in its best findings."""
        research, state, points = self._research, self._state, list[list[Claim]]()
        written = [claim for claims in paragraphs for claim in claims]
        findings = [claim for claim in written if claim.verdict == "supported" and not state.is_a_statement(claim)]
        if len(findings) < FEWEST:
            return []
        for claims in paragraphs:
            points.append((yield from self.points_of(topic, claims)))
        if len(paragraphs) > 1:
            offered = [claim for each in points for claim in each[:1]]
        else:
            offered = unspent(self._research, points[0], [claim for claim in written if claim not in findings])
            offered = [claim for claim in offered if claim in self._in_general] or offered
        if not (aspect_of(state, topic) and len(paragraphs) > 1):
            best = unspent(self._research, best_of(research, offered, question_for(state, topic)))
            best = best[: min(JOINED, (len(findings) + 1) // 2)]  # Or it would say the section again.
            offered = [claim for claim in offered if claim in best]
        chosen = [self._in_general.get(claim, claim) for claim in offered]
        if len(chosen) > 1:
            return together(research, chosen, Message("In sum,"))
        if chosen and not _copies(chosen[0], written):
            return chosen
        said = [claim.text for claim in written if claim not in findings]
        return (yield from gists(research, best_of(research, findings)[:TRIES], 1, said))

    def _drawn_from(self, topic: int, findings: Sequence[Claim]) -> Step[list[Claim]]:
        research, state, drawn = self._research, self._state, list[Claim]()
        best, said = best_of(research, findings), [claim.text for points in self._points.values() for claim in points]
        for own in (each for each in accounts(state, findings) if _is_a_papers(state, each[0]) and _is_own_work(each)):
            drawn += filter(None, [(yield from lesson(research, own, [*said, *(c.text for c in drawn)]))])
        self._in_general.update(zip(drawn, drawn, strict=True))
        if not drawn and len(findings) > 1:
            question = _question_of(state, topic, findings[0])
            for claim in (yield from takeaways(research, question, best, TRIES, [*said, *(c.text for c in findings)])):
                drawn.append((yield from self._with_its_figure(claim, drawn_from(claim, best)[0])))
        drawn.sort(key=lambda claim: (-len(claim.sources), best.index(drawn_from(claim, best)[0])))
        wanted = min(len(accounts(state, findings)), FEWEST_POINTS + (state.options.depth != "deep"))
        left = unspent(self._research, best, drawn)[:TRIES]
        return drawn + (yield from gists(research, left, max(0, wanted - len(drawn)), may_copy=True))

    def _with_its_figure(self, takeaway: Claim, finding: Claim) -> Step[Claim]:
        """One that only leaves a finding's figure out gives way to its gist, except beside that finding."""
        is_blurred = set(takeaway.quotes) == set(finding.quotes) and measures_in(finding.text)
        point = next(
            iter((yield from gists(self._research, [finding], 1, may_copy=True)) if is_blurred else []), takeaway
        )
        self._in_general[point] = takeaway
        return point


def _are_alike(state: RunState, points: Sequence[Claim]) -> bool:
    return all(_is_a_papers(state, claim) for claim in points) and make_one_clause([claim.text for claim in points])


def _is_a_papers(state: RunState, claim: Claim) -> bool:
    """Only in English, as the checker of other languages grants a general statement too readily."""
    return state.language == "en" and is_a_study(state, claim.sources[0])


def _is_own_work(findings: Sequence[Claim]) -> bool:
    return any(is_of_one_study(claim.quotes) for claim in findings)


def _copies(point: Claim, written: Sequence[Claim]) -> bool:
    return any(point.text == claim.text for claim in written)


def _question_of(state: RunState, topic: int, finding: Claim) -> str:
    """In a comparison, on its thing alone. Asked how things compare, the model ranks them."""
    if not (things := things_of(state, finding)):
        return question_for(state, topic)
    aspect = aspect_of(state, topic)
    return what_is_known(state, about(state, things[0], aspect) if aspect else things[0])
