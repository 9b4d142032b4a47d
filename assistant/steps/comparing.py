"""How the other sources stand to a finding: for it, against it, or on another year, edition or group."""

import re
from typing import Literal

from assistant.language.figures import dates_in, figures_in
from assistant.language.identification import is_latin, language_of
from assistant.language.questions import mentions, names_in
from assistant.language.terms import coverage, is_verbatim
from assistant.models.bounded import as_text
from assistant.models.prompts import Task
from assistant.run import events as ev
from assistant.run.state import Finding
from assistant.run.types import Quote
from assistant.steps.prose import is_of_one_study
from assistant.steps.research import Research, Step
from assistant.trust.numbers import dimension_of, missing_figures

REPORTING = re.compile(
    r".*?\b(show|indicat|suggest|f[io]u?nd|conclud|report|reveal|prov|confirm|claim|demonstrat|sa[yi])\w* that "
)
Stance = Literal["agreeing", "opposing", "distinct", "unrelated"]
CLASH = Task(
    "Say whether the two statements give clashing answers to the question. They do not if they speak of different "
    "things, measures, times or groups, or if both can be true.",
    tuple(
        (f"Question: {question}\nA: {one}\nB: {other}", f"Clash: {verdict}")
        for question, one, other, verdict in (
            ("How long is Calder Span?", "Calder Span is 412 m long.", "The span has a length of 900 m.", "yes"),
            ("How long is Calder Span?", "Calder Span is 412 m long.", "Calder Span is 18 m wide.", "no"),
            ("Who wrote Tin Harvest?", "Edda Morrow wrote Tin Harvest.", "Harvest of Tin is by Ivo Renk.", "no"),
            ("Does silt harm eggs?", "Silt kills herring eggs.", "The survey found no effect of silt on eggs.", "yes"),
            ("第三届澄湾杯的冠军是谁？", "栖鹭队获得第三届澄湾杯冠军。", "青岚队夺得第四届澄湾杯冠军。", "no"),
            ("青岚大桥是谁设计的？", "青岚大桥由沈砚舟设计。", "青岚大桥的设计者是顾明远。", "yes"),
            ("《澄湾》的主演是谁？", "周岚在《澄湾》中饰演阿云。", "《澄湾》演员表：顾明远、林栖。", "no"),
            ("Why did the pier fall?", "Rust brought the pier down.", "The pier fell because a ship hit it.", "yes"),
            ("栖鹭港的吞吐量是多少？", "栖鹭港全年吞吐量为80万吨。", "栖鹭港上半年吞吐量为35万吨。", "no"),
        )
    ),
)


def compare(research: Research, finding: Finding) -> Step[None]:
    before = {"agreeing": finding.agreeing, "opposing": finding.opposing, "distinct": finding.distinct}
    sides = dict(before)
    for quote in _on_the_point(research, finding):
        if (stance := _stance(research, finding, quote)) in sides:
            sides[stance] += (quote,)
    if sides != before:
        yield ev.Weighed.model_validate({"finding": finding.id, **sides})


def unheard(research: Research, finding: Finding) -> Quote | None:
    """The best sentence on a round's point from a source that is clearly stronger than any of its findings'."""
    state, round_ = research.state, research.state.rounds[finding.round]
    sided = [quote for each in round_.kept for quote in (*each.claim.quotes, *each.agreeing)]
    needed = max((research.rater.own_merit(quote.source) for quote in sided), default=1)
    # A search that checked a finding is its round's query with words added.
    searches = [each for each in state.rounds if each.query.startswith(round_.query.rstrip("?？"))]
    stronger = [
        quote
        for search in searches
        for quote in filter(state.is_usable, search.relevant)
        if research.rater.own_merit(quote.source) >= needed + research.tuning.conflicts.clear_lead
        and quote.relevance >= research.tuning.retrieval.on_topic_from
        and not quote.is_code
        and all(quote.text != other.text for other in (*finding.opposing, *finding.distinct))
    ]
    return max(stronger, key=research.evidence.worth, default=None)


def _on_the_point(research: Research, finding: Finding) -> list[Quote]:
    """Sentences of other sources that have the finding's subject and answer its query, and were not yet weighed."""
    state, text, tuning = research.state, finding.claim.text, research.tuning
    query = state.rounds[finding.round].query
    # Where the query is the sentence itself, its later names may be the very thing in dispute.
    subjects = [name for name in names_in(query) if mentions(text, name)][: 1 if query == text else None]
    if state.rounds[finding.round].purpose == "check":  # The user may have turned the source's sentence round.
        subjects = [name for name in names_in(finding.claim.quotes[0].text) if mentions(text, name)][:1]
    # Further ones are each on a point of their own. So are a report's, unless one sentence answers its question.
    round_ = state.rounds[finding.round]
    is_whole = finding.point is None or finding.claim.quotes[0].relevance >= tuning.retrieval.certain_from
    is_main = round_.kept[:1] == [finding] and round_.purpose != "overview" and is_whole
    weighed = {(quote.source, quote.text) for quote in (*finding.agreeing, *finding.opposing, *finding.distinct)}
    candidates: dict[tuple[int, str], tuple[Quote, str]] = {}
    for quote in (quote for round_ in state.rounds for quote in round_.relevant):
        if not (quote.is_code or quote.source in finding.claim.sources or (quote.source, quote.text) in weighed):
            said = research.premise(quote)
            is_near = is_main and coverage(query, said) >= tuning.conflicts.shares_the_query_from
            is_near = is_near or coverage(text, said) >= tuning.overlap.most
            if language_of(said) != language_of(text) or (is_near and all(is_verbatim(n, said) for n in subjects)):
                candidates[quote.source, quote.text] = (quote, said)
    ranked = sorted(candidates.values(), key=lambda c: -coverage(text, c[1]) - state.credibility[c[0].source].score)
    ranked = ranked[: tuning.conflicts.compared]
    own, *relevances = research.evidence.relevance(query, [text, *(said for _, said in ranked)]) if ranked else [0]
    return [
        quote.model_copy(update={"relevance": round(relevance, 2)})
        for (quote, said), relevance in zip(ranked, relevances, strict=True)
        if relevance >= _relevance_needed(research, finding, quote, own)
        and not _is_on_another_part(research, finding, said, relevance)
    ]


def _relevance_needed(research: Research, finding: Finding, quote: Quote, own: float) -> float:
    said, tuning = research.premise(quote), research.tuning
    if language_of(said) != language_of(finding.claim.text):
        return tuning.retrieval.certain_across_languages
    if _is_stronger(research, quote, finding):
        return tuning.retrieval.on_topic_from  # The ranker likes a denial less than an assertion.
    if research.state.rounds[finding.round].purpose == "check":
        return tuning.retrieval.on_topic_from  # The query holds the disputed value, which a rival must lack.
    if _is_of_another_year(research, finding, said):
        return tuning.conflicts.same_point_from
    return max(tuning.conflicts.same_point_from, own - tuning.conflicts.same_point_within)


def _is_on_another_part(research: Research, finding: Finding, said: str, relevance: float) -> bool:
    """When a show closes is no rival to when it opens."""
    own = research.state.rounds[finding.round].part
    others = [part.question for n, part in enumerate(research.state.parts) if n != own]
    return any(research.evidence.relevance(question, [said])[0] > relevance for question in others)


def _is_stronger(research: Research, quote: Quote, finding: Finding) -> bool:
    merit = research.rater.own_merit
    return merit(quote.source) >= max(map(merit, finding.claim.sources)) + research.tuning.conflicts.clear_lead


def _stance(research: Research, finding: Finding, quote: Quote) -> Stance:
    text, said = finding.claim.text, research.premise(quote)
    if _is_of_another_year(research, finding, said):
        return "distinct" if coverage(_wording(text), said) >= research.tuning.overlap.related else "unrelated"
    if research.checker.judge(text, said).verdict == "supported":
        return "agreeing" if finding.point is None or _says_the_same(research, text, said) else "unrelated"
    # A quotation that says no more than the finding may clash where the model's wording of it does not.
    wordings = [text, *(q.text for q in finding.claim.quotes if coverage(q.text, text) >= research.tuning.overlap.same)]
    # "A study shows that A" is contradicted by nothing that only denies A, and yet A is what the reader takes away.
    wordings += [text[frame.end() :] for frame in [REPORTING.match(text)] if frame]
    # On a yes or no, a stronger source that does not agree need only lean the other way.
    is_closed = research.state.parts[research.state.rounds[finding.round].part].form == "yes_no"
    leaning = research.tuning.conflicts.leans_from if is_closed and _is_stronger(research, quote, finding) else None
    # Outside English, the models find a clash in any two sentences on one subject. Rival values share their wording.
    is_alike = max(coverage(text, quote.text), coverage(quote.text, text)) >= research.tuning.overlap.related
    if not (is_alike or is_closed or is_latin(text) or is_latin(quote.text)):
        return "unrelated"
    asks_model = research.state.needs_language_model and not research.tuning.is_weak
    if leaning and asks_model:  # The entailment models may see nothing at all in a null result.
        return "opposing" if _clashes(research, finding, said) else "unrelated"
    if not any(research.checker.opposes(wording, quote.text if leaning else said, leaning) for wording in wordings):
        return "distinct" if _has_another_figure(research, text, quote.text) else "unrelated"
    if finding.point is not None and not _differ(research, finding.claim.quotes[-1], quote):
        return "unrelated"
    return "opposing" if not asks_model or _clashes(research, finding, said) else "unrelated"


def _says_the_same(research: Research, text: str, said: str) -> bool:
    """A report cites it for the whole sentence, and the checker takes any like result for the same. A translation
    shares no words, and is never rated so high."""
    if language_of(text) != language_of(said):
        return True
    is_worded_so = coverage(text, said) >= research.tuning.overlap.most
    return is_worded_so and research.checker.judge(text, said).support >= research.tuning.reports.follows_from


def _differ(research: Research, own: Quote, other: Quote) -> bool:
    """A report has many sentences on one subject. Between those that do not differ, a contradiction runs one way only.
    And what two papers each did is no disagreement, though what they found may be."""
    are_deeds = all(is_of_one_study([each]) and not REPORTING.match(each.text) for each in (own, other))
    return not are_deeds and research.checker.opposes(other.text, own.text)


def _has_another_figure(research: Research, text: str, other: str) -> bool:
    """Nearly the same sentence, which a reader could take for a clash."""
    mine, theirs = (
        {dimension_of(q) for q in figures_in(one)[0] if q.text in missing_figures(one, two)} - {"date", "word"}
        for one, two in ((text, other), (other, text))
    )
    return bool(mine & theirs) and coverage(_wording(text), other) >= research.tuning.overlap.most


def _wording(text: str) -> str:
    return " ".join(word for word in text.split() if word.isalpha()) or text


def _is_of_another_year(research: Research, finding: Finding, said: str) -> bool:
    """Where only the year differs, it is the year that is in dispute. On the present, the newer must win."""
    text, query = finding.claim.text, research.state.rounds[finding.round].query
    mine, theirs, asked = ({day.year for day in dates_in(each)} for each in (text, said, query))
    if not (mine and theirs) or mine & theirs or research.rater.outlook == "present":
        return False
    return (bool(asked) and query != text) or _has_another_figure(research, text, said)


def _clashes(research: Research, finding: Finding, said: str) -> bool:
    """Entailment models take any two answers to like questions for a contradiction."""
    query, clip = research.state.rounds[finding.round].query, research.model.clip
    one, other = (clip(as_text(each), research.budget.quote) for each in (finding.claim.text, said))
    prompt = CLASH.prompt(f"Question: {as_text(query)}\nA: {one}\nB: {other}", "Clash:")
    return research.model.choose(prompt, [" yes", " no"])[0] >= research.tuning.conflicts.clashes_from
