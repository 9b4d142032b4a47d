import json
import threading

import pytest
from examples import DOCUMENTS, HOPS, PROBLEM, QUESTION, TWO_HOPS
from homes import ask, stock, wait_until

from assistant.memory.rewriting import REWRITE
from assistant.memory.shapes import shape_of
from assistant.memory.ways import parts_for, searches_for
from assistant.run.types import Options
from assistant.service import worker
from assistant.service.runs import Runs
from assistant.steps.transcript import is_transcript

SIMILAR = "Where was the designer of the Brey Dam born?"


def on_disk(workspace, text, folder="traces"):
    return any(text.encode() in file.read_bytes() for file in (workspace.home / folder).rglob("*") if file.is_file())


def import_lines(workspace, *lines):
    (file := workspace.home.with_name("traces.jsonl")).write_text("\n".join(map(json.dumps, lines)))
    return workspace.memory.import_file(file)


@pytest.fixture
def solved(two_hops):
    workspace = two_hops
    return workspace, ask(workspace, QUESTION)["id"]


def test_a_checked_run_lends_its_searches_and_not_its_names_to_its_like_only(solved):
    workspace, run_id = solved
    stock(workspace, {"Brey Dam": "The Brey Dam was designed by Olo Fenn.", "Olo Fenn": "Olo Fenn was born in Oxbury."})
    (prompts := workspace.models.model.prompts).clear()
    record = ask(workspace, SIMILAR, private=True, sources=["library"])
    assert ([trace["id"] for trace in record["traces"]], record["answer"]) == ([run_id], "Oxbury")
    assert [(each["thought"], each["query"]) for each in record["rounds"]] == [
        ("", SIMILAR),
        ("", "Where was Olo Fenn born?"),
    ]
    assert next(filter(is_transcript, prompts)).reply.endswith("<search>Where was")
    assert not any("Dunwick" in prompt.request + prompt.reply for prompt in filter(is_transcript, prompts))
    assert ask(workspace, "Why do apples keep well?", private=True, sources=["library"])["traces"] == []
    assert ask(workspace, SIMILAR, traces=False, sources=["library"])["traces"] == []
    assert len(workspace.memory.search()) == 1
    assert shape_of("Did Ada Voss buy 3.5 kg of “red tea” in Arlo?") == "Did X buy N kg of X in X?"


@pytest.mark.parametrize(
    ("earlier", "reasoning", "question", "searches"),
    [
        (
            "Which opened first, Calder Span or Orlen Viaduct?",
            "Dead end: searching for “bridges” settled nothing.\nSearch: When did Orlen Viaduct open?",
            "Which opened first, Arlo Dam or Brey Dam?",
            ("When did Brey Dam open?",),
        ),
        (QUESTION, f"Search: {QUESTION}\nSearch: {HOPS[1]}", SIMILAR, ("Where was…",)),
        ("what is in rust", "Found: Rust has oxygen.\nSearch: uses of oxygen", "what is in salt", ("uses of…",)),
        ("谁设计了青岚大桥", "Search: 青岚大桥的设计者", "谁设计了澄湾桥", ("…",)),
    ],
)
def test_a_search_carries_over_as_far_as_it_is_about_the_new_question(earlier, reasoning, question, searches):
    assert searches_for(question, earlier, reasoning) == searches


def test_a_traces_search_that_brings_nothing_new_does_not_end_the_research(open_home):
    stock(workspace := open_home(**TWO_HOPS), DOCUMENTS)
    earlier = {"question": SIMILAR, "reasoning": "Search: Who designed the Brey Dam?", "answer": "Oxbury"}
    import_lines(workspace, earlier)
    record = ask(workspace, QUESTION, sources=["library"])
    assert ([each["query"] for each in record["rounds"]], record["answer"]) == ([QUESTION, *HOPS], "Dunwick")


def test_a_split_carries_over_only_to_a_question_that_differs_in_its_particulars():
    earlier = "Who built the Arlo Dam in 1931, and why?"
    reasoning = "Part (value): Who built the Arlo Dam in 1931?\nPart (explanation): Why was the Arlo Dam built?"
    parts = parts_for("Who built the Brey Dam in 1950, and why?", earlier, reasoning)
    assert [(part.form, part.question) for part in parts] == [
        ("value", "Who built the Brey Dam in 1950?"),
        ("explanation", "Why was the Brey Dam built?"),
    ]
    assert parts_for("Who built the Brey Dam in 1950, and how?", earlier, reasoning) == ()


def test_a_solution_that_is_too_long_to_show_gives_its_idea(open_home):
    workspace = open_home(steps=["Answer: 385"])
    long = {"reasoning": "Count the jars again. " * 60, "idea": "Multiply first.", "pitfalls": "Mind the broken ones."}
    import_lines(workspace, {"question": PROBLEM.replace("17", "12"), "answer": 270, **long})
    ask(workspace, PROBLEM)
    prompt = workspace.models.model.prompts[-1]
    assert (prompt.precedents, prompt.request.splitlines()[0]) == ((), "Hint: Multiply first. Mind the broken ones.")


def test_an_unchecked_solution_is_reused_only_once_approved(open_home):
    workspace = open_home(steps=["17 * 23 - 6 = 385", "Answer: 385"])
    run_id, similar = ask(workspace, PROBLEM)["id"], PROBLEM.replace("17", "12")
    assert ask(workspace, similar, private=True)["traces"] == []
    workspace.memory.approve(workspace.run(run_id))
    assert len(ask(workspace, similar, private=True)["traces"]) == 1
    [(problem, solution)] = workspace.models.model.prompts[-1].precedents
    assert PROBLEM in problem
    assert "17 * 23 - 6 = 385" in solution


def test_a_traces_facts_are_no_evidence(open_home):
    stock(
        workspace := open_home(queries=["Was the designer born in quaverly?"], answer="quaverly"),
        {"Apples": DOCUMENTS["Apples"]},
    )
    import_lines(workspace, {"question": QUESTION, "reasoning": "She was born in quaverly.", "answer": "quaverly"})
    record = ask(workspace, QUESTION)
    assert (len(record["traces"]), record["status"], record["claims"]) == (1, "no_evidence", [])


def test_a_private_traces_words_do_not_reach_the_web(open_home, serve):
    web = serve()
    workspace = open_home(queries=HOPS, steps=["Look up: jars of quaverly", "Answer: 1"], parts={QUESTION: "value"})
    import_lines(
        workspace,
        *(
            {"question": q, "reasoning": "Use quaverly.", "answer": 1, "confidential": True}
            for q in (QUESTION, PROBLEM)
        ),
    )
    assert [len(ask(workspace, question)["traces"]) for question in (QUESTION, PROBLEM)] == [0, 1]
    assert (web.queries[-1], "quaverly" in str(web.queries)) == ("jars of", False)


@pytest.mark.parametrize("deleted", ["run", "document", "collection"])
def test_deleting_a_run_or_what_it_read_erases_its_trace(solved, deleted):
    workspace, run_id = solved
    import_lines(workspace, {"question": "Other?", "reasoning": "Thus.", "answer": 1})
    documents = {d.title: d.id for d in workspace.library.catalogue.documents(workspace.collections(None)[0].id)}
    workspace.delete_documents([documents["Apples"]])
    assert on_disk(workspace, "Dunwick")
    if deleted == "run":
        workspace.delete_run(run_id)
    else:
        workspace.delete_documents(*([[documents["Nessa Quill"]]] if deleted == "document" else [[], "documents"]))
    assert [trace.question for trace in workspace.memory.search()] == ["Other?"]
    assert not on_disk(workspace, "Dunwick")


def test_an_import_names_its_bad_lines_and_makes_no_duplicates(open_home):
    good = {"Question": 'It\'s 100% "odd"?', "reasoning": "a\r\n  b", "answer": 7}
    added, problems = import_lines(workspace := open_home(), good, {"question": "x"}, [], good)
    assert (added, [problem[:6] for problem in problems]) == (1, ["Line 2", "Line 3"])
    assert import_lines(workspace, good) == (0, [])
    [(trace, _)] = workspace.memory.similar(good["Question"])
    assert (trace.reasoning, trace.answer) == ("a\n  b", "7")


def test_imports_are_rewritten_after_the_users_own_traces(solved):
    workspace, run_id = solved
    import_lines(workspace, *({"question": f"What is {n} + 1?", "reasoning": "Add.", "answer": n + 1} for n in (1, 2)))
    assert workspace.memory.next_to_rewrite().id == run_id
    assert [workspace.rewrite_a_trace(threading.Event()) for _ in range(4)] == [True, True, True, False]
    assert all(trace.steps for trace in workspace.memory.search())


def test_rewriting_waits_for_idleness_and_gives_way_to_a_question(solved, monkeypatch):
    workspace, run_id = solved
    model, stream = workspace.models.model, workspace.models.model.stream
    may_rewrite, began = threading.Event(), threading.Event()

    def slow_to_rewrite(prompt, limit, meter):
        if prompt.system == REWRITE.system and not may_rewrite.is_set():
            began.set()
            meter.stop.wait()
            model.may_write.clear()
        try:
            yield from stream(prompt, limit, meter)
        finally:
            model.may_write.set()

    monkeypatch.setattr(model, "stream", slow_to_rewrite)
    monkeypatch.setattr(worker, "IDLE_AFTER", 0.5)
    assert workspace.memory.get(run_id).steps == ""
    (runs := Runs(workspace, worker.Worker())).rewrite_when_idle()
    assert began.wait(60)
    may_rewrite.set()
    asked = runs.ask(QUESTION, Options(private=True))
    wait_until(lambda: workspace.memory.get(run_id).steps)
    trace = workspace.memory.get(run_id)
    assert (runs.state(asked).status, "birthplace" in trace.idea, bool(trace.pitfalls)) == ("done", True, True)


def test_the_real_model_rewrites_a_trace_once(solved, open_home):
    workspace = open_home()
    assert [workspace.rewrite_a_trace(threading.Event()) for _ in range(2)] == [True, False]
    assert workspace.memory.get(solved[1]).steps
