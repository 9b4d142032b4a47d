"""What a report says of the whole: its lead, its conclusions and its summary, from the sections that are written."""

from collections.abc import Sequence
from typing import TypeVar

from assistant.language.terms import coverage
from assistant.report.belonging import best_of
from assistant.report.comparison import subjects_of, thing_of, things_in
from assistant.report.openings import listed, opening_for
from assistant.report.synthesis import FEWEST, WHAT_IS_SHOWN, conclusion, digest, in_one_sentence
from assistant.run import events as ev
from assistant.run.state import RunState, WrittenSection
from assistant.run.types import Claim
from assistant.steps.research import Research, Step
from assistant.steps.understand import split

KEY_FINDINGS = 4  # That a conclusion is drawn from.
LEADING = 6  # That an answer to the whole question is drawn from.
TRIED = 8  # Findings, for the items of an answer.
CLAUSES = 2  # Of a sentence that gives the gist of findings.
CONCLUDING = 5  # Sentences, after the answer.
Item = TypeVar("Item")


def conclusions(research: Research) -> Step[list[list[Claim]]]:
    """An answer from each section's best finding, then what the sections show two by two."""
    state, question, said = research.state, research.transcript.question(None), said_elsewhere(research.state)
    weighed = weighed_findings(research)
    best = [] if state.compared else in_turns(_by_section(state, weighed))[:LEADING]
    answer, drawn = list(filter(None, [(yield from conclusion(research, question, best, said))])), list[Claim]()
    for findings in _concluding(state, weighed):
        if len(drawn) == CONCLUDING:
            break
        said_here = [*said, *(claim.text for claim in answer + drawn)]
        claim = yield from conclusion(research, question if state.compared else WHAT_IS_SHOWN, findings, said_here)
        gists = _unsaid(research, findings, drawn)[: len(findings) if state.compared else CLAUSES]
        drawn += filter(None, [claim or (yield from digest(research, gists, len(gists)))])
        yield from research.clock.tick(2)
    return [answer + drawn[:2], drawn[2:]]


def _concluding(state: RunState, weighed: Sequence[Claim]) -> list[list[Claim]]:
    """The findings for each sentence, the best first: of two sections, or in a comparison one on each thing."""
    ranked = _by_section(state, weighed)
    if len(sides := by_thing(state, weighed)) > 1:
        groups = [[side[n] for side in sides if n < len(side)] for n in range(max(map(len, sides)))]
    else:
        pairs = [in_turns(ranked[n : n + 2]) for n in range(0, len(ranked), 2)]
        groups = in_turns([[pair[n : n + KEY_FINDINGS] for n in range(0, len(pair), KEY_FINDINGS)] for pair in pairs])
    return groups[: 2 * CONCLUDING]


def summary(research: Research) -> Step[list[list[Claim]]]:
    """After the answer, a finding from each of the fullest sections, with a figure if one has that."""
    yield from lead_with(research, weighed := weighed_findings(research))
    best, sentences = list[Claim](), list[Claim]()
    for claims in sorted(_by_section(research.state, weighed), key=len, reverse=True):
        unsaid = _unsaid(research, claims[:KEY_FINDINGS])
        best += sorted(unsaid, key=lambda claim: not any(map(str.isdigit, claim.text)))[:1]
    for start in range(0, min(len(best), KEY_FINDINGS), CLAUSES):
        sentences += filter(None, [(yield from digest(research, best[start : start + CLAUSES], CLAUSES))])
    return [sentences]


def lead_with(research: Research, weighed: Sequence[Claim]) -> Step[None]:
    """From each section's upshot, or else the gist of the first sections. A comparison's must name each thing."""
    state = research.state
    if state.answer or not (findings := in_turns(_by_section(state, weighed))):
        return
    sections = sorted(_analysed(state), key=lambda section: -len(claims_in(section)))
    upshots = [upshot for section in sections for upshot in _upshot(section)]
    premises, gists = (
        upshots if len(upshots) > 1 else findings,
        sorted(findings[: len(sections)], key=weighed.index)[:CLAUSES],
    )
    if len(sides := by_thing(state, weighed)) > 1:
        premises, gists = in_turns(sides), _on_every_thing(state, weighed)
    question, said = research.transcript.question(None), [claim.text for claim in state.written()]
    lead = yield from _listed_lead(research, findings)
    lead = lead or (yield from conclusion(research, question, premises[:LEADING], said, "answer"))
    if not lead or len(things_in(state, lead.text, "")) < len(sides):
        lead = yield from digest(research, gists, len(gists), "answer")
    yield ev.Answered(claim=lead or gists[0])


def _on_every_thing(state: RunState, findings: Sequence[Claim]) -> list[Claim]:
    """As few as name them all. One that sets things against each other comes first."""
    named = {claim: set(things_in(state, claim.text, "")) for claim in findings}
    chosen, described = list[Claim](), _in_own_sections(state)
    apt = [claim for claim in findings if subjects_of(state, claim.text)]
    for claim in sorted(apt, key=lambda claim: (claim.verbatim, len(named[claim]) < 2, claim in described)):
        if named[claim].difference(*(named[each] for each in chosen)):
            chosen.append(claim)
    return chosen or list(findings[:CLAUSES])


def _in_own_sections(state: RunState) -> list[Claim]:
    return [claim for section in _analysed(state) if thing_of(state, section.topic) for claim in claims_in(section)]


def _listed_lead(research: Research, findings: Sequence[Claim]) -> Step[Claim | None]:
    """The items that answer the question. Where it has parts, or is too broad for any one source to answer it, the
    answers that its first sections have listed."""
    state, question = research.state, research.transcript.question(None)
    if state.compared or not opening_for(research, question):
        return None
    if not (yield from split(research, question)) and (whole := listed(research, question, findings[:TRIED], FEWEST)):
        return whole
    closings = [
        section.closing
        for section in _analysed(state)
        if section.closing
        and section.closing.text.startswith(opening_for(research, research.transcript.question(section.topic)) or "\n")
    ]
    return in_one_sentence(research, closings[:CLAUSES]) if closings else None


def _upshot(section: WrittenSection) -> list[Claim]:
    """The briefer of its topic sentence and its conclusion, if it has either."""
    ends = [claim for claim in (claims_in(section)[0], claims_in(section)[-1]) if claim.verdict == "inference"]
    return sorted(ends, key=lambda claim: len(claim.text))[:1]


def _unsaid(research: Research, findings: Sequence[Claim], pending: Sequence[Claim] = ()) -> list[Claim]:
    """Those whose gist no summing-up has given yet."""
    state = research.state
    summed = [claim.text for claim in (*state.said(), *state.cells(), *pending) if claim.verdict == "inference"]
    return [c for c in findings if all(coverage(c.text, text) < research.tuning.overlap.related for text in summed)]


def weighed_findings(research: Research) -> list[Claim]:
    """All findings of the analysis, those first that best answer the user's question. In a comparison, what is known
    of a thing in no particular respect comes last."""
    state = research.state
    findings = [claim for section in _analysed(state) for claim in claims_in(section) if claim.verdict == "supported"]
    return sorted(best_of(research, findings, state.question), key=_in_own_sections(state).__contains__)


def _by_section(state: RunState, findings: Sequence[Claim]) -> list[list[Claim]]:
    return [[claim for claim in findings if claim in own] for own in map(claims_in, _analysed(state))]


def by_thing(state: RunState, findings: Sequence[Claim]) -> list[list[Claim]]:
    """In a comparison. Those that open with a thing come first."""
    named = {claim: things_in(state, claim.text, state.sources[claim.sources[0]].name) for claim in findings}
    ordered, things = (
        sorted(findings, key=lambda claim: not subjects_of(state, claim.text)),
        state.compared.things if state.compared else (),
    )
    return [side for thing in things if (side := [claim for claim in ordered if named[claim][:1] == (thing,)])]


def in_turns(lists: Sequence[Sequence[Item]]) -> list[Item]:
    return [each[n] for n in range(max(map(len, lists), default=0)) for each in lists if n < len(each)]


def _analysed(state: RunState) -> list[WrittenSection]:
    return [section for section in state.sections if section.part == "analysis" and section.paragraphs]


def claims_in(section: WrittenSection) -> list[Claim]:
    return [claim for paragraph in section.paragraphs for claim in paragraph]


def said_elsewhere(state: RunState) -> list[str]:
    """Than in the open section."""
    return [claim.text for section in state.sections[:-1] for claim in claims_in(section)]
