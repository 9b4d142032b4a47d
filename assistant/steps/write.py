"""The writer. Each sentence names its passages, is written, and is checked before the next."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import regex

from assistant.language.calculator import corrected
from assistant.language.identification import language_of
from assistant.language.questions import mentions
from assistant.language.terms import coverage, terms
from assistant.language.text import is_whole_sentence, join_sentences, shorten
from assistant.language.translation import Message
from assistant.models.bounded import Completion, as_text
from assistant.models.interface import Prompt
from assistant.models.prompts import in_language
from assistant.run.types import FACTUAL, Claim, Excerpt, Form, Quote
from assistant.search.ranking import best_first
from assistant.steps.prose import can_stand_alone, is_fresh
from assistant.steps.research import Research, Step
from assistant.steps.write_examples import ASKING, DONE, SKIP, task_for
from assistant.trust.fidelity import drops_a_hedge, is_faithful

LABELS = regex.compile(r"(?:\[(\d+)\] ?)*")
REFERENCE = regex.compile(r" ?\[\d+(?:[,–-] ?\d+)*\]")  # A paper's own, which would pass for one of ours.


@dataclass(frozen=True)
class Brief:
    """What the writer is asked for."""

    question: str
    form: Form
    excerpts: Sequence[Excerpt]
    sentences: int  # At most.
    said: Sequence[str] = ()  # What is not to be said again.


# Is handed a sentence that has failed, and its passages' sentences. It may search, and give a claim that holds.
Rescue = Callable[[Claim, Completion], Step[Claim | None]]


def write(research: Research, brief: Brief, keep: Callable[[Claim], Step[None]], rescue: Rescue) -> Step[None]:
    """Hands each sentence that holds to `keep`. One that fails gives way to its quotation, or is dropped."""
    prompt, said, turns = _prompt(research, brief), list(brief.said), Counter[int]()
    while len(said) < len(brief.said) + brief.sentences and not (research.hurry.is_set() and turns):
        if (n := _next_passage(research, prompt, brief, turns)) is None:
            return
        turns[n] += 1
        opened = replace(prompt, reply=f"{prompt.reply}[{n + 1}]")
        draft = yield from research.model.draft(opened, research.budget.sentence, "sentence")
        labels = LABELS.match(draft.text)
        named = dict.fromkeys([n, *(int(label) - 1 for label in labels.captures(1))])
        excerpts = [brief.excerpts[k] for k in named if 0 <= k < len(brief.excerpts)]
        draft = replace(draft, text=draft.text[labels.end() :])
        excerpts = _relabelled(research, draft.text, excerpts, brief)
        claims = yield from _claims(research, brief, draft, excerpts, said, rescue)
        for claim in claims:
            yield from keep(claim)
            said.append(claim.text)
        # What failed is left out of the prompt, where it would be built on.
        lines = [_shown(research, claim.quotes[0]) if claim.is_code else as_text(claim.text) for claim in claims]
        lines = lines or [SKIP] * (turns[n] == 1)
        prompt = replace(prompt, reply=prompt.reply + "".join(f"[{n + 1}] {line}\n" for line in lines))
        if not claims:
            turns[n] = research.tuning.writing.most_from_a_passage


def quoted(quote: Quote) -> Claim:
    return Claim(text=quote.text, verdict="supported", quotes=(quote,), verbatim=True)


def _prompt(research: Research, brief: Brief) -> Prompt:
    state, passages = research.state, []
    for number, excerpt in enumerate(brief.excerpts, 1):
        first = excerpt.quotes[0]
        heading = " · ".join(dict.fromkeys(filter(None, [state.sources[first.source].title, first.place])))
        text = join_sentences([_shown(research, quote) for quote in excerpt.quotes])
        passages.append(f"[{number}] {as_text(shorten(heading, 90))}: {text}\n\n")
    asking = [f"Question: {brief.question}", ASKING.get(brief.form)]
    request = "".join(passages) + "\n".join(filter(None, asking)) + in_language(state.language)
    return replace(task_for(brief.form, state.language).prompt(request), adapters=research.collection_adapters())


def _shown(research: Research, quote: Quote) -> str:
    text = research.model.clip(as_text(quote.text), 2 * research.budget.quote)
    return f"`{text}`" if quote.is_code else REFERENCE.sub("", text)


def _next_passage(research: Research, prompt: Prompt, brief: Brief, turns: Counter[int]) -> int | None:
    """The model chooses. An account is not done until each passage has had its turn, if only to be skipped."""
    unheard = [n for n in range(len(brief.excerpts)) if not turns[n]]
    if brief.form in FACTUAL:
        candidates = [n for n in range(len(brief.excerpts)) if turns[n] < research.tuning.writing.most_from_a_passage]
        may_end = bool(turns)
    else:
        has_room = brief.sentences - turns.total() > len(unheard)
        last = [n for n in list(turns)[-1:] if turns[n] < research.tuning.writing.most_from_a_passage and has_room]
        candidates, may_end = last + unheard[:1], not unheard
    if not candidates:
        return None
    if may_end and best_first(research.model.choose(prompt, ["[", DONE]))[0]:
        return _named_passage(research, brief, turns)
    if len(candidates) == 1:
        return candidates[0]
    weights = research.model.choose(replace(prompt, reply=f"{prompt.reply}["), [str(n + 1) for n in candidates])
    return candidates[best_first(weights)[0]]


def _named_passage(research: Research, brief: Brief, turns: Counter[int]) -> int | None:
    """One from a source that the question names and nothing has cited. It may hold the link to what was written."""
    sources = [excerpt.quotes[0].source for excerpt in brief.excerpts]
    heard = {sources[n] for n in turns} | {
        quote.source for f in research.state.kept_findings() for quote in f.claim.quotes
    }
    titles = {n: research.state.sources[source].title for n, source in enumerate(sources) if source not in heard}
    return next((n for n, title in titles.items() if mentions(brief.question, title)), None)


def _relabelled(research: Research, text: str, named: list[Excerpt], brief: Brief) -> list[Excerpt]:
    """A sentence that was plainly taken from another passage than it names is checked against that one."""

    def share(*excerpts: Excerpt) -> float:
        return coverage(text, " ".join(quote.text for excerpt in excerpts for quote in excerpt.quotes))

    nearest = max(brief.excerpts, key=share)
    return [nearest] if share(nearest) >= research.tuning.writing.copied_from > share(*named) else named


def _claims(
    research: Research, brief: Brief, draft: Completion, excerpts: list[Excerpt], said: list[str], rescue: Rescue
) -> Step[list[Claim]]:
    """What a line comes to: nothing, a command, or a sentence with the command that it introduces."""
    quotes = [quote for excerpt in excerpts for quote in excerpt.quotes]
    if draft.text.startswith("`") or draft.text.endswith((":", "：")):
        announced = [
            quote
            for quote in quotes
            if quote.is_code and coverage(draft.text, quote.before) >= research.tuning.writing.copied_from
        ]
        commands = _command(research, draft.text, quotes) if draft.text.startswith("`") else announced[:1]
        fresh = [command for command in commands if command.text not in said]
        return [quoted(quote) for command in fresh for quote in [*_lead_in(research, command, brief, said), command]]
    known = " ".join([brief.question, *(research.premise(quote) for quote in quotes)])
    text = _without_preamble(corrected(REFERENCE.sub("", draft.text)), known)
    if research.tuning.is_weak and not is_whole_sentence(text):  # Such a model often gives only the bare answer.
        return [claim for claim in [_nearest_quotation(research, text, quotes)] if claim and is_fresh(claim.text, said)]
    if not is_whole_sentence(text) or not is_fresh(text, said):
        return []
    claim: Claim | None = _checked(research, brief, text, excerpts, known)
    if claim and not claim.holds:
        quotable = [quote for quote in quotes if brief.form in FACTUAL or can_stand_alone(quote)]
        claim = (yield from rescue(claim, draft)) or _nearest_quotation(research, text, quotable)
    if not claim or not is_fresh(claim.text, said):
        return []
    introduced = [quote for quote in quotes if quote.is_code and quote.before == claim.quotes[-1].text]
    return [claim, *(quoted(code) for code in introduced if brief.form == "steps" and code.text not in said)]


def _checked(research: Research, brief: Brief, text: str, excerpts: list[Excerpt], known: str) -> Claim:
    """Of several passages, those are cited that each hold the sentence; failing that, each clause needs one."""
    prose = [[quote for quote in excerpt.quotes if not quote.is_code] for excerpt in excerpts]
    title = research.state.sources[excerpts[0].quotes[0].source].title
    is_translation = language_of(text) != language_of(" ".join(quote.text for quote in excerpts[0].quotes))
    if brief.form != "yes_no" and not set(terms(text)) - set(terms(f"{brief.question} {title}")):
        return Claim(text=text, verdict="unsupported", reason=Message("It makes no point of its own."))
    if not is_translation and coverage(text, known) < research.tuning.writing.grounded_from:
        return Claim(text=text, verdict="unsupported", reason=Message("The source does not say this."))
    claims = [research.check(text, quotes) for quotes in prose]
    holding = [claim for claim in claims if claim.holds]
    if not holding and len(prose) > 1 and len(clauses := regex.split(r"[;；]|, (?:and|but|while) ", text)) > 1:
        holding = [research.check(clause, [quote for quotes in prose for quote in quotes]) for clause in clauses]
    if not holding or not all(claim.holds for claim in holding):
        return claims[0]
    cited = tuple(dict.fromkeys(quote for claim in holding for quote in claim.quotes))
    quotation = join_sentences([quote.text for quote in holding[0].quotes])
    if drops_a_hedge(text, quotation) or (
        research.tuning.is_weak and not is_faithful(research.checker, text, quotation)
    ):
        return Claim(text=text, verdict="unsupported", reason=Message("It does not keep the source's sense."))
    return Claim(text=text, verdict="supported", quotes=cited, verbatim=holding[0].verbatim and holding[0].text == text)


def _without_preamble(text: str, known: str) -> str:
    """An opening phrase that shares no word with the passages or the question is talk about them, and no point."""
    opening, comma, rest = text.partition(", ")
    is_empty = comma and len(opening) < len(rest) and terms(opening) and not coverage(opening, known)
    return rest[0].upper() + rest[1:] if is_empty and language_of(text) == language_of(known) else text


def _nearest_quotation(research: Research, text: str, quotes: Sequence[Quote]) -> Claim | None:
    """What the failed sentence was trying to say, in the source's words."""
    prose = [quote for quote in quotes if not quote.is_code]
    nearest = max(prose, key=lambda quote: (coverage(text, quote.text), quote.relevance), default=None)
    return quoted(nearest) if nearest and coverage(text, nearest.text) >= research.tuning.writing.nearest_from else None


def _lead_in(research: Research, command: Quote, brief: Brief, said: Sequence[str]) -> list[Quote]:
    """The source's own sentence on what a command is for, unless that has just been said."""
    prose = [quote for excerpt in brief.excerpts for quote in excerpt.quotes if not quote.is_code]
    own = [quote for quote in prose if quote.text == command.before or command.text in quote.text]
    if said:
        return [quote for quote in own[:1] if coverage(said[-1], quote.text) < research.tuning.writing.nearest_from]
    # An answer does not open on a bare command, nor on a sentence that announces another.
    return (own or [quote for quote in prose if is_whole_sentence(quote.text)])[:1]


def _command(research: Research, line: str, quotes: Sequence[Quote]) -> list[Quote]:
    """The source's own text of a command that the model wrote: the nearest listing, or its words in a sentence."""
    command = line.split("`")[1]
    shares = {q: max(coverage(command, q.text), coverage(q.text, command)) for q in quotes if q.is_code}
    nearest = max(shares, key=lambda quote: (coverage(command, quote.text), shares[quote]), default=None)
    share = shares[nearest] if nearest else 0
    if share < 1 and len(pieces := command.split()) > 1:  # A name alone tells nothing.
        pattern = regex.compile(r"\s*".join(map(regex.escape, pieces)))
        for quote in quotes:
            if not quote.is_code and (match := pattern.search(quote.text)):
                around = {"before": quote.text[: match.start()], "after": quote.text[match.end() :]}
                return [quote.model_copy(update={"text": match[0], "is_code": True, **around})]
    return [nearest] if nearest and share >= research.tuning.writing.nearest_from else []
