"""The run record: the public JSON form of a run. Fields may be added, never renamed or removed."""

from typing import cast

from assistant import schema
from assistant.export.markdown import to_markdown
from assistant.language.text import is_whole_sentence
from assistant.report.document import Report
from assistant.report.layout import GROUNDS, distinct_disputes, lay_out
from assistant.run.state import EvidenceTable, RunState
from assistant.run.types import Claim
from assistant.search.lookup import Hit
from assistant.trust.explanation import explain

FORMAT = 1


def record_of(state: RunState) -> schema.Record:
    report = lay_out(state)
    numbers = report.numbers
    # A direct answer of a few words is no sentence; `answer_verdict` speaks for it.
    claims = [c for c in report.claims(with_charts=False) if c is not state.answer or is_whole_sentence(c.text)]
    return {
        "format": FORMAT,
        "id": state.id,
        "question": state.asked,
        "status": state.status,
        "answer": state.answer.text if state.answer else "",
        "answer_verdict": state.answer.verdict if state.answer else None,
        "unanswered": list(state.unanswered),
        "route": state.route,
        "reasoning": [step.text for step in state.steps],
        "traces": [{"id": h.trace, "question": h.question, "similarity": h.similarity} for h in state.hints],
        "markdown": to_markdown(report),
        "claims": [_claim(claim, report) for claim in claims],
        "table": _table(state.table, report) if state.table else None,
        "sources": [_source(state, n, number, number <= len(report.references)) for n, number in numbers.items()],
        "rounds": [
            {"thought": r.thought, "query": r.query, "sources": [numbers[n] for n in r.retrieved], "purpose": r.purpose}
            for r in state.rounds
        ],
        "conflicts": [
            {
                "summary": f"“{dispute.preferred[0].text}” / “{dispute.other[0].text}” {GROUNDS[dispute.ground]}",
                "sources": sorted({numbers[quote.source] for quote in (*dispute.preferred, *dispute.other)}),
            }
            for dispute in distinct_disputes(state)
        ],
        "withdrawn": [{"text": f.claim.text, "reason": f.withdrawn} for f in state.findings if f.withdrawn],
        "warnings": [warning.text for warning in state.warnings] + ([state.error] if state.error else []),
        "usage": cast(schema.Usage, state.usage.model_dump()),
    }


def passage_of(hit: Hit) -> schema.Passage:
    document, passage = hit.document, hit.passage
    return {
        "title": document.title,
        "text": passage.text,
        "url": document.url,
        "page": passage.page,
        "place": passage.place,
    }


def _table(table: EvidenceTable, report: Report) -> schema.Table:
    def cell(row: int, column: int) -> schema.Cell:
        claim = table.cells.get((row, column))
        status: schema.CellStatus = "stated" if claim else "not_stated" if (row, column) in table.cells else "pending"
        return {"status": status, "claim": _claim(claim, report) if claim else None}

    columns = range(len(table.columns))
    return {
        "columns": list(table.columns),
        "rows": [{"name": row.name, "cells": [cell(n, c) for c in columns]} for n, row in enumerate(table.rows)],
    }


def _claim(claim: Claim, report: Report) -> schema.Claim:
    """`quote` and `page` are those of the first quotation; `quotes` has them all."""
    quotes: list[schema.Quote] = [
        {"source": report.numbers[q.source], "text": q.printed, "page": q.page, "place": q.place} for q in claim.quotes
    ]
    return {
        "text": claim.text,
        "verdict": claim.verdict,
        "sources": report.cites(claim),
        "quote": quotes[0]["text"] if quotes else "",
        "page": quotes[0]["page"] if quotes else None,
        "quotes": quotes,
    }


def _source(state: RunState, n: int, number: int, cited: bool) -> schema.Source:
    source, rating = state.sources[n], state.credibility[n]
    return {
        "n": number,
        "title": source.title,
        "url": source.url,
        "cited": cited,
        "set_aside": bool(rating.set_aside),
        "snippet": source.snippet,
        "credibility": {
            "score": rating.score,
            "authority": rating.authority.value,
            "recency": rating.recency.value,
            "consistency": rating.consistency.value,
            "rigour": rating.rigour.value,
            "unrated": rating.is_unrated,
            "reason": "".join(explain(source, rating)),  # Plain text, not a message.
        },
    }
