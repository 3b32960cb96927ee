import argparse
import sys
import time
from collections.abc import Callable
from functools import partial
from random import Random

from benchmarks.chaos.shoppers import browse, buy
from benchmarks.chaos.stage import Stage, say, set_up
from benchmarks.chaos.town import Person
from tests import PASSWORD

# Each service fails once, and once more for so many kills.
KILLS_AN_OUTAGE = 25
# A tournament that began any later would be played mostly in peace.
LAST_CALL_WITH_FAULTS_LEFT = 6


def _kill(stage: Stage, number: int) -> str:
    # Every tenth time no server is left.
    ports = [stage.town.dice.choice(stage.town.ports)] if number % 10 else stage.town.ports
    stage.kill_servers(*ports)
    stage.start_servers()
    return f"kill -9 of {len(ports)} of the servers"


def _shop_without_redis(stage: Stage) -> str:
    stage.redis.stop()
    town, name = stage.town, f"latecomer{len(stage.town.told.paid)}"
    account = {"username": name, "email": f"{name}@example.org", "password": PASSWORD}
    welcome = town.call("POST", "/auth/register", None, json=account)
    browse(town)
    buy(town, latecomer := Person(welcome["user"]["id"], welcome["token"]))
    time.sleep(3)
    if not town.call("GET", "/deck", latecomer)["leases"]:
        raise RuntimeError("With Redis down, a purchase gave no lease.")
    stage.redis.start()
    return "Redis was down, and signing up, browsing and buying went on"


def _restart_postgres(stage: Stage, mode: str) -> str:
    stage.postgres.stop(mode)
    time.sleep(3)
    stage.postgres.start()
    stage.wait_for_progress()
    return f"PostgreSQL restarted ({mode} stop)"


def _restart_pooler(stage: Stage) -> str:
    stage.pooler.stop()
    time.sleep(1)
    stage.pooler.start()
    stage.wait_for_progress()
    return "kill -9 of PgBouncer"


def _break_things(stage: Stage, kills: int) -> None:
    outages: list[Callable[[Stage], str]] = [_shop_without_redis, _restart_pooler]
    outages += [partial(_restart_postgres, mode=mode) for mode in ("fast", "immediate")]
    faults = outages * (1 + kills // KILLS_AN_OUTAGE)
    faults += [partial(_kill, number=number) for number in range(1, kills + 1)]
    (dice := Random(kills)).shuffle(faults)
    for done, fault in enumerate(faults):
        if len(faults) - done <= LAST_CALL_WITH_FAULTS_LEFT:
            stage.town.last_call.set()
        time.sleep(dice.uniform(1, 3))
        say(f"{done + 1} of {len(faults)}: {fault(stage)}")


def run(stage: Stage, kills: int) -> list[str]:
    work = stage.move_in()
    stage.start_servers()
    return stage.live_through(work, partial(_break_things, stage, kills))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="make chaos")
    parser.add_argument("--kills", type=int, default=50)
    kills = parser.parse_args().kills
    with set_up(servers=2) as stage:
        if found := run(stage, kills):
            sys.exit("\n".join(found))
    say("Nothing was lost or counted twice, no key was with two, and every tournament ended")
