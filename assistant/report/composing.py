"""Puts the findings that have stood into sections, and sums them up: each section, then the whole, the summary last."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVar

from assistant.language.terms import coverage
from assistant.language.text import join_sentences
from assistant.report.belonging import best_of
from assistant.report.comparison import thing_of, things_in
from assistant.report.synthesis import WHAT_IS_SHOWN, conclusion, digest, opened
from assistant.run import events as ev
from assistant.run.state import Finding, RunState, WrittenSection
from assistant.run.types import Claim, ReportPart
from assistant.steps.research import Research, Step

KEY_FINDINGS = 4  # That a conclusion is drawn from.
LEADING = 6  # That an answer to the whole question is drawn from.
CLAUSES = 2  # Of a sentence that gives the gist of findings.
CONCLUDING = 5  # Sentences, after the answer.
Item = TypeVar("Item")


def compose(research: Research) -> Step[None]:
    state = research.state
    is_full = state.options.depth == "deep"
    yield ev.Phase(name="write")
    sections: list[tuple[ReportPart, int | None, Step[list[ev.Wrote]]]] = []
    if is_full:
        sections.append(("background", None, _plain(_paragraphs(state, "background", None))))
    sections += [("analysis", topic, _analysis(research, topic)) for topic in range(len(state.topics))]
    if is_full:
        sections.append(("conclusions", None, _conclusions(research)))
        sections.append(("summary", None, _summary(research)))
    for part, topic, writing in sections:
        begun = next((each for each in state.sections if (each.part, each.topic) == (part, topic)), None)
        if begun and begun is not state.sections[-1]:  # By a run that is carried on.
            continue
        if not begun:
            yield ev.Section(part=part, topic=topic)
        written = [claim.text for claim in _claims(state.sections[-1])]
        yield from (wrote for wrote in (yield from writing) if wrote.claim.text not in written)
    if not is_full:
        yield from _lead(research, _weighed(research))


def _paragraphs(state: RunState, part: ReportPart, topic: int | None) -> list[list[Claim]]:
    """A finding that took the place of a withdrawn one has no point, and joins the last of its search."""
    points = state.points or ()
    by_point = defaultdict[int, list[Claim]](list)
    for finding in (finding for finding in state.findings if finding.claim.holds and not finding.withdrawn):
        round_ = state.rounds[finding.round]
        last = max((n for n, point in enumerate(points) if point.round == finding.round), default=-1)
        number = last if finding.point is None else finding.point
        place = (points[number].part, points[number].topic) if number >= 0 else ("analysis", round_.topic)
        if place == (part, topic):
            by_point[number].append(_with_those_who_agree(state, finding))
    paragraphs = list[list[Claim]]()
    for claims in (by_point[number] for number in sorted(by_point)):
        is_joined = paragraphs and 1 in (len(claims), len(paragraphs[-1]))  # A sentence is no paragraph.
        paragraphs[-1:] = [paragraphs[-1] + claims] if is_joined else [*paragraphs[-1:], claims]
    return paragraphs


def _with_those_who_agree(state: RunState, finding: Finding) -> Claim:
    """A quotation is its own source's alone."""
    agreeing = () if finding.claim.verbatim else tuple(filter(state.is_usable, finding.agreeing))
    return finding.claim.model_copy(update={"quotes": (*finding.claim.quotes, *agreeing)})


def _plain(paragraphs: Sequence[Sequence[Claim]]) -> Step[list[ev.Wrote]]:
    yield from ()
    return [ev.Wrote(claim=claim, new_paragraph=not n) for claims in paragraphs for n, claim in enumerate(claims)]


def _analysis(research: Research, topic: int) -> Step[list[ev.Wrote]]:
    state, paragraphs = research.state, _paragraphs(research.state, "analysis", topic)
    findings, said = [claim for claims in paragraphs for claim in claims], _said_elsewhere(state)
    best = best_of(research, findings)
    leads = [min(claims, key=best.index) for claims in paragraphs]
    for n, claims in enumerate(paragraphs):
        paragraphs[n] = yield from opened(research, claims, said)
        said.append(paragraphs[n][0].text)
        yield from research.clock.tick(1)
    sides = _in_turns(_by_thing(state, best))[:KEY_FINDINGS]
    key = list(dict.fromkeys([*sides, *sorted(leads, key=best.index), *best]))
    closing = yield from conclusion(research, research.transcript.question(topic), key[:KEY_FINDINGS], said)
    if not closing and len(findings) > CLAUSES:  # Fewer speak for themselves.
        closing = yield from digest(research, key[: CLAUSES + 1], CLAUSES, is_beside_them=True)
    yield from research.clock.tick(2)
    if topic in state.supposed and topic not in state.revised:
        yield ev.Revised(topic=topic, claim=_tested(research, state.supposed[topic], findings))
    ending = [ev.Wrote(claim=closing, new_paragraph=True, sums_up=True)] if closing else []
    return (yield from _plain(paragraphs)) + ending


def _conclusions(research: Research) -> Step[list[ev.Wrote]]:
    """An answer from each section's best finding, then what the sections show two by two, then what is expected."""
    state, question, said = research.state, research.transcript.question(None), _said_elsewhere(research.state)
    weighed = _weighed(research)
    best = [] if state.compared else _in_turns(_by_section(state, weighed))[:LEADING]
    answer, drawn = list(filter(None, [(yield from conclusion(research, question, best, said))])), list[Claim]()
    for findings in _concluding(state, weighed):
        if len(drawn) == CONCLUDING:
            break
        said_here = [*said, *(claim.text for claim in answer + drawn)]
        claim = yield from conclusion(research, question if state.compared else WHAT_IS_SHOWN, findings, said_here)
        gists = _unsaid(research, findings, drawn)[: len(findings) if state.compared else CLAUSES]
        drawn += filter(None, [claim or (yield from digest(research, gists, len(gists)))])
        yield from research.clock.tick(2)
    return (yield from _plain([answer + drawn[:2], drawn[2:], *_paragraphs(state, "conclusions", None)]))


def _concluding(state: RunState, weighed: Sequence[Claim]) -> list[list[Claim]]:
    """The findings for each sentence, the best first: of two sections, or in a comparison one on each thing."""
    ranked = _by_section(state, weighed)
    if len(sides := _by_thing(state, weighed)) > 1:
        groups = [[side[n] for side in sides if n < len(side)] for n in range(max(map(len, sides)))]
    else:
        pairs = [_in_turns(ranked[n : n + 2]) for n in range(0, len(ranked), 2)]
        groups = _in_turns([[pair[n : n + KEY_FINDINGS] for n in range(0, len(pair), KEY_FINDINGS)] for pair in pairs])
    return groups[: 2 * CONCLUDING]


def _in_turns(lists: Sequence[Sequence[Item]]) -> list[Item]:
    return [each[n] for n in range(max(map(len, lists), default=0)) for each in lists if n < len(each)]


def _by_thing(state: RunState, findings: Sequence[Claim]) -> list[list[Claim]]:
    """In a comparison. Those on a thing alone come first."""
    named = {claim: things_in(state, claim.text, state.sources[claim.sources[0]].name) for claim in findings}
    ordered, things = (
        sorted(findings, key=lambda claim: len(named[claim])),
        state.compared.things if state.compared else (),
    )
    return [side for thing in things if (side := [claim for claim in ordered if named[claim][:1] == (thing,)])]


def _weighed(research: Research) -> list[Claim]:
    """All findings of the analysis, those first that best answer the user's question."""
    findings = [claim for section in _analysed(research.state) for claim in _claims(section)]
    return best_of(research, [claim for claim in findings if claim.verdict == "supported"], research.state.question)


def _by_section(state: RunState, findings: Sequence[Claim]) -> list[list[Claim]]:
    return [[claim for claim in findings if claim in own] for own in map(_claims, _analysed(state))]


def _lead(research: Research, weighed: Sequence[Claim]) -> Step[None]:
    """From each section's upshot, or else the gist of the first sections. A comparison's must name each thing."""
    state = research.state
    if state.answer or not (findings := _in_turns(_by_section(state, weighed))):
        return
    sections = sorted(_analysed(state), key=lambda section: -len(_claims(section)))
    upshots = [upshot for section in sections for upshot in _upshot(section)]
    premises, gists = upshots if len(upshots) > 1 else findings, findings[:CLAUSES]
    # A thing's own section says what is most to be said of it.
    own = [
        claim for each in _analysed(state) if thing_of(state, each.topic) for claim in weighed if claim in _claims(each)
    ]
    if len(sides := _by_thing(state, list(dict.fromkeys([*own, *weighed])))) > 1:
        premises, gists = _in_turns(sides), [side[0] for side in sides]
    question, said = research.transcript.question(None), [claim.text for claim in state.written()]
    lead = yield from conclusion(research, question, premises[:LEADING], said, "answer")
    if not lead or len(things_in(state, lead.text, "")) < len(sides):
        lead = yield from digest(research, gists, len(gists), "answer")
    yield ev.Answered(claim=lead or gists[0])


def _upshot(section: WrittenSection) -> list[Claim]:
    """The briefer of its topic sentence and its conclusion, if it has either."""
    ends = [claim for claim in (_claims(section)[0], _claims(section)[-1]) if claim.verdict == "inference"]
    return sorted(ends, key=lambda claim: len(claim.text))[:1]


def _summary(research: Research) -> Step[list[ev.Wrote]]:
    """After the answer, a finding from each of the fullest sections, with a figure if one has that."""
    yield from _lead(research, weighed := _weighed(research))
    best, sentences = list[Claim](), list[Claim]()
    for claims in sorted(_by_section(research.state, weighed), key=len, reverse=True):
        unsaid = _unsaid(research, claims[:KEY_FINDINGS])
        best += sorted(unsaid, key=lambda claim: not any(map(str.isdigit, claim.text)))[:1]
    for start in range(0, min(len(best), KEY_FINDINGS), CLAUSES):
        sentences += filter(None, [(yield from digest(research, best[start : start + CLAUSES], CLAUSES))])
    return (yield from _plain([sentences]))


def _unsaid(research: Research, findings: Sequence[Claim], pending: Sequence[Claim] = ()) -> list[Claim]:
    """Those whose gist no summing-up has given yet."""
    state = research.state
    summed = [claim.text for claim in (*state.said(), *state.cells(), *pending) if claim.verdict == "inference"]
    return [c for c in findings if all(coverage(c.text, text) < research.tuning.overlap.related for text in summed)]


def _tested(research: Research, guess: str, findings: Sequence[Claim]) -> Claim:
    """What the model supposed, against what was found."""
    found = join_sentences([claim.text for claim in findings])
    verdict = research.checker.judge(guess, found).verdict
    is_vague = verdict == "supported" and coverage(guess, found) < research.tuning.overlap.related
    return Claim(text=guess, verdict="unsupported" if is_vague else verdict)


def _analysed(state: RunState) -> list[WrittenSection]:
    return [section for section in state.sections if section.part == "analysis" and section.paragraphs]


def _claims(section: WrittenSection) -> list[Claim]:
    return [claim for paragraph in section.paragraphs for claim in paragraph]


def _said_elsewhere(state: RunState) -> list[str]:
    """Than in the open section."""
    return [claim.text for section in state.sections[:-1] for claim in _claims(section)]
