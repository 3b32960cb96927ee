"""What staff do with units: add, reclaim, reset, replace and retire them."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from catalog import services as catalog
from catalog.labels import find_or_create
from catalog.models import Platform
from crosshoc_site.foundation.web.refusals import BadInput, NotFound, WrongState
from deck.models import Loan, Offer, Unit
from deck.stock import encryption, loans, notices, offers

MAX_TEXT_LENGTH = 1000


def twin_of(offer: Offer, text: str) -> Unit | None:
    """A key or login is one thing wherever it is listed. Each game can have its own "Copy 1"."""
    same = Unit.objects.filter(fingerprint=encryption.current().fingerprint(text))
    own = Q(offer=offer.pk)
    rivals = own if offer.kind == Offer.Kind.COPY else own | ~Q(offer__kind=Offer.Kind.COPY)
    return same.filter(rivals).select_related("offer__game").first()


def check_new(offer: Offer, texts: Sequence[str]) -> None:
    seen = set()
    for line, text in enumerate(texts, 1):
        which = f"Line {line}" if len(texts) > 1 else "That"
        if len(text) > MAX_TEXT_LENGTH:
            raise BadInput(f"{which} has over {MAX_TEXT_LENGTH:,} characters.")
        if twin := twin_of(offer, text):
            raise BadInput(
                f"{which} is {twin} already{', and is retired' * bool(twin.retired_at)}."
            )
        if (fingerprint := encryption.current().fingerprint(text)) in seen:
            raise BadInput(f"{which} repeats an earlier one.")
        seen.add(fingerprint)


def _add(offer: Offer, texts: Sequence[str]) -> list[Unit]:
    check_new(offer, texts)
    return Unit.objects.bulk_create([Unit(offer=offer).set_text(text) for text in texts], 500)


@transaction.atomic
def save_offer(offer: Offer, texts: Sequence[str] = ()) -> None:
    """Store a new or changed offer, with new units. Those who wait for one are served."""
    game, is_new = catalog.lock_game(offer.game_id), not offer.pk
    offer.save()
    _add(offer, texts)
    if is_new:
        # So that the platform's filter finds the game.
        game.platforms.add(*find_or_create(Platform, [offer.platform]).values())
        catalog.refresh_game(game.pk)
    loans.settle(offer.pk)


@transaction.atomic
def delete_offer(offer: Offer) -> None:
    """Only one that never had a unit can go."""
    catalog.lock_game(offer.game_id)
    for hold in offer.holds.all():
        notices.place_lost(hold)
    offer.delete()
    offers.show_in_catalog(offer.game_id)


def _lock(unit: Unit, loan_id: int | None) -> tuple[Unit, Loan | None]:
    """`loan_id` is the loan that the staff saw, so that an old page cannot touch the next one."""
    loans.lock_offer(unit.offer_id)
    if not (current := Unit.objects.filter(pk=unit.pk, retired_at=None).first()):
        raise NotFound("This unit has been retired or reset meanwhile.")
    loan = Loan.objects.filter(unit=current).first()
    if (loan.pk if loan else None) != loan_id:
        raise WrongState("This unit has changed hands since that page was shown. Look again.")
    return current, loan


@transaction.atomic
def reclaim(unit: Unit, loan_id: int | None) -> None:
    """Put it back in stock as it is."""
    unit, loan = _lock(unit, loan_id)
    if not loan or loan.state != Loan.State.DUE:
        raise WrongState("This unit is not waiting to be reclaimed. It may have been leased again.")
    loans.release(loan)
    loans.settle(unit.offer_id)


@transaction.atomic
def retire(unit: Unit, loan_id: int | None, successor: str = "") -> None:
    """Take it out of use. A seat that still needs one gets the `successor`, or else a spare."""
    unit, loan = _lock(unit, loan_id)
    unit.retired_at = timezone.now()
    unit.save()
    new = _add(unit.offer, [successor])[0] if successor else None
    if loan and new and loan.state != Loan.State.DUE:
        loans.give(new, loan)
    elif loan:
        loans.release(loan)
    loans.settle(unit.offer_id)


def unreadable() -> int:
    outdated = Unit.objects.exclude(encrypted_with=encryption.current().name)
    return outdated.filter(retired_at=None).count()


def encrypt_under_current_key() -> None:
    """After the secret key has changed. Units that cannot be read are kept, and are not free."""
    outdated = Unit.objects.exclude(encrypted_with=encryption.current().name)
    for offer_id in set(outdated.values_list("offer", flat=True)):
        with transaction.atomic():
            for unit in outdated.filter(offer=offer_id):
                # One that was entered again while it could not be read must not count twice.
                if (text := unit.text) and not twin_of(unit.offer, text):
                    unit.set_text(text).save()
            loans.settle(offer_id)
