import shutil
import ssl
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from archive_files import exiftool, late_arrival
from harness import ACTOR, PACKAGE, PASSENGER, PRESENTER, User, ffmpeg, still
from postgres_server import running_postgres

# The process that gathers the results needs it too, to report a warning of the package's.
sys.path.insert(0, str(PACKAGE))


@pytest.fixture
def newcomer(tmp_path):
    """A user with no gallery."""
    return User(tmp_path)


@pytest.fixture(scope="session")
def enrolled_gallery(tmp_path_factory):
    owner = User(tmp_path_factory.mktemp("owner"))
    owner.run("enroll", "Actor", ACTOR, "--start", 9, "--end", 12)
    owner.run("enroll", "Presenter", PRESENTER, "--end", 1.2)
    return owner.gallery


@pytest.fixture
def user(newcomer, enrolled_gallery):
    """A user who has enrolled the actor and the presenter, but not the passenger."""
    newcomer.gallery.parent.mkdir(parents=True)
    shutil.copy(enrolled_gallery, newcomer.gallery)
    return newcomer


@pytest.fixture(scope="session")
def reader(enrolled_gallery):
    """The same for tests that share one run, and leave the gallery alone."""
    return User(enrolled_gallery.parents[2])


@pytest.fixture(scope="session")
def scene(tmp_path_factory):
    """30 frames, none of them enrolled from: actor, passenger and presenter, 400 pixels each."""
    tiles = (
        "[0]fps=25,crop=400:360:220:0[a];[1]fps=25,scale=480:360,setsar=1,crop=400:360[b];"
        "[2]fps=25,crop=400:360[c];[a][b][c]hstack=3"
    )
    inputs = ["-ss", 14, "-i", ACTOR, "-i", PASSENGER, "-ss", 1.2, "-i", PRESENTER]
    output = tmp_path_factory.mktemp("scene") / "scene.mp4"
    return ffmpeg(*inputs, "-filter_complex", tiles, "-an", "-frames:v", 30, output)


@pytest.fixture(scope="session")
def long_scene(scene):
    """The scene forwards and backwards for eight minutes, with no jump."""
    bounce = ["-filter_complex", "split[a][b];[b]reverse[c];[a][c]concat,scale=900:-2"]
    once = ffmpeg("-i", scene, *bounce, scene.with_name("bounce.mp4"))
    return ffmpeg("-stream_loop", 200, "-i", once, "-c", "copy", scene.with_name("long.mp4"))


@pytest.fixture(scope="session")
def dissolve(tmp_path_factory):
    """From the presenter to the passenger, between 1.5 and 2.5 s."""
    grey = "fps=25,setsar=1,hue=s=0,settb=1/25"
    graph = (
        f"[0]crop=400:360,{grey}[a];[1]scale=480:360,crop=400:360,{grey}[b];"
        "[a][b]xfade=duration=1:offset=1.5,trim=duration=4.5"
    )
    inputs = ["-i", PRESENTER, "-i", PASSENGER, "-filter_complex", graph, "-an"]
    return ffmpeg(*inputs, tmp_path_factory.mktemp("dissolve") / "dissolve.mp4")


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """A self-signed one for loopback, with its key beside it."""
    file = tmp_path_factory.mktemp("tls") / "loopback.pem"
    command = "openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=127.0.0.1".split()
    command += ["-addext", "subjectAltName=IP:127.0.0.1,DNS:localhost", "-out", file]
    subprocess.run([*command, "-keyout", file.with_suffix(".key")], check=True, capture_output=True)
    return file


@pytest.fixture
def serve(certificate):
    """serve(answer) starts a loopback HTTP server that calls answer(request), and gives its URL.

    `tls` is True, or a certificate of its own.
    """
    servers = []

    def start(answer, tls=False):
        members = {f"do_{method}": answer for method in ("GET", "POST", "DELETE")}
        members["log_message"] = lambda *_: None
        server = ThreadingHTTPServer(
            ("127.0.0.1", 0), type("Handler", (BaseHTTPRequestHandler,), members)
        )
        if tls:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            own = certificate if tls is True else tls
            context.load_cert_chain(own, own.with_suffix(".key"))
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        servers.append(server)
        return f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture(scope="session")
def visits(tmp_path_factory):
    """The passenger three times and the presenter twice, with an empty room in between."""
    gap = "fps=10,scale=480:360,setsar=1,trim=duration=0.7,tpad=stop_duration=1.2"
    clips = [(PASSENGER, 0), (PRESENTER, 1.5), (PASSENGER, 1), (PRESENTER, 0.5), (PASSENGER, 0.5)]
    inputs = [arg for clip, start in clips for arg in ("-ss", start, "-i", clip)]
    graph = "".join(f"[{i}:v]{gap}[v{i}];" for i in range(5)) + "[v0][v1][v2][v3][v4]concat=5"
    return ffmpeg(
        *inputs, "-filter_complex", graph, "-an", tmp_path_factory.mktemp("visits") / "=a.mp4"
    )


@pytest.fixture(scope="session")
def seen(visits, enrolled_gallery, tmp_path_factory):
    """The bytes of the sightings file after those visits."""
    watcher = User(tmp_path_factory.mktemp("watcher"))
    watcher.gallery.parent.mkdir(parents=True)
    watcher.gallery.write_bytes(enrolled_gallery.read_bytes())
    (watcher.home / visits.name).symlink_to(visits)
    watcher.run("run", visits.name, "--listen", 0)
    assert watcher.gallery_bytes() == enrolled_gallery.read_bytes()
    assert watcher.sightings.stat().st_mode & 0o777 == 0o600
    return watcher.sightings.read_bytes()


@pytest.fixture
def watcher(user, seen):
    user.sightings.write_bytes(seen)
    return user


@pytest.fixture(scope="session")
def archive(scene, tmp_path_factory):
    """A folder of three clips and a photo, two of them with dates of their own."""
    folder = tmp_path_factory.mktemp("archive")
    shutil.copy(scene, folder)
    ffmpeg("-i", PASSENGER, "-ss", 2, "-t", 1, "-vf", "scale=480:360,setsar=1", folder / "car.mp4")
    late_arrival(folder / "late.mp4", "-metadata", "creation_time=2011-07-08T12:00:00Z")
    photo = still(PRESENTER, 2, folder / "photo.jpg")
    exiftool("-overwrite_original", "-DateTimeOriginal=2009:05:06 12:00:00", photo)
    return folder


@pytest.fixture(scope="session")
def indexed(archive, tmp_path_factory):
    owner = User(tmp_path_factory.mktemp("indexer"))
    owner.run("index", archive)
    return owner.sightings


@pytest.fixture
def archivist(newcomer, indexed):
    """A user who has indexed the archive, and has no gallery."""
    newcomer.sightings.parent.mkdir(parents=True)
    shutil.copy(indexed, newcomer.sightings)
    return newcomer


@pytest.fixture(scope="session")
def postgres():
    with running_postgres("fsync=off") as server:
        yield server


@pytest.fixture
def database(postgres):
    """The address of an empty one."""
    return postgres.new_gallery()
