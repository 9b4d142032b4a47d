import random
from datetime import date

import pytest
import rispy
from lxml import html

from assistant.export.files import export
from assistant.report.references import STYLES, cite_all
from assistant.run import events as ev
from assistant.run.state import RunState
from assistant.run.types import Claim, Credibility, Factor, Paper, Quote, Signs, Source
from assistant.settings import load_settings

PAPER = Source(
    title="Salt baths\nER  - and fever",
    url="https://doi.org/10.1/x",
    authors=("Maud van Tessaly", "Renk IA"),
    published=date(2019, 1, 1),
    signs=Signs(paper=Paper(venue="Calder Medicine", doi="10.1/x")),
)
AGENCY = Source(title="Fevers", url="", author="World Health Organization", published=date(2020, 1, 1))
PAGE = Source(title="Tides", url="https://www.site.example/tides")
SOURCES = [AGENCY, PAPER, AGENCY.model_copy(update={"title": "Agues"}), PAGE]


def exported(ending, style="numeric"):
    unknown = Factor(value=None, reason="")
    rating = Credibility(score=0.5, authority=unknown, recency=unknown, consistency=unknown, rigour=unknown)
    state = RunState("", status="done", today=date(2026, 3, 4), sources=dict(enumerate(SOURCES, 1)))
    state.credibility = dict.fromkeys(state.sources, rating)
    quotes = [Quote(source=n, text="It helps.") for n in state.sources]
    state.apply(ev.Answered(claim=Claim(text="It helps.", verdict="supported", quotes=quotes)))
    return export(state, ending, load_settings({"citation_style": style})).data.decode()


@pytest.mark.parametrize(
    ("style", "citation", "entry"),
    [
        ("numeric", "[1][2][3][4]", "2. M. van Tessaly and I. A. Renk, “Salt baths ER - and fever”, *Calder Medicine*"),
        (
            "apa",
            "(site.example, n.d.; van Tessaly & Renk, 2019; World Health Organization, 2020a; "
            "World Health Organization, 2020b)",
            "van Tessaly, M., & Renk, I. A. (2019). Salt baths ER - and fever. *Calder Medicine*. <https://doi.org/10.1/x>",
        ),
        ("chicago", "van Tessaly and Renk 2019; World Health Organization 2020a;", "World Health Organization. 2020a."),
        ("gb-t-7714", "[1][2][3][4]", r"fever\[J/OL\]. Calder Medicine, 2019. DOI:10.1/x"),
    ],
)
def test_the_text_and_the_list_follow_the_style(style, citation, entry):
    body, _, references = exported("md", style).partition("## References")
    assert citation in body
    assert entry in references
    page = html.fromstring(exported("html", style))
    assert {link[1:] for link in page.xpath("//a[@data-source]/@href")} == set(page.xpath("//li/@id"))


def test_ris_is_read_back_whole():
    agency, paper, _, page = rispy.loads(exported("ris"))
    assert (paper["authors"], paper["secondary_title"], paper["doi"], paper["year"]) == (
        ["van Tessaly, Maud", "Renk, I. A."],
        "Calder Medicine",
        "10.1/x",
        "2019",
    )
    assert (agency["authors"], page["urls"], "year" in page) == (["World Health Organization,"], [PAGE.url], False)


@pytest.mark.parametrize("style", STYLES)
def test_any_title_and_byline_make_an_entry_that_is_only_text(style):
    chance = random.Random(2)
    pieces = ["<i>", "{", "}", "&amp;", "汉", " and ", ", ", ";", "a", "B", " ", '"', "et al.", "-", ".", "ß", "1"]
    for _ in range(25):
        title, author, name = ("".join(chance.choices(pieces, k=chance.randrange(1, 6))) for _ in range(3))
        source = Source(
            title=f"{title}x<u>", url=chance.choice(["", PAGE.url]), author=author, authors=(name,)[: len(name) % 2]
        )
        [cited] = cite_all([source], style, chance.choice(["en", "zh"]), date(2026, 3, 4))
        assert "x<u>" in "".join(run.text for run in cited.entry).lower()
