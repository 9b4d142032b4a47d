"""Nothing is lost: resuming, full disks, damaged files, backups."""

import os
import shutil
import subprocess
import sys
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest
from examples import DOCUMENTS, PLAN, QUESTION, SAMPLE, TOPIC, TWO_HOPS
from homes import ask, stock

from assistant.errors import LeadlineError
from assistant.export.record import record_of
from assistant.models import loading, opening
from assistant.models.cache import silent
from assistant.models.encoders import Encoder
from assistant.run.types import Options
from assistant.service import jobs
from assistant.service.workspace import Workspace
from ui.web.server import launch


def cut_off(workspace, events):
    """The journal as a kill after these events would have left it."""
    run_id = os.urandom(5).hex()
    workspace.journal.begin(run_id, events[0].question, events[0].model_dump_json())
    with workspace.database.writing() as connection:
        rows = [(run_id, n, event.model_dump_json()) for n, event in enumerate(events)][1:]
        connection.executemany("INSERT INTO events VALUES (?, ?, 'local', ?)", rows)
        connection.execute("UPDATE runs SET process = '1 0' WHERE id = ?", (run_id,))
    assert workspace.run(run_id).status == "interrupted"
    return run_id


@pytest.mark.parametrize(
    ("question", "options", "script", "stride"),
    [
        (QUESTION, {}, TWO_HOPS, 2),
        ("Add them", {"route": "reasoning"}, {"steps": ["1 + 2 = 3", "3 + 4 = 7", "Answer: 7"]}, 1),
        (TOPIC, {"depth": "standard", **SAMPLE}, {"plan": PLAN[:2]}, 19),
    ],
)
def test_a_run_cut_off_anywhere_ends_the_same_and_repeats_no_search(
    open_home, monkeypatch, question, options, script, stride
):
    run = cache(Encoder._run)  # Each resumption asks the encoders much the same.
    monkeypatch.setattr(Encoder, "_run", lambda encoder, inputs, _stop: run(encoder, tuple(inputs), None).copy())
    stock(workspace := open_home(**script), DOCUMENTS)
    queries, find = [], workspace.find
    monkeypatch.setattr(workspace, "find", lambda query, *rest: queries.append(query) or find(query, *rest))
    whole = ask(workspace, question, traces=False, **options)
    events = workspace.events(whole["id"])
    for count in range(len(events) - 1, 0, -stride):
        run_id = cut_off(workspace, events[:count])
        read = [round_.query for round_ in workspace.run(run_id).rounds if round_.is_read]
        # A plan tries each sub-question in a round of its own, and its section's round may be still to come.
        finished = set(read) - {round_["query"] for round_ in whole["rounds"][len(read) :]}
        queries.clear()
        jobs.resume(workspace, run_id).work()
        record = record_of(workspace.run(run_id))
        assert record["markdown"] == whole["markdown"], count
        assert record["rounds"] == whole["rounds"]
        assert finished.isdisjoint(queries)
    with pytest.raises(LeadlineError, match="has finished"):
        jobs.resume(workspace, whole["id"])


def test_an_interrupted_edit_keeps_the_users_text(two_hops):
    workspace = two_hops
    edit = jobs.with_edits(workspace, workspace.events(ask(workspace, QUESTION)["id"]), "Nessa Quill studied law.")
    [claim] = jobs.resume(workspace, cut_off(workspace, edit.events)).work().written()
    assert (claim.text, claim.verdict) == ("Nessa Quill studied law.", "supported")


@pytest.mark.parametrize("command", [["add", "big.txt"], ["traces", "import", "big.jsonl"], ["backup", "big.zip"]])
def test_a_full_disk_is_one_sentence_and_leaves_the_home_whole(open_home, tmp_path, command):
    stock(workspace := open_home(**TWO_HOPS), DOCUMENTS | {"Noise": os.urandom(9000).hex(" ", 4)})
    record, noise = ask(workspace, QUESTION), os.urandom(40_000).hex(" ", 4)
    (tmp_path / "big.txt").write_text(noise * 3)
    (tmp_path / "big.jsonl").write_text(
        "".join(f'{{"question": "Q", "answer": {n}, "reasoning": "{noise}{n}"}}\n' for n in range(9))
    )
    limit = 20_000 if command[0] == "backup" else 120_000
    program = f"import resource as r; r.setrlimit(r.RLIMIT_FSIZE, ({limit},) * 2); from ui.cli import main; main()"
    result = subprocess.run(
        [sys.executable, "-B", "-c", program, *command], cwd=tmp_path, capture_output=True, text=True
    )
    assert (result.returncode, "space" in result.stderr, "Traceback" in result.stderr) == (1, True, False), (
        result.stderr
    )
    assert record_of(workspace.run(record["id"])) == record
    assert (len(workspace.memory.search()), workspace.collections(None)[0].documents) == (1, 5)
    assert not list(tmp_path.glob("*big.zip*"))


ON_A_FULL_DISK = """
import contextlib, pathlib, shutil, sys
from assistant.service.workspace import Workspace

home, disk = map(pathlib.Path, sys.argv[1:])
workspace = Workspace(shutil.copytree(home, disk / "home"))
for delete in (lambda: workspace.delete_run("run"), lambda: workspace.delete_documents(collection="secrets")):
    with contextlib.suppress(OSError), (disk / "filler").open("ab", 0) as filler:
        while True:
            filler.write(bytes(4096))
    delete()
print(shutil.disk_usage(disk).free)
shutil.rmtree(home)
shutil.copytree(disk / "home", home)
"""


@pytest.mark.parametrize("kept", [3, 3000])
def test_deleting_makes_room_on_a_full_disk(open_home, monkeypatch, tmp_path, kept):
    (disk := tmp_path / "disk").mkdir()
    small_disk = ["unshare", "-Urm", "sh", "-c", f'mount -t tmpfs -o size=48m none {disk} && exec "$@"', "sh"]
    if not shutil.which("unshare") or subprocess.run([*small_disk, "true"]).returncode:
        pytest.skip("this system lets no user mount a small disk")
    workspace = open_home()
    noise = SimpleNamespace(name="noise", embed=lambda texts, *_, **__: np.random.rand(len(texts), 1024))
    monkeypatch.setattr(workspace, "models", SimpleNamespace(embedder=lambda *_: noise))
    stock(workspace, {"Code": "The code is xylophrenic. " + os.urandom(50_000).hex(" ", 4)}, "secrets")
    stock(workspace, {f"Pier {n}": "It is of wood." for n in range(kept)})
    workspace.journal.begin("run", "Why?", "{}")
    freed = subprocess.check_output([*small_disk, sys.executable, "-c", ON_A_FULL_DISK, workspace.home, disk])
    assert int(freed) > (10_000_000 if kept > 3 else 0)
    assert not any(b"xylophren" in file.read_bytes() for file in workspace.home.rglob("*") if file.is_file())
    workspace = Workspace(models=workspace.models)
    assert (workspace.journal.runs(), [each.documents for each in workspace.collections(None)]) == ([], [kept])
    assert len(workspace.library.catalogue.without_vectors()) == (kept if kept > 3 else 0)
    workspace.index()
    assert [table.count_rows() for table in workspace.library.passages._tables()] == [kept, kept]


def test_text_that_there_is_no_room_to_erase_is_hidden_now_and_erased_later(open_home, monkeypatch):
    stock(workspace := open_home(), {"Code": "The code is xylophrenic.", "Tide": "It is high.", "Moon": "It is full."})
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=-1_000_000))
        with pytest.raises(LeadlineError, match="too full to erase its text"):
            workspace.delete_documents([1])
    assert {hit.document.title for hit in workspace.find("xylophrenic", None, 5)} == {"Tide", "Moon"}
    stock(workspace, {"Sun": "It is low."}, "more")
    assert not any(b"xylophren" in file.read_bytes() for file in workspace.home.rglob("*") if file.is_file())


def test_a_damaged_model_and_too_little_memory_are_told_apart(open_home, monkeypatch, tmp_path):
    whole = loading.cached_gguf("tiny")
    for name, data in {"cut.gguf": whole.read_bytes()[:9_000_000], "noise.gguf": os.urandom(999)}.items():
        (tmp_path / name).write_bytes(data)
        with pytest.raises(LeadlineError, match=f"{name} is damaged"):
            loading.load_model(str(tmp_path / name), silent)
    monkeypatch.setattr(opening, "available_memory", lambda: whole.stat().st_size + 1000)
    with pytest.raises(LeadlineError, match=r"too little memory .* 4,096 tokens"):
        loading.load_model("tiny", silent)


def test_a_busy_port_and_an_unguarded_public_address_are_refused(serve):
    with pytest.raises(LeadlineError, match="another with --port"):
        launch(None, serve().server_port, False, False)
    with pytest.raises(LeadlineError, match="LEADLINE_PASSWORD, or add --hosted"):
        launch("0.0.0.0", 7860, False, False)


def test_a_terminal_and_an_app_share_one_home(two_hops, tmp_path):
    workspace = two_hops
    session = jobs.ask(workspace, QUESTION, Options())
    (tmp_path / "a.txt").write_text("Otters nest below the weir.")
    leadline = [sys.executable, "-m", "ui"]
    assert (
        "still running"
        in subprocess.run([*leadline, "resume", session.state.id], capture_output=True, text=True).stderr
    )
    with subprocess.Popen([*leadline, "add", tmp_path / "a.txt"]) as terminal:
        assert session.work().answer.text == "Dunwick"
    assert (terminal.returncode, workspace.search("otters", None, 1)[0].document.file_name) == (0, "a.txt")
