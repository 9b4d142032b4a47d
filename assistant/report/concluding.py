"""What a report says of the whole: its lead, its conclusions and its summary, from the sections that are written."""

from collections.abc import Mapping, Sequence
from itertools import islice

from assistant.language.text import join_sentences
from assistant.report.gists import contrast, gists
from assistant.report.grounds import inference
from assistant.report.importance import best_of
from assistant.report.openings import listed
from assistant.report.sections import known_of, question_for, takes_the_rest
from assistant.report.takeaways import drawn_from, takeaways
from assistant.report.things import things_in, things_of
from assistant.report.weighing import merged, shared, short_points, side_by_side, statements_on, together
from assistant.run import events as ev
from assistant.run.state import RunState, WrittenSection
from assistant.run.types import Claim
from assistant.search.ranking import in_turns
from assistant.steps.prose import is_a_study
from assistant.steps.research import Research, Step
from assistant.steps.understand import split
from assistant.trust.fidelity import measures_in

KEY_FINDINGS = 4  # Of a section or a thing, that may stand in the summary or the conclusions.
IN_CONCLUSION = 4  # Sentences of a paragraph of conclusions, at most.
LISTED = 8  # Findings that are tried for the items of an answer.
PARAGRAPHS = 4  # Of conclusions, unless the question has more parts.
IN_SHORT = 3  # Sentences, in the lead or after it.


def conclusions(research: Research) -> Step[list[list[Claim]]]:
    """A paragraph for the question or each part of it, and for the fullest themes."""
    state, question, paragraphs = research.state, research.transcript.question(None), list[list[Claim]]()
    if len(sides := by_thing(research, _findings(state))) > 1:
        return (yield from _weighed(research, sides))
    sections, parts = _by_section(research), (yield from split(research, question))
    asked = [(part, sections.pop(part)) for part in parts if part in sections]
    asked += [(question, _on_the_whole(research))] if question in sections and not asked else []
    themes = [(theme, findings) for theme, findings in sections.items() if theme != question]
    for part, findings in asked + themes[: max(1, PARAGRAPHS - len(asked))]:
        earlier = [claim for paragraph in paragraphs for claim in paragraph]
        joined = _main_points(state, findings, earlier)
        most = IN_CONCLUSION + 2 * (part == question)
        paragraphs.append(joined + (yield from _answered(research, part, findings, earlier + joined, most)))
        yield from research.clock.tick(3)
    return paragraphs


def _weighed(research: Research, sides: Mapping[str, Sequence[Claim]]) -> Step[list[list[Claim]]]:
    """What compared things share and where they part, and then a paragraph on each."""
    state, question = research.state, research.transcript.question(None)
    if not (alike := list(islice(shared(research), IN_SHORT))):
        drawn = yield from takeaways(research, question, in_turns(list(sides.values())), 2)
        alike = [claim for claim in drawn if len(things_in(state, claim.text, "")) > 1]
    paragraphs = [alike + list(side_by_side(state, alike))]
    for thing, findings in sides.items():
        earlier = [claim for paragraph in paragraphs for claim in paragraph]
        if joined := _main_points(state, findings, earlier):
            figures = sorted(findings[:KEY_FINDINGS], key=lambda claim: not measures_in(claim.text))
            paragraphs.append(joined + (yield from gists(research, figures, 2)))
        else:
            paragraphs.append((yield from _answered(research, known_of(state, thing), findings, earlier, IN_SHORT)))
        yield from research.clock.tick(3)
    return paragraphs


def _main_points(state: RunState, findings: Sequence[Claim], earlier: Sequence[Claim]) -> list[Claim]:
    """One sentence, from the points of these findings' paragraphs that the conclusions do not have yet."""
    spent = " ".join(claim.text for claim in earlier).lower()
    own = [each for each in _paragraphs(state) if each[-1] in findings and each[0].text[:-1].lower() not in spent]
    joined = [together(state, points)] if len(points := short_points(state, own)) > 1 else []
    return [claim for claim in joined if claim not in state.written()]


def _answered(
    research: Research,
    question: str,
    findings: Sequence[Claim],
    earlier: Sequence[Claim],
    most: int,
    is_lead: bool = False,
) -> Step[list[Claim]]:
    """In takeaways. One that only leaves a finding's figure out gives way to its gist, and gists make up for those
    that fail."""
    said, shown_as = [claim.text for claim in earlier], "answer" if is_lead else "sentence"
    written = list[Claim]()

    def in_short(premises: Sequence[Claim], count: int) -> Step[list[Claim]]:
        spent = {quote for claim in [*earlier, *written] if len(claim.sources) == 1 for quote in claim.quotes}
        fresh = [premise for premise in premises if premise.quotes[-1] not in spent]
        return (yield from gists(research, fresh, count, said, shown_as, may_copy=is_lead, longest=1))

    for claim in (yield from takeaways(research, question, findings, most + 1, said, is_lead))[:most]:
        first = drawn_from(claim, findings)[0]
        is_blurred = set(claim.quotes) == set(first.quotes) and measures_in(first.text)
        if all(set(claim.quotes) != set(each.quotes) for each in earlier):
            written += ((yield from in_short([first], 1)) if is_blurred else []) or [claim]
    written = merged(research.state, written)
    best = sorted(findings[:KEY_FINDINGS], key=lambda claim: not measures_in(claim.text))
    return written + (yield from in_short(best, max(0, min(most, IN_SHORT) - len(written))))


def summary(research: Research) -> Step[list[list[Claim]]]:
    """After the lead, the best findings that neither it nor the conclusions have, those with a figure first. Of
    compared things, the most comparable: what else is left on them is often one side of a dispute."""
    yield from lead_with(research)
    state = research.state
    if len(sides := by_thing(research, _findings(state))) > 1:
        is_said = not any(statements_on(state, thing) for thing in sides)
        return [[] if is_said else list(filter(None, [(yield from contrast(research, sides.values()))]))]
    concluded = [claim for section in state.sections if section.part == "conclusions" for claim in claims_in(section)]
    spent = {quote for claim in [*filter(None, [state.answer]), *concluded] for quote in claim.quotes}
    groups = _by_section(research).values()
    fresh = [[claim for claim in claims[:KEY_FINDINGS] if claim.quotes[0] not in spent] for claims in groups]
    best = in_turns([sorted(claims, key=lambda claim: not measures_in(claim.text)) for claims in fresh])
    return [(yield from gists(research, best[: 2 * IN_SHORT], IN_SHORT))]


def lead_with(research: Research) -> Step[None]:
    """An answer to each part of the question. A comparison's must name each thing."""
    state, question = research.state, research.transcript.question(None)
    if state.answer or not (findings := _findings(state)):
        return
    answers = list[Claim]()
    if len(sides := by_thing(research, findings)) > 1:
        if any(statements_on(state, thing) for thing in sides):
            for thing, own in sides.items():
                stated = statements_on(state, thing)[:1]
                answers += stated or (yield from gists(research, own[:IN_SHORT], 1, shown_as="answer", may_copy=True))
        else:
            answers += filter(None, [(yield from contrast(research, sides.values(), is_lead=True))])
    else:
        parts = (yield from split(research, question)) or [question]
        for part in parts:
            answers += yield from _answer(research, part, len(parts) == 1, answers)
    text = join_sentences([claim.text for claim in answers])
    yield ev.Answered(claim=inference(text, answers) if answers else best_of(research, findings)[0])


def _answer(research: Research, question: str, is_whole: bool, earlier: Sequence[Claim]) -> Step[list[Claim]]:
    """To the user's question from all sections, or to a part of it from its own. A part that is a gap has none."""
    is_planned = question in research.state.topics and not is_whole
    findings = _by_section(research).get(question, []) if is_planned else _on_the_whole(research)
    if answer := listed(research, question, findings[:LISTED]):
        return [answer]
    return (yield from _answered(research, question, findings, earlier, IN_SHORT if is_whole else 1, is_lead=True))


def _on_the_whole(research: Research) -> list[Claim]:
    """The sections' best findings in turns, with the background's."""
    findings = in_turns(list(_by_section(research).values()))
    if openings := _openings(research):
        return best_of(research, [*findings[:KEY_FINDINGS], *openings]) + findings[KEY_FINDINGS:]
    return findings


def _paragraphs(state: RunState) -> list[list[Claim]]:
    return [claims for section in state.sections if section.part == "analysis" for claims in section.paragraphs]


def _findings(state: RunState) -> list[Claim]:
    return [claim for claims in _paragraphs(state) for claim in claims if claim.verdict == "supported"]


def _openings(research: Research) -> list[Claim]:
    """What papers begin with stands in the background, but is often the field's own answer if it plainly matters."""
    state, needed = research.state, research.tuning.reports.bears_from
    key = {each.quotes[-1] for point in state.points or () for each in point.excerpts if each.relevance >= needed}
    background = (claim for section in state.sections if section.part == "background" for claim in claims_in(section))
    return [
        c for c in background if c.verdict == "supported" and c.quotes[0] in key and is_a_study(state, c.sources[0])
    ]


def _by_section(research: Research) -> dict[str, list[Claim]]:
    """By their questions, the fullest first, and last what fitted none."""
    state, findings = research.state, _findings(research.state)
    own = {
        section.topic: best_of(research, [claim for claim in claims_in(section) if claim in findings])
        for section in state.sections
        if section.topic is not None and section.paragraphs
    }
    ordered = sorted(own, key=lambda topic: (takes_the_rest(state, topic), -len(own[topic])))
    return {question_for(state, topic): own[topic] for topic in ordered}


def by_thing(research: Research, findings: Sequence[Claim]) -> dict[str, list[Claim]]:
    """In a comparison, the best first, less the topic sentences."""
    state = research.state
    detailed = [claim for claim in findings if not state.is_a_statement(claim)]
    sides = {
        thing: best_of(research, [claim for claim in detailed if things_of(state, claim)[:1] == (thing,)])
        for thing in (state.compared.things if state.compared else ())
    }
    return {thing: side for thing, side in sides.items() if side}


def claims_in(section: WrittenSection) -> list[Claim]:
    return [claim for paragraph in section.paragraphs for claim in paragraph]
