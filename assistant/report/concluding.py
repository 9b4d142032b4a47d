"""What a report says of the whole: its lead, its conclusions and its summary, from the sections that are written."""

from collections.abc import Sequence
from itertools import chain
from typing import TypeVar

from assistant.language.terms import coverage
from assistant.language.text import join_sentences
from assistant.report.belonging import best_of
from assistant.report.comparison import known_of, thing_of
from assistant.report.grounds import inference
from assistant.report.openings import listed
from assistant.report.setting import is_in_the_setting
from assistant.report.synthesis import FEWEST, conclusion, digest
from assistant.report.things import subjects_of, things_in
from assistant.run import events as ev
from assistant.run.state import RunState, WrittenSection
from assistant.run.types import Claim
from assistant.search.ranking import best_first
from assistant.steps.research import Research, Step
from assistant.steps.understand import split

KEY_FINDINGS = 4  # That a conclusion is drawn from.
LEADING = 6  # That an answer to the whole question is drawn from.
LISTED = 8  # That are tried for the items of an answer.
CLAUSES = 2  # Of a sentence that gives the gist of findings.
CONCLUDING = 7  # Sentences.
Item = TypeVar("Item")


def answer_from(
    research: Research, question: str, findings: Sequence[Claim], said: Sequence[str], shown_as: str = "sentence"
) -> Step[Claim | None]:
    """From the best findings. The fewer the model is shown, the less it mixes them up."""
    for count in dict.fromkeys(min(count, len(findings)) for count in (KEY_FINDINGS, CLAUSES)):
        if claim := (yield from conclusion(research, question, findings[:count], said, shown_as)):
            return claim
    return None


def conclusions(research: Research) -> Step[list[list[Claim]]]:
    """What each section's best findings say to the user's question, or in a comparison each thing's. Those that have
    more to say get a second sentence, until there are enough."""
    state = research.state
    parts = [] if state.compared else (yield from split(research, research.transcript.question(None)))
    sides = by_thing(research, _findings(state))
    groups = list(sides) if len(sides) > 1 else _by_section(research)
    drawn: list[list[Claim]] = [[] for _ in groups]
    for n in list(range(len(groups))) * CONCLUDING:
        written = [claim for claims in drawn for claim in claims]
        if len(written) == CONCLUDING:
            break
        if not (findings := _unsaid(research, groups[n], written)):
            continue
        said = [*said_elsewhere(state), *(claim.text for claim in written)]
        claim = yield from conclusion(research, _nearest(research, parts, findings[0]), findings[:FEWEST], said)
        if not (claim and _unsaid(research, [claim], written)):
            claim = yield from digest(research, findings[:CLAUSES], CLAUSES)
        claim = claim if claim and claim.text not in said else None
        drawn[n] += filter(None, [claim])
        # What has had its turn gets no other.
        groups[n] = [each for each in findings[1:] if not (claim and each.quotes[0] in claim.quotes)][: 2 * FEWEST]
        yield from research.clock.tick(2)
    for side, claims in zip(sides, drawn, strict=True) if len(sides) > 1 else ():
        if not claims:  # Better to repeat a finding than to leave out one of the things.
            claims += filter(None, [(yield from digest(research, side[:KEY_FINDINGS], CLAUSES, may_copy=True))])
    half = -(-len(drawn) // 2)
    return drawn if len(sides) > 1 else [list(chain(*drawn[:half])), list(chain(*drawn[half:]))]


def _nearest(research: Research, parts: Sequence[str], finding: Claim) -> str:
    """The part of the user's question that a finding bears on. Of one thing, no comparison can be asked."""
    if things := _things_of(research.state, finding):
        return known_of(research.state, things[0])
    fits = [research.evidence.relevance(part, [finding.text])[0] for part in parts]
    return parts[best_first(fits)[0]] if parts else research.transcript.question(None)


def summary(research: Research) -> Step[list[list[Claim]]]:
    """After the answer, one of the best findings of each of the fullest sections, with a figure if one has that."""
    yield from lead_with(research)
    state, best, sentences = research.state, list[Claim](), list[Claim]()
    concluded = [claim for section in state.sections if section.part == "conclusions" for claim in claims_in(section)]
    for claims in sorted(_by_section(research), key=len, reverse=True):
        unsaid = _unsaid(research, claims[:KEY_FINDINGS], list(filter(None, [state.answer])))
        fresh = _unsaid(research, unsaid, concluded)
        best += sorted(unsaid, key=lambda claim: (not any(map(str.isdigit, claim.text)), claim not in fresh))[:1]
    for findings in (best[: len(best) // 2], best[len(best) // 2 :]):
        sentences += filter(None, [(yield from digest(research, findings, CLAUSES))])
    return [sentences]


def lead_with(research: Research) -> Step[None]:
    """An answer to each part of the question. A comparison's must name each thing."""
    state, question = research.state, research.transcript.question(None)
    if state.answer or not (findings := _findings(state)):
        return
    said = [claim.text for claim in state.written()]
    if len(sides := by_thing(research, findings)) > 1:
        lead = yield from conclusion(research, question, in_turns(sides)[:LEADING], said, "answer")
        if not lead or len(things_in(state, lead.text, "")) < len(sides):
            gists = _on_every_thing(state, in_turns(sides))
            lead = yield from digest(research, gists, len(gists), shown_as="answer", may_copy=True)
    else:
        parts, answers = (yield from split(research, question)) or [question], list[Claim]()
        for part in parts:
            answers += filter(None, [(yield from _answer(research, part, said, len(parts) == 1))])
        text = join_sentences(list(dict.fromkeys(claim.text for claim in answers)))
        lead = inference(text, answers) if answers else None
    yield ev.Answered(claim=lead or best_of(research, findings, question)[0])


def _answer(research: Research, question: str, said: Sequence[str], is_whole: bool) -> Step[Claim | None]:
    """To the user's question or a part of it, from all sections, since those that the model added are its details.
    A part whose own section is a gap has none."""
    state = research.state
    own = [each for each in state.sections if each.topic is not None and state.topics[each.topic] == question]
    if own and not own[0].paragraphs and not is_whole:
        return None
    if is_whole:
        findings = in_turns(sorted(_by_section(research), key=len, reverse=True))
    else:  # Half of the sections are on the other part.
        weighed, nearest = best_of(research, _findings(state), question), [c for each in own for c in claims_in(each)]
        findings = list(dict.fromkeys(in_turns([[claim for claim in weighed if claim in nearest], weighed])))
    if items := listed(research, question, findings[:LISTED]):
        return items
    if own and own[0].closing and not is_whole:
        return own[0].closing
    answer = yield from answer_from(research, question, findings, said, "answer")
    most = CLAUSES if is_whole else 1
    return answer or (yield from digest(research, findings[:KEY_FINDINGS], most, shown_as="answer", may_copy=True))


def _on_every_thing(state: RunState, findings: Sequence[Claim]) -> list[Claim]:
    """As few as are on them all, by name or by their source. One that sets things against each other comes first."""
    named = {claim: set(_named_in(state, claim)) for claim in findings}
    chosen, described = list[Claim](), _in_own_sections(state)
    leads = {claim: bool(subjects_of(state, claim.text)) for claim in findings}
    for claim in sorted(findings, key=lambda c: (c.verbatim, c in described, not leads[c], len(named[c]) != 2)):
        if named[claim].difference(*(named[each] for each in chosen)):
            chosen.append(claim)
    return chosen or list(findings[:CLAUSES])


def _in_own_sections(state: RunState) -> list[Claim]:
    return [claim for section in _analysed(state) if thing_of(state, section.topic) for claim in claims_in(section)]


def _unsaid(research: Research, findings: Sequence[Claim], said: Sequence[Claim]) -> list[Claim]:
    return [c for c in findings if all(coverage(c.text, each.text) < research.tuning.overlap.related for each in said)]


def _findings(state: RunState) -> list[Claim]:
    return [claim for section in _analysed(state) for claim in claims_in(section) if claim.verdict == "supported"]


def _by_section(research: Research) -> list[list[Claim]]:
    findings = _as_asked(research, _findings(research.state))
    groups = ([claim for claim in claims_in(section) if claim in findings] for section in _analysed(research.state))
    return [best_of(research, group) for group in groups if group]


def by_thing(research: Research, findings: Sequence[Claim]) -> list[list[Claim]]:
    """In a comparison. Those on a respect take turns with the rest, and in each those that open with it come first."""
    state, sides = research.state, list[list[Claim]]()
    described = _in_own_sections(state)
    for thing in state.compared.things if state.compared else ():
        own = [claim for claim in findings if _things_of(state, claim)[:1] == (thing,)]
        side = best_of(research, _as_asked(research, own))
        side.sort(key=lambda claim: not subjects_of(state, claim.text))
        sides.append(in_turns([[c for c in side if c not in described], [c for c in side if c in described]]))
    return list(filter(None, sides))


def _as_asked(research: Research, findings: list[Claim]) -> list[Claim]:
    """Those in a comparison's setting, if any is. A definition may suit its section, and still answers nothing."""
    return [claim for claim in findings if is_in_the_setting(research, claim.quotes[-1])] or findings


def _things_of(state: RunState, finding: Claim) -> tuple[str, ...]:
    return subjects_of(state, finding.text) or _named_in(state, finding)


def _named_in(state: RunState, finding: Claim) -> tuple[str, ...]:
    return things_in(state, finding.text, state.sources[finding.sources[0]].name)


def in_turns(lists: Sequence[Sequence[Item]]) -> list[Item]:
    return [each[n] for n in range(max(map(len, lists), default=0)) for each in lists if n < len(each)]


def _analysed(state: RunState) -> list[WrittenSection]:
    return [section for section in state.sections if section.part == "analysis" and section.paragraphs]


def claims_in(section: WrittenSection) -> list[Claim]:
    return [claim for paragraph in section.paragraphs for claim in paragraph]


def said_elsewhere(state: RunState) -> list[str]:
    """Than in the open section."""
    return [claim.text for section in state.sections[:-1] for claim in claims_in(section)]
