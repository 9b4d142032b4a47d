"""Puts the findings that have stood into sections, and sums them up: each section, then the whole, the summary last."""

from collections import defaultdict
from collections.abc import Sequence

from assistant.language.terms import coverage
from assistant.language.text import join_sentences
from assistant.report.concluding import claims_in, concluder_for
from assistant.report.framing import framed
from assistant.report.main_points import MainPoints
from assistant.report.sections import aspect_of
from assistant.report.stems import without_echoes
from assistant.report.things import things_of
from assistant.run import events as ev
from assistant.run.state import Finding, RunState
from assistant.run.types import Claim, ReportPart
from assistant.steps.research import Research, Step


def compose(research: Research) -> Step[None]:
    state, main = research.state, MainPoints(research)
    is_full = state.options.depth == "deep"
    yield ev.Phase(name="write")
    sections: list[tuple[ReportPart, int | None, Step[list[ev.Wrote]]]] = []
    if is_full:
        sections.append(("background", None, _plain(_paragraphs(state, "background", None))))
    sections += [("analysis", topic, _analysis(research, main, topic)) for topic in range(len(state.topics))]
    if is_full:
        sections.append(("conclusions", None, _conclusions(research, main)))
        sections.append(("summary", None, _summary(research, main)))
    for part, topic, writing in sections:
        begun = next((each for each in state.sections if (each.part, each.topic) == (part, topic)), None)
        if begun and begun is not state.sections[-1]:  # By a run that is carried on.
            continue
        if not begun:
            yield ev.Section(part=part, topic=topic)
        written = [claim.text for claim in claims_in(state.sections[-1])]
        yield from (wrote for wrote in (yield from writing) if wrote.claim.text not in written)
    if not is_full:
        yield from (yield from concluder_for(research, main)).lead()


def _paragraphs(state: RunState, part: ReportPart, topic: int | None) -> list[list[Claim]]:
    """A finding that took the place of a withdrawn one has no point, and joins the last of its search."""
    points = state.points or ()
    by_point = defaultdict[int, list[Claim]](list)
    for finding in state.standing_findings():
        round_ = state.rounds[finding.round]
        last = max((n for n, point in enumerate(points) if point.round == finding.round), default=-1)
        number = last if finding.point is None else finding.point
        place = (points[number].part, points[number].topic) if number >= 0 else ("analysis", round_.topic)
        if place == (part, topic):
            by_point[number].append(_with_those_who_agree(state, finding))
    paragraphs = list[list[Claim]]()
    for claims in (by_point[number] for number in sorted(by_point)):
        is_joined = paragraphs and _goes_on(state, topic, paragraphs[-1], claims)
        paragraphs[-1:] = [paragraphs[-1] + claims] if is_joined else [*paragraphs[-1:], claims]
    return paragraphs


def _goes_on(state: RunState, topic: int | None, paragraph: Sequence[Claim], claims: Sequence[Claim]) -> bool:
    """In a respect, each thing has one paragraph. Elsewhere no sentence stands alone."""
    if aspect_of(state, topic):
        return things_of(state, paragraph[0])[:1] == things_of(state, claims[0])[:1]
    return 1 in (len(paragraph), len(claims))


def _with_those_who_agree(state: RunState, finding: Finding) -> Claim:
    """A quotation is its own source's alone."""
    agreeing = () if finding.claim.verbatim else tuple(filter(state.is_usable, finding.agreeing))
    return finding.claim.model_copy(update={"quotes": (*finding.claim.quotes, *agreeing)})


def _plain(paragraphs: Sequence[Sequence[Claim]]) -> Step[list[ev.Wrote]]:
    yield from ()
    return [ev.Wrote(claim=claim, new_paragraph=not n) for claims in paragraphs for n, claim in enumerate(claims)]


def _conclusions(research: Research, main: MainPoints) -> Step[list[ev.Wrote]]:
    concluded = yield from (yield from concluder_for(research, main)).conclusions()
    return (
        yield from _plain([*without_echoes(research, concluded), *_paragraphs(research.state, "conclusions", None)])
    )


def _summary(research: Research, main: MainPoints) -> Step[list[ev.Wrote]]:
    return (yield from _plain((yield from (yield from concluder_for(research, main)).summary())))


def _analysis(research: Research, main: MainPoints, topic: int) -> Step[list[ev.Wrote]]:
    state, paragraphs = research.state, _paragraphs(research.state, "analysis", topic)
    everything = [claim for claims in paragraphs for claim in claims]
    opened, closing = yield from framed(research, main, topic, paragraphs)
    if topic in state.supposed and topic not in state.revised:
        yield ev.Revised(topic=topic, claim=_tested(research, state.supposed[topic], everything))
    ending = [ev.Wrote(claim=claim, new_paragraph=not n, sums_up=True) for n, claim in enumerate(closing)]
    return (yield from _plain(opened)) + ending


def _tested(research: Research, guess: str, findings: Sequence[Claim]) -> Claim:
    """What the model supposed, against what was found."""
    found = join_sentences([claim.text for claim in findings])
    verdict = research.checker.judge(guess, found).verdict
    is_vague = verdict == "supported" and coverage(guess, found) < research.tuning.overlap.related
    return Claim(text=guess, verdict="unsupported" if is_vague else verdict)
