"""Splits a topic into sub-questions: those that the user asked, and then the model's that the sources can answer."""

from collections.abc import Sequence
from statistics import mode

from assistant.language.terms import UNSPACED_CHARACTER, coverage, terms
from assistant.language.text import is_whole_sentence, shorten
from assistant.models.bounded import as_text
from assistant.models.prompts import Task, in_language
from assistant.report.comparison import SEPARATOR, plan_comparison
from assistant.report.survey import FEWEST, evidenced, spare, survey, titles
from assistant.run import events as ev
from assistant.steps.prose import DANGLING
from assistant.steps.research import Research, Step
from assistant.steps.understand import split

# These set no question apart.
ASKING = (
    "affect effect impact change current main role process use used long term potential report explain describe "
    "overview know"
)
# The topic comes last, or the model gives a theme for each title whether or not that answers it.
THEMES = Task(
    "List the main answers to the topic, as an expert would: its ways, causes, effects or uses, in one to three words "
    "each, the most important first. Titles of sources may suggest some. Pass over those on other subjects.",
    (
        (
            """Sources:
- Salt taxes and the last Corvane kings
- The weavers' rising of 1611
- Corvane court music
- Debasement of the Corvane coinage, 1590-1620
- Unpaid regiments and the mutiny at Orlen
- Peasant leagues in the late Corvane south
Topic: Why did the Corvane dynasty fall?""",
            "Taxes and coinage; Revolts; Army; Foreign powers; Succession; Famine; Church; Trade",
        ),
        (
            """Sources:
- A zinc wax that seals pitted steel in one coat
- Aluminium anodes on the Halvik jetty: ten years on
- Frost cracking of two-part epoxy paints
- Impressed current for deep piles
- Ultrasonic gauging of wall loss by divers
Topic: How are steel piers protected from rust?""",
            "Coatings; Cathodic protection; Inspection; Alloys; Design; Repair; Cost; Limits",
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
    typical = yield from survey(research, question)
    research.clock.reset()
    if not (topics := (yield from plan_comparison(research, typical, count))):
        topics = [] if research.tuning.is_weak else (yield from split(research, question))
        if (wanted := count - len(topics)) > 0:
            proposed = yield from _proposed(research, topics, wanted + spare(research))
            queries = {heading: [topic] for heading, topic in proposed.items()}
            subject = common_subject(question, [*topics, *proposed.values()])
            headings = yield from evidenced(research, queries, wanted, FEWEST - len(topics), question, subject)
            topics += [proposed[heading] for heading in headings]
    yield ev.Planned(topics=tuple(covering(question, topics)))


def _proposed(research: Research, parts: list[str], count: int) -> Step[dict[str, str]]:
    """By their headings, which come first to keep them broad."""
    question, lines, proposed = research.transcript.question(None), list[str](), dict[str, str]()
    request, themes = f"Topic: {question}{in_language(research.state.language)}", (yield from _themes(research))
    while len(proposed) < count and len(lines) < count + research.tuning.reports.spare_attempts:
        reply = "".join(f"{n}. {line}\n" for n, line in enumerate(lines, 1)) + f"{len(lines) + 1}."
        prompt, opening = PLAN.prompt(request, reply), f" {themes.pop(0)}:" if themes else ""
        lines += [(yield from research.model.fill(prompt, research.budget.query, "thought", opening))]
        heading, _, topic = (each.strip() for each in lines[-1].replace("：", ": ").rpartition(": "))
        is_apt = is_whole_sentence(topic) and not (DANGLING.match(topic) or PLAN.leaks_into(topic, request))
        earlier = [*parts, *proposed.values()]
        is_new = set(terms(heading)) - set(terms(ASKING)) and not coverage(heading, " ".join([*proposed, *earlier]))
        if is_apt and (is_new or _is_distinct(topic, earlier, question)):
            proposed.setdefault(heading.lower().replace(";", ",") or topic, topic)
    return proposed


def _themes(research: Research) -> Step[list[str]]:
    """From the sources' titles. Shown those while it words a question, the model would ask after a single paper."""
    if not (listed := "".join(f"\n- {as_text(shorten(title, 110))}" for title in titles(research))):
        return []
    request = f"Sources:{listed}\nTopic: {research.transcript.question(None)}{in_language(research.state.language)}"
    line = yield from research.model.fill(THEMES.prompt(request), research.budget.query, "thought", one_sentence=False)
    # The last may have been cut short.
    return [theme for each in dict.fromkeys(SEPARATOR.split(line)[:-1]) if (theme := each.strip())]


def covering(question: str, topics: list[str]) -> list[str]:
    """A plan that leaves out something that was asked gets the question itself as a section."""
    # A Chinese term is a pair of characters, which any change of order breaks.
    units = UNSPACED_CHARACTER.findall if UNSPACED_CHARACTER.search(question) else terms
    left_out = set(units(question)) - set(units(" ".join([ASKING, *topics])))
    is_whole = topics and 3 * len(left_out) <= len(set(units(question)))
    return topics if is_whole else [question, *topics]


def common_subject(question: str, topics: Sequence[str]) -> str:
    """The words of the question that over two thirds of the sections repeat, as most of them word it."""
    asked = set(terms(question)) - set(terms(ASKING))
    shared = {term for term in asked if 3 * sum(term in terms(topic) for topic in topics) > 2 * len(topics)}
    kept = ([word.strip("?,") for word in topic.split() if shared & set(terms(word))] for topic in topics)
    return mode(" ".join(each) for each in kept) if len(topics) > 1 else ""


def _is_distinct(topic: str, earlier: list[str], question: str) -> bool:
    """Whether it takes up a word of the question that no other has, or half of what it adds to it is new."""
    asked, taken = set(terms(question)) - set(terms(ASKING)), set(terms(" ".join(earlier)))
    own = set(terms(topic)) - set(terms(f"{question} {ASKING}"))
    return bool(set(terms(topic)) & asked - taken) or 0 < len(own) <= 2 * len(own - taken)
