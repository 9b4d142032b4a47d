"""A row keeps its label and its columns' headings, in every format."""

import random

import openpyxl
import pytest
from capping import time_cap
from documents import opendocument, read, saved, texts, with_table

from assistant.reading.document import Unreadable, table_in

MERGING = ["docx", "pptx", "xlsx", "xls", "ods", "odt", "rtf", "html", "epub", "eml", "ruled.pdf"]
ALL = [*MERGING, "csv", "pdf"]


def rows_in(rows, kind):
    return texts(read(with_table(rows, kind), f"a.{kind}"))


@pytest.mark.parametrize("kind", MERGING)
def test_a_merged_cell_belongs_to_each_of_its_rows(kind):
    rows = [["Depot", "Vehicle", "Count"], [("North", 2, 1), "Gritter", "4"], ["Sweeper", "7"], ["Mill", "Van", "2"]]
    assert rows_in(rows, kind)[1:] == [
        "Depot: North; Vehicle: Sweeper; Count: 7",
        "Depot: Mill; Vehicle: Van; Count: 2",
    ]


@pytest.mark.parametrize("kind", ALL)
def test_a_header_of_two_rows(kind):
    rows = [[("Ward", 2, 1), ("2023", 1, 2), ("2024", 1, 2)], ["Beds", "Nurses"] * 2]
    rows += [["Alder", "41", "12", "44", "13"], ["Birch", "28", "", "25", "8"]]
    assert rows_in(rows, kind) == [
        "Ward: Alder; 2023 Beds: 41; 2023 Nurses: 12; 2024 Beds: 44; 2024 Nurses: 13",
        "Ward: Birch; 2023 Beds: 28; 2024 Beds: 25; 2024 Nurses: 8",
    ]


@pytest.mark.parametrize("kind", ALL)
def test_a_row_of_units(kind):
    rows = [["Fish", "Length", "Price"], ["", "(cm)", "€"], ["Cod", "80", "6"], ["Dab", "25", "1"]]
    assert rows_in(rows, kind)[0] == "Fish: Cod; Length (cm): 80; Price €: 6"


@pytest.mark.parametrize("kind", ALL)
def test_a_table_without_a_header_gets_none(kind):
    form = [["Vessel", "Marigold"], ["Home port", "Velmouth"], ["Tonnage", "340"]]
    assert rows_in(form, kind) == ["Vessel: Marigold", "Home port: Velmouth", "Tonnage: 340"]
    assert rows_in([["Cod", "80", "6"], ["Dab", "25", "1"]], kind) == ["Cod; 80; 6", "Dab; 25; 1"]


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods", "csv"])
def test_several_tables_on_a_sheet(kind):
    rows = [
        ["Employee", "Salary", "", "Van", "Miles"],
        ["Cook", "2300", "", "Red", "70"],
        ["Porter", "1800", "", "Blue", "9"],
    ]
    rows += [[""], ["Unpaid bills"], ["Supplier", "Owed"], ["Oakum", "920"], [""], ["Tallow", "310"]]
    assert rows_in(rows, kind) == [
        *("Employee: Cook; Salary: 2300", "Employee: Porter; Salary: 1800", "Unpaid bills"),
        *("Supplier: Oakum; Owed: 920", "Supplier: Tallow; Owed: 310", "Van: Red; Miles: 70", "Van: Blue; Miles: 9"),
    ]


@pytest.mark.parametrize("kind", ["html", "xlsx", "pdf"])
def test_a_statement_keeps_its_signs_and_its_sections(kind):
    rows = [["", ("2024", 1, 2), ("2023", 1, 2)], ["Assets:"], ["Cash", "$", "1,093", "$", "(74)"]]
    rows += [["Total assets", "", "5,000", "", "4,100"], ["Debt", "", "300", "", "200"]]
    assert rows_in(rows, kind) == [
        "Assets; Cash; 2024: $1,093; 2023: $(74)",
        "Assets; Total assets; 2024: 5,000; 2023: 4,100",
        "Debt; 2024: 300; 2023: 200",
    ]


def test_a_record_with_gaps_heads_no_other():
    expected = ["Town: Arlo", "Town: Brey; Cost: unknown", "Town: Cale; Cost: 2", "Town: Dun; Cost: 3"]
    assert texts(read("Town,Cost,Note\nArlo,,\nBrey,unknown,\nCale,2,\nDun,3,\n", "a.csv")) == expected
    assert texts(read("Land,2020,2021\nVey,,\nCale,1,2\n", "a.csv")) == ["Land: Vey", "Land: Cale; 2020: 1; 2021: 2"]


def test_a_list_in_a_cell_of_an_article():
    prose = f"<p>{'The harbour board met in March to review the breakwater. ' * 8}</p>"
    table = "<table><tr><th>Founders<td><ul><li><a href=/a>The Guild</a><li><a href=/b>The Trust</a></ul>"
    table += "<tr><th>River<td>Senn"
    document = read(f"<article><h1>Notes</h1>{prose}{table}</table>{prose}</article>", "a.html")
    assert [block.text for block in document.blocks if block.table == ""] == [
        "Founders: The Guild, The Trust",
        "River: Senn",
    ]


def test_every_passage_of_a_long_table_has_its_caption_and_whole_rows():
    chance = random.Random(8)
    rows = [[f"Item {'x' * chance.randrange(150)}", str(n), str(chance.randrange(999))] for n in range(80)]
    table = "\n".join(map("|".join, [["Item", "2023", "2024"], ["-"] * 3, *rows]))
    _, *passages = read(f"Costs were as follows (in millions):\n\n{table}", "a.md").passages()
    pieces = [table_in(passage.text) for passage in passages]
    assert len(pieces) > 5 and {caption for caption, _ in pieces} == {"Costs were as follows (in millions):"}
    assert [row for _, own in pieces for row in own] == [
        "Item: {}; 2023: {}; 2024: {}".format(*row).replace(" ;", ";") for row in rows
    ]


def test_a_small_file_cannot_span_or_repeat_without_end():
    (book := openpyxl.Workbook()).active["A1"] = "a"
    book.active.merged_cells.add("A1:XFD1048576")
    cell = '<table:table-cell table:number-columns-repeated="9999"><text:p>a</text:p></table:table-cell>'
    row = f'<table:table><table:table-row table:number-rows-repeated="99999">{cell}</table:table-row></table:table>'
    for name, data in {"a.xlsx": saved(book), "a.ods": opendocument(row, kind="spreadsheet")}.items():
        with time_cap(3), pytest.raises(Unreadable, match="cells; split it"):
            read(data, name)


def test_a_percent_sign_in_a_columns_first_row_holds_for_the_column():
    rows = [block.text for block in read("Region,Sales,Change\nNorth,$900,4.1%\nSouth,800,(2.5)\n", "a.csv").blocks]
    assert rows[-1].endswith("Sales: 800; Change (%): (2.5)")
