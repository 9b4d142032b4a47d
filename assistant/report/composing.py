"""Puts the findings that have stood into sections, and sums them up: each section, then the whole, the summary last."""

from collections import defaultdict
from collections.abc import Sequence

from assistant.language.terms import coverage
from assistant.language.text import join_sentences
from assistant.language.translation import Message, translator
from assistant.report.belonging import best_of
from assistant.report.comparison import aspect_of, thing_of, things_in
from assistant.report.synthesis import conclusion, digest, topic_sentence
from assistant.run import events as ev
from assistant.run.state import Finding, RunState, WrittenSection
from assistant.run.types import Claim, ReportPart
from assistant.steps.research import Research, Step

KEY_FINDINGS = 4  # That a section's conclusion is drawn from.
CLAUSES = 2  # Of a sentence of the conclusions or the summary.
CONCLUDING = 6  # Sentences, which the sections share.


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
    best = best_of(state, findings)
    leads = [min(claims, key=best.index) for claims in paragraphs]
    for claims in paragraphs if len(paragraphs) > 1 else ():
        if opening := (yield from topic_sentence(research, claims, said)):
            claims.insert(0, opening)
            said.append(opening.text)
        yield from research.clock.tick(1)
    key = list(dict.fromkeys([*sorted(leads, key=best.index), *best]))[:KEY_FINDINGS]
    closing = yield from conclusion(research, key, said)
    yield from research.clock.tick(2)
    if topic in state.supposed and topic not in state.revised:
        yield ev.Revised(topic=topic, claim=_tested(research, state.supposed[topic], findings))
    ending = [ev.Wrote(claim=closing, new_paragraph=True, sums_up=True)] if closing else []
    return (yield from _plain(paragraphs)) + ending


def _conclusions(research: Research) -> Step[list[ev.Wrote]]:
    """From each section, what answers it most surely. Then what is expected."""
    state, drawn = research.state, list[Claim]()
    for section in (sections := _analysed(state)):
        if len(sides := _sides(state, section)) > 1:
            drawn += [_under(state, section, each) for each in [(yield from digest(research, sides))] if each]
        else:
            closing = section.closing.quotes if section.closing else ()
            # What the section's own conclusion has left out goes first.
            wanted = CLAUSES * max(1, CONCLUDING // len(sections))
            findings = sorted(_answering(state, section)[: wanted + 1], key=lambda claim: claim.quotes[0] in closing)
            drawn += yield from _digested(research, findings[:wanted])
        yield from research.clock.tick(2)
    half = -(-len(drawn) // 2) if len(drawn) > 3 else len(drawn)
    return (yield from _plain([drawn[:half], drawn[half:], *_paragraphs(state, "conclusions", None)]))


def _sides(state: RunState, section: WrittenSection) -> list[Claim]:
    """In a comparison, the best finding on each thing."""
    if not (state.compared and section.topic is not None and aspect_of(state, section.topic)):
        return []
    best = _answering(state, section)
    sides = ([each for each in best if thing in _things_of(state, each)][:1] for thing in state.compared.things)
    return list(dict.fromkeys(claim for side in sides for claim in side))


def _things_of(state: RunState, claim: Claim) -> tuple[str, ...]:
    return things_in(state, claim.text, state.sources[claim.sources[0]].name)


def _under(state: RunState, section: WrittenSection, claim: Claim) -> Claim:
    text = Message("As to {}: {}", aspect_of(state, section.topic or 0), claim.text)
    return claim.model_copy(update={"text": translator(state.language)(text)})


def _answering(state: RunState, section: WrittenSection) -> list[Claim]:
    return best_of(state, [claim for claim in _claims(section) if claim.verdict == "supported"])


def _digested(research: Research, findings: Sequence[Claim]) -> Step[list[Claim]]:
    sentences = list[Claim]()
    for start in range(0, len(findings), CLAUSES):
        sentences += filter(None, [(yield from digest(research, findings[start : start + CLAUSES]))])
    return sentences


def _lead(research: Research) -> Step[None]:
    """From the first sections, which are on what the user asked. In a comparison, a finding on each thing."""
    state = research.state
    if (gists := _gists(state)) and not state.answer:
        own = [_answering(state, each)[:1] for each in _analysed(state) if thing_of(state, each.topic)]
        sides = max([[c for best in own for c in best], *(_sides(state, each) for each in _analysed(state))], key=len)
        lead = yield from digest(research, sides if len(sides) > 1 else gists[:CLAUSES], "answer")
        yield ev.Answered(claim=lead or gists[0])


def _summary(research: Research) -> Step[list[ev.Wrote]]:
    yield from _lead(research)
    led = research.state.answer.quotes if research.state.answer else ()
    further = [gist for gist in _gists(research.state)[1:] if gist.quotes[0] not in led]
    return (yield from _plain([(yield from _digested(research, further))]))


def _gists(state: RunState) -> list[Claim]:
    return [claim for section in _analysed(state) for claim in _answering(state, section)[:1]]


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
