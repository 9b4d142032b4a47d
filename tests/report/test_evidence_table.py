import csv
import io
import json

import httpx
import openpyxl
import pytest
from browsing import button, download, serious_faults, wait_for
from homes import ask, stock
from playwright.sync_api import expect

import assistant.api
from assistant.errors import LeadlineError
from assistant.export.files import export
from assistant.export.record import record_of
from assistant.run import events as ev
from assistant.run.types import Options
from assistant.service import jobs
from assistant.service.application import Application
from benchmarks.loopback import Page

TRIALS = {
    "Baths": "We gave salt baths to 210 adults with Brill fever in Denmark. The fever was no shorter.",
    "=1+1": "A trial of rest enrolled 64 adults with Brill fever. Relapse was rarer with rest.",
    "Tea": "Brill fever was treated with tea in 35 adults. The work was done in Peru.",
}
KNOWN = {"sample size": ["210 adults", "64 adults", "35 adults"], "country": ["Denmark", "Peru"]}
LIBRARY = Options(sources=("library",))


def cells(record):
    rows = record["table"]["rows"]
    return {r["name"]: [c["claim"]["text"] if c["claim"] else c["status"] for c in r["cells"]] for r in rows}


@pytest.fixture
def trials(open_home):
    stock(workspace := open_home(table=KNOWN, plan=["How is Brill fever treated?"]), TRIALS)
    return workspace


def test_the_real_model_fills_what_is_stated_and_no_more(replayed):
    stock(replayed, dict(list(TRIALS.items())[:2]))
    filled = cells(record_of(jobs.tabulate(replayed, ["sample size", "country"], LIBRARY).work()))
    assert ("210" in filled["Baths"][0], filled["Baths"][1]) == (True, "Denmark")
    assert ("64" in filled["=1+1"][0], filled["=1+1"][1]) == (True, "not_stated")


def test_a_value_that_its_document_does_not_give_is_not_stated(open_home):
    stock(workspace := open_home(table={"sample size": "120 adults", "country": "Norway"}), TRIALS)
    record = record_of(jobs.tabulate(workspace, ["sample size", "country"], LIBRARY).work())
    assert {cell for row in cells(record).values() for cell in row} == {"not_stated"}


def test_a_table_is_stopped_carried_on_and_extended_without_filling_a_cell_twice(trials):
    session = jobs.tabulate(trials, ["sample size"], LIBRARY)
    session.listener = lambda event: isinstance(event, ev.Filled) and session.stop()
    stopped = record_of(session.work())
    assert (stopped["status"], list(cells(stopped).values())) == ("stopped", [["210 adults"], ["pending"], ["pending"]])
    jobs.resume(trials, stopped["id"]).work()
    wider = record_of(jobs.with_columns(trials, trials.events(stopped["id"]), ["country"]).work())
    assert cells(wider) == {
        "Baths": ["210 adults", "Denmark"],
        "=1+1": ["64 adults", "not_stated"],
        "Tea": ["35 adults", "Peru"],
    }
    asked = [prompt.request for prompt in trials.models.model.prompts if prompt.reply == "Cell:"]
    assert len(asked) == len(set(asked)) == 6
    assert wider["table"]["rows"][2]["cells"][1]["claim"]["quote"] == "The work was done in Peru."


def test_a_long_report_gives_the_cell_of_the_year_with_its_scale(open_home, tmp_path):
    prose = "".join(f"Vessel {n} was painted and its engine was overhauled in the yard.\n\n" for n in range(80))
    table = (
        "Results (in millions)\n\n| | 2022 | 2021 |\n|---|---|---|\n| Revenue | $48 | $41 |\n| Costs | $30 | $29 |\n"
    )
    (tmp_path / "norvane.md").write_text(f"# Norvane\n\n{prose}{table}")
    workspace = open_home(table={"revenue in 2022": "$48", "costs in 2022": "$29"})
    workspace.add([str(tmp_path / "norvane.md")], "reports")
    record = record_of(jobs.tabulate(workspace, ["revenue in 2022", "costs in 2022"], LIBRARY).work())
    assert cells(record) == {"Norvane": ["$48 million", "not_stated"]}


def test_the_rows_may_be_a_searchs_results_in_the_library_and_on_the_web(serve, open_home):
    serve(Page("http://agency.example.gov/tea", "Tea", TRIALS["Tea"]))
    stock(workspace := open_home(table=KNOWN), {"Baths": TRIALS["Baths"], "Apples": "Apples ripen in autumn."})
    record = record_of(jobs.tabulate(workspace, "country", Options(), "How was Brill fever treated?").work())
    assert cells(record) == {"Baths": ["Denmark"], "Tea": ["Peru"]}


def test_in_a_spreadsheet_text_stays_text(trials):
    state = jobs.tabulate(trials, ["sample size", "@country"], LIBRARY).work()
    rows = list(csv.reader(io.StringIO(export(state, "csv", trials.settings).data.decode("utf-8-sig"))))
    assert (rows[0][:3], rows[2][:3]) == (["Source", "sample size", "'@country"], ["'=1+1", "64 adults", "not stated"])
    values, quotations = openpyxl.load_workbook(io.BytesIO(export(state, "xlsx", trials.settings).data))
    assert (values["A3"].value, values["A3"].data_type, values["B3"].value) == ("=1+1", "s", "64 adults")
    assert "enrolled 64 adults" in quotations["B3"].value


def test_a_brief_that_follows_a_table_holds_it_with_its_citations(trials):
    table = jobs.tabulate(trials, ["country"], LIBRARY).work()
    record = ask(trials, "How is Brill fever treated?", depth="standard", sources=["library"], follows=table.id)
    assert cells(record) == cells(record_of(table))
    [number] = record["table"]["rows"][2]["cells"][0]["claim"]["sources"]
    assert record["sources"][number - 1]["title"] == "Tea"


def test_what_cannot_be_a_table_is_refused_before_any_work(trials):
    for columns, limit in (([" ", "?"], None), (list("abcdefghijklmnopqrstu"), None), (["a" * 201], None), (["a"], 0)):
        with pytest.raises(LeadlineError, match="between 1 and"):
            jobs.tabulate(trials, columns, LIBRARY, limit=limit)
    assert trials.journal.runs() == []
    check = jobs.check_draft(trials, "Draft", "Tea is hot.", LIBRARY)
    with pytest.raises(LeadlineError, match="no evidence table"):
        jobs.with_columns(trials, check.events, ["country"])
    with pytest.raises(LeadlineError, match="no table"):
        export(check.state, "csv", trials.settings)


def test_a_table_by_python_and_by_http(trials, launch, monkeypatch):
    monkeypatch.setattr(assistant.api, "Workspace", lambda _: trials)
    leadline = assistant.api.Leadline()
    first = leadline.table(["sample size"], documents=["Tea"]).result()
    assert cells(leadline.add_columns(first["id"], ["country"]).result()) == {"Tea": ["35 adults", "Peru"]}
    api = httpx.Client(base_url=f"{launch(Application(trials))}/api/v1", timeout=120)
    run_id = api.post("tables", json={"columns": ["country"], "collections": ["documents"], "limit": 1}).json()["id"]
    assert api.get(f"runs/{run_id}/events").text.count("event: filled") == 1
    run_id = api.post(f"runs/{run_id}/columns", json={"columns": ["sample size"]}).json()["id"]
    api.get(f"runs/{run_id}/events")
    assert "Baths,Denmark,210 adults" in api.get(f"runs/{run_id}/export/csv").text


def test_a_table_in_the_terminal(leadline, tmp_path):
    leadline("add", "dam.md")
    first = json.loads(leadline("table", "designer", "--json")[1])
    status, output, _ = leadline("table", "height", "--extend", first["id"], "-o", "dams.xlsx")
    assert (status, "| Source | designer | height |" in output) == (0, True)
    assert openpyxl.load_workbook(tmp_path / "dams.xlsx").active["A2"].value == "Arlo Dam"


def test_a_table_in_the_page(trials, visit):
    page = visit(trials)
    page.get_by_role("tab", name="Table").click()
    page.get_by_label("Columns").fill("sample size")
    button(page, "Fill the table").click()
    wait_for(page, "done")
    expect(page.locator(".chart .axis div")).to_have_count(3)
    button(page, "Add a column").click()
    page.locator("dialog input").fill("country")
    page.keyboard.press("Enter")
    page.locator("td", has_text="Peru").locator(".cite").focus()
    expect(page.locator("#quotation mark")).to_have_text("The work was done in Peru.")
    wait_for(page, "done")
    assert download(page, "XLSX").suggested_filename.endswith(".xlsx")
    assert serious_faults(page) == []
