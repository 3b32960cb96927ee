"""A club's live channel, on which organisers feature a game or a tournament and comment on it."""

from django.db.models import Q

from crosshoc_site.foundation.notifications.models import Subject
from crosshoc_site.foundation.web.refusals import BadInput, WrongState
from neocrush.activities.models import Broadcast
from neocrush.clubs.access import Access
from neocrush.clubs.models import Club
from neocrush.clubs.services import feed
from neocrush.matches.choices import Mode
from neocrush.matches.models import Match
from neocrush.tournaments.models import Tournament

OFFERED = 30


def features_for(club: Club) -> dict[str, Match | Tournament]:
    """What may be featured, by id: unfinished tournaments, and members' running public games."""
    coming = Tournament.objects.filter(Q(club=None) | Q(club=club), finished_at=None)
    running = Match.objects.filter(due_at__isnull=False, private=False).exclude(mode=Mode.FREE)
    theirs = running.filter(seats__user__in=club.members.values("user")).distinct().with_seats()
    listed = [*coming.order_by("created_at")[:OFFERED], *theirs.order_by("-created_at")[:OFFERED]]
    return {str(each.pk): each for each in listed}


def feature(access: Access, title: str, feature_id: str) -> None:
    """Go live, or if the channel is live already, cut to something else."""
    organiser, club = access.require_organiser(), access.club
    if not (chosen := features_for(club).get(feature_id)):
        raise BadInput.in_field("feature", "That is over. Choose another.")
    if not (broadcast := club.broadcasts.on_air()):
        broadcast = Broadcast(club=club)
        feed.post_news(club, organiser.pk, f"went live: {title}.", club.url_of("live"))
        feed.notify_members(club, f"{title} is live.", club.url_of("live"), Subject.BROADCAST)
    broadcast.title = title
    broadcast.game = chosen if isinstance(chosen, Match) else None
    broadcast.tournament = chosen if isinstance(chosen, Tournament) else None
    broadcast.save()


def comment(access: Access, text: str) -> None:
    organiser = access.require_organiser()
    if not (broadcast := access.club.broadcasts.on_air()):
        raise WrongState("The channel is not live.")
    broadcast.remarks.create(author=organiser, text=text)


def end(access: Access) -> None:
    access.require_organiser()
    access.club.broadcasts.update(is_live=False)


def game_shown(broadcast: Broadcast) -> Match | None:
    """For a tournament, the top table's game that is still in play, or else the latest."""
    games = Match.objects.with_seats()
    if not broadcast.tournament:
        return games.filter(pk=broadcast.game_id).first() if broadcast.game_id else None
    own = games.filter(pairing__tournament=broadcast.tournament)
    own = own.order_by("-round", "pairing__table")
    return own.filter(due_at__isnull=False).first() or own.first()
