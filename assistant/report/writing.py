"""Has the writer put each point's evidence into sentences, which are the report's findings."""

from functools import partial

import regex

from assistant.language.authors import ET_AL, Author, authors_in
from assistant.language.identification import language_of
from assistant.run import events as ev
from assistant.run.state import RunState
from assistant.run.types import Claim, Point, Source
from assistant.steps.checks import Brief
from assistant.steps.findings import rescue
from assistant.steps.prose import FIRST_PERSON, POINTER, can_stand_alone, unconnected, without_pointers
from assistant.steps.research import Research, Step
from assistant.steps.tables import with_its_table
from assistant.steps.write import write
from assistant.trust.names import PRONOUN

THIN = 4  # Sentences.
THE_AUTHORS = regex.compile(r"(?i)^the authors(?! of)(?= )")
ONE_STUDY = regex.compile(r"(?i)\bone study\b|一项研究")


def write_points(research: Research) -> Step[None]:
    state = research.state
    reached = max((finding.point or 0 for finding in state.findings), default=0)  # By a run that is carried on.
    for number, point in list(enumerate(state.points or ()))[reached:]:
        yield from _write_point(research, number, point)
        yield from research.clock.tick(len(point.excerpts))


def _write_point(research: Research, number: int, point: Point) -> Step[None]:
    state, round_ = research.state, research.state.rounds[point.round]
    cited = [quote for finding in state.findings if finding.point == number for quote in finding.claim.quotes]
    done = max((n for n, each in enumerate(point.excerpts, 1) if each.quotes[-1] in cited), default=0)
    excerpts = [each for each in point.excerpts[done:] if all(map(state.is_usable, each.quotes))]
    said = [finding.claim.text for finding in state.findings if not finding.withdrawn]
    question = research.transcript.clipped(round_.query)
    brief = Brief(question, "explanation", excerpts, len(excerpts), said, is_for_a_report=True)

    def keep(claim: Claim) -> Step[None]:
        if reads_well(research, claim, point):
            yield ev.Noted(round=point.round, claim=attributed(with_its_table(claim), state), point=number)

    yield from write(research, brief, keep, partial(rescue, research, round_))


def reads_well(research: Research, claim: Claim, point: Point) -> bool:
    """In the report's language and voice. A few sentences may be quotations, if they can be understood alone."""
    state, text = research.state, claim.text
    if (state.language == "zh") != (language_of(text) == "zh"):
        return False
    if not claim.verbatim or research.tuning.is_weak:
        return not claim.verbatim or can_stand_alone(claim.quotes[0])
    quoted = sum(finding.claim.verbatim for finding in state.findings if not finding.withdrawn)
    planned = sum(len(point.excerpts) for point in state.points or ())
    # A section with little evidence must not lose it for the sake of style.
    is_thin = sum(len(each.excerpts) for each in state.points or () if each.topic == point.topic) <= THIN
    has_room = is_thin or quoted < max(1, int(research.tuning.reports.quoted_share * planned))
    leans = POINTER.search(text) or FIRST_PERSON.search(text) or PRONOUN.search(" ".join(text.split()[:3]))
    is_plain = text == unconnected(without_pointers(text)) and not leans
    return has_room and is_plain and language_of(text) == state.language and can_stand_alone(claim.quotes[0])


def attributed(claim: Claim, state: RunState) -> Claim:
    """Code names the study, as it writes every reference."""
    if claim.verbatim:
        return claim
    source = state.sources[claim.sources[0]]
    text = THE_AUTHORS.sub("The authors of one study", claim.text.removeprefix(f"{source.title}: "))
    if author := _author(source):
        named = {"One study": f"A study by {author}", "一项研究": f"{author} 的研究"}
        text = ONE_STUDY.sub(lambda match: named.get(match[0], f"a study by {author}"), text, 1)
    return claim.model_copy(update={"text": text})


def _author(source: Source) -> str:
    first, *others = authors_in(source.authors, source.author) or [Author("", False)]
    name = first.parts[0] if first.is_person else first.name
    return f"{name} {ET_AL}" if others else name
