"""The run record: the public JSON form of a run. Fields may be added, never renamed or removed."""

from typing import Any

from assistant.export.markdown import to_markdown
from assistant.report.document import Report
from assistant.report.layout import GROUNDS, distinct_disputes, lay_out
from assistant.state import RunState
from assistant.text import is_whole_sentence
from assistant.values import Claim

FORMAT = 1
FACTORS = ("authority", "recency", "consistency", "rigour")


def record_of(state: RunState) -> dict[str, Any]:
    report = lay_out(state)
    numbers = report.numbers
    # A direct answer of a few words is no sentence; `answer_verdict` speaks for it.
    claims = [c for c in report.claims() if c is not state.answer or is_whole_sentence(c.text)]
    return {
        "format": FORMAT,
        "id": state.id,
        "question": state.asked,
        "status": state.status,
        "answer": state.answer.text if state.answer else "",
        "answer_verdict": state.answer and state.answer.verdict,
        "markdown": to_markdown(report),
        "claims": [_claim(claim, report) for claim in claims],
        "sources": [_source(state, n, number, number <= len(report.references)) for n, number in numbers.items()],
        "rounds": [
            {"thought": round_.thought, "query": round_.query, "sources": [numbers[n] for n in round_.retrieved]}
            for round_ in state.rounds
        ],
        "conflicts": [
            {
                "summary": f"“{dispute.preferred[0].text}” / “{dispute.other[0].text}” {GROUNDS[dispute.ground]}",
                "sources": sorted({numbers[quote.source] for quote in (*dispute.preferred, *dispute.other)}),
            }
            for dispute in distinct_disputes(state)
        ],
        "withdrawn": [{"text": f.claim.text, "reason": f.withdrawn} for f in state.findings if f.withdrawn],
        "warnings": [warning.text for warning in state.warnings] + [state.error] * bool(state.error),
        "usage": state.usage.model_dump(),
    }


def _claim(claim: Claim, report: Report) -> dict[str, Any]:
    """`quote` and `page` are those of the first quotation; `quotes` has them all."""
    quotes = [
        {"source": report.numbers[q.source], "text": q.text, "page": q.page, "place": q.place} for q in claim.quotes
    ]
    return {
        "text": claim.text,
        "verdict": claim.verdict,
        "sources": report.cites(claim),
        "quote": quotes[0]["text"] if quotes else "",
        "page": quotes[0]["page"] if quotes else None,
        "quotes": quotes,
    }


def _source(state: RunState, n: int, number: int, cited: bool) -> dict[str, Any]:
    source, rating = state.sources[n], state.credibility[n]
    return {
        "n": number,
        "title": source.title,
        "url": source.url,
        "cited": cited,
        "set_aside": bool(rating.set_aside),
        "snippet": source.snippet,
        "credibility": {"score": rating.score} | {factor: getattr(rating, factor).value for factor in FACTORS},
    }
