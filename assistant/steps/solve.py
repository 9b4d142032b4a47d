"""Works a problem out a line at a time. The model sets each step up, and code does its sums."""

from dataclasses import replace

import regex

from assistant.language import calculator
from assistant.language.terms import repeats
from assistant.language.text import INVISIBLE, tidy
from assistant.language.translation import Message
from assistant.models.bounded import Completion, as_text
from assistant.models.interface import Prompt
from assistant.models.prompts import in_language
from assistant.run import events as ev
from assistant.run.state import RunState, SearchRound
from assistant.run.types import Claim
from assistant.steps.dynamic_retrieval import search_without, uncertain_words
from assistant.steps.research import Research, Step
from assistant.steps.solve_examples import ANSWER, KNOWN, LOOK_UP, SOLVE
from assistant.trust.numbers import missing_figures

FENCE = "```"
BY_REASONING = "Worked out by reasoning, not taken from a source."
FROM_MEMORY = Message("Known: {}", Message("nothing was found, so I rely on what I remember."))
SHARE = regex.compile(r"-?\d\.\d{1,12}")  # A ratio, which may be given in percent.
CLOSING = regex.compile(r"(?i)\W*(final )?(answer|答案)\W*[:：]\W*?\s*(?P<answer>.*?)\**$")


def solve(research: Research) -> Step[None]:
    state, budget = research.state, research.budget
    yield ev.Phase(name="solve")
    answer, blank = "", ""
    while (room := budget.solution - research.model.count(_solution(state))) > 0 and not research.hurry.is_set():
        in_code = sum(step.text.startswith(FENCE) for step in state.steps) % 2 == 1
        draft = yield from _next_line(research, blank, min(room, 2 * budget.sentence), in_code)
        text = INVISIBLE.sub("", draft.text).rstrip() if in_code else tidy(draft.text).removeprefix(f"{KNOWN} ")
        if not in_code and (closing := CLOSING.match(text)):
            answer = closing["answer"]
            break
        if not text and (len(blank) > 1 or not draft.text):
            break
        if text and not in_code and text != FENCE and text in [step.text for step in state.steps]:
            break  # It has begun to go round in circles.
        if text and not (yield from _looked_up(research, draft, in_code)):
            yield from (ev.Reasoned(text="", is_code=True) for _ in blank if in_code)
            results = () if in_code else tuple(result.text for result in calculator.results_in(text))
            yield ev.Reasoned(text=text, calculated=results, is_code=in_code and not text.startswith(FENCE))
        blank = "" if text else blank + "\n"
    if not answer:
        answer = tidy((yield from research.model.line(_prompt(research, ANSWER), budget.sentence, "answer")).text)
    if sums := calculator.results_in(sum_ := calculator.corrected(answer)):  # A sum is a step, and its result answers.
        yield ev.Reasoned(text=sum_, calculated=tuple(result.text for result in sums))
        answer = sum_.rpartition("=")[2].strip()
    if answer := calculator.corrected(answer) or (state.steps[-1].text if state.steps else ""):
        yield ev.Answered(claim=_verdict_on(state, answer))


def _next_line(research: Research, blank: str, limit: int, in_code: bool) -> Step[Completion]:
    """What follows a wrong result may rest on it, so the line is written on from the right one."""
    prompt = _prompt(research, blank)
    draft = yield from research.model.line(prompt, limit, "step")
    for _ in range(0 if in_code else research.tuning.asking.most_corrections):
        if not (mistake := calculator.first_mistake(draft.text)):
            break
        mended = draft.text[: mistake.start] + mistake.text
        rest = draft.text[mistake.end :]
        if not regex.search(r"\d|[<>]|\b(so|thus|therefore)\b|所以|因此", rest):
            return replace(draft, text=mended + rest)
        draft = yield from research.model.line(prompt, limit, None, mended + regex.match(r"\W*\w?\p{L}*", rest)[0])
    return draft if in_code else replace(draft, text=calculator.corrected(draft.text))


def _looked_up(research: Research, draft: Completion, in_code: bool) -> Step[bool]:
    """Whether the line gave way to a search: it asked for one, or brought in a figure that the model is unsure of."""
    state, text = research.state, tidy(draft.text)
    searches = [round_ for round_ in state.rounds if round_.phase == "solve"]
    may_search = research.evidence.has_sources and len(searches) < research.tuning.asking.most_lookups
    if text.startswith(LOOK_UP):
        query, found = as_text(text.removeprefix(LOOK_UP)), False
        yield ev.Reasoned(text=Message("Look up: {}", query))
        if may_search and query and not repeats(query, [round_.query for round_ in searches]):
            round_ = yield from research.evidence.search(ev.Searched(thought="", query=query, purpose="lookup"))
            found = yield from _take_note(research, round_)
        if not found:
            yield ev.Reasoned(text=FROM_MEMORY)
        return True
    given = " ".join([_prompt(research, "").request, _solution(state), *(r.text for r in calculator.results_in(text))])
    unsure = [word for word in uncertain_words(research, draft, given) if word[0].isdigit()]
    if in_code or not may_search or not unsure:
        return False
    round_or_none = yield from search_without(research, text, unsure, None)
    return bool(round_or_none and (yield from _take_note(research, round_or_none)))


def _take_note(research: Research, round_: SearchRound) -> Step[bool]:
    known = [finding.claim.text for finding in research.state.findings]
    for quote in round_.shown[:1]:
        if quote.relevance >= research.tuning.retrieval.convincing_from and quote.text not in known:
            claim = Claim(text=quote.text, verdict="supported", quotes=(quote,), verbatim=True)
            yield ev.Noted(round=round_.number, claim=claim)
            yield ev.Reasoned(
                text=Message("Known: {}", research.model.clip(as_text(quote.text), research.budget.quote))
            )
            return True
    return False


def _prompt(research: Research, ending: str) -> Prompt:
    state = research.state
    facts = "".join(f"{KNOWN} {as_text(finding.claim.text)}\n" for finding in state.kept_findings())
    advice = "".join(f"Hint: {hint.advice}\n" for hint in state.hints if hint.advice)
    problem = research.model.clip(state.problem or state.question, research.budget.question)
    prompt = SOLVE.prompt(f"{advice}{facts}Problem: {problem}{in_language(state.language)}", _solution(state) + ending)
    solved = [hint for hint in reversed(state.hints) if hint.answer]  # The nearest comes last.
    return replace(
        prompt, precedents=tuple((f"Problem: {h.question}", f"{h.steps}\n{ANSWER} {h.answer}") for h in solved)
    )


def _solution(state: RunState) -> str:
    return "".join(f"{step.text}\n" for step in state.steps)


def _verdict_on(state: RunState, answer: str) -> Claim:
    """An inference, if it stands in checked findings, or code computed it from them and the question's figures."""
    findings = [finding.claim for finding in state.standing_findings()]
    computed = [result for step in state.steps for result in step.calculated]
    shares = [f"{100 * float(result):.10g}%" for result in computed if SHARE.fullmatch(result)]
    results = " ; ".join(computed + shares)
    given = " ; ".join([state.question, *(claim.text for claim in findings), results, "100"])  # For a percentage.
    reached = " ; ".join([results, *(claim.text for claim in findings)])
    is_reached = bool(regex.search(r"\d", answer)) and not missing_figures(answer, reached)
    is_remembered = any(step.text == FROM_MEMORY for step in state.steps)
    if findings and is_reached and not is_remembered and not missing_figures(_solution(state), given):
        return Claim(text=answer, verdict="inference", quotes=tuple(q for claim in findings for q in claim.quotes))
    return Claim(text=answer, verdict="unchecked", reason=BY_REASONING)
