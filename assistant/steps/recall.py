"""What a run is shown of the traces that resemble its question."""

from typing import TYPE_CHECKING

from assistant.memory.shapes import searches_in, shape_of, without_dead_ends
from assistant.memory.traces import Memory
from assistant.models.bounded import as_text
from assistant.run import events as ev
from assistant.run.types import Hint
from assistant.steps.research import Research, Step

if TYPE_CHECKING:
    from storage.traces import Trace


def recall(research: Research, memory: Memory) -> Step[None]:
    state, room, hints = research.state, research.budget.hints, list[Hint]()
    for trace, similarity in memory.similar(state.question, research.tuning.recall):
        if trace.confidential and state.route != "reasoning" and state.options.guards_queries:
            continue  # Showing it would mean screening every query, which costs more than a hint is worth.
        searches = searches_in(trace.reasoning)
        if state.route == "knowledge" or (searches and state.route == "mixed"):
            if hints or similarity < research.tuning.recall.same_way_from:
                continue
            # Masked, so that the way to an answer carries over and the answer does not.
            shown = {"steps": " Then: ".join(as_text(shape_of(query)) for query in searches[:6])}
            shown["steps"] = shown["steps"] or as_text(shape_of(trace.idea or trace.reasoning))
        else:
            steps = trace.steps or without_dead_ends(trace.reasoning)
            advice = "" if hints else as_text(f"{trace.idea} {trace.pitfalls}")
            shown = {"steps": steps, "answer": trace.answer, "advice": advice}
        cost = research.model.count(" ".join([*shown.values(), trace.question if "answer" in shown else ""]))
        if cost > room and not hints:  # The nearest is shown even if only its beginning fits.
            shown["steps"], cost = research.model.clip(shown["steps"], room // 2), room
        if cost <= room and shown["steps"] not in [hint.steps for hint in hints]:
            room -= cost
            hints.append(_hint(trace, similarity, shown))
    if hints:
        yield ev.Recalled(hints=tuple(hints))


def _hint(trace: "Trace", similarity: float, shown: dict[str, str]) -> Hint:
    known = {"trace": trace.id, "question": trace.question, "confidential": trace.confidential}
    return Hint.model_validate(known | shown | {"similarity": round(similarity, 2)})
