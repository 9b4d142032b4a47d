"""The kinds of run. Each function raises LeadlineError for a request that cannot be met, and starts no work."""

from collections.abc import Sequence
from datetime import date

from assistant import events as ev
from assistant import prompts
from assistant.errors import LeadlineError
from assistant.loop import quick_research, write_answer
from assistant.report.deep import deep_research, write_report
from assistant.research import Research, Step
from assistant.search.library import SAMPLE
from assistant.session import Session
from assistant.slots import as_text
from assistant.state import RunState
from assistant.text import join_sentences, language_of, shorten, tidy, words
from assistant.trust import drafts
from assistant.trust.conflicts import cross_examine
from assistant.trust.credibility import EXCLUDED
from assistant.values import Options
from assistant.workspace import Workspace

LONGEST_QUESTION = 4000
LONGEST_DRAFT = 200_000


def ask(workspace: Workspace, question: str, options: Options, earlier: Sequence[RunState] = ()) -> Session:
    """`earlier` holds the runs that the question follows up, oldest first."""
    question = tidy(question)
    if not words(question):
        raise LeadlineError("The question is empty. Type what you want to know.")
    if len(question) > LONGEST_QUESTION:
        raise LeadlineError(f"The question has over {LONGEST_QUESTION:,} characters. Add long text to the library.")
    _check_sources(workspace, options)
    language = options.language or workspace.settings.language or language_of(question)
    started = ev.Started(question=question, options=options, today=date.today(), language=language)
    return Session(workspace, [started], _research, earlier)


def check_draft(workspace: Workspace, name: str, draft: str, options: Options) -> Session:
    _check_length(draft)
    _check_sources(workspace, options)
    started = ev.Started(
        question=tidy(name), options=options, today=date.today(), language=language_of(draft), draft=draft
    )
    return Session(workspace, [started], lambda _, research: drafts.check_draft(research, draft), writes=False)


def without_source(workspace: Workspace, events: Sequence[ev.Event], source: int) -> Session:
    """A copy of a finished run, written again without one source. The original stays as it is."""

    def job(_session: Session, research: Research) -> Step[None]:
        state = research.state
        yield ev.Rated(source=source, credibility=state.credibility[source].model_copy(update={"set_aside": EXCLUDED}))
        if state.draft:
            yield from drafts.check_draft(research, state.draft)
        else:
            yield from cross_examine(research)
            yield from write_answer(research) if state.options.depth == "quick" else write_report(research)

    if not any(isinstance(event, ev.Found) and event.source.n == source for event in events):
        raise LeadlineError(f"This run has no source {source}.")
    is_draft = isinstance(events[0], ev.Started) and bool(events[0].draft)
    return Session(workspace, [*_reopened(events), ev.Cleared()], job, writes=not is_draft)


def with_edits(workspace: Workspace, events: Sequence[ev.Event], original: RunState, text: str) -> Session:
    """A copy of a finished run that has the user's wording, checked again."""
    _check_length(text)
    opening = [*_reopened(events), ev.Cleared(edited=True)]
    return Session(workspace, opening, lambda _, research: drafts.check_edits(research, original, text), writes=False)


def _research(session: Session, research: Research) -> Step[None]:
    if research.earlier:
        yield from _restate(research)
    if research.state.options.depth == "quick":
        yield from quick_research(research)
    else:
        yield from deep_research(research, session.await_review)


def _restate(research: Research) -> Step[None]:
    last, asked, clip = research.earlier[-1], research.transcript.question(None), research.slots.clip
    answer = join_sentences([claim.text for claim in [last.answer, *last.written()[:2]] if claim])
    request = prompts.FOLLOW_UP.format(
        question=clip(as_text(last.question), 100), answer=clip(as_text(answer), 150), follow_up=asked
    )
    question = yield from research.slots.sentence(prompts.RESTATE.prompt(request), research.budget.sentence, "thought")
    # If the model answered where it should have asked, the earlier question supplies the subject.
    usable = question.endswith(("?", "？")) and words(question) != words(last.question)
    yield ev.Restated(question=question if usable else f"{asked} ({shorten(last.question, 200)})")


def _reopened(events: Sequence[ev.Event]) -> list[ev.Event]:
    return [event for event in events if not isinstance(event, ev.Finished)]


def _check_length(draft: str) -> None:
    if not words(draft):
        raise LeadlineError("The text is empty. Give the sentences to check.")
    if len(draft) > LONGEST_DRAFT:
        raise LeadlineError(f"The text has over {LONGEST_DRAFT:,} characters. Check it a part at a time.")


def _check_sources(workspace: Workspace, options: Options) -> None:
    if not options.sources:
        raise LeadlineError("There is nothing to search. Choose the web, the library or both.")
    names = options.collections or ()
    if SAMPLE in names and (len(names) > 1 or "web" in options.sources):
        raise LeadlineError("The sample is fiction, so it is searched alone: without the web or other collections.")
    workspace.library.choose([name for name in names if name != SAMPLE])
