"""Puts back the words that a rewording has struck from the middle of a phrase. Entailment models see no difference
between “old barges leak” and “barges leak”."""

from collections.abc import Sequence

from assistant.language.terms import terms, words

LONGEST = 2  # Words that are put back in one place.
ARTICLES = ("a", "an")
# A subject follows these, so the words between one of them and a noun are that noun's modifiers.
BEFORE_A_SUBJECT = frozenset(["", "the", "some", "if", "when", "while", "that"])
# These begin a clause, and “have” may begin a verb.
NO_MODIFIERS = frozenset(["although", "because", "despite", "however", "since", "though", "thus", "unless", "whereas"])
OF_A_KIND = ("ic", "al")  # An adjective that ends so narrows its noun, and fits behind any article.
HAVE = frozenset(["have", "has", "had"])


def with_its_modifiers(text: str, source: str) -> str:
    """Only where the words around the gap show that the result is as grammatical as the source."""
    said, given, kept = text.split(), source.split(), set(terms(text))
    for n in reversed(range(len(said))):
        if lost := _lost_before(said, n, given, kept):
            if n and said[n - 1].lower() in ARTICLES:
                said[n - 1] = said[n - 1][0] + "n" * (given[lost.start][0].lower() in "aeiou")
            # What was the first word keeps its capital only if the source has one.
            is_common = not n and given[lost.stop][0].islower()
            said[n : n + 1] = [*given[lost], said[n][0].lower() + said[n][1:] if is_common else said[n]]
    restored = " ".join(said)
    return restored[:1].upper() + restored[1:] if text[:1].isupper() else restored


def _lost_before(said: Sequence[str], n: int, given: Sequence[str], kept: set[str]) -> slice | None:
    """In the source. Of a word that it has twice, it cannot be told which is meant."""
    wanted = {_key(said[n - 1])} - HAVE if n else BEFORE_A_SUBJECT
    places = [k for k, word in enumerate(given) if terms(word) and _singular(word) == _singular(said[n])]
    if n and len(places) == 1 and _key(said[n - 1]) in ("a", "the") and given[places[0] - 1].endswith(OF_A_KIND):
        wanted = {*wanted, _key(given[places[0] - 2])} if places[0] > 1 else wanted
    gaps = [gap for k in places if (gap := _gap(given, k, wanted, kept))]
    is_plain = any(_key(given[k - 1] if k else "") in wanted for k in places)
    return gaps[0] if len(gaps) == 1 and not is_plain and (n or len(places) == 1) else None


def _gap(given: Sequence[str], end: int, wanted: set[str] | frozenset[str], kept: set[str]) -> slice | None:
    for start in range(end - 1, max(0, end - LONGEST) - 1, -1):
        word = given[start]
        is_a_modifier = word.replace("-", "").isalpha() and terms(word) and word.lower() not in NO_MODIFIERS
        if not is_a_modifier or kept.intersection(terms(word)):
            return None
        if _key(given[start - 1] if start else "") in wanted:
            return slice(start, end)
    return None


def _singular(word: str) -> list[str]:
    """A stem would not do: what modifies “enhancement” cannot stand before “enhance”."""
    return [each.removesuffix("s") for each in words(word)]


def _key(word: str) -> str:
    return "a" if word.lower() in ARTICLES else word.lower()
