"""What a round found, in the model's words if the evidence bears them out, and otherwise in the source's."""

from assistant import events as ev
from assistant.doubt import doubts, search_for_doubt
from assistant.explaining import keeps_the_sense
from assistant.questions import WEIGHS_THINGS, form_of
from assistant.reasoning.calculator import corrected
from assistant.research import Research, Step
from assistant.search.evidence import CONVINCING_FROM
from assistant.slots import Draft
from assistant.state import Round
from assistant.text import coverage, is_whole_sentence
from assistant.values import Claim, Quote

QUOTABLE_FROM = -1.0  # The ranker's log-odds that a sentence answers the query.


def note(research: Research, round_: Round) -> Step[None]:
    if not round_.shown:
        return
    state, transcript = research.state, research.transcript
    text = yield from _write(research, round_)
    # Only to a question of yes or no is the question itself, said back, an answer.
    is_echo = coverage(text, round_.query) == 1 and form_of(round_.query) not in WEIGHS_THINGS
    if text and not is_echo and not transcript.wording.is_own_phrase(text):
        claim = research.check(text, round_.relevant)
        if not claim.holds:
            # What the model believes is no evidence, but it is a reason to search.
            searched = ev.Searched(thought="", query=text, purpose="belief", topic=round_.topic)
            side_round = yield from research.evidence.search(searched)
            claim = research.check(text, [*side_round.relevant, *round_.relevant])
        if claim.holds and form_of(state.question) == "explanation" and not keeps_the_sense(research, claim):
            claim = quoted(next((quote for quote in round_.shown if quote in claim.quotes), round_.shown[0]))
        yield ev.Noted(round=round_.number, claim=claim)
        if claim.holds:
            return
        yield ev.Withdrawn(finding=state.findings[-1].id, reason=claim.reason)
    if round_.shown[0].relevance >= QUOTABLE_FROM:
        yield ev.Noted(round=round_.number, claim=quoted(round_.shown[0]))


def _write(research: Research, round_: Round) -> Step[str]:
    """A whole sentence or nothing. It is written again if a doubt in it leads to something not yet read."""

    def attempt() -> Step[Draft]:
        prompt = research.transcript.prompt(round_.topic, noting=round_)
        return (yield from research.slots.draft(prompt, research.budget.sentence, "finding"))

    draft = yield from attempt()
    given = f"{research.state.question} {round_.query} {research.transcript.lines(round_.shown)}"
    if unsure := doubts(research, draft, given):
        side_round = yield from search_for_doubt(research, draft.text, unsure, round_.topic)
        read = [quote.text for quote in round_.shown]
        for best in side_round.shown[:1] if side_round else ():
            if best.text not in read and best.relevance >= CONVINCING_FROM:
                yield ev.Read(round=round_.number, shown=(best, *round_.shown), relevant=(best, *round_.relevant))
                draft = yield from attempt()
    return corrected(draft.text) if is_whole_sentence(draft.text) else ""


def quoted(quote: Quote) -> Claim:
    return Claim(text=quote.text, verdict="supported", quotes=(quote,), verbatim=True)
