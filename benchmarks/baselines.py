"""The methods that the loop must beat. Their prompts are frozen: to change one is to change the yardstick."""

import re
import time
from collections.abc import Callable

from assistant.models.interface import Meter, Prompt
from assistant.service.workspace import Workspace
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
FREE_SYSTEM = (
    "Answer the question from the numbered passages, in its own language and no longer than it needs. Cite passages "
    "like [1]. If it is a question of yes or no, begin with yes, no or maybe. If the passages do not answer it, "
    "reply only: unanswerable"
)
CITATION = re.compile(r" ?\[(\d)\]")


def closed_book(workspace: Workspace, question: str) -> Row:
    return _answer(workspace, lambda: f"Question: {question}")


def one_shot(workspace: Workspace, question: str) -> Row:
    """The top five paragraphs of the same hybrid search that the loop uses, best last."""

    def request() -> str:
        hits = workspace.find(question, None, 5)
        passages = "".join(f"{hit.document.title}: {hit.passage.text}\n\n" for hit in reversed(hits))
        return f"{passages}Question: {question}"

    return _answer(workspace, request)


def free_answer(workspace: Workspace, question: str, limit: int = 200) -> Row:
    """The top three passages of one search, and whatever the model then writes, unchecked."""
    model = workspace.language_model().model
    warm_up(workspace, Prompt(FREE_SYSTEM, (), ""))
    meter, started = Meter(), time.perf_counter()
    hits = workspace.find(question, None, 3)
    passages = "".join(f"[{n}] {hit.document.title}: {hit.passage.text}\n\n" for n, hit in enumerate(hits, 1))
    prompt = Prompt(FREE_SYSTEM, (), f"{passages}Question: {question}")
    text = "".join(piece.text for piece in model.stream(prompt, limit, meter))
    cited = [hit.document.title for n, hit in enumerate(hits, 1) if str(n) in CITATION.findall(text)]
    text = "" if text.strip().lower().startswith("unanswerable") else CITATION.sub("", text).strip()
    return {"answer": text, "text": text, "cited": cited, **_costs(meter, started)}


def warm_up(workspace: Workspace, prompt: Prompt) -> None:
    """No method is charged for its fixed instructions and examples, which are read once and cached."""
    workspace.language_model().model.weigh(prompt, ["yes", "no"], Meter())


def _answer(workspace: Workspace, request: Callable[[], str]) -> Row:
    model = workspace.language_model().model
    warm_up(workspace, Prompt(SYSTEM, EXAMPLES, ""))
    meter, started = Meter(), time.perf_counter()
    text = "".join(piece.text for piece in model.stream(Prompt(SYSTEM, EXAMPLES, request()), 24, meter))
    return {"answer": text.strip().partition("\n")[0], **_costs(meter, started)}


def _costs(meter: Meter, started: float) -> Row:
    seconds = time.perf_counter() - started
    return {"prompt_tokens": meter.prompt_tokens, "generated_tokens": meter.generated_tokens, "seconds": seconds}
