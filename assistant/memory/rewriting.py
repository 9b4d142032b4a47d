"""Rewrites a trace in three forms: clean steps, the core idea, and mistakes and checks."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from assistant.language.calculator import corrected
from assistant.language.text import is_whole_sentence
from assistant.memory.shapes import PART, without_dead_ends
from assistant.memory.traces import Memory
from assistant.models.bounded import BoundedModel, as_text
from assistant.models.interface import Meter
from assistant.models.loading import LoadedModel
from assistant.models.prompts import Task
from assistant.trust.numbers import missing_figures

if TYPE_CHECKING:
    from storage.traces import Trace

MOST_STEPS = 10
REWRITE = Task(
    "Rewrite past reasoning for someone who will meet a similar problem: its steps without the dead ends, "
    "its core idea, and the mistake to avoid with a way to check. Add no facts.",
    (
        (
            "Question: In which town did the designer of the Orlen Viaduct grow up?\n"
            "Dead end: searching for “Orlen Viaduct town” settled nothing.\nSearch: Who designed the Orlen Viaduct?\n"
            "Found: It was designed by Maud Tessaly.\nSearch: Where did Maud Tessaly grow up?\n"
            "Found: Maud Tessaly grew up in Brenmoor.\nAnswer: Brenmoor",
            "1. Find who designed the Orlen Viaduct: Maud Tessaly.\n2. Find where she grew up: Brenmoor.\n"
            "Idea: Identify the unnamed person first, then search by that name.\n"
            "Check: Do not give the structure's own town; make sure that the place belongs to the person.",
        ),
        (
            "Question: A coat costs $80 after 20% off. What did it cost before?\nThe sale price is 1 - 0.2 = 0.8 of "
            "the old one.\nSo the old price was 80 / 0.8 = $100.\nAnswer: $100",
            "1. The sale price is 1 - 0.2 = 0.8 of the old one.\n2. The old price was 80 / 0.8 = $100.\n"
            "Idea: To undo a discount, divide by the share that was left.\n"
            "Check: Do not add the percentage back on; apply the discount to the result and compare.",
        ),
    ),
)


def rewrite_next(memory: Memory, language_model: Callable[[], LoadedModel], stop: threading.Event) -> bool:
    """Rewrites one trace, and says whether there was one. Raises Stopped soon after the flag is set."""
    if trace := memory.next_to_rewrite():
        rewrite(memory, trace, language_model(), stop)
    return bool(trace)


def rewrite(memory: Memory, trace: "Trace", loaded: LoadedModel, stop: threading.Event) -> None:
    forms = _three_forms(trace, loaded, Meter(stop))
    # The user may have approved, edited or deleted it meanwhile.
    if (current := memory.get(trace.id)) and not current.steps and current.reasoning == trace.reasoning:
        memory.update(current, **forms)


def _three_forms(trace: "Trace", loaded: LoadedModel, meter: Meter) -> dict[str, str]:
    model, limit = BoundedModel(loaded.model, meter), loaded.tuning.budget.sentence
    lines = [as_text(line) for line in trace.reasoning.splitlines() if not PART.match(line)]
    reasoning = model.clip("\n".join(lines), loaded.tuning.budget.solution)
    request = f"Question: {as_text(trace.question)}\n{reasoning}\nAnswer: {as_text(trace.answer)}"
    reply, steps = "", list[str]()
    for number in range(1, MOST_STEPS + 1):
        step = corrected(model.unseen(REWRITE.prompt(request, f"{reply}{number}."), limit, one_sentence=False))
        if not step or step in steps:
            break
        steps.append(step)
        reply += f"{number}. {step}\n"
        more, done = model.choose(REWRITE.prompt(request, reply), [str(number + 1), "Idea"])
        if done >= more:
            break
    idea = model.unseen(REWRITE.prompt(request, f"{reply}Idea:"), limit)
    pitfalls = model.unseen(REWRITE.prompt(request, f"{reply}Idea: {idea}\nCheck:"), limit)
    # A rewriting that changes a figure, or loses code, is worse than the original less its dead ends.
    is_faithful = steps and not missing_figures("\n".join(steps), request) and "```" not in trace.reasoning
    return {
        "steps": "\n".join(steps) if is_faithful else without_dead_ends(trace.reasoning) or trace.reasoning or "-",
        "idea": idea if is_whole_sentence(idea) and not REWRITE.leaks_into(idea, request) else "",
        "pitfalls": pitfalls if is_whole_sentence(pitfalls) else "",
    }
