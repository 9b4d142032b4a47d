import sqlite3
import subprocess
import sys
import zlib
from types import SimpleNamespace

import numpy as np
import pytest
from homes import ask, stock

from assistant.errors import LeadlineError
from assistant.export.pdf import to_pdf
from assistant.models.cache import silent
from assistant.reading import markdown
from storage import passages


def titles(workspace, words, names=None):
    return [hit.document.title for hit in workspace.search(words, names, 10)]


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "我的 papers").mkdir()
    (folder / "tides.TXT").write_text("The moon raises the tides.")
    (folder / "灯塔.md").write_text("港口的灯塔建于一九二四年。", encoding="utf-8")
    return folder


def test_keywords_work_at_once_and_meaning_follows(open_home, folder):
    (workspace := open_home()).add([str(folder)], "documents")
    assert (titles(workspace, "灯塔"), titles(workspace, "月亮引起潮汐")) == (["灯塔"], [])
    workspace.index()
    assert titles(workspace, "月亮引起潮汐")[0] == "tides"


def test_a_search_for_what_is_not_there_finds_nothing(open_home, folder, leadline):
    assert leadline("add", str(folder))[0] == 0
    assert leadline("search", "zzqxv")[1:] == (
        "",
        "Nothing found. `leadline library list` shows what the library holds.\n",
    )
    assert "tides" in [hit.document.title for hit in open_home().look_up("月亮引起潮汐", None, 10)]


def test_adding_again_reads_only_what_changed(open_home, folder):
    (workspace := open_home()).add([str(folder)], "documents")
    (folder / "tides.TXT").write_text("The sun raises smaller tides.")
    (folder / "empty.pdf").touch()
    result = workspace.add([str(folder)], "documents")
    assert (result.added, result.unchanged, result.problems) == (1, 1, ["empty.pdf is empty."])
    assert [hit.passage.text for hit in workspace.search("tides", None, 5)] == ["The sun raises smaller tides."]
    assert workspace.add([str(folder.rename(folder.with_name("moved")))], "documents").added == 0
    assert "/moved/" in workspace.search("tides", None, 5)[0].document.url


def cited(workspace, words):
    hits = workspace.find(words, None, 10)
    return sorted((hit.document.url.rpartition("/")[2], hit.document.title, hit.passage.text) for hit in hits)


def test_text_is_cited_to_a_file_that_still_holds_it(open_home, tmp_path):
    (folder := tmp_path / "notes").mkdir()
    for name in "ab":
        (folder / f"{name}.txt").write_text("The weir is old.")
    (workspace := open_home()).add([str(folder)], "documents")
    (folder / "a.txt").write_text("The weir is rebuilt.")
    workspace.add([str(folder)], "documents")
    assert cited(workspace, "weir") == [("a.txt", "a", "The weir is rebuilt."), ("b.txt", "b", "The weir is old.")]
    (folder / "b.txt").rename(folder / "c.txt")
    workspace.add([str(folder)], "documents")
    assert cited(workspace, "old") == [("c.txt", "c", "The weir is old.")]
    (folder / "c.txt").write_text("The weir is gone now.")
    (folder / "a.txt").write_text("")
    assert workspace.add([str(folder)], "documents").problems == [
        "a.txt is empty; its earlier text stays in the library."
    ]
    assert cited(workspace, "weir") == [("a.txt", "a", "The weir is rebuilt."), ("c.txt", "c", "The weir is gone now.")]


def test_no_path_and_no_reader_stops_the_rest_of_a_batch(open_home, folder, tmp_path, monkeypatch):
    (tmp_path / "loop.txt").symlink_to("loop.txt")
    monkeypatch.setattr(markdown, "read_markdown", lambda _: 1 / 0)
    odd = ["~$report.docx", "~typo/x", "x" * 5000, "a\0b", "\ud83d.txt", str(tmp_path / "loop.txt")]
    result = open_home().add([*odd, str(folder)], "documents")
    assert (result.added, len(result.problems)) == (1, len(odd) + 1)
    assert result.problems[0] == "~$report.docx does not exist."
    assert result.problems[-1].startswith("灯塔.md could not be read")


def test_an_upload_is_kept_beside_its_namesake_or_replaces_it_and_says_which(open_home, tmp_path):
    workspace, file = open_home(), tmp_path / "plan.txt"

    def upload(text, keep_both):
        file.write_text(text)
        result = workspace.add([str(file)], "documents", uploaded=True, keep_both=keep_both)
        return result.added, result.replaced, result.renamed

    assert upload("Plan one.", True) == (1, [], [])
    assert upload("Plan two.", True) == (1, [], ["plan (2).txt"])
    assert upload("Plan two.", True) == (0, [], [])
    assert upload("Plan three.", False) == (1, ["plan.txt"], [])
    assert [found[1:] for found in cited(workspace, "plan")] == [("plan (2)", "Plan two."), ("plan", "Plan three.")]


def test_collections_are_apart_and_any_name_or_query_is_text(open_home):
    workspace, odd = open_home(), "o'brien\" OR 1=1 --"
    stock(workspace, {"One": "The WHO met in Geneva."}, odd)
    stock(workspace, {"Two": "The WHO met in Cairo."}, "other")
    assert titles(workspace, '"WHO met" AND (', [odd]) == ["One"]
    with pytest.raises(LeadlineError, match="no collection"):
        titles(workspace, "WHO", ["missing"])


def test_deleted_text_leaves_the_disk(open_home):
    stock(workspace := open_home(), {"Secret": "The code is xylophrenic.", "Kept": "The tide is high."})

    def is_on_disk():
        return any(b"xylophren" in file.read_bytes() for file in workspace.home.rglob("*") if file.is_file())

    assert is_on_disk()
    workspace.library.delete([workspace.search("xylophrenic", None, 1)[0].document.id])
    assert not is_on_disk()
    assert titles(workspace, "xylophrenic tide") == ["Kept"]


@pytest.mark.parametrize("fatal", ["Catalogue.commit", "Catalogue.set_vectors", "PassageStore.compact"])
def test_a_kill_in_mid_import_leaves_no_part_and_the_next_import_finishes(open_home, folder, fatal):
    program = (
        "import os, sys; from storage.catalogue import Catalogue; from storage.passages import PassageStore\n"
        f"{fatal} = lambda *_, **__: os._exit(9)\n"
        "from ui.terminal.library import add; add([sys.argv[1]])"
    )
    assert subprocess.run([sys.executable, "-c", program, folder]).returncode == 9
    workspace = open_home()
    assert titles(workspace, "moon") == ([] if fatal == "Catalogue.commit" else ["tides"])
    workspace.add([str(folder)], "documents")
    workspace.index()
    assert sorted(titles(workspace, "moon")) == ["tides", "灯塔"]
    assert [table.count_rows() for table in workspace.library.passages._tables()] == [2, 2]


def test_another_embedder_indexes_everything_again(open_home, monkeypatch):
    stock(workspace := open_home(), {"One": "The moon raises the tides."})
    other = SimpleNamespace(name="other", embed=lambda texts, *_, **__: np.ones((len(texts), 4)) / 2)
    monkeypatch.setattr(workspace.models, "embedder", lambda *_: other)
    workspace.save_settings({"embedder": "other"})
    told = []
    assert workspace.search("unrelated", None, 1, lambda text, _: told.append(text))[0].document.title == "One"
    assert (workspace.library.passages.embedder, told) == ("other", ["Indexing by meaning: 0 of 1 passages"])


def test_the_vector_index_is_built_when_it_pays(open_home, monkeypatch):
    def embed(texts, *_, **__):
        vectors = np.array([np.random.default_rng(zlib.crc32(t.split()[-1].encode())).normal(size=16) for t in texts])
        return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)

    workspace = open_home()
    monkeypatch.setattr(
        workspace, "models", SimpleNamespace(embedder=lambda *_: SimpleNamespace(name="x", embed=embed))
    )
    stock(workspace, {f"Pier {n}": f"Wood {n}" for n in range(passages.INDEX_FROM - 1)})
    assert workspace.library.passages._vectors.list_indices() == []
    stock(workspace, {"Tides": "The moon raises them !?"}, "more")
    workspace.library.fill_vectors(silent)
    assert len(workspace.library.passages._vectors.list_indices()) == 1
    assert titles(workspace, "潮汐 !?")[0] == "Tides"  # They share no word, only a vector.


def test_a_citation_names_the_file_and_the_page(open_home, tmp_path):
    file, question = tmp_path / "minutes.pdf", "Who designed the Arlo Dam?"
    file.write_bytes(
        to_pdf("<p>Apologies were read.<p style='break-before: page'>Nessa Quill designed the Arlo Dam.")[0]
    )
    (workspace := open_home(queries=[question], answer="Nessa Quill")).add([str(file)], "documents")
    record = ask(workspace, question)
    assert (record["claims"][0]["page"], record["sources"][0]["url"]) == (2, file.as_uri())
    assert "minutes.pdf, p. 2" in record["markdown"]


def test_a_home_from_a_newer_release_is_refused(open_home):
    with sqlite3.connect(open_home().home / "leadline.sqlite") as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(LeadlineError, match="newer Leadline"):
        open_home()
