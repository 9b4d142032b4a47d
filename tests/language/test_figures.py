import random

import pytest

from assistant.language.figures import figures_in
from assistant.trust.numbers import missing_figures


@pytest.mark.parametrize(
    ("claim", "evidence", "agrees"),
    [
        ("320 million people", "3.2亿人", True),
        ("32 million people", "3.2亿人", False),
        ("三十二米", "32 m", True),
        ("1.2 km", "1,200 metres", True),
        ("30,000 people", "30 000 people", True),
        ("12 km", "12 kg", False),
        ("381 surgeons", "Three hundred eighty-one surgeons", True),
        ("300 surgeons", "Three hundred and six surgeons", False),
        ("205,000", "two hundred and five thousand", True),
        ("100 to 200", "between one hundred and two hundred", True),
        ("600 students", "six hundred first-year students", True),
        ("about 400 m", "410 m", True),
        ("400 m", "410 m", False),
        ("-5 °C", "5 °C", False),
        ("in May 1901", "1901年5月4日", True),
        ("on 5 May 1901", "May 4, 1901", False),
        ("up 3 percentage points", "up 3%", False),
        ("100% effective", "96% effective", False),
        ("100 percent", "96 percent", False),
        ("100mg", "96mg", False),
        ("有效率为100%", "有效率为96%", False),
        ("5 million", "5,040,000", False),
        ("about 5 million", "5,040,000", True),
        ("more than 50%", "48%", False),
        ("more than 50%", "53%", True),
        ("more than 50%", "50%", False),
        ("at least 50%", "50%", True),
        ("50 homes", "up to 50 homes", False),
        ("under 10 kg", "9.6 kg", True),
        ("500多家", "527家", True),
        ("不到500家", "527家", False),
        ("for 12 weeks", "over 12 weeks", True),
        ("640 GB", "640 MB", False),
        ("640gb", "640 GB", True),
        ("1.2 GB", "1200MB", True),
        ("500 GWh", "500 kWh", False),
        ("500 KWH", "0.5 MWh", True),
        ("5 mW", "5 MW", False),
        ("5兆瓦", "5,000 kW", True),
        ("$5B", "5 Billion dollars", True),
        ("5bn", "5 billion", True),
        ("$5bn", "$5m", False),
        ("5m", "5 metres", True),
        ("€5B", "$5B", False),
        ("5 percent", "5 pp", False),
        ("0.75 percentage points", "75 basis points", True),
        ("106 cells", "10⁶ cells", False),
        ("30,000", "3 × 10⁴", True),
        ("10⁻⁶ Pa", "10⁻⁹ Pa", False),
        ("137 km", "85 miles", True),
        ("half of them", "50% of them", True),
        ("half of them", "15% of them", False),
        ("两成", "20%", True),
        ("a third of them", "33% of them", True),
        ("it tripled", "from £60 to £120", False),
        ("it doubled", "from £60 to £120", True),
        ("by 18", "from 47 to 65", True),
        ("by 19", "from 47 to 65", False),
        ("by 2%", "from 4% to 6%", False),
        ("25% of the parameters", "25× fewer parameters", False),
        ("a margin of 25%", "Margin (%): 25", True),
        ("$46.5 million", "(in thousands) Cash: 46,500", True),
        ("400 people", "By March 400 people had left", True),
        ("20 boats", "In May 20 boats sank", True),
    ],
)
def test_figures(claim, evidence, agrees):
    assert (missing_figures(claim, evidence) == []) == agrees


def test_any_text_agrees_with_its_own_figures():
    chance, pieces = (
        random.Random(2),
        [
            *"0123456789.,-% 万亿十年月日$",
            "million",
            "km",
            "May",
            "one",
            "百分之",
            "°C",
            "9" * 400,
            "over ",
            "10⁶",
            "half of",
            "B",
            "e9",
            "成",
        ],
    )
    for _ in range(2000):
        text = "".join(chance.choices(pieces, k=chance.randrange(12)))
        assert missing_figures(text, text) == [], (text, figures_in(text))
