"""Every button, form and page of a club, tried by everyone."""

from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection, transaction
from django.urls import URLResolver, get_resolver, reverse
from django.utils import timezone

from neocrush.clubs.models import Role
from neocrush.dares.models import Dare
from neocrush.matches.models import Match, Seat
from neocrush.outreach.models import Webhook
from neocrush.ranked.models import PlayerStats
from tests.factories import Api, make_user
from tests.fake_messages import WEBHOOK
from tests.neocrush.clubs.conftest import Clubhouse, client_of

OWNER = {"owner"}
ORGANISERS = OWNER | {"organiser"}
MEMBERS = ORGANISERS | {"member"}
EVERYONE = [
    *sorted(MEMBERS),
    "applicant",
    "stranger",
    "banned by the club",
    "banned by staff",
    "visitor",
]
LATER = {"title": "New", "starts_at": "2027-01-01T10:00", "ends_at": "2027-01-02T10:00"}

# By the name of its route: who may, and the row that it acts on.
BUTTONS = {
    "join_club": ({"stranger"}, ""),
    "leave_club": ({"organiser", "member", "applicant", "banned by staff"}, ""),
    "wear_colours": (MEMBERS, ""),
    "take_colours_off": (MEMBERS, ""),
    "renew_links": (ORGANISERS, ""),
    "close_club": (OWNER, ""),
    "leave_guild": (MEMBERS, ""),
    "stop_offering": (MEMBERS, ""),
    "end_broadcast": (ORGANISERS, ""),
    "renew_calendar": (MEMBERS, ""),
    "test_discord": (ORGANISERS, ""),
    "disconnect_discord": (ORGANISERS, ""),
    "approve_member": (ORGANISERS, "asking"),
    "remove_member": (ORGANISERS, "loner"),
    "ban_member": (ORGANISERS, "loner"),
    "appoint_member": (OWNER, "loner"),
    "demote_member": (OWNER, "deputy"),
    "make_owner": (OWNER, "loner"),
    "delete_post": (ORGANISERS, "post"),
    "post_dare": (MEMBERS, "dare"),
    "call_off_night": (ORGANISERS, "night"),
    "come_to_night": (MEMBERS, "night"),
    "skip_night": (MEMBERS, "night"),
    "delete_hunt": (ORGANISERS, "hunt"),
    "delete_goal": (ORGANISERS, "goal"),
    "invite_to_guild": (MEMBERS, "loner"),
    "accept_guild": (MEMBERS, "rival"),
    "decline_guild": (MEMBERS, "rival"),
    "expel_from_guild": (MEMBERS, "mate"),
    "make_captain": (MEMBERS, "mate"),
    "disband_guild": (ORGANISERS, "rival"),
    "ask_mentor": (MEMBERS, "deputy"),
    "accept_newcomer": (MEMBERS, "mentorship"),
    "end_mentoring": (MEMBERS, "mentorship"),
}
FILLED = {
    "edit_club": (ORGANISERS, {"name": "New", "colour": "#112233", "second_colour": "#445566"}),
    "announce": (ORGANISERS, {"text": "New"}),
    "thank_member": (ORGANISERS, {"text": "New"}),
    "new_night": (ORGANISERS, LATER | {"every_weeks": 1}),
    "new_championship": (
        ORGANISERS,
        {"name": "New", "format": "swiss", "max_players": 4, "time_limit": 60},
    ),
    "new_club_arena": (
        ORGANISERS,
        {"name": "New", "minutes": 9, "max_players": 4, "time_limit": 60},
    ),
    "new_hunt": (ORGANISERS, LATER | {"games": 1}),
    "new_goal": (ORGANISERS, LATER | {"measure": "gems", "target": 1}),
    "new_guild": (MEMBERS, {"name": "New", "emblem": "R"}),
    "new_guild_match": (MEMBERS, {"size": 2}),
    "offer_mentoring": (MEMBERS, {"text": "New"}),
    "connect_discord": (ORGANISERS, {"address": WEBHOOK}),
    "go_live": (ORGANISERS, {"title": "New"}),
    "add_commentary": (ORGANISERS, {"text": "New"}),
}


# They change nothing, which `test_no_action_is_left_out` holds them to.
PAGES = {"club", "club_members", "club_guilds", "guild", "club_challenges", "club_mentors"}
PAGES |= {"club_live", "club_overlay", "club_door", "club_analytics", "club_discord"}
PAGES |= {"club_daily", "club_picture", "night", "night_picture"}
PAGES |= {"club_calendar", "club_feed", "members_feed"}


@pytest.fixture
def house(clock, owner):
    house = Clubhouse(owner, is_open=False)
    club, now = house.club, timezone.now()
    period = {"starts_at": now, "ends_at": now + timedelta(days=1)}
    others = {name: house.add(make_user(name)) for name in ("loner", "mate", "away1", "away2")}
    played = Match.objects.create(mode="speed", status="completed", max_players=1, time_limit=60)
    house.rows = SimpleNamespace(
        **others,
        deputy=house.add(make_user("deputy"), Role.ORGANISER, mentor_offer="Ask me"),
        asking=house.add(make_user("asking"), Role.APPLICANT),
        rival=house.guild("Rivals", others["away1"].user, others["away2"].user),
        post=club.posts.create(text="Old"),
        night=club.nights.create(title="Old", next_at=now + timedelta(days=1)),
        hunt=club.hunts.create(title="Old", targets={"games": 1}, **period),
        goal=club.goals.create(title="Old", measure="gems", target=9, **period),
        cup=club.tournaments.create(name="Old"),
        dare=Dare.objects.create(seat=played.seats.create(user=owner, legal_moves=1)),
    )
    Webhook.objects.create(club=club)
    club.broadcasts.create(title="Old", tournament=house.rows.cup)
    return house


def cast(house, who, action=""):
    """Somebody who has all that the action needs, unless it is the right to do it."""
    if who == "visitor":
        return None
    user = (
        house.club.memberships.get(role=Role.OWNER).user if who == "owner" else make_user("actor")
    )
    roles = {"banned by the club": Role.BANNED, "banned by staff": Role.ORGANISER}
    if who not in ("owner", "stranger"):
        house.add(user, roles.get(who, who))
    user.is_banned = who == "banned by staff"
    user.save()
    worn = action == "take_colours_off"
    house.club.memberships.filter(user=user).update(mentor_offer="Old", wears_colours=worn)
    if action == "skip_night":
        house.rows.night.replies.create(user=user, occasion=house.rows.night.next_at)
    if action == "post_dare":
        Seat.objects.update(user=user)
    PlayerStats.objects.create(user=user, total_games=10)
    if action not in ("new_guild", "accept_guild"):
        house.guild("Ours", user, house.rows.mate.user)
    house.rows.rival.invitees.add(user)
    house.rows.mentorship = house.club.mentorships.create(
        mentor=user, newcomer=house.rows.loner.user
    )
    return user


def everything():
    labels = ("clubs", "community", "tournaments", "outreach")
    models = [m for m in apps.get_models(include_auto_created=True) if m._meta.app_label in labels]
    with connection.cursor() as cursor:
        # The ORM would spend most of these tests' time on building the queries.
        queries = (f"SELECT * FROM {model._meta.db_table}" for model in models)
        return [sorted(map(repr, cursor.execute(query).fetchall())) for query in queries]


def who_changes_something(house, action, attempt):
    changers = set()
    for who in EVERYONE:
        with transaction.atomic():
            user = cast(house, who, action)
            before = everything()
            attempt(user)
            changers |= {who} if everything() != before else set()
            transaction.set_rollback(True)
    return changers


def club_routes(found, arguments=()):
    """The name and the arguments of each route that has a club in its address."""
    for each in found:
        own = (*arguments, *each.pattern.converters)
        if isinstance(each, URLResolver):
            yield from club_routes(each.url_patterns, own)
        elif "club_id" in own:
            yield each.name, own


def test_no_action_is_left_out(house, owner):
    routes = dict(club_routes(get_resolver().url_patterns))
    assert routes.keys() == {*BUTTONS, *FILLED, *PAGES}
    for name in PAGES:
        address = reverse(f"neocrush:{name}", kwargs=dict.fromkeys(routes[name], house.club.pk))
        assert client_of(owner).post(address).status_code == 405, name


@pytest.mark.parametrize("action", BUTTONS)
def test_who_may_press(house, action):
    allowed, row = BUTTONS[action]

    def press(user):
        house.do(user, action, getattr(house.rows, row).pk if row else "")

    assert who_changes_something(house, action, press) == allowed


@pytest.mark.parametrize("form", FILLED)
def test_who_may_fill_in(house, form):
    (allowed, fields), rows = FILLED[form], house.rows
    choices = {"member": rows.loner.user_id, "rival": rows.rival.pk, "feature": rows.cup.pk}
    assert (
        who_changes_something(
            house, form, lambda user: house.write(user, form, **fields, **choices)
        )
        == allowed
    )


@pytest.mark.parametrize("action", [name for name, (_, row) in BUTTONS.items() if row])
def test_another_clubs_owner_reaches_no_row_of_this_one(house, action):
    cast(house, "member")
    theirs = Clubhouse(other := make_user("other"), "Other Club")
    theirs.guild("Theirs", other)
    before = everything()
    assert theirs.do(other, action, getattr(house.rows, BUTTONS[action][1]).pk)
    assert everything() == before


@pytest.mark.parametrize("who", EVERYONE)
def test_who_sees_inside_a_club_that_is_by_invitation(house, who):
    user, club, inside = cast(house, who), house.club, who in MEMBERS
    for page in (
        "",
        "members",
        "daily",
        "guilds",
        f"guilds/{house.rows.rival.pk}",
        "challenges",
        "mentors",
        "live",
        "calendar",
    ):
        text = house.get(user, page).text
        assert ("Hunts and goals" in text) == inside, page
        for secret, where in [(club.invite_code, "members"), (club.overlay_code, "live")]:
            assert (secret in text) == (who in ORGANISERS and page == where)
    for page in ("analytics", "analytics?export=active"):
        assert (house.get(user, page).status_code == 200) == (who in ORGANISERS)
    api = Api(user)
    api.get(f"/neo-crush/leaderboard?club={club.pk}", 200 if inside else 403)
    api.get(f"/neo-crush/chat/{club.chat_room}", 200 if inside else 404)
    api.get(f"/neo-crush/tournaments/{house.rows.cup.pk}", 200 if inside else 404)
    api.get(f"/neo-crush/chat/{house.rows.rival.room}", 404)
