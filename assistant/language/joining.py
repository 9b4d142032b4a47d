"""Joins English sentences into one that says no more than they do."""

from collections.abc import Container, Sequence
from itertools import takewhile

from assistant.language.terms import FUNCTION_WORDS

PLURAL = {"has": "have", "is": "are", "was": "were"}
AUXILIARIES = frozenset([*PLURAL.values(), "can", "could", "may", "will"])
LINKS = frozenset(["by", "through", "to", "with", "from", "using"])  # What follows one can be listed.
SHORT = 6  # Words, of an item that a comma can set off.
DENIALS = frozenset(["no", "not", "never", "only"])


def joined(sentences: Sequence[str], common_words: Container[str], opening: str = "") -> str:
    """Those that differ only in their subject or their end become one clause. A first word keeps its capital unless
    it is a common one."""
    groups = list[list[list[str]]]()
    for word, *rest in (sentence.removesuffix(".").split() for sentence in sentences):
        begins_a_name = word.lower() not in FUNCTION_WORDS and "".join(rest[:1]).istitle()
        is_common = word.lower() in common_words and word[1:] == word[1:].lower() and not begins_a_name
        words = [word.lower() if is_common else word, *rest]
        if group := next((each for each in groups if _reduced([*each, words])), None):
            group.append(words)
        else:
            groups.append([words])
    *before, last = clauses = [_reduced(group) if len(group) > 1 else " ".join(group[0]) for group in groups]
    joint = "; " if any("," in each or (len(before) > 1 and " and " in each) for each in clauses) else ", "
    text = f"{opening} {joint.join([*before, f'and {last}']) if before else last}.".lstrip()
    return text if opening or sentences[0][0].islower() else text[0].upper() + text[1:]


def listed(stem: str, endings: Sequence[str]) -> str:
    """One sentence, in which the stem is said once."""
    *others, last = items = [each.removesuffix(".") for each in endings]
    if others and any("," in each or " and " in each or len(each.split()) > SHORT for each in items):
        return f"{stem} {'; '.join(others)}; and {last}."
    return f"{stem} {_enumerated(items)}."


def _reduced(said: Sequence[Sequence[str]]) -> str:
    """With what they all end or begin with said once. Empty if they share neither."""
    if any(DENIALS.intersection(words) or "," in " ".join(words) for words in said):
        return ""
    verbs = [next((n for n, word in enumerate(words) if PLURAL.get(word, word) in AUXILIARIES), 0) for words in said]
    predicates = {" ".join([PLURAL.get(w[n], w[n]), *w[n + 1 :]]) for w, n in zip(said, verbs, strict=True)}
    subjects = [" ".join(words[:n]) for words, n in zip(said, verbs, strict=True)]
    if all(verbs) and len(predicates) == 1:
        return f"{_enumerated(subjects)} {predicates.pop()}"
    opening = _shared([[word.lower() for word in words[:-1]] for words in said])
    if (link := max((n for n, word in enumerate(opening) if word in LINKS), default=0)) > 1:
        return f"{' '.join(said[0][:link])} {_enumerated([' '.join(words[link:]) for words in said])}"
    if all(verbs) and len({subject.lower() for subject in subjects}) == 1:
        return f"{subjects[0]} {_enumerated([' '.join(words[verbs[0] :]) for words in said])}"
    return ""


def _enumerated(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _shared(lists: Sequence[Sequence[str]]) -> list[str]:
    return [words[0] for words in takewhile(lambda words: len(set(words)) == 1, zip(*lists, strict=False))]
