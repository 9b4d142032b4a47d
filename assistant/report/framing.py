"""The sentences that open a section's paragraphs, and the one that closes it."""

from collections.abc import Sequence

from assistant.language.terms import coverage
from assistant.language.translation import Message
from assistant.report.answers import is_a_papers
from assistant.report.gists import gists
from assistant.report.importance import best_of
from assistant.report.main_points import TRIES, MainPoints
from assistant.report.sections import aspect_of, question_for
from assistant.report.stems import stem_of, without_echoes
from assistant.report.takeaways import accounts, drawn_from
from assistant.report.weighing import JOINED, together, unspent
from assistant.run.types import Claim
from assistant.search.ranking import in_turns
from assistant.steps.prose import is_of_one_study, speaks_of_its_work
from assistant.steps.research import Research, Step

FEWEST = 3  # Findings. Fewer speak for themselves.
Paragraphs = Sequence[Sequence[Claim]]


def framed(
    research: Research, main: MainPoints, topic: int, paragraphs: Paragraphs
) -> Step[tuple[Paragraphs, Sequence[Claim]]]:
    """A section's paragraphs, and its closing. A topic sentence that says all of the closing gives way to it."""
    state, opened = research.state, []
    for claims in paragraphs:
        points = yield from main.of(topic, claims)
        first = _topic_sentence(research, main, claims, points)
        # What studies did is told in an order on which “another study” and “the authors” depend.
        if first and not any(is_of_one_study(c.quotes) or speaks_of_its_work(state, c.sources[0]) for c in claims):
            claims = sorted(claims, key=lambda claim: not drawn_from(first[0], [claim]))
        opened.append([*first, *claims])
    closing = yield from _closing(research, main, topic, opened)
    if not closing and len(opened) == 1 and opened[0][0].verdict == "inference":
        closing = opened[0][:1]
    closed = {quote for claim in closing for quote in claim.quotes}
    opened = [each[each[0].verdict == "inference" and set(each[0].quotes) == closed :] for each in opened]
    return without_echoes(research, opened), closing


def _topic_sentence(
    research: Research, main: MainPoints, claims: Sequence[Claim], points: Sequence[Claim]
) -> list[Claim]:
    """A point that several sources bear out, or those of several joined, or what its one paper shows, unless the first
    finding says that. A gist would only say its finding twice."""
    state = research.state
    if len(claims) < 2 or state.is_a_statement(claims[0]):
        return []
    general = [main.in_general[point] for point in points if point in main.in_general]
    if shared := [claim for claim in general if len(accounts(state, drawn_from(claim, claims))) > 1]:
        return shared[:1]
    own = unspent(research, [claim for claim in general if not _copies(research, claim, claims)])[:JOINED]
    own.sort(key=lambda claim: claims.index(drawn_from(claim, claims)[0]))
    if len(own) != 1:
        return together(research, own)[:1] if len(claims) > len(own) else []
    is_new = len(own[0].sources) > 1 or coverage(own[0].text, claims[0].text) < research.tuning.overlap.repeats
    is_the_first_papers = is_a_papers(state, own[0]) and claims[0].sources[0] in own[0].sources
    return own if is_new and (is_the_first_papers or state.compared or stem_of(research, own[0])) else []


def _closing(research: Research, main: MainPoints, topic: int, paragraphs: Paragraphs) -> Step[list[Claim]]:
    """What the section shows: a point of each paragraph, which in a respect is one of each thing. A single paragraph
    has made its first point, and ends in further ones, or in its best finding."""
    state, written = research.state, [claim for claims in paragraphs for claim in claims]
    findings = [claim for claim in written if claim.verdict == "supported" and not state.is_a_statement(claim)]
    openings = [claim for claim in written if claim not in findings]
    if len(findings) < FEWEST:
        return []
    points = list[Sequence[Claim]]()
    for claims in paragraphs:
        points.append((yield from main.of(topic, claims)))
    if len(paragraphs) == 1:
        further = unspent(research, points[0], openings)
        offered = [claim for claim in further if claim in main.in_general] or further or list(points[0])
    elif aspect_of(state, topic):
        offered = [claim for each in points for claim in each[:1]]
    else:
        offered = in_turns(points)[: max(JOINED, len(points))]
    if not (aspect_of(state, topic) and len(paragraphs) > 1):
        most = min(JOINED, (len(findings) + 1) // 2)  # More would say the section again.
        best = unspent(research, best_of(research, offered, question_for(state, topic)))[:most]
        offered = [claim for claim in offered if claim in best]
    chosen = [main.in_general.get(claim, claim) for claim in offered]
    if len(chosen) > 1:
        return together(research, chosen, Message("In sum,"))
    if chosen and not _copies(research, chosen[0], findings):
        return chosen
    return (yield from gists(research, best_of(research, findings)[:TRIES], 1, [claim.text for claim in openings]))


def _copies(research: Research, point: Claim, written: Sequence[Claim]) -> bool:
    return any(coverage(claim.text, point.text) >= research.tuning.overlap.contains for claim in written)
