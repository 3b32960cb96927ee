"""Fills a site with the released code and its test helpers, so it is never updated for today's."""

from datetime import timedelta
from io import BytesIO
from uuid import uuid4

from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.models import Group, Permission
from django.core.files.base import ContentFile
from django.core.management import call_command
from django.test import Client, override_settings
from django.utils import timezone
from django_tasks_db.models import DBTaskResult
from PIL import Image

from catalog import curating, duplicates, merging
from catalog import services as catalog
from catalog.importing import jobs as imports
from catalog.models import Game, Screenshot
from crosshoc_site.accounts.forms import ProfileForm
from crosshoc_site.accounts.services import set_email, update_profile
from crosshoc_site.common import jobs
from crosshoc_site.live.models import OptOut, Process, Subject
from crosshoc_site.support.models import Feedback
from deck import access, checkout, credit, refunds, settlement
from deck.gateways import trial
from deck.models import DefaultAccess
from neocrush.chat import services as chat
from neocrush.chat.models import Silence
from neocrush.clubs.models import Role
from neocrush.competition.queue import pair_waiting
from neocrush.events.models import CHALLENGE_PREFIX, Event
from neocrush.hub.sharing import score_url
from neocrush.matches.clock import advance_due_games
from neocrush.matches.computer import move_due_bots
from neocrush.matches.models import Seat
from neocrush.play.settle import settle_finished_games
from neocrush.solo.models import Level, Preferences
from neocrush.tournaments.director import advance_tournaments
from reviews import services as reviews
from tests import billing, boards
from tests.factories import Api, buy, make_game, make_user, picture_file
from tests.fake_stripe.server import WEBHOOK_SECRET, running
from tests.neocrush.clubs.conftest import Clubhouse
from tests.neocrush.conftest import Table
from tests.neocrush.engine.test_goals import FOUR
from tests.neocrush.test_levels import LEVEL
from tests.world import new_table

GAMES = """\
title,released,genres,platforms,developers,tags,critic_score,popularity,adult,other_names
Moss Lantern,2026-09-30,"RPG,Adventure","PC,Switch",Fern Works,Cozy,91,900,no,Lanterne
The Amber Road,2025-03-04,RPG,PC,Fern Works,Open World,84,5000,no,
Quest 2,2019,Puzzle,Switch,Tin Owl,Cozy,70,40,no,
Quest 12,2026-11-17,"Puzzle,Indie",PC,Tin Owl,,77,300,no,
Ōkami Tide,2026-11-25,Action,PS5,Kite,Open World,,80,no,
Grand Tour Atlas V,2025-07-01,Racing,"PC,PS5",Kite,,88,9000,no,
Night Parlour,2024-02-02,Casual,PC,Velvet,,60,10,yes,
Harbour Lights,2026-10-28,Strategy,PC,Kite,,65,700,no,
Winter Orchard,2026-12-09,Simulation,Switch,Fern Works,Cozy,,20,no,
Paper Kites,2021-05-05,Arcade,PC,Tin Owl,,55,5,no,
Paper Kites!,2021-05-05,Arcade,PS5,Tin Owl,,58,6,no,
Salt & Ember,2020-01-20,Shooter,PC,Velvet,,73,60,no,
"""


def furnish(w):
    for part in (_members, _catalog, _leases, _reviews, _club, _solo_games, _levels):
        part(w)
    for part in (_games_with_others, _tournament, _talk, _unfinished_games, _queued_mail):
        part(w)


def _members(w):
    w.ada, w.ben, w.cleo, w.dora, w.emil = map(make_user, ["ada", "ben", "cleo", "dora", "emil"])
    w.staff = make_user("staff", is_staff=True, is_superuser=True)
    w.curator = make_user("curator", is_staff=True)
    w.curator.groups.add(Group.objects.get(name="Curator"))
    w.curator.user_permissions.add(Permission.objects.get(codename="view_lease"))
    for member in (w.ada, w.ben, w.cleo):
        set_email(member, member.email)
    picture = ProfileForm.base_fields["picture"].clean(picture_file())
    update_profile(w.ada, picture=picture, username="ada", mascot="", shows_adult_games=True)
    w.totp_secret = generate_totp_secret()
    TOTP.activate(w.emil, w.totp_secret)
    w.recovery_code = RecoveryCodes.activate(w.emil).get_unused_codes()[0]
    Preferences.objects.create(user=w.ada, volume=35, gem_theme="neon")
    OptOut.objects.create(user=w.ada, subject=Subject.TURN)


def _webp(colour):
    data = BytesIO()
    Image.new("RGB", (1600, 900), colour).save(data, "WEBP")
    return ContentFile(data.getvalue())


def _catalog(w):
    job = imports.upload("sample-games.csv", GAMES.encode(), w.staff)
    imports.run.call(job.pk)
    (w.folder / "sample-games.csv").write_text(GAMES)
    call_command("import_games", w.folder / "sample-games.csv")
    w.moss, w.amber, w.quest, w.atlas, w.harbour = (
        Game.objects.get(title__contains=word)
        for word in ("Moss", "Amber", "Quest 2", "Atlas", "Harbour")
    )
    w.moss.description, w.moss.access_instructions = "A walk by night.", "Ask for the brass key."
    w.moss.badge, w.moss.featured_position = Game._meta.get_field("badge").choices[0][0], 1
    w.moss.cover.save("moss.webp", _webp("green"))
    Screenshot(game=w.moss).image.save("moss.webp", _webp("navy"))
    catalog.refresh_game(w.moss.pk)
    LogEntry.objects.log_actions(w.staff.pk, [w.moss], CHANGE, "Gave it a cover.")
    w.clock.shift(60)
    make_game("Unfinished Draft", status="draft")
    w.archived = make_game("Old Almanac", status="archived")
    w.merged_id = make_game("Amber Road Deluxe").pk
    merging.merge_games(w.amber.pk, w.merged_id)
    w.deleted_id = make_game("Gone").pk
    curating.delete_games([w.deleted_id])
    duplicates.look_for_duplicates()


def _leases(w):
    w.lease = buy(w.ada, w.moss, copies=3)
    access.take_seat(w.ben, access.invite(w.ada, w.moss, 2).token)
    w.invitation = access.invite(w.ada, w.moss, 3).token
    w.subscription = checkout.place_order(w.ada, w.amber, 1, 1, auto_renew=True)
    trial.pay(w.subscription)
    settlement.sync(w.subscription.pk)
    refunded = buy(w.ben, w.quest).payment
    refunds.refund(refunded, refunded.amount_cents, key=uuid4(), by=w.staff)
    refunds.ask_for_refund(w.lease.payment, "One copy too many.")
    credit.grant(w.ada, 750, "Welcome gift", key="gift", by=w.staff)
    w.ada.cart_lines.create(game=w.atlas, months=6, copies=2, shown_monthly_price=20)
    catalog.set_wish(w.ada, w.harbour.pk, wished=True)
    DefaultAccess.objects.create(id=1, access_instructions="Write to the desk.")
    keys = {"STRIPE_SECRET_KEY": "sk_test_fake", "STRIPE_WEBHOOK_SECRET": WEBHOOK_SECRET}
    with running() as stripe, override_settings(STRIPE_API_BASE=stripe.url, **keys):
        billing.paid_order(stripe, w.ben, w.atlas, auto_renew=True)


def _reviews(w):
    adas = reviews.write_review(w.ada, w.moss.pk, 9, "Quiet and lovely — 灯.")[0]
    w.clock.shift(60)
    bens = reviews.write_review(w.ben, w.moss.pk, 5, "Too dark for me.")[0]
    reviews.set_vote(w.ben, adas.pk, is_helpful=True)
    reviews.report_review(w.cleo, bens.pk, "spoilers", "It tells the ending.")
    Feedback.objects.create(user=w.ada, email=w.ada.email, message="More puzzles, please.")


def _club(w):
    now, house = timezone.now(), Clubhouse(w.ada, "Gem Circle", is_open=False)
    w.club, w.period = house.club, {"starts_at": now, "ends_at": now + timedelta(days=9)}
    w.club.logo.save("logo.webp", _webp("purple"))
    house.add(w.ben, Role.ORGANISER, mentor_offer="Ask me about bombs.")
    house.add(w.cleo)
    w.guild = house.guild("Night Owls", w.ada, w.ben)
    w.guild.invitees.add(w.cleo)
    w.club.posts.create(user=w.ada, text="Welcome to the circle.", kind="announcement")
    night = w.club.nights.create(title="Thursday Swaps", next_at=now + timedelta(days=1))
    night.replies.create(user=w.ben, occasion=night.next_at)
    w.club.hunts.create(title="First Hunt", targets={"games": 1}, **w.period)
    w.club.goals.create(title="Gem Mountain", measure="gems", target=9000, **w.period)
    w.club.mentorships.create(mentor=w.ben, newcomer=w.cleo, is_accepted=True)


def _wait(w, seconds):
    w.clock.shift(seconds)
    for job in (move_due_bots, advance_due_games, settle_finished_games):
        job()
    pair_waiting()
    advance_tournaments()


def _play(w, tables, rounds):
    """Good swaps, so that power gems and cascades are in the replays."""
    for _ in range(rounds):
        for table in tables:
            game = table.game
            is_waiting = game["turn"] and game["turn"]["userId"] != table.api.get("/auth/me")["id"]
            if game["status"] == "active" and not is_waiting:
                table.follow([boards.best_swap(game["you"])])
        _wait(w, 1)


def _solo_games(w):
    practice = new_table(w, w.ada)
    practice.swap(boards.miss)
    _play(w, [practice], 40)
    for options in ({"mode": "speed"}, {"mode": "daily"}, {"hints": True, "private": True}):
        _play(w, [new_table(w, w.ada, **options)], 12)
        _wait(w, 160)
    for boss in ("warden", "chronophage", "prism-queen"):
        table = new_table(w, w.ada, mode="boss", challenge=boss)
        _play(w, [table], 20)
        _wait(w, 160)
    free = new_table(w, w.ada, mode="free")
    _play(w, [free], 5)
    figures = ["score", "gemsMatched", "combosCreated", "powerUpsUsed"]
    free.do("score", {name: free.game["players"][0][name] for name in figures})
    new_table(w, w.ada, mode="puzzle", challenge=9).solve()
    new_table(w, w.ada, mode="lesson").solve()


def _levels(w):
    w.level_id = Api(w.ada).post("/neo-crush/levels", LEVEL | {"title": "One Spark"}, 201)["id"]
    new_table(w, w.ada, mode="level", challenge=w.level_id).follow([FOUR])
    _wait(w, 1)
    Api(w.ada).post(f"/neo-crush/levels/{w.level_id}/publish")
    Api(w.ben).send("PUT", f"/neo-crush/levels/{w.level_id}/like", 200)
    Level.objects.get().reports.create(user=w.cleo, reason="Too easy.")
    w.event = Event.objects.create(title="Frost Week", **w.period)
    copied = Level.objects.values("title", "stored_terms", "time_limit", "seed").get()
    challenge = f"{CHALLENGE_PREFIX}{w.event.levels.create(**copied).pk}"
    new_table(w, w.ben, mode="level", challenge=challenge).follow([FOUR])


def _room(w, host, guest, **options):
    tables = [new_table(w, host, "multiplayer", **{"maxPlayers": 2} | options)]
    tables.append(Table(Api(guest), tables[0].id, w.clock))
    tables[1].do("join")
    _wait(w, 3)
    return tables


def _games_with_others(w):
    for options in [
        {},
        {"mode": "turns"},
        {"maxPlayers": 5, "bots": ["easy", "medium", "hard"], "timeLimit": 30},
        {"mode": "teams", "maxPlayers": 4, "bots": ["easy", "hard"], "timeLimit": 30},
        {"rated": True, "opponentId": w.ben.pk},
    ]:
        tables = _room(w, w.ada, w.ben, **options)
        _play(w, tables, 30 if options.get("mode") == "turns" else 6)
        # The same board and the same swaps would end in a tie.
        _play(w, tables[:1], 1)
        _wait(w, 160)
    w.score_url = score_url(Seat.objects.get(game=tables[0].id, user=w.ada))
    resigning, mentor = _room(w, w.cleo, w.ben)
    _play(w, [resigning, mentor], 2)
    resigning.do("leave")
    _wait(w, 160)
    w.notes = f"{mentor.path}/seats/{Seat.objects.get(game=mentor.id, user=w.cleo).pk}/notes"
    mentor.api.post(w.notes, {"move": 1, "text": "Look lower first."})


def _open_cup(w, players, **cup):
    cup_id = Api(w.staff).post("/neo-crush/tournaments", {"maxPlayers": 2} | cup, 201)["id"]
    for player in players:
        Api(player).post(f"/neo-crush/tournaments/{cup_id}/join")
    _wait(w, 1)
    _wait(w, 20)
    game_id = Api().get(f"/neo-crush/tournaments/{cup_id}")["pairings"][0]["gameId"]
    return cup_id, [Table(Api(player), game_id, w.clock) for player in players]


def _tournament(w):
    w.cup_id, tables = _open_cup(w, [w.ada, w.ben], name="Autumn Cup", prizeCents=500)
    broadcast = w.club.broadcasts.create(title="The Final", tournament_id=w.cup_id)
    broadcast.remarks.create(author=w.ada, text="What a cascade!")
    _play(w, tables, 4)
    _play(w, tables[:1], 1)
    _wait(w, 160)
    _wait(w, 1)


def _talk(w):
    chat.say(f"clubhouse.{w.club.pk}", w.ben, "See you on Thursday.")
    chat.report(chat.say("lobby", w.cleo, "Anyone for a battle?").pk, w.ben)
    Api(w.ada).send("PUT", f"/neo-crush/players/{w.emil.pk}/mute")
    Silence.objects.create(user=w.emil, until=timezone.now() + timedelta(days=1))


def _unfinished_games(w):
    """With half an hour on their clocks, which outlasts any run of the tests."""
    w.battle = _room(w, w.ada, w.ben, timeLimit=1800)
    _play(w, w.battle, 3)
    _, w.contest = _open_cup(w, [w.cleo, w.emil], name="Long Cup", timeLimit=1800, format="swiss")
    _play(w, w.contest, 2)
    _wait(w, 40)
    # A server does all of this as it starts, which must change nothing that is recorded.
    for job in [job for due in jobs.SCHEDULE.values() for job in due] * 2:
        job()
    # Or else the years since the last heartbeat would be an outage, which cancels a contest.
    Process.objects.all().delete()


def _queued_mail(w):
    DBTaskResult.objects.all().delete()
    # A later sign-in would spoil the link in the mail.
    Client().force_login(w.cleo)
    Client().post("/accounts/password/reset/", {"email": w.cleo.email})
