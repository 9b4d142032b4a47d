"""What a round found: the writer's sentences on its passages, and the searches that a failed one sets off."""

from assistant.models.bounded import Completion, as_text
from assistant.run import events as ev
from assistant.run.state import SearchRound
from assistant.run.types import FACTUAL, Claim
from assistant.steps.dynamic_retrieval import search_without, uncertain_words
from assistant.steps.judging import is_settled
from assistant.steps.prose import is_fresh
from assistant.steps.research import Research, Step
from assistant.steps.write import Brief, quoted, write


def note(research: Research, round_: SearchRound, about: str = "") -> Step[None]:
    """`about` is one of several commands. Asked the whole question of its passages, the model writes from memory."""
    if not round_.excerpts:
        return
    state, part = research.state, research.state.parts[round_.part]
    question, is_fact = research.transcript.clipped(part.question), part.form in FACTUAL
    said = [claim.text for claim in state.found_for(round_.part)]
    most = (
        research.tuning.writing.fact_sentences
        if is_fact or part.sides
        else research.tuning.writing.account_sentences // min(2, len(state.parts))
    )
    # A hop, or one side of a comparison, is a question of its own.
    form = part.form if round_.query == question else "value" if is_fact else "explanation" if part.sides else part.form
    asked = as_text(round_.query) if is_fact or part.sides else question
    brief = Brief(f"What does {about} do, and how is it used?" if about else asked, form, round_.excerpts, most, said)

    def keep(claim: Claim) -> Step[None]:
        yield ev.Noted(round=round_.number, claim=claim)

    def rescue(failed: Claim, draft: Completion) -> Step[Claim | None]:
        """What the model believes is no evidence, but where it is unsure of a name or a figure, that is searched."""
        given = " ".join([question, round_.query, *map(research.premise, round_.relevant)])
        unsure = uncertain_words(research, draft, given)
        side_round = (yield from search_without(research, failed.text, unsure, round_.topic)) if unsure else None
        if side_round and (claim := research.check(failed.text, side_round.relevant)).holds:
            return claim
        yield ev.Noted(round=round_.number, claim=failed)
        yield ev.Withdrawn(finding=state.findings[-1].id, reason=failed.reason)
        instead = (
            [quote for quote in side_round.shown if quote.relevance >= research.tuning.retrieval.convincing_from]
            if side_round
            else []
        )
        return quoted(instead[0]) if instead else None

    yield from write(research, brief, keep, rescue)
    best = round_.shown[0]
    found = state.found_for(round_.part)
    is_cited = any(best in claim.quotes for claim in found)
    if (
        is_cited
        or best.relevance < research.tuning.retrieval.convincing_from
        or not is_fresh(best.text, [claim.text for claim in found])
    ):
        return
    # The writer may have passed over the very sentence that leads to the next hop.
    if research.tuning.is_weak or not round_.kept or (part.form == "value" and not is_settled(research, round_.part)):
        yield from keep(quoted(best))
