"""What a round found: the writer's sentences on its passages, and the searches that a failed one sets off."""

from functools import partial

from assistant.language.text import is_whole_sentence
from assistant.models.bounded import as_text
from assistant.run import events as ev
from assistant.run.state import SearchRound
from assistant.run.types import FACTUAL, Claim, Quote, quoted
from assistant.steps.checks import Brief
from assistant.steps.dynamic_retrieval import rescue
from assistant.steps.judging import is_answered, is_settled
from assistant.steps.prose import is_fresh
from assistant.steps.research import Research, Step
from assistant.steps.sift import helpfulness
from assistant.steps.tables import change, extreme, with_its_table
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
        yield ev.Noted(round=round_.number, claim=with_its_table(claim))

    if found := extreme(research, round_):
        yield from keep(found)
        return
    yield from write(research, brief, keep, partial(rescue, research, round_))
    if changed := change(research, round_):
        yield from keep(changed)
    if _may_lead_on(research, round_, best := round_.shown[0]):
        yield from keep(quoted(best))
    for quote in _passed_over(research, round_):
        if (
            _is_new(research, round_, quote)
            and helpfulness(research, question, quote) >= research.tuning.judging.adds_from
        ):
            yield from keep(quoted(quote))


def sentences_for(research: Research, part: int) -> int:
    """How many one round may write."""
    parts, writing = research.state.parts, research.tuning.writing
    if parts[part].form in FACTUAL or parts[part].sides:
        return writing.fact_sentences
    return writing.account_sentences // min(2, len(parts))


def _may_lead_on(research: Research, round_: SearchRound, best: Quote) -> bool:
    """The writer may have left out the very sentence that leads to the next hop."""
    if best.relevance < research.tuning.retrieval.convincing_from or not _is_new(research, round_, best):
        return False
    if research.tuning.is_weak or not round_.kept:
        return True
    return research.state.parts[round_.part].form == "value" and not is_answered(research, round_.part)


def _passed_over(research: Research, round_: SearchRound) -> list[Quote]:
    """Of the passage that a doubtful answer rests on, the best other sentences, in their own order."""
    state, writing = research.state, research.tuning.writing
    is_first = state.rounds_of(round_.part) == [round_] and round_.kept
    if research.tuning.is_weak or not is_first or state.parts[round_.part].form not in ("value", "explanation", "list"):
        return []
    if is_settled(research, round_.part):
        return []
    cited = round_.kept[0].claim.quotes[0]
    passage = [quote for each in round_.excerpts if cited in each.quotes for quote in each.quotes]
    unused = [
        quote
        for quote in passage
        if not quote.is_code and is_whole_sentence(quote.text) and _is_new(research, round_, quote)
    ]
    best = sorted(unused, key=lambda quote: -quote.relevance)[: writing.reconsidered]
    return [quote for quote in unused if quote in best]


def _is_new(research: Research, round_: SearchRound, quote: Quote) -> bool:
    found = research.state.found_for(round_.part)
    return all(quote not in claim.quotes for claim in found) and is_fresh(
        research.tuning.overlap, quote.text, [claim.text for claim in found]
    )
