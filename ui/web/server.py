"""Puts the page, the API and the gate together, and serves them."""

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

import assets
from assistant.errors import LeadlineError
from assistant.export.files import export
from assistant.house import House
from assistant.seat import warm_up
from assistant.settings import Hosting, load_settings, validated
from assistant.snapshot import Snapshot, storage_warning
from assistant.workspace import Workspace
from ui.web import api, uploads
from ui.web.errors import explain_errors
from ui.web.gate import Gate
from ui.web.identity import Identities

CHORES_SECONDS = 600


def is_a_space() -> bool:
    return bool(os.environ.get("SPACE_ID"))


def build_app(house: House, is_local: bool = True) -> FastAPI:
    app = FastAPI(title="Leadline", version="1", openapi_url="/api/v1/openapi.json", docs_url=None, redoc_url=None)
    app.state.house = house
    identities = Identities(house, is_a_space()) if house.knows_visitors else None
    app.add_middleware(
        Gate,
        identities=identities,
        is_local=is_local and not identities,  # Behind a proxy, the host has any name.
        framed_by="https://huggingface.co" * is_a_space(),
    )
    explain_errors(app)
    app.include_router(api.router)

    @app.get("/shared/{link}", include_in_schema=False)
    def shared(link: str) -> Response:
        page = export(house.shared(link), "html", house.workspace.settings).data
        return HTMLResponse(page, headers={"X-Robots-Tag": "noindex", "Cache-Control": "no-store"})

    @app.post("/upload", include_in_schema=False)
    async def upload(request: Request, seat: api.Own) -> uploads.Received:
        return await uploads.receive(request, seat.workspace)

    @app.post("/logout", include_in_schema=False, status_code=204)
    def sign_out(request: Request) -> None:
        if identities:
            identities.sign_out(request.state.admitted)

    return _with_page(app, house)


def _with_page(app: FastAPI, house: House) -> FastAPI:
    # Gradio reads these when it is imported.
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
    os.environ["GRADIO_TEMP_DIR"] = str(house.workspace.home / "gradio")
    import gradio as gr

    from ui.desk.context import Desk
    from ui.desk.page import THEME, build_page

    script = (assets.FOLDER / "desk.js").read_text(encoding="utf-8")
    styles = "".join(
        (assets.FOLDER / "styles" / name).read_text(encoding="utf-8") for name in ("prose.css", "desk.css")
    )
    return gr.mount_gradio_app(
        app,
        build_page(Desk(house)),
        "/",
        theme=THEME,
        head=f"<style>{styles}</style><script>{script}</script>",
        favicon_path=str(assets.FOLDER / "templates" / "icon.svg"),
        footer_links=[],
        run_history=False,
        enable_monitoring=False,
        ssr_mode=False,
        mcp_server=False,
    )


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
    house = House(Workspace(), is_hosted or is_a_space())
    host = host or ("0.0.0.0" if is_a_space() else "127.0.0.1")
    if not (is_loopback(host) or house.knows_visitors):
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
    app, address = build_app(house, is_loopback(host)), f"http://{f'[{host}]' if ':' in host else host}:{port}"
    gc.freeze()
    gc.enable()
    print(f"Leadline is at {address}", flush=True)
    if open_browser and not house.is_hosted:
        webbrowser.open(address)
    chores = [house.expire] * house.is_hosted + ([snapshot.save] if snapshot else [])
    threading.Thread(target=keep_house, args=(chores,), daemon=True).start()
    threading.Thread(target=_warm_up_soon, args=(house,), daemon=True).start()
    if snapshot:  # Uvicorn raises the signal again once it has stopped, which would end the process before the save.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    try:
        uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1)).run([listener])
    finally:
        if snapshot:
            snapshot.save()


def _warm_up_soon(house: House) -> None:
    time.sleep(4)  # The first page comes before the models, whose loading would make it wait for the interpreter.
    warm_up(house.workspace, may_download=house.is_hosted)


def keep_house(chores: Sequence[Callable[[], None]]) -> None:
    while chores:
        for chore in chores:
            try:
                chore()
            except Exception:  # Whatever it met, visitors' data must go on expiring and being saved.
                logging.getLogger(__name__).exception("A chore failed, and will be tried again")
        time.sleep(CHORES_SECONDS)
