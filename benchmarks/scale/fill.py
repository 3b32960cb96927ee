"""Fills a benchmark site's database. It runs in a process of its own, with that site's settings."""

import gc
import json
import resource
import select
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from decimal import Decimal
from itertools import accumulate
from pathlib import Path
from random import Random

from django.db import connection, transaction
from django.test import Client
from django.utils import timezone

from benchmarks.scale import fill_meanings, titles
from catalog import curating, derived, pricing, services
from catalog.labels import find_or_create
from catalog.models import Developer, Game, Genre, PastLibrary, Platform, Tag
from catalog.search.spelling import remember_words
from crosshoc_site.for_you.jobs import retrain
from crosshoc_site.foundation.accounts import tokens
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.database.bulk import insert_objects
from crosshoc_site.operations.upgrade import upgrade
from neocrush.matches import clock
from neocrush.matches.models import Match as Match
from neocrush.matches.models import Move, Seat
from neocrush.matches.services import save_new
from neocrush.ranked.services import leaderboards
from reviews.services import write_review

BATCH, PLAYERS, SEATS_A_GAME, MOVES_A_SEAT = 10_000, 20_000, 8, 80


def run(sql: str, *parameters: object) -> list[tuple[str, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters or None)
        return cursor.fetchall() if cursor.description else []


@contextmanager
def loading(table: str) -> Iterator[None]:
    """Rows go in without the checks of foreign keys, and the indexes are made afterwards."""
    run("SET session_replication_role = replica")
    plain = (
        "SELECT indexname, indexdef FROM pg_indexes WHERE tablename = %s AND indexdef NOT LIKE %s"
    )
    indexes = run(plain, table, "%UNIQUE%")
    for name, _ in indexes:
        run(f"DROP INDEX {name}")
    yield
    for _, definition in indexes:
        run(definition)
    run("VACUUM ANALYZE")


def _game(number: int, studios: int, prices: dict[int, int | None]) -> Game:
    dice, now = Random(-number), timezone.now()
    game = Game(
        id=number,
        title=titles.title_of(number),
        description=" ".join(dice.choices(titles.WORDS, k=30)),
        released_on=now.date() + timedelta(days=60 - int(11_000 * dice.random() ** 2)),
        created_at=now - timedelta(minutes=number),
        is_adult=dice.random() < 0.01,
        imported_score=Decimal(dice.randint(300, 970)) / 100 if dice.random() < 0.6 else None,
        imported_popularity=int(dice.paretovariate(0.7)) % 10**7,
    )

    def some(count: int, most: int) -> list[int]:
        return list(
            dict.fromkeys(1 + titles.skewed(dice, count) for _ in range(dice.randint(1, most)))
        )

    genres = some(len(prices), 3)
    studio = titles.studio(titles.skewed(dice, studios))
    derived.file_under(game, some(len(titles.PLATFORMS), 3), some(len(titles.TAGS), 3), [studio])
    derived.derive(game, genres)
    game.price_cents = 100 * pricing.monthly_price(
        map(prices.get, genres), game.release_key, number, now.date()
    )
    return game


def catalog(count: int) -> None:
    studios, prices = count // titles.GAMES_A_STUDIO, dict(Genre.objects.values_list("pk", "price"))
    for model, names in [(Platform, titles.PLATFORMS), (Tag, titles.TAGS)]:
        for name in names:
            find_or_create(model, [name])
    for first in range(0, studios, BATCH):
        find_or_create(Developer, map(titles.studio, range(first, min(first + BATCH, studios))))
    gc.set_threshold(50_000)
    with loading("catalog_game"):
        for first in range(1, count + 1, BATCH):
            games = [_game(number, studios, prices) for number in range(first, first + BATCH)]
            insert_objects(Game, games)
            remember_words(games)
        _link_labels()
    services.catalog_changed(range(1, count + 1))
    run("VACUUM ANALYZE catalog_countedgame")


def _link_labels() -> None:
    keys = "unnest(string_to_array(trim(',' FROM {}_keys), ',')) WITH ORDINALITY AS k(key, n)"
    run(
        "INSERT INTO catalog_gamegenre (game_id, genre_id, position) "
        f"SELECT id, key::int, n FROM catalog_game, {keys.format('genre')}"
    )
    for label in ("platform", "tag"):
        run(
            f"INSERT INTO catalog_game_{label}s (game_id, {label}_id) "
            f"SELECT id, key::int FROM catalog_game, {keys.format(label)}"
        )
    run(
        "INSERT INTO catalog_game_developers (game_id, developer_id) SELECT g.id, d.id "
        "FROM catalog_game g JOIN catalog_developer d ON d.name = g.credits"
    )


def warm_up() -> None:
    """Read the catalog into PostgreSQL's memory, where a shop that has been open keeps it."""
    run("CREATE EXTENSION IF NOT EXISTS pg_prewarm")
    run(
        "SELECT pg_prewarm(oid) FROM pg_class "
        "WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'i')"
    )


def keep_shop(games: int) -> None:
    """Review a game every second, and edit one every five, until standard input is closed."""
    dice, members, genres = Random(), _members(50), list(Genre.objects.all())
    print(flush=True)  # noqa: T201
    began, reviews, edits = time.monotonic(), 0, 0
    while not select.select([sys.stdin], [], [], max(began + reviews - time.monotonic(), 0))[0]:
        game = Game.objects.get(pk=dice.randint(1, games))
        if game.is_upcoming:
            continue
        write_review(dice.choice(members), game.pk, dice.randint(1, 10), "")
        reviews += 1
        if reviews % 5 == 0:
            added, removed = dice.sample(genres, 2)
            values = {"imported_score": Decimal(dice.randint(3, 9))}
            curating.edit_games(
                [dice.randint(1, games)], values, add_genre=added, remove_genre=removed
            )
            edits += 1
    seconds = round(time.monotonic() - began)
    json.dump({"edits": edits, "reviews": reviews, "seconds": seconds}, sys.stdout)


def _copy_row(model: type[Match | Seat], count: int, **columns: str) -> None:
    """Add rows like the table's only one, with SQL in terms of `n` for the given columns."""
    table, names = model._meta.db_table, [field.column for field in model._meta.concrete_fields]
    values = ", ".join(columns.get(name, f't."{name}"') for name in names)
    listed = ", ".join(f'"{name}"' for name in names)
    run(
        f"INSERT INTO {table} ({listed}) "
        f"SELECT {values} FROM {table} t, generate_series(1, {count}) n"
    )


def results(count: int) -> None:
    """Finished battles over the last year, and the standings that settling them would have left."""
    _members(PLAYERS)
    game = Match.objects.create(
        game_type="multiplayer", mode="battle", status="completed", max_players=8, time_limit=120
    )
    game.seats.create(ending="time")
    with loading("matches_seat"):
        _copy_row(Match, count // SEATS_A_GAME + 1, id="lpad(to_hex(n), 32, '0')::uuid")
        _copy_row(
            Seat,
            count,
            id="n + 1",
            game_id=f"lpad(to_hex(n / {SEATS_A_GAME} + 1), 32, '0')::uuid",
            user_id=f"mod(n, {PLAYERS}) + 1",
            running_score="(random() * 9000)::int",
            ends_at="now() - random() * interval '365 days'",
        )
        for timeframe in ("daily", "weekly", "monthly", "all"):
            period = leaderboards.period_of(timeframe, timezone.now())
            for board, figure in [("total", "sum"), ("best:120", "max")]:
                run(
                    "INSERT INTO competition_standing (board, period, user_id, score) "
                    f"SELECT %s, %s, user_id, {figure}(running_score) FROM matches_seat "
                    "WHERE ends_at >= %s GROUP BY user_id",
                    board,
                    period,
                    period.partition(":")[2] or "2000-01-01",
                )


def _members(count: int) -> list[User]:
    User.objects.bulk_create(
        User(username=f"member{n}") for n in range(User.objects.count(), count)
    )
    return list(User.objects.order_by("pk")[:count])


@transaction.atomic
def credentials(count: int) -> None:
    """Print a token for so many members, and a session's cookie for the first of them."""
    members, clients = _members(count), [Client() for _ in range(min(count, 50))]
    for client, member in zip(clients, members, strict=False):
        client.force_login(member)
    cookies = [f"sessionid={client.session.session_key}" for client in clients]
    json.dump(
        {"tokens": [tokens.issue(member) for member in members], "cookies": cookies}, sys.stdout
    )


@transaction.atomic
def crowd(count: int) -> None:
    """Print each member's id, token and cookie. The first is staff."""
    Match.objects.exclude(due_at=None).update(status="cancelled", due_at=None)
    members, people = _members(count), []
    User.objects.filter(pk=members[0].pk).update(is_staff=True)
    for member in members:
        (client := Client()).force_login(member)
        cookie = f"sessionid={client.session.session_key}"
        people.append({"id": member.pk, "token": tokens.issue(member), "cookie": cookie})
    json.dump(people, sys.stdout)


@transaction.atomic
def battles(players: int, size: int, seconds: int, mode: str = "battle") -> None:
    """Print each player's game and token, for battles that have just begun."""
    Match.objects.exclude(due_at=None).update(status="cancelled", due_at=None)
    members, seats = _members(players), []
    for first in range(0, players, size):
        seated = members[first : first + size]
        game = Match(
            game_type="multiplayer",
            mode=mode,
            max_players=size,
            time_limit=seconds,
            host=seated[0],
        )
        save_new(game)
        Seat.objects.bulk_create(Seat(game=game, user=member) for member in seated)
        clock.begin(Match.objects.with_seats().get(pk=game.pk), timezone.now())
        seats += [(str(game.pk), tokens.issue(member)) for member in seated]
    json.dump(seats, sys.stdout)


def libraries(games: int, count: int) -> None:
    """Train on so many interactions, and print the time, the memory and some of the libraries."""
    PastLibrary.objects.all().delete()
    dice, made = Random(3), list[list[int]]()
    # A game's share falls with its rank, and a few members have hundreds, as on Steam.
    fame = list(accumulate(1 / rank for rank in range(1, games + 1)))
    while count > 0:
        size = min(int(2 * dice.paretovariate(1.3)), 500)
        made.append(sorted(set(dice.choices(range(1, games + 1), cum_weights=fame, k=size))))
        count -= len(made[-1])
    PastLibrary.objects.bulk_create((PastLibrary(game_ids=each) for each in made), 5000)
    began = time.perf_counter()
    retrain.call()
    figures = {"seconds": time.perf_counter() - began, "some": dice.sample(made, 600)}
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    json.dump(figures | {"bytes": peak}, sys.stdout)


def describe(file: str) -> None:
    fill_meanings.give_vectors(texts := json.loads(Path(file).read_text()))
    with loading("catalog_game"):
        fill_meanings.give_words(texts)


def stored_moves() -> None:
    json.dump(Move.objects.count(), sys.stdout)


def history(moves: int) -> None:
    """Finished battles of two, whose moves lie among those of 1,000 others, as in a busy hour."""
    _members(PLAYERS)
    game = Match.objects.create(
        game_type="multiplayer", mode="battle", status="completed", max_players=2, time_limit=120
    )
    game.seats.create(ending="time", seq=MOVES_A_SEAT)
    seats = moves // MOVES_A_SEAT
    with loading("matches_seat"):
        _copy_row(Match, seats // 2 + 1, id="md5(n::text)::uuid")
        game_id, user_id = "md5((n / 2 + 1)::text)::uuid", f"mod(n, {PLAYERS}) + 1"
        _copy_row(Seat, seats, id="n + 1", game_id=game_id, user_id=user_id)
        run("SELECT setval('matches_seat_id_seq', %s)", seats + 1)
        for first in range(2, seats + 2, 2000):
            run(
                "INSERT INTO matches_move (seat_id, seq, source, target, at_ms) "
                "SELECT n, seq, 0, 1, 1500 * seq FROM generate_series(1, %s) seq, "
                "generate_series(%s, %s) n ORDER BY seq, n",
                *(MOVES_A_SEAT, first, min(first + 1999, seats + 1)),
            )


def history_figures() -> None:
    """Print the bytes that a move takes, and the seconds that reading some seats' moves took."""
    [(size,)] = run("SELECT pg_total_relation_size('matches_move')")
    times = []
    for seat in Seat.objects.filter(seq=MOVES_A_SEAT).order_by("?")[:300]:
        began = time.perf_counter()
        seat.swaps()
        times.append(time.perf_counter() - began)
    json.dump({"bytes": int(size) / Move.objects.count(), "times": times}, sys.stdout)


def main(what: str, *arguments: str) -> None:
    upgrade()
    jobs = (catalog, warm_up, keep_shop, results, credentials, crowd, battles, stored_moves)
    jobs += (history, history_figures)
    jobs += (libraries, describe, fill_meanings.save_texts, fill_meanings.search_by)
    {job.__name__: job for job in jobs}[what](*(int(a) if a.isdigit() else a for a in arguments))
