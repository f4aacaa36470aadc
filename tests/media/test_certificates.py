"""No stream is sent a password, or believed, until its certificate has been checked."""

import contextlib
import functools
import json
import re
import select
import shutil
import socket
import ssl
import subprocess
import threading

import pytest
from cameras import send
from harness import PRESENTER, configure, ffmpeg, lines_so_far, still, wait_for
from ports import free_port, is_listening

pytestmark = pytest.mark.debian


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    """An authority, what it signed for loopback and for another address, and a camera's own."""
    folder = tmp_path_factory.mktemp("certificates")

    def make(name, *more):
        command = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256".split()
        command += ["-subj", f"/CN={name}", "-out", f"{name}.pem", "-keyout", f"{name}.key"]
        subprocess.run([*command, *more], check=True, capture_output=True, cwd=folder)
        return folder / f"{name}.pem"

    signed = "-CA", "authority.pem", "-CAkey", "authority.key", "-addext"
    return {
        "authority": make("authority"),
        "right": make("right", *signed, "subjectAltName=IP:127.0.0.1,DNS:localhost"),
        "wrong": make("wrong", *signed, "subjectAltName=IP:192.0.2.10"),
        "camera": make("camera"),
    }


@pytest.fixture
def camera(serve, tmp_path):
    """camera(certificate) gives a snapshot's URL. `camera.requests` has what reached any of them."""
    jpeg = still(PRESENTER, 2, tmp_path / "a.jpg", "scale=160:-2").read_bytes()

    def answer(request):
        start.requests.append(request.headers)
        send(request, jpeg, Content_Length=len(jpeg))

    def start(certificate):
        return serve(answer, tls=certificate).replace("//", "//admin:secret@") + "/a.jpg"

    start.requests = []
    return start


def pin_in(refusal):
    assert "could not be verified" in refusal and "secret" not in refusal
    return json.loads(re.search(r"stream: \{trust: (.*)\}", refusal)[1])


@contextlib.contextmanager
def background(user, *command):
    with subprocess.Popen(command, cwd=user.home, stdin=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.kill()


def redirect_to(url):
    def answer(request):
        request.send_response(302)
        request.send_header("Location", url)
        request.end_headers()

    return answer


def test_the_refusal_says_how_to_trust_that_camera_and_no_other(user, camera, certificates):
    url, twin = camera(certificates["camera"]), camera(certificates["camera"])
    config = configure(user, stream={"trust": pin_in(user.refused("run", url))})
    assert "could not be verified" in user.refused("run", twin, *config)
    assert camera.requests == []
    user.run("run", url, *config)
    assert f"@{camera.requests[0]['Host']}/" in url

    own = {"url": twin, "stream": {"ca_file": str(certificates["camera"])}}
    user.run("run", *configure(user, sources={"door": own}))
    user.run("run", twin, *configure(user, stream={"verify": False}))


def test_an_authority_vouches_only_for_the_address_it_signed(user, camera, serve, certificates):
    config = configure(user, stream={"ca_file": str(certificates["authority"])})
    right, wrong = camera(certificates["right"]), camera(certificates["wrong"])
    checked = serve(redirect_to(wrong), tls=certificates["right"])
    for url in (wrong, wrong.replace("127.0.0.1", "localhost"), checked):
        assert "for another host" in user.refused("run", url, *config)
    assert camera.requests == []
    assert "could not be verified" in user.refused("run", serve(redirect_to(wrong)), *config)
    user.run("run", serve(redirect_to(right), tls=certificates["right"]), *config)
    user.run("run", serve(redirect_to(right)), *config)


def test_the_parts_of_a_playlist_are_checked_too(user, serve, certificates):
    ffmpeg("-t", 0.4, "-i", PRESENTER, "-vf", "scale=160:-2", "-an", user.home / "part.ts")
    asked = {}

    def answer(request):
        asked[request.path] = request.headers["Cookie"]
        data = (user.home / request.path[1:]).read_bytes()
        send(request, data, Content_Length=len(data), Set_Cookie="key=1; Domain=localhost; Path=/")

    right, wrong = (serve(answer, tls=certificates[name]) for name in ("right", "wrong"))
    for name, part in ("near", "part.ts"), ("far", f"{wrong}/part.ts"):
        (user.home / f"{name}.m3u8").write_text(
            f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:0.4,\n{part}\n#EXT-X-ENDLIST\n"
        )
    config = configure(user, stream={"ca_file": str(certificates["authority"])})
    assert "could not be verified" in user.refused("run", f"{right}/far.m3u8", *config)
    assert "/part.ts" not in asked
    assert user.json("run", f"{right}/near.m3u8", "--frames", "-", *config)
    assert asked["/part.ts"] == "key=1"


def test_an_rtsps_server_cannot_send_the_password_on_to_a_plain_one(user, certificates):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificates["right"], certificates["right"].with_suffix(".key"))
    with (
        socket.create_server(("127.0.0.1", 0)) as own,
        socket.create_server(("127.0.0.1", 0)) as plain,
    ):

        def redirect():
            with context.wrap_socket(own.accept()[0], server_side=True) as link:
                link.recv(4096)
                place = f"rtsp://127.0.0.1:{plain.getsockname()[1]}/a"
                link.sendall(f"RTSP/1.0 302 Moved\r\nCSeq: 1\r\nLocation: {place}\r\n\r\n".encode())

        threading.Thread(target=redirect, daemon=True).start()
        config = configure(user, stream={"ca_file": str(certificates["authority"])})
        url = f"rtsps://admin:secret@127.0.0.1:{own.getsockname()[1]}/a"
        assert "it redirects" in user.refused("run", url, *config)
        assert select.select([plain], [], [], 0)[0] == []


@pytest.mark.skipif(not shutil.which("mediamtx"), reason="needs mediamtx")
def test_rtsps_and_rtmps_are_checked(user, certificates):
    ports = {scheme: free_port() for scheme in ("rtsp", "rtsps", "rtmps")}
    certificate = certificates["camera"]
    settings = {f"{scheme}Address": f"127.0.0.1:{port}" for scheme, port in ports.items()}
    settings |= {"rtspEncryption": "optional", "rtmpEncryption": "strict", "paths": {"door": {}}}
    settings |= {"rtspTransports": ["tcp"], "hls": False, "webrtc": False, "srt": False}
    for scheme in ("rtsp", "rtmp"):
        settings[f"{scheme}ServerCert"] = str(certificate)
        settings[f"{scheme}ServerKey"] = str(certificate.with_suffix(".key"))
    (user.home / "mediamtx.yml").write_text(json.dumps(settings))
    publish = ["ffmpeg", "-v", "error", "-re", "-stream_loop", "-1", "-i", PRESENTER, "-an"]
    publish += ["-c:v", "libx264", "-preset", "ultrafast"]
    publish += [
        "-vf",
        "scale=160:-2",
        "-g",
        "5",
        "-bf",
        "0",
        "-f",
        "rtsp",
        "-rtsp_transport",
        "tcp",
    ]
    with background(user, "mediamtx", "mediamtx.yml"):
        wait_for(lambda: all(map(is_listening, ports.values())))
        with background(user, *publish, f"rtsp://127.0.0.1:{ports['rtsp']}/door"):
            for scheme in ("rtsps", "rtmps"):
                url = f"{scheme}://127.0.0.1:{ports[scheme]}/door"
                config = configure(user, stream={"trust": pin_in(user.refused("run", url))})
                frames = user.home / f"{scheme}.jsonl"
                with user.running("run", url, "--frames", frames, *config):
                    wait_for(functools.partial(lines_so_far, frames))
