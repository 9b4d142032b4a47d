"""In a library of similar reports, a query finds the one that it means, and the row that it names."""

import threading

import pytest
from homes import ask

from assistant.models.interface import Meter
from assistant.run.tuning import Naming
from assistant.run.types import Quote
from assistant.search.identity import meant_by, series_of
from assistant.search.passages import library_passage
from assistant.search.rows import naming
from assistant.steps.research import Research
from storage.catalogue import File

ITEMS = ["Cash", "Receivables", "Inventories", "Total current assets", "Goodwill", "Total assets", "Payables", "Debt"]


@pytest.fixture
def reports(open_home, tmp_path):
    names = ["Norvane/2022/report.md", "Norvane/2023/report.md", "all/SALTMARSH_FY2023.md", "all/青岚公司.md"]
    for n, name in enumerate(names):
        year = 2022 if "2022" in name else 2023
        rows = "".join(f"{item}|{n + 1}{k}0|{k}\n" for k, item in enumerate(ITEMS, 1))
        (file := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        text = f"# Annual report\n\nFor the year ended 31 March {year}.\n\nOur total earnings and our assets grew."
        file.write_text(f"{text}\n\n## Balance sheet (in millions)\n\n|Item|{year}|{year - 1}\n-|-|-\n{rows}", "utf-8")
    (tmp_path / "all" / "earnings.md").write_text("How to read a report.")
    (workspace := open_home()).add([str(tmp_path / "Norvane"), str(tmp_path / "all")], "reports")
    workspace.index()
    return workspace


def test_a_company_and_a_year_choose_the_report(reports):
    expected = {
        "total assets of norvane in 2022": ("Total assets; 2022: 160", "Norvane, 2022, year ended 31 March 2022"),
        "What were Norvane's total assets in FY2023?": (
            "Total assets; 2023: 260",
            "Norvane, 2023, year ended 31 March 2023",
        ),
        "Salt Marsh total assets": ("Total assets; 2023: 360", "SALTMARSH FY2023, year ended 31 March 2023"),
        "青岚公司的 total assets": ("Total assets; 2023: 460", "青岚公司, year ended 31 March 2023"),
    }
    for query, (row, known_as) in expected.items():
        hits = [hit for hit in reports.find(query, None, 8) if hit.document.title == "Annual report"]
        assert len({hit.document.id for hit in hits}) == 1, query
        assert row in hits[0].passage.text and library_passage(hits[0]).source.identity == known_as


def test_two_companies_are_both_found_and_a_common_word_names_no_file(reports):
    assert (
        len(
            {
                hit.document.id
                for hit in reports.find("debt of Norvane and Saltmarsh in 2023", None, 8)
                if "Debt" in hit.passage.text
            }
        )
        == 2
    )
    assert "earnings" in reports.find("earnings", None, 1)[0].passage.body
    assert len({hit.document.id for hit in reports.find("did earnings grow", None, 12)}) == 5


def test_a_file_is_found_by_its_name(reports):
    assert reports.find("What does SALTMARSH_FY2023.md say?", None, 1)[0].document.file_name == "SALTMARSH_FY2023.md"


def test_an_answer_does_not_mix_the_reports_of_two_companies(reports, open_home):
    workspace = open_home(answer="none")
    for question in ("What were the total assets in 2023?", "What were Salt Marsh's total assets?"):
        state = workspace.run(ask(workspace, question, sources=["library"])["id"])
        later = Research(workspace, state, [], Meter(), threading.Event()).evidence.hits("goodwill and debt", 12)
        read = {state.sources[quote.source].url for quote in state.rounds[0].shown}
        assert len({series_of(url) for url in read | {hit.document.url for hit in later if hit.period}}) == 1
    assert "SALTMARSH" in read.pop()


def test_a_row_is_named_by_its_initials_with_or_without_dots():
    rows = [Quote(source=1, text="", row=f"{label}; 2022: 48") for label in ("U.S.", "U.K.")]
    named, other = (naming("US sales", row, Naming()) for row in rows)
    assert named > other


def test_a_file_is_meant_by_its_initials():
    files = [File(n, f"file:///{name}_2022.pdf", "Results", None) for n, name in enumerate(["PINE_GALE", "NORVANE"])]
    meant = meant_by("P&G's sales", files, [])
    assert (meant.documents, meant.rest) == ([0], "sales")
