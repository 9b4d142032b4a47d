"""A figure is held against its own cell."""

import pytest

from assistant.language.cells import asked_for, names_row, statement
from assistant.language.rows import Row
from assistant.run.types import Quote, Source
from assistant.settings import Settings
from assistant.trust.checking import Checker

CAPTION = "Statements of income (in millions, except per share data)"
PERIODS = [f"{span} Months Ended June 30, {year}" for span in ("Three", "Twelve") for year in (2023, 2022)]


def row_of(label, *values):
    return "; ".join([label, *(f"{period}: {value}" for period, value in zip(PERIODS, values, strict=True))])


SALES = row_of("Net product sales", "$3,673", "3,909", "14,694", "(544)")


def said(row_text, question, with_earlier=False):
    return statement(row := Row.of(row_text), asked_for(row, question, with_earlier), CAPTION)


def test_a_row_says_only_what_is_asked_with_its_scale_and_its_sign():
    assert said(SALES, "sales in Q4 of FY23") == f"Net product sales: $3,673 million ({PERIODS[0]})."
    assert (
        said(SALES, "sales in 2023", True)
        == f"Net product sales: 14,694 million ({PERIODS[2]}), -544 million ({PERIODS[3]})."
    )
    assert (
        said(row_of("Earnings per share⁽¹⁾", "1", "2", "0.70", "4"), "2023")
        == f"Earnings per share: 0.70 ({PERIODS[2]})."
    )


def test_a_column_in_percent_gives_its_figures_their_unit():
    assert (
        said("Exports; Sales: 410; Change (%): (3.0)", "exports") == "Exports: 410 million (Sales), -3.0% (Change (%))."
    )


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        ("Norvane's net product sales were $14,694 million in the twelve months to June 30, 2023.", True),
        ("Net product sales were about $14.7 billion in fiscal 2023.", True),
        ("Net product sales were $14,694 million in fiscal 2022.", False),
        ("Net product sales were $3,673 million in fiscal 2023.", False),
        ("Net product sales were $14,694 billion in fiscal 2023.", False),
        ("Net sales were $14,694 million in fiscal 2023.", False),
    ],
)
def test_a_claim_on_a_row(models, claim, holds):
    checker = Checker(models.entailer(), Settings.model_fields["claim_threshold"].default)
    quote = Quote(source=1, text=said(SALES, ""), before=CAPTION, row=SALES)
    assert checker.check(claim, [quote], {1: Source(title="Report", url="", known_as="Norvane")}).holds == holds


def test_the_period_in_a_reports_title_is_not_that_of_its_every_figure(models):
    source = Source(title="Norvane reports its 2022 results", url="", period="fiscal 2022")
    quote, checker = Quote(source=1, text="Net sales: $10 million to $11 million"), Checker(models.entailer(), 0.15)
    assert not checker.check("Norvane's net sales in 2022 were $10 million to $11 million.", [quote], {1: source}).holds
    assert source.subject == "Norvane reports its results"


def test_a_bare_total_is_named_only_by_its_tables_title():
    total, question = Row.of(row_of("Total", "1", "2", "3", "4")), "total revenue in 2023"
    assert names_row(question, total, "Revenue by region (in millions)")
    assert not names_row(question, total, "Stocks were as follows: · (in millions)")
    assert not names_row(question, Row.of(SALES), "Revenue by region")
