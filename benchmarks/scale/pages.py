"""The catalog's and the leaderboards' pages."""

import json
import statistics
import time
from collections.abc import Iterator
from random import Random

from benchmarks.scale import load
from benchmarks.scale.mix import KINDS, LISTS, SORTS, Mix
from benchmarks.scale.results import Row, at_most, ms, percentile, within
from benchmarks.scale.services import Services, fill
from tests.processes import Server, Site

SMALL, LARGE = 10_000, 1_000_000
EACH_KIND, TEXTBOOK_EACH_KIND, MIX_RATE = 40, 3, 12
CENSUS_TAKES_SECONDS = 75


def _cookies(site: Site) -> list[str]:
    return list(json.loads(fill(site, "credentials", 50))["cookies"])


def page_cost(services: Services) -> Iterator[Row]:
    site = services.site("small", "catalog", SMALL)
    with site.serve() as server:
        mix, cookies = Mix(server.url, SMALL, Random(1)), _cookies(site)
        warming, lists = ([kind(mix) for _ in range(150) for kind in LISTS] for _ in range(2))
        load.one_by_one(server, warming, cookies)
        idle = load.idle_cpu_share(server)
        empty = load.cpu_each(server, ["/empty"] * 3000, 300, idle)
        signed_in = load.cpu_each(server, lists, 25, idle, cookies)
        repeated = load.cpu_each(server, ["/"] * 3000, 300, idle)
    yield at_most(
        "Catalog page's CPU, signed in, varied; against an empty view", signed_in, empty, 8
    )
    yield at_most("Catalog page's CPU, anonymous, repeated; against the same", repeated, empty, 1.5)


def _run_mix(server: Server, size: int) -> tuple[list[tuple[str, str]], list[float]]:
    """Every other request is a member's. The addresses that warm the server up are other ones."""
    mix, cookies = Mix(server.url, size, Random(2)), _cookies(server.site)
    load.one_by_one(server, ["/"])
    time.sleep(CENSUS_TAKES_SECONDS if size == LARGE else 0)
    load.one_by_one(server, [kind(mix) for kind in KINDS * 10])
    named = [(kind.__name__.replace("_", " "), kind(mix)) for kind in KINDS * EACH_KIND]
    visitors = [each for cookie in cookies for each in (cookie, "")]
    return named, load.times_of(server, [address for _, address in named], MIX_RATE, visitors)


def catalog_at_scale(services: Services) -> Iterator[Row]:
    with services.site("small", "catalog", SMALL).serve() as server:
        _, small = _run_mix(server, SMALL)
    with services.site("large", "catalog", LARGE).serve() as server:
        named, large = _run_mix(server, LARGE)
        jumps = load.times_of(server, [f"/?sort={sort}&page=20000" for sort in SORTS], 2)
        compared = named[: TEXTBOOK_EACH_KIND * len(KINDS)]
        textbook = load.one_by_one(server, [f"/textbook{address}" for _, address in compared])
    yield at_most(
        "The mix's median at 1,000,000 games; against 10,000",
        *map(statistics.median, (large, small)),
        2,
    )
    for place, (name, _) in enumerate(named[: len(KINDS)]):
        at_small, at_large = (
            percentile(times[place :: len(KINDS)], 95) for times in (small, large)
        )
        yield within(f"… p95 of {name}", at_large, 0.05, ms(at_small))
    yield within("… a jump to page 20,000, in the slowest order", max(jumps), 0.15)
    ratio = sum(textbook) / (own := sum(large[: len(compared)]))
    work = f"The mix's first {len(compared)} in total; against the textbook ORM"
    yield Row(
        work, f"{own:.2f} s, {ratio:.0f}× faster", f"{sum(textbook):.0f} s", "≥ 50×", ratio >= 50
    )


def leaderboards(services: Services) -> Iterator[Row]:
    addresses = [
        f"/neo-crush/leaderboards?timeframe={timeframe}&by={by}"
        for timeframe in ("daily", "weekly", "monthly", "all")
        for by in ("total", "best")
    ]
    means = []
    for name, count in [("many", 5_000_000), ("few", 50_000)]:
        site = services.site(name, "results", count)
        with site.serve() as server:
            load.one_by_one(server, addresses * 3, cookies := _cookies(site))
            means.append(statistics.mean(load.times_of(server, addresses * 20, 15, cookies)))
    yield at_most(
        "Leaderboards with your rank, 5,000,000 results; against 50,000", means[0], means[1], 2
    )
