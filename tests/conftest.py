"""Every test has a home of its own, shares the real encoders, and may connect to this computer alone."""

import os
import socket
import sys
import time

import pytest
from examples import DOCUMENTS, SAMPLE, TOPIC
from homes import ToolkitWith, ask, stock
from replay import RECORDINGS, ReplayedEncoders, ReplayedModel
from scripted import ScriptedModel

from assistant.models import connection, download
from assistant.models.cache import silent
from assistant.models.encoders import Encoder
from assistant.models.presets import original_of
from assistant.models.toolkit import Toolkit
from assistant.search.providers import base
from assistant.service import workspace
from assistant.service.workspace import Workspace
from assistant.settings import load_settings
from benchmarks.loopback import LoopbackWeb
from ui.cli import main

pytest_plugins = ["browsing"]


def pytest_addoption(parser):
    parser.addoption("--record", action="store_true", help="ask the medium model afresh, and keep its replies")


def pytest_configure(config):
    """Parallel workers share the cores out. llama.cpp's threads spin, and crawl when they have to take turns."""
    if hasattr(config, "workerinput") and hasattr(os, "sched_getaffinity"):
        cores, count = sorted(os.sched_getaffinity(0)), config.workerinput["workercount"]
        os.sched_setaffinity(0, cores[int(config.workerinput["workerid"][2:]) :: count] or cores)


@pytest.fixture(scope="session")
def models():
    """Downloads them on a fresh machine, before the network is closed."""
    download.weights_for_training(original_of("tiny"), silent)
    toolkit = Toolkit()
    toolkit.embedder(load_settings({}).embedder)
    toolkit.ranker()
    toolkit.entailer()
    toolkit.language_model("tiny")
    return toolkit


@pytest.fixture(autouse=True)
def isolated(models, monkeypatch, tmp_path):
    for name in list(os.environ):
        if (name.startswith("LEADLINE_") and name != "LEADLINE_CACHE") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("LEADLINE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("LEADLINE_MODEL", "tiny")
    monkeypatch.setenv("LEADLINE_ENGINE", "none")
    monkeypatch.setenv("HF_ENDPOINT", "http://127.0.0.1:1")
    outside, look_up = [], socket.getaddrinfo

    def loopback_only(host, *arguments, **options):
        if host not in ("127.0.0.1", "localhost", None):
            outside.append(host)
            raise OSError(f"a test looked up {host}")
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
    yield
    assert outside == []


@pytest.fixture
def open_home(models):
    """Opens the test's home, with the real `tiny` model or one that follows a script."""
    return lambda **script: Workspace(models=ToolkitWith(models, ScriptedModel(**script)) if script else models)


@pytest.fixture(scope="session")
def recorded_model(request):
    return Toolkit().language_model("medium").model if request.config.getoption("record") else None


@pytest.fixture
def replayed(models, recorded_model, request):
    """The test's home, with what the `medium` model really replied in this test."""
    name = "a_brief" if "brief" in request.fixturenames else request.node.originalname.removeprefix("test_")
    name = "two_hops" if "two_hops" in request.fixturenames else name
    model = ReplayedModel(RECORDINGS / f"{name}.json", recorded_model)
    yield Workspace(models=ToolkitWith(models, model))
    model.save()


@pytest.fixture
def pauses(monkeypatch):
    """The pauses between tries, which are noted and not waited out."""
    noted = []
    for module in (base, connection):
        monkeypatch.setattr(module, "sleep_using_event", lambda _event: noted.append)
    return noted


@pytest.fixture
def let_pass(monkeypatch):
    """Puts the clocks forward by some seconds."""

    def forward(seconds):
        for name in ("monotonic", "time"):
            monkeypatch.setattr(time, name, lambda clock=getattr(time, name): clock() + seconds)  # noqa: B008

    return forward


@pytest.fixture
def serve(monkeypatch):
    """Starts a loopback web of these pages and points Leadline at it."""
    with LoopbackWeb() as web:

        def start(*pages):
            web.pages = list(pages)
            for name, value in web.environment().items():
                monkeypatch.setenv(name, value)
            return web

        yield start


@pytest.fixture
def leadline(models, monkeypatch, capsys, tmp_path):
    """Runs a command in this process, so that the models are loaded once. Gives its status, output and errors."""
    monkeypatch.setattr(workspace, "Toolkit", lambda: models)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "dam.md").write_text("# Arlo Dam\n\nThe Arlo Dam was designed by Nessa Quill.")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["leadline", *arguments])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def two_hops(replayed):
    """A home whose library answers the shared question in two hops."""
    stock(replayed, DOCUMENTS)
    return replayed


@pytest.fixture
def brief(replayed, request, monkeypatch):
    encoders = ReplayedEncoders(RECORDINGS / "a_brief.encoders.json", request.config.getoption("record"))
    monkeypatch.setattr(Encoder, "_run", lambda *given: encoders.run(*given))
    monkeypatch.delitem(vars(replayed.embedder()), "_unrelated", raising=False)  # Computed by an earlier test.
    yield replayed, replayed.run(ask(replayed, TOPIC, depth="standard", **SAMPLE)["id"])
    encoders.save()
