"""What the sources hold, as far as a plan needs to know: a plan from the topic alone asks what none of them answers."""

from collections.abc import Sequence
from itertools import islice

from assistant.report.grouping import grouped
from assistant.report.importance import importance, standing
from assistant.report.scope import Scope, aboutness
from assistant.report.searching import candidates, promising, search
from assistant.run import events as ev
from assistant.run.state import SearchRound
from assistant.run.types import Excerpt, Quote
from assistant.search.ranking import best_first
from assistant.steps.research import Research, Step


def survey(research: Research) -> Step[SearchRound]:
    opening = ev.Searched(thought="", query=research.transcript.question(None), purpose="overview")
    passages = research.tuning.reports.passages * (3 if research.state.options.depth == "deep" else 1)
    return (yield from search(research, opening, passages, is_whole=True))


def typical(research: Research, round_: SearchRound) -> list[Excerpt]:
    """A sentence for each theme of the best evidence, the commonest theme first."""
    most = research.tuning.reports.surveyed
    offered = [each for each in candidates(research, round_) if _may_be_shown(research, each)]
    # Sections take turns, or one long paper would get a theme for each of its steps.
    sections = [(each.quotes[0].source, each.quotes[0].place, each.quotes[0].page) for each in offered]
    turns = sorted(range(len(offered)), key=lambda n: sections[:n].count(sections[n]))
    if len(best := [offered[n] for n in turns[: 3 * most]]) <= most:
        return best
    vectors = research.embedder.embed([f"{each.quotes[-1].place} {each.quotes[-1].text}" for each in best])
    groups = sorted(grouped(vectors, -(-len(best) // most)), key=len, reverse=True)
    return [best[own[best_first((vectors[own] @ vectors[own].mean(axis=0)).tolist())[0]]] for own in groups]


def key_sentences(research: Research, round_: SearchRound, sections: int) -> Step[list[Quote]]:
    """Those that matter most to the question, best first."""
    question, stands, scope = research.transcript.question(None), dict[Quote, float](), Scope(research)
    apt = (e for e in promising(research, [round_]) if _may_be_shown(research, e) and scope.holds(e.quotes[-1]))
    for excerpt in islice(apt, sections * research.tuning.reports.surveyed_for_a_section):
        if (matters := importance(research, question, excerpt)) >= 0:
            stands[excerpt.quotes[-1]] = standing(research, excerpt, matters)
        yield from research.clock.tick(0)
    return sorted(stands, key=lambda quote: -stands[quote])


def evidenced(research: Research, themes: Sequence[str], key: Sequence[Quote]) -> tuple[list[str], float]:
    """Those that have enough of the sentences, and their share of all. The narrowest choose first, and one that has
    over a third of many is the question in other words."""
    tuning, kept, taken = research.tuning.reports, list[str](), set[Quote]()
    if research.state.language != "en":
        return list(themes), 1
    about = {theme: {q for q in key if aboutness(research, theme, q) >= tuning.likely_from} for theme in themes}
    fewest = max(2, len(key) // tuning.surveyed_for_a_section)
    for theme in sorted(themes, key=lambda theme: len(about[theme])):
        if fewest <= len(about[theme] - taken) and len(about[theme]) <= max(tuning.surveyed, len(key) // 3):
            kept.append(theme)
            taken |= about[theme]
    return [theme for theme in themes if theme in kept], len(taken) / len(key)


def _may_be_shown(research: Research, excerpt: Excerpt) -> bool:
    """To the planner, whose sub-questions may go to the web."""
    state = research.state
    return not (state.options.guards_queries and state.sources[excerpt.quotes[0].source].confidential)
