import random

import pytest

from assistant.language.figures import figures_in
from assistant.trust import exact


@pytest.mark.parametrize(
    ("claim", "evidence", "agrees"),
    [
        ("320 million people", "3.2亿人", True),
        ("32 million people", "3.2亿人", False),
        ("三十二米", "32 m", True),
        ("1.2 km", "1,200 metres", True),
        ("30,000 people", "30 000 people", True),
        ("12 km", "12 kg", False),
        ("about 400 m", "410 m", True),
        ("400 m", "410 m", False),
        ("-5 °C", "5 °C", False),
        ("in May 1901", "1901年5月4日", True),
        ("on 5 May 1901", "May 4, 1901", False),
        ("up 3 percentage points", "up 3%", False),
    ],
)
def test_figures(claim, evidence, agrees):
    assert (exact.missing_figures(claim, evidence) == []) == agrees


def test_any_text_agrees_with_its_own_figures():
    chance, pieces = (
        random.Random(2),
        [*"0123456789.,-% 万亿十年月日$", "million", "km", "May", "one", "百分之", "°C", "9" * 400],
    )
    for _ in range(2000):
        text = "".join(chance.choices(pieces, k=chance.randrange(12)))
        assert exact.missing_figures(text, text) == [], (text, figures_in(text))
