"""Research for a brief or a full report: plan, search, fill the gaps, cross-check, compare, write."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from assistant import events as ev
from assistant.prompts import in_language
from assistant.questions import COMPARES, mentions, names_in
from assistant.report import prompts
from assistant.report.comparison import tabulate
from assistant.report.outline import Outline
from assistant.report.writing import conclude, is_fresh, keeps_to, reads_well, restate, write_section
from assistant.research import Research, Step
from assistant.search.evidence import WIDE, Breadth
from assistant.slots import as_text
from assistant.state import Round, RunState
from assistant.text import is_whole_sentence, repeats
from assistant.trust.conflicts import confirm, cross_examine
from assistant.values import Claim, Quote

BROAD = Breadth(passages=24, sentences=80)
ROUND_UNITS = 2  # What a round costs, in written sentences.


@dataclass(frozen=True)
class Size:
    topics: int
    analysis: int  # Sentences at most, here for each topic.
    background: int = 0
    sources: int = 0
    outlook: int = 0


SIZES = {"standard": Size(topics=3, analysis=5), "deep": Size(topics=6, analysis=9, background=7, sources=9, outlook=5)}


def deep_research(research: Research, review: Callable[[], Sequence[str]]) -> Step[None]:
    """`review` waits for the user, and gives the plan as they left it."""
    state, size = research.state, SIZES[research.state.options.depth]
    yield from _plan(research, size)
    yield from research.clock.start(_units(state, size))
    if state.options.review_plan:
        yield ev.Planned(topics=state.topics, awaiting_review=True)
        yield ev.Planned(topics=tuple(review()))
        yield from research.clock.start(_units(state, size))
    for step in _gathering(research, size):
        if research.hurry.is_set():
            break
        yield from step
    yield ev.Phase(name="cross-check")
    yield from cross_examine(research)
    yield from write_report(research)


def _plan(research: Research, size: Size) -> Step[None]:
    request = f"Topic: {research.transcript.question(None)}{in_language(research.state.language)}"
    reply, topics = "", list[str]()
    for number in range(1, size.topics + 3):
        topic = yield from research.slots.fill(prompts.PLAN.prompt(request, f"{reply}{number}."), 40, "thought")
        reply += f"{number}. {topic}\n"
        if is_whole_sentence(topic) and not prompts.PLAN.leaks_into(topic, request) and not repeats(topic, topics):
            topics.append(topic)
            yield ev.Planned(topics=tuple(topics))
        if len(topics) == size.topics:
            break
    if not topics:
        yield ev.Planned(topics=(research.state.question,))


def _units(state: RunState, size: Size) -> float:
    per_topic = 2 * ROUND_UNITS + size.analysis + (2 if size.background else 0)
    return len(state.topics) * per_topic + size.background + size.sources + size.outlook + 4


def _gathering(research: Research, size: Size) -> list[Step[None]]:
    """The steps that "Write it now" may skip. None of them runs until it is iterated."""
    state = research.state
    topics = range(len(state.topics))
    steps = [_suppose(research, topic) for topic in topics if size.background]
    steps += [_search_topic(research, topic) for topic in topics]
    steps += [_search_around(research)] if size.background else []
    return steps + [_fill_gap(research, topic) for topic in topics]


def _suppose(research: Research, topic: int) -> Step[None]:
    asked = f"Topic: {research.transcript.question(None)}\nQuestion: {research.transcript.question(topic)}"
    prompt = prompts.SUPPOSE.prompt(asked + in_language(research.state.language))
    text = yield from research.slots.sentence(prompt, 40, "thought")
    if text and text not in research.state.supposed.values():
        yield ev.Supposed(topic=topic, text=text)
    yield from research.clock.tick(1)


def _search_topic(research: Research, topic: int) -> Step[None]:
    yield ev.Phase(name="search")
    yield from _gather(research, ev.Searched(thought="", query=research.state.topics[topic], topic=topic), BROAD)


def _gather(research: Research, searched: ev.Searched, breadth: Breadth) -> Step[None]:
    """A search, and its best sentence noted as a finding."""
    state = research.state
    # A sub-question that has lost the topic's subject gets it back.
    lost = [name for name in names_in(state.question) if not mentions(searched.query, name)]
    searched = searched.model_copy(update={"query": " ".join([searched.query, *lost[:1]])})
    round_ = yield from research.evidence.search(searched, breadth, research.budget.quotes)
    said = [quote for finding in state.findings for quote in finding.claim.quotes]
    for quote in Outline(research, said).take([round_], 1):
        yield ev.Noted(round=round_.number, claim=(yield from restate(research, searched.query, quote)))
    yield from research.clock.tick(ROUND_UNITS)


def _search_around(research: Research) -> Step[None]:
    question = research.transcript.question(None)
    yield from research.evidence.search(ev.Searched(thought="", query=question, purpose="overview"), BROAD)
    ahead = f"{question.rstrip('?？')} {research.transcript.wording.ahead}"
    yield from research.evidence.search(ev.Searched(thought="", query=ahead, purpose="outlook"), WIDE)


def _fill_gap(research: Research, topic: int) -> Step[None]:
    yield ev.Phase(name="gaps")
    state = research.state
    known = "".join(f"\n- {as_text(finding.claim.text)}" for finding in state.standing(topic))
    if not known:  # With nothing to go on, the model asks about its worked examples.
        return
    request = f"Question: {research.transcript.question(topic)}{known}{in_language(state.language)}"
    query = yield from research.slots.sentence(prompts.FIND_GAP.prompt(request), research.budget.query, "query")
    if (
        query
        and not prompts.FIND_GAP.leaks_into(query, request)
        and not repeats(query, (round_.query for round_ in state.rounds))
    ):
        yield from _gather(research, ev.Searched(thought="", query=query, purpose="gap", topic=topic), WIDE)


def write_report(research: Research) -> Step[None]:
    state, size = research.state, SIZES[research.state.options.depth]
    if COMPARES.search(state.question) and not research.hurry.is_set():
        yield ev.Phase(name="compare")
        yield from tabulate(research)
    topics = range(len(state.topics))
    outline = Outline(research, [quote for finding in state.findings for quote in finding.claim.quotes])
    outlook = outline.take(_rounds(state, "outlook"), size.outlook, forecasts_only=True)
    background = outline.take(_rounds(state, "overview"), size.background)
    analysis = [outline.take(state.chain(topic), size.analysis) for topic in topics]
    sources = outline.take([r for r in state.rounds if r.purpose in ("gather", "gap", "overview")], size.sources)
    assigned = [quote for quotes in [outlook, background, sources, *analysis] for quote in quotes]
    yield from confirm(research, assigned)
    yield ev.Phase(name="write")
    yield from research.clock.expect(len(assigned) + len(topics))

    findings = [[finding.claim for finding in state.standing(topic)] for topic in topics]
    summary = _distinct([claim for claims in findings for claim in claims[:1]])
    yield ev.Section(part="summary")
    yield from (ev.Wrote(claim=claim) for claim in summary)
    if size.background:
        yield ev.Section(part="background")
        yield from write_section(research, state.question, background)
        yield ev.Section(part="sources")
        yield from write_section(research, state.question, sorted(sources, key=lambda quote: quote.source))
    for topic in topics:
        yield from _analyse(research, topic, analysis[topic], findings[topic][1:])
    if size.background:
        yield from _conclusions(research, outlook)
    closeness = research.evidence.closeness
    if premises := sorted(summary or state.written(), key=lambda claim: -closeness(claim.quotes[0], state.question))[
        :3
    ]:
        yield ev.Answered(claim=(yield from conclude(research, state.question, premises, "answer")) or premises[0])


def _analyse(research: Research, topic: int, quotes: list[Quote], later_findings: list[Claim]) -> Step[None]:
    state = research.state
    yield ev.Section(part="analysis", topic=topic)
    yield from write_section(research, state.topics[topic], quotes)
    for claim in later_findings:
        if reads_well(research, claim):
            yield ev.Wrote(claim=claim)
    if topic in state.supposed:
        evidence = [quote for round_ in state.chain(topic) for quote in round_.relevant]
        claim = research.check(state.supposed[topic], evidence)
        if claim.holds and not keeps_to(claim):
            claim = Claim(text=claim.text, verdict="unsupported")
        yield ev.Revised(topic=topic, claim=claim.model_copy(update={"reason": ""}))


def _conclusions(research: Research, outlook: list[Quote]) -> Step[None]:
    state = research.state
    analysed = [section for section in state.sections if section.part == "analysis" and section.paragraphs]
    yield ev.Section(part="conclusions")
    for section in analysed:
        if len(premises := section.paragraphs[0][:3]) > 1:
            claim = yield from conclude(research, state.question_of(section.topic), premises, "sentence")
            if claim and not claim.verbatim and is_fresh(claim.text, [earlier.text for earlier in state.written()]):
                yield ev.Wrote(claim=claim)
        yield from research.clock.tick(1)
    yield from write_section(research, state.question, outlook)


def _distinct(claims: list[Claim]) -> list[Claim]:
    return [claim for n, claim in enumerate(claims) if is_fresh(claim.text, [earlier.text for earlier in claims[:n]])]


def _rounds(state: RunState, purpose: ev.Purpose) -> list[Round]:
    return [round_ for round_ in state.rounds if round_.purpose == purpose]
