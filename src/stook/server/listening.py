"""The address that the HTTP server has, and running it there."""

import secrets
import socket
import sys
from ipaddress import ip_address
from typing import NamedTuple

import uvicorn

from stook.errors import StookError
from stook.server.following import Follower
from stook.server.guard import Guard
from stook.server.routes import application

_LONGEST_HEAD = 256 << 10  # bytes of a request's address and headers; the longest query fits, percent-encoded
_KEEP_ALIVE = 75  # seconds; longer than clients keep an idle connection, so that none is closed as it is reused
_LAST_REQUESTS = 5  # seconds that they get, once the server is told to stop


class Address(NamedTuple):
    """`host` is the user's name for `ip`."""

    host: str
    ip: str
    port: int

    @property
    def is_loopback(self) -> bool:
        return ip_address(self.ip).is_loopback

    @property
    def url(self) -> str:
        host = socket.gethostname() if ip_address(self.ip).is_unspecified else self.host
        return f"http://[{host}]:{self.port}/" if ":" in host else f"http://{host}:{self.port}/"

    def token(self, given: str | None) -> str | None:
        """An address that other machines can reach always has one."""
        return given or (None if self.is_loopback else secrets.token_urlsafe(24))


def listen(host: str, port: int) -> tuple[socket.socket, Address]:
    try:
        # IPv4 first, which is what a client that is given `localhost` is surest to try.
        family, kind, protocol, _, place = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
    except (OSError, UnicodeError) as error:
        raise StookError(f"--host {host!r} is not an address or a known name.") from error
    # asyncio turns off Nagle's 40 ms delay only if the socket names its protocol, as socket.create_server's do not.
    listener = socket.socket(family, kind, protocol)
    try:
        if sys.platform != "win32":  # There it would let two servers share the port.
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(place)
        listener.listen()
    except OSError as error:
        listener.close()
        raise StookError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another --port or --host."
        ) from error
    return listener, Address(host, *listener.getsockname()[:2])


def run(follower: Follower, listener: socket.socket, address: Address, token: str | None) -> None:
    """Answer requests until the process is told to stop."""
    config = uvicorn.Config(
        Guard(application(follower), address.host, token),
        http="h11",
        ws="none",
        lifespan="off",
        log_level="error",  # Any client that offers HTTP/2 would earn a warning to install a WebSocket library.
        access_log=False,  # It would hold tokens and queries.
        server_header=False,
        h11_max_incomplete_event_size=_LONGEST_HEAD,
        timeout_keep_alive=_KEEP_ALIVE,
        timeout_graceful_shutdown=_LAST_REQUESTS,
    )
    with follower.following():
        uvicorn.Server(config).run([listener])
