"""The writer. Each sentence names its passages, is written, and is checked before the next."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import regex

from assistant.language.calculator import corrected
from assistant.language.identification import language_of
from assistant.language.questions import mentions
from assistant.language.terms import coverage, terms, words
from assistant.language.text import CITATION_MARK, capitalised, is_whole_sentence, join_sentences, shorten
from assistant.models.bounded import Completion, as_text
from assistant.models.interface import Prompt
from assistant.models.prompts import in_language
from assistant.run.types import FACTUAL, Claim, Excerpt, Quote, quoted
from assistant.search.ranking import best_first
from assistant.steps.checks import Brief, checked, drawn_on, in_own_voice
from assistant.steps.commands import commands_for, is_about_a_command
from assistant.steps.prose import (
    DANGLING,
    FIRST_PERSON,
    can_stand_alone,
    is_fresh,
    unconnected,
    without_last_clause,
    without_pointers,
)
from assistant.steps.research import Research, Step
from assistant.steps.write_examples import ASKING, DONE, SKIP, task_for
from assistant.trust.numbers import missing_figures

LABELS = regex.compile(r"(?:\[(\d+)\] ?)*")


# Is handed a sentence that has failed, and the quotations that can stand for it. It may give a claim that holds.
Rescue = Callable[[Brief, Claim, Completion, Sequence[Claim]], Step[Claim | None]]


def write(research: Research, brief: Brief, keep: Callable[[Claim], Step[None]], rescue: Rescue) -> Step[None]:
    """Hands each sentence that holds to `keep`. One that fails gives way to its quotation, or is dropped."""
    prompt, said, turns = _prompt(research, brief), list(brief.said), Counter[int]()
    while len(said) < len(brief.said) + brief.sentences and not _is_cut_short(research, brief, turns):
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
        if not lines and turns[n] == 1:
            lines = [SKIP]
        prompt = replace(prompt, reply=prompt.reply + "".join(f"[{n + 1}] {line}\n" for line in lines))
        if not claims:
            turns[n] = research.tuning.writing.most_from_a_passage


def _is_cut_short(research: Research, brief: Brief, turns: Counter[int]) -> bool:
    """In a report, "Write it now" ends the searching, and not the writing."""
    return research.hurry.is_set() and bool(turns) and not brief.is_for_a_report


def _prompt(research: Research, brief: Brief) -> Prompt:
    state, passages = research.state, []
    for number, excerpt in enumerate(brief.excerpts, 1):
        first = excerpt.quotes[0]
        title = state.sources[first.source].title
        text = join_sentences([_shown(research, quote) for quote in excerpt.quotes])
        text = unconnected(text) if brief.is_for_a_report else text
        # A snippet's title is often only its opening words.
        heading = " · ".join(
            dict.fromkeys(filter(None, ["" if len(title) > 20 and title in text else title, first.place]))
        )
        about = [state.sources[first.source].identity, shorten(heading, 90), first.before if first.row else ""]
        if brief.is_for_a_report and not first.row:
            # A short title may be the subject of "it". The model would write about any other instead.
            is_short = len(words(title)) <= research.tuning.reports.title_words
            leans = DANGLING.match(text) or ", it " in text
            about = [title if is_short and leans else ""]
        label = as_text(" · ".join(filter(None, about)))
        passages.append(
            f"[{number}] {label}: {text}\n\n" if label or not brief.is_for_a_report else f"[{number}] {text}\n\n"
        )
    # A report's evidence is already sorted, and shown the question, the model would bend it to fit.
    asking = [] if brief.is_for_a_report else [f"Question: {brief.question}", ASKING.get(brief.form)]
    request = ("".join(passages) + "\n".join(filter(None, asking))).rstrip() + in_language(state.language)
    return replace(
        task_for(brief.form, state.language, brief.is_for_a_report).prompt(request),
        adapters=research.collection_adapters(),
    )


def _shown(research: Research, quote: Quote) -> str:
    text = research.model.clip(as_text(quote.text), 2 * research.budget.quote)
    return f"`{text}`" if quote.is_code else without_pointers(text)


def _next_passage(research: Research, prompt: Prompt, brief: Brief, turns: Counter[int]) -> int | None:
    """The model chooses. An account is not done until each passage has had its turn, if only to be skipped."""
    unheard = [n for n in range(len(brief.excerpts)) if not turns[n]]
    if brief.form in FACTUAL:
        candidates = [n for n in range(len(brief.excerpts)) if turns[n] < research.tuning.writing.most_from_a_passage]
        may_end = bool(turns)
    else:
        has_room = brief.sentences - turns.total() > len(unheard)
        last = [n for n in list(turns)[-1:] if turns[n] < research.tuning.writing.most_from_a_passage and has_room]
        # One sentence is seldom all of an explanation, if its passage has more.
        is_thin = brief.form == "explanation" and turns.total() == 1 and len(brief.excerpts[0].quotes) > 2
        candidates, may_end = last + unheard[:1], not (unheard or is_thin)
    if not candidates:
        return None
    if may_end and research.model.choose(prompt, ["[", DONE])[0] < research.tuning.judging.goes_on_from:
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
    if is_about_a_command(draft.text):
        return commands_for(research, brief, draft.text, quotes, said)
    known = " ".join([brief.question, *(research.premise(quote) for quote in quotes)])
    text = corrected(CITATION_MARK.sub("", draft.text))
    if FIRST_PERSON.search(text) and research.state.sources[quotes[0].source].period:
        # An organisation's "we" is not its report's authors, so its own words are shown.
        fresh = [claim for claim in _quotations(research, brief, text, quotes) if claim.text not in said]
        return fresh[:1]
    text = in_own_voice(brief, _without_preamble(text, known), quotes[-1], known)
    claims = []
    is_sentence = is_whole_sentence(text) and len(words(text)) > 2

    def is_new(text: str) -> bool:
        """Sentences on a table's rows may differ in little but their figures."""
        has_new_cell = any(quote.row for quote in quotes) and missing_figures(text, " ".join(said))
        return bool(has_new_cell) or is_fresh(research.tuning.overlap, text, said)

    if is_sentence and is_new(text):
        claim = _checked_or_shortened(research, brief, text, excerpts)
        quotations = _quotations(research, brief, text, quotes)
        kept = claim if claim.holds else (yield from rescue(brief, claim, draft, quotations))
        claims = [kept] if kept else quotations
    elif research.tuning.is_weak and not is_sentence:  # Such a model often gives only the bare answer.
        claims = _quotations(research, brief, text, quotes)
    claims = [claim for claim in claims if is_new(claim.text)]
    ends = [claim.quotes[-1].text for claim in claims[-1:] if brief.form == "steps"]
    return claims + [quoted(code) for code in quotes if code.is_code and code.before in ends and code.text not in said]


def _checked_or_shortened(research: Research, brief: Brief, text: str, excerpts: list[Excerpt]) -> Claim:
    """A model outruns its source at a sentence's end, so one that fails is tried again without what was hung on."""
    claim = checked(research, brief, text, excerpts)
    if claim.holds or not (shorter := without_last_clause(text)):
        return claim
    return repaired if (repaired := checked(research, brief, shorter, excerpts)).holds else claim


def _without_preamble(text: str, known: str) -> str:
    """An opening phrase that shares no word with the passages or the question is talk about them, and no point."""
    opening, comma, rest = text.partition(", ")
    is_empty = comma and len(opening) < len(rest) and terms(opening) and not coverage(opening, known)
    is_empty = is_empty and not FIRST_PERSON.search(opening)  # “We show,” is the sentence's main clause.
    return capitalised(rest) if is_empty and language_of(text) == language_of(known) else text


def _quotations(research: Research, brief: Brief, text: str, quotes: Sequence[Quote]) -> list[Claim]:
    """What a failed sentence was trying to say, in the source's words and order."""
    prose = [quote for quote in quotes if not quote.is_code]
    nearest = max(prose, key=lambda quote: (coverage(text, quote.text), quote.relevance), default=None)
    if not nearest or coverage(text, nearest.text) < research.tuning.writing.nearest_from:
        return []
    drawn = drawn_on(research, text, [nearest], prose)
    chosen: list[Quote] = []
    for quote in (quote for quote in prose if quote in drawn):
        if brief.form in FACTUAL or can_stand_alone(quote) or (chosen and quote.before == chosen[-1].text):
            chosen.append(quote)
    return list(map(quoted, chosen))
