"""What a released Leadline stored must open whole."""

import os
import sqlite3
import zipfile
from pathlib import Path

import pytest
from homes import ask, stock

from assistant.export.record import record_of
from assistant.service.application import Application
from assistant.service.history import threads
from storage.database import MIGRATIONS


def test_a_journal_of_format_1_opens(open_home):
    (home := Path(os.environ["LEADLINE_HOME"])).mkdir()
    with sqlite3.connect(home / "leadline.sqlite") as connection:
        connection.executescript((Path(__file__).parents[1] / "stored" / "format-1.sql").read_text(encoding="utf-8"))
    workspace = open_home()
    [entry] = workspace.journal.runs()
    record = record_of(workspace.run(entry.id))
    assert (record["status"], record["answer"], len(record["conflicts"])) == ("done", "410 m", 1)
    assert [finding["text"] for finding in record["withdrawn"]] == ["Lake Vey is 900 m deep."]
    [thread] = threads(Application(workspace).user(None).runs, workspace.journal, "410 vey")
    assert thread.ids == [entry.id]
    assert (workspace.settings.paper, workspace.ratings.get("site.example")) == ("letter", 0.7)


@pytest.mark.parametrize("number", range(1, len(MIGRATIONS) + 1))
def test_a_whole_home_of_every_released_format_opens_and_can_be_added_to(replayed, number):
    with zipfile.ZipFile(Path(__file__).parents[1] / "stored" / f"home-{number}.zip") as archive:
        archive.extractall(os.environ["LEADLINE_HOME"])
    workspace = replayed
    [entry] = workspace.journal.runs()
    record = record_of(workspace.run(entry.id))
    assert (record["answer"], record["claims"][0]["quote"]) == (
        "Nessa Quill",
        "The Arlo Dam was designed by Nessa Quill.",
    )
    assert workspace.search("fruit", None, 1)[0].document.title == "Apples"  # Only the stored vectors can tell.
    stock(workspace, {"Weir": "Otters nest below the weir."}, "more")
    again = ask(workspace, record["question"], sources=["library"])
    assert (again["answer"], len(again["traces"])) == ("Nessa Quill", int(number > 1))
    assert [adapter.strength for adapter in workspace.adapters.everything()] == [0.5] * (number > 1)
