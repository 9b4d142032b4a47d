"""The ways in which a restatement bends its quotation, and that entailment models let pass."""

from itertools import pairwise

import regex

from assistant.language.figures import dates_in, figures_in
from assistant.language.identification import is_latin
from assistant.language.terms import coverage, terms, words

ASIDE = regex.compile(r", (which|who|also|\w+ed)\b")
AGENTLESS = regex.compile(r"\b(?:is|are|was|were|been) (?P<verb>\w+ed)\b(?! by)")
WHICH = regex.compile(r", which [^,]*,")
QUALIFIER = regex.compile(r" (?:for|in|under|among|near|during|without|except|unless|if|when) (?P<what>\S+( \S+){0,2})")
PLACE = regex.compile(r"\b(?i:in|over|across) (?:the )?(?:\p{Ll}+ern )?((?: ?\p{Lu}\p{Ll}+)++)(?! \d)")
COMPARING = regex.compile(r"(?i)\b(?:than|compared|versus|vs|exceed\w*|outperform\w*|unlike|relative to)\b")
CAUSING = regex.compile(
    r"(?i)\b(?:because|since(?! \d)|due to|owing to|caus\w+|(?:leads?|leading|led) to|result\w* (?:in|from|of)|thereby"
    r"|thus|therefore|so that|attribut\w+|contribut\w+)\b"
)
CONCESSION = regex.compile(
    r"(?:Although|Though|Despite) (?P<granted>[^,]*), (?P<point>.*)|(?P<granted>.*?), (?:but|yet) (?P<point>.*)"
)
COUNTED = regex.compile(
    r"(?<!\S)(?P<count>\d{1,3}|(?i:some|few|several|certain|two|three))(?: of)?(?: \p{Ll}+){0,2}? (?P<what>\p{Ll}+s)\b"
)
SPELT_OUT = regex.compile(r"\b(\p{Latin}++) \(\p{Lu}{2,}s?\)")
NAMED_IN_SHORT = regex.compile(r"\b[Tt]he (\p{Lu}{3,})\b")
OPINION = regex.compile(r"\b(?:claim|alleg|argu|assert|speculat)(?:e|s|es|ed|ing|ion|ation)?\b")
STANDARD = regex.compile(r"(?<!\b(?:rather|other)) than (?!\S*\d|half\b|a (?:third|quarter)\b)| compared (?:to|with) ")
COMPARATIVE = regex.compile(
    r"\b(?:more|less|fewer|better|worse|(?:in|de)creas\w+"
    r"|(?:high|low|great|larg|small|fast|slow|long|short|cheap|strong|weak|warm|cold)er)\b"
)


def is_distorted(claim: str, quotation: str) -> bool:
    return any(distorts(claim, quotation) for distorts in DISTORTIONS)


def adds_an_aside(claim: str, quotation: str) -> bool:
    """Turning part of a sentence into an aside often hangs it on the wrong noun, and entailment models miss that."""
    return len(ASIDE.findall(claim)) > len(ASIDE.findall(quotation))


def moves_a_figure(claim: str, quotation: str) -> bool:
    """Lifted out of its aside, a figure becomes that of the whole sentence."""
    lifted = [figure for aside in WHICH.findall(quotation) for figure in regex.findall(r"\d+", aside)]
    return not WHICH.search(claim) and any(figure in words(claim) for figure in lifted)


def drops_a_qualifier(claim: str, quotation: str) -> bool:
    """Without “for heating”, what follows it is said of all uses. Leaving off a sentence's end is harmless."""
    kept = set(terms(claim))
    for match in QUALIFIER.finditer(quotation):
        is_lost = terms(match["what"]) and kept.isdisjoint(terms(match["what"]))
        if is_lost and len(kept & set(terms(quotation[match.end() :])) - set(terms(quotation[: match.start()]))) > 0:
            return True
    return False


def keeps_a_concession(claim: str, quotation: str) -> bool:
    """Whether it has only what the quotation grants before it makes its point."""
    if not (match := CONCESSION.match(quotation)):
        return False
    return 2 * coverage(claim, match["point"]) < coverage(claim, match["granted"])


def cuts_a_qualifier(claim: str, quotation: str) -> bool:
    """For a summing-up, which stands alone: “no emissions” is not “no emissions during operation”. What something
    accounts “for” is no qualifier."""
    kept = set(terms(claim))
    return any(
        set(terms(quotation[: match.start()])[-1:]) & kept and kept.isdisjoint(terms(match["what"]) or kept)
        for match in QUALIFIER.finditer(quotation)
        if not measures_in(match["what"])
    )


def drops_its_place(claim: str, quotation: str) -> bool:
    """For a summing-up too: what holds “in the Alps” need not hold anywhere else."""
    kept = set(terms(claim))
    return any(kept.isdisjoint(terms(place)) for place in PLACE.findall(quotation))


def drops_its_year(claim: str, quotation: str) -> bool:
    """Without its year, a figure is read as today's."""
    return bool(measures_in(claim) and dates_in(quotation)) and not dates_in(claim)


def widens_its_subject(claim: str, quotation: str) -> bool:
    """A figure or a comparison that holds for “tropical forests” need not hold for “forests”."""
    kept = terms(claim)
    pairs = (pair for clause in quotation.split(", ") for pair in pairwise(["", *clause.split()]))
    before = [terms(one) for one, word in pairs if terms(word)[:1] == kept[:1]]
    is_measured = measures_in(claim) or COMPARING.search(claim)
    return bool(is_measured and before) and all(set(each) - set(kept) for each in before)


def drops_a_count(claim: str, quotation: str) -> bool:
    """What holds for “nine small lakes” or “some lakes” need not hold for “lakes”."""
    subject, said = terms(claim)[:2], words(claim)
    counts = (each["count"] for each in COUNTED.finditer(quotation) if set(terms(each["what"])).intersection(subject))
    return any(count.lower() not in said for count in counts)


def splits_a_figure(claim: str, quotation: str) -> bool:
    """Text from a PDF may have a space behind a thousands separator."""
    said = words(claim)
    return any(tail in said and head not in said for head, tail in regex.findall(r"\b(\d{1,3}), (\d{3})\b", quotation))


def invents_a_long_form(claim: str, quotation: str) -> bool:
    """What an abbreviation stands for is the source's to say. The model would take it from another field. In a
    translation that cannot be told, so a body's short name must stay."""
    if is_latin(quotation) and not is_latin(claim):
        return any(name not in claim for name in NAMED_IN_SHORT.findall(quotation))
    return any(coverage(word, quotation) < 1 for word in SPELT_OUT.findall(claim) if terms(word))


def measures_in(text: str) -> set[str]:
    """The kinds of its figures. A bare number may be part of a name."""
    return {each.dimension for each in figures_in(text)[0] if each.dimension and not each.incidental}


def adds_a_comparison(claim: str, quotation: str) -> bool:
    return bool(COMPARING.search(claim)) and not COMPARING.search(quotation)


def adds_a_cause(claim: str, quotation: str) -> bool:
    """Two things that are said together need not be cause and effect."""
    return bool(CAUSING.search(claim)) and not CAUSING.search(quotation)


def drops_a_standard(claim: str, quotation: str) -> bool:
    """“Cheaper than wind” is not “cheaper”. A claim that leaves the whole comparison out is none the worse."""
    return bool(STANDARD.search(quotation) and COMPARATIVE.search(claim)) and not COMPARING.search(claim)


def adopts_an_opinion(claim: str, quotation: str) -> bool:
    """What someone claims is not thereby so."""
    return bool(OPINION.search(quotation)) and not OPINION.search(claim)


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


DISTORTIONS = [adds_an_aside, moves_a_figure, drops_a_qualifier, loses_its_agent, fulfils_an_aim]
