"""Deleting an account.

Its row stays, emptied and shut, for payments and other people's results to point to.
"""

from contextlib import suppress
from typing import Any

from django.db import transaction

from catalog import services as catalog
from catalog.models import Game
from crosshoc_site.foundation.accounts import addresses, admin_history
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.accounts.revoking import recheck_sockets
from crosshoc_site.foundation.files.deleting import delete_on_commit
from crosshoc_site.foundation.notifications.mail import forget_mail_to
from crosshoc_site.foundation.web.refusals import WrongState
from deck import checkout, customers, lost_seats
from deck.locks import lock_member
from deck.models import Payment
from deck.models.orders import PAYABLE, RENEWING, UNFINISHED, OrderStatus
from neocrush.clubs import access
from neocrush.clubs.models import Club, Role
from neocrush.clubs.services import members
from neocrush.matches import services as matches
from neocrush.matches.choices import OVER
from neocrush.solo.services import levels
from neocrush.tournaments import services as tournaments
from reviews import services as reviews
from reviews.models import Review

# Rows of these models go on pointing to the emptied account. Those of any other are deleted.
KEPT = {
    *("deck.Order", "deck.Lease", "deck.CreditEntry", "deck.Refund", "deck.Loan"),
    *("matches.Match", "matches.Seat", "tournaments.Tournament", "tournaments.Entrant"),
    *("competition.PlayerStats", "competition.RatedResult", "competition.SeasonEntry"),
    *("rewards.Trophy", "catalog.ImportJob", "admin.LogEntry", "clubs.Club", "clubs.Guild"),
    "clubs.PastMembership",
    # Answers that they wrote as staff. Their own messages go with their threads.
    "support.Message",
}


def obstacle_for(user: User) -> str:
    if user.is_staff:
        return "A staff account cannot be deleted. Have its staff status taken away first."
    if owned := user.memberships.filter(role=Role.OWNER).first():
        return f"You own {owned.club.name}. Hand it over, or close it, first."
    if user.orders.filter(status__in=[OrderStatus.PROCESSING, OrderStatus.REVIEW]).exists():
        return "A payment of yours is still being confirmed. Come back once it is settled."
    return ""


def erase(user: User) -> None:
    if obstacle := obstacle_for(user):
        raise WrongState(obstacle)
    # These ask the payment provider or wait for others' locks, so they come before the transaction.
    _stop_paying(user)
    _leave_everything(user)
    with transaction.atomic():
        lock_member(user.pk)
        _check_nothing_began(user)
        _forget_mail(user)
        _take_back_opinions(user)
        customers.forget(user)
        Payment.objects.filter(order__user=user).update(buyer="")
        lost_seats.end_those_given_by(user)
        _delete_rows(user)
        _empty(user)
        recheck_sockets(user.pk)


def _stop_paying(user: User) -> None:
    for order in user.orders.filter(status__in=PAYABLE):
        checkout.give_up(order)
    for order in user.orders.filter(renewal__in=RENEWING):
        checkout.stop_renewing(order)


def _leave_everything(user: User) -> None:
    entered = tournaments.visible_to(user).filter(entrants__user=user).exclude(status__in=OVER)
    for tournament in entered:
        with suppress(WrongState):
            tournaments.leave(tournament.pk, user)
    for seat in user.seats.exclude(game__status__in=OVER):
        with suppress(WrongState):
            matches.leave(seat.game_id, user)
    for membership in user.memberships.exclude(role=Role.BANNED):
        with access.changing(membership.club_id, user) as own:
            members.leave(own)


def _check_nothing_began(user: User) -> None:
    orders = user.orders.filter(status__in=UNFINISHED) | user.orders.filter(renewal__in=RENEWING)
    if obstacle := obstacle_for(user) or (orders.exists() and "An order is still open. Try again."):
        raise WrongState(obstacle)


def _forget_mail(user: User) -> None:
    """Unless another account names the address, since the mail may be that one's."""
    if not addresses.accounts_with(user.email).exclude(pk=user.pk).exists():
        forget_mail_to([user.email])


def _take_back_opinions(user: User) -> None:
    """Through the services, which keep the counts on games, reviews and levels right."""
    # Deleting a review locks the catalog's counts, so all other locks are taken before it.
    list(Game.objects.filter(pk__in=user.reviews.values("game")).locked().values("pk"))
    for review in Review.objects.filter(votes__user=user).select_for_update(of=["self"]):
        review.votes.filter(user=user).delete()
        reviews.recount_votes(review)
    for game_id in user.wishes.order_by("game").values_list("game", flat=True):
        catalog.set_wish(user, game_id, wished=False)
    for review in user.reviews.all():
        reviews.delete_review(review)
    levels.forget(user)


def _delete_rows(user: User) -> None:
    Club.objects.filter(member_of_the_week=user).update(member_of_the_week=None)
    links: list[Any] = list(User._meta.get_fields(include_hidden=True))
    for link in links:
        is_to_user = link.auto_created and not link.concrete and not link.many_to_many
        if is_to_user and link.related_model._meta.label not in KEPT:
            rows = link.related_model._base_manager.filter(**{link.field.name: user})
            admin_history.forget(rows)
            rows.delete()


def _empty(user: User) -> None:
    # No member's username can hold a space. The ban keeps it off leaderboards and out of prizes.
    name = f"Former member {user.pk}"
    if user.avatar.name:
        delete_on_commit(user.avatar.name)
    emptied = User(pk=user.pk, username=name, is_active=False, is_banned=True)
    emptied.is_sample, emptied.date_joined = user.is_sample, user.date_joined
    emptied.set_unusable_password()
    emptied.save()
    admin_history.follow_rename(emptied)
