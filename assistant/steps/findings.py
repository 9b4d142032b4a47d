"""What a round found: the writer's sentences on its passages, and the searches that a failed one sets off."""

from assistant.models.bounded import Completion, as_text
from assistant.run import events as ev
from assistant.run.state import SearchRound
from assistant.run.types import FACTUAL, Claim, Quote, quoted
from assistant.steps.checks import Brief
from assistant.steps.dynamic_retrieval import search_without, uncertain_words
from assistant.steps.judging import is_answered
from assistant.steps.prose import is_fresh
from assistant.steps.research import Research, Step
from assistant.steps.write import write


def note(research: Research, round_: SearchRound, about: str = "") -> Step[None]:
    """`about` is one of several commands. Asked the whole question of its passages, the model writes from memory."""
    if not round_.excerpts:
        return
    state, part = research.state, research.state.parts[round_.part]
    question, is_fact = research.transcript.clipped(part.question), part.form in FACTUAL
    said = [claim.text for claim in state.found_for(round_.part)]
    # A hop, or one side of a comparison, is a question of its own.
    form = part.form if round_.query == question else "value" if is_fact else "explanation" if part.sides else part.form
    asked = as_text(round_.query) if is_fact or part.sides else question
    brief = Brief(
        f"What does {about} do, and how is it used?" if about else asked,
        form,
        round_.excerpts,
        sentences_for(research, round_.part),
        said,
    )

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
    for quote in _best_sentences(research, round_):
        if _is_worth_quoting(research, round_, quote):
            yield from keep(quoted(quote))


def sentences_for(research: Research, part: int) -> int:
    """How many one round may write."""
    parts, writing = research.state.parts, research.tuning.writing
    if parts[part].form in FACTUAL or parts[part].sides:
        return writing.fact_sentences
    return writing.account_sentences // min(2, len(parts))


def _best_sentences(research: Research, round_: SearchRound) -> list[Quote]:
    """Of the best passage, if that is convincing. A weak model, or a later hop, gets only the very best."""
    best, retrieval = round_.excerpts[0], research.tuning.retrieval
    is_first = research.state.rounds_of(round_.part)[:1] == [round_]
    if is_first and not research.tuning.is_weak and best.relevance >= retrieval.whole_from:
        prose = [quote for quote in best.quotes if not quote.is_code]
        return sorted(prose, key=lambda quote: -quote.relevance)[: research.tuning.writing.fact_sentences]
    return [quote for quote in round_.shown[:1] if quote.relevance >= retrieval.convincing_from]


def _is_worth_quoting(research: Research, round_: SearchRound, quote: Quote) -> bool:
    """The writer may have passed over the very sentence that answers, or that leads to the next hop."""
    found = research.state.found_for(round_.part)
    if any(quote in claim.quotes for claim in found) or not is_fresh(quote.text, [claim.text for claim in found]):
        return False
    if research.tuning.is_weak or not round_.kept:
        return True
    may_lack = research.state.parts[round_.part].form in ("value", "explanation", "list")
    return may_lack and not is_answered(research, round_.part)
