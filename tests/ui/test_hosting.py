import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import httpx
import psutil
import pytest
from browsing import DAM, QUESTION, button, serious_faults, submit, wait_for
from homes import stock, wait_until
from playwright.sync_api import expect

from assistant.admin.snapshot import Snapshot, storage_warning
from assistant.errors import LeadlineError
from assistant.run.types import Options
from assistant.service import application as applications
from assistant.service.application import Application
from ui.web import server


def client(address, **options):
    visitor = httpx.Client(base_url=f"{address}/api/v1", timeout=300, **options)
    visitor.get("runs")
    return visitor


def research(visitor, question=QUESTION):
    run_id = visitor.post("runs", json={"question": question}).json()["id"]
    assert "event: finished" in visitor.get(f"runs/{run_id}/events").text
    return visitor.get(f"runs/{run_id}").json()


@pytest.fixture
def hosted(open_home, monkeypatch):
    def open_house(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(f"LEADLINE_{name.upper()}", str(value))
        return Application(
            open_home(queries=[QUESTION], answer=lambda reply: reply.rpartition("designed by ")[2].split(".")[0]), True
        )

    return open_house


def test_twenty_visitors_at_once_get_their_own_answers_and_nothing_of_each_others(hosted, launch):
    address = launch(hosted())

    def come(number):
        visitor, name = client(address), f"Nessa Q{chr(97 + number)}ill"
        assert visitor.post("documents", files={"files": ("dam.txt", f"The Arlo Dam was designed by {name}.")}).json()[
            "added"
        ]
        record = research(visitor)
        assert (record["answer"], len(record["sources"]), record["traces"]) == (name, 1, [])
        assert [hit["text"][-len(name) - 1 : -1] for hit in visitor.get("search", params={"words": "dam"}).json()] == [
            name
        ]
        assert [run["id"] for run in visitor.get("runs").json()] == [record["id"]]
        return visitor, record["id"]

    with ThreadPoolExecutor(20) as pool:
        (owner, run_id), (other, _), *_ = pool.map(come, range(20))
    forged = client(address, headers={"Cookie": f"leadline={owner.cookies['leadline'][:-3]}abc"})
    routes = [
        ("GET", ""),
        ("GET", "/events"),
        ("GET", "/export/md"),
        ("POST", "/stop"),
        ("POST", "/resume"),
        ("DELETE", ""),
    ]
    for stranger in (other, forged):
        assert {stranger.request(method, f"runs/{run_id}{path}").status_code for method, path in routes} == {404}
    assert owner.get(f"runs/{run_id}/export/md").status_code == 200


def test_the_page_keeps_visitors_apart_and_a_link_can_be_revoked(hosted, launch, visit):
    address = launch(hosted())
    page, tabs = visit(address), []
    page.on("request", lambda request: "session_hash=" in request.url and tabs.append(request.url))
    page.get_by_role("tab", name="Library").click()
    with page.expect_response("**/upload") as upload:
        page.locator(".drop input").set_input_files(
            {"name": "<b>dam.txt", "mimeType": "text/plain", "buffer": DAM["Arlo Dam"].encode()}
        )
    expect(page.locator(".rows:visible")).to_contain_text("dam.txt")
    page.get_by_label("Or a web address").fill(__file__)
    button(page, "Add").click()
    expect(page.locator(".outcome").first).to_contain_text("cannot read your folders")
    page.get_by_role("tab", name="Settings").click()
    expect(page.get_by_label("Letter")).to_be_visible()
    expect(page.get_by_label("Embedding model")).to_have_count(0)
    page.get_by_role("tab", name="Research").click()
    submit(page, QUESTION)
    wait_for(page, "done")
    expect(visit(page.url).locator(".history nav")).to_contain_text("Your research will be listed here")
    other, tab = client(address), tabs[0].partition("session_hash=")[2]
    assert other.get(tabs[0]).status_code == 403
    assert (
        other.post(
            f"{address}/gradio_api/queue/join", json={"fn_index": 0, "data": [], "session_hash": tab}
        ).status_code
        == 403
    )
    assert other.get(f"{address}/gradio_api/file={upload.value.json()['names'][0]}").status_code == 403

    button(page, "Share by link").click()
    link = f"{address}/{page.get_by_role('link', name='Shared report').get_attribute('href')}"
    expect(visit(link, shows=".answer").locator(".answer")).to_contain_text("Nessa Quill")
    assert httpx.get(link[:-1] + "x").status_code == 404
    assert serious_faults(page) == []
    button(page, "Revoke").click()
    expect(button(page, "Share by link")).to_be_visible()
    assert httpx.get(link).status_code == 404


def test_the_hosts_collections_are_read_only_and_the_rest_is_hidden(hosted, open_home, tmp_path):
    stock(open_home(), DAM, "dams")
    stock(open_home(), {"Minutes": "The Arlo Dam is cracking."}, "secret")
    guest = hosted(shared_collections="dams").user("guest:a").workspace
    [hit] = guest.search("Arlo Dam", None, 5)
    assert (hit.collection.name, str(tmp_path) in hit.document.url) == ("dams", False)
    for attempt, cause in [
        (lambda: guest.search("dam", ["secret"], 5), "no collection"),
        (lambda: guest.add(["http://site.example/"], "dams"), "read-only"),
        (lambda: guest.add([f"file://{__file__}"], "mine"), "cannot read your folders"),
        (lambda: guest.delete_documents([hit.document.id]), "no document"),
        (lambda: guest.delete_documents(collection="dams"), "no collection"),
        *(
            (lambda name=name: guest.save_settings({name: "http://a"}), "Only the host")
            for name in ("model", "server_url", "searxng_url")
        ),
    ]:
        with pytest.raises(LeadlineError, match=cause):
            attempt()


def test_limits_on_uploads_storage_and_waiting_runs(hosted, launch):
    application = hosted(upload_mb=0.1, storage_mb=0.4, waiting_runs=2)
    visitor = client(launch(application))
    assert "limit of 0.1 MB" in visitor.post("documents", files={"files": ("a.txt", "a " * 60_000)}).text
    assert (
        "may store 0.4 MB" in visitor.post("documents", files={"files": ("a.txt", os.urandom(35_000).hex(" ", 4))}).text
    )
    application.workspace.models.model.may_write.clear()
    assert [visitor.post("runs", json={"question": QUESTION}).status_code for _ in range(3)] == [202, 202, 429]
    assert len(visitor.get("runs").json()) == 2
    assert visitor.get(str(visitor.base_url.join("/"))).status_code == 200  # While the model is at work.
    application.workspace.models.model.may_write.set()


def test_each_file_of_an_upload_has_its_own_fate(hosted, launch):
    application = hosted(upload_mb=0.1, storage_mb=0.4)
    visitor = client(launch(application))
    texts = {"huge.txt": "a " * 300_000, "first.txt": "The tide.", "wordy.txt": "b " * 45_000, "末.txt": "The moon."}
    reply = visitor.post("documents", files=[("files", item) for item in texts.items()]).json()
    assert (reply["added"], [problem.split()[0] for problem in reply["problems"]]) == (2, ["huge.txt", "wordy.txt"])
    assert visitor.post("documents", files={"files": ("末.txt", "The sun.")}).json()["replaced"] == ["末.txt"]
    assert list(application.workspace.home.glob("visitors/*/uploads/*")) == []


def test_the_page_keeps_both_namesakes_and_names_an_oversized_file(hosted, launch, visit):
    page = visit(launch(hosted(upload_mb=0.1)))
    page.get_by_role("tab", name="Library").click()

    def drop(**texts):
        files = [{"name": f"{name}.txt", "mimeType": "text/plain", "buffer": text} for name, text in texts.items()]
        page.locator(".drop input").set_input_files(files)
        return expect(page.locator(".outcome").first)

    drop(huge=b"a " * 60_000, plan=b"Plan one.").to_contain_text("huge.txt is over the limit")
    drop(plan=b"Plan two.").to_contain_text("the new one is plan (2).txt")
    page.get_by_label("Replace a document of the same name").check()
    drop(plan=b"Plan three.").to_contain_text("plan.txt replaced the earlier")
    expect(page.locator(".listing .rows li:visible")).to_have_count(2)


def test_the_queue_is_fair_and_a_plan_under_review_holds_nobody_up(open_home):
    application = Application(open_home(queries=[QUESTION], plan=[QUESTION]), True)
    greedy, modest = (application.user(name).runs for name in "ab")
    parked = modest.ask(QUESTION, Options(depth="standard", review_plan=True))
    wait_until(lambda: modest.state(parked).awaits_review)
    application.workspace.models.model.may_write.clear()
    asked = [greedy.ask(QUESTION, Options()) for _ in range(3)]
    wait_until(lambda: greedy.state(asked[0]).usage.model)
    late = modest.ask(QUESTION, Options())
    assert [modest.place_of(late), *map(greedy.place_of, asked)] == [1, 0, 2, 3]
    application.workspace.models.model.may_write.set()
    modest.approve_plan(parked, [QUESTION])
    wait_until(lambda: not greedy.unfinished() and not modest.unfinished())


def test_idle_data_expires(hosted, let_pass):
    application = hosted(idle_days=2)
    idle, recent = (application.user(name).workspace.home for name in "ab")
    os.utime(idle / "seen", (0, time.time() - 3 * applications.DAY))
    let_pass(applications.OPEN_FOR + 1)
    application.expire()
    assert (idle.exists(), recent.exists()) == (False, True)


def test_expiry_outlasts_errors_and_finishes_what_it_began(hosted, monkeypatch, let_pass):
    application = hosted(idle_days=2)
    for name in "ab":
        os.utime(application.user(name).workspace.home / "seen", (0, 0))
    let_pass(applications.OPEN_FOR + 1)
    monkeypatch.setattr(server, "time", SimpleNamespace(sleep=let_pass))
    erase, faults, left = shutil.rmtree, [OSError("busy")], []

    def erase_but_once(home):
        if faults:
            (home / "seen").unlink()
            raise faults.pop()
        erase(home)

    def count():
        left.append(len(list(application.workspace.home.glob("visitors/*"))))
        raise OSError("gone") if left[-1] else SystemExit

    monkeypatch.setattr(shutil, "rmtree", erase_but_once)
    with pytest.raises(SystemExit):
        server.repeat_chores([application.expire, count])
    assert left == [1, 0]


def test_a_snapshot_carries_visitors_over_a_wiped_disk(hosted, tmp_path, monkeypatch):
    application, file = hosted(), tmp_path / "bucket" / "leadline.zip"
    home, note = application.workspace.home, tmp_path / "note.txt"
    note.write_text("Otters nest below the weir.")
    application.user("guest:a").workspace.add([str(note)], "mine", uploaded=True)
    os.utime(application.user("guest:idle").workspace.home / "seen", (0, time.time() - 99 * applications.DAY))
    (snapshot := Snapshot(home, file)).save()
    written = file.stat().st_mtime_ns
    snapshot.save()
    assert file.stat().st_mtime_ns == written
    shutil.rmtree(home)
    Snapshot(home, file)
    (application := hosted()).expire()
    assert len(list(home.glob("visitors/*"))) == 1
    assert application.user("guest:a").workspace.find("otters", None, 1)[0].document.file_name == "note.txt"
    mounts = [SimpleNamespace(mountpoint="/", fstype="ext4"), SimpleNamespace(mountpoint="/data", fstype="fuse")]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounts)
    assert storage_warning(home) is None
    assert "LEADLINE_SNAPSHOT to a file in /data" in storage_warning(Path("/data/home"))


def test_logins_and_a_shared_password(hosted, launch, visit, monkeypatch):
    address = launch(hosted(logins="first:pw 1,second:pw:2", password="open"))
    assert {httpx.get(f"{address}{path}").status_code for path in ("/", "/config", "/api/v1/runs")} == {401}
    assert client(address, auth=("first", "open")).get("runs").status_code == 401
    research(client(address, auth=("first", "pw 1")))
    assert [client(address, auth=login).get("runs").json() for login in (("second", "pw:2"), ("", "open"))] == [[], []]
    page = visit(address, shows="form")
    for password, shown in (("wrong", "[role=alert]"), ("pw 1", ".history .entry")):
        page.get_by_label("Name").fill("first")
        page.get_by_label("Password").fill(password)
        button(page, "Log in").click()
        expect(page.locator(shown)).to_be_visible()
    cookies = {cookie["name"]: cookie["value"] for cookie in page.context.cookies()}
    assert client(launch(hosted(logins="first:changed")), cookies=cookies).get("runs").status_code == 401


def test_signing_out_ends_a_copied_cookie_for_good_and_no_other(hosted, launch, visit):
    address = launch(application := hosted(logins="first:pw"))
    elsewhere = client(address, cookies=client(address, auth=("first", "pw")).cookies)
    page = visit(address, shows="form")
    page.get_by_label("Name").fill("first")
    page.get_by_label("Password").fill("pw")
    button(page, "Log in").click()
    expect(button(page, "Sign out")).to_be_visible()
    cookies = {cookie["name"]: cookie["value"] for cookie in page.context.cookies()}
    copy = client(address, cookies=cookies)
    application.workspace.models.model.may_write.clear()
    run_id = copy.post("runs", json={"question": QUESTION}).json()["id"]
    with copy.stream("GET", f"runs/{run_id}/events") as events:
        button(page, "Sign out").click()
        expect(button(page, "Log in")).to_be_visible()
        assert elsewhere.post(f"runs/{run_id}/stop").status_code == 200
        assert b"event: finished" not in events.read()
    assert copy.get("runs").status_code == 401
    assert client(launch(hosted()), cookies=cookies).get("runs").status_code == 401


@pytest.mark.parametrize("password", ["", "open"])
def test_a_guests_ended_cookie_leads_to_nothing_of_theirs(hosted, launch, password):
    address, auth = launch(hosted(password=password)), ("", password) if password else None
    guest = client(address, auth=auth)
    guest.post(f"runs/{guest.post('runs', json={'question': QUESTION}).json()['id']}/stop")
    copied = {"Cookie": f"leadline={guest.cookies['leadline']}"}
    assert len(client(address, auth=auth, headers=copied).get("runs").json()) == 1
    assert guest.post(f"{address}/logout").status_code == 204
    assert client(address, auth=auth, headers=copied).get("runs").json() == []
