"""The short sentences that sum a paragraph up. They are made once, and serve its section, the conclusions and the
summary."""

from collections.abc import Sequence

from assistant.report.gists import gists
from assistant.report.importance import best_of
from assistant.report.lessons import is_a_papers, lesson
from assistant.report.sections import about, aspect_of, question_for, what_is_known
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
        """The best first: the guesses that it bears out, what each of its papers shows, or its takeaways. Gists make
        up for those that fail."""
        if (findings := _findings(paragraph)) and findings not in self._made:
            stated = list(filter(self._state.is_a_statement, findings))
            # What someone only claims is no point of the report's.
            own = [claim for claim in findings if not OPINION.search(claim.quotes[0].text)]
            self._made[findings] = stated or (yield from self._drawn_from(topic, own))
            yield from self._research.clock.tick(2)
        return self._made.get(findings, [])

    def _drawn_from(self, topic: int, findings: Sequence[Claim]) -> Step[list[Claim]]:
        research, state, drawn = self._research, self._state, list[Claim]()
        best, said = best_of(research, findings), [claim.text for points in self._made.values() for claim in points]
        for own in accounts(state, findings):
            if is_a_papers(state, own[0]):
                drawn += filter(None, [(yield from lesson(research, own, [*said, *(each.text for each in drawn)]))])
        self.in_general.update(zip(drawn, drawn, strict=True))
        if not drawn and len(findings) > 1:
            question = _question_of(state, topic, findings[0])
            # After its first on a thing, the model makes that the subject of any stray fact.
            tries = 1 if state.compared else TRIES
            for claim in (yield from takeaways(research, question, best, tries, [*said, *(c.text for c in findings)])):
                drawn.append((yield from self._with_its_figure(claim, drawn_from(claim, best)[0])))
        drawn.sort(key=lambda claim: (-len(claim.sources), best.index(drawn_from(claim, best)[0])))
        wanted = min(len(accounts(state, findings)), FEWEST + (state.options.depth != "deep"))
        left = unspent(research, best, drawn)[:TRIES]
        return drawn + (yield from gists(research, left, max(0, wanted - len(drawn)), may_copy=True))

    def _with_its_figure(self, takeaway: Claim, finding: Claim) -> Step[Claim]:
        """One that only leaves a finding's figure out gives way to its gist, except beside that finding."""
        is_blurred = set(takeaway.quotes) == set(finding.quotes) and measures_in(finding.text)
        short = (yield from gists(self._research, [finding], 1, may_copy=True)) if is_blurred else []
        [point] = short or [takeaway]
        self.in_general[point] = takeaway
        return point


def _findings(paragraph: Sequence[Claim]) -> tuple[Claim, ...]:
    return tuple(claim for claim in paragraph if claim.verdict == "supported")


def _question_of(state: RunState, topic: int, finding: Claim) -> str:
    """In a comparison, on its thing alone. Asked how things compare, the model ranks them."""
    if not (things := things_of(state, finding)):
        return question_for(state, topic)
    aspect = aspect_of(state, topic)
    return what_is_known(state, about(state, things[0], aspect) if aspect else things[0])
