"""Who may ask, and how much they may send.

Without a token, the danger is a web page in the user's own browser. It can post to a loopback address, which its
Origin gives away, or point its own domain at that address, which its Host does.
"""

import os
import re
from hashlib import sha256
from hmac import compare_digest
from ipaddress import ip_address
from urllib.parse import unquote_to_bytes, urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LARGEST_BODY = 16 << 20

_HEADERS = [
    (b"cache-control", b"no-store"),
    (b"referrer-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
    (b"x-frame-options", b"DENY"),
]
_TOO_LARGE = f"A request can hold at most {LARGEST_BODY >> 20} MiB. Send fewer documents at a time."


class Guard:
    """ASGI middleware. `host` is the name that the server was told to listen on."""

    def __init__(self, app: ASGIApp, host: str, token: str | None) -> None:
        self._app, self._host = app, host.lower()
        self._key = token and _digest(os.fsencode(token))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        answerer = self._own_answer(Request(scope)) or self._app
        await answerer(scope, _capped(receive), send_with_headers)

    def _own_answer(self, request: Request) -> Response | None:
        """The response to a request that should not reach the application."""
        if not self._key and not self._is_own_name(request.headers.get("host", "")):
            return _refusal(403, "This server answers only to localhost. To use another name, set STOOK_TOKEN.")
        if _is_from_another_site(request):
            return _refusal(403, "Pages from other origins cannot use this server.")
        if self._key:
            if request.scope["path"] == "/" and self._is_key(_digest(_token_in_link(request))):
                return self._sign_in(request, self._key)
            if not self._is_signed_in(request):
                return _challenge(request)
        if request.headers.get("content-encoding", "identity").lower() != "identity":
            return _refusal(415, "Send the body uncompressed.", {"Accept-Encoding": "identity"})
        if int(request.headers.get("content-length", 0)) > LARGEST_BODY:
            return _refusal(413, _TOO_LARGE)
        return None

    def _is_own_name(self, host: str) -> bool:
        """Any port will do, so that a tunnel can forward another."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in ("localhost", self._host) or ip_address(name).is_loopback
        except ValueError:
            return False

    def _is_signed_in(self, request: Request) -> bool:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return self._is_key(_digest(token.encode("latin-1").strip()))  # The bytes as they were sent.
        return self._is_key(request.cookies.get(_cookie_name(request), ""))

    def _is_key(self, offered: str) -> bool:
        return compare_digest(offered.encode(), str(self._key).encode())

    @staticmethod
    def _sign_in(request: Request, key: str) -> Response:
        """Trade the token for a cookie, and take it out of the address bar."""
        response = RedirectResponse("./", 303)
        # Lax, because a strict cookie is withheld from the redirect when the link was on another site.
        is_secure = request.scope["scheme"] == "https"
        response.set_cookie(_cookie_name(request), key, httponly=True, samesite="lax", secure=is_secure)
        return response


def _token_in_link(request: Request) -> bytes:
    """People paste a token into the address as it is, so a + is itself, and not a form's way to write a space."""
    found = re.search(rb"(?:^|&)token=([^&]*)", request.scope["query_string"])
    return unquote_to_bytes(found[1]) if found else b""


def _challenge(request: Request) -> Response:
    """As RFC 6750 has it: always a parameter, and an error only if a token was sent."""
    was_sent = request.headers.get("authorization", "").lower().startswith("bearer ")
    challenge = 'Bearer realm="stook"' + ', error="invalid_token"' * was_sent
    advice = "Send `Authorization: Bearer TOKEN`, or open /?token=TOKEN in a browser."
    return _refusal(401, f"The token is missing or wrong. {advice}", {"WWW-Authenticate": challenge})


def _is_from_another_site(request: Request) -> bool:
    headers = request.headers
    if "origin" in headers:
        return headers["origin"].partition("://")[2].lower() != headers.get("host", "?").lower()
    # Images and scripts are fetched without an Origin. Only following a link to the page is harmless.
    is_link = headers.get("sec-fetch-mode") == "navigate" and request.scope["path"] == "/"
    return headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_link


def _capped(receive: Receive) -> Receive:
    """A chunked body declares no length, so it is counted as it comes."""
    size = 0

    async def counted() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > LARGEST_BODY:
            raise HTTPException(413, _TOO_LARGE)
        return message

    return counted


def _cookie_name(request: Request) -> str:
    """Browsers share cookies among a host's ports, and each port may have a server with a token of its own."""
    return f"stook-{request.scope['server'][1]}"


def _digest(token: bytes) -> str:
    return sha256(token).hexdigest()


def _refusal(status: int, detail: str, headers: dict[str, str] | None = None) -> Response:
    return JSONResponse({"detail": detail}, status, headers)
