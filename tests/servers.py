"""Real `crosshoc` processes on loopback, each site with a data folder and database of its own."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import cached_property
from urllib.parse import urlsplit
from uuid import uuid4

import httpx
import psycopg

from tests.shell import Shell

HAS_SERVICES = bool(os.environ.get("DATABASE_URL") and os.environ.get("REDIS_URL"))
CROSSHOC = [sys.executable, "-m", "crosshoc_site"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(check, seconds=30):
    """Return the first truthy result. The limit only ends a test that would hang."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "this never came true"
        time.sleep(0.05)
    return result


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def _own_database():
    if not (url := os.environ.get("DATABASE_URL")):
        yield {}
        return
    name = f"crosshoc_test_{uuid4().hex}"
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            yield {"DATABASE_URL": urlsplit(url)._replace(path=f"/{name}").geturl()}
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def new_site(folder, **environment):
    with _own_database() as database:
        site = Site(folder, database | environment)
        try:
            yield site
        finally:
            if "shell" in vars(site):
                site.shell.close()


class Site:
    def __init__(self, folder, environment):
        self.folder = folder
        self.environment = os.environ | {"CROSSHOC_DATA_DIR": str(folder / "data")} | environment
        self.environment.pop("DJANGO_SETTINGS_MODULE", None)
        self.program = CROSSHOC

    @cached_property
    def shell(self):
        return Shell(self.environment)

    def run(self, *arguments, **environment):
        return self._run([*self.program, *map(str, arguments)], environment)

    def python(self, code):
        """Run code with Django set up, but without the upgrade that every command begins with."""
        command = [sys.executable, "-c", f"import django; django.setup()\n{code}"]
        return self._run(command, {"DJANGO_SETTINGS_MODULE": "crosshoc_site.settings"})

    def _run(self, command, environment):
        return subprocess.run(
            command,
            env=self.environment | environment,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )

    @contextmanager
    def serve(self, *flags, port=None):
        server = Server(self, port or free_port(), flags)
        try:
            server.wait_until_ready()
            yield server
        finally:
            server.stop()


class Server:
    def __init__(self, site, port, flags):
        self.site, self.port, self.url = site, port, f"http://127.0.0.1:{port}"
        self._log = site.folder / f"{uuid4().hex}.log"
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*site.program, "serve", "--port", str(port), *flags],
                env=site.environment,
                cwd=site.folder,
                stdout=log,
                stderr=subprocess.STDOUT,
            )

    @property
    def output(self):
        return self._log.read_text()

    def wait_until_ready(self):
        eventually(lambda: self.process.poll() is not None or "Crosshoc is at" in self.output, 90)
        assert self.process.poll() is None, self.output
        assert httpx.get(f"{self.url}/healthz", timeout=60, trust_env=False).status_code == 200

    def stop(self):
        self.process.terminate()
        try:
            self.process.wait(30)
        finally:
            self.process.kill()


@contextmanager
def shared_server(folder, *flags, **environment):
    """A server for many tests: two workers where it can have them. It must log no traceback."""
    workers = ["--workers", "2"] if HAS_SERVICES else []
    with new_site(folder, CROSSHOC_RATE_LIMITS="off", **environment) as site:
        with site.serve(*flags, *workers) as server:
            yield server
        assert "Traceback" not in server.output, server.output
