"""Makes a follow-up question stand alone."""

from assistant.language.terms import words
from assistant.language.text import join_sentences, shorten
from assistant.models.bounded import as_text
from assistant.models.prompts import Task
from assistant.run import events as ev
from assistant.steps.research import Research, Step

FOLLOW_UP = "Earlier question: {question}\nEarlier answer: {answer}\nFollow-up: {follow_up}"
RESTATE = Task(
    "Rewrite the follow-up so that it can be understood alone, in its own language. Do not answer it.",
    (
        (
            "Earlier question: Which bridges did Maud Tessaly design?\n"
            "Earlier answer: The Orlen Viaduct and the Calder Span.\nFollow-up: How long is the second one?",
            "How long is the Calder Span?",
        ),
        (
            "Earlier question: When was Quillon Press founded?\nEarlier answer: 1961\nFollow-up: And Farrow House?",
            "When was Farrow House founded?",
        ),
        (
            "Earlier question: Who wrote Tin Harvest?\nEarlier answer: Edda Morrow\nFollow-up: Where was she born?",
            "Where was Edda Morrow born?",
        ),
    ),
)


def restate(research: Research) -> Step[None]:
    last, asked, clip = research.earlier[-1], research.transcript.question(None), research.model.clip
    if research.state.asked == last.asked and research.state.options.depth != last.options.depth:
        yield ev.Restated(question=last.question)  # The same question, at another length.
        return
    answer = join_sentences([claim.text for claim in [last.answer, *last.written()[:2]] if claim])
    request = FOLLOW_UP.format(
        question=clip(as_text(last.question), 100), answer=clip(as_text(answer), 150), follow_up=asked
    )
    question = yield from research.model.sentence(RESTATE.prompt(request), research.budget.sentence, "thought")
    # If the model answered where it should have asked, the earlier question supplies the subject.
    usable = question.endswith(("?", "？")) and words(question) != words(last.question)
    yield ev.Restated(question=question if usable else f"{asked} ({shorten(last.question, 200)})")
