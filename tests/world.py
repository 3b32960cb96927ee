"""A site with one of everything, most of it the member's, and markup in every text."""

from datetime import timedelta
from types import SimpleNamespace

from allauth.mfa.models import Authenticator
from django.contrib.auth.models import Group
from django.utils import timezone

from catalog import sales
from catalog import services as catalog
from catalog.importing import jobs
from catalog.importing.rows import Row
from catalog.lists import services as lists
from catalog.lists.mail import unsubscribe_url
from catalog.lists.models import Digest, Shelf
from catalog.models import Sale
from catalog.providers.candidates import Candidate
from crosshoc_site.foundation.accounts import addresses
from crosshoc_site.foundation.accounts.forms import ProfileForm
from crosshoc_site.foundation.accounts.services import update_profile
from crosshoc_site.foundation.notifications.bell import notify
from crosshoc_site.foundation.notifications.models import Subject
from crosshoc_site.support import threads
from deck import access, checkout, credit, refunds, settlement
from deck.gateways import trial
from deck.middleware import visitors_deck
from deck.models import DiscountCode
from deck.stock import holds
from neocrush.achievements.sharing import score_url
from neocrush.chat import services as chat
from neocrush.clubs.models import Role
from neocrush.dares import services as dares
from neocrush.events.models import Event
from neocrush.matches.deadlines import advance_due_games
from neocrush.matches.models import Seat
from neocrush.outreach.models import CalendarKey, Webhook
from neocrush.play.settle import settle_finished_games
from neocrush.solo.models import DailyEntry
from neocrush.tournaments.models import Tournament
from reviews import services as reviews
from tests.factories import Api, attach, buy, make_game, make_user, picture_file, stock
from tests.neocrush.clubs.conftest import Clubhouse
from tests.neocrush.conftest import GAMES, Table
from tests.neocrush.engine.test_goals import FOUR
from tests.neocrush.solo.test_levels import LEVEL
from tests.neocrush.tournaments.arenas import Evening

MARKUP = "'\"><xss>{{7}}"
MEMBER = "zebulon"


def furnish(clock):
    w = SimpleNamespace(clock=clock)
    w.member, w.friend, w.stranger, w.owner = map(make_user, [MEMBER, "pal", "stranger", "owner"])
    w.staff = make_user("staff", is_staff=True, is_superuser=True)
    w.curator = make_user("curator", is_staff=True)
    w.curator.groups.add(Group.objects.get(name="Curator"))
    addresses.change(w.member, w.member.email)
    own = {"username": MEMBER, "mascot": "", "shows_adult_games": False}
    update_profile(
        w.member, picture=ProfileForm.base_fields["picture"].clean(picture_file()), **own
    )
    keys = {"totp": {"secret": "A" * 32}, "recovery_codes": {"seed": "5eed" * 20, "used_mask": 0}}
    for kind, data in keys.items():
        Authenticator.objects.create(user=w.member, type=kind, data=data)
    for part in (_store, _lists, _club, _finished_games, _level, _open_games, _arena):
        part(w)
    return w


def _store(w):
    labels = {"genres": ["RPG"], "platforms": [MARKUP], "developers": [MARKUP], "tags": [MARKUP]}
    w.game = make_game(f"Quest {MARKUP}", description=MARKUP, access_instructions=MARKUP, **labels)
    w.other_game = make_game("Moss", **labels)
    stock(w.game, *(f"{MARKUP} {n}" for n in range(3)), platform=MARKUP, kind="copy")
    w.download = attach(w.game, b"A game", MARKUP)
    w.lease = buy(w.member, w.game, copies=3)
    DiscountCode.objects.create(text="SPRING", percent=10)
    now = timezone.now()
    period = {"starts_at": now, "ends_at": now + timedelta(days=9)}
    Sale.objects.create(name=MARKUP, percent=10, **period).games.add(w.other_game)
    sales.follow_dates()
    w.sold_out = make_game("Ivy")
    stock(w.sold_out)
    holds.join(w.member, w.sold_out)
    w.renewing = checkout.place_order(w.member, make_game("Fern"), 1, 1, auto_renew=True)
    trial.pay(w.renewing)
    settlement.sync(w.renewing.pk)
    w.seat = access.invite(w.member, w.game, 2)
    w.unpaid = checkout.place_order(w.member, w.other_game, 1, 1)
    credit.grant(w.member, 500, MARKUP, key="gift", by=w.staff)
    catalog.set_wish(w.member, w.game.pk, wished=True)
    w.review = reviews.write_review(w.member, w.game.pk, 9, MARKUP)[0]
    w.friends_review = reviews.write_review(w.friend, w.game.pk, 5, MARKUP)[0]
    reviews.set_vote(w.member, w.friends_review.pk, is_helpful=True)
    reviews.report_review(w.friend, w.review.pk, "spam", MARKUP)
    threads.begin(MARKUP, user=w.member, email=w.member.email)
    refunds.ask_for_refund(w.renewing.payments.get(), MARKUP)
    w.thread = threads.begin(MARKUP, user=w.member, order=w.lease.line.order)
    threads.answer(w.thread, MARKUP, "send", by=w.staff, latest=w.thread.messages.get().pk)
    w.job = jobs.upload(f"{MARKUP}.csv", b"title,year\n<xss>,<xss>\n", w.staff)
    jobs.run.call(w.job.pk)
    offered = Candidate("7", "https://rawg.io/", Row(1, MARKUP, description=MARKUP)).as_json()
    w.game.lookups.create(provider_id="rawg", state="doubtful", reason=MARKUP, candidates=[offered])


def _lists(w):
    Shelf.objects.create(name=MARKUP, is_shared=True).entries.create(game=w.game)
    catalog.catalog_changed()
    w.private_list, theirs = (lists.create(each, MARKUP) for each in (w.member, w.friend))
    lists.set_listed(w.member, w.private_list.pk, w.game.pk, listed=True)
    w.shared_list = lists.set_shared(w.friend, theirs.pk, shared=True)
    follow = lists.follow(w.member, w.shared_list.url, visitors_deck())
    lists.set_listed(w.friend, theirs.pk, w.game.pk, listed=True)
    news = [{"about": follow.pk, "games": [w.game.pk], "unnamed": 0}]
    Digest.objects.create(user=w.member, sent_at=timezone.now(), items=news)
    w.unsubscribe_url = unsubscribe_url(w.member)


def _club(w):
    now, house = timezone.now(), Clubhouse(w.owner, MARKUP, is_open=False)
    w.club, period = house.club, {"starts_at": now, "ends_at": now + timedelta(days=9)}
    house.add(w.member, Role.ORGANISER, mentor_offer=MARKUP)
    w.friends_membership = house.add(w.friend)
    w.owners_membership = w.club.memberships.get(user=w.owner)
    w.guild = house.guild(MARKUP, w.member, w.friend)
    w.post = w.club.posts.create(user=w.member, text=MARKUP, kind="announcement")
    Webhook.objects.create(club=w.club)
    w.calendar_key = CalendarKey.objects.create(membership=w.club.memberships.get(user=w.member))
    w.night = w.club.nights.create(title=MARKUP, next_at=now + timedelta(days=1))
    w.hunt = w.club.hunts.create(title=MARKUP, targets={"games": 1}, **period)
    w.goal = w.club.goals.create(title=MARKUP, measure="gems", target=9000, **period)
    w.mentorship = w.club.mentorships.create(mentor=w.member, newcomer=w.friend, is_accepted=True)
    w.event = Event.objects.create(title=MARKUP, description=MARKUP, **period)
    w.message = chat.say("lobby", w.friend, MARKUP)
    chat.report(chat.say("lobby", w.member, MARKUP), w.friend)
    notify([w.member.pk], Subject.CLUB, MARKUP, "/")


def new_table(w, user, game_type="quick_play", **options):
    api = Api(user)
    return Table(api, api.post(GAMES, {"gameType": game_type, **options}, 201)["id"], w.clock)


def wait(w, seconds):
    w.clock.shift(seconds)
    advance_due_games()
    settle_finished_games()


def _finished_games(w):
    w.battle = new_table(w, w.member, "multiplayer", rated=True, opponentId=w.friend.pk)
    rival = Table(Api(w.friend), w.battle.id, w.clock)
    rival.do("join")
    w.duel = new_table(w, w.friend, "multiplayer", mode="duel", bots=["easy"])
    wait(w, 3)
    w.duel.play(2)
    rival.play(1)
    w.battle.play(3)
    w.secret = new_table(w, w.member, private=True)
    w.secret.play(2)
    new_table(w, w.member, mode="daily").play(1)
    wait(w, 130)
    w.friends_seat = Seat.objects.get(game=w.battle.id, user=w.friend)
    w.score_url = score_url(Seat.objects.get(game=w.battle.id, user=w.member))
    w.dare = dares.offer(w.secret.id, w.member)
    w.daily, w.unlock = DailyEntry.objects.get(user=w.member), w.member.unlocks.first()
    notes = f"seats/{w.friends_seat.pk}/notes"
    w.note_id = w.battle.do(notes, {"move": 1, "text": MARKUP})["notes"][0]["id"]


def _level(w):
    ids = []
    for author in (w.member, w.friend, w.member):
        ids.append(Api(author).post("/neo-crush/levels", LEVEL | {"title": MARKUP}, 201)["id"])
        new_table(w, author, mode="level", challenge=ids[-1]).follow([FOUR])
        wait(w, 1)
    w.level_id, w.friends_level_id, w.draft_id = ids
    Api(w.member).post(f"/neo-crush/levels/{w.level_id}/publish")
    Api(w.friend).post(f"/neo-crush/levels/{w.friends_level_id}/publish")
    Api(w.member).send("PUT", f"/neo-crush/levels/{w.friends_level_id}/like", 200)


def _open_games(w):
    cup = {"name": MARKUP, "description": MARKUP, "prize": MARKUP, "maxPlayers": 8}
    w.cup_id = Api(w.staff).post("/neo-crush/tournaments", cup, 201)["id"]
    Api(w.member).post(f"/neo-crush/tournaments/{w.cup_id}/join")
    w.ready_cup = Tournament.objects.create(name=MARKUP)
    for entrant in (w.owner, w.stranger):
        w.ready_cup.entrants.create(user=entrant, is_checked_in=True)
    w.club.broadcasts.create(title=MARKUP, tournament_id=w.cup_id)
    w.challenge = new_table(w, w.friend, "multiplayer", opponentId=w.member.pk)
    w.room = new_table(w, w.member, "multiplayer", bots=["easy"])
    w.solo = new_table(w, w.member, timeLimit=1800)


def _arena(w):
    """In play, between the owner and the friend. A guest waits, and the member has a break."""
    night = Evening(w.member, w.clock, None, name=MARKUP, guests=True, teams=True)
    night.join("owner")
    night.join("pal")
    night.start().press("announce", text=MARKUP)
    night.scan(MARKUP)
    night.join(MEMBER)
    night.press("pause")
    w.arena, w.visitor_id = night.arena, night.id_of(MARKUP)
