import argparse
import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from rich.console import Console

from benchmarks.chaos.people import Town, battle, buy
from benchmarks.scale.services import Postgres, Redis, databases
from tests import PASSWORD
from tests.fake_stripe import server as fake_stripe
from tests.processes import Server, Site, eventually, free_port

BATTLES, BUYERS, GAME_IDS = 4, 2, list(range(1, 21))

say = Console().log


class Servers:
    def __init__(self, site: Site, ports: list[int]) -> None:
        self._site, self._ports = site, ports
        self._running: dict[int, Server] = {}

    def start(self) -> None:
        for port in set(self._ports) - self._running.keys():
            self._running[port] = Server(self._site, port, [])
        for server in self._running.values():
            server.wait_until_ready()

    def kill(self, *ports: int) -> None:
        for port in ports or list(self._running):
            (process := self._running.pop(port).process).kill()
            process.wait()


def _register(town: Town, name: str) -> str:
    account = {"username": name, "email": f"{name}@example.org", "password": PASSWORD}
    return str(town.ask("POST", "/api/auth/register", json=account).json()["token"])


def _shop_without_redis(town: Town, redis: Redis) -> None:
    redis.stop()
    token = _register(town, "latecomer")
    for path in ("/", "/?q=game", "/api/games/1", "/cart", "/accounts/login/"):
        town.ask("GET", path).raise_for_status()
    buy(town, token, GAME_IDS)
    if not town.ask("GET", "/api/deck", token).json()["leases"]:
        raise RuntimeError("With Redis down, a purchase gave no lease.")
    time.sleep(5)
    redis.start()
    say("Redis was down, and signing up, browsing and buying went on")


def _break_things(
    town: Town, servers: Servers, postgres: Postgres, redis: Redis, kills: int
) -> None:
    dice = Random(kills)
    for number in range(1, kills + 1):
        time.sleep(dice.uniform(1, 3))
        # Every tenth time no server is left.
        servers.kill(*([dice.choice(town.ports)] if number % 10 else []))
        servers.start()
        say(f"kill -9, {number} of {kills}")
    _shop_without_redis(town, redis)
    for mode in ("fast", "immediate"):
        postgres.stop(mode)
        time.sleep(3)
        postgres.start()
        say(f"PostgreSQL restarted ({mode} stop)")
        _wait_for_progress(town)


def _wait_for_progress(town: Town) -> None:
    moves, orders = len(town.acknowledged), len(town.paid)
    eventually(lambda: len(town.acknowledged) > moves + 20 and len(town.paid) > orders + 2, 120)


def _audit(site: Site, town: Town) -> list[str]:
    unsettled = "answer = Match.objects.filter(needs_settling=True).count()"
    eventually(lambda: not site.shell.run(unsettled))
    told = {"sent": town.sent, "acknowledged": town.acknowledged, "paid": town.paid}
    (notes := site.folder / "told.json").write_text(json.dumps(told))
    auditing = f"from benchmarks.chaos import audit; answer = audit.faults({str(notes)!r})"
    faults: list[str] = site.shell.run(auditing)
    games = site.shell.run("answer = Match.objects.filter(status='completed').count()")
    site.shell.close()
    say(f"{games} games, {len(town.acknowledged):,} acknowledged moves, {len(town.paid)} payments")
    return faults


def _new_site(folder: Path, postgres: Postgres, redis: Redis, stripe_url: str) -> Site:
    settings = {"DATABASE_URL": f"{postgres.url}/postgres", "REDIS_URL": redis.url}
    settings |= {"STRIPE_SECRET_KEY": "sk_test_fake", "STRIPE_API_BASE": stripe_url}
    settings |= {"STRIPE_WEBHOOK_SECRET": fake_stripe.WEBHOOK_SECRET, "no_proxy": "127.0.0.1"}
    site = Site(folder, settings)
    (folder / "games.csv").write_text("\n".join(["title", *(f"Game {n}" for n in GAME_IDS)]))
    site.run("import_games", "games.csv").check_returncode()
    return site


def run(kills: int) -> list[str]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        postgres, redis = stack.enter_context(databases(folder))
        stripe = stack.enter_context(fake_stripe.running())
        site = _new_site(folder, postgres, redis, stripe.url)
        town = Town([free_port(), free_port()], stripe, Random(1))
        stack.callback((servers := Servers(site, town.ports)).kill)
        servers.start()
        tokens = [_register(town, f"person{n}") for n in range(2 * BATTLES + BUYERS)]
        work = [(battle, tokens[2 * n : 2 * n + 2]) for n in range(BATTLES)]
        work += [(buy, token, GAME_IDS) for token in tokens[-BUYERS:]]
        with ThreadPoolExecutor(len(work)) as threads:
            people = [threads.submit(town.until_closing, *each) for each in work]
            try:
                _wait_for_progress(town)
                _break_things(town, servers, postgres, redis, kills)
            finally:
                town.closing.set()
        return [repr(each.exception()) for each in people if each.exception()] + _audit(site, town)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="make chaos")
    parser.add_argument("--kills", type=int, default=50)
    if found := run(parser.parse_args().kills):
        sys.exit("\n".join(found))
    say("Nothing was lost or counted twice, and every score replays")
