"""Short, bounded stretches of model text. Code decides where each begins and ends."""

import re
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any

import regex

from assistant.language.terms import FUNCTION_WORDS
from assistant.language.text import is_whole_sentence, sentences, tidy
from assistant.models.interface import LanguageModel, Meter, Prompt
from assistant.run.events import Event, Token

TAG_OPENING = re.compile(r"<(?=\s*+/?\s*+(?:think|search|information|answer)\b)", re.I)
LINE_OR_TAG = re.compile(r"\n|</|<(?:think|search|information|answer)\b", re.I)
# Words said three times over. Digits repeat rightly, as in 1,000,000,000.
STUTTER = regex.compile(r"(\D{3,61}?)\1{2}$")
FACT_BEARING = regex.compile(r"\b(?P<word>\p{Lu}[\p{Latin}\p{Cyrillic}'’-]+)(?: (?&word))*|\d+(?:[.,]\d+)*|\p{Han}")


@dataclass(frozen=True)
class Completion:
    text: str
    certainty: dict[str, float] = field(default_factory=dict)  # Of each name, number and date: its least likely token.


def as_text(untrusted: str) -> str:
    """One line that cannot open or close a tag of the loop's."""
    return TAG_OPENING.sub("‹", tidy(untrusted))


class BoundedModel:
    def __init__(self, model: LanguageModel, meter: Meter) -> None:
        self._model = model
        self._meter = meter
        self._drafted: dict[object, Completion] = {}  # What is tried unseen is often written later.
        self._weighed: dict[tuple[Prompt, tuple[str, ...]], list[float]] = {}

    def fill(
        self, prompt: Prompt, limit: int, shown_as: Any = None, opening: str = "", one_sentence: bool = True
    ) -> Generator[Event, None, str]:
        """Goes on from the prompt's reply and `opening` to the end of a sentence, line or tag."""
        return (yield from self.draft(prompt, limit, shown_as, opening, one_sentence)).text

    def draft(
        self, prompt: Prompt, limit: int, shown_as: Any = None, opening: str = "", one_sentence: bool = True
    ) -> Generator[Event, None, Completion]:
        """As `fill`, with what the model was unsure of."""
        if (key := (prompt, limit, opening, one_sentence)) not in self._drafted:
            written = yield from self._write(prompt, limit, shown_as, opening, lambda text: _end_of(text, one_sentence))
            self._drafted[key] = replace(written, text=as_text(written.text.removesuffix("<")))
        elif shown_as:
            yield Token(slot=shown_as, text=self._drafted[key].text)
        return self._drafted[key]

    def line(self, prompt: Prompt, limit: int, shown_as: Any, opening: str = "") -> Generator[Event, None, Completion]:
        """The rest of a line just as it is written, with its line break if it came to one."""
        return (yield from self._write(prompt, limit, shown_as, opening, lambda text: text.find("\n") + 1 or None))

    def _write(
        self, prompt: Prompt, limit: int, shown_as: Any, opening: str, end_of: Callable[[str], int | None]
    ) -> Generator[Event, None, Completion]:
        limit = min(limit, self._model.capabilities.context // 4)
        prompt = self._fit(replace(prompt, reply=prompt.reply + opening), limit)
        text, shown, certainty = opening, 0, [1.0] * len(opening)
        with closing(self._model.stream(prompt, limit, self._meter)) as pieces:
            for piece in pieces:
                text += piece.text
                certainty += [piece.probability] * len(piece.text)
                end = end_of(text)
                text = text[:end]
                if shown_as and len(visible := text.removesuffix("<")) > shown:
                    yield Token(slot=shown_as, text=visible[shown:])
                    shown = len(visible)
                if end is not None:
                    break
        return Completion(text, _certainty_of_words(text, certainty))

    def sentence(self, prompt: Prompt, limit: int, shown_as: Any, opening: str = "") -> Generator[Event, None, str]:
        """A whole sentence, or nothing if the limit cut it off."""
        text = yield from self.fill(prompt, limit, shown_as, opening)
        return text if is_whole_sentence(text) else ""

    def unseen(self, prompt: Prompt, limit: int, one_sentence: bool = True) -> str:
        """As `fill`, with nothing shown."""
        try:
            next(self.fill(prompt, limit, one_sentence=one_sentence))
        except StopIteration as finished:
            return finished.value
        raise AssertionError("writing that is not shown yields no events")

    def choose(self, prompt: Prompt, options: Sequence[str]) -> list[float]:
        """How likely the reply is to go on with each option."""
        if (key := (prompt, tuple(options))) not in self._weighed:
            self._weighed[key] = self._weigh(prompt, options)
        return self._weighed[key]

    def _weigh(self, prompt: Prompt, options: Sequence[str]) -> list[float]:
        prompt = self._fit(prompt, 8)
        if self._model.capabilities.probabilities:
            return self._model.weigh(prompt, options, self._meter)
        written = "".join(piece.text for piece in self._model.stream(prompt, 8, self._meter)).strip().lower()
        matches = [written.startswith(option.strip().lower()) for option in options]
        return [match / sum(matches) if any(matches) else 1 / len(options) for match in matches]

    def count(self, text: str) -> int:
        return self._model.count(text)

    def clip(self, text: str, tokens: int) -> str:
        """The beginning of the text, within this many tokens."""
        while text and (count := self._model.count(text)) > tokens:
            text = text[: min(len(text) - 1, len(text) * max(0, tokens) // count)]
        return text

    def _fit(self, prompt: Prompt, room: int) -> Prompt:
        """The last guard against overflow: sheds examples, then the reply's oldest part, then the request's end."""
        while self._model.count(prompt) + room > self._model.capabilities.context:
            if prompt.precedents:
                prompt = replace(prompt, precedents=prompt.precedents[1:])
            elif prompt.examples:
                prompt = replace(prompt, examples=prompt.examples[:-1])
            elif len(prompt.reply) > len(prompt.request):
                prompt = replace(prompt, reply=prompt.reply[len(prompt.reply) // 4 + 1 :])
            elif prompt.request:
                prompt = replace(prompt, request=prompt.request[: len(prompt.request) * 3 // 4])
            elif prompt.system:
                prompt = replace(prompt, system=prompt.system[: len(prompt.system) // 2])
            else:
                break
        return prompt


def _certainty_of_words(text: str, certainty: Sequence[float]) -> dict[str, float]:
    """Doubt over a sentence's first word is about how to begin, not about a fact."""
    opening, words = len(text) - len(text.lstrip()), dict[str, float]()
    for word in FACT_BEARING.finditer(text):
        if word.start() > opening and word[0].lower() not in FUNCTION_WORDS:
            words[word[0]] = min(words.get(word[0], 1), *certainty[word.start() : word.end()])
    return words


def _end_of(text: str, one_sentence: bool) -> int | None:
    ends = [match.start() for match in [LINE_OR_TAG.search(text)] if match]
    if stutter := STUTTER.search(text[-200:]):
        ends.append(len(text) - 2 * len(stutter[1]))
    # A full stop may be an abbreviation's, so a sentence has ended only once the next has begun.
    if one_sentence and len(parts := sentences(text)) > 1 and not _ends_in_abbreviation(parts[0]):
        ends.append(text.find(parts[0]) + len(parts[0]))
    return min(ends, default=None)


def _ends_in_abbreviation(sentence: str) -> bool:
    return bool(re.search(r"(?:^|[\s(])(?:[A-Z]|Mr|Mrs|Dr|St|No|vs)\.$", sentence))
