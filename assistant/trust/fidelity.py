"""The ways in which a restatement bends its quotation, and that entailment models let pass."""

from collections import Counter
from itertools import pairwise

import regex

from assistant.language.identification import language_of
from assistant.language.terms import terms, words
from assistant.trust.checking import Checker

BOUND = regex.compile(
    r"(?i)\b(up to|at (least|most)|over|under|(more|less|fewer) than|as (much|many|high|low) as|almost|nearly"
    r"|above|below|exceed\w*) \W?(?P<amount>\d+|twice|half|double)"
)
DOUBT = regex.compile(
    r"\b(may|(?i:might|could|can(?!['’]t)|possibl[ey]|potential(ly)?|perhaps|probably|likely|alleged(ly)?|reportedly))\b"
)
INTENT = regex.compile(r"\b(agree[ds]?|plan(s|ned)?|propose[ds]|aim(s|ed)|intend(s|ed)|promise[ds]|pledge[ds]) to\b")
ASIDE = regex.compile(r", (which|who|also|\w+ed)\b")
AGENTLESS = regex.compile(r"\b(?:is|are|was|were|been) (?P<verb>\w+ed)\b(?! by)")
WHICH = regex.compile(r", which [^,]*,")
FROM_TODAY = regex.compile(r"(?i)\b(the (past|last)|recent(ly)?|current(ly)?|now|today|present)\b")
QUALIFIER = regex.compile(r" (?:for|in|under|among|near|during|without|except|unless|if|when) (?P<what>\S+( \S+){0,2})")
CAUSE = regex.compile(
    r"(?i)\b(because|caus\w+|due to|owing to|result\w*|lead(s|ing)? to|led to|thus|therefore|so that|reason)\b"
)


def is_faithful(checker: Checker, claim: str, quotation: str) -> bool:
    is_translation = language_of(claim) != language_of(quotation)
    return not any(distorts(claim, quotation) for distorts in DISTORTIONS) and (
        is_translation or checker.judge(claim, quotation).support >= checker.tuning.faithful_from
    )


def drops_a_hedge(claim: str, quotation: str) -> bool:
    """Entailment models let "up to 2" become "2", and "may" become "does"."""
    if language_of(claim + quotation) != "en":
        return False
    kept = set(words(claim))
    bounded = {words(match["amount"])[0] for match in BOUND.finditer(quotation)} & kept
    still_bounded = {words(match["amount"])[0] for match in BOUND.finditer(claim)}
    return bool(bounded - still_bounded) or any(
        not hedge.search(claim)
        and any(_bears_on(claim, quotation[found.end() :]) for found in hedge.finditer(quotation))
        for hedge in (DOUBT, INTENT)
    )


def _bears_on(claim: str, hedged: str) -> bool:
    """A hedge matters only if the claim says some of what follows it in its clause."""
    following = set(terms(regex.split(r"[.;]( |$)", hedged)[0]))
    return not following or not following.isdisjoint(terms(claim))


def adds_an_aside(claim: str, quotation: str) -> bool:
    """Turning part of a sentence into an aside often hangs it on the wrong noun, and entailment models miss that."""
    return len(ASIDE.findall(claim)) > len(ASIDE.findall(quotation))


def repeats_a_figure(claim: str, quotation: str) -> bool:
    """A year that is given twice has been hung on something else as well."""
    mine, theirs = (Counter(regex.findall(r"\d{2,}", text)) for text in (claim, quotation))
    return any(count > max(1, theirs[figure]) for figure, count in mine.items())


def moves_a_figure(claim: str, quotation: str) -> bool:
    """Lifted out of its aside, a figure becomes that of the whole sentence."""
    lifted = [figure for aside in WHICH.findall(quotation) for figure in regex.findall(r"\d+", aside)]
    return not WHICH.search(claim) and any(figure in words(claim) for figure in lifted)


def turns_a_comparison(claim: str, quotation: str) -> bool:
    """Folded into its sentence, “…, which is more than X” tends to come out the wrong way round."""
    return bool(regex.search(r", which [^,]*\bthan\b", quotation)) and " than " in claim and ", which" not in claim


def dates_it_from_today(claim: str, quotation: str) -> bool:
    """“From 1995 to 2010” is not “in the past 15 years”."""
    return bool(FROM_TODAY.search(claim)) and not FROM_TODAY.search(quotation)


def drops_a_qualifier(claim: str, quotation: str) -> bool:
    """Without “for heating”, what follows it is said of all uses. Leaving off a sentence's end is harmless."""
    kept = set(terms(claim))
    for match in QUALIFIER.finditer(quotation):
        is_lost = terms(match["what"]) and kept.isdisjoint(terms(match["what"]))
        if is_lost and len(kept & set(terms(quotation[match.end() :])) - set(terms(quotation[: match.start()]))) > 0:
            return True
    return False


def loses_its_agent(claim: str, quotation: str) -> bool:
    """“Cars use more” becomes “more is used”, and then seems to be said of the sentence's own subject."""
    kept = set(terms(claim))
    for verb in (match["verb"] for match in AGENTLESS.finditer(claim) if match["verb"] not in quotation):
        for agent, word in pairwise(words(quotation)):
            if word.removesuffix("s") in (verb[:-1], verb[:-2]) and set(terms(agent)) - kept:
                return True
    return False


def fulfils_an_aim(claim: str, quotation: str) -> bool:
    """What was done “to lower costs” has not thereby lowered them."""
    aims, said = regex.findall(r"\bto (\p{Ll}{3,})", quotation), set(words(claim)) - set(words(quotation))
    return any(f"to {aim}" not in claim and said & {f"{aim}d", f"{aim}ed", f"{aim}{aim[-1]}ed"} for aim in aims)


def adds_a_cause(claim: str, quotation: str) -> bool:
    """What came after a thing need not have come of it."""
    return language_of(quotation) == "en" and bool(CAUSE.search(claim)) and not CAUSE.search(quotation)


DISTORTIONS = [drops_a_hedge, adds_an_aside, repeats_a_figure, moves_a_figure, turns_a_comparison]
DISTORTIONS += [dates_it_from_today, drops_a_qualifier, loses_its_agent, fulfils_an_aim, adds_a_cause]
