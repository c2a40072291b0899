import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def corpus():
    """Gives the folder of a public corpus under $STOOK_DATA, or skips the test."""

    def folder(name):
        root = os.environ.get("STOOK_DATA")
        if not root or not (Path(root) / name).is_dir():
            pytest.skip(f"needs the {name} corpus in $STOOK_DATA")
        return Path(root) / name

    return folder
