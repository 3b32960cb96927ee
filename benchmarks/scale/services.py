"""A PostgreSQL, a Redis and sites of the benchmark's own, on loopback."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import psycopg

from tests.processes import Site, eventually, free_port, is_listening

# Durability is left as it is by default, with synchronous_commit on.
POSTGRES_SETTINGS = ["shared_buffers=2GB", "work_mem=32MB", "maintenance_work_mem=512MB"]
POSTGRES_SETTINGS += ["random_page_cost=1.1", "jit=off", "max_wal_size=8GB"]
POSTGRES_SETTINGS += ["listen_addresses=127.0.0.1", "unix_socket_directories="]

FILL = """
import django, sys
django.setup()
from benchmarks.scale import fill
fill.main(*sys.argv[1:])
"""


@dataclass(frozen=True)
class Services:
    folder: Path
    postgres_url: str
    redis_url: str
    # Real lists of games with descriptions.
    described: tuple[Path, ...]

    def database_cpu_seconds(self) -> float:
        """Of all of PostgreSQL's processes so far."""
        pid = (self.folder / "postgres" / "postmaster.pid").read_text().split()[0]
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return cpu_seconds(int(pid), with_ended=True) + sum(map(cpu_seconds, map(int, children)))

    def site(self, name: str, *filling: object) -> Site:
        """Made and filled on first use, by `fill.py`."""
        folder = self.folder / name
        urls = {"DATABASE_URL": f"{self.postgres_url}/{name}", "REDIS_URL": self.redis_url}
        site = Site(folder, urls | {"CROSSHOC_RATE_LIMITS": "off"})
        site.environment["DJANGO_SETTINGS_MODULE"] = "benchmarks.scale.settings"
        if not (folder / "filled").exists():
            folder.mkdir(exist_ok=True)
            with psycopg.connect(f"{self.postgres_url}/postgres", autocommit=True) as connection:
                connection.execute(f"DROP DATABASE IF EXISTS {name}")
                connection.execute(f"CREATE DATABASE {name}")
            fill(site, *filling)
            (folder / "filled").touch()
        return site


def fill(site: Site, *arguments: object) -> str:
    command = [sys.executable, "-c", FILL, *map(str, arguments)]
    return subprocess.check_output(command, env=site.environment, text=True)


@contextmanager
def keeping_shop(site: Site, games: int) -> Iterator[dict[str, int]]:
    """Edit and review games in another process. Afterwards the result says how many."""
    command, writes = [sys.executable, "-c", FILL, "keep_shop", str(games)], dict[str, int]()
    pipe = subprocess.PIPE
    with subprocess.Popen(command, env=site.environment, stdin=pipe, stdout=pipe) as shop:
        shop.stdout.readline()
        yield writes
        writes |= json.loads(shop.communicate()[0])


def _postgres(program: str, *arguments: object) -> None:
    found = [*sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{program}")), shutil.which(program)]
    if chosen := os.environ.get("POSTGRES_BIN"):
        found = [Path(chosen, program)]
    if not (path := next(filter(None, found), None)):
        sys.exit("The benchmark needs PostgreSQL's programs, and redis-server.")
    # It refuses to run as root.
    user = "postgres" if os.geteuid() == 0 else None
    subprocess.run(
        [path, *map(str, arguments)], user=user, cwd="/", check=True, capture_output=True
    )


class Postgres:
    def __init__(self, folder: Path, *settings: str) -> None:
        self._data, self._port = folder / "postgres", free_port()
        self._settings = [*POSTGRES_SETTINGS, *settings, f"port={self._port}"]
        self.url = f"postgres://bench@127.0.0.1:{self._port}"
        if not self._data.exists():
            self._data.mkdir(parents=True)
            if os.geteuid() == 0:
                folder.chmod(0o711)
                shutil.chown(self._data, "postgres")
            flags = ["-U", "bench", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8"]
            _postgres("initdb", "-D", self._data, *flags)

    def start(self) -> None:
        options = " ".join(f"-c {each}" for each in self._settings)
        _postgres("pg_ctl", "-D", self._data, "-l", self._data / "log", "-o", options, "start")

    def stop(self, mode: str = "fast") -> None:
        if (self._data / "postmaster.pid").exists():
            _postgres("pg_ctl", "-D", self._data, "-m", mode, "-t", 300, "stop")


class Redis:
    def __init__(self) -> None:
        self._port = free_port()
        self.url = f"redis://127.0.0.1:{self._port}"

    def start(self) -> None:
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self._port), "--save", ""]
        self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        eventually(lambda: is_listening(self._port))

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()


@contextmanager
def databases(folder: Path, *postgres_settings: str) -> Iterator[tuple[Postgres, Redis]]:
    with ExitStack() as stack:
        for service in (both := (Postgres(folder, *postgres_settings), Redis())):
            service.start()
            stack.callback(service.stop)
        yield both


@contextmanager
def running(folder: Path, described: tuple[Path, ...]) -> Iterator[Services]:
    with databases(folder) as (postgres, redis):
        yield Services(folder, postgres.url, redis.url, described)


def cpu_seconds(pid: int, *, with_ended: bool = False) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11 : 15 if with_ended else 13])) / os.sysconf("SC_CLK_TCK")


def resident_bytes(pid: int) -> int:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
