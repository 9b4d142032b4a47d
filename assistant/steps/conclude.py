"""The lead of one part's answer. It is written last, from checked sentences, and checked against them."""

from collections.abc import Sequence
from functools import partial

import regex

from assistant.language.calculator import corrected
from assistant.language.cells import names_row
from assistant.language.identification import is_latin
from assistant.language.rows import Row
from assistant.language.terms import coverage, holds_phrase, terms, words
from assistant.language.text import is_whole_sentence, join_sentences
from assistant.language.translation import Message, translator
from assistant.models.prompts import Task, in_language
from assistant.run.types import CLOSED, Claim, Quote
from assistant.search.ranking import best_first
from assistant.steps.judging import findings_and_question, rests_on_a_certain_passage
from assistant.steps.prose import DANGLING, is_fresh
from assistant.steps.research import Research, Step
from assistant.trust.names import missing_names
from assistant.trust.numbers import missing_figures

NUMBER = regex.compile(r"\d(?:[\d,.]{0,30}\d)?")
THEREFORE = ", so"
UNDECIDED = "not stated"
DECISIONS = (Message("yes"), Message("no"), Message("it depends"), UNDECIDED)

DECIDE = Task(
    "Decide the question from the findings alone. Give the reason and what follows from it in one sentence, and then "
    "the answer.",
    (
        (
            "- Quillon Press was founded on 4 June 1961.\n- Farrow House dates from 1923.\n"
            "Question: Which is older, Quillon Press or Farrow House?",
            "Reason: 1923 is earlier than 1961, so Farrow House is older.\nAnswer: Farrow House",
        ),
        (
            "- Fever lasted 4.1 days with salt baths and 4.3 days without (p = 0.6).\n"
            "Question: Do salt baths shorten Brill fever?",
            "Reason: The difference was not significant, so salt baths do not shorten the fever.\nAnswer: no",
        ),
        (
            "- Orlen is a town in Jutland, Denmark.\n- Brenmoor is a Danish village on Funen.\n"
            "Question: Are Orlen and Brenmoor in the same country?",
            "Reason: Orlen is in Denmark and Brenmoor is in Denmark, so they are in the same country.\nAnswer: yes",
        ),
        (
            "- Tin Harvest was written by Edda Morrow.\n- Edda Morrow was born in 1950.\n"
            "- A Winter Ledger is by Ivo Renk (born 1972).\n"
            "Question: Which book has the younger author, Tin Harvest or A Winter Ledger?",
            "Reason: 1972 is later than 1950, so Ivo Renk, author of A Winter Ledger, is younger.\n"
            "Answer: A Winter Ledger",
        ),
        (
            "- Takings rose in towns with a market, and fell in towns without one.\n"
            "Question: Is a bypass good for trade?",
            "Reason: Trade rose in some towns and fell in others, so the effect is mixed.\nAnswer: it depends",
        ),
        (
            "- Calder Town Hall was built in 1902.\nQuestion: does calder town hall have a lift",
            f"Reason: No finding speaks of a lift, so this is not known.\nAnswer: {UNDECIDED}",
        ),
        (
            "- Relapse was rarer with screening (3% vs 9%, p = 0.02).\nQuestion: Is screening worthwhile?",
            "Reason: Relapse fell significantly, so screening is worthwhile.\nAnswer: yes",
        ),
        (
            "- Tessaly runs only on Linux and macOS.\nQuestion: does tessaly run on windows",
            "Reason: Windows is neither Linux nor macOS, so Tessaly does not run on it.\nAnswer: no",
        ),
    ),
)
LEAD = Task(
    "Answer the question in one short sentence that sums up the findings. Use only what they state.",
    (
        (
            "- Silt from the dam buried most of the spawning gravel.\n"
            "- Catches were above the advised quota in 9 of 12 years.\n"
            "- Warmer water may reduce the survival of eggs.\nQuestion: why are the herring declining",
            "The herring face buried spawning gravel, catches above the quota and warmer water.",
        ),
    ),
)


def conclude(research: Research, part: int) -> Step[Claim | None]:
    """The lead may be one of the findings. None if they turn out to decide nothing."""
    form, findings = research.state.parts[part].form, research.state.found_for(part)
    prose = [claim for claim in findings if not claim.is_code] or findings
    if form in CLOSED:
        return (yield from _decision(research, part, prose))
    if form in ("value", "calculation"):
        return (yield from _value(research, part, prose))
    can_lead = [claim for claim in prose if form == "steps" or not DANGLING.match(claim.text)] or prose
    if len(prose) < research.tuning.writing.worth_a_lead or form == "steps":
        return can_lead[0]
    prompt = LEAD.prompt(_request(research, part, prose))
    text = yield from research.model.sentence(prompt, research.budget.sentence, "answer")
    if repeated := next(
        (claim for claim in can_lead if text and coverage(text, claim.text) >= research.tuning.overlap.same), None
    ):
        return repeated
    adds_something = text and is_fresh(research.tuning.overlap, text, [research.state.parts[part].question])
    if adds_something and (claim := check_conclusion(research, text, prose)).holds:
        return claim
    return max(can_lead, key=lambda finding: coverage(text, finding.text))


def check_conclusion(research: Research, text: str, premises: Sequence[Claim]) -> Claim:
    """Supported if a quotation holds it; an inference if it follows only from several checked sentences."""
    claim = research.check(text, _quotes(premises))
    if len(premises) < 2 or (
        claim.holds
        and coverage(text, " ".join(map(research.premise, claim.quotes))) >= research.tuning.writing.held_from
    ):
        return claim
    nearest = sorted(premises, key=lambda checked: -coverage(text, checked.text))[:4]
    nearest = [checked for checked in premises if checked in nearest]
    if research.checker.judge(text, join_sentences([checked.text for checked in nearest])).verdict != "supported":
        return Claim(text=text, verdict="unsupported", reason="It does not follow from the checked sentences.")
    return Claim(text=text, verdict="inference", quotes=_quotes(nearest))


def has_value(research: Research, part: int) -> bool:
    """Whether the model would now answer from the findings. If it would answer from memory, a hop is missing."""
    text = research.model.unseen(research.transcript.answer_prompt(part), research.budget.sentence)
    return _hold(research, part, text.removesuffix("."), *research.state.found_for(part))


def _hold(research: Research, part: int, value: str, *claims: Claim) -> bool:
    """The question's own words do not count: they are in any finding."""
    asked = research.state.parts[part].question
    new = " ".join(word for word in words(value) if not coverage(word, asked)) if is_latin(value) else ""
    readings = (" ".join(claim.text for claim in claims), " ".join(map(research.premise, _quotes(claims))))
    return any(
        (holds_phrase(said, value) or coverage(new if terms(new) else value, said) > research.tuning.overlap.most)
        and not missing_figures(value, said)
        for said in readings
    )


def _states(claim: Claim, value: str) -> bool:
    numbers = NUMBER.findall(value)
    return set(numbers) <= set(NUMBER.findall(claim.text)) if numbers else holds_phrase(claim.text, value)


def _value(research: Research, part: int, findings: Sequence[Claim]) -> Step[Claim]:
    """A few words, which must stand in a checked finding."""
    text = yield from research.model.fill(research.transcript.answer_prompt(part), research.budget.sentence, "answer")
    if not words(text):
        return findings[-1]
    if len(text.split()) > research.tuning.writing.longest_phrase:
        claim = (
            check_conclusion(research, text, findings) if is_whole_sentence(text) and not DANGLING.match(text) else None
        )
        return claim if claim and claim.holds else max(findings, key=lambda finding: coverage(text, finding.text))
    text = text.removesuffix(".")
    # A cell's figure means nothing without its label, its period and its scale. Nor does the highest of several.
    from_tables = [claim for claim in findings if any(quote.row for quote in claim.quotes)]
    if stating := [claim for claim in from_tables if _states(claim, text)]:
        # That an item of another name is the one asked for is the model's judgement, which no cell bears out.
        question = research.state.parts[part].question
        named = (c for c in stating if any(names_row(question, Row.of(q.row), q.before) for q in c.quotes if q.row))
        return next(named, stating[0].model_copy(update={"verdict": "inference"}))

    hold_it = partial(_hold, research, part, text)
    if not (holding := list(filter(hold_it, findings))):
        if hold_it(*findings):
            return Claim(
                text=text, verdict="inference", quotes=_quotes([f for f in findings if coverage(text, f.text)])
            )
        return Claim(text=text, verdict="unsupported", reason=Message("No checked finding holds this answer."))
    hops = [round_.kept[0].claim for round_ in research.state.rounds_of(part) if round_.kept]
    if len(hops) > 1:
        return Claim(text=text, verdict="inference", quotes=_quotes([holding[-1], *hops]))
    return Claim(text=text, verdict="supported", quotes=holding[0].quotes)


def _decision(research: Research, part: int, findings: Sequence[Claim]) -> Step[Claim | None]:
    """Yes, no or one of the question's options. It stands only if its reason keeps to the findings."""
    asked, model, request = research.state.parts[part], research.model, _request(research, part, findings)
    reason = yield from model.fill(DECIDE.prompt(request, "Reason:"), research.budget.sentence, "thought")
    if (mended := corrected(reason)) != reason:  # What followed the wrong comparison may rest on it.
        opening = f" {mended.partition(', ')[0]},"
        reason = yield from model.fill(DECIDE.prompt(request, "Reason:"), research.budget.sentence, None, opening)
    if research.state.language == "en" and THEREFORE not in reason:  # Left at the facts, it decides by their tone.
        opening = f" {reason.removesuffix('.')}{THEREFORE}"
        reason = yield from model.fill(DECIDE.prompt(request, "Reason:"), research.budget.sentence, None, opening)
    prompt = DECIDE.prompt(request, f"Reason: {reason}\nAnswer:")
    if asked.form == "yes_no":
        # Of a passage on the very question, the model says "not stated" where it means that the results are mixed.
        weights = model.choose(prompt, [f" {decision}" for decision in DECISIONS])
        text = DECISIONS[best_first(weights[:-1] if rests_on_a_certain_passage(research, part) else weights)[0]]
    else:
        text = (yield from model.fill(prompt, research.budget.query, "answer")).removesuffix(".") or reason
    if text == UNDECIDED:
        return None
    if text == DECISIONS[2] and len(findings) == 1:  # There is nothing for it to depend on, and that one says more.
        return findings[0]
    text = translator(research.state.language)(text) if asked.form == "yes_no" else text
    found = join_sentences([claim.text for claim in findings])
    given = " ".join([asked.question, found, *map(research.premise, _quotes(findings))])
    # "From the United States" may rest on "American".
    grounds = reason.partition(THEREFORE)[0]
    is_strange = (
        missing_names(f"{reason} {text}", given) and research.checker.judge(grounds, given).verdict != "supported"
    )
    if (
        is_strange
        or missing_figures(f"{reason} {text}", given)
        or research.checker.judge(grounds, found).verdict == "contradicted"
    ):
        return Claim(
            text=text, verdict="unsupported", reason=Message("The findings do not bear out the model's reason.")
        )
    return Claim(text=text, verdict="inference", quotes=_quotes(findings))


def _request(research: Research, part: int, findings: Sequence[Claim]) -> str:
    return findings_and_question(research, part, findings) + in_language(research.state.language)


def _quotes(claims: Sequence[Claim]) -> tuple[Quote, ...]:
    return tuple(dict.fromkeys(quote for claim in claims for quote in claim.quotes))
