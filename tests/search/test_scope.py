"""Confining a question to documents, and following a run up."""

import json

import httpx
import pytest
from browsing import DAM, QUESTION, submit
from homes import stock
from playwright.sync_api import expect

from assistant import Leadline
from assistant.errors import LeadlineError
from assistant.search import scope
from assistant.service import jobs
from assistant.service import workspace as workspaces
from assistant.service.application import Application
from assistant.service.session import Session

FILES = {
    "report.pdf.txt": "The tide turns at noon.",
    "a/notes.md": "# Weir notes\n\nOtters nest below the weir.",
    "b/notes.md": "Herons fish above the weir.",
    "old-notes.md": "The weir was built of oak.",
    "Café plan.txt": "The café opens in May.",
    "报告.txt": "灯塔建于一九二四年。",
    "年度报告.txt": "港口的收入增长了。",
}


@pytest.fixture
def home(open_home, tmp_path):
    """A home that holds FILES, and their ids."""
    for name, text in FILES.items():
        (file := tmp_path / "files" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")
    (workspace := open_home()).add([str(tmp_path / "files")], "river")
    ids = {holding.address: holding.document for holding in workspace.holdings(None)}
    return workspace, {name: ids[(tmp_path / "files" / name).as_uri()] for name in FILES}


@pytest.fixture
def idle(monkeypatch):
    """Runs stop before they begin: what counts here is how they were set up."""
    work = Session.work
    monkeypatch.setattr(Session, "work", lambda session: session.stop() or work(session))


def asked(workspace, question, sources=None, collections=None, **choices):
    return jobs.ask(workspace, question, jobs.options_for(workspace, sources, collections, **choices)).work()


def test_a_document_is_given_by_id_path_file_name_or_title(home, tmp_path):
    workspace, ids = home
    wanted = ids["a/notes.md"]
    for name in (wanted, str(wanted), tmp_path / "files/a/notes.md", "a/Notes.md", "weir NOTES"):
        assert scope.resolve([name], workspace, None) == (wanted,)
    with pytest.raises(LeadlineError, match=rf"may mean 2 documents.* {wanted} \(.*a/notes.md"):
        scope.resolve(["notes.md"], workspace, None)
    for name in ("otes.md", 999, "", "~nobody/x", "x" * 5000, "a\0b", "\ud83d"):
        with pytest.raises(LeadlineError, match="no document"):
            scope.resolve([name], workspace, None)


def test_a_question_names_files_and_collections(home):
    workspace, ids = home
    for question, names in {
        "summarise old-notes.md.": ["old-notes.md"],
        "what does NOTES.MD say?": ["a/notes.md", "b/notes.md"],
        "compare b/notes.md with 'cafe plan.txt'": ["b/notes.md", "Café plan.txt"],
        "请总结年度报告.txt的内容": ["年度报告.txt"],
        "请总结old-notes.md和报告.txt": ["old-notes.md", "报告.txt"],
        "my notes, new-notes.md, notes.mdx and https://site.example/notes.md": [],
    }.items():
        assert scope.documents_named_in(question, workspace, None) == tuple(ids[name] for name in names), question
    named = [scope.collections_named_in(text, workspace) for text in ("Sum up River.", "总结river资料", "a driver")]
    assert named == [("river",), ("river",), ()]


def test_finding_and_reading_keep_to_the_documents(home):
    workspace, ids = home
    stock(workspace, {"Long": "\n\n".join(f"Part {n}. " + "The weir holds. " * 55 for n in range(12))}, "books")
    only = [ids["b/notes.md"], ids["报告.txt"]]
    assert [hit.document.id for hit in workspace.find("weir", None, 9, only)] == only
    assert [hit.document.id for hit in workspace.read(None, only)] == only
    assert workspace.find("weir", ["books"], 9, only) == workspace.read(["books"], only) == []
    whole, thinned = workspace.read(["books"]), workspace.read(None, most=10)
    assert [hit.passage.id for hit in whole] == sorted(hit.passage.id for hit in whole)
    assert (len(thinned), thinned[:3]) == (10, [whole[n * len(whole) // 3] for n in range(3)])
    assert len({hit.document.id for hit in workspace.read(None, most=4)}) == 4
    workspace.delete_documents(only)
    assert workspace.find("weir", None, 9, only) == workspace.read(None, only) == []


def test_a_confined_run_leaves_the_web_and_its_follow_up_stays_confined(home, idle):
    workspace, ids = home
    first = asked(workspace, "summarise old-notes.md", collections=["river"])
    assert (first.options.documents, first.options.sources) == ((ids["old-notes.md"],), ("library",))
    assert asked(workspace, "what is old-notes.md", ["web"]).options.documents == ()
    assert asked(workspace, "Why?", follows=first.id).options == first.options.model_copy(update={"follows": first.id})
    assert asked(workspace, "And 报告.txt?", follows=first.id).options.documents == (ids["报告.txt"],)
    assert asked(workspace, "Why?", ["web"], follows=first.id).options.documents == ()
    workspace.delete_documents(first.options.documents)
    for run_id, cause in {first.id: "deleted or replaced", "nothing": "no run “nothing”"}.items():
        with pytest.raises(LeadlineError, match=cause):
            asked(workspace, "Why?", follows=run_id)


def test_a_visitors_ids_and_the_hosts_are_told_apart(open_home, monkeypatch, tmp_path):
    stock(open_home(), DAM, "dams")
    stock(open_home(), {"Minutes": "The Arlo Dam is cracking."}, "secret")
    monkeypatch.setenv("LEADLINE_SHARED_COLLECTIONS", "dams")
    guest = Application(open_home(), True).user("guest:a").workspace
    (file := tmp_path / "mine.txt").write_text("My dam is of mud.")
    guest.add([str(file)], "mine", uploaded=True)
    for name, title in {"mine.txt": "mine", "dams.jsonl": "Arlo Dam"}.items():
        only = scope.resolve([name], guest, None)
        for hits in (guest.find("dam", None, 5, only), guest.read(None, only)):
            assert [(hit.document.id, hit.document.title) for hit in hits] == [(only[0], title)]
    assert [hit.document.title for hit in guest.read(None)] == ["mine", "Arlo Dam"]
    assert guest.find("dam", None, 5, [-2]) == guest.read(None, [-2]) == []
    for name in ("Minutes", -2, f"{tmp_path.name}/dams.jsonl"):
        with pytest.raises(LeadlineError, match="no document"):
            scope.resolve([name], guest, None)


def test_programs_follow_up_a_private_run_and_nothing_is_stored(home, idle, launch, models, monkeypatch):
    workspace, ids = home
    monkeypatch.setattr(workspaces, "Toolkit", lambda: models)
    leadline = Leadline()
    first = leadline.ask("Who nests?", documents=["Weir notes"], private=True).result()
    leadline.ask("Where?", follows=leadline.ask("Why?", follows=first["id"]).result()["id"]).result()
    application = Application(workspace)
    api = httpx.Client(base_url=f"{launch(application)}/api/v1", timeout=60)
    run_id = api.post("runs", json={"question": "Who?", "documents": ["Weir notes"], "private": True}).json()["id"]
    api.get(f"runs/{run_id}/events")
    second = api.post("runs", json={"question": "Why?", "follows": run_id}).json()["id"]
    assert application.user(None).runs.state(second).options.documents == (ids["a/notes.md"],)
    assert api.post("runs", json={"question": "Why?", "follows": "nothing"}).status_code == 404
    assert workspace.journal.runs() == []


def test_the_terminal_confines_and_follows_up(home, idle, leadline, tmp_path):
    workspace, ids = home
    first = json.loads(leadline("ask", "Who?", "--document", "报告.txt", "--document", "Weir notes", "--json")[1])
    (tmp_path / "batch.jsonl").write_text('{"question": "Why?"}')
    second = json.loads(leadline("ask", "--batch", "batch.jsonl", "--follow-up", first["id"])[1])
    options = workspace.run(second["id"]).options
    assert (options.documents, options.follows) == ((ids["报告.txt"], ids["a/notes.md"]), first["id"])
    status, _, errors = leadline("ask", "Why?", "--document", "missing.pdf")
    assert (status, "no document “missing.pdf”" in errors) == (1, True)


def test_the_page_confines_a_question(home, idle, visit):
    workspace, ids = home
    page = visit(workspace)
    page.get_by_label("Only these documents").click()
    page.get_by_role("option", name="Weir notes (notes.md)").click()
    expect(page.locator("#documents .token")).to_contain_text("Weir notes")
    submit(page, QUESTION)
    [run] = workspace.journal.runs()
    assert workspace.run(run.id).options.documents == (ids["a/notes.md"],)
