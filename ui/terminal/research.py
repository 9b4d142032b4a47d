"""`ask`, `table`, `resume` and `check`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from storage.errors import LeadlineError
from ui.terminal.output import AsJson, open_library, open_workspace, print_json, print_result, progress, say

if TYPE_CHECKING:
    from assistant.run.state import RunState
    from assistant.run.types import Options
    from assistant.service.workspace import Workspace


class Depth(StrEnum):
    quick = "quick"
    standard = "standard"
    deep = "deep"


class Route(StrEnum):
    knowledge = "knowledge"
    reasoning = "reasoning"
    mixed = "mixed"


Sources = Annotated[str | None, typer.Option(help="web, library or web,library (the default).")]
Collections = Annotated[list[str] | None, typer.Option("--collection", help="Search only this one. May be repeated.")]
Documents = Annotated[
    list[str] | None,
    typer.Option("--document", metavar="NAME", help="Read only this: a file name, path, title or id. May be repeated."),
]
Private = Annotated[bool, typer.Option("--private", help="Store nothing of this run.")]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", help="A .pdf, .md, .html, .docx, .bib or .ris file; of a table, also .csv or .xlsx."
    ),
]


def ask(
    question: Annotated[str | None, typer.Argument(show_default=False)] = None,
    batch: Annotated[
        Path | None, typer.Option(help='A file of {"question": …} lines; prints a record for each.')
    ] = None,
    depth: Annotated[Depth, typer.Option(help="An answer, a one-page brief or a full report.")] = Depth.quick,
    sources: Sources = None,
    collections: Collections = None,
    documents: Documents = None,
    follows: Annotated[
        str | None, typer.Option("--follow-up", metavar="RUN_ID", help="The run that this question follows up.")
    ] = None,
    language: Annotated[str | None, typer.Option(help="Of the answer: en, zh, ja, ko, de, fr, es, ru or ar.")] = None,
    route: Annotated[Route | None, typer.Option(help="Search, reason or both. By default, Leadline chooses.")] = None,
    private: Private = False,
    no_traces: Annotated[
        bool, typer.Option("--no-traces", help="Neither recall past reasoning nor keep this.")
    ] = False,
    share_private_words: Annotated[
        bool, typer.Option("--share-private-words", help="Let words from private collections enter web queries.")
    ] = False,
    output: Output = None,
    as_json: AsJson = False,
) -> None:
    """Research a question and print the cited answer."""
    if (question is None) == (batch is None) or (question is not None and not question.strip()):
        raise typer.BadParameter("Give either a question or --batch FILE.")
    if batch and output:
        raise typer.BadParameter("A batch prints its records. Use `leadline export ID -o FILE` for each report.")
    from assistant.language.identification import LANGUAGE_NAMES
    from assistant.service import jobs
    from ui.terminal.history import check_output
    from ui.terminal.narration import narrate

    if language not in (None, *LANGUAGE_NAMES):
        raise typer.BadParameter(f"Choose from {', '.join(LANGUAGE_NAMES)}.", param_hint="--language")
    check_output(output)
    workspace = open_library()
    choices = {
        "depth": depth.value,
        "documents": documents or None,
        "follows": follows,
        "language": language,
        "route": route and route.value,
        "private": private,
        "traces": not no_traces,
        "share_private_words": share_private_words,
    }
    options = options_from(workspace, sources, collections, **choices)
    if batch:
        _ask_each(workspace, batch, options)
    else:
        _deliver(workspace, narrate(jobs.ask(workspace, question or "", options)), output, as_json)


def table(
    columns: Annotated[list[str], typer.Argument(metavar="COLUMN…", help='In plain words, such as "sample size".')],
    collections: Collections = None,
    documents: Documents = None,
    search: Annotated[str, typer.Option(help="The rows are the results of this search.")] = "",
    limit: Annotated[int | None, typer.Option(help="At most this many rows; 15 of a search by default.")] = None,
    sources: Sources = None,
    extend: Annotated[str | None, typer.Option(metavar="RUN_ID", help="Add the columns to this table.")] = None,
    private: Private = False,
    output: Output = None,
    as_json: AsJson = False,
) -> None:
    """Fill an evidence table: a row for each document, and a checked cell for each column."""
    if extend and (collections or documents or search or limit or sources or private):
        raise typer.BadParameter("A table that is extended keeps its rows. Give only the new columns.")
    from assistant.service import jobs
    from ui.terminal.history import check_output
    from ui.terminal.narration import narrate

    check_output(output)
    workspace = open_library()
    if extend:
        session = jobs.with_columns(workspace, workspace.events(extend), columns)
    else:
        choices = {"documents": documents or None, "private": private}
        options = jobs.table_options(workspace, _kinds(sources), collections or None, **choices)
        session = jobs.tabulate(workspace, columns, options, search, limit)
    _deliver(workspace, narrate(session), output, as_json)


def resume(
    run_id: Annotated[str, typer.Argument(metavar="ID")], output: Output = None, as_json: AsJson = False
) -> None:
    """Carry on a run that was interrupted, stopped or failed, from its last finished step."""
    from assistant.service import jobs
    from ui.terminal.history import check_output
    from ui.terminal.narration import narrate

    check_output(output)
    workspace = open_workspace()
    _deliver(workspace, narrate(jobs.resume(workspace, run_id)), output, as_json)


def check(
    file: Annotated[Path, typer.Argument(help='A draft, or a .jsonl file of {"claim", "evidence"} lines.')],
    sources: Sources = None,
    collections: Collections = None,
    private: Private = False,
    output: Output = None,
    as_json: AsJson = False,
) -> None:
    """Check each sentence of a draft against the sources."""
    from assistant.report.drafts import read_draft
    from assistant.service import jobs
    from ui.terminal.history import check_output
    from ui.terminal.narration import narrate

    check_output(output)
    workspace = open_workspace()
    if file.suffix.lower() == ".jsonl":
        _check_pairs(workspace, file)
    else:
        options = options_from(workspace, sources, collections, private=private)
        _deliver(workspace, narrate(jobs.check_draft(workspace, file.name, read_draft(file), options)), output, as_json)


def options_from(
    workspace: "Workspace", sources: str | None, collections: list[str] | None, **choices: Any
) -> "Options":
    from assistant.service import jobs

    return jobs.options_for(workspace, _kinds(sources), collections or None, **choices)


def _kinds(sources: str | None) -> list[str] | None:
    kinds = None if sources is None else sources.lower().replace(",", " ").split()
    if kinds is not None and not (kinds and set(kinds) <= {"web", "library"}):
        raise typer.BadParameter("Give web, library or web,library.", param_hint="--sources")
    return kinds


def _deliver(workspace: "Workspace", state: "RunState", output: Path | None, as_json: bool) -> None:
    from assistant.export.markdown import to_markdown
    from assistant.export.record import record_of
    from assistant.report.layout import lay_out
    from ui.terminal.history import write_output

    record = record_of(state)
    try:
        if output and state.status != "failed":
            record["warnings"] += write_output(state, output, workspace.settings)
    finally:  # The answer is printed even if it could not be saved.
        if as_json:
            print_json(record)
        elif state.status != "failed":
            print_result(to_markdown(lay_out(state, workspace.settings.citation_style)))
    if state.status not in ("done", "no_evidence"):
        raise typer.Exit(1)


def _ask_each(workspace: "Workspace", file: Path, options: "Options") -> None:
    from assistant.export.record import record_of
    from assistant.reading.formats import json_lines
    from assistant.reading.records import json_record, text_field
    from assistant.run.state import RunState
    from assistant.service import jobs
    from ui.terminal.narration import narrate

    statuses = set()
    for number, line in json_lines(file):
        try:
            session = jobs.ask(workspace, text_field(json_record(line), "question"), options)
        except (ValueError, LeadlineError) as error:
            problem = f"Line {number} {error}." if isinstance(error, ValueError) else f"Line {number}: {error}"
            say(problem, "red")
            state = RunState("", status="failed", error=problem)
        else:
            state = narrate(session)
        print_json(record_of(state))
        statuses.add(state.status)
        if state.status == "stopped":
            break
    if statuses - {"done", "no_evidence"}:
        raise typer.Exit(1)


def _check_pairs(workspace: "Workspace", file: Path) -> None:
    from assistant.language.text import tidy
    from assistant.reading.formats import json_lines
    from assistant.reading.records import json_record, text_field
    from assistant.trust.checking import Checker

    lines, failed = json_lines(file), False
    with progress() as report:
        checker = Checker(workspace.models.entailer(report), workspace.settings.claim_threshold)
    for number, line in lines:
        try:
            record = json_record(line)
            claim, evidence = tidy(text_field(record, "claim")), record.get("evidence")
            passages = evidence if isinstance(evidence, list) else [evidence]
            if not all(isinstance(passage, str) for passage in passages):
                raise ValueError('has no "evidence" with text in it')
        except ValueError as error:
            failed = True
            say(f"Line {number} {error}.", "red")
            print_json({"verdict": "unchecked", "reason": f"Line {number} {error}."})
        else:
            judgement = checker.judge_pair(claim, "\n".join(tidy(str(passage)) for passage in passages))
            print_json({"verdict": judgement.verdict, "reason": judgement.reason})
    if failed:
        raise typer.Exit(1)
