"""The research loop: think, search, read, and think again, until the question can be answered."""

from functools import partial

from assistant import events as ev
from assistant.answering import answer, unmet_names
from assistant.explaining import keeps_the_sense, to_the_point
from assistant.findings import note
from assistant.questions import WEIGHS_THINGS, form_of, mentions, names_in
from assistant.reasoning.calculator import corrected
from assistant.reasoning.solving import solve
from assistant.report.prose import is_fresh
from assistant.report.writing import write_section
from assistant.research import Research, Step
from assistant.search.evidence import NARROW, SECTIONED
from assistant.state import Round, RunState
from assistant.text import coverage, repeats, terms
from assistant.trust.conflicts import cross_examine
from assistant.values import Claim

ROUNDS_A_SIDE = 2
FURTHER_SENTENCES = 3  # A why or a how needs more than one finding a round.


def quick_research(research: Research) -> Step[None]:
    state = research.state
    reply = None if state.route == "reasoning" else (yield from _gather(research))
    yield from conclude_run(research, reply)


def _gather(research: Research) -> Step[Claim | None]:
    """Searches until there is enough. Gives the answer, if one was tried and stands."""
    state = research.state
    round_, guessed = next(reversed(state.chain()), None), False  # A run that is carried on has a last round.
    while round_ := round_ or (yield from _think_and_search(research)):
        if not round_.findings:
            yield from note(research, round_)
        yield from cross_examine(research)
        searches = sum(earlier.purpose == "gather" for earlier in state.rounds)
        if research.hurry.is_set() or searches >= research.budget.rounds or _is_stuck(state):
            break
        if _has_enough(research):
            reply = (yield from answer(research)) if state.route == "knowledge" else None
            if guessed or state.route != "knowledge" or (reply and reply.holds):
                return reply
            guessed = True  # The model answered a hop early. That earns one more search.
        round_ = None
    return None


def conclude_run(research: Research, reply: Claim | None = None) -> Step[None]:
    state = research.state
    if state.route == "knowledge":
        yield from _write_answer(research, reply)
    elif state.route == "reasoning" or state.standing():
        yield from solve(research)
        yield ev.Section(part="analysis")
        yield from (ev.Wrote(claim=finding.claim) for finding in state.findings if not finding.withdrawn)


def _write_answer(research: Research, reply: Claim | None) -> Step[None]:
    """The direct reply, then the findings that explain it."""
    state = research.state
    if not (reply := reply or (yield from answer(research))):
        return
    yield ev.Phase(name="write")
    yield ev.Answered(claim=reply)
    yield ev.Section(part="analysis")
    findings = [finding.claim for finding in state.standing()]
    explains = form_of(state.question) == "explanation"
    for claim in findings:
        said = [reply, *state.written()]
        is_retold = explains and any(quote.text == claim.quotes[0].text for other in said for quote in other.quotes)
        if claim.text not in [other.text for other in said] and not is_retold:
            yield ev.Wrote(claim=claim)
    if explains and not research.hurry.is_set():
        cited = [quote.text for claim in findings for quote in claim.quotes]
        further = [quote for quote in to_the_point(research, state.chain()[0]) if is_fresh(quote.text, cited)]
        yield from write_section(
            research, state.question, further[:FURTHER_SENTENCES], partial(keeps_the_sense, research)
        )


def _think_and_search(research: Research) -> Step[Round | None]:
    """One more round, or None when the model can think only of what it has already searched."""
    state, transcript, budget = research.state, research.transcript, research.budget
    chain = state.chain()
    opening = transcript.wording.more if chain else transcript.wording.first
    thought = yield from research.slots.fill(transcript.prompt(None), budget.sentence, "thought", opening)
    if not chain and form_of(state.question) == "explanation":  # A small model would turn the why into a who.
        return (yield from _search(research, thought, transcript.question(None)))
    prompt = transcript.prompt(None, f"{transcript.gap if chain else ''}{thought}</think>\n<search>")
    query = yield from research.slots.fill(prompt, budget.query, "query", one_sentence=False)
    asked = [round_.query for round_ in state.rounds if round_.purpose == "gather"]
    # A model that is stuck still gets to look up what the question names and nothing has yet covered.
    fallbacks = [*unmet_names(state), *_leads(state)] if chain else [transcript.question(None)]
    for candidate in (*_neglected(state, query), _anchored(state, query), *fallbacks):
        if terms(candidate) and not repeats(candidate, asked):
            return (yield from _search(research, thought, candidate))
    return None


def _search(research: Research, thought: str, query: str) -> Step[Round]:
    state, most = research.state, research.budget.quotes
    explains, searched = form_of(state.question) == "explanation", ev.Searched(thought=corrected(thought), query=query)
    breadth = SECTIONED if explains else NARROW
    round_ = yield from research.evidence.search(searched, breadth, most, _wider_query(state, query))
    if explains and (best := to_the_point(research, round_)):  # Given a choice, a small model takes the easiest.
        yield ev.Read(round=round_.number, shown=tuple(best[: most // 2]), relevant=round_.relevant)
    return round_


def _neglected(state: RunState, query: str) -> list[str]:
    """Of two things that are weighed, the one that the model keeps putting off."""
    if form_of(state.question) not in WEIGHS_THINGS or len(state.chain()) < ROUNDS_A_SIDE:
        return []
    searched = " ".join([query, *(round_.query for round_ in state.chain()[1 - ROUNDS_A_SIDE :])])
    return [name for name in unmet_names(state) if not mentions(searched, name)][:1]


def _leads(state: RunState) -> list[str]:
    """The question with a name that the last search turned up and the model passed over."""
    known = " ".join([state.question, *(round_.query for round_ in state.rounds)])
    names = [name for quote in state.chain()[-1].shown[:1] for name in names_in(quote.text) if " " in name]
    return [f"{name}: {state.question}" for name in names if not mentions(known, name)][:1]


def _anchored(state: RunState, query: str) -> str:
    """“When did the series air?” finds any series. A query that names nothing gets the names that it is about."""
    asked, found = names_in(state.question), [names_in(finding.claim.text) for finding in state.standing()]
    if not terms(query) or names_in(query) or any(mentions(query, name) for name in asked):
        return query
    fresh = [name for names in found[-1:] for name in names if not mentions(state.question, name)]
    return " ".join([query, *(fresh[:1] or asked[:2])])


def _wider_query(state: RunState, query: str) -> str:
    """The question itself, with the names that have been found; nothing if that has been tried."""
    question = state.question
    found = [name for finding in state.standing() for name in names_in(finding.claim.text)]
    wider = " ".join([question, *dict.fromkeys(name for name in found if not mentions(question, name))])
    tried = [query, *(text for round_ in state.rounds for text in (round_.query, *round_.widened))]
    return "" if repeats(wider, tried) else wider


def _is_stuck(state: RunState) -> bool:
    """Whether two searches in a row brought nothing, or the last brought only what was known."""
    *before, last = state.chain()
    known = " ".join(finding.claim.text for round_ in before for finding in round_.standing)
    if last.standing:
        return all(coverage(finding.claim.text, known) == 1 for finding in last.standing) and not unmet_names(state)
    return bool(before) and not before[-1].standing


def _has_enough(research: Research) -> bool:
    state, wording = research.state, research.transcript.wording
    weighs_things = form_of(state.question) in WEIGHS_THINGS or state.route == "mixed"
    if not state.chain()[-1].standing or (weighs_things and unmet_names(state)):
        return False
    more, enough = research.slots.choose(research.transcript.prompt(None), [wording.more, wording.enough])
    return enough >= more
