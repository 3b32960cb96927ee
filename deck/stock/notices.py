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


def new_unit(loan: Loan) -> None:
    offer = loan.offer
    seat = LeaseSeat.objects.filter(owner=loan.owner, game=offer.game, number=loan.seat).first()
    if player := loan.owner if loan.seat == 1 else seat and seat.holder:
        news = f"You have a new {offer.kind} for {offer}"
        _tell(player, news, "It is in your Deck:", reverse("leased_game", args=[offer.game_id]))


def bring_back(loan: Loan) -> None:
    whose = "your copy" if loan.seat == 1 else f"the copy for seat {loan.seat}"
    advice = "Its lease has ended, or its seat has changed hands. The lease is here:"
    url = reverse("leased_game", args=[loan.offer.game_id])
    _tell(loan.owner, f"Please bring back {whose} of {loan.offer}", advice, url)
