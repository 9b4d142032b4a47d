"""Puts the findings that have stood into sections, and sums them up: each section, then the whole, the summary last."""

from collections import defaultdict
from collections.abc import Sequence

from assistant.language.terms import coverage
from assistant.language.text import join_sentences
from assistant.report.synthesis import conclusion, digest, topic_sentence
from assistant.run import events as ev
from assistant.run.state import Finding, RunState, WrittenSection
from assistant.run.types import Claim, ReportPart
from assistant.search.ranking import best_first
from assistant.steps.research import Research, Step

KEY_FINDINGS = 4  # That a section's conclusion is drawn from.
CLAUSES = 3  # Of a sentence of the conclusions or the summary.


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
    yield from _lead(research)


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
    leads = [claims[0] for claims in paragraphs]
    for claims in paragraphs if len(paragraphs) > 1 else ():
        if opening := (yield from topic_sentence(research, claims, said)):
            claims.insert(0, opening)
            said.append(opening.text)
        yield from research.clock.tick(1)
    best = _best(research, state.topics[topic], findings)
    key = list(dict.fromkeys([*sorted(leads, key=best.index), *best]))[:KEY_FINDINGS]
    closing = yield from conclusion(research, key, said)
    yield from research.clock.tick(2)
    if topic in state.supposed and topic not in state.revised:
        yield ev.Revised(topic=topic, claim=_tested(research, state.supposed[topic], findings))
    ending = [ev.Wrote(claim=closing, new_paragraph=True, sums_up=True)] if closing else []
    return (yield from _plain(paragraphs)) + ending


def _best(research: Research, question: str, claims: Sequence[Claim]) -> list[Claim]:
    return [claims[n] for n in best_first(research.evidence.relevance(question, [claim.text for claim in claims]))]


def _conclusions(research: Research) -> Step[list[ev.Wrote]]:
    """From each section, what bears most on the question that was asked. Then what is expected."""
    state, drawn = research.state, list[Claim]()
    for section in _analysed(state):
        drawn += filter(None, [(yield from _answer_from(research, section))])
    return (yield from _plain([drawn[:3], drawn[3:], *_paragraphs(state, "conclusions", None)]))


def _answer_from(research: Research, section: WrittenSection) -> Step[Claim | None]:
    """After the best finding, those that the section's own conclusion has left out."""
    findings = _best(research, research.state.question, [c for c in _claims(section) if c.verdict == "supported"])
    closing = section.closing.quotes if section.closing else ()
    findings[1:] = sorted(findings[1:], key=lambda claim: claim.quotes[0] in closing)
    yield from research.clock.tick(2)
    return (yield from digest(research, findings[:CLAUSES]))


def _lead(research: Research) -> Step[None]:
    """From the first sections, which are on what the user asked."""
    if (gists := _gists(research.state)) and not research.state.answer:
        lead = yield from digest(research, gists[:CLAUSES], "answer")
        yield ev.Answered(claim=lead or gists[0])


def _summary(research: Research) -> Step[list[ev.Wrote]]:
    yield from _lead(research)
    gists, further = _gists(research.state), list[Claim]()
    for start in range(CLAUSES, len(gists), CLAUSES):
        further += filter(None, [(yield from digest(research, gists[start : start + CLAUSES]))])
    return (yield from _plain([further]))


def _gists(state: RunState) -> list[Claim]:
    return [section.closing or _claims(section)[0] for section in _analysed(state)]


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
