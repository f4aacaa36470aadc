"""A PostgreSQL server of one's own, for the tests and for tools/measure."""

import contextlib
import itertools
import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from ports import free_port

PASSWORD = "p@ss/w0rd of the database"


def _as_plain_user(folder: Path) -> list[str]:
    """The start of a command for the server, which refuses to run as root."""
    if os.geteuid() != 0:
        return []
    # This way it can still read its own files, wherever they are installed.
    disguise = ["unshare", "--user", "--map-user=1", "--map-group=1"]
    if subprocess.run([*disguise, "true"], capture_output=True, check=False).returncode == 0:
        return disguise
    os.chown(folder, 1, 1)
    return ["setpriv", "--reuid=1", "--regid=1", "--clear-groups"]


class Postgres:
    """It trusts the user `site`. The user `guarded` needs PASSWORD, and TLS.

    It listens on loopback, or on `host` in the network namespace that `inside` enters.
    """

    def __init__(self, folder: Path, host: str, inside: Sequence[str], settings: list[str]) -> None:
        self.data, self.host = folder / "data", host
        self.port = free_port()
        self.log = folder / "log"
        self._folder, self._numbers = folder, itertools.count(1)
        user = _as_plain_user(folder)
        initdb = ["initdb", "-U", "site", "-E", "UTF8", "--no-locale", "--no-sync", str(self.data)]
        subprocess.run([*user, *initdb], check=True, capture_output=True, cwd=folder)
        rules = ["local all all trust", "host all site all trust"]
        rules += ["hostssl all guarded all scram-sha-256"]
        (self.data / "pg_hba.conf").write_text("\n".join(rules) + "\n")
        self._command = [*inside, *user, "postgres", "-D", str(self.data), "-k", str(folder)]
        self._command += ["-h", host, "-p", str(self.port), *(f"--{one}" for one in settings)]
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        with self.log.open("a") as log:
            self._process = subprocess.Popen(self._command, stderr=log, cwd=self._folder)
        ready = ["pg_isready", "-q", "-h", str(self._folder), "-p", str(self.port), "-U", "site"]
        while subprocess.run([*ready, "-d", "postgres"], check=False).returncode != 0:
            if self._process.poll() is not None:
                raise RuntimeError(self.log.read_text())
            time.sleep(0.05)

    def stop(self) -> None:
        if self._process:
            self._process.send_signal(signal.SIGINT)
            self._process.wait()

    @contextlib.contextmanager
    def stopped(self) -> Iterator[None]:
        self.stop()
        try:
            yield
        finally:
            self.start()

    @contextlib.contextmanager
    def frozen(self) -> Iterator[None]:
        """Its connections stay open, and nothing answers on them."""
        assert self._process
        children = self.sql("SELECT pid FROM pg_stat_activity WHERE pid != pg_backend_pid()")
        processes = [self._process.pid, *map(int, children)]

        def send(number: int) -> None:
            for process in processes:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(process, number)

        send(signal.SIGSTOP)
        try:
            yield
        finally:
            send(signal.SIGCONT)

    def psql(self, url: str) -> list[str]:
        command = ["psql", "-XqAt", "-h", str(self._folder), "-p", str(self.port), "-U", "site"]
        return [*command, "-d", url.rpartition("/")[2]]

    def sql(self, statement: str, url: str = "/postgres") -> list[str]:
        """The rows, each with | between its columns."""
        command = [*self.psql(url), "-c", "SET search_path = facetally", "-c", statement]
        return subprocess.check_output(command, text=True).splitlines()

    def new_gallery(self, like: str = "/template1") -> str:
        name = f"gallery{next(self._numbers)}"
        self.sql(f"CREATE DATABASE {name} TEMPLATE {like.rpartition('/')[2]}")
        return f"postgresql://site@{self.host}:{self.port}/{name}"

    def folder_of(self, url: str) -> Path:
        """Where that database's tables lie."""
        (number,) = self.sql("SELECT oid FROM pg_database WHERE datname = current_database()", url)
        return self.data / "base" / number

    def use_certificate(self, file: Path) -> None:
        """Turns TLS on, with that certificate and the key beside it."""
        for source, name in ((file, "server.crt"), (file.with_suffix(".key"), "server.key")):
            copy = Path(shutil.copy(source, self.data / name))
            copy.chmod(0o600)
            os.chown(copy, self.data.stat().st_uid, -1)
        self.sql("ALTER SYSTEM SET ssl = on")
        self.sql(f"CREATE USER guarded SUPERUSER PASSWORD '{PASSWORD}'")
        self.stop()
        self.start()


@contextlib.contextmanager
def running_postgres(
    *settings: str, host: str = "127.0.0.1", inside: Sequence[str] = ()
) -> Iterator[Postgres]:
    with tempfile.TemporaryDirectory(prefix="postgres-") as folder:
        server = Postgres(Path(folder), host, inside, list(settings))
        try:
            server.start()
            yield server
        finally:
            server.stop()
