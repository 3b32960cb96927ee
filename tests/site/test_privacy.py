import json
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.contrib import admin
from django.contrib.admin.models import CHANGE, LogEntry
from django.test import Client
from django.utils import timezone
from pytest_django.asserts import assertContains

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.notifications.bell import notify
from crosshoc_site.foundation.notifications.models import Subject
from crosshoc_site.privacy import exporting
from crosshoc_site.support import threads
from deck.models import Payment
from neocrush.chat.models import Silence
from neocrush.matches.models import Match
from neocrush.play.settle import void
from reviews import services as reviews
from tests import PASSWORD
from tests.billing import paid_order
from tests.factories import Api, make_game, make_user
from tests.migrating import run_step
from tests.neocrush.clubs.conftest import Clubhouse, client_of
from tests.world import MARKUP, MEMBER, wait

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("clock")]

NOT_EXPORTED = {
    "keys": "accounts.ApiToken accounts.Revocation mfa.Authenticator",
    "in account.json": "account.EmailAddress",
    "staff's work": "accounts.User_groups accounts.User_user_permissions admin.LogEntry "
    "catalog.ImportJob",
    "shared with others": "clubs.Club clubs.Guild matches.Match tournaments.Tournament "
    "competition.RatedResult",
    "fleeting": "clubs.Guild_invitees matches.Match_invitees competition.Ticket",
}


def delete(user, password=PASSWORD):
    return client_of(user).post("/accounts/delete/", {"password": password}, follow=True)


def test_every_table_that_names_a_member_is_exported_or_has_a_reason_not_to_be():
    links = [link for link in User._meta.get_fields(include_hidden=True) if link.auto_created]
    naming = {link.related_model._meta.label for link in links if link.is_relation}
    exported = {label for label, _ in exporting.FILES.values()}
    assert naming - exported == set(" ".join(NOT_EXPORTED.values()).split())


def test_the_export_has_the_members_own_data_and_no_key(world):
    client = client_of(world.member)
    assertContains(client.post("/accounts/export/", {"password": "no"}), "not your password")
    archive = ZipFile(BytesIO(client.post("/accounts/export/", {"password": PASSWORD}).getvalue()))
    names = [name for name in archive.namelist() if name.endswith(".json")]
    files = {name.removesuffix(".json"): json.loads(archive.read(name)) for name in names}
    assert files["account"][0]["email"] == world.member.email
    [review] = files["store/reviews"]
    assert (review["comment"], review["game__title"]) == (MARKUP, world.game.title)
    assert [len(files[name]) for name in ("store/orders", "play/moves")] == [3, 8]
    assert [each["topic"] for each in files["conversations"]] == ["idea", "lease", "idea"]
    said = [(each["kind"], each["text"]) for each in files["conversation-messages"]]
    assert said == [("customer", MARKUP)] * 3 + [("staff", MARKUP)]
    assert archive.read("avatar.webp") == Path(world.member.avatar.path).read_bytes()
    seed = Match.objects.get(pk=world.solo.id).seed
    for secret in (world.member.password, world.seat.token, seed, world.friend.email):
        assert secret not in json.dumps(files)


def tables_naming(name):
    models = apps.get_models()
    return {m._meta.label for m in models if name in str(list(m._base_manager.values_list()))}


def test_deleting_takes_the_name_everywhere_and_leaves_payments_and_results(
    world, django_capture_on_commit_callbacks
):
    edit = {"username": MEMBER, "is_active": "on", "email": world.member.email}
    edit |= {"date_joined_0": "2026-01-01", "date_joined_1": "10:00"}
    client_of(world.staff).post(f"/admin/accounts/user/{world.member.pk}/change/", edit)
    assert tables_naming(MEMBER) >= {"admin.LogEntry", "support.Thread"}
    assert MEMBER in str(told(world.friend))
    friends_figures = Api().get(f"/neo-crush/stats/{world.friend.pk}")
    payments, program = list(Payment.objects.values()), Api(world.member)

    with django_capture_on_commit_callbacks(execute=True):
        assertContains(delete(world.member), "Your account is deleted")
    wait(world, 200)

    assert tables_naming(MEMBER) == set()
    assert not Path(world.member.avatar.path).exists()
    assert list(Payment.objects.values()) == payments
    assert Api().get(f"/neo-crush/stats/{world.friend.pk}") == friends_figures
    assertContains(Client().get(f"{world.battle.path}/result"), "Former member")
    world.battle.verify()
    assert "Former" not in str(Api().get("/neo-crush/leaderboard"))
    [left] = Api().get(f"/games/{world.game.pk}/reviews")["reviews"]
    assert (left["helpfulCount"], Api().get(f"/games/{world.game.pk}")["reviewCount"]) == (0, 1)
    program.get("/auth/me", 401)
    again = {"username": MEMBER, "email": world.member.email, "password": PASSWORD}
    Api().post("/auth/register", again, 201)
    assert void(world.battle.id)


def rename_in_profile(user, name, staff_client):
    client_of(user).post("/accounts/profile/", {"username": name})


def rename_in_admin(user, name, staff_client):
    edit = {"username": name, "is_active": "on", "email": user.email}
    edit |= {"date_joined_0": "2026-01-01", "date_joined_1": "10:00"}
    staff_client.post(f"/admin/accounts/user/{user.pk}/change/", edit)


def told(user):
    return [str(each) for each in user.notifications.order_by("id")]


@pytest.mark.parametrize("rename", [rename_in_profile, rename_in_admin])
def test_an_earlier_username_goes_too_and_words_like_it_stay(rename, member, friend, staff_client):
    challenge = {"gameType": "multiplayer", "opponentId": friend.pk}
    Api(member).post("/neo-crush/games", challenge, 201)
    notify([friend.pk], Subject.CLUB, "Welcome to Owls.", "/")
    sent, welcome = told(friend)
    for name in ("Welcome", "nova_prime", "Welcome"):
        rename(member, name, staff_client)
        assert told(friend) == [sent.replace("member", name), welcome]
    delete(member)
    assert told(friend) == [welcome]


@pytest.mark.parametrize("rename", [rename_in_profile, rename_in_admin])
def test_the_admins_history_forgets_a_member_and_no_word_like_their_name(
    rename, member, friend, staff_client
):
    review, _ = reviews.write_review(member, make_game(title="Hub Quest").pk, 1, "Spam")
    staff_client.post(f"/admin/reviews/review/{review.pk}/delete/", {"post": "yes"})
    rename_in_admin(member, "nova_prime", staff_client)
    rename_in_admin(friend, "Hub.two", staff_client)
    for author in (member, friend):
        said = threads.begin("The Hub is slow", user=author)
        LogEntry.objects.log_actions(friend.pk, [said], CHANGE)
    rename(member, "Hub", staff_client)
    assert tables_naming("nova_prime") == set()
    delete(member)
    assert list(LogEntry.objects.order_by("id").values_list("object_repr", flat=True))[:5] == [
        f"Member {member.pk} on Hub Quest",
        f"Former member {member.pk}",
        "Hub.two",
        "A former member's conversation",
        "The Hub is slow",
    ]


def test_no_row_in_the_admin_is_called_by_a_username(world):
    Silence.objects.create(user=world.member, until=timezone.now())
    models = [model for model in apps.get_models() if admin.site.is_registered(model)]
    naming = {m for m in models if any(MEMBER in str(row) for row in m._base_manager.all())}
    assert naming == {User}


def test_stored_texts_that_held_a_username_are_given_its_id(member, friend, staff):
    texts = ["member challenges you: Battle.", "member club: has accepted", "Guest has accepted"]
    for text in texts:
        friend.notifications.create(subject=Subject.CLUB, text=text)
    review, _ = reviews.write_review(member, make_game().pk, 1, "Spam")
    LogEntry.objects.log_actions(staff.pk, [review], CHANGE)
    LogEntry.objects.update(object_repr="member on member")
    run_step("crosshoc_site.foundation.realtime.migrations.0004_actors_from_texts")
    run_step("crosshoc_site.foundation.accounts.migrations.0006_history_by_id")
    assert told(friend) == texts
    assert LogEntry.objects.get().object_repr == f"Member {member.pk} on member"
    delete(member)
    assert told(friend) == texts[1:]


@pytest.mark.parametrize(
    ("who", "password", "reason"),
    [
        ("member", "wrong", "not your password"),
        ("owner", PASSWORD, "Hand it over"),
        ("staff", PASSWORD, "staff status"),
    ],
)
def test_what_stands_in_the_way_is_said(db, who, password, reason):
    user = make_user(who, is_staff=who == "staff")
    if who == "owner":
        Clubhouse(user).add(make_user("other"))
    assertContains(delete(user, password), reason)
    assert User.objects.get(pk=user.pk).is_active


def test_deleting_stops_a_subscription_and_waits_if_stripe_is_down(stripe, member):
    paid_order(stripe, member, make_game(), auto_renew=True)
    stripe.faults += ["hang up"] * 9
    delete(member)
    assert User.objects.get(pk=member.pk).is_active
    stripe.faults.clear()
    delete(member)
    assert not User.objects.get(pk=member.pk).is_active
    assert member.orders.get().renewal == "stopping"
