"""A quick answer: gather evidence for each part of the question, then conclude. Start reading here."""

from assistant.language.figures import figures_in
from assistant.language.terms import coverage
from assistant.language.text import is_whole_sentence, join_sentences
from assistant.language.translation import Message, translator
from assistant.run import events as ev
from assistant.run.types import FACTUAL, Claim, Verdict
from assistant.steps.conclude import conclude
from assistant.steps.gather import gather
from assistant.steps.judging import is_answered, sides_left_open
from assistant.steps.premises import refute_premise
from assistant.steps.prose import with_subject
from assistant.steps.research import Research, Step
from assistant.steps.solve import solve

WEAKEST_FIRST: tuple[Verdict, ...] = ("contradicted", "unsupported", "unchecked", "inference", "supported")


def quick_research(research: Research) -> Step[None]:
    state = research.state
    reached = max((round_.part for round_ in state.rounds), default=0)  # By a run that is carried on.
    for part in range(reached, len(state.parts)) if state.route != "reasoning" else ():
        yield from gather(research, part)
    yield from conclude_run(research)


def conclude_run(research: Research) -> Step[None]:
    state = research.state
    if state.route == "knowledge":
        yield from _answer(research)
    elif state.route == "reasoning" or state.kept_findings() or _states_figures(state.question):
        yield from solve(research)
        yield ev.Section(part="analysis")
        yield from (ev.Wrote(claim=finding.claim) for finding in state.findings if not finding.withdrawn)


def _states_figures(question: str) -> bool:
    """A sum for which no source has anything may be one that needs none."""
    return sum(not (quantity.is_year or quantity.incidental) for quantity in figures_in(question)[0]) > 1


def _answer(research: Research) -> Step[None]:
    """The lead, what the sources leave open, and the findings."""
    state, parts = research.state, range(len(research.state.parts))
    yield ev.Phase(name="write")
    leads = {}
    for part in parts:
        if lead := (yield from _lead(research, part)):
            leads[part] = lead
    if not leads and not state.kept_findings():
        return
    if leads:
        yield ev.Answered(claim=_joined(list(leads.values())))
    for part in parts:
        left_open = sides_left_open(research, part) if part in leads else [state.parts[part].question]
        yield from (ev.Unanswered(question=question) for question in left_open)
    for part in parts:
        yield from _body(research, part, leads.get(part))


def _lead(research: Research, part: int) -> Step[Claim | None]:
    state, asked = research.state, research.state.parts[part]
    findings = state.found_for(part)
    if refuted := refute_premise(research, part):
        assumed, against = refuted
        text = translator(state.language)(
            Message("The question assumes something that the sources contradict: “{}”", assumed)
        )
        return Claim(text=text, verdict="inference", quotes=against.quotes)
    if not (findings and (asked.form == "summary" or is_answered(research, part))):
        return None
    lead = yield from conclude(research, part)
    if not lead or len(state.parts) == 1 or asked.form not in FACTUAL or is_whole_sentence(lead.text):
        return lead
    # Among several answers, a bare value would not say which question it belongs to.
    stating = [claim for claim in findings if asked.form == "value" and coverage(lead.text, claim.text) == 1]
    stop = "。" if state.language == "zh" else "."
    labelled = lead.model_copy(update={"text": f"{asked.question} {lead.text}{stop}"})
    return next((claim for claim in stating if len(claim.text) <= 2 * len(labelled.text)), labelled)


def _joined(leads: list[Claim]) -> Claim:
    leads = list(dict.fromkeys(leads))
    if len(leads) == 1:
        return leads[0]
    weakest = min(leads, key=lambda lead: WEAKEST_FIRST.index(lead.verdict))
    text = join_sentences(list(dict.fromkeys(lead.text for lead in leads)))
    quotes = tuple(dict.fromkeys(quote for lead in leads for quote in lead.quotes))
    return Claim(text=text, verdict=weakest.verdict, quotes=quotes, reason=weakest.reason)


def _body(research: Research, part: int, lead: Claim | None) -> Step[None]:
    """A paragraph for each search of an account; facts run on."""
    state, asked = research.state, research.state.parts[part]
    is_account = asked.form not in FACTUAL
    told = [claim.text for claim in [lead, *state.written()] if claim]
    yield ev.Section(part="analysis", title=asked.question if is_account and len(state.parts) > 1 else "")
    for round_ in state.rounds_of(part)[: None if lead else 1]:  # Searches that led to no answer are only noise.
        claims = [finding.claim for finding in round_.kept if finding.claim.text not in told]
        shown = [claim for claim in claims if lead or _is_on_topic(research, claim, asked.question)]
        for position, claim in enumerate(shown):
            yield ev.Wrote(claim=claim, new_paragraph=is_account and position % 5 == 0)


def _is_on_topic(research: Research, claim: Claim, question: str) -> bool:
    is_relevant = max(quote.relevance for quote in claim.quotes) >= research.tuning.retrieval.on_topic_from
    return is_relevant and coverage(question, with_subject(claim, research.state)) > 0
