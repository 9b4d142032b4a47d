"""Think, search, read: for one part of a question, until it has evidence or is known to have none."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from assistant.language.calculator import corrected
from assistant.language.identification import is_latin
from assistant.language.questions import mentions, names_in
from assistant.language.terms import coverage, repeats, terms
from assistant.memory.ways import UNFINISHED
from assistant.models.bounded import as_text
from assistant.run import events as ev
from assistant.run.state import SearchRound
from assistant.run.types import FACTUAL, Excerpt
from assistant.search.excerpts import Allowance
from assistant.steps.conclude import has_value
from assistant.steps.conflicts import cross_examine
from assistant.steps.expand import expected_names
from assistant.steps.findings import note, sentences_for
from assistant.steps.judging import is_answered, is_settled, is_worked_out
from assistant.steps.recall import next_recalled
from assistant.steps.research import Research, Step
from assistant.steps.sift import sifted


def gather(research: Research, part: int) -> Step[None]:
    state = research.state
    if state.parts[part].form == "steps" and not (state.rounds_of(part) or research.tuning.is_weak):
        yield from _look_up_names(research, part)
    round_ = next(reversed(state.rounds_of(part)), None)  # A run that is carried on has a last round.
    while round_ := round_ or (yield from _next_round(research, part)):
        if not round_.findings:
            yield from note(research, round_)
        yield from cross_examine(research)
        searches = sum(earlier.purpose == "gather" and earlier.part == part for earlier in state.rounds)
        if research.hurry.is_set() or searches >= research.budget.rounds or not _needs_more(research, part):
            return
        round_ = None


def _look_up_names(research: Research, part: int) -> Step[None]:
    """A round for each command that the answer may need."""
    question = research.transcript.clipped(research.state.parts[part].question)
    names = yield from expected_names(research, part)
    for name in names:
        allowance = Allowance(
            research.budget.account // max(2, len(names)),
            research.tuning.retrieval.name_passages,
            research.model.count,
            True,
        )
        searched = ev.Searched(thought="", query=f"{question} {name}", part=part)
        round_ = yield from research.reader.read_about(name, searched, allowance)
        yield from note(research, round_, about=name if len(names) > 1 else "")
        if research.hurry.is_set():
            return


def _next_round(research: Research, part: int) -> Step[SearchRound | None]:
    """The question itself comes first, then its sides, then a trace's searches, then what the model thinks of.
    None if it repeats itself."""
    state, transcript, budget = research.state, research.transcript, research.budget
    asked, wording = state.parts[part], transcript.wording
    tried = [round_.query for round_ in state.rounds if round_.purpose == "gather" and round_.part == part]
    question, allowance = transcript.clipped(asked.question), _allowance(research, part)
    if asked.form == "summary" and not tried:
        searched = ev.Searched(thought="", query=question, part=part)
        if whole := (yield from research.reader.read_through(searched, allowance)):
            return whole
    sides = [side for side in asked.sides if not repeats(side, tried)]
    thought, query = "", next(iter(sides), "") if question in tried else question
    recalled = "" if query else (yield from _as_recalled(research, part, tried))
    if not (query := query or recalled):
        thought = yield from research.model.fill(transcript.prompt(part), budget.sentence, "thought", wording.more)
        prompt = transcript.prompt(part, f"{thought}</think>\n<search>")
        query = yield from research.model.fill(prompt, budget.query, "query", one_sentence=False)
        if not _keeps_to_the_subject(research, part, query) or repeats(query, tried):
            query = _with_new_names(research, part)
        if not query or repeats(query, tried):
            return None
    searched = ev.Searched(thought=corrected(thought), query=query, part=part, recalled=bool(recalled))
    sift = partial(_sift, research, part, query if asked.sides else question)
    is_on_one_subject = asked.form not in ("choice", "list", "comparison", "summary")
    allowance = replace(allowance, sift=sift, with_earlier=asked.form != "value", is_on_one_subject=is_on_one_subject)
    return (yield from research.reader.read(searched, allowance, question))


def _as_recalled(research: Research, part: int, tried: Sequence[str]) -> Step[str]:
    if (query := next_recalled(research.state)).endswith(UNFINISHED):
        prompt, opening = research.transcript.prompt(part, "</think>\n<search>"), query.removesuffix(UNFINISHED)
        query = yield from research.model.fill(prompt, research.budget.query, "query", opening, one_sentence=False)
    return query if _keeps_to_the_subject(research, part, query) and not repeats(query, tried) else ""


def _sift(research: Research, part: int, question: str, excerpts: Sequence[Excerpt]) -> Sequence[Excerpt]:
    is_open = research.state.parts[part].form in ("explanation", "list", "comparison")
    if is_open and len(excerpts) >= research.tuning.writing.sifted_from and not research.tuning.is_weak:
        return sifted(research, question, sentences_for(research, part), excerpts)
    return excerpts


def _keeps_to_the_subject(research: Research, part: int, query: str) -> bool:
    """“When was the study made?” would find any study."""
    found = " ".join(claim.text for claim in research.state.found_for(part))
    is_reworded = not found and bool(terms(query))
    return (
        is_reworded
        or coverage(query, research.state.parts[part].question) > 0
        or coverage(query, found) >= research.tuning.overlap.related
    )


def _with_new_names(research: Research, part: int) -> str:
    """For a model that is out of ideas: what was just read may name the next thing to look up."""
    asked, last = research.state.parts[part], research.state.rounds_of(part)[-1:]
    read = " ".join(quote.text for round_ in last for finding in round_.kept for quote in finding.claim.quotes)
    names = [name for name in names_in(read) if not mentions(asked.question, name)]
    wanted = [word for word in research.transcript.clipped(asked.question).split() if coverage(word, read) < 1]
    return as_text(" ".join([*names[:1], *filter(terms, wanted)])) if names else ""


def _allowance(research: Research, part: int) -> Allowance:
    asked, budget, count = research.state.parts[part], research.budget, research.model.count
    if asked.form in FACTUAL:
        is_dense = asked.form == "yes_no" or not is_latin(asked.question)
        return Allowance(budget.dense_fact if is_dense else budget.fact, research.tuning.retrieval.fact_passages, count)
    shares = min(2, len(research.state.parts) + len(asked.sides))
    return Allowance(
        budget.account // shares, research.tuning.retrieval.account_passages // shares, count, is_broad=True
    )


def _needs_more(research: Research, part: int) -> bool:
    state, wording = research.state, research.transcript.wording
    asked, chain = state.parts[part], state.rounds_of(part)
    if asked.sides:
        return len(chain) <= len(asked.sides)
    if chain and is_worked_out([finding.claim for finding in chain[-1].kept]):
        return False
    if asked.form == "steps" and all(round_.query != research.transcript.clipped(asked.question) for round_ in chain):
        return not is_answered(research, part)  # The guessed names may all have been wrong.
    # Only the question itself may bring nothing and be put in other words. A trained searcher knows when to go on,
    # and a trace's search may have been needless here.
    if not chain or not (chain[-1].kept or chain[-1].recalled or research.transcript.is_trained):
        return len(chain) < 2
    if asked.form not in FACTUAL:
        return len(chain) < 2 and asked.form != "summary" and not is_answered(research, part)
    if len(chain) == 1 and next_recalled(state).endswith(UNFINISHED) and asked.form == "value":
        return True  # Its like took a further hop.
    may_judge = not (research.tuning.is_weak or research.transcript.is_trained)
    if may_judge and asked.form != "calculation":
        if not is_answered(research, part) or (asked.form == "value" and not has_value(research, part)):
            return True
        if is_settled(research, part) and asked.form != "choice":  # The judge is content with one side.
            return False
    more, enough = research.model.choose(research.transcript.prompt(part), [wording.more, wording.enough.rstrip()])
    return more > enough
