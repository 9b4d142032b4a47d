"""The short sentences that sum a paragraph up. They are made once, and serve its section, the conclusions and the
summary."""

from collections.abc import Sequence

from assistant.report.answers import answer
from assistant.report.gists import gists
from assistant.report.importance import best_of
from assistant.report.sections import about, aspect_of, known_of, question_for, what_is_known
from assistant.report.stems import stem_for
from assistant.report.takeaways import accounts, drawn_from, takeaways
from assistant.report.things import things_of
from assistant.report.weighing import unspent
from assistant.run.state import RunState
from assistant.run.types import Claim
from assistant.steps.research import Research, Step
from assistant.trust.fidelity import OPINION, measures_in

FEWEST = 2  # Points of a paragraph on several things. A brief has fewer paragraphs, and wants one more.
TRIES = 3  # At a paragraph's takeaways, or at a gist.


class MainPoints:
    def __init__(self, research: Research) -> None:
        self._research, self._state = research, research.state
        self._made: dict[tuple[Claim, ...], list[Claim]] = {}
        self.in_general: dict[Claim, Claim] = {}  # Of a point that is no mere gist, its wording without figures.

    def of(self, topic: int, paragraph: Sequence[Claim]) -> Step[list[Claim]]:
        """The best first: the guesses that it bears out, or else its answers and what its findings share."""
        if (findings := _findings(paragraph)) and findings not in self._made:
            stated = list(filter(self._state.is_a_statement, findings))
            # What someone only claims is no point of the report's.
            own = [claim for claim in findings if not OPINION.search(claim.quotes[0].text)]
            self._made[findings] = stated or (yield from self._drawn_from(topic, own))
            yield from self._research.clock.tick(2)
        return self._made.get(findings, [])

    def _drawn_from(self, topic: int, findings: Sequence[Claim]) -> Step[list[Claim]]:
        """Where a stem suits, a finding that gives no answer is beside the point, and is not summed up."""
        research, state, drawn = self._research, self._state, list[Claim]()
        if not (best := best_of(research, findings)):
            return []
        question, thing = _question_of(state, topic, findings[0]), "".join(things_of(state, findings[0])[:1])
        stem = yield from stem_for(research, question, thing)
        if not (stem and (yield from self._suits(topic, question, stem))):
            return (yield from self._without_a_stem(question, best))
        for own in accounts(state, findings):
            if not any(drawn_from(claim, own) for claim in drawn):
                drawn += filter(None, [(yield from answer(research, question, stem, own))])
        if not drawn and len(accounts(state, findings)) > 1:
            general = yield from takeaways(research, question, best, 1, self._said(best))
            drawn = [claim for claim in general if len(accounts(state, drawn_from(claim, best))) > 1]
        self.in_general.update(zip(drawn, drawn, strict=True))
        return unspent(research, _best_first(drawn, best))

    def _suits(self, topic: int, question: str, stem: str) -> Step[bool]:
        """Whether one of the section's best findings gives an answer. A stem may say more than any source does."""
        research, state = self._research, self._state
        points = [n for n, point in enumerate(state.points or ()) if point.topic == topic]
        own = [each.claim for each in state.standing_findings() if each.point in points]
        own = [each for each in own if not state.is_a_statement(each) and _question_of(state, topic, each) == question]
        for account in accounts(state, best_of(research, own))[: TRIES + 1]:
            if (yield from answer(research, question, stem, [claim for claim in own if claim in account])):
                return True
        return False

    def _without_a_stem(self, question: str, best: Sequence[Claim]) -> Step[list[Claim]]:
        """Takeaways, and gists for those that fail."""
        research, state, drawn = self._research, self._state, list[Claim]()
        # After its first on a thing, the model makes that the subject of any stray fact.
        tries = 0 if len(best) < 2 else 1 if state.compared else TRIES
        for claim in (yield from takeaways(research, question, best, tries, self._said(best))):
            drawn.append((yield from self._with_its_figure(claim, drawn_from(claim, best)[0])))
        wanted = min(len(accounts(state, best)), FEWEST + (state.options.depth != "deep"))
        left = unspent(research, best, drawn)[:TRIES]
        short = yield from gists(research, left, max(0, wanted - len(drawn)), may_copy=True)
        return _best_first(drawn, best) + short

    def _said(self, findings: Sequence[Claim]) -> list[str]:
        return [claim.text for claims in [*self._made.values(), findings] for claim in claims]

    def _with_its_figure(self, takeaway: Claim, finding: Claim) -> Step[Claim]:
        """One that only leaves a finding's figure out gives way to its gist, except beside that finding."""
        is_blurred = set(takeaway.quotes) == set(finding.quotes) and measures_in(finding.text)
        short = (yield from gists(self._research, [finding], 1, may_copy=True)) if is_blurred else []
        [point] = short or [takeaway]
        self.in_general[point] = takeaway
        return point


def _best_first(points: Sequence[Claim], best: Sequence[Claim]) -> list[Claim]:
    return sorted(points, key=lambda claim: (-len(claim.sources), best.index(drawn_from(claim, best)[0])))


def _findings(paragraph: Sequence[Claim]) -> tuple[Claim, ...]:
    return tuple(claim for claim in paragraph if claim.verdict == "supported")


def _question_of(state: RunState, topic: int, finding: Claim) -> str:
    """In a comparison, on its thing alone. Asked how things compare, the model ranks them."""
    if not (things := things_of(state, finding)):
        return question_for(state, topic)
    aspect = aspect_of(state, topic)
    return what_is_known(state, about(state, things[0], aspect)) if aspect else known_of(state, things[0])
