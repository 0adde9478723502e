"""A real Ray cluster of two workers that stays on loopback. Run as a script, this is its head."""

import secrets
import subprocess
import sys
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from unittest.mock import patch

# Ray reads these as it is imported.
ON_LOOPBACK = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # or it would listen on the machine's outer address
    "RAY_AUTH_MODE": "token",
    "RAY_AUTH_TOKEN": secrets.token_hex(),  # or it would write one into the home folder
}


@contextmanager
def cluster():
    """Its address and the id of its head. ON_LOOPBACK must be in the environment."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-P", __file__], **pipes) as head:
        address = head.stdout.readline().strip()
        assert address.startswith("127.0.0.1:"), "Ray did not start on loopback"
        yield address, head.pid


def _serve():
    import ray
    from ray._private import node, ray_constants

    assert not ray_constants.ENABLE_RAY_CLUSTER

    def no_api_server(self, **options):
        """Even with no dashboard and no statistics, it would ask the clouds' metadata addresses where it is."""
        self._webui_url = ""

    small = {"num_cpus": 2, "object_store_memory": 100_000_000, "include_dashboard": False, "log_to_driver": False}
    with (
        TemporaryDirectory() as folder,  # pytest's is too long a path for Ray's sockets
        patch.object(node.Node, "start_api_server", no_api_server),
        ray.init("local", _temp_dir=folder, **small) as context,
    ):
        print(context.address_info["gcs_address"], flush=True)
        sys.stdin.read()


if __name__ == "__main__":
    _serve()
