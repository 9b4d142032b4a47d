import random
from fractions import Fraction

import pytest

from assistant.language.calculator import corrected, evaluate


@pytest.mark.parametrize(
    ("written", "right"),
    [
        ("She has 17 * 23 = 381 jars.", "She has 17 * 23 = 391 jars."),
        ("3 boxes x $1,200 = $3,500", "3 boxes x $1,200 = $3,600"),
        ("20% of 50 = 12, and (2 + 3) * 4 = 14", "20% of 50 = 10, and (2 + 3) * 4 = 20"),
        ("60 miles / 8 hours = 7 mph", "60 miles / 8 hours = 7.5 mph"),
        ("5*2 + 3 = 10 + 3 = 14", "5*2 + 3 = 10 + 3 = 13"),
        ("一共有12个+5个=18个", "一共有12个+5个=17个"),
        ("4 June 1961 is earlier than 1923.", "4 June 1961 is later than 1923."),
        ("300 feet is less than 88 metres", "300 feet is more than 88 metres"),
        ("So 9.11 > 9.9.", "So 9.11 < 9.9."),
    ],
)
def test_code_corrects_sums_and_comparisons(written, right):
    assert corrected(written) == right


@pytest.mark.parametrize(
    "text",
    [
        "x + 3 * 2 = 10",
        "2x + 3 = 7",
        "2 hours + 30 minutes = 150 minutes",
        "1/2 hour = 30 minutes",
        "10 / 3 = 3.33",
        "3/4 = 75% and 3/4 * 100 = 75%",
        "7 / 2 = 3 remainder 1",
        "5:00 - 3:00 = 2 hours",
        "1 / 0 = 5",
        "9 ^ 9 ^ 9 ^ 9 = 1",
        "He has 5 more than 8.",
        "If 3 > 4, stop.",
    ],
)
def test_what_is_right_or_is_no_plain_sum_is_left_alone(text):
    assert corrected(text) == text


def test_the_calculator_runs_nothing_and_survives_any_text():
    assert [evaluate(text) for text in ("__import__('os')", "[1]*9", "(1).real", "0.1+0.2")] == [None] * 3 + [
        Fraction(3, 10)
    ]
    chance = random.Random(3)
    for _ in range(1500):
        corrected(
            "".join(chance.choices([*"0123456789+-*/^()%$.,=<> x", " = ", "**", " km", "万"], k=chance.randrange(40)))
        )
        a, b, c = (chance.randrange(1, 999) for _ in range(3))
        assert corrected(f"So {a} + {b} * {c} = 0.") == f"So {a} + {b} * {c} = {a + b * c}."
