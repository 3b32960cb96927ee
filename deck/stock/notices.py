"""What members are told about units and queues, by the bell and by mail. None holds a key."""

from django.template.defaultfilters import date
from django.urls import reverse
from django.utils import timezone

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.notifications.bell import notify
from crosshoc_site.foundation.notifications.models import Subject
from deck import mail
from deck.models import Hold, LeaseSeat, Loan


def _tell(user: User, news: str, advice: str, url: str) -> None:
    notify([user.pk], Subject.LEASE, f"{news}.", url)
    mail.about_stock(user, news, advice, url)


def your_turn(hold: Hold) -> None:
    until = date(hold.ready_until, "j F, H:i")
    advice = f"It is kept for you until {until} UTC, and then goes to the next in line. Lease it:"
    _tell(hold.user, f"It is your turn for {hold.offer}", advice, hold.offer.lease_url)


def place_lost(hold: Hold) -> None:
    offer = hold.offer
    if is_late := hold.ready_until and hold.ready_until <= timezone.now():
        news, advice = f"{offer} is no longer kept for you", "Your 48 hours are over. Try again:"
    else:
        news, advice = f"The queue for {offer} is closed", "It is no longer on offer. Your Deck:"
    _tell(hold.user, news, advice, offer.lease_url if is_late else reverse("deck"))


def no_need_to_wait(hold: Hold) -> None:
    advice = "There is no queue for it any more. Lease it:"
    _tell(hold.user, f"{hold.offer} is available", advice, hold.offer.lease_url)


def _tell_player(loan: Loan, news: str, advice: str) -> None:
    game_id = loan.offer.game_id
    seat = LeaseSeat.objects.filter(owner=loan.owner, game=game_id, number=loan.seat).first()
    if player := loan.owner if loan.seat == 1 else seat and seat.holder:
        _tell(player, news, advice, reverse("leased_game", args=[game_id]))


def new_unit(loan: Loan) -> None:
    _tell_player(loan, f"You have a new {loan.offer.kind} for {loan.offer}", "It is in your Deck:")


def unit_withdrawn(loan: Loan) -> None:
    news = f"Your {loan.offer.kind} for {loan.offer} has been withdrawn"
    _tell_player(loan, news, "You get the next one that is free, and will find it here:")


def bring_back(loan: Loan) -> None:
    whose = "your copy" if loan.seat == 1 else f"the copy for seat {loan.seat}"
    advice = "Its lease has ended, or its seat has changed hands. The lease is here:"
    url = reverse("leased_game", args=[loan.offer.game_id])
    _tell(loan.owner, f"Please bring back {whose} of {loan.offer}", advice, url)
