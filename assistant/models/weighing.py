"""How likely each of several continuations is, from as few forward passes as their tokens allow."""

from collections.abc import Callable, Sequence

import numpy as np

from assistant.language.text import shared_length
from assistant.models.chat_format import ChatFormat
from assistant.models.interface import Prompt

# Given tokens, how many of them are fixed, and a count: the logits that follow each of that many last tokens.
Reader = Callable[[list[int], int, int], Sequence[np.ndarray]]
Tokens = tuple[int, ...]


def log_weights(chat_format: ChatFormat, prompt: Prompt, options: Sequence[str], read: Reader) -> np.ndarray:
    """Each option's log-probability, but for a constant, as far as the token that tells it from all the others.

    An option with which another begins, as "10" begins with "1", stands for all else that may follow it.
    """
    (tokens, *wholes), fixed = chat_format.encode_with(prompt, ["", *options])
    stem = tokens[: min(shared_length(tokens, *wholes), min(map(len, wholes)) - 1)]
    unweighed, *endings = (tuple(whole[len(stem) :]) for whole in (tokens, *wholes))
    paths = [_telling_part(ending, {unweighed, *endings}) for ending in endings]
    start = min(shared_length(*paths), min(map(len, paths)) - 1)  # What all of them share cancels out.

    following: dict[Tokens, np.ndarray] = {}
    for context in sorted({path[:-1] for path in paths}, key=len, reverse=True):
        if context not in following:
            for length, logits in enumerate(read([*stem, *context], fixed, len(context) - start + 1), start):
                following[context[:length]] = log_softmax(logits)

    def log_weight(path: Tokens) -> float:
        weight = sum(following[path[:n]][path[n]] for n in range(start, len(path)))
        if taken := {other[len(path)] for other in paths if len(other) > len(path) and other[: len(path)] == path}:
            weight += _log_sum(np.delete(following[path], list(taken)))
        return weight

    return np.array([log_weight(path) for path in paths])


def log_softmax(logits: np.ndarray) -> np.ndarray:
    return logits - _log_sum(logits)


def _log_sum(logs: np.ndarray) -> float:
    return logs.max() + np.log(np.exp(logs - logs.max()).sum())


def _telling_part(ending: Tokens, endings: set[Tokens]) -> Tokens:
    return ending[: 1 + max((shared_length(ending, other) for other in endings - {ending}), default=0)]
