"""Writes questions that could follow an answer, each from a sentence that was read and not cited."""

from assistant.language.terms import coverage
from assistant.language.text import is_whole_sentence
from assistant.models.bounded import as_text
from assistant.models.prompts import Task, in_language
from assistant.run import events as ev
from assistant.run.types import Quote
from assistant.steps.research import Research, Step

WANTED, TRIES = 3, 6
REQUEST = "Title: {title}\nSentence: {sentence}"
ASK = Task(
    "Write one short question that the sentence answers. Name its subject, so that the question can be understood "
    "alone. Leave the answer out of it.",
    (
        (
            "Title: Orlen Viaduct\nSentence: It was closed in 1987 because frost had cracked two of its piers.",
            "Why was the Orlen Viaduct closed?",
        ),
        (
            "Title: A trial of velastin in adults\nSentence: The commonest side effects were nausea and headache.",
            "What are the side effects of velastin?",
        ),
        (
            "Title: Quillon Press, annual report\nSentence: We employed 340 people at the end of the year.",
            "How many people does Quillon Press employ?",
        ),
    ),
)


def suggest(research: Research) -> Step[None]:
    """A question is offered only if the ranker finds that its sentence answers it."""
    state, tuning, model = research.state, research.tuning, research.model
    asked = [run.question for run in [*research.earlier, state]]
    for quote in _unused(research)[:TRIES]:
        title = state.sources[quote.source].title
        request = REQUEST.format(
            title=model.clip(as_text(title), 40), sentence=model.clip(as_text(quote.text), research.budget.quote)
        )
        question = model.unseen(ASK.prompt(request + in_language(state.language)), research.budget.query)
        is_new = all(coverage(question, other) < tuning.overlap.contains for other in asked)
        if not (question.endswith(("?", "？", "؟")) and is_new) or ASK.leaks_into(question, request):
            continue
        if research.evidence.relevance(question, [f"{title}: {quote.text}"])[0] >= tuning.retrieval.convincing_from:
            asked.append(question)
            yield ev.Suggested(question=question, source=quote.source)
        if len(state.suggestions) == WANTED:
            return


def _unused(research: Research) -> list[Quote]:
    """The nearest to the question first. What stands beside a cited sentence has been read too.
    A source that the answer does not cite may be about something else."""
    state = research.state
    said = [claim for run in [*research.earlier, state] for claim in run.said()]
    cited = [quote for claim in state.said() for quote in claim.quotes]
    read = [quote for round_ in state.rounds for excerpt in round_.excerpts for quote in excerpt.quotes]
    beside = [
        Quote(source=quote.source, text=text)
        for quote in cited
        if not quote.row
        for text in (quote.after, quote.before)
    ]
    known = [text for claim in said for text in [claim.text, *(quote.text for quote in claim.quotes)]]
    sources, unused = {quote.source for quote in cited} or set(state.sources), []
    for quote in [*sorted([*read, *state.evidence()], key=lambda quote: -quote.relevance), *beside]:
        if quote.source not in sources:
            continue
        is_new = all(coverage(quote.text, text) < research.tuning.overlap.same for text in known)
        if is_new and is_whole_sentence(quote.text) and not quote.is_code and state.is_usable(quote):
            unused.append(quote)
            known.append(quote.text)
    return unused
