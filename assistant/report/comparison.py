"""A report that compares: a section for each respect, with a paragraph for each thing, and a table of both. Where
there is room, each thing has a section too, since sources seldom treat all things in the same respects."""

from collections.abc import Callable
from functools import cache, partial
from itertools import pairwise

import regex

from assistant.language.terms import coverage, holds_phrase, repeats, terms, words
from assistant.language.text import shorten
from assistant.models.bounded import as_text
from assistant.models.prompts import Task, in_language
from assistant.report.cells import cell
from assistant.report.gists import gists
from assistant.report.importance import best_of
from assistant.report.scope import touches, whole_setting
from assistant.report.sections import (
    about,
    aspect_of,
    known_of,
    own_heading,
    respect_heading,
    thing_of,
    was_asked,
)
from assistant.report.survey import typical
from assistant.report.things import mentions, things_of
from assistant.run import events as ev
from assistant.run.state import RunState, SearchRound, WrittenSection
from assistant.run.types import Claim, Subject
from assistant.steps.prose import without_pointers
from assistant.steps.research import Research, Step
from assistant.steps.understand import form_of

COMPARED_TOKENS = 36  # For one list.
FEWEST = 3  # Sections, if only to say what was looked for.
NONE = "none"
FOR_A_CELL = 2  # Findings.
NAMING = 6  # Sentences of the sources, in which the things may be named.
SEPARATOR = regex.compile("[;；]")
COMPARE = Task(
    "Name the things that the topic compares, its words for the setting, and the respects that it asks about. Then add "
    "further respects in which to compare them, the most important first.",
    (
        (
            "Topic: Compare the Orlen Viaduct, Calder Span and Skerra Bridge in length and cost\nThe sources say:\n"
            "- The steel Orlen Viaduct opened in 1908.\n- Calder Span carries 9,000 cars a day.",
            "Things: Orlen Viaduct; Calder Span; Skerra Bridge\nSetting: none\nAsked: length; cost\n"
            "Further: traffic; material; history; design; upkeep; safety; setting; future",
        ),
        (
            "Topic: is rail or barge freight better for moving grain",
            "Things: rail freight; barge freight\nSetting: for moving grain\nAsked: none\n"
            "Further: fuel use; reliability; cost; speed; capacity; emissions; safety; reach; trends; outlook",
        ),
        (
            "Topic: Compare herring, cod and sprat under overfishing",
            "Things: herring; cod; sprat\nSetting: under overfishing\nAsked: none\n"
            "Further: changes so far; causes; wider effects; projections; effects on people; responses; uncertainty",
        ),
    ),
    in_chinese=(
        "Topic: 比较冷焊和热焊的强度\nThe sources say:\n- 冷焊不需要加热，设备便宜。",
        "Things: 冷焊; 热焊\nSetting: none\nAsked: 强度\nFurther: 成本; 原理; 用途; 安全性; 速度; 局限",
    ),
)


def plan_comparison(research: Research, found: SearchRound, count: int) -> Step[list[str]]:
    """No sub-questions, unless the topic compares things."""
    state, question = research.state, research.transcript.question(None)
    if form_of(research, question) not in ("comparison", "choice"):
        return []
    naming = [each.quotes[-1].text for each in typical(research, found)[:NAMING]]
    said = "".join(f"\n- {as_text(shorten(without_pointers(text), 150))}" for text in naming)
    reply = ""

    def listed(label: str, sources: str = "") -> Step[list[str]]:
        nonlocal reply
        request = f"Topic: {question}{sources}{in_language(state.language)}"
        prompt = COMPARE.prompt(request, f"{reply}{label}:")
        line = yield from research.model.fill(prompt, COMPARED_TOKENS, "thought", one_sentence=False)
        reply += f"{label}: {line}\n"
        return [item for each in dict.fromkeys(SEPARATOR.split(line)) if (item := each.strip(" .。"))]

    # Only the sources may name the things. Shown them for the respects, the model would take any stray word for one.
    named = yield from listed("Things", said and f"\nThe sources say:{said}")
    if len(things := [thing for thing in named if holds_phrase(f"{question} {said}", thing)]) < 2:
        return []
    setting = next((each for each in (yield from listed("Setting")) if each.lower() in question.lower()), "")
    asked = yield from listed("Asked")
    setting = whole_setting(setting, [*things, *asked], question)
    own_words = set(terms(question)) - set(terms(" ".join([*things, setting])))
    aspects, further = [aspect for aspect in asked if own_words & set(terms(aspect))], list[str]()
    # Where the user asks about none, the model often begins its own list at once.
    for aspect in (
        [*(each for each in asked if each != NONE), *(yield from listed("Further"))] if len(aspects) < count else ()
    ):
        if not coverage(aspect, " ".join([*aspects, *further])) and not repeats(aspect, things):
            further.append(aspect)
    things = [_as_asked(thing, question) for thing in things[: research.tuning.reports.most_things]]
    if "web" in state.options.sources or research.tuning.is_weak or state.language != "en":
        described = things if count > FEWEST and len(aspects) + len(things) <= count else []
        headed = [*aspects, *(further := further[: max(0, count - len(aspects) - len(described))])]
    else:  # A library seldom treats the things in a respect of the model's, which then heads a stray sentence.
        described = things if not aspects or (count > FEWEST and len(aspects) + len(things) <= count) else []
        headed, further = aspects, further[: research.tuning.reports.spare_aspects] if described else []
    if not (headed or described):
        return []
    yield ev.Compared(things=tuple(things), aspects=(*aspects, *further), setting=setting)
    headings = [respect_heading(state, aspect) for aspect in headed]
    return [*headings, *((own_heading if headings else known_of)(state, thing) for thing in described)]


def _as_asked(thing: str, question: str) -> str:
    """With its article, which the model leaves off. It may also have completed the name."""
    return f"the {thing}" if ("the", "".join(words(thing)[:1])) in pairwise(words(question)) else thing


def tabulate(research: Research) -> Step[None]:
    """From the findings on each thing."""
    state = research.state
    if not state.compared or (state.table and not state.compared.things[0].endswith(state.table.rows[0].name)):
        return
    yield ev.Phase(name="compare")
    things, evidence = state.compared.things, cache(partial(_findings_on, research))
    columns = list(state.table.columns) if state.table else _columns(research, state.compared, evidence)
    if columns and not state.table:
        yield ev.Framed(
            columns=tuple(columns), rows=tuple(Subject(name=thing.removeprefix("the ")) for thing in things)
        )
    for column, aspect in enumerate(state.table.columns if state.table else ()):
        for row, thing in enumerate(things):
            if state.table and (row, column) not in state.table.cells:
                quotes = [quote for finding in evidence(thing, aspect) for quote in finding.quotes]
                # A respect that the model chose is seldom a single value, and a bare figure would mislead.
                is_asked = was_asked(research, aspect)
                claim = (yield from cell(research, thing, about(state, thing, aspect), quotes)) if is_asked else None
                # What the section states is not "not stated", though it may have no value to copy.
                found = evidence(thing, aspect)
                short = [claim] if claim else list(filter(state.is_a_statement, found))
                short = short or (yield from gists(research, found, 1, shown_as="finding", may_copy=True))
                yield ev.Filled(row=row, column=column, claim=next(iter([*short, *found]), None))
                yield from research.clock.tick(1)


def _columns(research: Research, compared: ev.Compared, evidence: Callable[[str, str], list[Claim]]) -> list[str]:
    """A respect in which one thing alone is known compares nothing. Nor does one without a section, if most of its
    cells would say what another's do."""
    state, columns, said = research.state, list[str](), set[Claim]()
    cells = {
        each: [found[0] for thing in compared.things if (found := evidence(thing, each))] for each in compared.aspects
    }
    headed = [aspect_of(state, n) for n in range(len(state.topics))]
    for aspect in sorted(
        cells, key=lambda aspect: (aspect not in headed, -len(cells[aspect]) * (aspect not in headed))
    ):
        is_wanted = aspect in headed or (
            len(columns) < FEWEST and 3 * len(set(cells[aspect]) - said) >= 2 * len(compared.things)
        )
        if len(cells[aspect]) > 1 and is_wanted:
            columns.append(aspect)
            said.update(cells[aspect])
    return columns


def _findings_on(research: Research, thing: str, aspect: str) -> list[Claim]:
    """Those of a respect's section: a topic sentence, and then the best on this thing alone. Or else any that
    mentions it."""
    state, subject = research.state, f"the {about(research.state, thing, aspect)}"
    own = [f for f in state.standing_findings() if thing in things_of(state, f.claim)]
    kept = [each.claim for each in own if aspect_of(state, state.rounds[each.round].topic) == aspect]
    if not kept:
        found = [each.claim for each in own if not state.is_a_statement(each.claim)]
        found = [claim for claim in found if touches(research, subject, claim.quotes[-1])]
        found = [claim for claim in found if mentions(research, claim.text, aspect)]
        return best_of(research, found, subject)[:FOR_A_CELL]
    best = sorted(best_of(research, kept), key=lambda c: (not state.is_a_statement(c), len(things_of(state, c))))
    return best[:FOR_A_CELL]


def left_open(state: RunState) -> list[str]:
    """What is known of the other things, and not of these."""
    return [each for section in state.sections for each in _left_open_in(state, section)]


def _left_open_in(state: RunState, section: WrittenSection) -> list[str]:
    if not (state.compared and (aspect := aspect_of(state, section.topic))):
        return []
    claims = [claim for paragraph in section.paragraphs for claim in paragraph if claim.verdict == "supported"]
    known = {thing for claim in claims for thing in things_of(state, claim)}
    # A thing's own section may have what a respect of the model's passed over.
    described = set() if coverage(aspect, state.question) else {thing_of(state, each.topic) for each in state.sections}
    return [about(state, thing, aspect) for thing in state.compared.things if known and thing not in known | described]
