"""Watched folders, and reading again what an earlier release read."""

import sqlite3
import threading

import pytest
from homes import wait_until

from assistant.errors import LeadlineError
from assistant.search.stamps import READERS
from assistant.service.application import Application


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "drive" / "notes").mkdir(parents=True)
    for name in ("weir", "mill", "quay"):
        (folder / f"{name}.txt").write_text(f"The {name} is old.")
    return folder


def held(workspace):
    return {hit.document.file_name: hit.passage.text for hit in workspace.read(None)}


def test_what_changed_while_the_app_was_closed_is_picked_up(open_home, folder):
    assert open_home().watch([str(folder)], "notes").added == 3
    (folder / "weir.txt").write_text("The weir is rebuilt.")
    (folder / "sub").mkdir()
    (folder / "mill.txt").rename(folder / "sub" / "moved.txt")
    (folder / "quay.txt").unlink()
    (folder / "new.md").write_text("A lock is planned.")
    (folder / "empty.pdf").touch()
    assert (workspace := open_home()).watcher.catch_up().problems == ["empty.pdf is empty."]
    assert held(workspace) == {
        "weir.txt": "The weir is rebuilt.",
        "moved.txt": "The mill is old.",
        "new.md": "A lock is planned.",
    }
    assert workspace.watcher.catch_up().problems == []


def test_a_running_app_follows_until_it_is_told_to_stop(open_home, folder):
    (workspace := open_home()).watch([str(folder)], "notes")
    (folder / "quay.txt").rename(folder / "pier.txt")
    thread = threading.Thread(target=Application(workspace).follow_folders, args=(stop := threading.Event(),))
    thread.start()
    wait_until(lambda: "pier.txt" in held(workspace))
    stop.set()
    thread.join()
    workspace.watcher.unfollow(*workspace.watcher.watches())
    (folder / "pier.txt").unlink()
    workspace.watcher.catch_up()
    assert set(held(workspace)) == {"weir.txt", "mill.txt", "pier.txt"}


def test_an_unmounted_folder_removes_nothing_and_an_emptied_one_all(open_home, folder, tmp_path):
    (workspace := open_home()).watch([str(folder)], "notes")
    away = folder.rename(tmp_path / "away")
    for _ in ("gone", "an empty mount point"):
        workspace.watcher.catch_up()
        assert len(held(workspace)) == 3 and workspace.watcher.is_away(*workspace.watcher.watches())
        folder.mkdir(exist_ok=True)
    for file in away.replace(folder).iterdir():
        file.unlink()
    assert (workspace.watcher.catch_up().removed, held(workspace)) == (3, {})


def test_only_a_folder_is_watched_and_by_no_visitor(open_home, folder):
    with pytest.raises(LeadlineError, match="no folder"):
        open_home().watch([str(folder / "weir.txt")], "notes")
    with pytest.raises(LeadlineError, match="cannot read your folders"):
        Application(open_home(), is_hosted=True).user("visitor").workspace.watch([str(folder)], "notes")


def test_the_commands_follow_a_folder_and_offer_to_read_old_files_again(leadline, folder, tmp_path):
    assert leadline("add", str(folder), "--watch")[0] == 0
    (folder / "new.md").write_text("A lock is planned.")
    assert "A lock is planned." in leadline("search", "lock", "-k", "1")[1]
    assert leadline("library", "unwatch", str(folder))[0] == 0
    with sqlite3.connect(tmp_path / "home" / "leadline.sqlite") as connection:  # As an earlier release stamped them.
        connection.execute("UPDATE origins SET stamp = replace(stamp, ?, 'r2')", (READERS,))
    (folder / "quay.txt").unlink()
    assert "An earlier release read 3 of the files" in leadline("library", "list")[2]
    assert leadline("library", "reread")[0] == 0
    _, output, errors = leadline("library", "list")
    assert "documents: 4" in output and errors == ""
