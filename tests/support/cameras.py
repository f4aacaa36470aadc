"""Stand-ins for network cameras, on loopback."""

import contextlib
import itertools
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from harness import ffmpeg, still
from ports import free_port


def send(request, data, **headers):
    request.send_response(200)
    for name, value in headers.items():
        request.send_header(name.replace("_", "-"), value)
    request.end_headers()
    request.wfile.write(data)


class MjpegCamera:
    """Shows one frame of a clip, over and over."""

    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = f"http://admin:secret@127.0.0.1:{self.port}/video?pwd=secret"
        self.flowing = threading.Event()

    def showing(self, clip, width):
        return self.sending([still(clip, 2, self.folder / "frame.jpg", f"scale={width}:-2")])

    def playing(self, clip):
        """All of its frames, forwards and backwards."""
        ffmpeg("-i", clip, "-q:v", 3, self.folder / f"frame-{self.port}-%03d.jpg")
        frames = sorted(self.folder.glob(f"frame-{self.port}-*.jpg"))
        return self.sending(frames + frames[::-1])

    @contextlib.contextmanager
    def sending(self, files):
        head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n"
        parts = [head % file.stat().st_size + file.read_bytes() + b"\r\n" for file in files]
        off, flowing = threading.Event(), self.flowing

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self.send_response(200)
                self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
                self.end_headers()
                turns = itertools.cycle(parts)
                with contextlib.suppress(ConnectionError):
                    while not off.wait(0.04):
                        if flowing.is_set():
                            self.wfile.write(next(turns))

            def log_message(self, *_):
                pass

        flowing.set()
        with ThreadingHTTPServer(("127.0.0.1", self.port), Handler) as server:
            threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
            try:
                yield
            finally:
                off.set()
                server.shutdown()

    @contextlib.contextmanager
    def stalled(self):
        self.flowing.clear()
        yield
        self.flowing.set()
