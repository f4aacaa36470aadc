"""The HTTP API with no source: people, uploads, and who is let in."""

import base64
import http.client
import socket

import pytest
from harness import ACTOR, GROUP, NO_FACE, PRESENTER, ffmpeg, still
from web import TOKEN, serving

pytestmark = pytest.mark.debian


@pytest.fixture
def api(user):
    (user.home / "tmp").mkdir()
    user.env["TMPDIR"] = str(user.home / "tmp")
    with serving(user, "serve") as client:
        yield client


def test_people_and_identify_answer_as_the_commands_do(user, api):
    assert api.get("/api/people") == user.json("people", "list", "--json")[0]
    for file in (still(ACTOR, 15, user.home / "a.jpg"), PRESENTER):
        (expected,) = user.json("identify", file)
        assert api.upload("/api/identify", file) == expected | {"file": file.name}
    assert api.get("/healthz") == {"status": "ok"}
    assert api.metric("people") == 2


def test_a_newcomer_enrolls_by_upload_and_removes(newcomer):
    with serving(newcomer, "serve") as api:
        assert api.get("/api/people") == []
        person = api.upload("/api/people", PRESENTER, name=" Zoë <b> ", status=201)
        assert (person["id"], person["name"]) == (1, "Zoë <b>")
        assert newcomer.people() == {"Zoë <b>": person["samples"]}
        assert api.upload("/api/people", PRESENTER, name="ZOË <B>")["added"] == 0
        assert api.upload("/api/identify", PRESENTER)["faces"][0]["name"] == "Zoë <b>"
        assert api.get("/api/people/1")["faces"][0]["source"] == "upload:presenter.mp4"
        api.call("DELETE", "/api/people/1", status=204)
        assert api.upload("/api/identify", PRESENTER)["faces"][0]["name"] is None
        api.call("DELETE", "/api/people/1", status=404)
    assert "Zoë".encode() not in newcomer.gallery_bytes()


def test_samples_are_marked_and_deleted_and_people_renamed_and_merged(user, api):
    wrong = still(PRESENTER, 2, user.home / "wrong.jpg")
    tiny = still(ACTOR, 15, user.home / "tiny.png", "scale=iw/7:-1")
    assert (
        "already belongs to Presenter"
        in api.upload("/api/people", wrong, name="Actor")["warnings"][-1]
    )
    api.upload("/api/people", tiny, name="Actor")
    faces = {face["source"]: face for face in api.get("/api/people/1")["faces"]}
    assert faces["upload:wrong.jpg"]["resembles"] == "Presenter"
    assert [source for source, face in faces.items() if face["weak"]] == ["upload:tiny.png"]

    path = f"/api/people/1/samples/{faces['upload:wrong.jpg']['id']}"
    crop = api.get(path)
    api.call("DELETE", path.replace("/1/", "/2/"), status=404)
    api.call("DELETE", path, status=204)
    assert crop[-200:] not in user.gallery_bytes()
    assert not any(face["suspicious"] for face in api.get("/api/people/1")["faces"])

    assert "merge" in api.call("PATCH", "/api/people/1", {"name": "presenter"}, status=409)
    assert api.call("PATCH", "/api/people/1", {"name": "Ada"})["name"] == "Ada"
    total = sum(user.people().values())
    api.call("POST", "/api/people/1/merge", {"into": 1}, status=422)
    api.call("POST", "/api/people/1/merge", {"into": 2})
    assert user.people() == {"Presenter": total}


def test_mistakes_get_json_the_right_status_and_change_nothing(user, api):
    before = user.gallery_bytes()
    assert "no_face.mp4: no face found" in api.upload("/api/people", NO_FACE, name="A", status=422)
    assert "a face number" in api.upload("/api/people", GROUP, name="A", status=422)
    assert "a.txt is not a video" in api.upload("/api/identify", ("a.txt", b"words"), status=422)
    api.upload("/api/people", PRESENTER, status=400)
    api.upload("/api/people", PRESENTER, name="a" * 201, status=400)
    api.upload("/api/people", PRESENTER, name="A", face="x", status=400)
    api.upload("/api/people", name="A", status=400)
    api.call("POST", "/api/people", {"name": "A"}, status=415)
    api.call("POST", "/api/identify", status=415)
    for body in (b"{", b'{"name": 3}', b"[" * 7000, b'{"name": "a\\nb"}', None):
        api.call("PATCH", "/api/people/1", body, status=400)
    api.call("PATCH", "/api/people/1", b" " * 9000, status=413)
    for path in (
        "/nothing",
        "/api/people/9",
        "/api/people/x",
        "/api/people/" + "9" * 30,
        "/api/sources/0/stream",
        "/../etc/passwd",
    ):
        api.get(path, status=404)
    api.get("/api/sightings?person=x", status=400)
    api.call("PUT", "/api/people", {}, status=405)
    assert user.gallery_bytes() == before
    assert list(user.home.glob("tmp/*")) == []


def test_uploads_are_limited_even_when_they_do_not_say_their_size(user):
    (user.home / "c.yaml").write_text("server:\n  max_upload: 1\n")
    with serving(user, "serve", "--config", "c.yaml") as api:
        assert "1 MB" in api.upload("/api/identify", ("a", bytes(1_100_000)), status=413)
        head = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'
        chunks = iter([head, *[bytes(100_000)] * 11, b"\r\n--b--\r\n"])
        api.call(
            "POST",
            "/api/identify",
            chunks,
            {"Content-Type": "multipart/form-data; boundary=b"},
            413,
        )


def test_nothing_that_a_client_names_is_opened(user, api, serve):
    asked = []
    url = serve(lambda request: (asked.append(request.path), request.send_error(404)))
    segment = ffmpeg("-i", PRESENTER, "-an", "-c", "copy", user.home / "a.ts")
    playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\n{}\n#EXT-X-ENDLIST\n"
    for target in (segment, url + "/a.ts"):
        api.upload("/api/identify", ("a.m3u8", playlist.format(target).encode()), status=422)
        api.upload("/api/identify", (str(target), b""), status=422)
        api.upload("/api/identify", file=target, status=422)
    looping = ("a.ffconcat", b"ffconcat version 1.0\nfile 003\n")
    answer = api.upload(
        "/api/people", looping, ("../../x.ts", segment.read_bytes()), name="A", status=201
    )
    assert any("playlist" in warning for warning in answer["warnings"])
    assert asked == []


def test_another_sites_page_can_neither_read_nor_change(user, api):
    for headers in (
        {"Host": f"rebound.example:{api.port}"},
        {"Host": "127.0.0.1.rebound.example"},
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Origin": f"http://127.0.0.1:{api.port + 1}"},
        {"Sec-Fetch-Site": "cross-site"},
    ):
        api.get("/api/people/1/face", headers=headers, status=403)
        api.call("DELETE", "/api/people/1", headers=headers, status=403)
        api.upload("/api/people", ("a", b"x"), name="A", headers=headers, status=403)
    api.get(
        "/api/people",
        headers={"Host": f"localhost:{api.port}", "Origin": f"http://localhost:{api.port}"},
    )
    with api.open("GET", "/api/people/1/face") as reply:
        assert reply.headers["Cross-Origin-Resource-Policy"] == "same-origin"

    hidden = b"DELETE /api/people/1 HTTP/1.1\r\nHost: localhost\r\n\r\n"
    head = b"POST /api/session HTTP/1.1\r\nHost: localhost\r\nOrigin: null\r\nContent-Length: %d\r\n\r\n"
    with socket.create_connection(("127.0.0.1", api.port)) as client:
        client.sendall(head % len(hidden))
        assert b" 403 " in client.recv(4096)
        client.send(hidden)
    assert list(user.people()) == ["Actor", "Presenter"]


def test_a_connection_carries_further_requests_unless_a_body_was_left_unread(user, api):
    connection = http.client.HTTPConnection("127.0.0.1", api.port)
    connection.connect()
    first = connection.sock
    for method, path, body, status in (
        ("GET", "/api/people", None, 200),
        ("HEAD", "/api/people", None, 200),
        ("PATCH", "/api/people/1", b'{"name": "Ada"}', 200),
        ("GET", "/nothing", None, 404),
    ):
        connection.request(method, path, body)
        with connection.getresponse() as reply:
            reply.read()
        assert (reply.status, connection.sock) == (status, first)
    connection.close()

    hidden = b"DELETE /api/people/1 HTTP/1.1\r\nHost: localhost\r\n\r\n"
    for path, lengths in ("/nothing", [len(hidden)]), ("/api/people", [len(hidden), 0]):
        head = f"GET {path} HTTP/1.1\r\nHost: localhost\r\n"
        head += "".join(f"Content-Length: {length}\r\n" for length in lengths) + "\r\n"
        with socket.create_connection(("127.0.0.1", api.port)) as client:
            client.sendall(head.encode())
            assert b"connection: close" in client.recv(4096).lower()
            client.send(hidden)
    assert list(user.people()) == ["Ada", "Presenter"]


def test_a_refused_upload_is_not_asked_for(api):
    head = "POST /api/identify HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\n"
    head += "Content-Type: multipart/form-data; boundary=b\r\nContent-Length: {}\r\n\r\n"
    for length, status in (1000, b"100"), (10**10, b"413"):
        with socket.create_connection(("127.0.0.1", api.port)) as client:
            client.sendall(head.format(length).encode())
            assert client.recv(4096).split()[1] == status


def test_a_token_guards_everything_but_the_page_itself(user, long_scene):
    user.env["FACETALLY_TOKEN"] = TOKEN
    with serving(user, "run", long_scene, "--paced") as api:
        for path in (
            "people",
            "people/1/face",
            "events",
            "sources/0/stream",
            "sources/0/frame",
            "sightings.csv",
        ):
            api.get("/api/" + path, status=401)
        api.get("/metrics", headers={"Authorization": "Bearer " + TOKEN[:-1]}, status=401)
        api.call("DELETE", "/api/people/1?token=" + TOKEN, status=401)
        assert b"Actor" not in api.get("/") and api.get("/healthz")

        bearer = {"Authorization": "Bearer " + TOKEN}
        with api.open("POST", "/api/session", headers=bearer) as reply:
            cookie = reply.headers["Set-Cookie"]
        assert "HttpOnly" in cookie and "SameSite=Strict" in cookie and TOKEN not in cookie
        cookie = {"Cookie": "other=1; " + cookie.split(";")[0]}
        basic = {"Authorization": "Basic " + base64.b64encode(b"vlc:" + TOKEN.encode()).decode()}
        for headers in (bearer, basic, cookie, bearer | {"Host": "cameras.example"}):
            assert api.get("/api/people/1/face", headers=headers).startswith(b"\xff\xd8")
        api.get("/api/people", headers=cookie | {"Origin": "http://other.example"}, status=403)
        for url in (
            f"{api.url}/api/sources/0/stream?token={TOKEN}",
            api.url.replace("//", f"//a:{TOKEN}@") + "/api/sources/0/stream",
        ):
            assert ffmpeg("-i", url, "-frames:v", 1, user.home / "seen.png").exists()
    assert TOKEN not in user.log.read_text()


def test_what_cannot_be_listened_on_is_refused(user, api):
    assert "needs a token" in user.refused("serve", "--listen", "0.0.0.0:0", status=2)
    assert "needs a token" in user.refused("run", PRESENTER, "--listen", "[::]:0", status=2)
    assert "wants a port" in user.refused("serve", "--listen", "70000", status=2)
    assert "already in use" in user.refused("serve", "--listen", api.port)
    user.env["FACETALLY_TOKEN"] = "short"
    assert "at least 16" in user.refused("serve", status=2)
