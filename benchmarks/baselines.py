"""The two methods that the loop must beat. Their prompts are frozen: to change one is to change the yardstick."""

import time
from collections.abc import Callable

from assistant.models.interface import Meter, Prompt
from assistant.workspace import Workspace
from benchmarks.common import Row

SYSTEM = (
    "Answer the question with a short phrase only: a name, a date, a number, or yes or no. "
    "Use the passages if there are any. Do not explain."
)
# Like the loop, they get worked examples that show the form of an answer.
EXAMPLES = (
    ("Question: Which river flows through the capital of France?", "Seine"),
    ("Question: Are copper and oak both metals?", "no"),
    ("Question: Which is larger, Mars or Jupiter?", "Jupiter"),
    ("Question: Is the author of Hamlet also the author of Macbeth?", "yes"),
    ("Question: When did the first person walk on the Moon?", "20 July 1969"),
)


def closed_book(workspace: Workspace, question: str) -> Row:
    return _answer(workspace, lambda: f"Question: {question}")


def one_shot(workspace: Workspace, question: str) -> Row:
    """The top five paragraphs of the same hybrid search that the loop uses, best last."""

    def request() -> str:
        hits = workspace.library.search(question, workspace.library.choose(None), 5)
        passages = "".join(f"{hit.document.title}: {hit.passage.text}\n\n" for hit in reversed(hits))
        return f"{passages}Question: {question}"

    return _answer(workspace, request)


def warm_up(workspace: Workspace, prompt: Prompt) -> None:
    """No method is charged for its fixed instructions and examples, which are read once and cached."""
    workspace.language_model().model.weigh(prompt, ["yes", "no"], Meter())


def _answer(workspace: Workspace, request: Callable[[], str]) -> Row:
    model = workspace.language_model().model
    warm_up(workspace, Prompt(SYSTEM, EXAMPLES, ""))
    meter, started = Meter(), time.perf_counter()
    text = "".join(piece.text for piece in model.stream(Prompt(SYSTEM, EXAMPLES, request()), 24, meter))
    return {
        "answer": text.strip().partition("\n")[0],
        "prompt_tokens": meter.prompt_tokens,
        "generated_tokens": meter.generated_tokens,
        "seconds": time.perf_counter() - started,
    }
