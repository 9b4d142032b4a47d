import io
import re

import docx
import pytest
from lxml import html

from assistant.export.files import export
from assistant.report.charts import charts_of_claims, charts_of_table
from assistant.run import events as ev
from assistant.run.state import EvidenceTable, RunState
from assistant.run.types import Claim, Credibility, Factor, Quote, Source, Subject
from assistant.settings import load_settings

ROW = "Net income; 2022: 48; 2021: (12); 2020: 36"


def claim(text, **quoted):
    return Claim(text=text, verdict="supported", quotes=[Quote(source=1, text=text, **quoted)])


def plotted(charts):
    return [[(bar.label, bar.value) for bar in chart.bars] for chart in charts]


@pytest.mark.parametrize(
    ("cited", "expected"),
    [
        (claim("It was 48.", row=ROW, before="(in millions)"), [("2020", 36e6), ("2021", -12e6), ("2022", 48e6)]),
        (
            claim("The fleet had 140 boats in 1960, 90 in 1980 and 30 in 2000."),
            [("1960", 140), ("1980", 90), ("2000", 30)],
        ),
        (claim("In 1960, 1980 and 2000 the fleet had 140, 90 and 30 boats."), None),
        (claim("It rose 5% in 1960, cost $9 in 1980 and fell 3% in 2000."), None),
        (claim("It was 48.", row="Sales; Q1 2022: 12; Year ended 2022: 48; Year ended 2021: 41"), None),
    ],
)
def test_a_series_is_drawn_only_where_its_figures_are_of_one_kind(cited, expected):
    assert plotted(charts_of_claims([cited], str)) == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["400 m", "1.2 km", "90 m"], [[("1", 1200), ("0", 400), ("2", 90)]]),
        (["$40 per MWh", "$2 billion", "$60 per MWh"], []),
        (["3 to 5 m", "4 m", "6 m"], []),
    ],
)
def test_a_column_is_drawn_only_where_its_cells_can_be_compared(cells, expected):
    rows = tuple(Subject(name=str(n)) for n in range(3))
    table = EvidenceTable(("size",), rows, {(n, 0): claim(text) for n, text in enumerate(cells)})
    assert plotted(charts_of_table(table)) == expected


def test_a_chart_has_its_bars_and_citations_in_every_format():
    unknown = Factor(value=None, reason="")
    rating = Credibility(score=0.5, authority=unknown, recency=unknown, consistency=unknown, rigour=unknown)
    state = RunState("", status="done", sources={1: Source(title="Accounts", url="")}, credibility={1: rating})
    state.apply(ev.Section(part="analysis"))
    state.apply(ev.Wrote(claim=claim("Net income was 48.", row=ROW.replace("Net", "<b>Net"))))
    files = {ending: export(state, ending, load_settings({})).data for ending in ("html", "docx", "md")}
    [chart] = html.fromstring(files["html"].decode()).find_class("chart")
    extents = [list(map(float, re.findall(r"[\d.]+", style))) for style in chart.xpath(".//@style")]
    assert extents == [[20, 60], [0, 20], [20, 80]]
    assert (len(chart.find_class("cite")), "<b>Net income" in chart.text_content()) == (3, True)
    widths = [shape.width for shape in docx.Document(io.BytesIO(files["docx"])).inline_shapes]
    assert [round(width / widths[1]) for width in widths] == [3, 1, 4]
    assert b"| 2021 | \\-12 [1] |" in files["md"]
