"""A pytest plugin: a PostgreSQL cluster of the tests' own on loopback, with PostGIS."""

import itertools
import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.servers.starting import free_port, wait_for

PASSWORD = "never-to-be-shown"
# It sorts as users' clusters do, and not by bytes as SQLite does.
_LOCALE = ["--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en"]
_SETTINGS = ["listen_addresses=127.0.0.1", "unix_socket_directories=", "fsync=off", "jit=off"]


def find_programs():
    """The folder of the server's programs, which Debian keeps off the PATH."""
    on_path = shutil.which("initdb")
    found = [Path(on_path).resolve()] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return found[-1].parent if found else None


class Cluster:
    def __init__(self, programs, port):
        self.programs = programs
        self.port = port
        self._numbers = itertools.count(1)

    def url(self, database):
        return f"postgresql://pulsemap:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def run(self, sql, url=None):
        """What psql prints."""
        command = [self.programs / "psql", "-XAtq", "-v", "ON_ERROR_STOP=1", url or self.url("postgres")]
        done = subprocess.run(command, input=sql, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def new_database(self):
        """The connection string of an empty database."""
        name = f"places_{next(self._numbers)}"
        self.run(f"CREATE DATABASE {name}")
        return self.url(name)

    def is_ready(self):
        return subprocess.run([self.programs / "pg_isready", "-qd", self.url("postgres")]).returncode == 0

    def has_postgis(self):
        return (
            self.run("SELECT count(*) FROM pg_available_extensions WHERE name IN ('postgis', 'hstore')")
            == "2"
        )


@contextmanager
def running_cluster(programs):
    # Not under pytest's own folder, which only its owner may enter.
    with tempfile.TemporaryDirectory(prefix="pulsemap-postgres-") as name:
        folder = Path(name)
        (folder / "password").write_text(PASSWORD)
        options = {"cwd": folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            options["user"] = "nobody"
            for path in (folder, folder / "password"):
                shutil.chown(path, "nobody")
        login = ["--username=pulsemap", "--pwfile=password", "--auth=scram-sha-256"]
        initdb = [programs / "initdb", "--no-sync", *_LOCALE, *login, "data"]
        made = subprocess.run(initdb, capture_output=True, text=True, **options)
        assert made.returncode == 0, made.stderr
        cluster = Cluster(programs, free_port())
        settings = [f"--{setting}" for setting in (*_SETTINGS, f"port={cluster.port}")]
        with (folder / "log").open("w") as log:
            server = subprocess.Popen([programs / "postgres", "-D", "data", *settings], stderr=log, **options)
        try:
            wait_for(lambda: server.poll() is not None or cluster.is_ready())
            assert server.poll() is None, (folder / "log").read_text()
            yield cluster
        finally:
            server.send_signal(signal.SIGQUIT)
            server.wait()


@pytest.fixture(scope="session")
def postgres():
    """One cluster for each process that runs tests."""
    programs = find_programs()
    if programs is None:
        pytest.skip("PostgreSQL is absent: on Debian, apt-get install postgresql")
    with running_cluster(programs) as cluster:
        yield cluster


@pytest.fixture(scope="session")
def postgis(postgres):
    """The same cluster, for tests that create the PostGIS extension."""
    if not postgres.has_postgis():
        pytest.skip("PostGIS is absent: on Debian, apt-get install postgresql-postgis")
    return postgres


@pytest.fixture
def postgres_url(postgres):
    return postgres.new_database()
