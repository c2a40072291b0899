import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter, validators

from stook.cli.options import Flag, Folder, Threads
from stook.cli.output import say, warn
from stook.cli.watching import watching
from stook.errors import StookError, import_extra

if TYPE_CHECKING:
    from stook.server.following import Follower

_HOST, _PORT = "127.0.0.1", 8000


def serve(
    folder: Folder,
    /,
    *,
    host: str = _HOST,
    port: Annotated[int, Parameter(validator=validators.Number(gte=0, lte=65535))] = _PORT,
    mcp: Flag = False,
    threads: Threads = None,
) -> None:
    """Serve the report and a JSON API, or answer over MCP. Updates and edits show without a restart.

    Args:
        host: The address to listen on. Any but loopback needs a token: STOOK_TOKEN, or one that is made and printed.
        port: 0 takes any free one.
        mcp: Offer search and browsing to an MCP client, on stdin and stdout.
    """
    if mcp and (host, port) != (_HOST, _PORT):
        raise StookError("--mcp answers on stdin and stdout, so it takes no --host or --port.")
    for module in ["mcp"] if mcp else ["fastapi", "uvicorn"]:
        import_extra(module, "server", "stook serve")
    if mcp:
        from stook.server import tools

        tools.run(_loaded(folder, threads))
        return

    from stook.server import listening

    listener, address = listening.listen(host, port)
    with listener:
        follower, given = _loaded(folder, threads), os.environ.get("STOOK_TOKEN", "").strip()
        token = address.token(given)
        say(f"Serving {folder} at {address.url}" + (f"?token={token}" if token and not given else ""))
        sys.stdout.flush()
        if given:
            warn("Requests need the token in STOOK_TOKEN. In a browser, add ?token=TOKEN to that address.")
        if not address.is_loopback:
            warn("Anyone with the token can read and edit the model, and plain HTTP does not hide it from the network.")
        warn(f"The API is described at {address.url}openapi.json. Press Ctrl+C to stop.")
        listening.run(follower, listener, address, token)


def _loaded(folder: Path, threads: int | None) -> "Follower":
    with watching():
        from stook.server.following import Follower

        return Follower(folder, threads)
