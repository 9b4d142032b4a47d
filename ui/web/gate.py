"""What every request must pass: the right site, a known visitor, and only the routes of Gradio that the page needs."""

import asyncio
import json
import re
from collections import OrderedDict
from urllib.parse import parse_qs

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from assistant.export.html import style, templates
from assistant.language.translation import translator
from ui.web.errors import error_response
from ui.web.identity import Credentials, Identities, new_guest

OWN_NAMES = ("127.0.0.1", "localhost", "::1")
# Whatever a library or a page's text might ask for, the browser loads nothing from elsewhere.
POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; form-action 'self'; frame-ancestors {}"
# Gradio's other routes serve any file in its cache, relay addresses, or give results to whoever has an event's id.
GRADIO_ROUTES = re.compile(r"/gradio_api/(queue/(join|data)|heartbeat/(?P<tab>[\w-]+)|info|app_id|startup-events)")
UPLOADS = ("/upload", "/api/v1/documents")
NO_RELAY = "Leadline serves no files and relays no addresses here."
LARGEST_BODY = 2_000_000  # Of anything but an upload.
REMEMBERED_TABS = 100_000
WRONG_PASSWORD_SECONDS = 1.0


def refusal(headers: Headers, path: str, is_local: bool) -> str | None:
    """Another site's page can reach a local port, and can make a visitor's browser send its cookie."""
    host, origin = headers.get("host", ""), headers.get("origin")
    if is_local and re.sub(r":\d+$", "", host).strip("[]") not in OWN_NAMES:
        return "Leadline answers only its own page, at 127.0.0.1."
    own = [host] if is_local else [host, headers.get("x-forwarded-host")]
    if origin is not None and origin.partition("://")[2] not in own:
        return "Leadline answers only its own page."
    if path.startswith("/gradio_api") and not GRADIO_ROUTES.fullmatch(path):
        return NO_RELAY
    return None


class Gate:
    def __init__(self, app: ASGIApp, identities: Identities | None, is_local: bool, framed_by: str) -> None:
        self._app, self._identities, self._is_local = app, identities, is_local
        self._policy = POLICY.format(framed_by or "'none'")
        self._tabs: OrderedDict[str, str] = OrderedDict()
        self._logging_in = asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        if scope["type"] != "http":
            return await send({"type": "websocket.close"})
        request, added = Request(scope, receive), MutableHeaders()
        added.update({"Content-Security-Policy": self._policy, "X-Content-Type-Options": "nosniff"})
        added["Referrer-Policy"] = "same-origin"

        is_stream = is_cut = False

        async def send_with_headers(message: Message) -> None:
            nonlocal is_stream, is_cut
            if is_cut:
                return
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", []), *added.raw]
                is_stream = "text/event-stream" in Headers(raw=message["headers"]).get("content-type", "")
            elif is_cut := is_stream and self._has_signed_out(request):
                message = {"type": "http.response.body"}
            await send(message)

        unread: list[Message] = []

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        response = await self._examine(request, added, unread)
        return await (response or self._app)(scope, receive_again, send_with_headers)

    def _has_signed_out(self, request: Request) -> bool:
        admitted = getattr(request.state, "admitted", None)
        return bool(self._identities and admitted and self._identities.has_ended(admitted))

    async def _examine(self, request: Request, added: MutableHeaders, unread: list[Message]) -> Response | None:
        path, body = request.scope["path"], b""
        if reason := refusal(request.headers, path, self._is_local):
            return error_response(reason, 403)
        if request.method != "GET" and path not in UPLOADS:
            async for chunk in request.stream():
                if len(body := body + chunk) > LARGEST_BODY:
                    return error_response("The request is too large.", 413)
            unread.append({"type": "http.request", "body": body})
        if path.startswith("/gradio_api") and names_a_file(_parsed(body)):
            return error_response(NO_RELAY, 403)
        if not self._identities or re.fullmatch(r"/shared/[\w-]+", path):
            return None
        held = self._identities.held_by(request)
        if not (admitted := await self._admit(self._identities, request, held, body)):
            return self._login_page(self._identities, request)
        if admitted != held:
            is_secure = "https" in (request.url.scheme, request.headers.get("x-forwarded-proto"))
            added["Set-Cookie"] = self._identities.cookie(admitted, is_secure)
        if not path.startswith(("/assets/", "/static/")):
            added["Cache-Control"] = "no-store"
        if path == "/login":
            return RedirectResponse(".", 303)
        request.state.visitor, request.state.admitted = admitted.visitor, admitted
        if not all(self._claim(tab, admitted.visitor) for tab in _tabs_named(request, body)):
            return error_response("That page is another visitor's.", 403)
        return None

    async def _admit(
        self, identities: Identities, request: Request, held: Credentials | None, body: bytes
    ) -> Credentials | None:
        if not identities.needs_login:
            return held if held and identities.admits(held) else new_guest()
        if request.scope["path"] == "/login" and request.method == "POST":
            form = {name: values[0] for name, values in parse_qs(body.decode(errors="replace")).items()}
            admitted = identities.log_in(form.get("name", "").strip(), form.get("password", ""), held)
        elif authorization := request.headers.get("authorization"):
            admitted = identities.from_header(authorization, held)
        else:
            return held if held and identities.admits(held) else None
        async with self._logging_in:  # Guesses wait in one line, so sending many at once gains nothing.
            await asyncio.sleep(0 if admitted else WRONG_PASSWORD_SECONDS)
        return admitted

    def _login_page(self, identities: Identities, request: Request) -> Response:
        if request.scope["path"] not in ("/", "/login"):
            return error_response("Log in first. Programs use HTTP Basic authentication.", 401)
        language = "zh" if request.headers.get("accept-language", "").startswith("zh") else "en"
        page = templates().get_template("login.html")
        facts = {"language": language, "has_names": identities.has_names, "was_wrong": request.method == "POST"}
        return HTMLResponse(page.render(facts, _=translator(language), colours=style("prose.css")), 401)

    def _claim(self, tab: str, visitor: str) -> bool:
        """Gradio gives a tab's state and results to whoever names it, so a tab is its first user's for good."""
        owner = self._tabs.setdefault(tab, visitor)
        self._tabs.move_to_end(tab)
        if len(self._tabs) > REMEMBERED_TABS:
            self._tabs.popitem(last=False)
        return owner == visitor


def names_a_file(sent: object) -> bool:
    """Gradio opens or fetches any object that looks like a file, in whatever input it comes. The page sends none."""
    waiting = [sent]
    while waiting:
        if isinstance(item := waiting.pop(), dict) and "path" in item:
            return True
        waiting += item.values() if isinstance(item, dict) else item if isinstance(item, list) else []
    return False


def _parsed(body: bytes) -> object:
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return None


def _tabs_named(request: Request, body: bytes) -> list[str]:
    if not (route := GRADIO_ROUTES.fullmatch(request.scope["path"])):
        return []
    sent = _parsed(body)
    in_body = sent.get("session_hash") if isinstance(sent, dict) else None
    return [str(tab) for tab in (route["tab"], in_body, *request.query_params.getlist("session_hash")) if tab]
