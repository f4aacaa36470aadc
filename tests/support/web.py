"""A client of the program's own server, on loopback."""

import contextlib
import http.client
import json
import re
from pathlib import Path

from harness import PATIENCE_S, text_of, wait_for

BOUNDARY = "facetally-test-boundary"
TOKEN = "a-token-for-the-tests"


class Client:
    def __init__(self, port):
        self.port = port
        self.url = f"http://127.0.0.1:{port}"
        self.headers = {}

    def open(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_S)
        body = json.dumps(body).encode() if isinstance(body, dict) else body
        with contextlib.suppress(ConnectionError):  # A refusal may come before all is sent.
            connection.request(method, path, body, self.headers | (headers or {}))
        return connection.getresponse()

    def call(self, method, path, body=None, headers=None, status=200):
        """The answer, parsed if it is JSON. For an error, its message."""
        with self.open(method, path, body, headers) as reply:
            data = reply.read()
        assert reply.status == status, data
        if status >= 400:
            assert reply.headers["Content-Type"] == "application/json"
            self.last_error = json.loads(data)
            return self.last_error["error"]
        return json.loads(data) if reply.headers["Content-Type"] == "application/json" else data

    def get(self, path, **options):
        return self.call("GET", path, **options)

    def upload(self, path, /, *files, status=200, headers=None, **fields):
        """Each file is a path, or a name and its bytes."""
        files = [(f.name, f.read_bytes()) if isinstance(f, Path) else f for f in files]
        parts = [(f'name="{key}"', str(value).encode()) for key, value in fields.items()]
        parts += [(f'name="file"; filename="{name}"', data) for name, data in files]
        head = "--" + BOUNDARY + "\r\nContent-Disposition: form-data; {}\r\n\r\n"
        body = b"".join(head.format(names).encode() + data + b"\r\n" for names, data in parts)
        kind = {"Content-Type": f"multipart/form-data; boundary={BOUNDARY}"} | (headers or {})
        return self.call("POST", path, body + f"--{BOUNDARY}--\r\n".encode(), kind, status)

    def faces(self):
        """Those in view of the first source, from the left."""
        return sorted(self.get("/api/sources")[0]["faces"], key=lambda face: face["box"])

    def names(self):
        return [face["name"] or face["state"] for face in self.faces()]

    def metric(self, name):
        return float(
            re.search(rf"^facetally_{name}\b.* (\S+)$", self.get("/metrics").decode(), re.M)[1]
        )


@contextlib.contextmanager
def serving(user, *args):
    """Runs the command with --listen on a free port."""
    with user.running(*args, "--listen", 0) as process:
        said = wait_for(lambda: re.search(r":(\d+)/ in a", text_of(user.log)) or process.poll())
        assert process.poll() is None, text_of(user.log)
        yield Client(int(said[1]))


def read_jpeg(stream):
    """The next picture of an MJPEG stream."""
    while not (line := stream.readline()).startswith(b"Content-Length"):
        assert line
    stream.readline()
    return stream.read(int(line.split()[1]))
