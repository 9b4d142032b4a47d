"""What a round found, in the model's words if the evidence bears them out, and otherwise in the source's."""

from assistant import events as ev
from assistant.questions import WEIGHS_THINGS, form_of
from assistant.research import Research, Step
from assistant.state import Round
from assistant.text import coverage
from assistant.values import Claim, Quote

QUOTABLE_FROM = -1.0  # The ranker's log-odds that a sentence answers the query.


def note(research: Research, round_: Round) -> Step[None]:
    if not round_.shown:
        return
    state, transcript = research.state, research.transcript
    prompt = transcript.prompt(round_.topic, noting=round_)
    text = yield from research.slots.sentence(prompt, research.budget.sentence, "finding")
    # Only to a question of yes or no is the question itself, said back, an answer.
    is_echo = coverage(text, round_.query) == 1 and form_of(round_.query) not in WEIGHS_THINGS
    if text and not is_echo and not transcript.wording.is_own_phrase(text):
        claim = research.check(text, round_.relevant)
        if not claim.holds:
            # What the model believes is no evidence, but it is a reason to search.
            searched = ev.Searched(thought="", query=text, purpose="belief", topic=round_.topic)
            side_round = yield from research.evidence.search(searched)
            claim = research.check(text, [*side_round.relevant, *round_.relevant])
        yield ev.Noted(round=round_.number, claim=claim)
        if claim.holds:
            return
        yield ev.Withdrawn(finding=state.findings[-1].id, reason=claim.reason)
    if round_.shown[0].relevance >= QUOTABLE_FROM:
        yield ev.Noted(round=round_.number, claim=quoted(round_.shown[0]))


def quoted(quote: Quote) -> Claim:
    return Claim(text=quote.text, verdict="supported", quotes=(quote,), verbatim=True)
