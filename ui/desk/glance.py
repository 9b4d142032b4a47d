"""What a reader should know of an answer before relying on it."""

from dataclasses import dataclass

from assistant.report.comparison import left_open
from assistant.report.document import Report
from assistant.report.layout import distinct_disputes, gaps
from assistant.run.events import Disputed
from assistant.run.state import RunState
from assistant.run.types import Claim, Source


@dataclass(frozen=True)
class Glance:
    not_found: list[str]
    disputes: list[Disputed]
    unsupported: list[Claim]
    unrated: list[Source]
    cited: int


def glance_at(state: RunState, report: Report) -> Glance:
    return Glance(
        not_found=list(dict.fromkeys([*state.unanswered, *gaps(state), *left_open(state)])),
        disputes=distinct_disputes(state),
        unsupported=[claim for claim in state.said() if claim.verdict in ("unsupported", "contradicted")],
        unrated=[reference.source for reference in report.references if reference.credibility.is_unrated],
        cited=len(report.references),
    )
