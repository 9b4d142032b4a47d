"""Plays a stored trace through the loop, so that a warm start learns it with this library's own search results."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass

import regex

from assistant.memory.shapes import SEARCH, without_dead_ends
from assistant.models.interface import Capabilities, Meter, Piece, Prompt
from assistant.prompts import NOT_STATED, Wording
from assistant.text import tidy

THOUGHT = regex.compile(r"^Thought: (?P<text>.+)|<think>(?P<text>(?s:.+?))</think>", regex.M)
FINDING = regex.compile(r"^Found: (.+)", regex.M)


@dataclass(frozen=True)
class Move:
    thought: str
    query: str
    finding: str


def moves_in(reasoning: str) -> list[Move]:
    text = without_dead_ends(reasoning)
    searches, moves = list(SEARCH.finditer(text)), []
    for n, search in enumerate(searches):
        before = text[searches[n - 1].end() if n else 0 : search.start()]
        after = text[search.end() : searches[n + 1].start() if searches[n + 1 :] else None]
        thoughts, finding = [match["text"] for match in THOUGHT.finditer(before)], FINDING.search(after)
        moves.append(Move(tidy("".join(thoughts[-1:])), tidy(search["query"]), finding[1] if finding else ""))
    return moves


class Replay:
    name = "replay"
    capabilities = Capabilities(context=8192, probabilities=True)

    def __init__(self, moves: Sequence[Move], answer: str, wording: Wording) -> None:
        self._moves, self._answer, self._wording = moves, answer, wording

    def count(self, text: str | Prompt) -> int:
        return len(text if isinstance(text, str) else text.request + text.reply) // 4

    def stream(self, prompt: Prompt, limit: int, meter: Meter) -> Generator[Piece, None, None]:
        yield Piece(self._next(prompt.reply) if prompt.reply.startswith("<think>") else NOT_STATED)

    def weigh(self, prompt: Prompt, options: Sequence[str], meter: Meter) -> list[float]:
        wording, has_more = self._wording, prompt.reply.count("</search>") < len(self._moves)
        wanted = (wording.more if has_more else wording.enough, self._answer.lower())
        return [float(option in wanted) for option in options]

    def _next(self, reply: str) -> str:
        done, wording = reply.count("</search>"), self._wording
        if reply.endswith("<answer>"):
            return f"{self._answer}</"
        if reply.endswith("</information>\n<think>"):
            return "".join(move.finding for move in self._moves[done - 1 : done])
        for move in self._moves[done : done + 1]:
            if reply.endswith("<search>"):
                return f"{move.query}</"
            # Code has opened the thought in the loop's own words, which another model's will not follow.
            openings = [phrase.strip() for phrase in (wording.first, wording.more) if phrase.strip() in move.thought]
            return f"{move.thought.rpartition(openings[0])[2] if openings else f' {move.query}'}</"
        return ""
