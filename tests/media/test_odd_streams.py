"""URLs as people type them, and cameras that keep to no standard, all on loopback."""

import contextlib
import socketserver
import threading
import time
from base64 import b64encode

import pytest
from cameras import send
from harness import PRESENTER, ffmpeg, still, text_of, wait_for
from ports import free_port


@pytest.fixture
def jpeg(tmp_path):
    return still(PRESENTER, 2, tmp_path / "a.jpg").read_bytes()


def names_somebody(user, url, *flags):
    with user.running("run", url, "--events", "events", *flags):
        wait_for(lambda: "Presenter" in text_of(user.home / "events"))
    return "Trying again" not in text_of(user.log)


@pytest.mark.parametrize("password", ["a#b", "a/b", "a?b", "12#3", "123/x", "p@ss/w?d#"])
def test_a_password_needs_no_escaping(user, serve, jpeg, password):
    logins = []
    url = serve(
        lambda r: (
            (logins.append(r.headers["Authorization"]), send(r, jpeg))[1]
            if r.headers["Authorization"]
            else ask_for_login(r)
        )
    )
    user.run("run", url.replace("http://", f"HTTP://admin:{password}@") + "/a@2x.jpg")
    assert logins == ["Basic " + b64encode(f"admin:{password}".encode()).decode()]


def ask_for_login(request):
    request.send_response(401)
    request.send_header("WWW-Authenticate", 'Basic realm="camera"')
    request.end_headers()


def test_mjpeg_with_the_boundary_after_each_picture(user, serve, jpeg):
    def answer(request):
        send(request, b"", Content_Type="multipart/x-mixed-replace;boundary=1234")
        head = b"Content-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)
        with contextlib.suppress(ConnectionError):
            while True:
                request.wfile.write(head + jpeg + b"\r\n--1234\r\n")
                time.sleep(0.04)

    assert names_somebody(user, serve(answer) + "/stream")


@pytest.mark.parametrize("path", ["/snap.jpg", "/cgi-bin/snapshot.cgi"])
@pytest.mark.parametrize("sized", [False, True])
@pytest.mark.debian
def test_a_snapshot_is_read_once_or_polled(user, serve, jpeg, path, sized):
    headers = {"Content_Length": len(jpeg)} if sized else {}
    url = serve(lambda request: send(request, jpeg, **headers)) + path
    said = user.run("run", url, "--frames", "-")
    assert len(said.stdout.splitlines()) == 1 and "stream.poll" in said.stderr
    assert names_somebody(user, url, "--poll", 0.2)


def test_what_can_never_work_is_not_retried(user):
    assert "No such file" in user.refused("run", "file:///missing.mp4")
    assert "no protocol 'rtps'" in user.refused("run", f"rtps://127.0.0.1:{free_port()}/a")


def test_only_the_largest_rendition_of_a_playlist_is_read_on(user, serve, long_scene):
    master = "#EXTM3U\n"
    for width in (300, 600):
        hls = ["-vf", f"scale={width}:-2", "-g", 10, "-hls_time", 0.4, "-hls_playlist_type", "vod"]
        ffmpeg("-t", 6, "-i", long_scene, *hls, user.home / f"w{width}_.m3u8")
        master += f"#EXT-X-STREAM-INF:BANDWIDTH={width}000\nw{width}_.m3u8\n"
    (user.home / "master.m3u8").write_text(master)
    asked = []

    def answer(request):
        asked.append(request.path)
        data = (user.home / request.path[1:]).read_bytes()
        send(request, data, Content_Length=len(data))

    assert len(user.json("run", serve(answer) + "/master.m3u8", "--frames", "-")) == 150
    assert "/w600_14.ts" in asked and "/w300_8.ts" not in asked


@contextlib.contextmanager
def rtsp_server(reply):
    """Answers each request with reply(method). Yields its URL and the methods that it heard."""
    heard = []

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            while lines := list(iter(lambda: self.rfile.readline().decode().strip(), "")):
                heard.append(lines[0].split()[0])
                status, _, rest = reply(heard[-1]).partition("\n")
                sequence = next(line for line in lines if line.startswith("CSeq"))
                self.wfile.write(f"RTSP/1.0 {status}\r\n{sequence}\r\n{rest}\r\n".encode())

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"RTSP://admin:secret@127.0.0.1:{server.server_address[1]}/a", heard
        server.shutdown()


@pytest.mark.parametrize("offers", [["SHA-256"], ["MD5", "SHA-256"]])
def test_a_sha256_digest_does_not_blame_the_password(user, offers):
    asks = "".join(
        f'WWW-Authenticate: Digest realm="a", nonce="b", algorithm={name}\r\n' for name in offers
    )
    with rtsp_server(lambda _: f"401 Unauthorized\n{asks}") as (url, _):
        assert "SHA-256 digest" in user.refused("run", url)


def test_leaving_an_rtsp_camera_tears_the_session_down(user):
    sdp = "v=0\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=control:a\r\n"
    replies = {
        "DESCRIBE": f"200 OK\nContent-Length: {len(sdp) + 2}\r\n\r\n{sdp}",
        "SETUP": "200 OK\nSession: 1\r\nTransport: RTP/AVP/TCP;unicast;interleaved=0-1\r\n",
    }
    with rtsp_server(lambda method: replies.get(method, "200 OK\n")) as (url, heard):
        with user.running("run", url):
            wait_for(lambda: "PLAY" in heard)
        wait_for(lambda: "TEARDOWN" in heard)
