"""Two network namespaces of one's own, with a link between them that can fall silent."""

import contextlib
import os
import subprocess
from collections.abc import Iterator

# From the range that is set aside for tests. Neither namespace has a route to anywhere else.
SERVER, CLIENT = "198.18.0.1", "198.18.0.2"


def _ip(*words: str) -> None:
    subprocess.run(["ip", *words], check=True, capture_output=True)


class TwoHosts:
    """`on_server` and `on_client` start the commands that are to run there."""

    def __init__(self) -> None:
        self.server, self.client = (f"facetally-{os.getpid()}-{side}" for side in ("a", "b"))
        self.on_server = ["ip", "netns", "exec", self.server]
        self.on_client = ["ip", "netns", "exec", self.client]

    def connect(self) -> None:
        mac = "02:00:00:00:00:01"
        peer = ["peer", "name", "wire", "netns", self.client]
        _ip("-n", self.server, "link", "add", "wire", "address", mac, "type", "veth", *peer)
        for name, address in ((self.server, SERVER), (self.client, CLIENT)):
            _ip("-n", name, "address", "add", f"{address}/24", "dev", "wire")
            for link in ("wire", "lo"):
                _ip("-n", name, "link", "set", link, "up")
        # Or the client would soon learn that nobody is there.
        _ip("-n", self.client, "neighbour", "replace", SERVER, "lladdr", mac, "dev", "wire")

    @contextlib.contextmanager
    def silent(self) -> Iterator[None]:
        """The client's packets are lost, and nothing tells it so."""
        _ip("-n", self.server, "address", "delete", f"{SERVER}/24", "dev", "wire")
        try:
            yield
        finally:
            _ip("-n", self.server, "address", "add", f"{SERVER}/24", "dev", "wire")


@contextlib.contextmanager
def two_hosts() -> Iterator[TwoHosts | None]:
    """Gives None where this user cannot make namespaces."""
    hosts = TwoHosts()
    with contextlib.ExitStack() as stack:
        try:
            for name in (hosts.server, hosts.client):
                _ip("netns", "add", name)
                stack.callback(_ip, "netns", "delete", name)
            hosts.connect()
            made = True
        except (subprocess.CalledProcessError, FileNotFoundError):
            made = False
        yield hosts if made else None
