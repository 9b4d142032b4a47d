"""The sentences that open a section's paragraphs, and those that close it."""

from collections.abc import Sequence

from assistant.report.concluding import by_thing
from assistant.report.gists import contrast, gists
from assistant.report.importance import best_of
from assistant.report.sections import about, aspect_of, question_for, what_is_known
from assistant.report.takeaways import accounts, drawn_from, takeaways
from assistant.report.things import things_of
from assistant.report.weighing import merged, short_points, together
from assistant.run.state import RunState
from assistant.run.types import Claim
from assistant.steps.prose import is_a_study
from assistant.steps.research import Research, Step

FEWEST = 3  # Findings. Fewer speak for themselves.
TRIES = 3  # At a paragraph's takeaways.


def open_paragraphs(
    research: Research, topic: int, paragraphs: Sequence[list[Claim]], said: Sequence[str]
) -> Step[list[Claim]]:
    """Those that have no topic sentence yet. Returns the takeaways that are left over."""
    state, spare, said = research.state, list[Claim](), list(said)
    for claims in (each for each in paragraphs if _needs_an_opening(research, each)):
        drawn = yield from takeaways(research, _question_of(state, topic, claims[0]), claims, TRIES, said)
        said += [claim.text for claim in drawn]
        # A section of one paragraph ends in its best.
        used = _openers(research, drawn[len(paragraphs) == 1 :], claims, may_be_narrow=len(paragraphs) > 1)
        claims[:0] = [together(state, used)] if len(used) > 1 else used
        spare += [claim for claim in drawn if claim not in used]
        yield from research.clock.tick(2)
    return spare


def _question_of(state: RunState, topic: int, finding: Claim) -> str:
    """In a comparison, on its thing alone. Asked how things compare, the model ranks them."""
    if not (things := things_of(state, finding)):
        return question_for(state, topic)
    aspect = aspect_of(state, topic)
    return what_is_known(state, about(state, things[0], aspect) if aspect else things[0])


def _needs_an_opening(research: Research, claims: Sequence[Claim]) -> bool:
    return len(claims) >= FEWEST and not research.state.is_a_statement(claims[0])


def _openers(research: Research, drawn: Sequence[Claim], claims: Sequence[Claim], may_be_narrow: bool) -> list[Claim]:
    """One that several findings bear out. Papers seldom share a point, so theirs are joined. Or else the one that is
    nearest to the whole paragraph."""
    state = research.state
    if shared := [claim for claim in drawn if len(accounts(state, drawn_from(claim, claims))) > 1]:
        return shared[:1]
    papers = dict[int, Claim]()
    for claim in sorted(drawn, key=lambda claim: claims.index(drawn_from(claim, claims)[0])):
        if state.language == "en" and is_a_study(state, source := drawn_from(claim, claims)[0].sources[0]):
            papers.setdefault(source, claim)
    if len(papers) > 1:
        return list(papers.values())
    if not (drawn and may_be_narrow):
        return []
    middle = research.embedder.embed([claim.text for claim in claims]).mean(axis=0)
    return [drawn[int((research.embedder.embed([claim.text for claim in drawn]) @ middle).argmax())]]


def closing_for(
    research: Research, topic: int, paragraphs: Sequence[Sequence[Claim]], spare: Sequence[Claim], said: Sequence[str]
) -> Step[list[Claim]]:
    """What the section shows: of each compared thing, or in further takeaways. If none holds, in its paragraphs'
    points, or else in its best finding."""
    state, written = research.state, [claim for claims in paragraphs for claim in claims]
    best = best_of(research, [c for c in written if c.verdict == "supported" and not state.is_a_statement(c)])
    if len(sides := by_thing(research, best)) > 1 and (sided := (yield from contrast(research, sides.values()))):
        return [sided]
    if len(best) < FEWEST:
        return []
    openings, closing = [claim for claim in written if claim not in best], list[Claim]()

    def further(drawn: Sequence[Claim]) -> list[Claim]:
        return [claim for claim in drawn if drawn_from(claim, best) and not _says_again(research, claim, openings)]

    question = _question_of(state, topic, best[0])
    fresh = further(spare) or further((yield from takeaways(research, question, best, TRIES, said)))
    for claim in sorted(fresh, key=lambda claim: (-len(claim.sources), best.index(drawn_from(claim, best)[0]))):
        is_apart = all(set(claim.quotes).isdisjoint(each.quotes) for each in closing)
        closing += [claim] if is_apart and len(closing) < 1 + (len(best) > FEWEST) else []
    if not closing and len(points := short_points(state, paragraphs)) > 1 and not aspect_of(state, topic):
        return [together(state, points)]  # A respect's are joined in the conclusions.
    return merged(state, closing) or (yield from gists(research, best[:TRIES], 1, said))


def _says_again(research: Research, claim: Claim, others: Sequence[Claim]) -> bool:
    if any(set(claim.quotes) <= set(each.quotes) for each in others):
        return True
    first, *rest = research.embedder.embed([each.text for each in (claim, *others)])
    needed = research.tuning.reports.same_point_from
    return any(research.embedder.calibrated(float(first @ each)) >= needed for each in rest)
