"""An evidence table: a row for each document, and a checked cell for each of the user's columns."""

from collections import defaultdict
from collections.abc import Sequence

from assistant.errors import LeadlineError
from assistant.language.translation import Message
from assistant.reading.document import Block
from assistant.report.cells import cell
from assistant.run import events as ev
from assistant.run.state import EvidenceTable
from assistant.run.tuning import Breadth
from assistant.run.types import Quote, Subject
from assistant.search.evidence import Wanted
from assistant.search.excerpts import Allowance
from assistant.search.passages import Passage
from assistant.steps.research import Research, Step

PASSAGES_A_ROW = 4  # That are searched for, since one document may have several of the best.


def fill_table(research: Research, request: ev.Started) -> Step[None]:
    """Fills the cells that are still empty."""
    state = research.state
    yield ev.Phase(name="table")
    if not state.table:
        yield ev.Framed(columns=request.columns, rows=tuple((yield from _rows(research, request))))
    table = state.table or EvidenceTable((), ())
    yield from research.clock.start(len(table.rows) * len(table.columns) - len(table.cells))
    pages = defaultdict(list)
    if any(row.url for row in table.rows):
        for passage in (yield from research.evidence.from_the_web(request.search)):
            pages[passage.source.url].append(passage)
    for n, row in enumerate(table.rows):
        if empty := [column for column in range(len(table.columns)) if (n, column) not in table.cells]:
            whole = pages[row.url] if row.document is None else research.reader.passages_of(row.document)
            if whole:
                yield from _fill_row(research, table, n, empty, whole)
            else:
                yield ev.Warned(text=Message("“{}” can no longer be read, so its row is not finished.", row.name))


def carry_over(research: Research) -> Step[None]:
    """A report that follows up a table has that table in it."""
    state, before = research.state, next((run for run in research.earlier[-1:] if run.tabulates), None)
    if not (before and before.table):
        return
    if not state.table:
        yield ev.Framed(columns=before.table.columns, rows=before.table.rows)
    for (row, column), claim in before.table.cells.items():
        quotes = []
        for quote in claim.quotes if claim else ():
            source = yield from research.evidence.number(Passage(before.sources[quote.source], Block(quote.text)))
            quotes.append(quote.model_copy(update={"source": source}))
        if state.table and (row, column) not in state.table.cells:
            is_usable = claim and all(map(state.is_usable, quotes))
            own = claim.model_copy(update={"quotes": tuple(quotes)}) if claim and is_usable else None
            yield ev.Filled(row=row, column=column, claim=own)


def _rows(research: Research, request: ev.Started) -> Step[list[Subject]]:
    if request.search:
        yield ev.Searched(thought="", query=request.search, purpose="overview")
        wanted = Wanted(request.search, Breadth(PASSAGES_A_ROW * request.most_rows), "overview", set())
        passages = research.reader.on_the_subject(
            request.search, (yield from research.evidence.passages(request.search, wanted))
        )
        yield ev.Read(round=len(research.state.rounds) - 1, shown=(), relevant=())
    else:
        passages = [each for number in request.rows for each in research.reader.passages_of(number)[:1]]
    rows = {(p.hit.document.id if p.hit else None, "" if p.hit else p.source.url): p.source for p in passages}
    chosen = list(rows.items())[: request.most_rows]
    if not (chosen or request.search):
        raise LeadlineError(Message("The documents of this table have been deleted."))
    titles = [source.title for _, source in chosen]
    return [
        # Annual reports are all called alike, and their files are not.
        Subject(
            name=source.file_name or source.title if titles.count(source.title) > 1 else source.title,
            document=n,
            url=url,
        )
        for (n, url), source in chosen
    ]


def _fill_row(
    research: Research, table: EvidenceTable, row: int, columns: Sequence[int], whole: list[Passage]
) -> Step[None]:
    state, reader, budget, name = research.state, research.reader, research.budget, table.rows[row].name
    text = " ".join(passage.block.text for passage in whole[:20])
    if is_short := len(whole) < 20 and research.model.count(text) <= budget.document:
        round_ = yield from reader.read_whole(whole, ev.Searched(thought="", query=name, purpose="table"))
    for column in columns:
        heading = table.columns[column]
        if not is_short:
            allowance = Allowance(budget.dense_fact, research.tuning.retrieval.fact_passages, research.model.count)
            opening = ev.Searched(thought=name, query=heading, purpose="table")
            round_ = yield from reader.read_document(whole, opening, allowance)
        quotes: list[Quote] = [q for each in round_.excerpts for q in each.quotes if state.is_usable(q)]
        yield ev.Filled(row=row, column=column, claim=(yield from cell(research, name, heading, quotes)))
        yield from research.clock.tick(1)
