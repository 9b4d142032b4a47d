"""Whether a claim's names stand in its evidence. Across scripts they are spelt differently, and are left to a model."""

import regex

from assistant.language.figures import MONTHS
from assistant.language.identification import is_latin, language_of
from assistant.language.questions import NAME, names_in, possible_names_in
from assistant.language.terms import FUNCTION_WORDS, words

LACKS_A_SUBJECT = regex.compile(
    r"(He|She|It|They|His|Her|Its|Their)\b|The \p{Ll}+ (is|was|are|were|has|had|\w+ed)\b|\p{Ll}"
)
PRONOUN = regex.compile(r"\b(?i:he|she|it|they|his|her|its|their)\b")
DERIVED = regex.compile(r"(an|ese|ish|i|ic|al|ist|ism|s)$")  # The endings of "Italian", "Danish" and "Alps".


def missing_names(claim: str, evidence: str) -> list[str]:
    """Those that are not there in full, by their initials, or by their last word."""
    if not (is_latin(claim) and is_latin(evidence)):
        return []
    known, confused = _known(evidence), confused_names(claim, evidence)
    return [name for name in names_in(claim) if name in confused or not _is_named(name, known)]


def confused_names(claim: str, evidence: str) -> list[str]:
    """Those for which the evidence has only a look-alike: Mary Smith for John Smith, or Niger for Nigeria."""
    known, stated = _known(evidence), [_parts(match[0]) for match in NAME.finditer(evidence)]
    confused = []
    for name in dict.fromkeys([*names_in(claim), *possible_names_in(claim)[:1]]):
        parts = _parts(name)
        strange = [part for part in parts if not _is_known(part, known)]
        is_miscopied = any(_looks_alike(part, word) for part in strange for other in stated for word in other)
        namesakes = [other for other in stated if other[-1:] == parts[-1:] and len(other) > 1]
        if is_miscopied or (strange and namesakes and not any(_could_be(parts, other) for other in namesakes)):
            confused.append(name)
    return confused


def subject_for(claim: str, evidence: str) -> str:
    """Evidence that was cut from its context may say only "she". The one name of the claim that it lacks is meant."""
    missing, opening = missing_names(claim, evidence), evidence[:200].partition(": ")[0]
    for name in names_in(opening):
        opening = opening.partition(name)[0]
    return missing[0] if len(missing) == 1 and PRONOUN.search(opening) else ""


def needs_title(claim: str, quotation: str) -> bool:
    """Whether only the source's title can say whom or what the quotation is about."""
    known = set(words(quotation))
    return (
        language_of(claim + quotation) != "en"
        or bool(LACKS_A_SUBJECT.match(quotation))
        or any(not known.issuperset(words(name)) for name in names_in(claim))
    )


def _known(evidence: str) -> set[str]:
    """Its words, and the initials of its names."""
    initials = {"".join(part[0] for part in _parts(name)) for name in possible_names_in(evidence)}
    return set(words(evidence)) | set(words(evidence.replace(".", ""))) | {each for each in initials if len(each) > 1}


def _parts(name: str) -> list[str]:
    parts = words(name.replace(".", ""))
    return [part for part in parts if part not in FUNCTION_WORDS and part not in MONTHS and not part[0].isdigit()]


def _is_named(name: str, known: set[str]) -> bool:
    parts = _parts(name)
    found = [_is_known(part, known) for part in parts]
    is_abbreviated = len(parts) > 1 and "".join(part[0] for part in parts) in known
    return all(found) or is_abbreviated or (found[-1] and sum(found) >= len(found) / 2)


def _is_known(part: str, known: set[str]) -> bool:
    return len(part) == 1 or part in known or any(_is_derived(part, word) for word in known if word[:4] == part[:4])


def _is_derived(one: str, other: str) -> bool:
    """As "Italian" is from "Italy", whichever is which."""
    pairs = [(DERIVED.sub("", word), root) for word, root in ((one, other), (other, one)) if DERIVED.search(word)]
    return any(len(stem) > 3 and stem.rstrip("aeiy") == root.rstrip("aeiy") for stem, root in pairs)


def _looks_alike(one: str, other: str) -> bool:
    is_cut_short = len(one) == 4 and other.startswith(one)
    return (is_cut_short or min(len(one), len(other)) > 4) and one[:4] == other[:4] and not DERIVED.search(one)


def _could_be(one: list[str], other: list[str]) -> bool:
    """One may leave out what the other has, or give an initial for it."""
    return any(
        all(any(word.startswith(part) or part.startswith(word) for word in longer) for part in shorter)
        for shorter, longer in ((one, other), (other, one))
    )
