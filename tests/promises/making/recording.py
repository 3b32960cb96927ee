"""Asks the released code what its users see. Like furnishing.py, it is not for today's code."""

import re
from hashlib import sha256
from pathlib import Path

from django.conf import settings
from django.test import Client

from crosshoc_site.accounts import tokens
from neocrush.matches.models import Game
from neocrush.solo.models import DailyEntry
from tests.neocrush.clubs.conftest import client_of

LISTS = """
section=all section=new section=top section=genres range=30d range=week range=next range=calendar
range=calendar&month=2026-12 range=calendar&month=2026-11&day=17 metric=year metric=2025
metric=all-time genre=rpg GENRE=Puzzle&genre=racing genre=rpg&genre=adventure&match=all exclude=rpg
genre=unknown unknown=1&genre= platform=switch&platform=ps5 developer=fern-works tag=cozy
year_min=2025 year_max=2021 rating_min=8.5 price_max=14 mine=deck mine=wishlist adult=1 q=gtav
q=lanterne q=okami sort=relevance sort=featured sort=name sort=title sort=release-date
sort=year-desc sort=date-added sort=average-rating sort=rating sort=popularity sort=price
sort=name&limit=4&page=2 sort=name&limit=4&page=2&after=1 sort=sideways
"""
# The moment of asking, and advice that is worked out afresh.
UNPROMISED = {"serverTime", "similar", "message", "fields"}


def what_users_saw(w):
    people = {name: getattr(w, name) for name in ["ada", "ben", "cleo", "staff", "curator"]}
    keys = {name: tokens.issue(user) for name, user in people.items()}
    finished = Game.objects.filter(status="completed").order_by("starts_at")
    uploads = Path(settings.MEDIA_ROOT)
    return {
        "tokens": keys,
        "sessions": {name: client_of(user).session.session_key for name, user in people.items()},
        "totp_secret": w.totp_secret,
        "recovery_code": w.recovery_code,
        "deleted_game": w.deleted_id,
        "battle": w.battle[0].id,
        "contest": w.contest[0].id,
        "finished": {str(game.pk): f"{game.game_type} {game.mode}" for game in finished},
        "pictures": {
            f"/media/{path.relative_to(uploads)}": sha256(path.read_bytes()).hexdigest()
            for path in sorted(uploads.rglob("*.webp"))
        },
        "pages": _checked(_pages(w), people),
        "answers": [_answer(keys, *question) for question in _questions(w, finished)],
        "needs_sign_in": dict(_needs_sign_in(w)),
    }


def _questions(w, finished):
    moss, order = w.moss.pk, w.subscription.pk
    yield from (("ada", f"/games?{query}") for query in LISTS.split())
    own = f"""/auth/me /deck /deck/credit /deck/orders/{order} /deck/access/{moss} /games/{moss}
    /games/{w.merged_id} /games/{w.archived.pk} /games/{w.deleted_id} /games/{moss}/reviews
    /games/{moss}/reviews?sort=lowest /games/{moss}/quote?leasePeriod=6&copies=2"""
    yield from (("ada", path) for path in own.split())
    play = f"""clubs/mine stats/{w.ada.pk} games/history/{w.ada.pk} achievements challenges daily
    levels levels/{w.level_id} season tournaments/{w.cup_id} chat/lobby chat/clubhouse.{w.club.pk}
    leaderboard?timeframe=all leaderboard?timeframe=all&by=rating games/{w.battle[0].id}"""
    yield from (("ada", f"/neo-crush/{path}") for path in play.split())
    yield from (("ben", path) for path in ["/deck", w.notes])
    yield from (("ben", f"/deck/access/{game}") for game in (moss, w.atlas.pk))
    for game in finished:
        seats = list(game.seats.all())
        player, path = seats[0].user.username, f"/neo-crush/games/{game.pk}"
        yield player, path
        # The daily challenge refuses these until its day is over, so only `verify_game` replays it.
        yield player, f"{path}/replay"
        yield from ((player, f"{path}/frames?seatId={seat.pk}") for seat in seats)


def _answer(keys, who, path):
    response = Client().get(f"/api{path}", headers={"Authorization": f"Bearer {keys[who]}"})
    body = _promised(response.json())
    return {"who": who, "path": f"/api{path}", "status": response.status_code, "body": body}


def _promised(value):
    if isinstance(value, list):
        return [_promised(each) for each in value]
    if not isinstance(value, dict):
        return value
    is_asset = lambda each: isinstance(each, str) and "/static/" in each  # noqa: E731
    return {k: _promised(v) for k, v in value.items() if k not in UNPROMISED and not is_asset(v)}


def _needs_sign_in(w):
    """The OpenAPI document does not say which routes are open to visitors."""
    for path, operations in Client().get("/api/openapi.json").json()["paths"].items():
        is_by_uuid = re.search("neo-crush/(games|tournaments)/{|orders", path)
        address = re.sub(r"{\w+}", w.cup_id, path, count=1) if is_by_uuid else path
        address = re.sub(r"{\w+}", "1", address)
        for method in map(str.upper, operations):
            status = Client().generic(method, address, "{}", "application/json").status_code
            yield f"{method} {address}", status == 401


def _pages(w):
    """Who opens which address, and the stored words that they find there."""
    club, order = w.club.get_absolute_url(), f"/deck/orders/{w.lease.line.order_id}"
    return [
        ("", "/?filters=open", "Moss Lantern", "Fern Works"),
        ("", w.moss.get_absolute_url(), "A walk by night.", "Quiet and lovely — 灯."),
        ("", f"/games/{w.merged_id}", "The Amber Road"),
        ("", "/sitemap.xml", f"{settings.SITE_URL}/"),
        ("", "/robots.txt", f"{settings.SITE_URL}/sitemap.xml"),
        *(("", path) for path in ["/support", "/feedback", "/terms", "/privacy", "/refunds"]),
        *(("", path) for path in ["/healthz", "/api/docs", "/neo-crush"]),
        ("", w.score_url, "ada"),
        ("", f"/neo-crush/achievements/{w.ada.unlocks.first().pk}", "ada"),
        ("", f"/neo-crush/daily/{DailyEntry.objects.get().pk}", "ada"),
        ("", f"/neo-crush/tournaments/{w.cup_id}", "Autumn Cup", "ada", "ben"),
        ("", f"/neo-crush/levels/{w.level_id}", "One Spark"),
        ("", f"/neo-crush/events/{w.event.pk}", "Frost Week", "ben"),
        ("", f"{club}/overlay/{w.club.overlay_code}", "What a cascade!"),
        ("curator", f"{club}/invitation/{w.club.invite_code}", "Gem Circle"),
        ("cleo", f"/seat/{w.invitation}", "Moss Lantern"),
        ("ada", "/dashboard", "Harbour Lights", "Moss Lantern"),
        ("ada", "/for-you"),
        ("ada", "/deck", "Moss Lantern", "The Amber Road"),
        ("ben", "/deck", "Moss Lantern", "Grand Tour Atlas V"),
        ("ada", f"/deck/games/{w.moss.pk}", "Ask for the brass key.", "ben"),
        ("ada", f"{order}/receipts/{w.lease.payment_id}", "Moss Lantern"),
        ("ada", "/cart", "Grand Tour Atlas V"),
        ("ada", "/accounts/profile/", "ada@example.org", w.ada.avatar.url),
        ("ada", club, "Welcome to the circle.", "Thursday Swaps", w.club.logo.url),
        ("ada", f"{club}/guilds/{w.guild.pk}", "Night Owls", "ben"),
        ("ada", f"{club}/challenges", "First Hunt", "Gem Mountain"),
        ("ada", f"{club}/mentors", "Ask me about bombs."),
        ("ada", f"/neo-crush/players/{w.ada.pk}", "Autumn Cup"),
        ("ben", "/notifications", "Autumn Cup"),
    ]


def _checked(pages, people):
    def is_true(who, path, *words):
        response = client_of(people.get(who)).get(path, follow=True)
        return response.status_code == 200 and all(each in response.text for each in words)

    untrue = [page for page in pages if not is_true(*page)]
    assert not untrue, untrue
    return [{"who": who, "path": path, "words": words} for who, path, *words in pages]
