"""A brief or a full report: survey, plan, search, sort the evidence, write it up, cross-check, conclude."""

from assistant.language.identification import language_of
from assistant.language.text import is_whole_sentence
from assistant.models.bounded import as_text
from assistant.models.prompts import Task
from assistant.report.comparison import tabulate
from assistant.report.composing import compose
from assistant.report.evidence_table import carry_over
from assistant.report.guesses import Guess, borne_out, guess
from assistant.report.outline import Outline
from assistant.report.planning import plan
from assistant.report.searching import search
from assistant.report.sections import matters_of, questions_for, takes_the_rest, thing_of, was_asked, what_is
from assistant.report.writing import write_points
from assistant.run import events as ev
from assistant.run.state import RunState
from assistant.run.tuning import Size
from assistant.steps.conflicts import confirm, cross_examine
from assistant.steps.research import Research, Step

IN_ENGLISH = Task(
    "Translate the question into English.",
    (("鲱鱼为什么减少？", "Why are herring declining?"), ("Wie lang ist die Brücke?", "How long is the bridge?")),
)


def deep_research(research: Research) -> Step[None]:
    """Returns early if the plan is to be reviewed, and goes on from there when called again."""
    state, size = research.state, research.tuning.reports.size(research.state.options.depth)
    if state.phase is None and not state.awaits_review:
        yield from plan(research, size.topics)
    yield from research.clock.start(_units(state, size))
    if state.phase is None and state.options.review_plan:
        yield ev.Planned(topics=state.topics, awaiting_review=True)
        return
    if state.points is None and not state.sections:
        yield from _gather(research, size)
    if state.phase not in ("cross-check", "compare", "write"):
        yield ev.Phase(name="note")
        yield from write_points(research)
    if state.phase not in ("compare", "write"):
        yield ev.Phase(name="cross-check")
        yield from confirm(research)
        yield from cross_examine(research)
    yield from write_report(research)


def write_report(research: Research) -> Step[None]:
    """From the findings that stand."""
    if not research.state.sections:
        yield from carry_over(research)
        yield from tabulate(research)
    yield from compose(research)


def _units(state: RunState, size: Size) -> float:
    """What is left, in written sentences: each is also picked and summed up."""
    sentences = len(state.topics) * size.analysis + size.background + size.outlook
    cells = len(state.compared.things) * len(state.compared.aspects) if state.compared else 0
    whole = 1.8 * sentences + len(state.topics) * (7 if size.background else 3) + cells + 2
    return max(len(state.topics), whole - 1.5 * len(state.findings))


def _gather(research: Research, size: Size) -> Step[None]:
    state, topics, passages = research.state, range(len(research.state.topics)), research.tuning.reports.passages
    yield ev.Phase(name="search")
    for topic in topics:
        is_asked = matters_of(state, topic) and not takes_the_rest(state, topic)
        if size.background and is_asked and not (topic in state.supposed or state.chain(topic)):
            yield from _suppose(research, topic)
        for question in (questions := questions_for(state, topic)):
            if not (research.hurry.is_set() and any(map(state.chain, topics))):
                # A thing's own section has nothing else to draw on.
                is_whole = thing_of(state, topic) and question == questions[0]
                share = 2 * passages if is_whole else passages // min(3, len(questions))
                yield from _search(research, ev.Searched(thought="", query=question, topic=topic), share)
        yield from research.clock.tick(1)
    for thing in state.compared.things if state.compared and size.background and not research.hurry.is_set() else ():
        opening = ev.Searched(thought="", query=what_is(state, thing), purpose="overview")
        yield from search(research, opening, passages // 3)
    if size.outlook and not research.hurry.is_set():
        ahead = f"{research.transcript.question(None).rstrip('?？')} {research.transcript.wording.ahead}"
        yield from search(research, ev.Searched(thought="", query=ahead, purpose="outlook"), passages // 2)
    guesses = dict[Guess, int]()
    for topic in sorted(topics, key=lambda topic: takes_the_rest(state, topic)):
        for matter in matters_of(state, topic):
            if matter.aspect and not was_asked(research, matter.aspect):  # Such guesses seldom hold.
                continue
            most = size.analysis // (4 if matter.aspect else 2)
            held = yield from borne_out(research, matter, most, research.tuning.reports.misses, list(guesses))
            guesses |= dict.fromkeys(held, topic)
    yield ev.Phase(name="sort")
    outline = Outline(research, size)
    yield from outline.sort_all(guesses)
    for topic in [] if research.hurry.is_set() else outline.thin_topics():
        yield ev.Phase(name="gaps")
        # A guess at the answer has the words that a source would use, though it may be wrong.
        query = state.supposed.get(topic) or " ".join(map(research.transcript.question, (topic, None)))
        yield from search(research, ev.Searched(thought="", query=query, purpose="gap", topic=topic), passages // 2)
        yield from outline.fill(topic)
    yield ev.Outlined(points=tuple(outline.points()))


def _search(research: Research, opening: ev.Searched, passages: int) -> Step[None]:
    """Most that is written is in English, and keywords do not cross languages."""
    yield from search(research, opening, passages)
    if language_of(opening.query) != "en" and research.state.language != "en" and not research.tuning.is_weak:
        prompt = IN_ENGLISH.prompt(as_text(opening.query))
        if query := (yield from research.model.fill(prompt, research.budget.query, "query")):
            fewer = min(passages, research.tuning.reports.passages // 2)
            yield from search(research, opening.model_copy(update={"query": query}), fewer)


def _suppose(research: Research, topic: int) -> Step[None]:
    state, matters = research.state, matters_of(research.state, topic)
    text = "" if research.hurry.is_set() else (yield from guess(research, matters[0]))
    if is_whole_sentence(text) and text not in state.supposed.values():
        yield ev.Supposed(topic=topic, text=text)
