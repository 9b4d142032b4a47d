"""The direct answer, held to the same rule as every other sentence."""

import re
from collections.abc import Sequence

from assistant import comparing, prompts
from assistant.explaining import keeps_the_sense
from assistant.questions import (
    ASKS_FOR_A_DATE,
    AUXILIARY,
    WEIGHS_THINGS,
    Form,
    alternatives,
    form_of,
    mentions,
    names_in,
)
from assistant.research import Research, Step
from assistant.search.evidence import CONVINCING_FROM
from assistant.slots import as_text
from assistant.state import RunState
from assistant.text import coverage, is_whole_sentence, join_sentences, language_of, terms, words
from assistant.trust import exact
from assistant.trust.checking import premise
from assistant.trust.figures import figures_in
from assistant.values import Claim

LONGEST_PHRASE = 9  # Words. A longer answer is a statement, and is checked as one.
ON_TOPIC_FROM = -3.0  # The ranker's log-odds that a finding, or all together, answer the question.
NEITHER_OR_BOTH = re.compile(r"(?i)\b(neither|both|same|sources)\b|都|一样|资料")


def answer(research: Research) -> Step[Claim | None]:
    """The best answer that the findings so far allow, with its verdict."""
    state = research.state
    findings = [finding.claim for finding in state.standing()]
    if not findings or _is_off_topic(research, findings):
        return None
    form = form_of(state.question)
    text = yield from _reply(research, form)
    if research.transcript.wording.is_own_phrase(text):
        return None
    if form == "fact":
        text = with_whole_date(without_echo(text, state.question), state.question, findings)
        text = with_its_unit(text, state.question, findings[-1].text)
    if form == "explanation" or len(words(text)) > LONGEST_PHRASE:
        claim = check_conclusion(research, text, findings) if is_whole_sentence(text) else None
        if not (claim and claim.holds) or (form == "explanation" and not keeps_the_sense(research, claim)):
            claim = findings[0 if form == "explanation" else -1]
    else:
        claim = _check_phrase(research, text.removesuffix(".") or findings[-1].text, findings, form)
    if claim.holds and (gap := _what_is_missing(state, form)):
        return Claim(text=claim.text, verdict="unsupported", reason=gap)
    return claim


def _reply(research: Research, form: Form) -> Step[str]:
    state, transcript, wording = research.state, research.transcript, research.transcript.wording
    prompt = transcript.prompt(None, f"{wording.enough}{transcript.gap}{transcript.question(None)}</think>\n<answer>")
    if options := alternatives(state.question) if form == "choice" else None:
        picked = comparing.compare(state.question, options, _sides(state, options))
        if picked is not None:
            return options[picked]
    if form == "yes_no":
        is_so = _are_the_same(research) if comparing.shared_attribute(state.question) else _holds_of_both(research)
        if is_so is None:
            yes, no = research.slots.choose(prompt, [wording.yes, wording.no])
            is_so = yes > no
        return wording.yes if is_so else wording.no
    text = yield from research.slots.fill(prompt, research.budget.sentence, "answer")
    named = [option for option in options or () if mentions(text, option)]
    if options and not any(coverage(text, option) for option in options) and not NEITHER_OR_BOTH.search(text):
        weights = research.slots.choose(prompt, options)  # It named a step on the way, and not one of the two.
        return options[weights[1] > weights[0]]
    return named[0] if len(named) == 1 and len(words(text)) > len(words(named[0])) + 2 else text


def without_echo(text: str, question: str) -> str:
    """Asked who directed a film, "The film was directed by A" is "A"."""
    asked, parts = set(terms(question)), text.split()
    echoed = next((n for n, part in enumerate(parts) if not set(terms(part)) <= asked), 0)
    is_a_clause = any(AUXILIARY.match(part) and part.islower() for part in parts[:echoed])
    return " ".join(parts[echoed:]) if is_a_clause and not parts[echoed - 1][0].isupper() else text


def with_whole_date(text: str, question: str, findings: Sequence[Claim]) -> str:
    """Asked when, a small model gives the year alone where its source gives the day."""
    if not ASKS_FOR_A_DATE.search(question) or not (year := text.removesuffix(".")).isdecimal():
        return text
    days = [day for quote in findings[-1].quotes for day in figures_in(quote.text)[1] if day.year == int(year)]
    return days[0].text if len(days) == 1 else text


def with_its_unit(text: str, question: str, finding: str) -> str:
    """Asked for a speed, a small model says "50"."""
    number = text.removesuffix(".")
    if not re.fullmatch(r"[\d.,]+", number) or re.search(r"(?i)\bhow many\b", question):
        return text
    measured = [q.text for q in figures_in(finding)[0] if q.dimension and number in re.findall(r"[\d.,]+", q.text)]
    measured += re.findall(rf"(?<![\d.,]){re.escape(number)} [a-z]+[A-Z]\w*", finding)  # Such as mmHg.
    return measured[0] if measured else text


def check_conclusion(research: Research, text: str, premises: Sequence[Claim]) -> Claim:
    """Supported if a quotation holds it; an inference if it follows only from several checked sentences."""
    claim = research.check(text, [quote for checked in premises for quote in checked.quotes])
    if claim.holds or len(premises) < 2:
        return claim
    nearest = sorted(premises, key=lambda checked: -coverage(text, checked.text))[:3]
    nearest = [checked for checked in premises if checked in nearest]
    if research.checker.judge(text, join_sentences([checked.text for checked in nearest])).verdict != "supported":
        return claim
    return Claim(text=text, verdict="inference", quotes=tuple(quote for checked in nearest for quote in checked.quotes))


def unmet_names(state: RunState) -> list[str]:
    """What the question names and the evidence does not. Across languages names cannot be matched."""
    quotes = [quote for finding in state.standing() for quote in finding.claim.quotes]
    if form_of(state.question) not in WEIGHS_THINGS:  # Then a name may only point the way, and need no finding.
        quotes += [quote for round_ in state.chain() for quote in round_.relevant if state.is_usable(quote)]
    if any(language_of(quote.text) != "en" for quote in quotes):
        return []
    read = " ".join(f"{premise(quote, state.sources[quote.source], context=True)} {quote.after}" for quote in quotes)
    return [name for name in names_in(state.question) if not mentions(read, name)]


def _check_phrase(research: Research, text: str, findings: Sequence[Claim], form: Form) -> Claim:
    def is_stated_in(finding: Claim) -> bool:
        quoted = " ".join(premise(quote, research.state.sources[quote.source]) for quote in finding.quotes)
        return any(
            coverage(text, said) > 0.6 and not exact.missing_figures(text, said) for said in (finding.text, quoted)
        )

    holding, is_derived = list(filter(is_stated_in, findings)), form in WEIGHS_THINGS
    if not is_derived and (not holding or coverage(text, research.state.question) == 1):
        return Claim(text=text, verdict="unsupported", reason="No checked finding holds this answer.")
    quotes = tuple(dict.fromkeys(quote for finding in [*holding[-1:], *findings] for quote in finding.quotes))
    return Claim(text=text, verdict="inference" if is_derived or len(findings) > 1 else "supported", quotes=quotes)


def _is_off_topic(research: Research, findings: Sequence[Claim]) -> bool:
    state = research.state
    found = [premise(quote, state.sources[quote.source]) for finding in findings for quote in finding.quotes]
    found.append(join_sentences([finding.text for finding in findings]))
    names = names_in(state.question)
    about_other_things = names and unmet_names(state) == names
    return max(research.evidence.relevance(state.question, found)) < (
        CONVINCING_FROM if about_other_things else ON_TOPIC_FROM
    )


def _what_is_missing(state: RunState, form: Form) -> str | None:
    names = unmet_names(state)
    # One word among several names is more likely a slip of the pen, or an adjective, than a gap.
    is_slight = len(" ".join(names).split()) == 1 and len(names_in(state.question)) > 2 and form not in WEIGHS_THINGS
    if names and not is_slight:
        return f"Nothing was found about: {', '.join(names)}."
    quotes = [quote for finding in state.standing() for quote in finding.claim.quotes]
    cited = " ".join(premise(quote, state.sources[quote.source]) for quote in quotes)
    if form == "fact" and (unmet := unmet_conditions(state.question, cited)):
        return f"The evidence does not speak of: {', '.join(unmet)}."
    if not (last := state.chain()[-1]).standing and form != "explanation":
        return f"Nothing was found for: {last.query}"
    return None


def unmet_conditions(question: str, cited: str) -> list[str]:
    """The question's words that the cited evidence lacks, where they are too many to be mere synonyms."""
    unmet = [word for word in dict.fromkeys(words(question)) if terms(word) and not coverage(word, cited)]
    comparable = language_of(question) == language_of(cited) == "en"
    return unmet if comparable and len(unmet) >= 4 and coverage(question, cited) < 0.6 else []


def _sides(state: RunState, things: Sequence[str]) -> list[list[Claim]]:
    claims = [finding.claim for finding in state.standing()]
    return comparing.sides_of(things, claims, [state.sources[claim.quotes[0].source].title for claim in claims])


def _are_the_same(research: Research) -> bool | None:
    """Reads each side's value apart, and compares the two in code."""
    state = research.state
    attribute, findings = comparing.shared_attribute(state.question), state.standing()
    if not attribute or len(findings) < 2:
        return None
    names = names_in(state.question)
    sides = _sides(state, [names[0], names[-1]]) if len(names) > 1 else []
    claims = [side[-1] for side in sides] if sides and all(sides) else [finding.claim for finding in findings[-2:]]
    one, other = (extract(research, claim.text, f"Which {attribute}?") for claim in claims)
    return comparing.are_alike(one, other) if one and other else None


def _holds_of_both(research: Research) -> bool | None:
    """Puts "Are both A and B …?" to the entailment model one side at a time."""
    state = research.state
    if not (statements := comparing.of_each(state.question)):
        return None
    verdicts = []
    for statement, side in zip(statements.values(), _sides(state, list(statements)), strict=True):
        said = " ".join(premise(quote, state.sources[quote.source]) for claim in side for quote in claim.quotes)
        verdicts.append(research.checker.leaning(statement, said) if said else None)
    return False if False in verdicts else True if all(verdicts) else None


def extract(research: Research, text: str, question: str) -> str:
    """A few words from the text, or nothing."""
    value = research.slots.unseen(prompts.EXTRACT.prompt(f"Text: {as_text(text)}\n{as_text(question)}"), 20)
    return "" if prompts.NOT_STATED in value.lower() else value.removesuffix(".")
