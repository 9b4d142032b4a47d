"""Stop, next questions and dropped files, below the page."""

import threading
from datetime import timedelta

import pytest
from browsing import DAM, QUESTION
from homes import ask, stock, wait_until

from assistant.errors import NotFound
from assistant.models.cache import silent
from assistant.run.types import Options
from assistant.service import dropped
from assistant.service.application import Application

HEIGHT = "How high is the Arlo Dam?"


def test_stop_ends_a_run_inside_a_call_that_cannot_be_interrupted(open_home, monkeypatch):
    stock(workspace := open_home(answer="Nessa Quill"), DAM)
    runs, is_inside, may_return = Application(workspace).user(None).runs, threading.Event(), threading.Event()
    monkeypatch.setattr(workspace, "prepare_search", lambda *_: is_inside.set() or may_return.wait(60))
    run_id = runs.ask(QUESTION, Options(sources=("library",)))
    assert is_inside.wait(60)
    runs.stop(run_id)
    assert workspace.journal.entry(run_id).status == "stopped"
    runs.resume(run_id)
    may_return.set()
    wait_until(lambda: not runs.unfinished())
    endings = [event.status for event in workspace.events(run_id) if event.kind == "finished"]
    assert (endings, workspace.run(run_id).answer.text) == (["done"], "Nessa Quill")


def test_next_questions_give_way_are_checked_and_keep_private_words_from_the_web(open_home, serve):
    web = serve()
    asks = {"88 metres": HEIGHT, "spring": "What do whales eat?"}
    stock(workspace := open_home(answer="Nessa Quill", restated=HEIGHT, asks=asks), DAM)
    runs, model, run_id = Application(workspace).user(None).runs, workspace.models.model, ask(workspace, QUESTION)["id"]
    stored = workspace.journal.events(run_id)
    model.may_write.clear()
    runs.suggest(run_id)
    other = runs.ask(QUESTION, Options())
    assert (runs.suggesting(run_id).state.status, runs.place_of(other)) == ("stopped", 0)
    runs.stop(other)
    model.may_write.set()
    runs.suggest(run_id)
    wait_until(lambda: runs.suggesting(run_id).state.status != "running")
    assert [each.question for each in runs.suggesting(run_id).state.suggestions] == [HEIGHT]
    assert (workspace.journal.events(run_id), len(workspace.journal.runs())) == (stored, 2)
    asked = runs.ask_suggested(run_id, HEIGHT)
    wait_until(lambda: not runs.unfinished())
    assert (runs.state(asked).options.follows, HEIGHT in web.queries) == (run_id, False)


def test_a_visitors_dropped_files_that_no_run_reads_are_erased_after_a_while(open_home, monkeypatch, tmp_path):
    visitor = Application(open_home(answer="Nessa Quill"), is_hosted=True).user("guest:a")
    runs, workspace = visitor.runs, visitor.workspace
    (file := tmp_path / "dam.txt").write_text(DAM["Arlo Dam"])
    asked, unasked = lots = runs.dropped.open_lot(), runs.dropped.open_lot()
    for lot in lots:
        runs.dropped.add(lot, [file], silent)
    assert ask(workspace, QUESTION, **runs.dropped.confine(Options(), asked).model_dump())["answer"] == "Nessa Quill"
    runs.erase_stray_files()
    assert runs.dropped.files(unasked)
    monkeypatch.setattr(dropped, "SPARED_FOR", timedelta(hours=-1))
    runs.erase_stray_files()
    assert list(runs.dropped.files(asked)) == ["dam.txt"]
    assert runs.dropped.keep(asked, "dams").added == 1
    with pytest.raises(NotFound, match="no longer there"):
        runs.dropped.confine(Options(), unasked)
