"""The points that the model expects, and the sentences that bear them out. A guess has the words that a source would
use, so it finds what the question does not, and one that holds says what its sentences have in common."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from assistant.language.terms import coverage, holds_phrase, terms, words
from assistant.language.text import capitalised, is_whole_sentence
from assistant.models.bounded import as_text
from assistant.models.prompts import Task, in_language
from assistant.report.grounds import is_bent, is_its_own, makes_a_point
from assistant.report.scope import touches
from assistant.report.searching import candidates, search
from assistant.report.sections import Matter
from assistant.report.weighing import unspent
from assistant.run import events as ev
from assistant.run.types import Claim, Excerpt, Quote
from assistant.steps.prose import ADDITION
from assistant.steps.research import Research, Step

GUESS_TOKENS = 26
GUESSES = Task(
    "List what is known on the question, the most important first. Each line is a whole sentence of 6 to 12 words that "
    "makes one specific point, without figures. Each makes a different point.",
    (
        (
            "How can steel piers be protected?",
            "- Steel piers can be protected with a coating.\n- Steel piers can be protected by sacrificial anodes.",
        ),
        (
            "Subject: river dams as sources of electricity\nOnly on its: effects on people",
            "- River dams displace the villagers who live upstream.\n- River dams protect towns from floods.",
        ),
        (
            "Subject: herring under overfishing\nOnly on its: changes so far",
            "- Herring have declined in number in recent decades.\n- Herring have become smaller.",
        ),
    ),
)


@dataclass(frozen=True, eq=False)
class Guess:
    """One that holds."""

    statement: Claim  # With a quotation from each source that names its thing, and says it without reserve.
    thing: str
    support: Sequence[Excerpt]  # The best first.

    def repeats(self, other: "Guess") -> bool:
        """Whether the same sentences bear both out."""
        theirs = {each.quotes[-1].text for each in other.support if other.thing == self.thing}
        return 2 * sum(each.quotes[-1].text in theirs for each in self.support) > len(self.support)


def guess(research: Research, matter: Matter, earlier: Sequence[str] = ()) -> Step[str]:
    """The next on its list. It is made from the question alone, and so may go to the web."""
    request = ("Subject: " if matter.thing else "") + research.transcript.clipped(matter.subject)
    request += f"\nOnly on its: {as_text(matter.aspect)}" if matter.aspect else ""
    reply = "".join(f"- {line}\n" for line in earlier) + "-"
    prompt = GUESSES.prompt(request + in_language(research.state.language), reply)
    line = yield from research.model.fill(prompt, GUESS_TOKENS, "thought", f" {capitalised(matter.thing)}".rstrip())
    # It hangs a second point on the first, and few sentences have both.
    return f"{line[: addition.start()]}." if (addition := ADDITION.search(line)) else line


def borne_out(
    research: Research, matter: Matter, most: int, misses: int, known: Sequence[Guess] = ()
) -> Step[list[Guess]]:
    """New ones, until so many have missed. Only in English: the checker of other languages grants too much."""
    tuning, kept = research.tuning.reports, list[Guess]()
    # On a thing as a whole, the list goes on from what its respects have.
    goes_on = matter.thing and not matter.aspect
    lines = [each.statement.text for each in known if goes_on and each.thing == matter.thing]
    is_able = research.state.language == "en" and not research.tuning.is_weak
    while is_able and len(kept) < most and misses and not research.hurry.is_set():
        text = yield from guess(research, matter, lines)
        is_apt = _is_apt(research, matter, text, lines)
        if is_apt and "web" not in research.state.options.sources:  # A search engine would turn so many queries away.
            opening = ev.Searched(thought="", query=text, purpose="belief")
            yield from search(research, opening, tuning.for_a_guess, is_whole=not matter.thing)
        held = _if_it_holds(research, text, matter) if is_apt else None
        if held and _is_new(research, held, [*known, *kept]):
            kept.append(held)
        else:
            misses -= 1
        lines.append(text)
        yield from research.clock.tick(0.3)
    return kept


def _is_new(research: Research, held: Guess, others: Sequence[Guess]) -> bool:
    said = [each.statement.model_copy(update={"quotes": ()}) for each in others if each.thing == held.thing]
    return not any(map(held.repeats, others)) and bool(unspent(research, [held.statement], said))


def _if_it_holds(research: Research, text: str, matter: Matter) -> Guess | None:
    thing, support, cited = matter.thing, _support_for(research, text, matter), dict[int, Quote]()
    for quote in (each.quotes[-1] for each in support):
        if (not thing or holds_phrase(quote.text, thing)) and not is_bent(text, quote.text):
            cited.setdefault(quote.source, quote)
    return Guess(Claim(text=text, verdict="supported", quotes=tuple(cited.values())), thing, support) if cited else None


def _support_for(research: Research, text: str, matter: Matter) -> list[Excerpt]:
    """Of all that was read. The entailment model grants a general statement to any sentence on its subject, so the
    sentence must have the rarer words of what is said of that. It also takes a supposition for a fact."""
    tuning, rounds = research.tuning.reports, research.state.rounds
    read = list({each.quotes[-1].text: each for round_ in rounds for each in candidates(research, round_)}.values())
    held = Counter(term for each in read for term in set(terms(each.quotes[-1].text)))
    stated = set(terms(text)) - set(terms(matter.thing or matter.subject))
    rarity = {term: math.log((len(read) + tuning.passages) / (1 + held[term])) for term in stated}

    def share(excerpt: Excerpt) -> float:
        said = set(terms(research.premise(excerpt.quotes[-1])))
        return sum(rarity[term] for term in rarity.keys() & said) / sum(rarity.values())

    def holds(excerpt: Excerpt) -> bool:
        quote = excerpt.quotes[-1]
        judgement = research.checker.judge(text, quote.text)
        is_entailed = judgement.verdict == "supported" and judgement.support >= tuning.follows_from
        return is_entailed and (not matter.thing or touches(research, matter.thing, quote))

    near = [each for each in sorted(read, key=share, reverse=True) if share(each) >= research.tuning.overlap.related]
    near = [each for each in near if "if" not in words(each.quotes[-1].text)][: 2 * tuning.tried_sentences]
    fits = research.evidence.relevance(text, [each.quotes[-1].text for each in near]) if near else []
    best = sorted(zip(near, fits, strict=True), key=lambda pair: -pair[1])[: tuning.tried_sentences]
    return [each for each, _ in best if holds(each)]


def _is_apt(research: Research, matter: Matter, text: str, earlier: Sequence[str]) -> bool:
    """The model may stray from its respect, or answer with an order that names no subject."""
    if not (is_whole_sentence(text) and makes_a_point(text, matter.subject) and is_its_own(research, text, earlier)):
        return False
    if not matter.aspect:
        return bool(matter.thing) or coverage(matter.subject, text) >= research.tuning.overlap.related
    on_it = research.checker.entailment(f"This is about the {matter.aspect} of {matter.thing}.", text)
    return on_it >= research.tuning.reports.likely_from
