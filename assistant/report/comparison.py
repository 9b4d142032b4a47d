"""A report that compares: a section for each respect, with a paragraph for each thing, and a table of both. Where
there is room, each thing has a section too, since sources seldom treat all things in the same respects."""

from functools import cache

import regex

from assistant.language.terms import coverage, holds_phrase, repeats, terms
from assistant.language.text import shorten
from assistant.models.bounded import as_text
from assistant.models.prompts import Task, in_language
from assistant.report.cells import cell
from assistant.report.gists import gists
from assistant.report.importance import best_of
from assistant.report.scope import aboutness, whole_setting
from assistant.report.sections import (
    Matter,
    about,
    aspect_of,
    in_setting,
    own_heading,
    respect_heading,
    thing_of,
    was_asked,
    what_is_known,
)
from assistant.report.survey import comparable, typical
from assistant.report.things import things_of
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
    described = things if count > FEWEST and len(aspects) + len(things) <= count else []
    wanted = max(0, count - len(aspects) - len(described))
    further = yield from _evidenced(research, further, things, setting, wanted, FEWEST - len(aspects) - len(described))
    if not (aspects or described or further):
        return []
    yield ev.Compared(things=tuple(things), aspects=(*aspects, *further), setting=setting)
    headings = [respect_heading(state, aspect) for aspect in (*aspects, *further)]
    return [*headings, *(own_heading(state, thing) if headings else what_is_known(state, thing) for thing in described)]


def _evidenced(
    research: Research, aspects: list[str], things: list[str], setting: str, most: int, fewest: int
) -> Step[list[str]]:
    """The first respects in which a library has something to compare. The web has something on any."""
    state, kept = research.state, list[str]()
    if "web" in state.options.sources or research.tuning.is_weak or state.language != "en":
        return aspects[:most]
    for aspect in aspects[: most + research.tuning.reports.spare_aspects]:
        matters = [Matter(in_setting(state, thing, setting), thing, aspect) for thing in things]
        if len(kept) < most and (yield from comparable(research, matters)):
            kept.append(aspect)
    kept += [aspect for aspect in aspects if aspect not in kept][: max(0, min(fewest, most) - len(kept))]
    return [aspect for aspect in aspects if aspect in kept]


def _as_asked(thing: str, question: str) -> str:
    """With its article, which the model leaves off."""
    return f"the {thing}" if f" the {thing.lower()}" in f" {question.lower()}" else thing


def tabulate(research: Research) -> Step[None]:
    """From the findings on each thing."""
    state = research.state
    if not state.compared or (state.table and not state.compared.things[0].endswith(state.table.rows[0].name)):
        return
    yield ev.Phase(name="compare")
    things, topics = state.compared.things, {aspect_of(state, n): n for n in range(len(state.topics))}

    evidence = cache(lambda thing, aspect: _findings_on(research, thing, topics[aspect]))
    # A respect in which one thing alone is known compares nothing.
    columns = [aspect for aspect in topics if aspect and sum(bool(evidence(thing, aspect)) for thing in things) > 1]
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


def _findings_on(research: Research, thing: str, topic: int) -> list[Claim]:
    """Those of a respect's section, or else any that is plainly about it. A topic sentence comes first, and then the
    best of those on this thing alone."""
    state, plainly = research.state, research.tuning.reports.about_from
    own = [f for f in state.standing_findings() if thing in things_of(state, f.claim)]
    subject = f"the {about(state, thing, aspect_of(state, topic))}"
    kept = [each.claim for each in own if each in state.kept_findings(topic)]
    kept = kept or [each.claim for each in own if aboutness(research, subject, each.claim.quotes[-1]) >= plainly]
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
