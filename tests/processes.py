"""Real `crosshoc` processes on loopback, each site with a data folder and database of its own."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import cached_property
from urllib.parse import urlsplit
from uuid import uuid4

import httpx

from tests.databases import own_database
from tests.shell import Shell

CROSSHOC = [sys.executable, "-m", "crosshoc_site"]
RUNNING = """
import django, gc, sys
from crosshoc_site.foundation.background.call_stack import on_a_large_stack
django.setup()
gc.freeze()
on_a_large_stack(exec)(sys.argv[1], {})
"""
# The headless shell has no windows to draw, and takes half the time.
BROWSERS = ["chromium-headless-shell"]
BROWSERS += ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"]
CHROMIUM = next(filter(None, map(shutil.which, BROWSERS)), None)


def free_port():
    """A connection just closed keeps the system from giving the port to anybody else meanwhile."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        with socket.create_connection(listener.getsockname()):
            listener.accept()[0].close()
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


def http_client(**options):
    """For plain HTTP. By default a client would spend 50 ms on loading certificates."""
    return httpx.Client(**{"verify": False, "trust_env": False, "timeout": 30} | options)


class Site:
    def __init__(self, folder, environment):
        self.folder, self.data, self.program = folder, folder / "data", CROSSHOC
        usual = {"DJANGO_SETTINGS_MODULE": "crosshoc_site.settings"}
        self.environment = os.environ | usual | {"CROSSHOC_DATA_DIR": str(self.data)} | environment

    @classmethod
    @contextmanager
    def with_database(cls, folder, template=None, **environment):
        with own_database(template) as database:
            site = cls(folder, database | environment)
            try:
                yield site
            finally:
                if "shell" in vars(site):
                    site.shell.close()

    @property
    def database_name(self):
        url = self.environment.get("DATABASE_URL")
        return urlsplit(url).path[1:] if url else self.data / "crosshoc.sqlite3"

    @cached_property
    def shell(self):
        return Shell(self.environment)

    def run(self, *arguments, **environment):
        return self._run([*self.program, *map(str, arguments)], environment)

    def python(self, code):
        """Run code with Django set up, but without the upgrade that every command begins with."""
        return self._run([sys.executable, "-c", RUNNING, code], {})

    def _run(self, command, environment):
        return subprocess.run(
            command,
            env=self.environment | environment,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=400,
            check=False,
        )

    def start(self, *flags, port=None):
        return Server(self, port or free_port(), flags)

    @contextmanager
    def serve(self, *flags, port=None):
        server = self.start(*flags, port=port)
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

    def request(self, method, path, **options):
        """On a connection of its own, so that requests are spread over the workers."""
        with http_client(base_url=self.url) as http:
            return http.request(method, path, **options)

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def wait_until_ready(self):
        eventually(lambda: self.process.poll() is not None or "Crosshoc is at" in self.output, 400)
        assert self.process.poll() is None, self.output
        assert self.get("/healthz", timeout=60).status_code == 200

    def stop(self):
        self.process.terminate()
        try:
            self.process.wait(30)
        finally:
            self.process.kill()
