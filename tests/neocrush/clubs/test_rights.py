"""Every button, form and page of a club, tried by everyone."""

from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection, transaction
from django.utils import timezone

from neocrush.clubs.forms import FORMS
from neocrush.clubs.models import Role
from neocrush.hub.views.club_actions import ACTIONS, ACTIONS_ON_A_ROW
from neocrush.ranked.models import PlayerStats
from tests.factories import Api, make_user
from tests.neocrush.clubs.conftest import Clubhouse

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

# Who may, and the row that it acts on.
BUTTONS = {
    "join": ({"stranger"}, ""),
    "leave": ({"organiser", "member", "applicant", "banned by staff"}, ""),
    "wear-colours": (MEMBERS, ""),
    "take-colours-off": (MEMBERS, ""),
    "renew-links": (ORGANISERS, ""),
    "close": (OWNER, ""),
    "leave-guild": (MEMBERS, ""),
    "stop-offering": (MEMBERS, ""),
    "end-broadcast": (ORGANISERS, ""),
    "approve": (ORGANISERS, "asking"),
    "remove": (ORGANISERS, "loner"),
    "ban": (ORGANISERS, "loner"),
    "appoint": (OWNER, "loner"),
    "demote": (OWNER, "deputy"),
    "hand-over": (OWNER, "loner"),
    "delete-post": (ORGANISERS, "post"),
    "call-off": (ORGANISERS, "night"),
    "come": (MEMBERS, "night"),
    "stay-away": (MEMBERS, "night"),
    "delete-hunt": (ORGANISERS, "hunt"),
    "delete-goal": (ORGANISERS, "goal"),
    "invite": (MEMBERS, "loner"),
    "accept-guild": (MEMBERS, "rival"),
    "decline-guild": (MEMBERS, "rival"),
    "expel": (MEMBERS, "mate"),
    "make-captain": (MEMBERS, "mate"),
    "disband": (ORGANISERS, "rival"),
    "ask-mentor": (MEMBERS, "deputy"),
    "accept-newcomer": (MEMBERS, "mentorship"),
    "end-mentoring": (MEMBERS, "mentorship"),
}
FILLED = {
    "details": (ORGANISERS, {"name": "New", "colour": "#112233", "second_colour": "#445566"}),
    "announcement": (ORGANISERS, {"text": "New"}),
    "thanks": (ORGANISERS, {"text": "New"}),
    "night": (ORGANISERS, LATER | {"every_weeks": 1}),
    "championship": (
        ORGANISERS,
        {"name": "New", "format": "swiss", "max_players": 4, "time_limit": 60},
    ),
    "hunt": (ORGANISERS, LATER | {"games": 1}),
    "goal": (ORGANISERS, LATER | {"measure": "gems", "target": 1}),
    "guild": (MEMBERS, {"name": "New", "emblem": "R"}),
    "guild-match": (MEMBERS, {"size": 2}),
    "offer": (MEMBERS, {"text": "New"}),
    "broadcast": (ORGANISERS, {"title": "New"}),
    "commentary": (ORGANISERS, {"text": "New"}),
}


@pytest.fixture
def house(clock, owner):
    house = Clubhouse(owner, is_open=False)
    club, now = house.club, timezone.now()
    period = {"starts_at": now, "ends_at": now + timedelta(days=1)}
    others = {name: house.add(make_user(name)) for name in ("loner", "mate", "away1", "away2")}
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
    )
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
    worn = action == "take-colours-off"
    house.club.memberships.filter(user=user).update(mentor_offer="Old", wears_colours=worn)
    if action == "stay-away":
        house.rows.night.replies.create(user=user, occasion=house.rows.night.next_at)
    PlayerStats.objects.create(user=user, total_games=10)
    if action not in ("guild", "accept-guild"):
        house.guild("Ours", user, house.rows.mate.user)
    house.rows.rival.invitees.add(user)
    house.rows.mentorship = house.club.mentorships.create(
        mentor=user, newcomer=house.rows.loner.user
    )
    return user


def everything():
    labels = ("clubs", "community", "tournaments")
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


def test_no_action_is_left_out():
    assert BUTTONS.keys() == {"join", *ACTIONS, *ACTIONS_ON_A_ROW}
    assert FILLED.keys() == FORMS.keys()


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
        "guilds",
        f"guilds/{house.rows.rival.pk}",
        "challenges",
        "mentors",
        "live",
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
