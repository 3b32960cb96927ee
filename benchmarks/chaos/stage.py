"""A site behind PgBouncer, with services of its own on loopback, and a day in its life."""

import json
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict, dataclass, field
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rich.console import Console

from benchmarks.chaos.players import meet, organise
from benchmarks.chaos.shoppers import borrow, buy, reclaim
from benchmarks.chaos.town import Person, Town
from benchmarks.scale.services import Postgres, Redis, databases
from tests.fake_stripe import server as fake_stripe
from tests.pooler import Pooler
from tests.processes import Server, Site, eventually, free_port

MEMBERS = 21
ARENAS = [{"format": "arena", "minutes": 2, "mode": mode} for mode in ("battle", "duel")]
IN_ROUNDS = [{"format": "knockout", "mode": "duel"}, {"format": "swiss", "mode": "battle"}]

Work = tuple[Any, ...]

say = Console().log


@dataclass
class Stage:
    site: Site
    town: Town
    postgres: Postgres
    pooler: Pooler
    redis: Redis
    servers: dict[int, Server] = field(default_factory=dict)

    def start_servers(self, *flags: str) -> None:
        """Those that are not running. They are divided between the pooler's two pools."""
        for port, pool in zip(self.town.ports, cycle(["crosshoc", "sockets"])):
            if port not in self.servers:
                settings = self.site.environment | {"DATABASE_URL": self.pooler.url(pool)}
                self.servers[port] = Server(Site(self.site.folder, settings), port, flags)
        for server in self.servers.values():
            server.wait_until_ready()

    def kill_servers(self, *ports: int) -> None:
        for port in ports or list(self.servers):
            (process := self.servers.pop(port).process).kill()
            process.wait()

    def wait_for_progress(self) -> None:
        told = self.town.told
        moves, orders = len(told.acknowledged), len(told.paid)
        eventually(lambda: len(told.acknowledged) > moves + 20 and len(told.paid) > orders + 2, 120)

    def move_in(self) -> list[Work]:
        """Return what each group of people does, over and over."""
        people = self._call("residents", "move_in", str(self.site.folder), MEMBERS)
        staff, *members = (Person(**each) for each in people)

        def some(count: int) -> list[Person]:
            return [members.pop() for _ in range(count)]

        return [
            *((meet, mode, some(2)) for mode in ("battle", "battle", "duel")),
            # An odd number, so that somebody has to wait.
            (organise, cycle(ARENAS), staff, some(5)),
            (organise, cycle(IN_ROUNDS), staff, some(4)),
            *((buy, buyer) for buyer in some(2)),
            *((borrow, member) for member in some(4)),
            (reclaim, staff),
        ]

    def live_through(self, work: list[Work], events: Callable[[], object]) -> list[str]:
        """Return the faults that people met, and those that the audit then finds."""
        with ThreadPoolExecutor(len(work)) as threads:
            people = [threads.submit(self.town.until_closing, *each) for each in work]
            try:
                self.wait_for_progress()
                events()
            finally:
                self.town.closing.set()
        return [repr(each.exception()) for each in people if each.exception()] + self._audit()

    def _audit(self) -> list[str]:
        (notes := self.site.folder / "told.json").write_text(json.dumps(asdict(self.town.told)))
        summary, faults = self._call("auditing", "run", str(notes))
        say(summary)
        return list(faults)

    def _call(self, module: str, function: str, *arguments: object) -> Any:
        """In a process that has the site's settings."""
        importing = f"from benchmarks.chaos.{module} import {function}"
        return self.site.shell.run(f"{importing}; answer = {function}(*{arguments!r})")


@contextmanager
def set_up(servers: int, *postgres_settings: str, **pooler_settings: object) -> Iterator[Stage]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        postgres, redis = stack.enter_context(databases(folder, *postgres_settings))
        pooler = stack.enter_context(Pooler(f"{postgres.url}/postgres", **pooler_settings))
        stripe = stack.enter_context(fake_stripe.running())
        settings = {"DATABASE_URL": pooler.url(), "REDIS_URL": redis.url}
        settings |= {"STRIPE_SECRET_KEY": "sk_test_fake", "STRIPE_API_BASE": stripe.url}
        settings |= {"STRIPE_WEBHOOK_SECRET": fake_stripe.WEBHOOK_SECRET, "no_proxy": "127.0.0.1"}
        stack.enter_context(closing((site := Site(folder, settings)).shell))
        town = Town([free_port() for _ in range(servers)], stripe)
        stack.callback((stage := Stage(site, town, postgres, pooler, redis)).kill_servers)
        yield stage
