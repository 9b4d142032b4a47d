"""Whether what was found answers what was asked."""

import math
from collections.abc import Sequence

from assistant.language.identification import language_of
from assistant.language.questions import mentions, names_in
from assistant.language.text import join_sentences
from assistant.models.bounded import as_text
from assistant.models.prompts import Task
from assistant.run.types import CLOSED, Claim, Excerpt, Quote
from assistant.steps.prose import with_subject
from assistant.steps.research import Research

ANSWERS = Task(
    "Say whether the findings, taken together, tell the user what they asked. Findings that are on the subject but "
    "leave the question open do not.",
    tuple(
        (f"{findings}\nQuestion: {question}", f"Answered: {verdict}")
        for question, findings, verdict in (
            (
                "Where did the designer of the Orlen Viaduct grow up?",
                "- Maud Tessaly designed the Orlen Viaduct.\n- Maud Tessaly spent her childhood in Brenmoor.",
                "yes",
            ),
            ("how big is the calder town hall", "- Calder Town Hall was built in 1902 and stands on the river.", "no"),
            (
                "Does the bypass hurt trade?",
                "- Takings did not differ between the years before and after the bypass opened.",
                "yes",
            ),
            ("When did the author of Tin Harvest die?", "- Tin Harvest was written by Edda Morrow in 1994.", "no"),
            ("why did the herring leave", "- Silt from the dam buried the gravel on which the herring spawned.", "yes"),
            ("who won the skerra cup in 2021", "- Norvane won the Skerra Cup in 2019.", "no"),
            (
                "Which is older, Quillon Press or Farrow House?",
                "- Quillon Press was founded in 1961.\n- Farrow House dates from 1923.",
                "yes",
            ),
            ("青岚大桥的造价是多少？", "- 青岚大桥于1958年通车，全长412米。", "no"),
            ("澄湾的镇长是谁？", "- 沈砚舟自2019年起担任澄湾镇长。", "yes"),
        )
    ),
)


def findings_and_question(research: Research, part: int, findings: Sequence[Claim]) -> str:
    listed = "".join(f"- {as_text(with_subject(claim, research.state))}\n" for claim in findings)
    return f"{listed}Question: {research.transcript.clipped(research.state.parts[part].question)}"


def is_answered(research: Research, part: int) -> bool:
    """Whether there is enough to write a lead from."""
    return _confidence(research, part) >= research.tuning.judging.answered_from


def is_settled(research: Research, part: int) -> bool:
    """Whether to stop searching without asking the searcher."""
    return _confidence(research, part) >= research.tuning.judging.settled_from


def is_worked_out(findings: Sequence[Claim]) -> bool:
    """Whether code went through a whole table for them. The writer's sentences are never inferences."""
    return bool(findings) and all(claim.verdict == "inference" for claim in findings)


def sides_left_open(research: Research, part: int) -> list[str]:
    """Those sides of a comparison on which no finding bears, whichever search it came from."""
    said = [with_subject(claim, research.state) for claim in research.state.found_for(part)]
    sides = research.state.parts[part].sides
    return [
        side
        for side in sides
        if max(research.evidence.relevance(side, said), default=-math.inf) < research.tuning.retrieval.on_topic_from
    ]


def _confidence(research: Research, part: int) -> float:
    asked, findings, tuning = research.state.parts[part], research.state.found_for(part), research.tuning.judging
    if not findings:
        return 0
    if is_worked_out(findings):
        return 1
    is_certain = rests_on_a_certain_passage(research, part)
    # The ranker is as certain of a passage that holds only the first hop to a value.
    if is_certain and asked.form not in ("value", "calculation"):
        return 1
    if _lacks_a_name(research, part, _cited(research, part)):
        return 0
    yes = _by_the_ranker(research, part) if research.tuning.is_weak else _by_the_model(research, part)
    # Whether the findings decide a question comes out when it is decided.
    is_worth_trying = asked.form in CLOSED or (is_certain and yes >= tuning.not_denied_from)
    # A rival to a finding is a rival answer, which the model has confirmed. So that finding is an answer too.
    is_worth_trying |= any(finding.opposing for finding in research.state.rounds_of(part)[0].findings)
    return max(yes, tuning.answered_from) if is_worth_trying else yes


def _by_the_model(research: Research, part: int) -> float:
    request = findings_and_question(research, part, research.state.found_for(part))
    return research.model.choose(ANSWERS.prompt(request, "Answered:"), [" yes", " no"])[0]


def _by_the_ranker(research: Research, part: int) -> float:
    texts = [with_subject(claim, research.state) for claim in research.state.found_for(part)]
    best = max(research.evidence.relevance(research.state.parts[part].question, [*texts, join_sentences(texts)]))
    return research.tuning.judging.answered_from if best >= research.tuning.retrieval.on_topic_from else 0


def _lacks_a_name(research: Research, part: int, cited: Sequence[Excerpt]) -> bool:
    """A decision needs all that the question names, and any other answer one."""
    asked = research.state.parts[part]
    named = _named(research, asked.question, [quote for each in cited for quote in each.quotes])
    if asked.form == "yes_no":  # After a second search, a name that is still missing is more likely spelt out.
        return not all(named) and len(research.state.rounds_of(part)) < 2
    return not all(named) if asked.form == "choice" else bool(named) and not any(named)


def rests_on_a_certain_passage(research: Research, part: int) -> bool:
    """Whether a cited passage answers the question as it was asked, by the ranker. It must have all that the question
    names, unless it decides a yes or no and no other passage comes near it."""
    first, asked = research.state.rounds_of(part)[0], research.state.parts[part]
    cited = _cited(research, part)
    stands_alone = asked.form == "yes_no" and len(first.excerpts) == 1
    certain = [e for e in cited if e in first.excerpts and e.relevance >= research.tuning.retrieval.certain_from]
    return any(stands_alone or all(_named(research, asked.question, excerpt.quotes)) for excerpt in certain)


def _cited(research: Research, part: int) -> list[Excerpt]:
    """The passages that the findings come from."""
    cited = [quote for claim in research.state.found_for(part) for quote in claim.quotes]
    read = [each for round_ in research.state.rounds_of(part) for each in round_.excerpts]
    return [each for each in read if any(quote in cited for quote in each.quotes)] + [Excerpt(quotes=tuple(cited))]


def _named(research: Research, question: str, quotes: Sequence[Quote]) -> list[bool]:
    """For each name in the question, whether the quotations have it. Across languages that cannot be told."""
    said = " ".join(map(research.premise, quotes))
    return [mentions(said, name) for name in names_in(question) if language_of(said) == language_of(question)]
