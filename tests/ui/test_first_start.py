"""The page while the models are fetched from a stand-in for the hub."""

import re
import threading
import time

import gradio as gr
import pytest
from browsing import DAM, QUESTION, button, serious_faults, submit, wait_for
from homes import wait_until
from hub import Hub
from model_files import random_model
from playwright.sync_api import expect

from assistant.errors import LeadlineError, Stopped, halt_if
from assistant.language.translation import Message
from assistant.models import download, speed
from assistant.models.building import building
from assistant.models.cache import silent
from assistant.models.encoders import CHECKER, ENGLISH_CHECKER, RANKER, encoder_folder
from assistant.models.loading import cached_gguf
from assistant.models.presets import PRESETS, original_of
from assistant.models.toolkit import Toolkit
from assistant.models.waiting import Pace
from assistant.service.application import Application
from assistant.service.workspace import Workspace
from assistant.settings import load_settings
from ui.desk.context import Desk
from ui.desk.first_start import FirstStart

EMBEDDER = load_settings({}).embedder


@pytest.fixture
def new_computer(models, monkeypatch, tmp_path):
    """Has no language model and no embedder. Gives the hub, and a function that puts the embedder in place."""
    converted = {name: encoder_folder(name) for name in (EMBEDDER, RANKER, CHECKER, ENGLISH_CHECKER)}
    tiny = download.weights_for_training(original_of("tiny"), silent)
    random_model("llama", 49152).save_pretrained(weights := tmp_path / "weights")
    files = [*tiny.glob("tokenizer*.json"), weights / "config.json", weights / "model.safetensors"]
    monkeypatch.setenv("LEADLINE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_: None)
    monkeypatch.delenv("LEADLINE_MODEL")

    def install(*names):
        for name in names:
            encoder_folder(name).symlink_to(converted[name])

    install(RANKER, CHECKER, ENGLISH_CHECKER)
    with Hub() as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.address)
        hub.repos = {
            EMBEDDER: {"config.json": b"{}", "model.safetensors": bytes(90_000_000)},
            PRESETS["default"].repo: {PRESETS["default"].file: bytes(120_000_000)},
            PRESETS["small"].repo: {file.name: file.read_bytes() for file in files},
        }
        yield hub, lambda: install(EMBEDDER)


def test_from_the_first_download_to_a_smaller_model_that_is_ready(new_computer, models, visit, launch, monkeypatch):
    hub, install_embedder = new_computer
    hub.pause = 0.05
    monkeypatch.setattr(speed, "available_memory", lambda: 64e9)
    monkeypatch.setattr(speed, "SLOW_FROM", 0)
    toolkit = Toolkit()
    toolkit.embedder, toolkit.ranker, toolkit.entailer = models.embedder, models.ranker, models.entailer
    (application := Application(Workspace(models=toolkit))).preparation.begin()
    page = visit(launch(application))
    notice, doing = page.locator(".block.first-start"), page.locator("#first-start-doing")
    expect(doing).to_have_text(re.compile(rf"Downloading {EMBEDDER}: \d+ MB of 90 MB, about \d+ (s|min) left"))
    expect(notice.locator("li")).to_have_text([re.compile(r"by meaning\s+90 MB"), re.compile(r"writing\s+120 MB")])
    expect(notice.locator(".offer")).to_contain_text(re.compile(r"“default” will need about \d+ (s|min) for"))
    assert serious_faults(page) == []

    page.get_by_role("tab", name="Library").click()
    file = {"name": "dam.txt", "mimeType": "text/plain", "buffer": DAM["Arlo Dam"].encode()}
    page.locator(".drop input:visible").set_input_files(file)
    expect(page.locator(".block.indexing")).to_contain_text("can be found by keyword")
    hub.may_send.clear()
    button(page, "Stop the download").focus()
    page.keyboard.press("Enter")
    expect(notice.locator("h2")).to_have_text("The download is stopped")
    hub.may_send.set()
    page.keyboard.press("Enter")  # The button has kept the focus.
    wait_until(lambda: hub.starts[-1][1] > 1e6)
    assert [repo for repo, _ in hub.starts] == [EMBEDDER] * 3  # The indexer has taken up no download.
    button(page, "Stop the download").click()
    expect(notice.locator("h2")).to_have_text("The download is stopped")

    install_embedder()
    repos, hub.repos = hub.repos, {}
    button(page, "Resume the download").click()
    expect(notice.get_by_role("alert")).to_contain_text(f"The model hub refused {PRESETS['default'].repo}")
    hub.repos = repos
    button(page, "Try again").click()
    expect(doing).to_contain_text("of 120 MB")
    wait_until(lambda: not application.workspace.library.catalogue.without_vectors())
    page.get_by_role("tab", name="Research").click()
    submit(page, QUESTION)
    expect(page.locator(".status:visible")).to_contain_text("Waiting for")
    hub.pause = 0
    hub.may_send.clear()
    button(page, "Use the smaller model").click()
    wait_for(page, "stopped")
    hub.may_send.set()
    expect(doing).to_contain_text(re.compile(rf"Converting {PRESETS['small'].repo} \(\d+ MB\)"))
    expect(page.locator(".toast-body")).to_contain_text("The models are ready.")
    expect(notice).to_be_hidden()
    assert (cached_gguf("default"), application.workspace.language_model().model.name) == (None, "small")
    application.preparation.stop()


def test_a_wrong_name_ends_it_before_any_download_and_a_visitor_cannot_start_it_again(monkeypatch, tmp_path):
    monkeypatch.setenv("LEADLINE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("LEADLINE_MODEL", "no-such-model")
    with Hub() as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.address)
        (application := Application(Workspace(), is_hosted=True)).preparation.begin()
        wait_until(lambda: application.preparation.attempt.error)
    assert "There is no model “no-such-model”" in application.preparation.attempt.error
    assert hub.starts == []
    with gr.Blocks(), pytest.raises(LeadlineError, match="Only the host"):
        FirstStart(Desk(application))._act(gr.EventData(None, {"action": "carry-on"}))


def test_stop_is_heard_while_the_hub_is_silent_or_another_has_the_lock(monkeypatch, tmp_path):
    def build(progress):
        with building(tmp_path / "m"), building(tmp_path / "m", "m", progress):
            pass

    monkeypatch.setenv("LEADLINE_CACHE", str(tmp_path))
    with Hub() as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.address)
        hub.repos["a/b"] = {"m.gguf": b"GGUF"}
        hub.may_send.clear()
        for work in (
            lambda p: download.list_files("a/b", p),
            lambda p: download.download_file("a/b", "m.gguf", p),
            build,
        ):
            threading.Timer(0.3, (stop := threading.Event()).set).start()
            with pytest.raises(Stopped):
                work(lambda *_, stop=stop: halt_if(stop))


def test_the_time_left_goes_by_the_latest_pace(monkeypatch):
    pace, told = Pace(), []
    for now, done in [(0, 0), (10, 100), (20, 110), (30, 120), (60, 120)]:
        monkeypatch.setattr(time, "monotonic", lambda now=now: now)
        told.append(pace.with_time_left(Message("x"), done, 300 - done))
    assert told == ["x", "x, about 20 s left", "x, about 35 s left", "x, about 3 min left", "x"]


def test_a_smaller_model_is_offered_only_for_a_reason(monkeypatch):
    monkeypatch.setattr(speed, "available_memory", lambda: 3e9)
    assert "3.0 GB of memory free" in speed.advice_on("default").reason
    monkeypatch.setattr(speed, "available_memory", lambda: 16e9)
    monkeypatch.setattr(speed, "seconds_a_weight", lambda: (1 / 100 / 3.6e9, 1 / 20 / 3.6e9))
    assert speed.advice_on("default") is None
    monkeypatch.setattr(speed, "seconds_a_weight", lambda: (1 / 5 / 3.6e9, 1 / 5 / 3.6e9))
    assert "about 3 min for a quick answer, and “small” about 1 min" in speed.advice_on("default").reason
