"""Splits a topic into sub-questions: those that the user asked, and then what the sources show to belong to it."""

from assistant.language.terms import UNSPACED_CHARACTER, coverage, terms
from assistant.language.text import is_whole_sentence, shorten
from assistant.models.bounded import as_text
from assistant.models.prompts import Task, in_language
from assistant.report.comparison import plan_comparison
from assistant.report.grouping import grouped
from assistant.report.searching import candidates, search
from assistant.report.sorting import headings_of
from assistant.run import events as ev
from assistant.run.state import SearchRound
from assistant.search.passages import library_passage
from assistant.steps.prose import without_pointers
from assistant.steps.research import Research, Step
from assistant.steps.understand import split

# These set no question apart.
ASKING = "affect effect impact change current main role long term potential report explain describe overview know"
# Its examples are far apart, because a single one draws every plan towards its own subject.
PLAN = Task(
    "Plan the sections of a report on the topic. Give each a short heading and a broad question that several sources "
    "can answer, and that helps to answer the topic. First cover every part of the topic as it is asked, then its "
    "other sides, as far as the sources speak of them. Ask for no single fact.",
    (
        (
            "Topic: Why did the Corvane dynasty fall?\nThe sources say:\n"
            "- The salt miners rose against the Corvane rulers in 1611.\n"
            "- (Debts) By 1620 the crown owed ten years of revenue to foreign banks.\n"
            "- In 1622, 40% of the army had gone unpaid for a year.",
            """1. Finances: What weakened the finances of the Corvane dynasty?
2. Revolts: Which revolts did the Corvane dynasty face?
3. Army: What part did the army play in the Corvane collapse?
4. Foreign powers: How did other states hasten the Corvane collapse?
5. Government: How was the Corvane dynasty governed?
6. Aftermath: What replaced the Corvane dynasty?""",
        ),
        (
            "Topic: brill syndrome, its causes and how to prevent it\nThe sources say:\n"
            "- Two doses of the Calder vaccine protected 80% of children.\n"
            "- A 2019 survey found the syndrome rarer among those who eat little salt.\n"
            "- (Law) Screening, though costly, is now required in several countries.",
            """1. Causes: What causes Brill syndrome?
2. Vaccines: How well do vaccines prevent Brill syndrome?
3. Diet: How does diet change the risk of Brill syndrome?
4. Screening: What can screening do against Brill syndrome?
5. Policy: Which public policies have reduced Brill syndrome?
6. Obstacles: What makes Brill syndrome hard to prevent?""",
        ),
    ),
)
PLAN_FROM_SECTIONS = Task(
    PLAN.system,
    (
        (
            "Topic: How is remote work changing cities?\nThe sources' sections: What telework is; History; "
            "Office rent; Commuting; Equipment; Housing market; Property tax; Shops; Zoning; About the authors",
            """1. Office rents: How does remote work affect office rents?
2. Commuting: How does remote work change commuting?
3. Housing: How has remote work moved house prices?
4. Shops: What has remote work done to city shops?
5. Taxes: What does remote work mean for city tax revenue?
6. Policy: How are city councils responding to remote work?""",
        ),
    ),
)


def plan(research: Research, count: int) -> Step[None]:
    """Planned from the topic alone, a report asks what no source answers. So the sources are surveyed first."""
    state, question = research.state, research.transcript.question(None)
    overview = yield from search(research, ev.Searched(thought="", query=question, purpose="overview"))
    headings = _headings(research, overview)
    is_sectioned = len(headings) >= research.tuning.reports.full.topics
    task = PLAN_FROM_SECTIONS if is_sectioned else PLAN
    survey = f"\nThe sources' sections: {'; '.join(headings)}" if is_sectioned else _survey(research, overview)
    research.clock.reset()
    request = f"Topic: {question}{survey}{in_language(state.language)}"
    topics = yield from plan_comparison(research, request, count)
    if not topics:
        topics = [] if research.tuning.is_weak else (yield from split(research, question))
        yield from _fill_up(research, task, request, topics, count)
    yield ev.Planned(topics=tuple(covering(question, topics)))


def covering(question: str, topics: list[str]) -> list[str]:
    """A plan that leaves out something that was asked gets the question itself as a section."""
    # A Chinese term is a pair of characters, which any change of order breaks.
    units = UNSPACED_CHARACTER.findall if UNSPACED_CHARACTER.search(question) else terms
    left_out = set(units(question)) - set(units(" ".join([ASKING, *topics])))
    is_whole = topics and 3 * len(left_out) <= len(set(units(question)))
    return topics if is_whole else [question, *topics]


def _fill_up(research: Research, task: Task, request: str, topics: list[str], count: int) -> Step[None]:
    """The heading that comes first keeps the question broad."""
    question = research.state.question
    listed = [f"{heading}: {topic}" for heading, topic in zip(headings_of(research, topics), topics, strict=True)]
    for _ in range(count + research.tuning.reports.spare_attempts):
        if len(topics) >= count:
            return
        reply = "".join(f"{number}. {line}\n" for number, line in enumerate(listed, 1)) + f"{len(listed) + 1}."
        listed.append((yield from research.model.fill(task.prompt(request, reply), research.budget.query, "thought")))
        topic = listed[-1].replace("：", ": ").split(": ", 1)[-1].strip()
        is_apt = is_whole_sentence(topic) and coverage(topic, request) > 0 and not task.leaks_into(topic, request)
        if is_apt and _is_distinct(topic, topics, question):
            topics.append(topic)
            yield ev.Planned(topics=tuple(topics))


def _is_distinct(topic: str, earlier: list[str], question: str) -> bool:
    """Whether it takes up a word of the question that no other has, or most of what it adds to it is new."""
    asked, taken = set(terms(question)) - set(terms(ASKING)), set(terms(" ".join(earlier)))
    own = set(terms(topic)) - set(terms(f"{question} {ASKING}"))
    return bool(set(terms(topic)) & asked - taken) or 2 * len(own & taken) < len(own)


def _survey(research: Research, overview: SearchRound) -> str:
    """The most typical sentence of each cluster of them, the largest cluster first."""
    state, most = research.state, research.tuning.reports.surveyed
    offered = [excerpt.quotes[-1] for excerpt in candidates(research, overview)]
    # One long paper would otherwise get a section for each of its steps.
    share = max(2, 2 * most // max(1, len({quote.source for quote in offered})))
    quotes = [q for n, q in enumerate(offered) if sum(other.source == q.source for other in offered[:n]) < share]
    if state.options.guards_queries:  # The sub-questions will go to the web.
        quotes = [quote for quote in quotes if not state.sources[quote.source].confidential]
    if not (quotes := quotes[: 4 * most]):
        return ""
    vectors = research.embedder.embed([quote.text for quote in quotes])
    clusters = sorted(grouped(vectors, -(-len(quotes) // most)), key=len, reverse=True)
    typical = (cluster[int((vectors[cluster] @ vectors[cluster].mean(axis=0)).argmax())] for cluster in clusters)
    lines = (as_text(shorten(without_pointers(quotes[n].text), 180)) for n in typical)
    return "\nThe sources say:" + "".join(f"\n- {line}" for line in lines)


def _headings(research: Research, overview: SearchRound) -> list[str]:
    """Of the library's documents that speak to the topic. Few of their sections name it, and so few were found."""
    state, tuning = research.state, research.tuning
    apt = {state.sources[q.source].url for q in overview.relevant}
    passages = map(library_passage, research.evidence.hits(overview.query, tuning.reports.passages))
    headings = dict.fromkeys(
        shorten(as_text(passage.heading), 40)
        for passage in passages
        if passage.heading and passage.source.url in apt
        if not (state.options.guards_queries and passage.source.confidential)
    )
    return list(headings)[: 2 * tuning.reports.surveyed]
