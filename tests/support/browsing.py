"""A real browser on a served home."""

import re
import socket
import threading

import pytest
import uvicorn
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from assistant.service.application import Application
from assistant.system import find_browser
from benchmarks.loopback import OFFLINE_BROWSER
from ui.web.server import build_app

DAM = {"Arlo Dam": "Work began in spring. The Arlo Dam was designed by Nessa Quill. It is 88 metres high."}
QUESTION = "Who designed the Arlo Dam?"
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser(), args=OFFLINE_BROWSER)


@pytest.fixture
def launch():
    """Serves an application on loopback, and gives its address. It may take the place of the one at an address."""
    servers = {}

    def start(application, replacing=None):
        app, port = build_app(application), 0
        if replacing:
            server, thread = servers.pop(port := int(replacing.rpartition(":")[2]))
            server.should_exit = True
            thread.join()
        listener = socket.create_server(("127.0.0.1", port))
        server = uvicorn.Server(uvicorn.Config(app, log_level="critical", timeout_graceful_shutdown=1))
        (thread := threading.Thread(target=server.run, args=([listener],), daemon=True)).start()
        servers[port := listener.getsockname()[1]] = server, thread
        return f"http://127.0.0.1:{port}"

    yield start
    for server, _ in servers.values():
        server.should_exit = server.force_exit = True


@pytest.fixture
def visit(browser, launch):
    """Opens a home or an address as a new visitor. The page may load nothing from elsewhere, and raise no error."""
    faults = []

    def start(place, shows=".examples", **options):
        address = place if isinstance(place, str) else launch(Application(place))
        own, page = re.match("http://[^/]+", address)[0], browser.new_page(**options)
        page.on(
            "request",
            lambda request: own in request.url or request.url.startswith("data:") or faults.append(request.url),
        )
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(address)
        expect(page.locator(shows)).to_be_visible()
        return page

    yield start
    for context in browser.contexts:
        context.close()
    assert faults == []


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def submit(page, question):
    page.locator("#question textarea").fill(question)
    page.locator("#ask").click()
    expect(page.locator(".run-head h1")).to_have_text(question)


def wait_for(page, status):
    expect(page.locator("[data-status]:visible")).to_have_attribute("data-status", status, timeout=180_000)


def download(page, name):
    with page.expect_download(timeout=60_000) as started:
        page.locator(".downloads").get_by_role("link", name=name).click()
    return started.value


def serious_faults(page):
    found = Axe().run(page, context=".panel").response["violations"]
    return [(fault["id"], fault["nodes"][0]["html"]) for fault in found if fault["impact"] in ("serious", "critical")]
