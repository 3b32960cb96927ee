from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.notifications.bell import notify
from crosshoc_site.foundation.notifications.models import Subject
from crosshoc_site.foundation.web.refusals import BadInput, NotAllowed, NotFound, get_or_refuse
from neocrush.achievements import sharing
from neocrush.chat.blocks import check_not_blocked, kept_apart_from
from neocrush.clubs.access import Access
from neocrush.clubs.models import Club
from neocrush.clubs.services import feed
from neocrush.dares.models import Dare, DareTry
from neocrush.matches import services as matches
from neocrush.matches.choices import PLAIN_MODES, Ending, Mode, Status
from neocrush.matches.models import Match, Seat


def daring_seats() -> QuerySet[Seat]:
    """Those whose score can be sent. One that staff void, or whose player leaves, drops out."""
    seats = sharing.shareable().filter(game__mode__in=PLAIN_MODES)
    return seats.filter(user__is_active=True, user__is_banned=False)


def standing() -> QuerySet[Dare]:
    dares = Dare.objects.filter(seat__in=daring_seats())
    return dares.select_related("seat__game", "seat__user")


def find(dare_id: UUID) -> Dare:
    return get_or_refuse(standing(), dare_id, "score to beat")


def dare_of(game: Match) -> Dare | None:
    """The one that a game is a try at."""
    return standing().filter(tries__game=game).first() if game.mode == Mode.DARE else None


def offer(game_id: UUID, user: User) -> Dare:
    if not (seat := daring_seats().filter(game=game_id, user=user).first()):
        raise NotFound("You have no score in this game that can be sent.")
    return Dare.objects.get_or_create(seat=seat)[0]


def post_to_club(access: Access, dare_id: UUID) -> None:
    user, dare = access.require_member().user, find(dare_id)
    if dare.seat.user != user:
        raise NotAllowed("Only its player can post a score.")
    if not is_posted(dare, access.club):
        news = f"dares you to beat {dare.seat.score:,}."
        feed.post_news(access.club, user.pk, news, dare.get_absolute_url())


def is_posted(dare: Dare, club: Club) -> bool:
    return club.posts.filter(url=dare.get_absolute_url()).exists()


def try_of(dare: Dare, user: User | None) -> Seat | None:
    """Whoever left during the countdown has seen no board, and has not had their try."""
    if user is None:
        return None
    tries = user.seats.filter(game__dare_try__dare=dare).select_related("game")
    return tries.exclude(game__status=Status.CANCELLED, game__cancelled_for="").first()


@transaction.atomic
def start(user: User, written_id: str, *, countdown: bool) -> Match:
    """While a try is running it is returned, so that no second one can scout the board for it."""
    try:
        dare = find(UUID(written_id))
    except ValueError as error:
        raise BadInput.in_field("challenge", "Send the id at the end of the link.") from error
    if dare.seat.user == user:
        raise NotAllowed("This is your own score.")
    check_not_blocked(user, [dare.seat.user_id or 0], "You cannot play against this player.")
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    if earlier := try_of(dare, user):
        if earlier.game.is_over:
            raise NotAllowed("You have had your one try at this score.", code="already_tried")
        return Match.objects.with_seats().get(pk=earlier.game_id)
    same = {name: getattr(dare.seat.game, name) for name in ("seed", "time_limit", "rules_version")}
    game = Match(mode=Mode.DARE, private=True, for_leaderboards=False, **same)
    game = matches.start_solo(user, game, countdown=countdown)
    DareTry.objects.create(dare=dare, game=game)
    return game


def table_of(dare: Dare) -> list[Seat]:
    """The sender's score and the members' tries, best first. An equal score does not beat it."""
    tries = Seat.objects.filter(game__dare_try__dare=dare, game__status=Status.COMPLETED)
    tries = tries.filter(user__is_active=True, user__is_guest=False, user__is_banned=False)
    # Somebody may have tried as a guest too, before signing in.
    firsts = {seat.user_id: seat for seat in tries.select_related("user").order_by("-pk")}
    firsts.pop(dare.seat.user_id, None)
    finished = [seat for seat in firsts.values() if seat.ending != Ending.RESIGNED]
    return sorted([dare.seat, *finished], key=lambda seat: (-seat.score, seat.pk))


def count_game(game: Match) -> None:
    """Tell the sender how a member did. Anybody can be any number of guests."""
    if not (dare := dare_of(game)):
        return
    seat, target = game.seats.all()[0], dare.seat.score
    if not seat.user or seat.user.is_guest or seat.user.is_banned or seat.ending == Ending.RESIGNED:
        return
    if dare.seat.user_id not in kept_apart_from(seat.user):
        outcome = "beat" if seat.score > target else "did not beat"
        news = f"{outcome} your {target:,}, with {seat.score:,}."
        notify([dare.seat.user_id], Subject.CHALLENGE, news, dare.get_absolute_url(), seat.user)
