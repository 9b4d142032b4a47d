"""Plays a stored trace through the loop, so that a warm start learns it with this library's own search results."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass

import regex

from assistant.language.terms import repeats
from assistant.language.text import tidy
from assistant.memory.shapes import SEARCH, without_dead_ends
from assistant.models.interface import Capabilities, Meter, Piece, Prompt
from assistant.steps.transcript import Wording

THOUGHT = regex.compile(r"^Thought: (?P<text>.+)|<think>(?P<text>(?s:.+?))</think>", regex.M)


@dataclass(frozen=True)
class Move:
    thought: str
    query: str


def moves_in(reasoning: str, question: str) -> list[Move]:
    """Less a search for the question itself, which the loop makes unasked."""
    text = without_dead_ends(reasoning)
    searches, moves = list(SEARCH.finditer(text)), []
    for n, search in enumerate(searches):
        before = text[searches[n - 1].end() if n else 0 : search.start()]
        thoughts = [match["text"] for match in THOUGHT.finditer(before)]
        moves.append(Move(tidy("".join(thoughts[-1:])), tidy(search["query"])))
    return [move for move in moves if not repeats(move.query, [question])]


class Replay:
    name = "replay"
    capabilities = Capabilities(context=8192, probabilities=True)

    def __init__(self, moves: Sequence[Move], answer: str, wording: Wording) -> None:
        self._moves, self._answer, self._wording = moves, answer, wording

    def count(self, text: str | Prompt) -> int:
        return len(text if isinstance(text, str) else text.request + text.reply) // 4

    def stream(self, prompt: Prompt, limit: int, meter: Meter) -> Generator[Piece, None, None]:
        yield Piece(self._next(prompt.reply))

    def weigh(self, prompt: Prompt, options: Sequence[str], meter: Meter) -> list[float]:
        wording, has_more = self._wording, prompt.reply.count("</search>") < len(self._moves)
        return [float((option == wording.more) == has_more) for option in options]

    def _next(self, reply: str) -> str:
        done, wording = reply.count("</search>"), self._wording
        if reply.endswith("<answer>"):
            return f"{self._answer}</"
        for move in self._moves[done : done + 1]:
            if reply.endswith("<search>"):
                return f"{move.query}</"
            # Code has opened the thought in the loop's own words, which another model's will not follow.
            _, opened, rest = move.thought.rpartition(wording.more)
            return f"{rest if opened else f' {move.query}'}</"
        return ""
