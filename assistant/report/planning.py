"""Splits a topic into sub-questions: those that the user asked, and then the model's that the sources can answer."""

from typing import Literal

import regex

from assistant.language.terms import UNSPACED_CHARACTER, terms
from assistant.language.text import is_whole_sentence, shorten
from assistant.models.prompts import Task, in_language
from assistant.report.belonging import LIMITATIONS
from assistant.report.comparison import FEWEST, plan_comparison
from assistant.report.importance import shown
from assistant.report.review import is_a_review
from assistant.report.scope import setting_of
from assistant.report.sections import limitations, the_rest
from assistant.report.studies import Studies
from assistant.report.survey import evidenced, key_sentences, survey
from assistant.run import events as ev
from assistant.run.state import SearchRound
from assistant.steps.prose import DANGLING
from assistant.steps.research import Research, Step
from assistant.steps.understand import split

Rest = Literal["first", "last"] | None  # The section that takes what the themes leave.
SHOWN = 18  # Sentences, from which the themes are named.
# These set no question apart.
ASKING = (
    "affect effect impact change current main role process use used long term potential report explain describe "
    "overview know"
)
THEMES = Task(
    "Group the findings into a few broad themes, and name each in one to three general words. Each theme covers "
    "several findings.",
    (
        (
            """Findings:
- We show that the coating ZinWax protects steel piers for 30 years.
- Epoxy coatings crack after a decade.
- Coatings protect steel piers more cheaply than anodes do.
- Tar seeps from coated piers and kills mussels.
- Recoating a pier costs $90,000.
- Zinc from coatings builds up in crabs.
Topic: How do coatings protect steel piers?""",
            "Three themes: durability; cost; pollution",
        ),
    ),
)
# Its examples are far apart, because a single one draws every plan towards its own subject.
PLAN = Task(
    "Plan the sections of a report that answers the topic. Give each a short heading and a broad question that several "
    "sources can answer. Each section gives one part of the answer, the most important first, and none is background. "
    "Cover every part of the topic as it is asked. Ask for no single fact.",
    (
        (
            "Topic: Why did the Corvane dynasty fall?",
            """1. Taxes and coinage: How did taxes and coinage weaken the Corvane dynasty?
2. Revolts: Which revolts did the Corvane dynasty face?
3. Army: What part did the army play in the Corvane collapse?
4. Foreign powers: How did other states hasten the Corvane collapse?
5. Succession: How did quarrels over the throne weaken the Corvane dynasty?
6. Famine: What did failed harvests do to Corvane rule?
7. Church: Why did the church turn against the Corvane rulers?""",
        ),
        (
            "Topic: brill syndrome, its causes and how to prevent it",
            """1. Infection: Which infections cause Brill syndrome?
2. Vaccines: How well do vaccines prevent Brill syndrome?
3. Genes: What part do genes play in Brill syndrome?
4. Diet: How does diet change the risk of Brill syndrome?
5. Screening: What can screening do against Brill syndrome?
6. Policy: Which public policies have reduced Brill syndrome?
7. Obstacles: What makes Brill syndrome hard to prevent?""",
        ),
    ),
)


def plan(research: Research, count: int) -> Step[None]:
    question = research.transcript.question(None)
    found = yield from survey(research)
    research.clock.reset()
    themes = dict[str, str]()
    if not (topics := (yield from plan_comparison(research, found, count))):
        topics = [] if research.tuning.is_weak else (yield from split(research, question))
        # The parts of a question take all that answers it, and are enough for a brief.
        if len(topics) < count and (count > FEWEST or not topics):
            headings, rest = yield from _themes(research, found, topics, count)
            topics += [question] if rest == "first" else []
            ends = {limitations(research.state): LIMITATIONS} if rest == "first" and count > FEWEST else {}
            room = count - len(topics) - len(ends) - (rest == "last")
            themes = (yield from _proposed(research, headings, topics, room)) | ends
            topics += themes
            if rest == "last" and topics and covering(question, topics) == topics:
                topics.append(the_rest(research.state))
    topics = covering(question, topics, setting_of(research.state))
    yield ev.Planned(topics=tuple(topics), themes=tuple(themes.items()))


def _proposed(research: Research, headings: list[str], parts: list[str], count: int) -> Step[dict[str, str]]:
    """Each with a heading, which keeps it broad. A library is asked only what the survey has seen it answer, but
    the web has something on any question."""
    question, lines, proposed = research.transcript.question(None), list[str](), dict[str, str]()
    request = f"Topic: {question}{in_language(research.state.language)}"
    is_open = "web" in research.state.options.sources or not (headings or parts)
    attempts = count + research.tuning.reports.spare_attempts if is_open else len(headings)
    while len(proposed) < count and len(lines) < attempts:
        reply = "".join(f"{n}. {line}\n" for n, line in enumerate(lines, 1)) + f"{len(lines) + 1}."
        prompt, opening = PLAN.prompt(request, reply), f" {headings.pop(0)}:" if headings else ""
        lines += [(yield from research.model.fill(prompt, research.budget.query, "thought", opening))]
        heading, _, topic = (each.strip() for each in lines[-1].replace("：", ": ").rpartition(": "))
        is_apt = is_whole_sentence(topic) and not (DANGLING.match(topic) or PLAN.leaks_into(topic, request))
        is_taken = heading and heading.lower() in proposed.values()
        if is_apt and not is_taken and _is_distinct(topic, [*parts, *proposed], question):
            proposed[topic] = heading.lower()
    return proposed


def _themes(research: Research, found: SearchRound, parts: list[str], count: int) -> Step[tuple[list[str], Rest]]:
    """Of the sentences that matter most. Shown those while it words a question, the model would ask after one paper."""
    question, is_full = research.transcript.question(None), count > FEWEST
    if is_a_review(research, Studies(research, [found])):
        # The model's themes of papers overlap, and take their papers from the user's own questions.
        return [], None if parts else "first"
    if research.tuning.is_weak or not (key := (yield from key_sentences(research, found, count))):
        return [], "last" if is_full and not parts else None
    if parts and len(key) < SHOWN:  # Themes would leave the user's own questions with too little.
        return [], None
    listed = "".join(f"\n- {shorten(shown(research, quote), 150)}" for quote in key[:SHOWN])
    request = f"Findings:{listed}\nTopic: {question}{in_language(research.state.language)}"
    asked = set(terms(" ".join([question, ASKING, *parts])))

    def named(opening: str) -> Step[list[str]]:
        line = yield from research.model.fill(THEMES.prompt(request, opening), research.budget.query, "thought")
        themes = dict.fromkeys(each.strip(" .。").removeprefix("and ") for each in regex.split("[,;，；、]", line))
        return [theme for theme in themes if set(terms(theme)) - asked]

    narrow, share = evidenced(research, (yield from named("Six themes:")), key) if is_full else ([], 0)
    if parts or 2 * share >= 1:
        return narrow, None if parts else "last"
    # Where each narrow theme has a sentence or two, a few broad ones take them all.
    return (yield from named("Three broad themes:")), None


def covering(question: str, topics: list[str], setting: str = "") -> list[str]:
    """A plan that leaves out something that was asked gets the question itself as a section. A comparison's setting
    holds for every section."""
    # A Chinese term is a pair of characters, which any change of order breaks.
    units = UNSPACED_CHARACTER.findall if UNSPACED_CHARACTER.search(question) else terms
    left_out = set(units(question)) - set(units(" ".join([ASKING, setting, *topics])))
    is_whole = topics and 3 * len(left_out) <= len(set(units(question)))
    return topics if is_whole else [question, *topics]


def _is_distinct(topic: str, earlier: list[str], question: str) -> bool:
    """Whether it takes up a word of the question that no other has, or half of what it adds to it is new."""
    asked, taken = set(terms(question)) - set(terms(ASKING)), set(terms(" ".join(earlier)))
    own = set(terms(topic)) - set(terms(f"{question} {ASKING}"))
    return bool(set(terms(topic)) & asked - taken) or 0 < len(own) <= 2 * len(own - taken)
