"""A report that compares: a section for each respect, with a paragraph for each thing, and a table of both. Where
there is room, each thing has a section too, since sources seldom treat all things in the same respects."""

from collections.abc import Sequence
from functools import cache
from itertools import islice

import regex

from assistant.language.terms import coverage, holds_phrase, repeats, terms
from assistant.language.text import shorten
from assistant.language.translation import Message, translator
from assistant.models.bounded import as_text
from assistant.models.prompts import Task, in_language
from assistant.report.belonging import aboutness, best_of
from assistant.report.cells import cell
from assistant.report.openings import answers, opening_for, own_quotes
from assistant.report.setting import whole_setting
from assistant.report.survey import FEWEST, evidenced, spare
from assistant.report.synthesis import digest
from assistant.report.things import subjects_of, things_in
from assistant.run import events as ev
from assistant.run.state import RunState, WrittenSection
from assistant.run.types import Claim, Excerpt, Subject
from assistant.steps.prose import without_pointers
from assistant.steps.research import Research, Step
from assistant.steps.understand import form_of

COMPARED_TOKENS = 36  # For one list.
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
)
# Apart, since an example in Chinese makes the model name things in Chinese whatever it was asked in.
COMPARE_IN_CHINESE = Task(
    COMPARE.system,
    (
        *COMPARE.examples,
        (
            "Topic: 比较冷焊和热焊的强度\nThe sources say:\n- 冷焊不需要加热，设备便宜。\nWrite in Chinese.",
            "Things: 冷焊; 热焊\nSetting: none\nAsked: 强度\nFurther: 成本; 原理; 用途; 安全性; 速度; 局限",
        ),
    ),
)


def plan_comparison(research: Research, typical: Sequence[Excerpt], count: int) -> Step[list[str]]:
    """No sub-questions, unless the topic compares things."""
    state, question = research.state, research.transcript.question(None)
    if form_of(research, question) not in ("comparison", "choice"):
        return []
    said = "".join(f"\n- {as_text(shorten(without_pointers(each.quotes[-1].text), 150))}" for each in typical[:NAMING])
    reply = ""

    def listed(label: str, sources: str = "") -> Step[list[str]]:
        nonlocal reply
        request = f"Topic: {question}{sources}{in_language(state.language)}"
        prompt = (COMPARE_IN_CHINESE if state.language == "zh" else COMPARE).prompt(request, f"{reply}{label}:")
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
    queries = {
        aspect: [about(state, _set(state, thing, setting), aspect) for thing in things]
        for aspect in further[: wanted + spare(research)]
    }
    further = yield from evidenced(research, queries, wanted, FEWEST - len(aspects) - len(described))
    if not (aspects or described or further):
        return []
    yield ev.Compared(things=tuple(things), aspects=(*aspects, *further), setting=setting)
    headings = [_heading(state, aspect) for aspect in (*aspects, *further)]
    return [*headings, *(_own_heading(state, thing) if headings else _known_of(state, thing) for thing in described)]


def _as_asked(thing: str, question: str) -> str:
    """With its article, which the model leaves off."""
    return f"the {thing}" if f" the {thing.lower()}" in f" {question.lower()}" else thing


def questions_for(state: RunState, topic: int) -> list[str]:
    """What is searched for a section: a question about each thing, or else its own."""
    if state.compared and (thing := thing_of(state, topic)):
        return [known_of(state, thing)]
    if not (state.compared and (aspect := aspect_of(state, topic))):
        return [state.topics[topic]]
    return [about(state, _set(state, thing, state.compared.setting), aspect) for thing in state.compared.things]


def known_of(state: RunState, thing: str) -> str:
    return _known_of(state, _set(state, thing, state.compared.setting if state.compared else ""))


def was_asked(research: Research, aspect: str) -> bool:
    """Whether the user named this respect, and not the model."""
    return coverage(aspect, research.state.question) > research.tuning.overlap.related


def tabulate(research: Research) -> Step[None]:
    """From the findings on each thing."""
    state = research.state
    if not state.compared or (state.table and not state.compared.things[0].endswith(state.table.rows[0].name)):
        return
    yield ev.Phase(name="compare")
    things, topics = state.compared.things, {aspect_of(state, n): n for n in range(len(state.topics))}

    evidence = cache(lambda thing, aspect: _findings_on(research, thing, aspect, topics[aspect]))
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
                for finding in evidence(thing, aspect):
                    claim = claim or (yield from digest(research, [finding], 1, shown_as="finding", may_copy=True))
                yield ev.Filled(row=row, column=column, claim=claim or next(iter(evidence(thing, aspect)), None))
                yield from research.clock.tick(1)


def _findings_on(research: Research, thing: str, aspect: str, topic: int) -> list[Claim]:
    """Those of the respect's section that say how it stands with this thing: the best first, and those on this thing
    alone before all."""
    state, tuning, question = research.state, research.tuning.reports, about(research.state, thing, aspect)

    def named(claim: Claim) -> tuple[str, ...]:
        return things_in(state, " ".join(q.text for q in claim.quotes), state.sources[claim.sources[0]].name)

    def is_apt(claim: Claim) -> bool:
        quotes = own_quotes(claim)
        if aboutness(research, f"the {question}", quotes[-1]) >= tuning.about_from:
            return True
        return not opening_for(research, question) or answers(research, question, quotes) >= tuning.answers_from

    kept = [f for f in state.findings if f.claim.holds and not f.withdrawn and thing in named(f.claim)]
    own = best_of(research, [f.claim for f in kept if state.rounds[f.round].topic == topic])
    ordered = sorted(own, key=lambda claim: (thing not in subjects_of(state, claim.text), len(named(claim))))
    return list(islice(filter(is_apt, ordered), FOR_A_CELL))


def left_open(state: RunState) -> list[str]:
    """What is known of the other things, and not of these."""
    return [each for section in state.sections for each in _left_open_in(state, section)]


def _left_open_in(state: RunState, section: WrittenSection) -> list[str]:
    if not (state.compared and (aspect := aspect_of(state, section.topic))):
        return []
    quotes = [quote for paragraph in section.paragraphs for claim in paragraph for quote in claim.quotes]
    if state.table and aspect in state.table.columns:
        column = state.table.columns.index(aspect)
        quotes += [q for (_, at), cell in state.table.cells.items() if cell and at == column for q in cell.quotes]
    known = {thing for quote in quotes for thing in things_in(state, quote.text, state.sources[quote.source].name)}
    return [about(state, thing, aspect) for thing in state.compared.things if known and thing not in known]


def aspect_of(state: RunState, topic: int | None) -> str:
    """Empty for a sub-question that the user wrote."""
    aspects = state.compared.aspects if state.compared else ()
    return next((aspect for aspect in aspects if _heading(state, aspect) == state.question_of(topic)), "")


def thing_of(state: RunState, topic: int | None) -> str:
    """The one that has this section to itself. A stored plan may word it as its search is worded."""
    if not state.compared or topic is None:
        return ""
    headings = (_own_heading, _known_of, known_of)
    headed = {heading(state, thing): thing for thing in state.compared.things for heading in headings}
    return headed.get(state.question_of(topic), "")


def _own_heading(state: RunState, thing: str) -> str:
    return translator(state.language)(Message("What else is known of {}?", thing))


def _known_of(state: RunState, subject: str) -> str:
    return translator(state.language)(Message("What is known of {}?", subject))


def _set(state: RunState, thing: str, setting: str) -> str:
    return f"{thing}（{setting}）" if setting and state.language == "zh" else f"{thing} {setting}".strip()


def _heading(state: RunState, aspect: str) -> str:
    *others, last = state.compared.things if state.compared else ("",)
    listed = Message("{} and {}", ("、" if state.language == "zh" else ", ").join(others), last)
    return translator(state.language)(Message("How do {} compare in {}?", listed, aspect))


def about(state: RunState, thing: str, aspect: str) -> str:
    return translator(state.language)(Message("{1} of {0}", thing, aspect))


def what_is(state: RunState, thing: str) -> str:
    return translator(state.language)(Message("What is meant by {}?", thing))
