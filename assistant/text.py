"""Sentences, words and scripts, for English, Chinese and their neighbours."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, takewhile

import regex
import sentencex

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}"
WORD = regex.compile(rf"(?V1)[{UNSPACED}]+|[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]+")
UNSPACED_CHARACTER = regex.compile(f"[{UNSPACED}]")
SENTENCE_END = regex.compile(r"[.!?。！？…؟][\"'”’)）」』]*$")
INVISIBLE = regex.compile(
    r"(?V1)[[\p{Cc}\p{Cs}\p{Co}\u00ad\u200b\u2060\ufeff\ufffe\uffff\u202a-\u202e\u2066-\u2069]--\s]"
)
FORECAST = regex.compile(
    r"(?i)\b((is|are) (\w+ )?(expected|projected|predicted|forecast) to|will (\w+ )?(continue|likely|probably)"
    r"|(expects|projects|predicts|forecasts) (that|the|an?)"
    r"|(will|could|may|might|would|likely to)\b.{0,600}\b((by|in|before) 2[01][3-9]\d|by 2100|future|century|coming))\b"
    r"|预计|预测|将会|有望|到20[3-9]\d年"
)
# Units, and ordinary words, that the segmenter takes for abbreviations.
MISSED_ENDING = regex.compile(
    r"(?<=(?:\d ?(?:[kcm]?[mg]|ft|mi|°[CF]|\p{L}+/\p{L}+)| (?:fed|sat|sun|man|ill|mass|wash|miss|art|ore))\.)"
    r" (?=\p{Lu})"
)
LONGEST_SENTENCE = 600  # Characters. Longer stretches (lists, logs, unpunctuated text) are cut at a pause.

FUNCTION_WORDS = frozenset(
    """a about after all also an and any are as at be been before being between both but by can could did do does
    during each either for from had has have he her hers him his how i if in into is it its just me more most my no
    nor not of on one or other our out over same she should so some such than that the their them then there these
    they this those through to too under up us very was we were what when where whether which while who whom whose
    why will with would you your s""".split()  # noqa: SIM905
)


def tidy(text: str) -> str:
    """One line, without control and invisible characters."""
    return " ".join(INVISIBLE.sub("", text).split())


def well_formed(text: str) -> str:
    """Without the half of an emoji that a cut leaves in JSON, and that cannot be stored."""
    return text.encode(errors="ignore").decode()


def shorten(text: str, characters: int) -> str:
    return text if len(text) <= characters else text[: characters - 1].rstrip() + "…"


def sentences(text: str) -> list[str]:
    """A line break always ends a sentence: readers put one only between blocks."""
    lines = (line for line in MISSED_ENDING.sub("\n", text).splitlines() if line.strip())
    return [piece for line in lines for whole in _segment(line) for piece in _bounded(whole.strip())]


def _segment(line: str) -> Iterator[str]:
    """The segmenter is slow on very long lines, so it gets them a stretch at a time."""
    rest = ""
    for start in range(0, len(line), 20_000):
        *finished, rest = sentencex.segment("en", rest + line[start : start + 20_000]) or [""]
        yield from finished
        if len(rest) > 20_000:
            yield rest
            rest = ""
    yield rest


def _bounded(sentence: str) -> Iterator[str]:
    start = 0
    while len(sentence) - start > LONGEST_SENTENCE:
        window = (start + LONGEST_SENTENCE // 2, start + LONGEST_SENTENCE)
        pauses = (sentence.rfind(pause, *window) + 1 for pause in (". ", "; ", "；", ", ", "，", " "))
        end = next(filter(None, pauses), window[1])
        if piece := sentence[start:end].strip():
            yield piece
        start = end
    if rest := sentence[start:].strip():
        yield rest


def is_whole_sentence(text: str) -> bool:
    return bool(SENTENCE_END.search(text))


def is_forecast(text: str) -> bool:
    return bool(FORECAST.search(text))


def join_sentences(parts: list[str]) -> str:
    """Chinese and Japanese take no space after their full stop."""
    return regex.sub(r"(?<=[。！？]) ", "", " ".join(parts))


def fold(text: str) -> str:
    """Lower case without accents or width variants, for comparing."""
    if text.isascii():
        return text.lower()
    stripped = regex.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", stripped)


def words(text: str) -> list[str]:
    """Folded words; scripts that are written without spaces give overlapping pairs of characters."""
    found: list[str] = []
    for run in WORD.findall(fold(text)):
        unspaced = len(run) > 1 and not run.isascii() and UNSPACED_CHARACTER.match(run)
        found += map("".join, pairwise(run)) if unspaced else [run]
    return found


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    for ending in ("ing", "ed", "es", "s", "e"):
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            return word.removesuffix(ending)
    return word


def terms(text: str) -> list[str]:
    """The words that carry meaning, roughly stemmed."""
    return [_stem(word) for word in words(text) if word not in FUNCTION_WORDS]


def coverage(text: str, within: str) -> float:
    """The share of the text's terms that stand in the other text too."""
    wanted = set(terms(text))
    return len(wanted & set(terms(within))) / len(wanted) if wanted else 0.0


def shared_length(*sequences: Sequence[object]) -> int:
    """How many items they all begin with."""
    return sum(1 for _ in takewhile(lambda column: len(set(column)) == 1, zip(*sequences, strict=False)))


def repeats(query: str, earlier: Iterable[str]) -> bool:
    """Whether one of the earlier queries has the very same terms."""
    return set(terms(query)) in [set(terms(other)) for other in earlier]


def is_verbatim(text: str, within: str) -> bool:
    return bool(words(text)) and f" {' '.join(words(text))} " in f" {' '.join(words(within))} "


SCRIPTS = {
    "ja": r"\p{Hiragana}\p{Katakana}",
    "ko": r"\p{Hangul}",
    "zh": r"\p{Han}",
    "ru": r"\p{Cyrillic}",
    "ar": r"\p{Arabic}",
}


def language_of(text: str) -> str:
    """Told by script alone, so every language in Latin letters counts as "en"."""
    latin_words = len(regex.findall(r"\p{Latin}+", text))
    for language, script in SCRIPTS.items():
        marks = len(regex.findall(f"[{script}]" + ("+" if language in ("ru", "ar") else ""), text))
        # Questions in other scripts often hold Latin names, so a minority is enough.
        if marks and marks >= max(latin_words, len(text) // 20):
            return language
    return "en"


def is_english(text: str) -> bool:
    """Told by its commonest words. The shortest of them are words in other languages too, and count for half."""
    found = words(text)
    signs = sum(1 if len(word) > 2 else 0.5 for word in found if word in FUNCTION_WORDS)
    return language_of(text) == "en" and signs >= 0.07 * len(found) > 0


def join_lines(lines: list[str]) -> str:
    """Undoes wrapping, which put no space between Chinese or Japanese characters."""
    joined = "\n".join(line.strip() for line in lines)
    return tidy(
        regex.sub(r"(?<=[\u3000-\u30ff\p{Han}\uff00-\uffef])\n(?=[\u3000-\u30ff\p{Han}\uff00-\uffef])", "", joined)
    )
