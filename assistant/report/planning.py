"""Splits a topic into sub-questions: those that the user asked, and then the model's that the sources can answer."""

from assistant.language.terms import UNSPACED_CHARACTER, coverage, terms
from assistant.language.text import is_whole_sentence, shorten
from assistant.models.bounded import as_text
from assistant.models.prompts import Task, in_language
from assistant.report.comparison import plan_comparison
from assistant.report.survey import FEWEST, evidenced, spare, survey, titles
from assistant.run import events as ev
from assistant.steps.prose import DANGLING
from assistant.steps.research import Research, Step
from assistant.steps.understand import split

# These set no question apart.
ASKING = "affect effect impact change current main role long term potential report explain describe overview know"
# Its examples are far apart, because a single one draws every plan towards its own subject.
PLAN = Task(
    "Plan the sections of a report that answers the topic. Give each a short heading and a broad question that several "
    "sources can answer. Each section gives one part of the answer, the most important first, and none is background. "
    "Cover every part of the topic as it is asked. Ask for no single fact. Where titles of sources are given, begin "
    "with the themes that they share, and pass over those on other subjects.",
    (
        (
            """Topic: Why did the Corvane dynasty fall?
Sources:
- Salt taxes and the last Corvane kings
- The weavers' rising of 1611
- Corvane court music
- Debasement of the Corvane coinage, 1590-1620
- Unpaid regiments and the mutiny at Orlen
- Peasant leagues in the late Corvane south""",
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
            headings = yield from evidenced(research, queries, wanted, FEWEST - len(topics), question)
            topics += [proposed[heading] for heading in headings]
    yield ev.Planned(topics=tuple(covering(question, topics)))


def _proposed(research: Research, parts: list[str], count: int) -> Step[dict[str, str]]:
    """By their headings, which come first to keep them broad. The model is shown the sources' titles alone: it would
    ask after each of their sentences, whether or not that answers the user."""
    question, lines, proposed = research.transcript.question(None), list[str](), dict[str, str]()
    listed = "".join(f"\n- {as_text(shorten(title, 110))}" for title in titles(research))
    request = f"Topic: {question}" + (listed and f"\nSources:{listed}") + in_language(research.state.language)
    while len(proposed) < count and len(lines) < count + research.tuning.reports.spare_attempts:
        reply = "".join(f"{n}. {line}\n" for n, line in enumerate(lines, 1)) + f"{len(lines) + 1}."
        lines += [(yield from research.model.fill(PLAN.prompt(request, reply), research.budget.query, "thought"))]
        heading, _, topic = (each.strip() for each in lines[-1].replace("：", ": ").rpartition(": "))
        is_apt = is_whole_sentence(topic) and not (DANGLING.match(topic) or PLAN.leaks_into(topic, request))
        earlier = [*parts, *proposed.values()]
        is_new = terms(heading) and not coverage(heading, " ".join([*proposed, *earlier]))
        if is_apt and (is_new or _is_distinct(topic, earlier, question)):
            proposed.setdefault(heading.lower().replace(";", ",") or topic, topic)
    return proposed


def covering(question: str, topics: list[str]) -> list[str]:
    """A plan that leaves out something that was asked gets the question itself as a section."""
    # A Chinese term is a pair of characters, which any change of order breaks.
    units = UNSPACED_CHARACTER.findall if UNSPACED_CHARACTER.search(question) else terms
    left_out = set(units(question)) - set(units(" ".join([ASKING, *topics])))
    is_whole = topics and 3 * len(left_out) <= len(set(units(question)))
    return topics if is_whole else [question, *topics]


def _is_distinct(topic: str, earlier: list[str], question: str) -> bool:
    """Whether it takes up a word of the question that no other has, or most of what it adds to it is new."""
    asked, taken = set(terms(question)) - set(terms(ASKING)), set(terms(" ".join(earlier)))
    own = set(terms(topic)) - set(terms(f"{question} {ASKING}"))
    return bool(set(terms(topic)) & asked - taken) or 2 * len(own & taken) < len(own)
