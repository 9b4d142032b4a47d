import json
import subprocess
import sys

import pytest


def test_add_search_ask_list_export_and_delete(leadline, tmp_path):
    status, _, errors = leadline("add", "dam.md", "missing.pdf")
    assert (status, "missing.pdf does not exist" in errors) == (1, True)
    [hit] = json.loads(leadline("search", "Arlo", "--json")[1])
    assert (hit["title"], hit["url"], hit["page"]) == ("Arlo Dam", (tmp_path / "dam.md").as_uri(), None)
    status, output, errors = leadline(
        "ask", "Who designed the Arlo Dam?", "--sources", "library", "--json", "-o", "a.PDF"
    )
    record = json.loads(output)
    assert (status, record["format"], record["usage"]["model"], "Search 1" in errors) == (0, 1, "tiny", True)
    assert (tmp_path / "a.PDF").read_bytes().startswith(b"%PDF")
    assert json.loads(leadline("runs", "--json")[1]) == [{key: record[key] for key in ("id", "question", "status")}]
    assert leadline("export", record["id"], "-o", "a.md")[0] == 0
    assert (tmp_path / "a.md").read_text() == record["markdown"]
    number = leadline("library", "list", "documents")[1].split()[0]
    assert "Nessa Quill" in leadline("library", "show", number)[1]
    assert leadline("library", "delete", number)[0] == 0
    assert leadline("search", "Arlo", "--json")[1] == "[]\n"


def test_a_batch_gives_one_record_for_each_line(leadline, tmp_path):
    (tmp_path / "q.jsonl").write_text(
        'oops\r\n\r\n{"Question": "Who is Zorvan?"}\r\n{"question": "?"}', encoding="utf-16"
    )
    status, output, _ = leadline("ask", "--batch", "q.jsonl", "--sources", "library")
    assert (status, [json.loads(line)["status"] for line in output.splitlines()]) == (
        1,
        ["failed", "no_evidence", "failed"],
    )


def test_check_gives_one_verdict_for_each_pair(leadline, tmp_path):
    claims = ["Ada Voss taught at a school.", "Ada Voss never taught.", None]
    lines = [json.dumps({"claim": claim, "evidence": "Ada Voss taught at the village school."}) for claim in claims]
    (tmp_path / "c.jsonl").write_text("\n".join(lines))
    status, output, _ = leadline("check", "c.jsonl")
    first, second, third = (json.loads(line)["verdict"] for line in output.splitlines())
    assert (status, first, second != "supported", third) == (1, "supported", True, "unchecked")


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["ask"], 2, "either a question"),
        (["ask", "Why?", "--sources", "moon"], 2, "web,library"),
        (["ask", "Why?", "-o", "a.xyz"], 2, "not a format"),
        (["ask", "Why?", "-o", "nowhere/a.md"], 1, "does not exist"),
        (["ask", "Why?", "--collection", "nope"], 1, "no collection"),
        (["export", "nope", "-o", "a.md"], 1, "no run"),
        (["check", "nope.md"], 1, "does not exist"),
        (["ratings", "set", "a.example", "5"], 1, "from 0 to 1"),
        (["library", "delete", "5"], 1, "no document 5"),
    ],
)
def test_a_bad_call_names_its_cause(leadline, arguments, status, cause):
    code, output, errors = leadline(*arguments)
    assert (code, output, cause in errors) == (status, "", True)


def test_doctor_reports_a_search_back_end_that_is_down(leadline, serve):
    web = serve()
    assert leadline("doctor")[0] == 0
    web.routes.clear()
    status, output, _ = leadline("doctor")
    assert (status, "FAIL  Web search" in output) == (1, True)


def test_a_run_whose_process_died_is_listed_as_interrupted(leadline):
    program = "from assistant.service import jobs, workspace; jobs.ask(workspace.Workspace(), 'Why?', jobs.Options())"
    subprocess.run([sys.executable, "-c", program], check=True)
    assert json.loads(leadline("runs", "--json")[1])[0]["status"] == "interrupted"


def test_help_imports_nothing_heavy():
    program = "import sys, ui.cli; print({'gradio', 'torch', 'lancedb', 'llama_cpp', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def test_traces_are_built_listed_exported_imported_and_deleted(leadline, open_home, tmp_path):
    assert leadline("add", "dam.md")[0] == 0
    (tmp_path / "q.jsonl").write_text(
        '{"question": "Who designed the Arlo Dam?"}\n{"question": "Who is Zorvan?", "answer": "Nobody"}'
    )
    assert leadline("traces", "build", "q.jsonl", "--sources", "library")[:2] == (0, "Traces built: 1.\n")
    [trace] = json.loads(leadline("traces", "list", "arlo", "--json")[1])
    assert trace["steps"] and "Search: " in trace["reasoning"]
    assert [
        leadline("traces", *call)[0] for call in (["approve", trace["id"]], ["export", "t.jsonl"], ["delete", "--all"])
    ] == [0] * 3
    assert leadline("traces", "list", "--json")[1] == "[]\n"
    assert leadline("traces", "import", "t.jsonl")[0] == 0
    [again] = open_home().memory.search()
    assert (again.reasoning, again.steps, again.confidential) == (trace["reasoning"], trace["steps"], True)
