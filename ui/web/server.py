"""Puts the page, the API and the gate together, and serves them."""

import asyncio
import gc
import ipaddress
import logging
import os
import signal
import socket
import sys
import threading
import time
import webbrowser
from collections.abc import Callable, Sequence

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse

from assistant.admin.snapshot import Snapshot, storage_warning
from assistant.errors import LeadlineError
from assistant.export.files import export
from assistant.service.application import Application
from assistant.service.workspace import Workspace
from assistant.settings import Hosting, load_settings, validated
from ui import uploads
from ui.web import api, viewer
from ui.web.errors import explain_errors
from ui.web.gate import Gate
from ui.web.identity import Identities

CHORES_SECONDS = 600
WARM_UP_AFTER = 4  # Seconds. The first page comes before the models, whose loading would hold up the interpreter.


def is_a_space() -> bool:
    return bool(os.environ.get("SPACE_ID"))


def build_app(application: Application, is_local: bool = True) -> FastAPI:
    app = FastAPI(title="Leadline", version="1", openapi_url="/api/v1/openapi.json", docs_url=None, redoc_url=None)
    app.state.application = application
    identities = Identities(application, is_a_space()) if application.knows_visitors else None
    app.add_middleware(
        Gate,
        identities=identities,
        is_local=is_local and not identities,  # Behind a proxy, the host has any name.
        framed_by="https://huggingface.co" if is_a_space() else "",
    )
    explain_errors(app)
    app.include_router(api.router)
    app.include_router(viewer.router)

    @app.get("/shared/{link}", include_in_schema=False)
    def shared(link: str) -> Response:
        page = export(application.shared(link), "html", application.workspace.settings).data
        return HTMLResponse(page, headers={"X-Robots-Tag": "noindex", "Cache-Control": "no-store"})

    @app.post("/upload", include_in_schema=False)
    async def upload(request: Request, user: api.Own, translate: api.InPageLanguage) -> uploads.Received:
        return await uploads.receive(request, user.workspace, translate)

    @app.post("/logout", include_in_schema=False, status_code=204)
    def sign_out(request: Request) -> None:
        if identities:
            identities.sign_out(request.state.admitted)

    # Gradio reads these when it is imported.
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
    os.environ["GRADIO_TEMP_DIR"] = str(application.workspace.home / "gradio")
    from ui.desk.page import mount_page

    return mount_page(app, application)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def launch(host: str | None, port: int, is_hosted: bool, open_browser: bool) -> None:
    home, file = load_settings({}).home, validated(Hosting, {}).snapshot
    if warning := storage_warning(home):
        logging.getLogger(__name__).warning("%s", warning)
    snapshot = Snapshot(home, file) if file else None
    application = Application(Workspace(), is_hosted or is_a_space())
    host = host or ("0.0.0.0" if is_a_space() else "127.0.0.1")
    if not (is_loopback(host) or application.knows_visitors):
        raise LeadlineError(
            f"On {host}, anyone who can reach this computer could read your library and your files. "
            "Set LEADLINE_PASSWORD, or add --hosted to give each visitor a library of their own."
        )
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise LeadlineError(
            f"Port {port} of {host} cannot be used ({error.strerror}). Choose another with --port."
        ) from error
    gc.disable()  # What Gradio makes as it starts is no garbage, and looking through it again and again takes long.
    app, address = build_app(application, is_loopback(host)), f"http://{f'[{host}]' if ':' in host else host}:{port}"
    gc.freeze()
    gc.enable()
    print(f"Leadline is at {address}", flush=True)
    application.preparation.begin(after=WARM_UP_AFTER)
    if open_browser and not application.is_hosted:
        webbrowser.open(address)
    chores = ([application.expire] if application.is_hosted else []) + ([snapshot.save] if snapshot else [])
    threading.Thread(target=repeat_chores, args=(chores,), daemon=True).start()
    threading.Thread(target=application.follow_folders, args=(threading.Event(),), daemon=True).start()
    if snapshot:  # Uvicorn raises the signal again once it has stopped, which would end the process before the save.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    logging.getLogger("uvicorn.error").addFilter(_is_a_fault)
    try:
        uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1)).run([listener])
    finally:
        if snapshot:
            snapshot.save()


def _is_a_fault(record: logging.LogRecord) -> bool:
    """An open page's streams never end, so stopping the server cancels them."""
    return not (record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError))


def repeat_chores(chores: Sequence[Callable[[], None]]) -> None:
    while chores:
        for chore in chores:
            try:
                chore()
            except Exception:  # Whatever it met, visitors' data must go on expiring and being saved.
                logging.getLogger(__name__).exception("A chore failed, and will be tried again")
        time.sleep(CHORES_SECONDS)
