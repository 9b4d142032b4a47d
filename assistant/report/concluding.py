"""What a report says of the whole: its lead, its conclusions and its summary, from the sections that are written."""

from collections.abc import Sequence

from assistant.language.text import join_sentences
from assistant.report.grounds import inference
from assistant.report.importance import best_of
from assistant.report.openings import listed
from assistant.report.sections import known_of, question_for, takes_the_rest
from assistant.report.synthesis import KEY_FINDINGS, account, answer_from, contrast, gists
from assistant.report.things import things_of
from assistant.run import events as ev
from assistant.run.state import RunState, WrittenSection
from assistant.run.types import Claim
from assistant.search.ranking import in_turns
from assistant.steps.prose import is_a_study
from assistant.steps.research import Research, Step
from assistant.steps.understand import split
from assistant.trust.fidelity import measures_in

LISTED = 8  # Findings that are tried for the items of an answer.
PARAGRAPHS = 4  # Of conclusions, unless the question has more parts.
IN_SHORT = 3  # Gists, in the lead or after it.


def conclusions(research: Research) -> Step[list[list[Claim]]]:
    """A paragraph for each thing that is compared. Or one for each part of the question, and for the fullest themes."""
    state, question = research.state, research.transcript.question(None)
    if len(sides := by_thing(research, _findings(state))) > 1:
        asked = [(known_of(state, thing), findings) for thing, findings in sides.items()]
    else:
        sections, parts = _by_section(research), (yield from split(research, question))
        asked = [(part, sections.pop(part)) for part in parts if part in sections]
        asked += list(sections.items())[: max(1, PARAGRAPHS - len(asked))]
    earlier = (claim for section in state.sections[:-1] for claim in claims_in(section))
    paragraphs, said = list[list[Claim]](), [claim.text for claim in earlier if claim.verdict == "inference"]
    for part, findings in asked:
        paragraphs.append((yield from account(research, part, findings, said)))
        said += [claim.text for claim in paragraphs[-1]]
        yield from research.clock.tick(3)
    return paragraphs


def summary(research: Research) -> Step[list[list[Claim]]]:
    """After the lead, the best findings that neither it nor the conclusions have, those with a figure first."""
    yield from lead_with(research)
    state = research.state
    concluded = [claim for section in state.sections if section.part == "conclusions" for claim in claims_in(section)]
    spent = {quote for claim in [*filter(None, [state.answer]), *concluded] for quote in claim.quotes}
    groups = list(by_thing(research, _findings(state)).values()) or list(_by_section(research).values())
    fresh = [[claim for claim in claims if claim.quotes[0] not in spent][:KEY_FINDINGS] for claims in groups]
    best = in_turns([sorted(claims, key=lambda claim: not measures_in(claim.text)) for claims in fresh])
    return [(yield from gists(research, best[: 2 * IN_SHORT], IN_SHORT))]


def lead_with(research: Research) -> Step[None]:
    """An answer to each part of the question. A comparison's must name each thing."""
    state, question = research.state, research.transcript.question(None)
    if state.answer or not (findings := _findings(state)):
        return
    said, answers = [claim.text for claim in state.written()], list[Claim]()
    if len(sides := by_thing(research, findings)) > 1:
        answers += filter(None, [(yield from contrast(research, sides.values(), is_lead=True))])
    else:
        parts = (yield from split(research, question)) or [question]
        for part in parts:
            answers += yield from _answer(research, part, said, len(parts) == 1, answers)
    text = join_sentences([claim.text for claim in answers])
    yield ev.Answered(claim=inference(text, answers) if answers else best_of(research, findings)[0])


def _answer(
    research: Research, question: str, said: Sequence[str], is_whole: bool, earlier: Sequence[Claim]
) -> Step[list[Claim]]:
    """To the user's question from all sections, or to a part of it from its own. A part that is a gap has none."""
    sections = _by_section(research)
    is_planned = question in research.state.topics and not is_whole
    findings = sections.get(question, []) if is_planned else in_turns(list(sections.values()))
    if is_whole and (openings := _openings(research.state)):
        findings = best_of(research, [*findings[:KEY_FINDINGS], *openings]) + findings[KEY_FINDINGS:]
    answer = listed(research, question, findings[:LISTED])
    answer = answer or (yield from answer_from(research, question, findings, said, "answer"))
    return [answer] if answer else (yield from _in_short(research, findings, IN_SHORT if is_whole else 1, earlier))


def _in_short(research: Research, findings: Sequence[Claim], most: int, earlier: Sequence[Claim]) -> Step[list[Claim]]:
    said = [claim.text for claim in earlier]
    return (yield from gists(research, findings[:KEY_FINDINGS], most, said, "answer", may_copy=True))


def _findings(state: RunState) -> list[Claim]:
    analysed = (section for section in state.sections if section.part == "analysis")
    return [claim for section in analysed for claim in claims_in(section) if claim.verdict == "supported"]


def _openings(state: RunState) -> list[Claim]:
    """What papers begin with stands in the background, but is often the field's own answer."""
    background = (claim for section in state.sections if section.part == "background" for claim in claims_in(section))
    return [claim for claim in background if claim.verdict == "supported" and is_a_study(state, claim.sources[0])]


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
    """In a comparison, the best first."""
    state = research.state
    sides = {
        thing: best_of(research, [claim for claim in findings if things_of(state, claim)[:1] == (thing,)])
        for thing in (state.compared.things if state.compared else ())
    }
    return {thing: side for thing, side in sides.items() if side}


def claims_in(section: WrittenSection) -> list[Claim]:
    return [claim for paragraph in section.paragraphs for claim in paragraph]
