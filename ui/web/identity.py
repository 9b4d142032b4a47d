"""Who a request comes from: a login, or a signed cookie that this server issued."""

import base64
import hashlib
import secrets
from dataclasses import dataclass

from itsdangerous import BadData, URLSafeSerializer
from starlette.requests import HTTPConnection

from assistant.service.application import DAY, Application
from storage.database import LOCAL_OWNER
from storage.key_values import KeyValueStore

COOKIE = "leadline"
COOKIE_DAYS = 400  # The most that browsers allow. It is the data that expires.


@dataclass(frozen=True)
class Credentials:
    visitor: str
    proof: str = ""  # Of the password that was given, so that changing it logs its users out.
    ticket: str = ""  # Tells a login's browsers apart, so that each signs out alone.

    @property
    def mark(self) -> str:
        return hashlib.sha256(f"{self.visitor} {self.ticket}".encode()).hexdigest()[:32]


class Identities:
    def __init__(self, application: Application, may_be_framed: bool) -> None:
        self._password, self._logins = application.hosting.password, application.hosting.passwords
        self._may_be_framed = may_be_framed
        self.needs_login, self.has_names = bool(self._password or self._logins), bool(self._logins)
        store = KeyValueStore(application.workspace.database, LOCAL_OWNER, "secrets")
        if not store.get("cookies"):
            store.put({"cookies": secrets.token_hex(32)})
        self._secret = store.get("cookies")
        self._signer = URLSafeSerializer(self._secret, signer_kwargs={"digest_method": hashlib.sha256})
        self._ended = KeyValueStore(application.workspace.database, LOCAL_OWNER, "signed out")
        self._ended_marks = set(self._ended.everything())

    def held_by(self, request: HTTPConnection) -> Credentials | None:
        try:
            held = Credentials(*self._signer.loads(request.cookies.get(COOKIE, "")))
        except BadData:
            return None
        return None if self.has_ended(held) else held

    def sign_out(self, held: Credentials) -> None:
        """For good, and for every copy of the cookie."""
        self._ended_marks.add(held.mark)
        self._ended.put({held.mark: True})

    def has_ended(self, held: Credentials) -> bool:
        return held.mark in self._ended_marks

    def admits(self, held: Credentials) -> bool:
        kind, _, name = held.visitor.partition(":")
        password = self._logins.get(name) if kind == "login" else self._password
        return bool(password and held.proof == self._proof(password)) or (not self.needs_login and kind != "login")

    def log_in(self, name: str, password: str, held: Credentials | None) -> Credentials | None:
        """With the shared password, a visitor stays whoever their cookie says."""
        expected = self._logins.get(name) or self._password
        if not expected or not secrets.compare_digest(self._proof(password), self._proof(expected)):
            return None
        if name in self._logins:
            ticket = held.ticket if held and held.visitor == f"login:{name}" else secrets.token_hex(16)
            return Credentials(f"login:{name}", self._proof(password), ticket)
        return Credentials(
            (held if held and held.visitor.startswith("guest:") else new_guest()).visitor, self._proof(password)
        )

    def from_header(self, authorization: str, held: Credentials | None) -> Credentials | None:
        """HTTP Basic, for programs."""
        try:
            name, _, password = base64.b64decode(authorization.partition(" ")[2]).decode().partition(":")
        except ValueError:
            return None
        return self.log_in(name, password, held)

    def cookie(self, held: Credentials, is_secure: bool) -> str:
        # A Space is shown in a frame of another site, where only a partitioned cookie is kept.
        scope = "SameSite=None; Partitioned" if self._may_be_framed and is_secure else "SameSite=Lax"
        value = self._signer.dumps([held.visitor, held.proof, held.ticket])
        return f"{COOKIE}={value}; Path=/; Max-Age={COOKIE_DAYS * DAY}; HttpOnly; {scope}" + (
            "; Secure" if is_secure else ""
        )

    def _proof(self, password: str) -> str:
        return hashlib.sha256(f"{self._secret} {password}".encode(errors="replace")).hexdigest()


def new_guest() -> Credentials:
    return Credentials(f"guest:{secrets.token_hex(16)}")
