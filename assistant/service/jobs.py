"""The kinds of run. Each function raises LeadlineError for a request that cannot be met, and starts no work."""

from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from assistant.answer.quick import conclude_run, quick_research
from assistant.errors import LeadlineError, NotFound
from assistant.language.identification import LANGUAGE_NAMES, language_to_write
from assistant.language.terms import words
from assistant.language.text import INVISIBLE, shorten, tidy
from assistant.language.translation import Message, translator
from assistant.report import drafts
from assistant.report.deep import deep_research, write_report
from assistant.report.evidence_table import fill_table
from assistant.run import events as ev
from assistant.run.state import RunState
from assistant.run.types import SAMPLE, Options, Part
from assistant.search import scope
from assistant.service.session import Session
from assistant.service.workspace import Workspace
from assistant.steps.conflicts import cross_examine
from assistant.steps.follow_up import restate
from assistant.steps.next_questions import suggest
from assistant.steps.recall import recall, split_as_before
from assistant.steps.research import Research, Step
from assistant.steps.understand import understand
from assistant.trust.credibility import EXCLUDED

LONGEST_QUESTION = 4000
LONGEST_DRAFT = 200_000
MOST_ROWS, USUAL_ROWS, MOST_COLUMNS, LONGEST_COLUMN = 500, 15, 20, 200


def options_for(
    workspace: Workspace,
    sources: Sequence[str] | None,
    collections: Sequence[str] | None,
    documents: Sequence[scope.DocumentName] | scope.DocumentName | None = None,
    follows: str | None = None,
    unstored: Mapping[str, RunState] = {},
    **choices: Any,
) -> Options:
    """What a program asked for. Where it did not say, the run that it follows up decides, or else the settings.
    `unstored` holds the runs that are in memory, as private ones only are."""
    followed = None if follows is None else _followed(workspace, follows, unstored)
    before = followed.options if followed else Options(sources=tuple(workspace.settings.sources))
    given = before.collections if collections is None else collections
    names = [given] if isinstance(given, str) else list(given or ())
    usual = ["library"] if names == [SAMPLE] else before.sources
    kinds = usual if sources is None else [sources] if isinstance(sources, str) else sources
    if choices.get("language") not in (None, *LANGUAGE_NAMES):
        raise LeadlineError(f"The language must be one of {', '.join(LANGUAGE_NAMES)}.")
    if documents is None:  # To name other places is to look beyond the earlier run's documents.
        ids = before.documents if collections is None and "web" not in kinds else ()
    else:
        listed = [documents] if isinstance(documents, str | int | Path) else documents
        ids = scope.resolve(listed, workspace, names or None)
    where = {"sources": list(dict.fromkeys(kinds)), "collections": names or None, "documents": ids}
    try:
        return Options.model_validate(where | {"follows": followed and followed.id} | choices)
    except ValidationError as error:
        fault = error.errors()[0]
        raise LeadlineError(f"{fault['loc'][0]} cannot be {fault['input']!r}: {fault['msg']}.") from error


def table_options(
    workspace: Workspace, sources: Sequence[str] | None, collections: Sequence[str] | None, **choices: Any
) -> Options:
    """To name a collection is to mean its documents, and not the web's."""
    return options_for(workspace, ["library"] if collections and sources is None else sources, collections, **choices)


def name_for_check(draft: str, language: str = "en") -> str:
    return translator(language)(Message("Check: {}", shorten(tidy(draft).lstrip("# "), 50)))


def ask(workspace: Workspace, question: str, options: Options, earlier: Sequence[RunState] = ()) -> Session:
    """`earlier` holds the runs that the question follows up, oldest first. Stored ones need not be given."""
    problem, question = INVISIBLE.sub("", question).strip(), tidy(question)
    if not words(question):
        raise LeadlineError(Message("The question is empty. Type what you want to know."))
    if len(problem) > LONGEST_QUESTION:
        raise LeadlineError(f"The question has over {LONGEST_QUESTION:,} characters. Add long text to the library.")
    earlier = earlier or workspace.earlier_runs(options)
    options = _confined(workspace, question, options, earlier)
    if any(run.options.private for run in earlier):  # Its journal and its trace would hold what they found.
        options = options.model_copy(update={"private": True})
    _check_sources(workspace, options)
    started = ev.Started(
        question=question,
        problem=problem if "\n" in problem else "",
        options=options,
        today=date.today(),
        language=options.language or workspace.settings.language or language_to_write(question),
    )
    return Session(workspace, [started], _carry_on, earlier)


def summarise(workspace: Workspace, request: str, options: Options) -> Session:
    """As `ask`, where it is known that a summary is wanted and the model need not guess."""
    session = ask(workspace, request, options)
    session.emit(ev.Understood(parts=(Part(question=session.state.question, form="summary"),)))
    return session


def check_draft(workspace: Workspace, name: str, draft: str, options: Options) -> Session:
    _check_length(draft)
    _check_sources(workspace, options)
    started = ev.Started(
        question=tidy(name), options=options, today=date.today(), language=language_to_write(draft), draft=draft
    )
    return Session(workspace, [started], _carry_on)


def tabulate(
    workspace: Workspace, columns: Sequence[str] | str, options: Options, search: str = "", limit: int | None = None
) -> Session:
    """An evidence table of the first results of `search`, or else of all the documents that the options name."""
    headings, search = _headings(columns), tidy(search)
    if not 0 < (MOST_ROWS if limit is None else limit) <= MOST_ROWS or len(search) > LONGEST_QUESTION:
        raise LeadlineError(Message("A table has between 1 and {} rows, from a search of a few words.", MOST_ROWS))
    if not search or options.documents:
        options = options.model_copy(update={"sources": ("library",)})
    _check_sources(workspace, options)
    rows = () if search else options.documents or sorted({h.document for h in workspace.holdings(options.collections)})
    if not (search or rows):
        raise LeadlineError(Message("There are no documents for the table. Add some, or give a search."))
    if len(rows) > MOST_ROWS and not limit:
        raise LeadlineError(
            Message("A table has at most {} rows, and there are {} documents. Give a search.", MOST_ROWS, len(rows))
        )
    language = options.language or workspace.settings.language or language_to_write(" ".join([search, *headings]))
    about = search or ", ".join(options.collections or ()) or ", ".join(headings)
    started = ev.Started(
        question=translator(language)(Message("Evidence table: {}", shorten(about, 100))),
        options=options,
        today=date.today(),
        language=language,
        columns=headings,
        rows=tuple(rows)[:limit],
        search=search,
        most_rows=limit or len(rows) or USUAL_ROWS,
    )
    return Session(workspace, [started], _carry_on)


def with_columns(workspace: Workspace, events: Sequence[ev.Event], columns: Sequence[str] | str) -> Session:
    """A copy of an evidence table with more columns. Only those are filled."""
    state = RunState.of("", events)
    if not (state.tabulates and state.table):
        raise LeadlineError(Message("There is no evidence table with that id, or it has no rows yet."))
    if (headings := _headings([*state.table.columns, *_headings(columns)])) == state.table.columns:
        raise LeadlineError(Message("The table has that column already."))
    kept = _reopened(events)
    while _is_half_a_step(kept[-1]):
        kept.pop()
    return Session(workspace, [*kept, ev.Framed(columns=headings, rows=state.table.rows)], _carry_on)


def _headings(columns: Sequence[str] | str) -> tuple[str, ...]:
    given = [tidy(column) for column in ([columns] if isinstance(columns, str) else columns)]
    headings = tuple(dict.fromkeys(filter(words, given)))
    if not 0 < len(headings) <= MOST_COLUMNS or max(map(len, headings)) > LONGEST_COLUMN:
        raise LeadlineError(Message("Name between 1 and {} columns, each in a few words.", MOST_COLUMNS))
    return headings


def without_source(workspace: Workspace, events: Sequence[ev.Event], source: int) -> Session:
    """A copy of a finished run, written again without one source. The original stays as it is."""
    if not any(isinstance(event, ev.Found) and event.source.n == source for event in events):
        raise LeadlineError(f"This run has no source {source}.")
    state = RunState.of("", events)
    text = drafts.editable_text(state) if state.edited else ""
    revision = ev.Cleared(edited=state.edited, text=text, without=source)
    return Session(workspace, [*_reopened(events), revision], _carry_on)


def with_edits(workspace: Workspace, events: Sequence[ev.Event], text: str) -> Session:
    """A copy of a finished run that has the user's wording, checked again."""
    _check_length(text)
    return Session(workspace, [*_reopened(events), ev.Cleared(edited=True, text=text)], _carry_on)


def next_questions(workspace: Workspace, events: Sequence[ev.Event], earlier: Sequence[RunState]) -> Session:
    """Works on a private copy of a finished run, so that the run stays as it is and nothing is stored."""
    copied = [
        event.model_copy(update={"options": event.options.model_copy(update={"private": True})})
        if isinstance(event, ev.Started)
        else event
        for event in _reopened(events)
        if not isinstance(event, ev.Cleared) or not event.edited  # An edited run would do without the model.
    ]
    session = Session(workspace, copied, lambda _session, research: suggest(research), earlier)
    session.gives_way = True
    return session


def resume(workspace: Workspace, run_id: str) -> Session:
    """The same run, going on from its last finished step."""
    entry, events = workspace.journal.entry(run_id), workspace.events(run_id)
    if entry.status not in ("interrupted", "stopped", "failed"):
        state = "is still running" if entry.status == "running" else "has finished"
        raise LeadlineError(f"The run {run_id} {state}, so there is nothing to carry on.")
    if not events or not isinstance(started := events[0], ev.Started):
        raise LeadlineError(f"The run {run_id} was cut off before it began. Ask its question again.")
    while _is_half_a_step(events[-1]):
        events.pop()
    earlier = workspace.earlier_runs(started.options)
    workspace.journal.reopen(run_id, len(events))
    return Session(workspace, events, _carry_on, earlier, run_id)


def _is_half_a_step(event: ev.Event) -> bool:
    """Part of a search that was never read, or of a check that may not have drawn all its consequences."""
    searching = isinstance(event, ev.Searched | ev.Widened | ev.HeldBack | ev.Found | ev.Warned | ev.Finished)
    checking = isinstance(event, ev.Weighed | ev.Disputed | ev.Rated | ev.Withdrawn)
    return searching or checking or (isinstance(event, ev.Noted) and not event.claim.holds)


def _carry_on(session: Session, research: Research) -> Step[None]:
    """Does what the run's state says is left to do, which for a new run is everything."""
    state, revision = research.state, research.state.revision or ev.Cleared()
    is_report = state.options.depth != "quick" and state.options.route != "reasoning" and not state.draft
    if (state.answer or state.sections) and (revision.edited or not is_report):
        yield revision  # Only a report is long enough to be worth taking up in mid-text.
    if revision.without is not None:
        excluded = state.credibility[revision.without].model_copy(update={"set_aside": EXCLUDED})
        yield ev.Rated(source=revision.without, credibility=excluded)
    if state.tabulates:
        yield from fill_table(research, state.tabulates)
    elif revision.edited:
        original = RunState.of(state.id, session.events[: session.events.index(revision)])
        yield from drafts.check_edits(research, original, revision.text)
    elif state.draft:
        yield from _warn_if_empty(research)
        yield from drafts.check_draft(research, state.draft)
    elif revision.without is not None:
        yield from cross_examine(research)
        yield from write_report(research) if is_report else conclude_run(research)
    else:
        yield from _orient(session, research, is_report)
        yield from deep_research(research) if is_report else quick_research(research)


def _orient(session: Session, research: Research, is_report: bool) -> Step[None]:
    """What the question means, what kind it is, and what is remembered of its like."""
    state, happened = research.state, {event.kind for event in session.events}
    if research.earlier and not research.earlier[-1].tabulates and "restated" not in happened:
        yield from restate(research)
    yield from (ev.Warned(text=reason) for reason in research.adapters[1])
    recalls = state.options.traces and research.settings.traces and not (is_report or state.rounds)
    if not is_report and "routed" not in happened:
        if recalls and not state.understood and state.options.route != "reasoning":
            yield from split_as_before(research, session.workspace.memory)
        yield from understand(research)
    if state.route != "reasoning":
        yield from _warn_if_empty(research)
    if recalls and "recalled" not in happened:
        yield from recall(research, session.workspace.memory)


def _warn_if_empty(research: Research) -> Step[None]:
    if not research.evidence.has_sources:
        yield ev.Warned(text=Message("The library is empty. Add documents to it, or search the web as well."))


def _reopened(events: Sequence[ev.Event]) -> list[ev.Event]:
    return [event for event in events if not isinstance(event, ev.Finished)]


def _check_length(draft: str) -> None:
    if not words(draft):
        raise LeadlineError(Message("The text is empty. Give the sentences to check."))
    if len(draft) > LONGEST_DRAFT:
        raise LeadlineError(f"The text has over {LONGEST_DRAFT:,} characters. Check it a part at a time.")


def _followed(workspace: Workspace, run_id: str, unstored: Mapping[str, RunState]) -> RunState:
    if run_id not in unstored and not workspace.journal.has(tidy(run_id)):
        raise NotFound(
            f"There is no run “{shorten(tidy(run_id), 40)}” to follow up. "
            "`leadline runs` lists the stored ones; a private run is not among them."
        )
    run = unstored.get(run_id) or workspace.run(tidy(run_id))
    if run.status == "running":
        raise LeadlineError(f"The run {run.id} is still running. Follow it up when it has finished.")
    return run


def _confined(workspace: Workspace, question: str, options: Options, earlier: Sequence[RunState]) -> Options:
    """Documents that were chosen outrank those that the question names, which outrank an earlier run's."""
    documents, names = options.documents, options.collections
    is_inherited = bool(earlier) and documents == earlier[-1].options.documents
    if "library" in options.sources and (is_inherited or not documents):
        documents = scope.documents_named_in(question, workspace, names) or documents
    if not documents:
        return options
    if set(documents) - {holding.document for holding in workspace.holdings(names)}:
        raise LeadlineError(
            Message("A document that this question is confined to has been deleted or replaced. Name it anew.")
        )
    return options.model_copy(update={"documents": documents, "sources": ("library",)})


def _check_sources(workspace: Workspace, options: Options) -> None:
    if not options.sources and options.route != "reasoning":
        raise LeadlineError(Message("There is nothing to search. Choose the web, the library or both."))
    names = options.collections or ()
    if SAMPLE in names and (len(names) > 1 or "web" in options.sources):
        raise LeadlineError("The sample is fiction, so it is searched alone: without the web or other collections.")
    workspace.collections([name for name in names if name != SAMPLE])
