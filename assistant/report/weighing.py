"""Conclusions that code draws from topic sentences: where compared things are alike, and where they part. Asked to
weigh things, the model ranks what no source has, and asked to join findings, it links them."""

from collections.abc import Iterable, Iterator, Sequence

from assistant.language.joining import enumerated, joined, reduced
from assistant.language.text import capitalised
from assistant.report.grounds import inference
from assistant.report.guesses import if_it_holds
from assistant.report.sections import aspect_of
from assistant.report.things import things_of
from assistant.run.state import RunState
from assistant.run.types import Claim
from assistant.steps.research import Research

JOINED = 3  # Points in a sentence, at most.


def statements_on(state: RunState, thing: str, topic: int | None = None) -> list[Claim]:
    """The topic sentences that begin with it, the best borne out first."""
    analysed = (each for each in state.sections if each.part == "analysis" and state.language == "en")
    sections = (each for each in analysed if topic in (None, each.topic))
    paragraphs = [claims for each in sections for claims in each.paragraphs if _is_on(state, thing, claims)]
    said = (claim for claims in paragraphs for n, claim in enumerate(claims) if not n or state.is_a_statement(claim))
    named = (claim for claim in said if _is_a_point(state, claim) and claim.text.lower().startswith(thing.lower()))
    return sorted(named, key=lambda claim: -len(claim.sources))


def _is_on(state: RunState, thing: str, paragraph: Sequence[Claim]) -> bool:
    """A closing has no findings."""
    return paragraph[-1].verdict == "supported" and things_of(state, paragraph[-1])[:1] == (thing,)


def _is_a_point(state: RunState, claim: Claim) -> bool:
    return (claim.verdict == "inference" or state.is_a_statement(claim)) and ", " not in claim.text


def shared(research: Research) -> Iterator[Claim]:
    """What is stated of one thing, and the sources bear out of every other too."""
    state, spent = research.state, set[object]()
    things = state.compared.things if state.compared else ()
    for thing in things:
        for claim in statements_on(state, thing):
            others, alike = [other for other in things if other != thing], list[Claim]()
            for other in others if spent.isdisjoint(claim.quotes) else ():
                text = capitalised(other) + claim.text[len(thing) :]
                if not (held := if_it_holds(research, text, other)):
                    break
                alike.append(held.statement)
            if len(alike) == len(others):
                spent.update(quote for each in [claim, *alike] for quote in each.quotes)
                yield inference(f"{claim.text[:-1]}, and the same holds of {enumerated(others)}.", [claim, *alike])


def side_by_side(state: RunState, said: Sequence[Claim]) -> Iterator[Claim]:
    """A sentence for each respect in which something is stated of several things."""
    spent = {quote for claim in said for quote in claim.quotes}
    for topic in (topic for topic in range(len(state.topics)) if aspect_of(state, topic)):
        sides = dict[str, Claim]()
        for thing in state.compared.things if state.compared else ():
            fresh = [claim for claim in statements_on(state, thing, topic) if not spent.issuperset(claim.quotes)]
            sides |= {thing: fresh[0]} if fresh else {}
        if len(sides) > 1:
            first, *others = (thing + claim.text[len(thing) : -1] for thing, claim in sides.items())
            text = f"As for {aspect_of(state, topic)}, {first}, while {', and '.join(others)}."
            yield inference(text, list(sides.values()))


def short_points(state: RunState, paragraphs: Iterable[Sequence[Claim]]) -> list[Claim]:
    """The best of their topic sentences that can be joined, which only English ones are."""
    led = (claims[0] for claims in paragraphs if len(claims) > 1 and state.language == "en")
    points = [claim for claim in led if _is_a_point(state, claim)]
    best = sorted(points, key=lambda claim: -len(claim.sources))[:JOINED]
    return [claim for claim in points if claim in best]


def together(state: RunState, points: Sequence[Claim]) -> Claim:
    return inference(joined([claim.text for claim in points], _words_of(state)), points)


def merged(state: RunState, points: Sequence[Claim]) -> list[Claim]:
    """Those that differ only in their subject or their end become one sentence."""
    groups, known = list[list[Claim]](), _words_of(state)
    for claim in points:
        alike = (group for group in groups if reduced([each.text for each in (*group, claim)], known))
        if state.language == "en" and (group := next(alike, None)):
            group.append(claim)
        else:
            groups.append([claim])
    return [together(state, group) if len(group) > 1 else group[0] for group in groups]


def _words_of(state: RunState) -> set[str]:
    return set(" ".join([state.question, *(quote.text for quote in state.evidence())]).split())
