"""What a run takes from the traces that resemble its question."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from assistant.language.terms import repeats
from assistant.memory.shapes import searches_in, shape_of, without_dead_ends
from assistant.memory.traces import Memory
from assistant.memory.ways import UNFINISHED, parts_for, searches_for
from assistant.models.bounded import as_text
from assistant.run import events as ev
from assistant.run.state import RunState
from assistant.run.types import Hint
from assistant.steps.research import Research, Step

if TYPE_CHECKING:
    from storage.traces import Trace


def split_as_before(research: Research, memory: Memory) -> Step[None]:
    for trace, _ in _similar(research, memory):
        if parts := parts_for(research.state.question, trace.question, trace.reasoning):
            yield ev.Understood(parts=parts)
            return


def recall(research: Research, memory: Memory) -> Step[None]:
    """The nearest trace that has something to give."""
    for trace, similarity in _similar(research, memory):
        route = research.state.route
        if route == "reasoning" or (route == "mixed" and not searches_in(trace.reasoning)):
            shown = _solution(research, trace)
        else:
            shown = _way(research, trace) if similarity >= research.tuning.recall.same_way_from else {}
        if shown:
            yield ev.Recalled(hints=(_hint(trace, similarity, shown),))
            return


def next_recalled(state: RunState) -> str:
    """The trace's next search that has not been made."""
    searches = [query for hint in state.hints for query in hint.searches] if len(state.parts) == 1 else []
    own = [round_.query for round_ in state.chain() if not round_.recalled]
    left = [query for query in searches if query.endswith(UNFINISHED) or not repeats(query, own)]
    return next(iter(left[sum(round_.recalled for round_ in state.rounds) :]), "")


def _similar(research: Research, memory: Memory) -> Iterator[tuple["Trace", float]]:
    """Using a confidential one would mean screening every query, which costs more than a hint is worth."""
    state = research.state
    is_public = state.route != "reasoning" and state.options.guards_queries
    similar = memory.similar(state.question, research.tuning.recall)
    return ((trace, similarity) for trace, similarity in similar if not (trace.confidential and is_public))


def _way(research: Research, trace: "Trace") -> dict[str, object]:
    if not searches_in(trace.reasoning):
        return {"steps": research.model.clip(as_text(shape_of(trace.idea or trace.reasoning)), research.budget.hints)}
    searches = searches_for(research.state.question, trace.question, trace.reasoning)
    return {"steps": "", "searches": [research.model.clip(as_text(each), research.budget.query) for each in searches]}


def _solution(research: Research, trace: "Trace") -> dict[str, object]:
    """Its steps as a worked example. Where they are too long, its idea and its checks."""
    steps, room = trace.steps or without_dead_ends(trace.reasoning), research.budget.hints
    if research.model.count(f"{trace.question} {steps} {trace.answer}") <= room:
        return {"steps": steps, "answer": trace.answer}
    advice = research.model.clip(as_text(f"{trace.idea} {trace.pitfalls}"), room)
    return {"steps": "", "advice": advice} if advice else {}


def _hint(trace: "Trace", similarity: float, shown: dict[str, object]) -> Hint:
    known = {"trace": trace.id, "question": trace.question, "confidential": trace.confidential}
    return Hint.model_validate(known | shown | {"similarity": round(similarity, 2)})
