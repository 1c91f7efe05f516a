"""Join a Ray cluster, or start a private Ray that listens on loopback and calls nobody."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from ..cores import available_cores

_NO_REPORTS = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_DATA_USAGE_DISABLED": "1"}
# Despite its name this holds on Linux too. Without it Ray finds "its" address by opening a
# socket towards a public DNS server, and then listens on every interface.
_LOOPBACK_ONLY = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}


@contextmanager
def ray_session(address: str | None = None, *, cpus: int | None = None) -> Iterator[None]:
    """Use the running session, else `address` or RAY_ADDRESS, else a private local Ray."""
    if "ray" in sys.modules and sys.modules["ray"].is_initialized():
        yield
        return
    address = address or os.environ.get("RAY_ADDRESS") or "local"
    with ExitStack() as stack:
        private = _LOOPBACK_ONLY if address == "local" else {}
        stack.enter_context(patch.dict(os.environ, _NO_REPORTS | private))
        try:
            import ray
            import ray.data
        except ImportError:
            raise ImportError("--ray needs Ray Data: pip install 'spacy-wordalign[ray]'") from None
        stack.callback(ray.shutdown)
        if not private:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
            yield
            return
        stack.enter_context(patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False))
        # The API server asks the clouds' metadata addresses where it is running, even with the
        # dashboard and usage reports off. No setting stops that, and Ray Data does not need it.
        with patch("ray._private.node.Node.start_api_server"):
            ray.init(
                "local",
                num_cpus=cpus or available_cores(),
                resources={"TPU": 0},  # a TPU would be looked up in the metadata service
                object_store_memory=256 * 2**20,
                include_dashboard=False,
                logging_level=logging.ERROR,
                log_to_driver=False,
            )
        yield
