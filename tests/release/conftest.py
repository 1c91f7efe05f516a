from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def release():
    """What `freeze.py` stored. These files are never rewritten."""
    return Path(__file__).with_name("0.1.0")
