"""Has the writer put each point's evidence into sentences, which are the report's findings."""

from functools import partial
from string import digits

import regex

from assistant.language.authors import ET_AL, Author, authors_in
from assistant.language.identification import language_of
from assistant.language.terms import terms, words
from assistant.language.text import capitalised
from assistant.report.drift import closest
from assistant.report.gists import gists
from assistant.report.things import loses_its_things
from assistant.run import events as ev
from assistant.run.state import RunState
from assistant.run.types import Claim, Excerpt, Point, Source, quoted
from assistant.steps.checks import Brief, checked
from assistant.steps.dynamic_retrieval import rescue
from assistant.steps.prose import (
    ARTICLE,
    FIRST_PERSON,
    POINTER,
    can_stand_alone,
    in_third_person,
    is_a_paper,
    is_of_one_study,
    leans_on_the_unnamed,
    speaks_of_its_work,
    unconnected,
    without_pointers,
)
from assistant.steps.research import Research, Step
from assistant.steps.tables import with_its_table
from assistant.steps.write import write
from assistant.trust.names import PRONOUN

THIN = 4  # Sentences.
LONGEST_TITLE = 60  # Characters.
LONGEST_QUOTATION = 45  # Words.
THE_AUTHORS = regex.compile(r"(?i)\bthe authors(?! of)(?= )")
COLON = regex.compile(": |：")
A_STUDY = regex.compile(r"^(?:A|The|This) study\b(?! of| by| in| on)")
ONE_STUDY = regex.compile(r"(?i)\bone study\b|一项研究")


def write_points(research: Research) -> Step[None]:
    state = research.state
    reached = max((finding.point or 0 for finding in state.findings), default=0)  # By a run that is carried on.
    for number, point in list(enumerate(state.points or ()))[reached:]:
        yield from _write_point(research, number, point)


def _write_point(research: Research, number: int, point: Point) -> Step[None]:
    state = research.state
    noted = [finding.claim for finding in state.findings if finding.point == number]
    if point.statement and not noted and (quotes := tuple(filter(state.is_usable, point.statement.quotes))):
        yield ev.Noted(round=point.round, claim=point.statement.model_copy(update={"quotes": quotes[:1]}), point=number)
        yield ev.Weighed(finding=state.findings[-1].id, agreeing=quotes[1:], opposing=(), distinct=())
    cited = [quote for claim in noted if not state.is_a_statement(claim) for quote in claim.quotes]
    done = max((n for n, each in enumerate(point.excerpts, 1) if set(each.quotes) & set(cited)), default=0)
    for excerpt in point.excerpts[done:]:
        if all(map(state.is_usable, excerpt.quotes)):
            yield from _write_excerpt(research, number, point, excerpt)
        yield from research.clock.tick(1)


def _write_excerpt(research: Research, number: int, point: Point, excerpt: Excerpt) -> Step[None]:
    """By itself. Shown its neighbours, the model fills it out with their words."""
    state, round_, kept = research.state, research.state.rounds[point.round], list[Claim]()
    said = [f.claim.text for f in state.findings if not (f.withdrawn or state.is_a_statement(f.claim))]
    brief = Brief(research.transcript.clipped(round_.query), "explanation", [excerpt], 1, said, is_for_a_report=True)

    def keep(claim: Claim) -> Step[None]:
        if kept:
            return
        claim = yield from closest(research, brief, claim)
        claim = claim if state.sources[claim.sources[0]].period else _reported(claim)
        # The writer may take up only the sentence that was shown for another to lean on, which is no finding unless it
        # tells what a paper did.
        is_the_point = excerpt.quotes[-1] in claim.quotes or is_of_one_study(claim.quotes)
        if is_the_point and reads_well(research, claim, point):
            kept.append(claim)
            yield ev.Noted(round=point.round, claim=attributed(with_its_table(claim), state, number), point=number)

    yield from write(research, brief, keep, partial(rescue, research, round_))
    if told := [quote for quote in excerpt.quotes if is_of_one_study([quote])]:  # Its next sentence may lean on it.
        yield from keep(quoted(told[-1]))
    elif not (kept or research.tuning.is_weak):  # Cut down to its point, it has less room to stray.
        for gist in (yield from gists(research, [quoted(excerpt.quotes[-1])], 1, said)):
            if (claim := checked(research, brief, gist.text, [excerpt])).holds:
                yield from keep(claim)
        yield from keep(quoted(excerpt.quotes[-1]))


def _reported(claim: Claim) -> Claim:
    """Where the model has failed to reword what a paper says of its own work, that is given in reported speech."""
    if not (claim.verbatim and is_of_one_study(claim.quotes) and can_stand_alone(claim.quotes[0])):
        return claim
    text = in_third_person(without_pointers(claim.text), claim.text)
    return claim if FIRST_PERSON.search(text) else claim.model_copy(update={"text": text, "verbatim": False})


def reads_well(research: Research, claim: Claim, point: Point) -> bool:
    """In the report's language and voice. A few sentences may be quotations, if they can be understood alone."""
    state, text = research.state, claim.text
    if (state.language == "zh") != (language_of(text) == "zh"):
        return False
    if loses_its_things(research, text, claim.quotes[-1].text):
        return False
    if not claim.verbatim or research.tuning.is_weak:
        return not claim.verbatim or can_stand_alone(claim.quotes[0])
    quotations = sum(finding.claim.verbatim for finding in state.findings if not finding.withdrawn)
    planned = sum(len(point.excerpts) for point in state.points or ())
    # A section with little evidence must not lose it for the sake of style.
    is_thin = sum(len(each.excerpts) for each in state.points or () if each.topic == point.topic) <= THIN
    has_room = is_thin or quotations < max(1, int(research.tuning.reports.quoted_share * planned))
    leans = POINTER.search(text) or FIRST_PERSON.search(text) or PRONOUN.search(" ".join(text.split()[:3]))
    leans = leans or leans_on_the_unnamed(text, state)
    is_plain = text == unconnected(without_pointers(text)) and not leans and len(words(text)) <= LONGEST_QUOTATION
    return has_room and is_plain and language_of(text) == state.language and can_stand_alone(claim.quotes[0])


def attributed(claim: Claim, state: RunState, point: int) -> Claim:
    """Code names the study, as it writes every reference. Otherwise "the method" could be anyone's."""
    if claim.verbatim:
        return claim
    source = state.sources[claim.sources[0]]
    text, author = _without_label(claim, source), _author(source)
    text = A_STUDY.sub("One study", text) if is_of_one_study(claim.quotes) or text.startswith("The ") else text
    study = f"a study by {author}" if author else _by_its_title(source, state, point)
    if any(last.sources == claim.sources and is_of_one_study(last.quotes) for last in _just_before(state, point)[-1:]):
        study = "the same study"
    # A source that itself tells of one study is not that study.
    tells_of_one = is_a_paper(source) is False or any(ONE_STUDY.search(quote.text) for quote in claim.quotes)
    if ONE_STUDY.search(text) and not tells_of_one:
        named = {"One study": capitalised(study), "一项研究": f"{author} 的研究" if author else "一项研究"}
        text = ONE_STUDY.sub(lambda match: named.get(match[0], study), text, 1)
    elif state.language == "en" and _introduces_a_study(claim, state, point):
        # "An oscillator has a ground state" is no study's finding, unless its source says "we" of it.
        if ARTICLE.match(text) and (text.startswith("The ") or is_of_one_study(claim.quotes)):
            text = f"In {study}, {text[0].lower()}{text[1:]}"
        else:
            text = THE_AUTHORS.sub(lambda match: f"{match[0]} of {study}", text, 1)
    return claim.model_copy(update={"text": text})


def _just_before(state: RunState, point: int) -> list[Claim]:
    """In the same paragraph."""
    return [finding.claim for finding in state.findings if finding.point == point and not finding.withdrawn]


def _introduces_a_study(claim: Claim, state: RunState, point: int) -> bool:
    """Whether its source says "we", as a paper does, and is not that of the sentences just before."""
    number, earlier = claim.sources[0], _just_before(state, point)[-2:]
    is_named = state.sources[number].title.partition(": ")[0] in claim.text and "the authors" not in claim.text.lower()
    if is_named or state.sources[number].period or any(number in last.sources for last in earlier):
        return False
    own = [quote for quote in claim.quotes if quote.source == number]
    return is_of_one_study(own) or speaks_of_its_work(state, number)


def _author(source: Source) -> str:
    first, *others = authors_in(source.authors, source.author) or [Author("", False)]
    name = first.parts[0] if first.is_person else first.name
    return f"{name} {ET_AL}" if others else name


def _by_its_title(source: Source, state: RunState, point: int) -> str:
    """Once, and only by a short one, less its subtitle. The citation says which study it is."""
    named = f"the study “{source.title.partition(': ')[0].rstrip('.')}”"
    texts = [finding.claim.text.lower() for finding in state.findings if not finding.withdrawn]
    if len(named) <= LONGEST_TITLE and terms(source.title.strip(digits)) and not any(named.lower() in t for t in texts):
        return named
    points = state.points or ()
    section = [n for n, each in enumerate(points) if each.topic == points[point].topic] or [point]
    is_next = any(ONE_STUDY.search(claim.text) for n in section for claim in _just_before(state, n))
    return "another study" if is_next else "one study"


def _without_label(claim: Claim, source: Source) -> str:
    """The model may copy its passage's label, or translate it."""
    if claim.text.startswith(f"{source.title}: "):
        return claim.text.removeprefix(f"{source.title}: ")
    label, *rest = COLON.split(claim.text, maxsplit=1)
    is_translated = language_of(claim.text) != language_of(claim.quotes[0].text) and len(label) <= len(source.title)
    return rest[0] if rest and is_translated else claim.text
