"""Cleaning text, and cutting it into sentences."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

import regex
import sentencex

RAISED = "⁰¹²³⁴-⁹"
SENTENCE_END = regex.compile(rf"[.!?。！？…؟][\"'”’)）」』]*(?:[{RAISED}][{RAISED},⁻]{{0,20}})?$")
INVISIBLE = regex.compile(
    r"(?V1)[[\p{Cc}\p{Cs}\p{Co}\u00ad\u200b\u2060\ufeff\ufffe\uffff\u202a-\u202e\u2066-\u2069]--\s]"
)
CITATION_MARK = regex.compile(r" ?\[ ?\d+(?: ?[,–-] ?\d+)* ?\]")
FORECAST = regex.compile(
    r"(?i)\b((is|are) (\w+ )?(expected|projected|predicted|forecast) to|will (\w+ )?(continue|likely|probably)"
    r"|(expects|predicts) (that|the|an?)|(projects|forecasts) (that\b[^;]{0,300}\b(will|could|may|would)|the|an?)"
    r"|(will|could|may|might|would|likely to)\b[^;]{0,600}"
    r"\b((by|in|before) 2[01][3-9]\d|by 2100|future|(?<!past |last )century|coming))\b"
    r"|预计|预测|将会|有望|到20[3-9]\d年"
)
# Units, and ordinary words, that the segmenter takes for abbreviations.
MISSED_ENDING = regex.compile(
    r"(?<=(?:\d ?(?:[kcm]?[mg]|ft|mi|°[CF]|\p{L}+/\p{L}+)| (?:fed|sat|sun|man|ill|mass|wash|miss|art|ore))\.)"
    rf" (?=\p{{Lu}})|(?<=\w\w[.!?]”?[{RAISED}][{RAISED},⁻]{{0,20}}) (?=\p{{Lu}})"  # After a footnote's mark.
)
LONGEST_SENTENCE = 600  # Characters. Longer stretches (lists, logs, unpunctuated text) are cut at a pause.


def tidy(text: str) -> str:
    """One line, without control and invisible characters, and with one kind of hyphen."""
    return " ".join(INVISIBLE.sub("", text).split()).replace("\u2010", "-").replace("\u2011", "-")


def well_formed(text: str) -> str:
    """Without the half of an emoji that a cut leaves in JSON, and that cannot be stored."""
    return text.encode(errors="ignore").decode()


def shorten(text: str, characters: int) -> str:
    return text if len(text) <= characters else text[: characters - 1].rstrip() + "…"


def sentences(text: str) -> list[str]:
    """A line break always ends a sentence: readers put one only between blocks."""
    lines = (line for line in MISSED_ENDING.sub("\n", well_formed(text)).splitlines() if line.strip())
    return [piece for line in lines for whole in _segment(line) for piece in _bounded(whole.strip())]


def _segment(line: str) -> Iterator[str]:
    """The segmenter is slow on very long lines, so it gets them a stretch at a time."""
    rest, whole = "", line
    line = line.rstrip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻")  # It would make a sentence of a footnote's mark.
    for start in range(0, len(line), 20_000):
        *finished, rest = sentencex.segment("en", rest + line[start : start + 20_000]) or [""]
        yield from finished
        if len(rest) > 20_000:
            yield rest
            rest = ""
    yield rest + whole[len(line) :]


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


def announces(text: str) -> bool:
    """Whether it leads up to a list or a listing."""
    return text.endswith((":", "："))


def is_forecast(text: str) -> bool:
    return bool(FORECAST.search(text))


def join_sentences(parts: list[str]) -> str:
    """Chinese and Japanese take no space after their full stop."""
    return regex.sub(r"(?<=[。！？]) ", "", " ".join(parts))


def shared_length(*sequences: Sequence[object]) -> int:
    """How many items they all begin with."""
    return sum(1 for _ in takewhile(lambda column: len(set(column)) == 1, zip(*sequences, strict=False)))


def join_lines(lines: list[str]) -> str:
    """Undoes wrapping, which put no space between Chinese or Japanese characters."""
    joined = "\n".join(line.strip() for line in lines)
    return tidy(
        regex.sub(r"(?<=[\u3000-\u30ff\p{Han}\uff00-\uffef])\n(?=[\u3000-\u30ff\p{Han}\uff00-\uffef])", "", joined)
    )


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
