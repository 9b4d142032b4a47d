"""Holds every finding against all the evidence so far, settles disagreements, and takes back what loses."""

from collections.abc import Sequence
from datetime import date
from typing import Literal

from assistant.language.terms import terms
from assistant.language.translation import Message
from assistant.run import events as ev
from assistant.run.state import Finding, RunState, SearchRound
from assistant.run.types import Claim, Quote, quoted
from assistant.steps.comparing import compare, unheard
from assistant.steps.findings import note
from assistant.steps.research import Research, Step

Ground = Literal["credibility", "recency", "undecided"]


def cross_examine(research: Research) -> Step[None]:
    overturned: set[int] = set()
    for finding in research.state.findings:  # The list grows as overturned findings are replaced.
        if finding.claim.holds and not finding.withdrawn and not finding.claim.is_code:
            yield from _examine(research, finding, overturned)


def _examine(research: Research, finding: Finding, overturned: set[int]) -> Step[None]:
    """`overturned` collects the rounds that have had their second chance."""
    state = research.state
    yield from compare(research, finding)
    yield from _search_again(research, finding)
    if finding.opposing and (dispute := _settle(research, finding)) != state.disputes.get(finding.id):
        yield dispute
    yield from research.rater.rate_again()
    if not all(map(state.is_usable, finding.claim.quotes)):
        yield from _take_back(research, finding, replace=finding.round not in overturned)
        overturned.add(finding.round)
    elif (
        state.rounds[finding.round].purpose == "gather"
        and state.points is None  # A report has judged which sentences belong under its headings.
        and finding.round not in overturned
        and (quote := unheard(research, finding))
    ):
        yield ev.Noted(round=finding.round, claim=quoted(quote))


def examine_claim(research: Research, round_: SearchRound, claim: Claim) -> Step[Quote | None]:
    """Holds a supported sentence of the user's against the other sources. Gives what outweighs it, if anything does."""
    state = research.state
    if not any(finding.claim == claim for finding in round_.findings):  # A run that is carried on has it already.
        yield ev.Noted(round=round_.number, claim=claim)
    finding = next(finding for finding in round_.findings if finding.claim == claim)
    yield from compare(research, finding)
    if finding.opposing:
        yield _settle(research, finding)
    yield from research.rater.rate_again()
    dispute = state.disputes.get(finding.id)
    if not dispute or dispute.ground == "undecided" or claim.quotes[0] not in dispute.other:
        return None
    yield ev.Withdrawn(finding=finding.id, reason=_why_it_lost(state, dispute))
    return dispute.preferred[0]


def confirm(research: Research) -> Step[None]:
    """Looks up what a report has taken from the weakest web pages, so that the cross-examination has more to go on."""
    state, merit = research.state, research.rater.own_merit
    standing = state.standing_findings()
    weak = [finding.claim.quotes[0] for finding in standing if all(_is_weak(research, q) for q in _side_of(finding))]
    doubtful = [quote for quote in weak if not state.sources[quote.source].collection]
    for quote in sorted(doubtful, key=lambda quote: merit(quote.source))[: research.tuning.conflicts.most_confirmed]:
        if not research.hurry.is_set():
            searched = ev.Searched(thought="", query=quote.text, purpose="confirm")
            yield from research.evidence.search(searched, apart_from=[quote.source])


def _search_again(research: Research, finding: Finding) -> Step[None]:
    """Once for each round whose finding is disputed, or rests on weak sources alone."""
    state, round_ = research.state, research.state.rounds[finding.round]
    weak = all(_is_weak(research, quote) for quote in _side_of(finding))
    query = f"{round_.query.rstrip('?？')} {research.transcript.wording.authoritative}"
    if (
        round_.purpose != "confirm"
        and not research.hurry.is_set()
        and (finding.opposing or weak)
        and all(other.query != query for other in state.rounds)
    ):
        purpose: ev.Purpose = "settle" if finding.opposing else "confirm"
        searched = ev.Searched(thought="", query=query, purpose=purpose, topic=round_.topic)
        yield from research.evidence.search(searched, research.tuning.breadths.wide, apart_from=finding.claim.sources)
        yield from compare(research, finding)


def _settle(research: Research, finding: Finding) -> ev.Disputed:
    state, rater, tuning = research.state, research.rater, research.tuning.conflicts
    sides = [_side_of(finding), finding.opposing]
    side_merits = [[rater.own_merit(quote.source) for quote in rater.independent(side)] for side in sides]
    # Numbers count for a little, and only those of independent sources: ten blogs do not outweigh an agency.
    weights = [merits[0] + tuning.seconder_weight * sum(merits[1:3]) for merits in side_merits]
    dates = [_newest(state, side) for side in sides]
    lead = weights[0] - weights[1]
    ground: Ground = "credibility" if abs(lead) >= tuning.clear_lead else "undecided"
    if dates[0] and dates[1] and abs((dates[0] - dates[1]).days) > tuning.newer_by and rater.outlook != "past":
        newer = 1 if dates[0] > dates[1] else -1
        if newer * lead > (-tuning.newer_outweighs if rater.outlook == "present" else -tuning.clear_lead) and (
            rater.outlook == "present" or ground == "undecided"
        ):
            lead, ground = newer, "recency"
    preferred, other = sides[::-1] if lead < 0 and ground != "undecided" else sides
    preferred, other = (tuple(sorted(side, key=lambda q: -rater.own_merit(q.source))) for side in (preferred, other))
    return ev.Disputed(finding=finding.id, preferred=preferred, other=other, ground=ground)


def _take_back(research: Research, finding: Finding, replace: bool) -> Step[None]:
    state, round_ = research.state, research.state.rounds[finding.round]
    dispute = state.disputes.get(finding.id)
    lost = dispute is not None and dispute.ground != "undecided" and finding.claim.quotes[0] in dispute.other
    if dispute and lost:
        reason = _why_it_lost(state, dispute)
        # What else the losing source said in this round is part of the same account.
        for each in [
            finding,
            *(f for f in round_.kept if f is not finding and f.claim.sources == finding.claim.sources),
        ]:
            yield ev.Withdrawn(finding=each.id, reason=reason)
    else:
        yield ev.Withdrawn(finding=finding.id, reason=Message("Its source has been set aside."))
    remaining = finding.opposing if lost else (*finding.agreeing, *round_.relevant)
    yield from withdraw_dependents(state, finding, remaining)
    if replace and round_.purpose != "confirm":
        shown = research.evidence.choose(_unreported(state, remaining) if lost else remaining, research.budget.quotes)
        yield ev.Read(round=round_.number, shown=shown, relevant=tuple(dict.fromkeys([*round_.relevant, *shown])))
        yield from note(research, round_)


def _unreported(state: RunState, quotes: Sequence[Quote]) -> list[Quote]:
    """A report may have the winner's sentence already, in any of its sections."""
    findings = [finding for finding in state.findings if state.points and not finding.withdrawn]
    cited = {(quote.source, quote.text) for finding in findings for quote in finding.claim.quotes}
    return [quote for quote in quotes if (quote.source, quote.text) not in cited]


def _why_it_lost(state: RunState, dispute: ev.Disputed) -> Message:
    rival = state.sources[dispute.preferred[0].source].title
    if dispute.ground == "recency":
        return Message("A newer source says otherwise: {}", rival)
    return Message("A more credible source says otherwise: {}", rival)


def withdraw_dependents(state: RunState, finding: Finding, remaining: Sequence[Quote]) -> Step[None]:
    """A later round was built on a finding if its query uses words that only that finding supplied."""
    origin = state.rounds[finding.round]
    still_known = " ".join([state.question, state.question_of(origin.topic), origin.query])
    still_known += " ".join(f" {quote.text}" for quote in remaining if state.is_usable(quote))
    tainted = set(terms(finding.claim.text)) - set(terms(still_known))
    for round_ in state.chain(origin.topic):
        if round_.number > origin.number and tainted & set(terms(round_.query)):
            for built in round_.kept:
                tainted |= set(terms(built.claim.text)) - set(terms(still_known))
                yield ev.Withdrawn(
                    finding=built.id, reason=Message("It was built on a withdrawn finding."), with_round=True
                )


def _is_weak(research: Research, quote: Quote) -> bool:
    """The signs on an unknown site's page can be forged."""
    source = research.state.sources[quote.source]
    is_unrated = bool(source.link) and research.state.credibility[source.n].is_unrated
    return is_unrated or research.rater.own_merit(source.n) < research.tuning.conflicts.weak_below


def _side_of(finding: Finding) -> tuple[Quote, ...]:
    return (*finding.claim.quotes, *finding.agreeing)


def _newest(state: RunState, side: Sequence[Quote]) -> date | None:
    sources = [state.sources[quote.source] for quote in side]
    return max((source.published for source in sources if source.published), default=None)
