from pathlib import Path

import pytest

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/interface.json"))


@pytest.fixture(scope="session", params=RELEASES, ids=lambda path: path.name)
def release(request):
    """What `freeze.py` stored. These files are never rewritten."""
    return request.param
