"""How right an answer is: exact match and F1 as HotpotQA defines them, and a paired bootstrap."""

import re
import string
from collections import Counter
from collections.abc import Sequence

import numpy as np

from assistant.language.identification import language_of

RIGHT_FROM = 0.8
NUMBER = re.compile(r"-?\d[\d,]*(?:\.\d+)?")


def normalise(answer: str) -> list[str]:
    bare = answer.lower().translate(str.maketrans("", "", string.punctuation))
    return re.sub(r"\b(a|an|the)\b", " ", bare).split()


def exact_match(answer: str, accepted: Sequence[str]) -> float:
    return float(any(normalise(answer) == normalise(gold) for gold in accepted))


def f1(answer: str, accepted: Sequence[str]) -> float:
    return max(_f1(normalise(answer), normalise(gold)) for gold in accepted)


def same_number(answer: str, accepted: Sequence[str]) -> float:
    """Whether the answer's last number is an accepted one."""
    numbers = [float(number.replace(",", "")) for number in NUMBER.findall(answer)[-1:]]
    return float(any([float(gold.replace(",", ""))] == numbers for gold in accepted if NUMBER.fullmatch(gold)))


def score(answer: str, accepted: Sequence[str]) -> float:
    """F1, but a number is right whatever its unit, and Chinese is compared by character."""
    if all(NUMBER.fullmatch(gold) for gold in accepted):
        return same_number(answer, accepted)
    if language_of(accepted[0]) in ("zh", "ja"):
        return max(_f1(re.findall(r"\w", answer), re.findall(r"\w", gold)) for gold in accepted)
    return f1(answer, accepted)


def _f1(given: list[str], gold: list[str]) -> float:
    if given != gold and {" ".join(given), " ".join(gold)} & {"yes", "no"}:
        return 0.0
    shared = sum((Counter(given) & Counter(gold)).values())
    return 2 * shared / (len(given) + len(gold)) if shared else 0.0


def paired_difference(first: Sequence[float], second: Sequence[float]) -> tuple[float, float, float]:
    """The mean of first less second, and its 95% interval."""
    differences = np.subtract(first, second)
    means = np.random.default_rng(0).choice(differences, (10_000, len(differences))).mean(axis=1)
    low, high = np.percentile(means, [2.5, 97.5])
    return float(differences.mean()), float(low), float(high)
