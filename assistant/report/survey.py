"""What the sources hold, as far as a plan needs to know: a plan from the topic alone asks what none of them answers."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain

from assistant.report.belonging import Judge
from assistant.report.grouping import grouped
from assistant.report.searching import candidates, search
from assistant.run import events as ev
from assistant.run.types import Excerpt
from assistant.search.ranking import best_first
from assistant.steps.research import Research, Step
from assistant.steps.sift import helpfulness

FEWEST = 3  # Sections, if only to say what was looked for.


def survey(research: Research, question: str) -> Step[list[Excerpt]]:
    """A sentence for each theme of the best evidence, the commonest theme first."""
    state, most = research.state, research.tuning.reports.surveyed
    offered = yield from _offered(research, question)
    if state.options.guards_queries:  # The sub-questions will go to the web.
        offered = [each for each in offered if not state.sources[each.quotes[0].source].confidential]
    # Sections take turns, or one long paper would get a theme for each of its steps.
    sections = [(each.quotes[0].source, each.quotes[0].place, each.quotes[0].page) for each in offered]
    turns = sorted(range(len(offered)), key=lambda n: sections[:n].count(sections[n]))
    if len(best := [offered[n] for n in turns[: 3 * most]]) <= most:
        return best
    vectors = research.embedder.embed([f"{each.quotes[-1].place} {each.quotes[-1].text}" for each in best])
    themes = sorted(grouped(vectors, -(-len(best) // most)), key=len, reverse=True)
    return [best[own[best_first((vectors[own] @ vectors[own].mean(axis=0)).tolist())[0]]] for own in themes]


def titles(research: Research) -> list[str]:
    """Of the survey's best sources."""
    state = research.state
    sources = [state.sources[each.quotes[0].source] for round_ in state.rounds[:1] for each in round_.excerpts]
    shown = [source.title for source in sources if not (state.options.guards_queries and source.confidential)]
    return [] if research.tuning.is_weak else list(dict.fromkeys(shown))[: research.tuning.reports.surveyed]


def spare(research: Research) -> int:
    """How many more sections to propose than are wanted. The web has something on any, so none is tried there."""
    is_tried = "web" not in research.state.options.sources and not research.tuning.is_weak
    return research.tuning.reports.spare_topics if is_tried else 0


def evidenced(
    research: Research,
    queries: Mapping[str, Sequence[str]],
    most: int,
    fewest: int,
    question: str = "",
    subject: str = "",
) -> Step[list[str]]:
    """The first of the headings, each given with its queries, for which the sources have answers of their own.
    With a question, one of those must help to answer that too, or a section on another subject would pass."""
    tuning, kept, taken = research.tuning.reports, list[str](), set[str]()
    if not spare(research):
        return list(queries)[:most]
    judge = Judge(research, [])  # Proposals overlap, so none is held against another.
    # Among many sources, what only one can answer is that paper's question.
    has_many = bool(question) and len(titles(research)) == tuning.surveyed
    for heading in (yield from _broad_first(research, queries)) if has_many else queries:
        if len(kept) == most:
            break
        own = queries[heading]
        fresh, answers = list[Excerpt](), list[Excerpt]()
        for query in own:
            if len(answers) < tuning.fewest_sentences:
                offered = [each for each in (yield from _offered(research, query)) if each.quotes[-1].text not in taken]
                distinctive = sorted(offered, key=partial(judge.contrast, query), reverse=True)
                offered = list(dict.fromkeys(chain(*zip(offered, distinctive, strict=True))))
                fresh += (tried := offered[: tuning.tried_sentences // min(2, len(own))])
                wanted = len(answers) + -(-tuning.fewest_sentences // len(own))
                for each in tried:
                    is_heard = has_many and any(e.quotes[0].source == each.quotes[0].source for e in answers)
                    if len(answers) >= wanted or is_heard or (has_many and judge.is_elsewhere(subject, query, each)):
                        continue
                    if judge.belonging(query, each) >= tuning.belongs_from:
                        answers.append(each)
        if len(answers) < tuning.fewest_sentences:
            continue
        if not question or any(helpfulness(research, question, e.quotes[-1]) >= tuning.bears_from for e in fresh):
            kept.append(heading)
            taken.update(each.quotes[-1].text for each in answers)
    kept += [heading for heading in queries if heading not in kept][: max(0, min(fewest, most) - len(kept))]
    return [heading for heading in queries if heading in kept]


def _broad_first(research: Research, queries: Mapping[str, Sequence[str]]) -> Step[list[str]]:
    """A heading that was copied from a title finds nothing so good as that one source."""
    narrow, most = list[str](), research.tuning.reports.surveyed
    for heading, own in queries.items():
        best = (yield from _offered(research, own[0]))[:most]
        narrow += [heading] if len({each.quotes[0].source for each in best}) == 1 else []
    return sorted(queries, key=narrow.__contains__)


def _offered(research: Research, query: str) -> Step[list[Excerpt]]:
    return candidates(research, (yield from search(research, ev.Searched(thought="", query=query, purpose="overview"))))
