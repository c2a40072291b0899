import socket
import sys

import pytest

from stook import StookError
from stook.cli import app


def serve(*arguments):
    app(["serve", *map(str, arguments)])


@pytest.mark.parametrize(("module", "flags"), [("fastapi", []), ("uvicorn", []), ("mcp", ["--mcp"])])
def test_a_missing_extra_is_named(monkeypatch, tmp_path, module, flags):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(StookError, match=r"pip install .*\[server\]"):
        serve(tmp_path, *flags)


def test_a_taken_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(StookError, match="another --port"):
        serve(tmp_path, "--port", taken.getsockname()[1])


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(StookError, match="holds no model"):
        serve(tmp_path, "--port", 0)


def test_mcp_takes_no_port(tmp_path):
    with pytest.raises(StookError, match="no --host or --port"):
        serve(tmp_path, "--mcp", "--port", 0)
